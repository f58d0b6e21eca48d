"""The modules that only MicroPython has, or that have other contents there. They have no type stubs."""

from typing import Any

gc: Any = __import__("gc")
machine: Any = __import__("machine")
select: Any = __import__("select")
socket: Any = __import__("socket")
time: Any = __import__("time")
