"""Letters, signed and anonymous.

No verdict or alert here names the writer of a letter, or depends on who that is.
"""

from collections.abc import Iterable
from itertools import islice
from unicodedata import category

from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.ids import LetterId, Note, number
from hub.games.ship.rules.rows import Block, BlockPress, Filed, Letter, Mailbox, Report
from hub.rules.actions import Actions, PlayerId, Text
from hub.rules.verdict import Verdict, accept, refuse

actions = Actions()

BLANK = refuse("blank", "That is blank. Write something first.")
UNFIT_TO_WRITE = {
    "offline": "A letter cannot be sent while its writer is off-line. Put the badge on first.",
    "unconscious": "A letter cannot be sent while its writer is unconscious.",
}


def is_blank(text: str) -> bool:
    """Return whether it has only spaces, and characters that draw nothing."""
    return all(category(letter)[0] in "CZ" for letter in text)


@actions.add
def send(game: Aboard, player: PlayerId, to: PlayerId, text: Text, anonymous: bool = False) -> Verdict:
    if refusal := _cannot_write(game, player):
        return refusal
    if is_blank(text):
        return BLANK
    letter_id = game.mint("letter")
    post(game, letter_id, Letter(player, to, text, game.t, letter_id, anonymous, blind=False))
    message = f"{'An anonymous' if anonymous else 'A'} letter is on its way to {game.name(to)}."
    return accept("sent", message, letter=letter_id)


@actions.add
def reply(game: Aboard, player: PlayerId, letter: LetterId, text: Text) -> Verdict:
    if refusal := _cannot_write(game, player) or _not_received(game, player, letter):
        return refusal
    return answer_letter(game, letter, text)


def answer_letter(game: Aboard, letter: str, text: str) -> Verdict:
    """Send a reply from the reader of a letter to its writer."""
    if is_blank(text):
        return BLANK
    old = game.letters[letter]
    mark_read(game, letter)
    letter_id = game.mint("letter")
    new = Letter(old.reader, old.writer, text, game.t, old.thread, anonymous=old.blind, blind=old.anonymous)
    post(game, letter_id, new)
    return accept("sent", "The reply is on its way.", letter=letter_id)


# A letter can trouble someone who is off-line or unconscious, so these three work for them too.


@actions.add
def read(game: Aboard, player: PlayerId, letter: LetterId) -> Verdict:
    if refusal := _not_received(game, player, letter):
        return refusal
    mark_read(game, letter)
    return accept("read", "A letter is opened.")


@actions.add
def report(game: Aboard, player: PlayerId, letter: LetterId, reason: Note = "") -> Verdict:
    if refusal := _not_received(game, player, letter):
        return refusal
    before = game.reports.get(letter)
    reasons = before.reason.splitlines() if before else []
    reason = " ".join(reason.split())
    if before is None or (reason and reason not in reasons):
        who = "The unknown writer" if game.letters[letter].blind else game.name(player)
        again = " again" if before else ""
        game.alert("reported", f"{who} reports {letter}{again}. It is in the mail file.", letter)
        game.reports.put(letter, Report("\n".join(filter(None, [*reasons, reason])), game.t))
    return accept("reported", "The letter is reported to the game masters. Its writer is not told.")


@actions.add
def block(game: Aboard, player: PlayerId, letter: LetterId, on: bool = True) -> Verdict:
    if refusal := _not_received(game, player, letter):
        return refusal
    offending = game.letters[letter]
    game.block_presses.put(f"{player}/{offending.thread}", BlockPress(on, game.t))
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
    """Return whether its reader sees a block on it. An anonymous thread shows only its own.

    A block from another thread would tell the reader that one person wrote both.
    """
    found = game.blocks.get(_block_key(letter))
    return found is not None and (not letter.anonymous or letter.thread in found.threads)


def newest_first(game: Aboard, player: str, most: int, skip: int = 0) -> list[str]:
    """Return the ids of the letters that a player wrote or got, newest first."""
    top = game.mailboxes.get(player, Mailbox()).size - skip
    return [game.filed[f"{player}/{place}"].letter for place in reversed(range(max(top - most, 0), top))]


def unread(game: Aboard, player: str, most: int) -> list[str]:
    """Return the ids of a player's newest unread letters, however far back they lie."""
    box = game.mailboxes.get(player, Mailbox())
    filed = (game.filed[f"{player}/{place}"].letter for place in reversed(range(box.size)))
    sealed = (key for key in filed if is_for(game.letters[key], player) and not game.letters[key].read)
    return list(islice(sealed, min(most, box.unread)))


def is_for(letter: Letter, player: str) -> bool:
    return letter.reader == player and not letter.held


def in_order(game: Aboard, letters: Iterable[str]) -> list[str]:
    """Return these letters' ids, oldest first."""
    return sorted(letters, key=lambda key: (game.letters[key].t, number(key), key))


def _cannot_write(game: Aboard, player: str) -> Verdict | None:
    """Return the refusal of `cannot_act`, without the name, since the desk's feed shows it."""
    refusal = game.cannot_act(player)
    if refusal is None or refusal.code not in UNFIT_TO_WRITE:
        return refusal
    return refusal._replace(message=UNFIT_TO_WRITE[refusal.code])


def _not_received(game: Aboard, player: str, letter_id: str) -> Verdict | None:
    letter = game.letters.get(letter_id)
    if letter is None or not is_for(letter, player):
        return refuse("not_yours", "That letter was not sent to this passenger.")
    return None


def post(game: Aboard, letter_id: str, letter: Letter) -> None:
    """File a letter for its writer and, unless a block holds it back, for its reader."""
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


def mark_read(game: Aboard, letter_id: str) -> None:
    letter = game.letters[letter_id]
    if not letter.read:
        game.letters.change(letter_id, read=True)
        game.mailboxes.change(letter.reader, unread=game.mailboxes[letter.reader].unread - 1)
