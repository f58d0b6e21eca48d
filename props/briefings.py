"""The shape of what a role is told, on its card and on its phone, and the safety lines under it."""

from dataclasses import dataclass

from props.gamefile.base import Safety


@dataclass(frozen=True)
class Briefing:
    title: str
    aim: str
    rules: tuple[str, ...]


def safety_lines(safety: Safety) -> list[tuple[str, str]]:
    """Return each label with its text from the game file, or "" where the file has none."""
    return [
        ("Stop word", safety.stop_word or ""),
        ("Meeting point", safety.meeting_point or ""),
        ("Phone", safety.phone or ""),
    ]
