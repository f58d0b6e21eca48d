"""The sample games, which the demo plays."""

from importlib.resources import files

from props.gamefile import Source, parse_game


def sample(name: str) -> Source:
    """`pfahler` or `ship`."""
    file = f"{name}.toml"
    return parse_game(files(__name__).joinpath(file).read_text(encoding="utf-8"), file)
