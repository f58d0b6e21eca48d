"""The bodies that the API takes and gives. A later release may add fields to any answer."""

from typing import Any, Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict


class Error(TypedDict):
    error: str
    message: str


class Health(TypedDict):
    ok: bool
    broker: bool
    journal: bool


class Verdict(TypedDict):
    ok: bool
    code: str
    message: str


class Answer(Verdict):
    """A verdict, with its line in the journal if it has one."""

    line: int | None


class Alert(TypedDict):
    id: str
    code: str
    message: str
    t: float


class Caller(TypedDict):
    player: str
    name: str


class State(TypedDict):
    """What every game's state has. Each game adds its own keys, as far as the role may see them."""

    title: str
    rules: str
    phase: Literal["setup", "running", "paused", "over"]
    confirmed: bool
    since: float
    played: float
    help: list[Caller]
    alerts: list[Alert]
    t: NotRequired[float]
    round: NotRequired[str]


class Line(Verdict):
    line: int
    t: float
    input: dict[str, Any]
    sender: str


class Journal(TypedDict):
    entries: list[Line]


class Overturned(TypedDict):
    line: int
    was: Verdict
    now: Verdict


class UndoPreview(TypedDict):
    verdict: Verdict
    changed: list[Overturned]
    state: State


class Link(TypedDict):
    token: str
    url: str


class Ruling(TypedDict):
    count: bool
    t: NotRequired[float | None]


class ClockReading(TypedDict):
    unix_ms: float


class Cue(TypedDict):
    id: str
    name: str
    fired: int


class Cues(TypedDict):
    cues: list[Cue]


class Operation(NamedTuple):
    summary: str
    gives: Any
    takes: Any = None
    query: tuple[str, ...] = ()
    """The names of its optional parameters, each a whole number."""


OPERATIONS = {
    "GET /healthz": Operation("Whether the hub has its broker and its disk.", Health),
    "GET /api/state": Operation("The state, as far as the role may see it.", State),
    "GET /api/stream": Operation(
        "Server-sent events: the state, at once and at each change.", State, query=("brief",)
    ),
    "POST /api/actions": Operation("Decide one input. A refusal is a verdict too.", Answer),
    "GET /api/journal": Operation("The journal's next 1,000 lines at most.", Journal, query=("after",)),
    "GET /api/journal/{line}/undo": Operation("What undoing a line would change.", UndoPreview),
    "GET /api/links": Operation("Each player's token and sign-in link.", dict[str, Link]),
    "POST /api/held/{report}": Operation("Count or discard a report of unknown time.", Answer, Ruling),
    "POST /api/clock": Operation("Move the game's clock on to this time.", Verdict, ClockReading),
    "GET /api/cues": Operation("The cues, and how often each has fired.", Cues),
    "POST /api/cues/{cue}/fire": Operation("Fire a cue.", Verdict),
    "POST /api/cues/{cue}/end": Operation("End what one cue is playing.", Verdict),
    "POST /api/cues/stop": Operation("Stop every cue that is playing.", Verdict),
}
"""Any other route under /api is described by its docstring, as giving a JSON object."""
