"""What MicroPython's stand-in pins and the bench say to each other.

A frame is its kind, a pin and a value. The bench answers two bytes to GET, EXCHANGE, ANALOGUE, RADIO and
TURN, and to a FEED whose pin is 1.
"""

LAYOUT = "<BBH"
SET, GET, SEND, EXCHANGE, DUTY, FREQUENCY, ANALOGUE, RADIO, SLEEP, FEED, TURN = range(11)
SLEEP_UNIT_S = 1e-5

# The answer to TURN: one of these in the high byte, and in the low one the hundredths of a second to skip.
IDLE, BUSY, STOP = range(3)

# The exit status of MicroPython when the board asks to be reset.
RESET_STATUS = 3
