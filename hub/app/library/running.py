"""The one place where a library is wired up and started."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hub.app.library import way_back
from hub.app.library.app import create_library_app
from hub.app.library.auth import LibraryAuth
from hub.app.library.games import Library
from hub.app.library.hosting import Hosting
from hub.app.library.network import Network
from hub.app.library.pages import LibrarySite
from hub.app.library.steps import Steps
from hub.games import installed
from hub.storage.secret_store import SecretStore
from hub.web.editor.jobs import Jobs
from props.broker import PORTS
from props.errors import PfahlerError


@contextmanager
def running_library(
    root: Path, network: Network, token: str | None = None, broker_port: int = PORTS["mqtt"]
) -> Iterator[LibrarySite]:
    """Serve the games in `root`. With no token, it has one of its own, and so has each game."""
    root = root.expanduser().absolute()
    root.mkdir(parents=True, exist_ok=True, mode=0o700)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(root / "library.lock").acquire(timeout=0))
        except Timeout:
            raise PfahlerError(
                f"Pfahler is already open on {root}. Use the link in its window, or close that first."
            ) from None
        library, auth = Library(root, installed()), LibraryAuth(SecretStore(root), token)
        hosting = Hosting(library, network, token, broker_port, [way_back.plugin(auth)])
        steps = Steps(library, hosting)
        jobs = stack.enter_context(closing(Jobs()))
        parts = LibrarySite(library, hosting, steps, auth)
        stack.enter_context(hosting.serving(create_library_app(parts, jobs)))
        yield parts
