"""The editor's pages for one game, in the order of the path from a new game to a started one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from flask import request

from hub.roster.casting import sheets_of
from hub.web.editor import forms
from hub.web.editor.draft import Draft
from hub.web.editor.parts import Finding, Keys, Status, View

SETTINGS = "settings"
OVERVIEW = View("", "Overview", "editor/overview.html")
FILE = View("file", "The file", "editor/file.html")


@dataclass(frozen=True)
class Page:
    """One step of the path, with how far it has come and the findings that it shows."""

    view: View
    group: Literal["describe", "prepare"]
    status: Status
    findings: Sequence[Finding] = ()


def path_of(draft: Draft, last_steps: Sequence[View]) -> list[Page]:
    """Return the pages that describe the game, and then the steps that get it ready."""
    if draft.problems:
        return []
    covered = {section for view in draft.editor.views for section in view.covers}
    views = [*draft.editor.views, *(_section_view(draft, s) for s in draft.sections if s not in covered)]
    about = "The title, the safety lines, and the rules that you can change."
    views.append(
        View(SETTINGS, "Settings", "editor/settings.html", _settings, status=_settings_status, about=about)
    )
    steps = [*draft.editor.steps, *last_steps]
    homes = [(home_of([*views, *steps], finding.about), finding) for finding in draft.findings]
    pages = []
    for view in [*views, *steps]:
        found = [finding for home, finding in homes if home is view]
        status = view.status(draft)
        if (errors := sum(finding.severity != "warning" for finding in found)) and status.state != "todo":
            status = Status("problem", f"{errors} to mend")
        pages.append(Page(view, "describe" if view in views else "prepare", status, found))
    return pages


def next_after(path: Sequence[Page], view: View) -> Page | None:
    """Return the first later page that needs work, or else the last page. None for that page itself."""
    names = [page.view.name for page in path]
    later = path[names.index(view.name) + 1 :] if view.name in names else []
    needed = (page for page in later if page.status.state in ("todo", "problem"))
    return next(needed, later[-1] if later else None)


def home_of(views: Sequence[View], about: Keys) -> View | None:
    """Return the page on which these keys are edited. A finding can also name a page, such as ("plan",)."""
    if not about:
        return None
    found = (view for view in views if about[0] in view.covers or about[0] == view.name)
    return next(found, None) or next(view for view in views if view.name == SETTINGS)


def chosen_thing(draft: Draft, sections: Sequence[str]) -> tuple[str, str] | None:
    """The section and id that the address names, as in `?thing=props/key-gold`, if that thing exists."""
    section, _, thing_id = request.args.get("thing", "").partition("/")
    return (section, thing_id) if section in sections and thing_id in draft.things(section) else None


def _section_view(draft: Draft, section: str) -> View:
    context, status = partial(_section, section), partial(_section_status, section)
    label, about = draft.label_of((section,)), draft.help_of((section,))
    return View(section, label, "editor/section.html", context, (), (section,), status, about)


def _section(section: str, draft: Draft) -> dict[str, Any]:
    chosen = chosen_thing(draft, [section])
    return {
        "section": section,
        "chosen": chosen[1] if chosen else None,
        "summary": partial(forms.summary, draft, section),
        "takes_sheets": draft.game is not None
        and any(each.section == section for each in sheets_of(draft.game)),
    }


def _section_status(section: str, draft: Draft) -> Status:
    if count := len(draft.things(section)):
        return Status("done", str(count))
    return Status("todo" if draft.findings_at(section) else "optional", "None yet")


def _settings(draft: Draft) -> dict[str, Any]:
    made = forms.controls(draft, (), draft.shape)
    shown = {each.keys[0] for each in made} | set(draft.sections)
    return {
        "controls": made,
        "strays": [
            it for it in draft.findings if it.severity == "fault" and not shown.intersection(it.about[:1])
        ],
    }


def _settings_status(draft: Draft) -> Status:
    safety = draft.game.safety if draft.game else None
    if safety and safety.stop_word and safety.meeting_point and safety.phone:
        return Status("done", "Safety lines given")
    return Status("todo", "Give the safety lines")
