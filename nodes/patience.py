"""How long a node waits for its broker before it takes the link for dead, and connects afresh."""

# A quiet link is asked for a sign of life this often.
PROBE_S = 0.5
FIRST_S = 2.5
LEAST_S = 1.0
MOST_S = 6.0
ROUND_TRIPS = 3


class Patience:
    """`limit_s` is how long to wait for an answer, and follows the round trip.

    TCP doubles its wait after each loss, so on a quick link a new connection is back sooner than the old.
    On a slow link, a short limit would never let a report through.
    """

    def __init__(self) -> None:
        self.limit_s = FIRST_S
        self._slow_trip_s = 0.0

    def answered(self, seconds: float) -> None:
        # It rises at once, and falls over some ten answers.
        self._slow_trip_s = max(seconds, 0.8 * self._slow_trip_s)
        self.limit_s = min(MOST_S, max(LEAST_S, ROUND_TRIPS * self._slow_trip_s))

    def ran_out(self) -> None:
        self.limit_s = min(MOST_S, 2 * self.limit_s)
