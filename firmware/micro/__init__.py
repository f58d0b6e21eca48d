"""The node program for a Pico W or an ESP32, in MicroPython.

`deploy/micro_image.py` makes a board's files from these modules and from those that they import, which
are the Pi's own. All of them keep to what MicroPython has: no `match`, no `*` or `**` inside a list or a
dict, no dict that must keep its order, and of `dataclasses` only the decorator.
"""
