"""The games in a library's directory: one folder each, under `games/` or `archive/`."""

import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from hub.rules.spec import GameSpec
from hub.starter import starter_of
from hub.storage.atomic_files import move, write_whole
from hub.web.editor.draft import GAME_FILE
from hub.web.editor.files import named_files
from hub.web.editor.folder import GameFolder
from props.errors import InvalidInputError, PfahlerError, quoted
from props.gamefile import parse_game
from props.gamefile.edits import rewrite
from props.gamefile.fields import free_id, id_from

Files = Mapping[str, bytes | Path]
"""What a game consists of, by path: its game file, pictures and sounds. Each is its content, or a file."""

SAMPLE_PLAYERS = 2


class NoSuchGameError(PfahlerError):
    """The library has no game with this id."""

    def __init__(self, game_id: str) -> None:
        super().__init__(f"There is no game {quoted(game_id)}. It may have been archived: see your games.")


class Library:
    """Lists, makes, copies and archives the games under `root`."""

    def __init__(self, root: Path, specs: Mapping[str, GameSpec]) -> None:
        self.root, self.specs = root, specs
        self._games, self._archive = root / "games", root / "archive"
        self._folders: dict[Path, GameFolder] = {}
        self._lock = threading.RLock()

    @cached_property
    def sample_titles(self) -> dict[str, str]:
        """The title of each kind's sample. One that cannot be read is left out, and says why when copied."""
        titles = {}
        for rules, spec in self.specs.items():
            with suppress(PfahlerError, OSError):
                if sample := spec.read_sample():
                    titles[rules] = sample.game.title
        return titles

    def games(self, *, archived: bool = False) -> list[GameFolder]:
        """Return the games, with the most recently changed first."""
        with self._lock:
            found = (self._archive if archived else self._games).glob(f"[!.]*/{GAME_FILE}")
            files = sorted(filter(Path.is_file, found), key=lambda file: (-file.stat().st_mtime, file))
            for path in (file.parent for file in files if file.parent not in self._folders):
                self._folders[path] = GameFolder(path, self.specs)
            return [self._folders[file.parent] for file in files]

    def find(self, game_id: str, *, archived: bool = False) -> GameFolder:
        """Return the game with this id. Raises NoSuchGameError if there is none."""
        found = next((game for game in self.games(archived=archived) if game.id == game_id), None)
        if found is None:
            raise NoSuchGameError(game_id)
        return found

    def make(self, rules: str, title: str) -> GameFolder:
        """Begin a new game of this kind."""
        spec = self._spec(rules)
        title = " ".join(title.split()) or f"My game of {spec.title or rules}"
        editor = spec.part("editor")
        text = (
            editor.blank(title)
            if editor and editor.blank
            else starter_of(rules).write(title, SAMPLE_PLAYERS, None)
        )
        return self.add(parse_game(text, "The new game").game.title, {GAME_FILE: text.encode()})

    def copy_sample(self, rules: str) -> GameFolder:
        """Add a copy of this kind's sample. Raises InvalidInputError if it has none."""
        if (sample := self._spec(rules).read_sample()) is None:
            raise InvalidInputError(f"{quoted(rules)} has no sample. Make a new game of it instead.")
        return self.add(sample.game.title, {GAME_FILE: sample.text.encode()})

    def copy(self, game: GameFolder) -> GameFolder:
        """Add a copy of a game. It has no rounds, and gets its own sign-ins and printed codes."""
        draft = game.read()
        title = f"{draft.title[:190]} (copy)"
        text = draft.text if draft.problems else rewrite(draft.text, {"title": title})
        return self.add(title, {**_files_of(game), GAME_FILE: text.encode()})

    def add(self, title: str, files: Files) -> GameFolder:
        """Keep these files as a new game. It appears whole, or not at all."""
        with self._lock:
            self._games.mkdir(parents=True, exist_ok=True)
            draft = Path(mkdtemp(prefix=".new-", dir=self._games))
            try:
                for name, content in files.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    if isinstance(content, Path):
                        shutil.copyfile(content, draft / name)
                    else:
                        write_whole(draft / name, content, 0o644)
                return self._move(draft, self._games, id_from(title) or "game")
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def archive(self, game: GameFolder) -> None:
        """Move a game, with all its rounds, out of the list. Nothing is deleted."""
        self._move(game.path, self._archive, game.id)

    def bring_back(self, game: GameFolder) -> GameFolder:
        """Move an archived game back into the list."""
        return self._move(game.path, self._games, game.id)

    def _move(self, path: Path, into: Path, wanted: str) -> GameFolder:
        with self._lock:
            into.mkdir(exist_ok=True)
            game_id = free_id(wanted, {each.name.lower() for each in into.iterdir()})
            move(path, into / game_id)
            self._folders.pop(path, None)
            return self.find(game_id, archived=into == self._archive)

    def _spec(self, rules: str) -> GameSpec:
        if rules not in self.specs:
            raise InvalidInputError(
                f"There is no kind of game {quoted(rules)}. Use: {', '.join(self.specs)}."
            )
        return self.specs[rules]


def _files_of(game: GameFolder) -> Files:
    """Return the game file, and the pictures and sounds that it names.

    Nothing of the hub's data is among them.
    """
    names = [GAME_FILE, *named_files(game.read().document, game.path)]
    return {name: game.path / name for name in names}
