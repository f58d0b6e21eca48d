"""The last steps of the editor's path, which need a hub or its nodes: provision, enrol and play."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from flask import Response, after_this_request

from hub.app.library.games import Library
from hub.app.library.hosting import IN_PLAY, Hosted, Hosting
from hub.app.provision.site import Site, Wifi
from hub.app.provision.writing import provision
from hub.last_print import last_print
from hub.rules.enrolment import untagged
from hub.rules.viewer import GAME_MASTER
from hub.storage.rounds import Rounds
from hub.web.editor import rehearsing
from hub.web.editor.documents import table
from hub.web.editor.draft import DATA, GAME_FILE, Draft
from hub.web.editor.parts import Action, Change, Given, Status, View
from hub.web.editor.printing import print_step
from props.errors import InvalidInputError
from props.gamefile import Source
from props.protocol import Topics

NO_NODES = Status("optional", "No nodes")
PHASES = {"setup": "Being set up", "running": "In play", "paused": "Paused", "over": "Over"}


class Steps:
    """The steps that every game's path ends with, and their `actions`."""

    def __init__(self, library: Library, hosting: Hosting) -> None:
        self._library, self._hosting = library, hosting
        self._views = [
            print_step(lambda: hosting.network.phones_url or hosting.network.own_url),
            *(
                View(name, name.capitalize(), f"library/{name}.html", context, status=status, about=about)
                for name, context, status, about in (
                    ("provision", _provisioning, _provisioned, "Each node gets its software and your Wi-Fi."),
                    ("enrol", self._playing, _enrolled, "Tap each card, so that the hub knows its tag."),
                    ("play", self._playing, self._played, "Let the phones in, and open the dashboard."),
                )
            ),
        ]
        self.actions: Mapping[str, Action] = {
            "provision": _provision,
            "play": self._play,
            "stop": lambda _draft, _given: Change({}, self.stop()),
            "phones": lambda _draft, given: Change({}, self.switch_phones(given)),
        }

    def of(self, draft: Draft) -> Sequence[View]:
        """Return the steps for this game. It has Rehearse only if its kind can be rehearsed."""
        return [*([rehearsing.STEP] if draft.spec.rehearsal else []), *self._views]

    def stop(self) -> str:
        """Stop the running hub, and return the message to show."""
        self._hosting.stop()
        return "The hub is stopped. The round is kept, and goes on when you open its dashboard again."

    def switch_phones(self, given: Given) -> str:
        """Let phones in or shut them out once the request is answered. Returns the message to show."""
        is_on = given.get("value") is True
        switch = self._hosting.let_phones_in(is_on)

        @after_this_request
        def once_answered(response: Response) -> Response:
            response.call_on_close(switch)
            return response

        return "Phones are let in." if is_on else "Only this computer can connect."

    def _hosted(self, draft: Draft) -> Hosted | None:
        hosted = self._hosting.hosted
        return hosted if hosted and hosted.game.path == draft.folder else None

    def _playing(self, draft: Draft) -> dict[str, Any]:
        own, hosted = self._hosted(draft), self._hosting.hosted
        return {
            "hosted": own,
            "displaced": hosted.game.read().title if hosted and not own and hosted.phase in IN_PLAY else None,
            "has_rounds": bool(Rounds(draft.folder / DATA).current()),
            "printed": last_print(draft.folder / DATA),
            "untagged": untagged(draft.laid_out) if draft.laid_out else [],
        }

    def _played(self, draft: Draft) -> Status:
        if (hosted := self._hosted(draft)) is None:
            return Status("todo", "Not running")
        return Status("todo" if hosted.phase == "setup" else "done", PHASES.get(hosted.phase, hosted.phase))

    def _play(self, draft: Draft, given: Given) -> Change:
        game = self._library.find(draft.folder.name)
        addresses = self._hosting.play(game, afresh=given.get("afresh") is True).addresses
        then = quote(str(given.get("then", "")), safe="")
        token = quote(addresses.token(GAME_MASTER), safe="")
        return Change({}, "The hub is running", go=f"/to-dashboard/{token}?then={then}")


def _enrolled(draft: Draft) -> Status:
    if not draft.things("nodes"):
        return NO_NODES
    if draft.laid_out is None or not draft.laid_out.setup.tagged:
        return Status("optional", "Nothing to tag yet")
    missing = len(untagged(draft.laid_out))
    return Status("todo", f"{missing} without a tag") if missing else Status("done", "All tagged")


def _provisioning(draft: Draft) -> dict[str, Any]:
    return {"provisioned": draft.notes.get("provision"), "wifi": table(draft.document.get("wifi"))}


def _provisioned(draft: Draft) -> Status:
    if not (nodes := draft.things("nodes")):
        return NO_NODES
    ready = {*draft.notes.get("provision").get("nodes", ()), *draft.notes.get("flashed")}
    missing = len(nodes.keys() - ready)
    return Status("todo", f"{missing} to set up") if missing else Status("done", "All set up")


def _provision(draft: Draft, given: Given) -> Change:
    name, password = str(given.get("wifi", "")), str(given.get("password", ""))
    if password and not name:
        raise InvalidInputError("Give the Wi-Fi network’s name too, as a phone shows it.")
    site = Site(Topics(), wifi=Wifi(name, password) if name else None)
    source = Source(GAME_FILE, draft.text, draft.valid_game())
    nodes = provision(source, draft.folder, draft.folder / DATA, site)
    return Change({}, "Made the bundles", notes={"provision": {"nodes": list(nodes), "wifi": name}})
