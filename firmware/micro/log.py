"""As much of `logging` as the node uses. It goes onto a board under that name, and writes to USB."""

import sys


class Logger:
    def info(self, message: str, *values: object) -> None:
        print(message % values, file=sys.stderr)

    warning = error = info


def getLogger(_name: str) -> Logger:  # noqa: N802
    return Logger()
