"""Only the game master gets into the library: by her token, or by the cookie that it gives."""

import hmac

from flask import Response, request
from werkzeug.exceptions import Unauthorized

from hub.storage.secret_store import SecretStore
from hub.web.guards import Limit

COOKIE = "pfahler-library"
COOKIE_S = 14 * 24 * 3600
WRONG_TOKENS = 10


class LibraryAuth:
    """Checks the game master's token or cookie. With no `token`, it uses one kept in `secrets`."""

    def __init__(self, secrets: SecretStore, token: str | None) -> None:
        self.token = token or secrets.secret("staff", "gm")
        # Signed with a secret of the library's, so that a cookie cannot be used to guess at a weak token.
        self._cookie = hmac.new(
            secrets.secret("staff", "cookies").encode(), _bytes(self.token), "sha256"
        ).hexdigest()
        self._wrong = Limit(WRONG_TOKENS, "Too many wrong sign-ins.")
        self._admitted: set[str] = set()

    def check(self) -> None:
        """Raise Unauthorized unless the request is the game master's."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            # HTTP headers come as Latin-1, whatever the sender meant.
            self.admit(token.strip().encode("latin-1").decode(errors="replace"))
        elif not hmac.compare_digest(_bytes(request.cookies.get(COOKIE, "")), _bytes(self._cookie)):
            raise Unauthorized("Sign in first: open the link that Pfahler printed as it started.")

    def admit(self, token: str) -> None:
        """Raise Unauthorized for a wrong token. Ten in a minute shut out an address that has not given it."""
        address = str(request.remote_addr)
        is_right = self.is_token(token)
        if not is_right or address not in self._admitted:
            self._wrong.check(address)
        if not is_right:
            self._wrong.count(address)
            raise Unauthorized("That sign-in is wrong. Open the link that Pfahler printed as it started.")
        self._admitted.add(address)

    def is_token(self, token: str) -> bool:
        """Return whether this is the library's token. Unlike `admit`, it counts no wrong guesses."""
        return hmac.compare_digest(_bytes(token), _bytes(self.token))

    def sign_in(self, response: Response) -> None:
        """Add the game master's cookie to the response."""
        response.set_cookie(
            COOKIE, self._cookie, COOKIE_S, httponly=True, samesite="Lax", secure=request.is_secure
        )


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
