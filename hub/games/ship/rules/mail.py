"""Letters, signed and anonymous.

No verdict or alert here names the writer of a letter, or depends on who that is.
"""

from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import LetterId, Note
from hub.games.ship.rules.rows import Block, Filed, Letter, Mailbox, Report
from hub.rules.actions import Actions, PlayerId, Text
from hub.rules.verdict import Verdict, accept, refuse

actions = Actions()


@actions.add
def send(game: Aboard, player: PlayerId, to: PlayerId, text: Text, anonymous: bool = False) -> Verdict:
    if refusal := game.cannot_act(player):
        return refusal
    letter_id = game.mint("letter")
    _post(game, letter_id, Letter(player, to, text, game.t, letter_id, anonymous, blind=False))
    message = f"{'An anonymous' if anonymous else 'A'} letter is on its way to {game.name(to)}."
    return accept("sent", message, letter=letter_id)


@actions.add
def reply(game: Aboard, player: PlayerId, letter: LetterId, text: Text) -> Verdict:
    if refusal := game.cannot_act(player) or _not_received(game, player, letter):
        return refusal
    old = game.letters[letter]
    _mark_read(game, letter)
    letter_id = game.mint("letter")
    new = Letter(player, old.writer, text, game.t, old.thread, anonymous=old.blind, blind=old.anonymous)
    _post(game, letter_id, new)
    return accept("sent", "The reply is on its way.", letter=letter_id)


# A letter can trouble someone who is off-line or unconscious, so these three work for them too.


@actions.add
def read(game: Aboard, player: PlayerId, letter: LetterId) -> Verdict:
    if refusal := _not_received(game, player, letter):
        return refusal
    _mark_read(game, letter)
    return accept("read", f"{game.name(player)} opens a letter.")


@actions.add
def report(game: Aboard, player: PlayerId, letter: LetterId, reason: Note = "") -> Verdict:
    if refusal := _not_received(game, player, letter):
        return refusal
    if letter not in game.reports:
        game.alert("reported", f"{game.name(player)} reports {letter}. It is in the mail file.", letter)
    game.reports.put(letter, Report(reason, game.t))
    return accept("reported", "The letter is reported to the game masters. Its writer is not told.")


@actions.add
def block(game: Aboard, player: PlayerId, letter: LetterId, on: bool = True) -> Verdict:
    if refusal := _not_received(game, player, letter):
        return refusal
    offending = game.letters[letter]
    key = _block_key(offending)
    threads = set(game.blocks[key].threads) if key in game.blocks and offending.anonymous else set()
    threads = threads | {offending.thread} if on else threads - {offending.thread}
    if threads:
        game.blocks.put(key, Block(tuple(sorted(threads))))
    else:
        game.blocks.remove(key)
    if not on:
        return accept("unblocked", "That block is lifted.")
    kind = "anonymous" if offending.anonymous else "signed"
    return accept("blocked", f"No more {kind} letters from that writer will arrive. The writer is not told.")


def _block_key(letter: Letter) -> str:
    # Signed and anonymous mail are blocked apart. If one block stopped both, the reader would see whose
    # signed letters had dried up, or would block each suspect in turn until the anonymous ones did.
    return f"{letter.reader}/{letter.writer}/{'anonymous' if letter.anonymous else 'signed'}"


def shows_as_blocked(game: Aboard, letter: Letter) -> bool:
    """An anonymous thread shows only its own block: another's would tell that one person wrote both."""
    found = game.blocks.get(_block_key(letter))
    return found is not None and (not letter.anonymous or letter.thread in found.threads)


def newest_first(game: Aboard, player: str, most: int, skip: int = 0) -> list[str]:
    """The ids of the letters that a player wrote or got."""
    top = game.mailboxes.get(player, Mailbox()).size - skip
    return [game.filed[f"{player}/{place}"].letter for place in reversed(range(max(top - most, 0), top))]


def _not_received(game: Aboard, player: str, letter_id: str) -> Verdict | None:
    letter = game.letters.get(letter_id)
    if letter is None or letter.reader != player or letter.held:
        return refuse("not_yours", f"That letter was not sent to {game.name(player)}.")
    return None


def _post(game: Aboard, letter_id: str, letter: Letter) -> None:
    held = _block_key(letter) in game.blocks
    game.letters.put(letter_id, letter._replace(held=held))
    if not held:
        _file(game, letter.reader, letter_id, unread=1)
    if held or letter.writer != letter.reader:
        _file(game, letter.writer, letter_id, unread=0)


def _file(game: Aboard, player: str, letter_id: str, unread: int) -> None:
    box = game.mailboxes.get(player, Mailbox())
    game.filed.put(f"{player}/{box.size}", Filed(letter_id))
    game.mailboxes.put(player, Mailbox(box.size + 1, box.unread + unread))


def _mark_read(game: Aboard, letter_id: str) -> None:
    letter = game.letters[letter_id]
    if not letter.read:
        game.letters.change(letter_id, read=True)
        game.mailboxes.change(letter.reader, unread=game.mailboxes[letter.reader].unread - 1)
