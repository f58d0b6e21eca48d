"""Who is looking at a game, or sending it an input."""

from typing import Literal, NamedTuple

from props.errors import PfahlerError


class Viewer(NamedTuple):
    role: Literal["gm", "host", "screen", "player"]
    player: str | None = None

    def __str__(self) -> str:
        return f"player:{self.player}" if self.player else self.role


GAME_MASTER = Viewer("gm")
HOST = Viewer("host")
SCREEN = Viewer("screen")


class ForbiddenError(PfahlerError):
    """The viewer's role may not do this. The message goes to them, so it holds no secret."""


# The name of format 1.
Forbidden = ForbiddenError
