"""What every game is to the referee, the gateway and the pages.

A game is pure: time and dice arrive with the input, and all that it changes is rows in its tables.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from hub.rules.actions import Actions, advice_on
from hub.rules.rows import Alert, Edit, Enrolling, Hint, Moment, Phase
from hub.rules.tables import Change, Row, Table
from hub.rules.verdict import Input, Verdict, refuse
from hub.rules.viewer import Viewer
from props.errors import InvalidInputError
from props.gamefile import GameFile, validate
from props.gamefile.edits import merge

Setup = TypeVar("Setup", bound=GameFile)

ONLY = ""
"""The key of the row in a table that holds one."""

PHASES = {"setup": "has not started", "running": "is running", "paused": "is paused", "over": "is over"}


class Problem(NamedTuple):
    code: str
    message: str


class Findings(NamedTuple):
    errors: Sequence[Problem] = ()
    warnings: Sequence[Problem] = ()


class Game(ABC, Generic[Setup]):
    actions: ClassVar[Actions]
    first_phase: ClassVar[str] = "setup"
    help_pauses: ClassVar[bool] = True
    has_host: ClassVar[bool] = False
    """Whether one of the players can run the game, without seeing its secrets."""
    stay_refused: ClassVar[Collection[str]] = ("start", "confirm_result", "all_clear")
    """Actions that, once refused, no undo or late report makes count after all."""
    never_backdated: ClassVar[Collection[str]] = ()
    """Actions that count when they arrive, whatever time a phone gives them. `help` and `safe` always do."""

    def __init__(self, file: Setup) -> None:
        self.file = file
        self.t = 0.0
        self.trail: list[Change] = []
        self.tables: dict[str, Table[Any]] = {}
        self.minted: dict[str, int] = {}
        """How many ids of each kind have been given out. Going back never lowers it."""
        self.input_ids: list[str] = []
        """The ids that the input in hand was given, now or when it was decided before."""
        self._setup: Setup | None = file
        self.phases = self.table("phase", Phase)
        self.edits = self.table("edits", Edit)
        self.alerts = self.table("alerts", Alert)
        self.dismissed = self.table("dismissed", Moment)
        self.calls = self.table("calls", Moment)
        self.safe = self.table("safe", Moment)
        self.hints = self.table("hints", Hint)
        self.enrolling = self.table("enrolling", Enrolling)

    # What a game must say for itself.

    @abstractmethod
    def follow_setup(self, before: Setup | None) -> None:
        """Bring the tables in line with `setup`: at the outset, and after each edit."""

    @abstractmethod
    def check(self) -> Findings:
        """Return the set-up check, on things as they now stand."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """Return the whole state as JSON, for the game master. Begin with `shared.whole_state`."""

    @abstractmethod
    def view(self, viewer: Viewer) -> dict[str, Any]:
        """Return what anyone else may see, built from that alone. Begin with `shared.open_state`.

        It must not change as time passes by itself: give a timer's end, and not what is left of it.
        """

    @abstractmethod
    def permit(self, viewer: Viewer, given: Input, scanned: frozenset[str]) -> Input:
        """Return the input to decide for someone who is not the game master, or else raise ForbiddenError.

        `scanned` names the things whose printed codes came with it, such as `props/key-gold`.
        """

    @abstractmethod
    def running_light(self, node: str) -> str:
        """Return the name of a node's light while the game runs."""

    # What a game may say for itself.

    @property
    def epoch(self) -> datetime | None:
        """When `t` is 0, for a game that keeps calendar hours."""
        return None

    def pass_time(self) -> None:
        """Act on the timers that have run out by `t`. It runs before each input."""

    def deadline(self) -> float | None:
        """Return the `t` after which `pass_time` will next have something to do."""
        return None

    def conclude(self) -> None:
        """Look for the end. It runs after each input."""

    def prepare(self, given: Input, dice: Random) -> Input:
        """Return the input as the journal is to keep it, with any dice rolled. It runs once."""
        return given

    def contact_input(self, node: str, is_open: bool) -> Input | None:
        """Return what a node's switch means, if anything."""
        return None

    def holding_input(self, node: str, uids: list[str]) -> Input | None:
        """Return what it means, if anything, that exactly these tags now lie on a node's reader."""
        return None

    def node_fields(self, node: str) -> dict[str, Any]:
        """More fields for a node's retained state, such as `holding` and `relay`."""
        return {}

    def opens_for(self, node: str) -> list[str] | None:
        """Return the UIDs that a node may answer with yes while it has no hub."""
        return None

    def nodes_showing(self, change: Change) -> Iterable[str]:
        """The nodes whose light, `opens_for` or `node_fields` a change to the game's tables can alter."""
        return ()

    def standing(self) -> str:
        """Return how the game stands, in a sentence; once it is over, who won."""
        return f"The game {PHASES[self.phase]}."

    def needs_tag(self, thing: str) -> bool:
        """Return whether enrolling and the checklist ask for this thing's tag."""
        return True

    def on_paper(self) -> Setup:
        """Return what there are cards for: the set-up, and whatever play has made."""
        return self.setup

    def present(self) -> Iterable[str]:
        """Return the players whom a roll call asks for."""
        return self.setup.players

    def absence(self, player: str) -> str | None:
        """Return why a player is not among `present`, such as "went home"."""
        return None

    def last_seen(self, player: str) -> tuple[str, float | None] | None:
        """The name of the place where a player was last known to be, and the `t` of that if it is known."""
        return None

    def still_stands(self, t: float, given: Input) -> bool:
        """Return whether nothing has since reversed what an input did, as a revive reverses a kill."""
        return True

    def is_discreet(self, given: Input) -> bool:
        """Return whether the feed must not say who sent this input."""
        return False

    @property
    def time_limit(self) -> float | None:
        """The seconds of play after which the round is over, if there is a limit."""
        return None

    def seconds_left(self, played: float) -> float | None:
        """How much of `time_limit` is left when the play clock shows `played`, or None with no limit."""
        return None if self.time_limit is None else self.time_limit - played

    def brief_view(self, viewer: Viewer) -> dict[str, Any]:
        """Return any role's state for its pages. It may be shorter than a stream's, but changes with it."""
        return self.live_state() if viewer.role == "gm" else self.view(viewer)

    def live_state(self) -> dict[str, Any]:
        """Return the state for streams, which is made at each change: leave out what only grows."""
        return self.state()

    def sees_all(self, viewer: Viewer) -> bool:
        """Return whether the game has no secrets from this viewer just now."""
        return viewer.role == "gm"

    def undoes_only(self, viewer: Viewer) -> str | None:
        """Return a verdict code if this viewer may undo only the last input that has it, else None."""
        return None

    def verdict_for(self, viewer: Viewer, given: Input, verdict: Verdict) -> Verdict:
        """Return the verdict on their own input, as someone who is not the game master may read it."""
        return verdict

    # What rules use.

    def table(self, name: str, row_type: type[Row]) -> Table[Row]:
        table = self.tables[name] = Table(name, row_type, self.trail)
        return table

    @property
    def setup(self) -> Setup:
        """The game file with every edit so far."""
        if self._setup is None:
            document = self.file.document()
            for key in sorted(self.edits, key=int):
                document = merge(document, self.edits[key].patch)
            self._setup = cast(Setup, validate(document, "the game"))
        return self._setup

    @property
    def phase(self) -> str:
        return self.phases[ONLY].name

    @property
    def played(self) -> float:
        """Seconds of play by now. Timers go by this, so they stand still during a pause."""
        phase = self.phases[ONLY]
        return round(phase.played + self.t - phase.since, 6) if phase.name == "running" else phase.played

    def elapsed(self, played: float) -> float:
        """Seconds of play since then, rounded so that 46.2 is exactly 5 after 41.2."""
        return round(self.played - played, 6)

    def time_at(self, played: float) -> float:
        """Return the `t` at which that much will have been played, if the game runs on."""
        phase = self.phases[ONLY]
        return round(phase.since + played - phase.played, 6)

    def enter(self, phase: str) -> None:
        self.phases.put(ONLY, Phase(phase, self.t, self.played))

    def alert(self, code: str, message: str, about: str = "", t: float | None = None) -> None:
        """Raise an alert. A timer gives the `t` at which it ran out, whichever input found that."""
        t = self.t if t is None else t
        self.alerts.put(f"{code}:{about}:{t:.3f}", Alert(code, message, t))

    def mint(self, kind: str) -> str:
        """Return the input's new id of this kind, such as `letter-3`.

        Deciding it again gives the same one.
        """
        for given in self.input_ids:
            if given.rpartition("-")[0] == kind:
                return given
        self.minted[kind] = self.minted.get(kind, 0) + 1
        self.input_ids.append(f"{kind}-{self.minted[kind]}")
        return self.input_ids[-1]

    def edited(self, patch: dict[str, Any]) -> Setup:
        """Return the set-up as a merge patch would leave it. Raises InvalidInputError if that is no game."""
        if patch.get("rules", self.file.rules) != self.file.rules:
            raise InvalidInputError("rules: a game cannot change its rules. Start afresh instead.")
        return cast(Setup, validate(merge(self.setup.document(), patch), "the game"))

    def edit(self, patch: dict[str, Any]) -> None:
        before, after = self.setup, self.edited(patch)
        self.edits.put(str(len(self.edits)), Edit(patch))
        self._setup = after
        self.follow_setup(before)

    # What the referee uses.

    def lay_out(self) -> None:
        self.phases.put(ONLY, Phase(self.first_phase, 0.0, 0.0))
        self.follow_setup(None)

    def read(self, given: Input) -> None:
        """Raise InvalidInputError unless this is an input of this game as it stands."""
        action = self.actions.named_by(given)
        fields = action.fields(self, given)
        if action.readable:
            action.readable(self, **fields)

    def decide(self, t: float, given: Input, ids: Iterable[str] = ()) -> Verdict:
        """Apply one input at its time. What it changed is then in `trail`."""
        self.trail.clear()
        self.t = t
        self.input_ids = list(ids)
        self.pass_time()
        action = self.actions[given["do"]]
        mark = len(self.trail)
        try:
            verdict = action.rule(self, **action.fields(self, given))
        except InvalidInputError as error:
            # It could be read when it came, but an undo or its own lateness has taken away what it names.
            self.rewind(self.trail[mark:])
            del self.trail[mark:]
            cause = " ".join(advice.message for advice in advice_on(error))
            verdict = refuse("no_longer_fits", f"That does not fit the game as it then was. {cause}")
        self.conclude()
        return verdict

    def rewind(self, changes: Sequence[Change]) -> None:
        for change in reversed(changes):
            self.restore(change.table, change.key, change.old)

    def forward(self, changes: Sequence[Change]) -> None:
        for change in changes:
            self.restore(change.table, change.key, change.new)

    def restore(self, table: str, key: str, row: Any) -> None:
        self.tables[table].restore(key, row)
        if table == self.edits.name:
            self._setup = None

    def copy(self) -> Self:
        """Return a copy that can be read or played on by itself. Rows are shared, so it is cheap."""
        twin = type(self)(self.file)
        twin.t, twin.minted, twin._setup = self.t, dict(self.minted), self.setup
        for name, table in self.tables.items():
            twin.tables[name].restore_all(table)
        return twin

    def would(self, given: Input) -> Verdict:
        """Return the verdict that an input would get now.

        It writes and rewinds, so use it on your own copy.
        """
        minted = dict(self.minted)
        verdict = self.decide(self.t, given)
        self.rewind(self.trail)
        self.minted = minted
        return verdict
