"""The sample games, which the demo plays."""

from importlib.resources import files

from props.gamefile import Source, parse_game


def sample(name: str) -> Source:
    """`pfahler` or `ship`."""
    folder = files("hub.games") / {"pfahler": "psychostalker"}.get(name, name)
    return parse_game(folder.joinpath("sample.toml").read_text(encoding="utf-8"), f"{name}.toml")
