"""Keeping a hosted game and its file alike. Each takes only what the other has changed."""

from hub.referee.live import Referee
from hub.storage.seen_file import Seen, changed_since, document_in, seen
from hub.web.editor.documents import table
from hub.web.editor.folder import GameFolder
from hub.web.editor.parts import Change
from props.errors import InvalidInputError
from props.gamefile import GameFile, Source
from props.gamefile.edits import diff, merge


def to_file(referee: Referee, game: GameFolder) -> None:
    """Write the dashboard's changes, such as enrolled tags, into the file. A faulty file has to wait."""
    draft, setup = game.read(), referee.setup
    if not draft.is_valid:
        return
    on_disk, memory = draft.valid_game().document(), _memory(referee)
    kept, changes = changed_since(memory, draft.valid_game(), setup)
    if not changes and kept == on_disk:
        return
    agreed = document_in(memory)
    for section in draft.sections:
        # A tag for a thing that the file no longer has must not bring half of it back.
        for deleted in table(agreed.get(section)).keys() - table(on_disk.get(section)).keys():
            table(changes.get(section)).pop(deleted, None)
    game.apply(draft, Change(diff(on_disk, merge(kept, changes)), "Took in the dashboard’s changes"))
    _agree_on(referee, setup)


def to_hub(referee: Referee, game: GameFolder) -> None:
    """Apply the file's changes to the round. Raises InvalidInputError if the rules refuse them."""
    on_disk, current = game.read().valid_game(), referee.setup.document()
    agreed = document_in(_memory(referee)) or current
    if patch := diff(current, merge(current, diff(agreed, on_disk.document()))):
        edit = {"do": "edit", "patch": patch}
        verdict = referee.snapshot().would(edit)
        if not verdict.ok or not (verdict := referee.submit(edit, "file").verdict).ok:
            raise InvalidInputError(f"{verdict.message} Undo that change, or begin a new round.")
    _agree_on(referee, on_disk)


def _memory(referee: Referee) -> Seen:
    """Return the file as it was when the two were last alike."""
    return table(referee.query_journal(lambda journal: journal.fact("source")))


def _agree_on(referee: Referee, setup: GameFile) -> None:
    referee.save_facts(source=seen(Source("", "", setup)))
