"""The step that makes the PDF of the cards."""

from collections.abc import Callable
from typing import Any

from hub.last_print import last_print, remember_print
from hub.storage.secret_store import SecretStore
from hub.web.editor.draft import DATA, Draft
from hub.web.editor.parts import Change, Given, Status, View
from hub.web.markup import counted
from props.address import pages_url


def print_step(address: Callable[[], str]) -> View:
    """Return the Print step. `address` gives the hub's address now, which the form offers."""

    def context(draft: Draft) -> dict[str, Any]:
        return {
            "last": last_print(draft.folder / DATA),
            "warnings": draft.notes.get("print").get("warnings", ()),
            "address": address(),
        }

    about = "One PDF with every card, label and badge."
    return View("print", "Print", "editor/print.html", context, status=_status, about=about)


def make_pdf(draft: Draft, given: Given) -> Change:
    """Print every card, or `only` one, on this `paper` and with codes that lead to `url`."""
    # An editor that never prints does without the PDF library's memory.
    from hub.printing import print_game

    url, paper, only = (
        pages_url(str(given.get("url", ""))),
        str(given.get("paper")),
        str(given.get("only", "")),
    )
    data = draft.folder / DATA
    printout = print_game(draft.valid_game(), SecretStore(data).secrets, url, paper, [only] if only else [])
    remember_print(data, printout.url, paper)
    printed = draft.notes.get("print") | {"warnings": list(printout.warnings)}
    if not only:
        printed |= {"digest": _digest(draft), "pages": printout.pages}
    return Change({}, "Made the PDF", notes={"print": printed}, download=("props.pdf", printout.pdf))


def _digest(draft: Draft) -> str:
    return draft.digest(but=("nodes", *draft.editor.unprinted))


def _status(draft: Draft) -> Status:
    printed = draft.notes.get("print")
    if "digest" not in printed:
        return Status("todo", "Not printed yet")
    if printed["digest"] != _digest(draft):
        return Status("todo", "Changed since it was printed")
    return Status("done", counted(printed.get("pages", 0), "page"))
