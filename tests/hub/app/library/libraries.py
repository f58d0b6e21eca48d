"""Libraries for tests, and an organiser who uses one with no browser."""

import json
import tomllib
from contextlib import closing, contextmanager
from io import BytesIO

from werkzeug.test import Client

from hub.app.library.app import create_library_app
from hub.app.library.auth import LibraryAuth
from hub.app.library.games import Library
from hub.app.library.hosting import Hosting
from hub.app.library.network import Network
from hub.app.library.pages import LibrarySite
from hub.app.library.running import running_library
from hub.app.library.steps import Steps
from hub.games import installed
from hub.storage.secret_store import SecretStore
from hub.web.editor.jobs import Jobs
from tests.hubs import TOKEN

LAN_ADDRESS = "192.0.2.7"
HEADERS = {"Authorization": f"Bearer {TOKEN}", "Accept": "application/json"}


def network():
    return Network("127.0.0.1", 0, lambda: LAN_ADDRESS)


class Organiser:
    def __init__(self, site, app):
        self.site, self.client = site, Client(app)

    def get(self, path):
        return self.client.get(path, headers=HEADERS, buffered=True)

    def post(self, path, given):
        """A value that is a pair of a name and bytes is sent as a file."""
        files = {key: (BytesIO(it[1]), it[0]) for key, it in given.items() if isinstance(it, tuple)}
        rest = json.dumps({key: value for key, value in given.items() if key not in files})
        data = {"given": rest, **files} if files else rest
        return self.client.post(path, data=data, headers=HEADERS, buffered=True)

    def do(self, action, **given):
        response = self.post(f"/library/do/{action}", given)
        assert response.status_code == 200, response.json
        return response.json

    def new(self, rules="psychostalker", title="Lights out"):
        return Editing(self, self.do("new", rules=rules, title=title)["game"])

    def sample(self, rules="psychostalker"):
        return Editing(self, self.do("sample", rules=rules)["game"])

    def bring(self, path):
        return Editing(self, self.do("import", value=(path.name, path.read_bytes()))["game"])


class Editing:
    """One game, open in a tab that is always up to date."""

    def __init__(self, organiser, game_id):
        self.organiser, self.id = organiser, game_id
        self.folder = organiser.site.library.find(game_id)

    @property
    def draft(self):
        return self.folder.read()

    @property
    def text(self):
        return self.folder.file.read_text(encoding="utf-8")

    @property
    def document(self):
        return tomllib.loads(self.text)

    def try_to(self, action, /, **given):
        return self.organiser.post(f"/games/{self.id}/do/{action}", {"version": self.draft.version, **given})

    def do(self, action, /, **given):
        response = self.try_to(action, **given)
        assert response.status_code == 200, response.json
        return response.json

    def refusal(self, action, /, **given):
        before, response = self.text, self.try_to(action, **given)
        assert response.status_code in (400, 409), response.json
        assert self.text == before
        return response.json["message"]

    def set(self, keys, value):
        return self.do(
            "set", keys=[int(key) if key.isdigit() else key for key in keys.split(".")], value=value
        )

    def page(self, name=""):
        response = self.organiser.get(f"/games/{self.id}/{name}")
        assert response.status_code == 200, response.text
        return response.text

    def finding(self, code):
        return next(finding for finding in self.draft.findings if finding.code == code)

    def mend(self, code):
        return self.do("fix", finding=self.finding(code).key)

    def status(self, step):
        views = [
            *self.draft.editor.views,
            *self.draft.editor.steps,
            *self.organiser.site.steps.of(self.draft),
        ]
        return next(view for view in views if view.name == step).status(self.draft)


@contextmanager
def desk_library(root):
    """The real library and editor, with no port and no hub."""
    library = Library(root, installed())
    hosting = Hosting(library, network(), TOKEN, 0, [])
    hosting.network.port = 8080
    site = LibrarySite(library, hosting, Steps(library, hosting), LibraryAuth(SecretStore(root), TOKEN))
    with closing(Jobs()) as jobs:
        yield Organiser(site, create_library_app(site, jobs))


@contextmanager
def live_library(root, token=TOKEN):
    """A whole library on a free port, which can run a hub."""
    with running_library(root, network(), token, broker_port=0) as site:
        yield Organiser(site, site.hosting)
