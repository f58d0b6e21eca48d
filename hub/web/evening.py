"""The next round, and the end of the evening."""

import threading
from typing import Any

from flask import Blueprint

from hub.referee.live import Referee
from hub.rounds import CALL_IS_OPEN, RoundRefusedError, begin_round, clear_game_file, forget_players
from hub.rules.game import ONLY, Game
from hub.rules.verdict import Input, Verdict, accept, refuse
from hub.settings import Settings
from hub.storage.rounds import Rounds
from hub.storage.running_copy import RunningCopy
from hub.storage.secret_store import SecretStore
from hub.web.acting import body
from hub.web.context import part, part_or_none, signed_in
from hub.web.page import backstage, game_plugin, render
from hub.web.plugins import STAFF, Plugin, Tab
from hub.web.preparing import source_of
from props.errors import PfahlerError, quoted

UNSETTLED = refuse("wrong_phase", "End this round and confirm its result first.")
CHANGED = refuse("stale", "The set-up has just been changed. Look again, and press once more.")
MOST_LISTED = 5

blueprint = Blueprint("evening", __name__)

# A retry can overtake its first attempt, and the two must not make two rounds.
_one_at_a_time = threading.Lock()


@blueprint.get("/evening")
def evening() -> str:
    page = backstage()
    copy, referee = part_or_none(RunningCopy), part(Referee)
    return render(
        "evening.html",
        refusal=_refusal(page.game),
        game_file=part(Settings).game,
        in_library=part(Settings).in_library,
        copy=copy,
        behind=copy and copy.lines_behind(referee.round_number, referee.last_line),
        # The copy catches up without any change to the game.
        poll=copy and 2,
    )


@blueprint.post("/evening/round")
def next_round() -> dict[str, Any]:
    signed_in(*STAFF)
    form = body()
    with _one_at_a_time:
        page = backstage()
        if _is_past(form):
            return accept("noted", "The new round has already begun.", go="/").as_json()
        if refusal := _refusal(page.game):
            return refusal.as_json()
        coming = game_plugin().next_round(page, form)
        begin_round(
            part(Referee),
            part(Rounds),
            source_of(page, coming.patch),
            lambda game: _refusal(game) or (CHANGED if game.edits != page.game.edits else None),
        )
    return accept("noted", " ".join(["A new round.", *coming.notes]), go=coming.go).as_json()


@blueprint.post("/evening/forget")
def forget() -> dict[str, Any]:
    signed_in(*STAFF)
    form = body()
    with _one_at_a_time:
        page = backstage()
        if _is_past(form) and page.game.setup.document().get("players"):
            return refuse("stale", "Another round has begun since this page was drawn. Look again.").as_json()
        still_naming = forget_players(part(Referee), part(Rounds), part(SecretStore))
        notes = ["The players, their sign-ins, and every round and backup are deleted."]
        if form.get("game_file") is True or part(Settings).in_library:
            notes.append(_clear_game_file())
    if still_naming:
        listed = ", ".join(map(quoted, still_naming[:MOST_LISTED])) + (
            ", …" if still_naming[MOST_LISTED:] else ""
        )
        notes.append(f"Your own words in the set-up still seem to name someone: {listed}.")
    return accept("noted", " ".join([*notes, "This page lists the rest."]), go="/evening").as_json()


@blueprint.errorhandler(RoundRefusedError)
def refused(error: RoundRefusedError) -> dict[str, Any]:
    return error.verdict.as_json()


def _clear_game_file() -> str:
    path = part(Settings).game
    try:
        clear_game_file(part(Referee), path)
    except PfahlerError as error:
        return f"But they are still in the game file: {error.problems[0]}"
    return f"They are out of {path.name} too."


def _is_past(form: Input) -> bool:
    """Return whether the form was drawn in an earlier round."""
    return form.get("round") not in (None, part(Referee).round)


def _refusal(game: Game[Any]) -> Verdict | None:
    """Return why no new round can begin now, if none can."""
    if game.calls:
        return CALL_IS_OPEN
    return None if game.phase == "setup" or game.phases[ONLY].confirmed else UNSETTLED


PLUGIN = Plugin(
    blueprint=blueprint,
    tabs=[Tab("Evening", "evening.evening", STAFF, order=90, when=lambda page: page.backstage)],
)
