"""The name under which a `Casting.assign` hook imports `Reading`."""

from hub.roster.kinds import Reading

__all__ = ["Reading"]
