"""A chase's pages with no browser."""

from tests.hub.web.pages.reading import inputs, post, variant
from tests.hubs import GAMES, DeskHub

THEATRE = GAMES / "theatre.toml"
REFETCH = {"Pfahler-Refetch": "1"}


class Club(DeskHub):
    """A hub on which a second passes before each input."""

    def __init__(self, game, folder, patch=None):
        super().__init__(variant(game, folder, patch), folder / "data")

    def do(self, action, /, **fields):
        self.wait(1)
        return super().do(action, **fields)

    def play(self, action, /, **fields):
        assert (verdict := self.do(action, **fields)).ok, verdict

    def send(self, who, **given):
        self.wait(1)
        return post(self.client(who), "/api/actions", **given)

    def code(self, thing):
        return self.hub.secret_store.secret("codes", thing)

    def scan(self, who, thing):
        """Open a code's page, and send what that sends by itself. Returns a function that refetches it."""
        phone, path = self.client(who), f"/c/{self.code(thing)}"
        for given in inputs(phone.get(path)):
            if given.get("do") == "scan":
                assert self.send(who, **given).json["ok"]
        return lambda: phone.get(path, headers=REFETCH)

    def finish(self):
        if self.referee.snapshot().phase != "over":
            self.play("end")
        self.play("confirm_result")

    def new_round(self, stalker="sam", who="gm", **form):
        form = {"stalker": stalker, "playing": list(self.referee.setup.players), **form}
        answer = post(self.client(who), "/evening/round", **form).json
        assert answer["ok"], answer
        return answer["message"]
