"""Keeps room for a new connection, such as a call for help, however many others stand idle."""

import sys
from typing import Any

from waitress.channel import HTTPChannel

# select() takes 512 sockets on Windows, and elsewhere none with a number over 1023. paho uses it.
MOST_CONNECTIONS = 400
OTHER_FILES = 96
"""Kept for the journal, the broker, and the files that requests read."""


def allow_connections() -> int:
    """Raise the limit on open files as far as is needed and allowed, and return how many connections fit.

    macOS starts a program with a limit of 256.
    """
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    wanted = 2 * MOST_CONNECTIONS + OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return MOST_CONNECTIONS
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return min(MOST_CONNECTIONS, max(soft - OTHER_FILES, soft // 2))


def open_channel(most: int, server: Any, *arguments: Any, **options: Any) -> HTTPChannel:
    """Take on a connection for waitress. With `most` open, first close the one that has idled longest."""
    if len(server.active_channels) >= most:
        idle = (channel for channel in server.active_channels.values() if not channel.requests)
        oldest = min(idle, key=lambda channel: channel.last_activity, default=None)
        if oldest is not None:
            oldest.handle_close()
    return HTTPChannel(server, *arguments, **options)
