"""What each player did, and what was done to them. The latter is news until they acknowledge it."""

from typing import Annotated, Any

from pydantic import Field

from hub.games.ship.rules.aboard import Aboard
from hub.games.ship.rules.rows import Diary, DiaryEntry
from hub.rules.actions import Actions, PlayerId
from hub.rules.verdict import Verdict, accept

actions = Actions()

MOST_NEWS = 20


def write(game: Aboard, player: str, text: str, is_news: bool) -> None:
    diary = game.diaries.get(player, Diary())
    game.diary_entries.put(f"{player}/{diary.size}", DiaryEntry(text, game.t, is_news))
    # With nothing unheard, the mark moves past a player's own deeds, so that `news` need not read them.
    is_caught_up = not is_news and diary.heard == diary.size
    game.diaries.put(player, Diary(diary.size + 1, diary.heard + is_caught_up))


def tell(game: Aboard, player: str, text: str) -> None:
    """Put something that was done to a player on their phone."""
    write(game, player, text, is_news=True)


def note(game: Aboard, player: str, text: str) -> None:
    """Keep a player's own deed for their keepsake."""
    write(game, player, text, is_news=False)


def joined(*sentences: str) -> str:
    """Join the sentences that are not empty, adding any full stop that is missing."""
    typed = filter(None, (sentence.strip() for sentence in sentences))
    return " ".join(f"{sentence}." if sentence[-1].isalnum() else sentence for sentence in typed)


def entries(game: Aboard, player: str) -> list[DiaryEntry]:
    return [game.diary_entries[f"{player}/{n}"] for n in range(game.diaries.get(player, Diary()).size)]


def news(game: Aboard, player: str) -> list[dict[str, Any]]:
    """Return the oldest news that a player has not acknowledged."""
    diary = game.diaries.get(player, Diary())
    unheard = []
    for place in range(diary.heard, diary.size):
        if (entry := game.diary_entries[f"{player}/{place}"]).is_news:
            unheard.append({"number": place + 1, "text": entry.text, "t": entry.t})
        if len(unheard) == MOST_NEWS:
            break
    return unheard


@actions.add
def acknowledge(game: Aboard, player: PlayerId, number: Annotated[int, Field(ge=1)]) -> Verdict:
    """Take the news off a player's phone, up to the entry with this number."""
    diary = game.diaries.get(player, Diary())
    if (heard := min(number, diary.size)) > diary.heard:
        game.diaries.change(player, heard=heard)
    return accept("noted", f"{game.name(player)} has read the news.")
