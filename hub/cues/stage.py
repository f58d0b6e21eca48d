"""Deciding when cues fire. That happens on a thread of its own: the referee only leaves a note here."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from hub.cues.effects import Effects
from hub.cues.events import called_for, is_fresh
from hub.cues.sound_files import unplayable
from hub.cues.spent import Spent
from hub.notices import Notices
from hub.referee.events import Stored
from hub.referee.live import Referee
from hub.referee.timeline import Revision
from hub.rules.game import ONLY, Game
from hub.rules.verdict import Verdict, accept, refuse
from hub.settings import Settings
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile import GameFile
from props.gamefile.base import spoken
from props.gamefile.cues import Cue

if TYPE_CHECKING:
    from hub.mqtt.gateway import Gateway

TURN_S = 0.04
MOST_NOTED = 1000
MOST_KEYS = 100
# Somebody who rattles a locked door must not flood the lamps.
BURST, BURST_S = 8, 4.0

SILENCED = refuse("silenced", "Somebody has called for help. Cues are silent until the all-clear.")


class Scene(NamedTuple):
    """The game as far as cues go by it."""

    round: str
    setup: GameFile
    t: float
    played: float | None
    """None while the play clock stands."""
    left: float | None
    """None then too, and if there is no limit. A round that ran out of time goes on counting below 0."""
    help: bool


class Stage:
    """Fires the cues of one hub. Making it starts nothing: `work` must be called every `TURN_S`."""

    def __init__(self, referee: Referee, gateway: "Gateway", notices: Notices, settings: Settings) -> None:
        self._referee, self._link, self._notices, self._settings = referee, gateway.link, notices, settings
        self._effects = Effects(referee.clock.seconds, gateway.show, self._publish)
        self.speakers = self._effects.speakers
        self.fired: Counter[str] = Counter()
        """In this round, since the hub started."""
        self._lock = threading.RLock()
        self._noted: deque[tuple[str, Revision]] = deque(maxlen=MOST_NOTED)
        self._taken: list[tuple[str, Revision]] = []
        # A hub that comes back during a call may have stopped before it set the lights.
        self._help_called = referee.query(lambda game: bool(game.calls))
        self._mqtt_to_tell = False
        self._osc_told: set[object] | None = None
        self._spent = Spent(settings.data, referee.round)
        self._recent: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=BURST))
        self._by_hand: deque[tuple[str, str | None]] = deque(maxlen=MOST_KEYS)
        self._notices_version = -1
        self._notices_seen: set[tuple[str, float]] = set()
        self._checked: GameFile | None = None
        self._unreachable: dict[str, str] = {}
        referee.on_stored.listen(self._note)

    def work(self) -> None:
        """Fire what has been called for since the last turn, and carry on with what is playing."""
        with self._lock:
            scene = self._look()
            noted, self._taken = self._taken, []
            called = [
                cue_id
                for round_id, revision in noted
                if round_id == scene.round
                for cue_id in called_for(scene.setup, revision, scene.t)
            ]
            for cue_id in [*called, *self._on_the_clock(scene), *self._on_notices(scene)]:
                if not scene.help and self._may_fire(cue_id, scene.setup.cues[cue_id]):
                    self.fired.update(self._effects.start(cue_id, scene.setup))
            self.fired.update(self._effects.go_on(scene.setup))
            self._tell_of_unreachable()

    def fire_by_hand(self, cue_id: str, key: str | None = None) -> Verdict:
        """Fire a cue without using it up. A request that is sent again has the same `key`, and fires once."""
        with self._lock:
            scene = self._look()
            cue = _cue(scene.setup, cue_id)
            if scene.help:
                return SILENCED
            if not self.has_fired(cue_id, key):
                self._by_hand.append((cue_id, key))
                self.fired.update(self._effects.start(cue_id, scene.setup))
            later = f", in {cue.delay_s:g} s" if cue.delay_s else ""
            return accept("fired", f"Fired: {cue.name or spoken(cue_id)}{later}.")

    def has_fired(self, cue_id: str, key: str | None) -> bool:
        """Return whether a request with this retry key has fired this cue by hand."""
        with self._lock:
            return key is not None and (cue_id, key) in self._by_hand

    def end(self, cue_id: str) -> Verdict:
        """End one cue, as another's `stops` would."""
        cue = _cue(self._referee.setup, cue_id)
        with self._lock:
            self._effects.end({cue_id})
        return accept("stopped", f"Ended: {cue.name or spoken(cue_id)}.")

    def stop(self) -> Verdict:
        """Stop every sound, screen, sequence and light show."""
        with self._lock:
            self._effects.stop()
        return accept("stopped", "Every sound, screen, sequence and light show is stopped.")

    def waiting(self) -> dict[str, float]:
        """Return the seconds until each delayed cue takes effect."""
        with self._lock:
            return self._effects.waiting()

    def close(self) -> None:
        """End what is timed, such as a burst of fog, and let go of the pages that wait."""
        with self._lock:
            self._effects.stop()
            self._effects.go_on(self._referee.setup)
            self._effects.udp.close()
        self.speakers.close()

    def _note(self, stored: Stored) -> None:
        game = stored.game
        if not game.setup.cues:
            return
        if not game.calls:
            self._noted.append((stored.round, stored.revision))
        elif any(change.table == game.calls.name for change in stored.revision.changes):
            self._noted.clear()
            self._help_called = True

    def _look(self) -> Scene:
        """Take the referee's notes and the scene at one moment, and follow what has changed."""

        def take(game: Game[Any]) -> tuple[Scene, bool]:
            help_called, self._help_called = self._help_called, False
            self._taken = [*(() if help_called else self._taken), *self._noted]
            self._noted.clear()
            return self._scene(game), help_called

        scene, help_called = self._referee.query(take)
        self._follow(scene, help_called)
        return scene

    def _scene(self, game: Game[Any]) -> Scene:
        now, phase = self._referee.clock.now(), game.phases[ONLY]
        counting = phase.played + now - phase.since
        at_the_end = game.seconds_left(phase.played) if phase.name == "over" else None
        has_run_out = at_the_end is not None and abs(at_the_end) < 0.001
        left = game.seconds_left(counting) if phase.name == "running" or has_run_out else None
        played = counting if phase.name == "running" else None
        return Scene(self._referee.round, game.setup, now, played, left, bool(game.calls))

    def _follow(self, scene: Scene, help_called: bool) -> None:
        cues = scene.setup.cues
        if self._spent.round != scene.round:
            self._spent = Spent(self._settings.data, scene.round)
            self.fired.clear()
            self._effects.stop()
        if self._checked is not scene.setup:
            self._checked = scene.setup
            self._effects.follow_edit(cues)
            self._tell_of_faults(scene.setup)
        if help_called:
            self._mqtt_to_tell, self._osc_told = True, set()
            self._effects.stop_for_help(cues)
        # Unlike a cue, these are worth sending late, so they wait for the broker or the network.
        if self._mqtt_to_tell and self._link.subscribed:
            self._mqtt_to_tell = False
            self._effects.tell_mqtt_of_help(cues)
        if self._osc_told is not None:
            self._effects.tell_osc_of_help(cues, self._osc_told)
        if not scene.help:
            self._mqtt_to_tell, self._osc_told = False, None

    def _on_the_clock(self, scene: Scene) -> Iterator[str]:
        for cue_id, cue in scene.setup.cues.items():
            if cue.clock_s is not None and scene.played is not None:
                since, mark = scene.played - cue.clock_s, f"clock/{cue_id}/{cue.clock_s:g}"
            elif cue.left_s is not None and scene.left is not None:
                since, mark = cue.left_s - scene.left, f"left/{cue_id}/{cue.left_s:g}"
            else:
                continue
            # An undo can turn the play clock back, to pass the same time again.
            if since >= 0 and is_fresh(0, since) and self._spent.spend(mark):
                yield cue_id

    def _on_notices(self, scene: Scene) -> Iterator[str]:
        """Yield the cues for the hub's own new alerts. Each alert counts once a round."""
        if self._notices_version == (version := self._notices.version):
            return
        self._notices_version = version
        standing = {(notice["id"], notice["t"]): notice for notice in self._notices.standing()}
        # An alert outlives its round, and its time means nothing on the next round's clock.
        new = [notice for key, notice in standing.items() if key not in self._notices_seen]
        self._notices_seen = set(standing)
        for notice in new:
            if notice["t"] <= self._referee.clock.now() and is_fresh(notice["t"], scene.t):
                for cue_id, cue in scene.setup.cues.items():
                    if notice["code"] in cue.alert and self._spent.spend(f"alert/{cue_id}/{notice['id']}"):
                        yield cue_id

    def _may_fire(self, cue_id: str, cue: Cue) -> bool:
        recent, now = self._recent[cue_id], self._referee.clock.seconds()
        if len(recent) == BURST and now - recent[0] < BURST_S:
            return False
        recent.append(now)
        return not cue.first_only or self._spent.spend(f"first/{cue_id}")

    def _publish(self, topic: str, payload: str) -> None:
        if not self._is_hubs_own(topic):
            self._link.publish(topic, payload.encode())

    def _is_hubs_own(self, topic: str) -> bool:
        """Return whether a topic is under `--prefix`, which the file's check cannot know."""
        return f"{topic}/".startswith(f"{self._settings.topics.prefix}/")

    def _tell_of_faults(self, setup: GameFile) -> None:
        faults = list(unplayable(setup, self._settings.game.parent))
        faults += [
            f"cues.{cue_id}.mqtt: {quoted(message.topic)} is under this hub's --prefix, so it is not sent. "
            "Use another topic."
            for cue_id, cue in setup.cues.items()
            for message in cue.mqtt
            if self._is_hubs_own(message.topic)
        ]
        self._notices.withdraw("cue_fault")
        if faults:
            self._notices.post("cue_fault", " ".join(faults[:5]))

    def _tell_of_unreachable(self) -> None:
        faults = dict(self._effects.udp.faults)
        for host in self._unreachable.keys() - faults.keys():
            self._notices.withdraw("cue_fault", host)
        for host in faults.keys() - self._unreachable.keys():
            message = (
                f"A cue cannot send to {host} ({faults[host]}). Check that address, and the hub's network."
            )
            self._notices.post("cue_fault", message, host)
        self._unreachable = faults


def _cue(setup: GameFile, cue_id: str) -> Cue:
    if cue_id not in setup.cues:
        raise InvalidInputError(f"There is no cue {quoted(cue_id)}. {suggestion(cue_id, setup.cues)}")
    return setup.cues[cue_id]
