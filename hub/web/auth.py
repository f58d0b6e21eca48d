"""Who is asking: by a sign-in cookie, or by a token."""

import hmac
from hashlib import sha256

from flask import Response, request
from itsdangerous import Signer
from werkzeug.exceptions import Unauthorized

from hub.context import Hub
from hub.rules.viewer import GAME_MASTER, HOST, SCREEN, Viewer
from hub.web.guards import Limit

COOKIE = "pfahler"
COOKIE_S = 14 * 24 * 3600
WRONG_TOKENS = 10
WRONG_CODES = 10
STAFF = {str(viewer): viewer for viewer in (GAME_MASTER, HOST, SCREEN)}


class Auth:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._wrong_tokens = Limit(WRONG_TOKENS, "Too many wrong sign-ins.")
        self._wrong_codes = Limit(WRONG_CODES, "Too many wrong codes.")
        self._masters_addresses: set[str] = set()
        # A cookie is signed with a secret of the hub's, so it cannot be used to guess at a weak token.
        self._signing_key = hub.secret_store.secret("staff", "cookies").encode()

    def viewer(self) -> Viewer | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            # HTTP headers come as Latin-1, whatever the sender meant.
            return self.admit(token.strip().encode("latin-1").decode(errors="replace"))
        name = request.cookies.get(COOKIE, "").partition(".")[0]
        viewer = STAFF.get(name) or Viewer("player", name.removeprefix("player:"))
        pass_ = self.pass_of(viewer)
        return viewer if pass_ and _same(pass_, request.cookies.get(COOKIE, "")) else None

    def admit(self, token: str) -> Viewer:
        """Whose token this is. Wrong ones count against the address that they come from."""
        address = str(request.remote_addr)
        viewer = self._owner(token)
        if viewer is None:
            self._wrong_tokens.check(address)
            self._wrong_tokens.count(address)
            raise Unauthorized("That sign-in is wrong, or has been revoked. Ask the organiser for a new one.")
        # Behind a proxy all share one address, so guessing shuts out only a token that could be guessed:
        # the one that a person chose, from an address that has not yet given it.
        if viewer == GAME_MASTER and self._hub.settings.token and address not in self._masters_addresses:
            self._wrong_tokens.check(address)
            self._masters_addresses.add(address)
        return viewer

    def pass_of(self, viewer: Viewer) -> str | None:
        """What a viewer's cookie holds. It changes when their token is revoked."""
        if viewer.role == "player":
            token = self._hub.secret_store.known("players").get(str(viewer.player))
            if token is None or not self._is_listed(viewer):
                return None
        else:
            token = self._hub.token(viewer)
        return f"{viewer}.{hmac.digest(self._signing_key, _bytes(f'{viewer}/{token}'), 'sha256').hex()}"

    def sign_in(self, viewer: Viewer, response: Response) -> None:
        # Lax, not Strict: a link that a camera app opens must come with the cookie.
        response.set_cookie(
            COOKIE,
            self.pass_of(viewer) or "",
            COOKIE_S,
            httponly=True,
            samesite="Lax",
            secure=request.is_secure,
        )

    def scanned(self, viewer: Viewer, code: str) -> str | None:
        """The thing that bears this printed code, such as `props/key-gold`. Guessing is limited."""
        self._wrong_codes.check(str(viewer))
        thing = self._hub.secret_store.owner("codes", "".join(filter(str.isalnum, code)).upper())
        if thing is None:
            self._wrong_codes.count(str(viewer))
        return thing

    def signature(self, purpose: str, text: str) -> str:
        """A signature that only this hub can make, and that serves no other purpose."""
        signer = Signer(self._signing_key, salt=purpose, digest_method=sha256)
        return signer.get_signature(_bytes(text)).decode()

    def _owner(self, token: str) -> Viewer | None:
        for viewer in STAFF.values():
            if _same(self._hub.token(viewer), token):
                return viewer
        viewer = Viewer("player", self._hub.secret_store.owner("players", token))
        return viewer if self._is_listed(viewer) else None

    def _is_listed(self, viewer: Viewer) -> bool:
        with self._hub.referee.lock:
            return viewer.player in self._hub.referee.game.setup.players


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(_bytes(one), _bytes(other))
