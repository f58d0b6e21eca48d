"""How long a node waits for its broker before it takes the link for dead, and connects afresh."""

from props.protocol import HEARTBEAT_S, KEEPALIVE_S

# A quiet link is asked for a sign of life this often.
PROBE_S = 0.5
FIRST_S = 2.5
LEAST_S = 1.0
MOST_S = 6.0
ROUND_TRIPS = 3
MOST_PATIENCE_S = 120


class Patience:
    """`limit_s` is how long to wait for an answer, and follows the round trip.

    TCP doubles its wait after each loss, so on a quick link a new connection is back sooner than the old.
    On a slow link, a short limit would never let a report through.
    """

    def __init__(self) -> None:
        self.asked_s = 0
        """The least wait that the hub has asked for, because its broker is a cluster."""
        self._limit_s = FIRST_S
        self._slow_trip_s = 0.0

    @property
    def limit_s(self) -> float:
        return max(self._limit_s, self.asked_s)

    @property
    def probe_s(self) -> float:
        return HEARTBEAT_S + PROBE_S if self.asked_s else PROBE_S

    @property
    def keepalive_s(self) -> int:
        """For MQTT's CONNECT. RabbitMQ reads nothing while it is busy, and then takes the node for silent."""
        return max(KEEPALIVE_S, self.asked_s)

    def answered(self, seconds: float) -> None:
        # It rises at once, and falls over some ten answers.
        self._slow_trip_s = max(seconds, 0.8 * self._slow_trip_s)
        self._limit_s = min(MOST_S, max(LEAST_S, ROUND_TRIPS * self._slow_trip_s))

    def ran_out(self) -> None:
        self._limit_s = min(MOST_S, 2 * self._limit_s)
