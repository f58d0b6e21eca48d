"""Finds out who is asking, from a sign-in cookie or a token."""

import hmac
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, unquote

from flask import Response, request
from itsdangerous import Signer
from werkzeug.exceptions import Unauthorized

from hub.addresses import Addresses
from hub.referee.live import Referee
from hub.rules.viewer import GAME_MASTER, HOST, SCREEN, Viewer
from hub.storage.secret_store import SecretStore
from hub.web.guards import Limit

COOKIE = "pfahler"
COOKIE_S = 14 * 24 * 3600
WRONG_TOKENS = 10
WRONG_CODES = 10
STAFF = {str(viewer): viewer for viewer in (GAME_MASTER, HOST, SCREEN)}


class Account(NamedTuple):
    """The owner of one link. Several members of staff can share a role, each with a link of their own."""

    viewer: Viewer
    member: str | None = None

    def __str__(self) -> str:
        """Return the sender as the journal has it, such as `player:ana`, `gm` or `gm:Dana`."""
        return f"{self.viewer}:{self.member}" if self.member else str(self.viewer)

    @classmethod
    def named(cls, name: str) -> "Account":
        role, _, rest = name.partition(":")
        return cls(STAFF[role], rest or None) if role in STAFF else cls(Viewer("player", rest))


class Auth:
    def __init__(self, referee: Referee, secret_store: SecretStore, addresses: Addresses) -> None:
        self._referee = referee
        self._secret_store = secret_store
        self._addresses = addresses
        self._wrong_tokens = Limit(WRONG_TOKENS, "Too many wrong sign-ins.")
        self._wrong_codes = Limit(WRONG_CODES, "Too many wrong codes.")
        self._masters_addresses: set[str] = set()
        # A cookie is signed with a secret of the hub's, so it cannot be used to guess at a weak token.
        self._signing_key = secret_store.secret("staff", "cookies").encode()

    def identify(self) -> Account | None:
        """Return who sent this request, or None. Raises Unauthorized for a wrong bearer token."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            # HTTP headers come as Latin-1, whatever the sender meant.
            return self.admit(token.strip().encode("latin-1").decode(errors="replace"))
        cookie = request.cookies.get(COOKIE, "")
        account = Account.named(unquote(cookie.rpartition(".")[0]))
        if (current := self.token_of(account)) is None:
            return None
        is_signed = self._cookie_signer(account, current).validate(_bytes(cookie))
        return account if is_signed or _same(cookie, self._format_1_cookie(account, current)) else None

    def admit(self, token: str) -> Account:
        """Return the owner of a token. A wrong one raises Unauthorized, and counts against its address."""
        address = str(request.remote_addr)
        account = self._owner(token)
        if account is None:
            self._wrong_tokens.check(address)
            self._wrong_tokens.count(address)
            raise Unauthorized("That sign-in is wrong, or has been revoked. Ask the organiser for a new one.")
        # Behind a proxy all share one address, so guessing shuts out only a token that could be guessed:
        # the one that a person chose, from an address that has not yet given it.
        if token == self._addresses.settings.token and address not in self._masters_addresses:
            self._wrong_tokens.check(address)
            self._masters_addresses.add(address)
        return account

    def token_of(self, account: Account) -> str | None:
        """Return an account's token, or None if it has been revoked or its player has left the game."""
        if account.member:
            return self._secret_store.known("staff").get(str(account))
        if account.viewer.role != "player":
            return self._addresses.token(account.viewer)
        is_listed = account.viewer.player in self._referee.setup.players
        return self._secret_store.known("players").get(str(account.viewer.player)) if is_listed else None

    def members(self) -> list[Account]:
        """Return the members of staff who have a named link."""
        accounts = (Account.named(name) for name in self._secret_store.known("staff"))
        return [account for account in accounts if account.member]

    def sign_in(self, account: Account, response: Response) -> None:
        """Set the cookie, which is good until the account's token changes."""
        cookie = self._cookie_signer(account, self.token_of(account) or "").sign(quote(str(account), ":"))
        # Lax, not Strict: a link that a camera app opens must come with the cookie.
        response.set_cookie(
            COOKIE, cookie.decode(), COOKIE_S, httponly=True, samesite="Lax", secure=request.is_secure
        )

    def scanned(self, viewer: Viewer, code: str) -> str | None:
        """Return the thing that bears this printed code, such as `props/key-gold`. Guessing is limited."""
        self._wrong_codes.check(str(viewer))
        thing = self._secret_store.owner("codes", "".join(filter(str.isalnum, code)).upper())
        if thing is None:
            self._wrong_codes.count(str(viewer))
        return thing

    def signature(self, purpose: str, text: str) -> str:
        """Return a signature that only this hub can make, and that serves no other purpose."""
        return self._signer(purpose).get_signature(_bytes(text)).decode()

    def _signer(self, purpose: str) -> Signer:
        return Signer(self._signing_key, salt=_bytes(purpose), key_derivation="hmac", digest_method=sha256)

    def _cookie_signer(self, account: Account, token: str) -> Signer:
        return self._signer(f"cookie/{account}/{token}")

    def _format_1_cookie(self, account: Account, token: str) -> str:
        return f"{account}.{hmac.digest(self._signing_key, _bytes(f'{account}/{token}'), 'sha256').hex()}"

    def _owner(self, token: str) -> Account | None:
        if (chosen := self._addresses.settings.token) and _same(chosen, token):
            return Account(GAME_MASTER)
        if player := self._secret_store.owner("players", token):
            account = Account(Viewer("player", player))
        elif name := self._secret_store.owner("staff", token):
            account = Account.named(name)
        else:
            return None
        # The store also has the hub's own keys, and the tokens of those who have left the game.
        return account if (kept := self.token_of(account)) is not None and _same(kept, token) else None


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(_bytes(one), _bytes(other))
