"""From one round to the next."""

import shutil
from contextlib import suppress

from hub.context import Hub
from hub.settings import BUNDLES
from hub.storage.backups import Backups
from hub.storage.store import Journal
from props.gamefile import Source


def new_round(hub: Hub, source: Source, *, forget: bool = False) -> None:
    """Start a round of this game. The last one stays on the disk as a past round; sign-ins are kept.

    With `forget`, every earlier round, backup and player's sign-in is deleted, and so is the bundle for a
    hub on a Pi, which holds a copy of the game file.
    """

    def begin(_game: object, old: Journal) -> Journal:
        on_disk = old.fact("source")
        return hub.rounds.begin(source, {"digest": on_disk["digest"]} if forget and on_disk else on_disk)

    with hub.rounds.changing:
        hub.referee.change_round(begin)
        if forget:
            for number in hub.rounds.numbers()[:-1]:
                hub.rounds.delete(number)
            Backups(hub.rounds).delete_all()
            with suppress(FileNotFoundError):
                shutil.rmtree(hub.rounds.data / BUNDLES / "hub")
            hub.secret_store.revoke("players", list(hub.secret_store.known("players")))
            hub.secret_store.revoke(
                "codes", [n for n in hub.secret_store.known("codes") if n.startswith("players/")]
            )
    for notice in hub.notices.standing():
        if notice["code"] == "shown_but_refused":
            hub.notices.dismiss(notice["id"])
