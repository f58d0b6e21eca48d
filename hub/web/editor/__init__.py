"""The editor of game files. It names no game: docs/editor.md says how a game adds to it."""

from hub.web.editor.draft import Draft
from hub.web.editor.parts import Change, Editor, Finding, Fix, Status, View

__all__ = ["Change", "Draft", "Editor", "Finding", "Fix", "Status", "View"]
