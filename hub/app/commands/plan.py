from hub.games.psychostalker.plan.command import command

__all__ = ["command"]
