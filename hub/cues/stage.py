"""Firing cues. It all happens on a thread of its own: the referee only leaves a note here."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from hub.context import Hub
from hub.cues.events import called_for, is_fresh
from hub.cues.shows import Shows
from hub.cues.sound_files import unplayable
from hub.cues.speakers import Speakers
from hub.cues.spent import Spent
from hub.referee.timeline import Revision
from hub.rules.game import ONLY
from hub.rules.verdict import Verdict, accept, refuse
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile import GameFile
from props.gamefile.base import spoken
from props.gamefile.cues import Cue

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
    help: bool


class Stage:
    def __init__(self, hub: Hub) -> None:
        self.speakers = Speakers(hub.referee.clock.seconds)
        self.fired: Counter[str] = Counter()
        """In this round, since the hub started."""
        self._hub = hub
        self._lock = threading.RLock()
        self._noted: deque[tuple[str, Revision]] = deque(maxlen=MOST_NOTED)
        self._help_called = self._devices_to_stop = False
        self._shows = Shows(hub.gateway.show)
        self._spent = Spent(hub.settings.data, hub.referee.round)
        self._recent: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=BURST))
        self._by_hand: deque[tuple[str, str | None]] = deque(maxlen=MOST_KEYS)
        self._notices_seen = -1
        self._checked: GameFile | None = None
        hub.referee.watch(self._note)

    def work(self) -> None:
        """One turn."""
        with self._lock:
            with self._hub.referee.lock:
                noted, self._noted = self._noted, deque(maxlen=MOST_NOTED)
                scene = self._scene()
            self._follow(scene)
            called = [
                cue_id
                for round_id, revision in noted
                if round_id == scene.round
                for cue_id in called_for(scene.setup, revision, scene.t)
            ]
            for cue_id in [*called, *self._on_the_clock(scene), *self._on_notices(scene)]:
                if not scene.help and self._may_fire(cue_id, scene.setup.cues[cue_id]):
                    self._fire(cue_id, scene)
            self._shows.go_on(self._seconds())

    def fire_by_hand(self, cue_id: str, key: str | None = None) -> Verdict:
        """It does not use the cue up, so a sound check costs nothing. A retry has the same key."""
        with self._lock:
            scene = self._scene()
            if cue_id not in scene.setup.cues:
                raise InvalidInputError(
                    f"There is no cue {quoted(cue_id)}. {suggestion(cue_id, scene.setup.cues)}"
                )
            if scene.help:
                return SILENCED
            if not self.has_fired(cue_id, key):
                self._by_hand.append((cue_id, key))
                self._follow(scene)
                self._fire(cue_id, scene)
            return accept("fired", f"Fired: {scene.setup.cues[cue_id].name or spoken(cue_id)}.")

    def has_fired(self, cue_id: str, key: str | None) -> bool:
        with self._lock:
            return key is not None and (cue_id, key) in self._by_hand

    def stop(self) -> Verdict:
        with self._lock:
            self._stop()
        return accept("stopped", "Every sound and light show is stopped.")

    def _note(self, revision: Revision) -> None:
        game = self._hub.referee.game
        if not game.setup.cues:
            return
        if not game.calls:
            self._noted.append((self._hub.referee.round, revision))
        elif any(change.table == game.calls.name for change in revision.changes):
            self._noted.clear()
            self._help_called = True

    def _scene(self) -> Scene:
        referee = self._hub.referee
        with referee.lock:
            game, now = referee.game, referee.clock.now()
            phase = game.phases[ONLY]
            played = phase.played + now - phase.since if phase.name == "running" else None
            return Scene(referee.round, game.setup, now, played, bool(game.calls))

    def _follow(self, scene: Scene) -> None:
        if self._spent.round != scene.round:
            self._spent = Spent(self._hub.settings.data, scene.round)
            self.fired.clear()
            self._stop()
        if self._help_called:
            self._help_called, self._devices_to_stop = False, True
            self._stop()
        # Unlike a cue, this is worth sending late, so it waits for the broker.
        if self._devices_to_stop and self._hub.gateway.link.subscribed:
            self._devices_to_stop = False
            messages = (message for cue in scene.setup.cues.values() for message in cue.mqtt)
            for topic, payload in dict.fromkeys((message.topic, message.on_help) for message in messages):
                if payload is not None:
                    self._publish(topic, payload)
        self._devices_to_stop &= scene.help
        if self._checked is not scene.setup:
            self._checked = scene.setup
            self._tell_of_faults(scene.setup)

    def _on_the_clock(self, scene: Scene) -> Iterator[str]:
        for cue_id, cue in scene.setup.cues.items():
            if cue.clock_s is None or scene.played is None or scene.played < cue.clock_s:
                continue
            # An undo can turn the play clock back, to pass the same time again.
            if is_fresh(cue.clock_s, scene.played) and self._spent.spend(f"clock/{cue_id}/{cue.clock_s:g}"):
                yield cue_id

    def _on_notices(self, scene: Scene) -> Iterator[str]:
        """The hub's own alerts come back after a restart or a dismissal, so each counts once a round."""
        notices = self._hub.notices
        if self._notices_seen != (version := notices.version):
            self._notices_seen = version
            for notice in notices.standing():
                for cue_id, cue in scene.setup.cues.items():
                    if (
                        notice["code"] in cue.alert
                        and is_fresh(notice["t"], scene.t)
                        and self._spent.spend(f"alert/{cue_id}/{notice['id']}")
                    ):
                        yield cue_id

    def _may_fire(self, cue_id: str, cue: Cue) -> bool:
        recent, now = self._recent[cue_id], self._seconds()
        if len(recent) == BURST and now - recent[0] < BURST_S:
            return False
        recent.append(now)
        return not cue.first_only or self._spent.spend(f"first/{cue_id}")

    def _fire(self, cue_id: str, scene: Scene) -> None:
        cue = scene.setup.cues[cue_id]
        self.fired[cue_id] += 1
        if cue.sound:
            self.speakers.play(cue)
        if cue.light:
            self._shows.begin(cue_id, cue.light, scene.setup.nodes, self._seconds())
        for message in cue.mqtt:
            self._publish(message.topic, message.payload)

    def _stop(self) -> None:
        self.speakers.stop()
        self._shows.stop(self._seconds())

    def _publish(self, topic: str, payload: str) -> None:
        if not self._is_hubs_own(topic):
            self._hub.gateway.link.publish(topic, payload.encode())

    def _is_hubs_own(self, topic: str) -> bool:
        """The file's check cannot know what `--prefix` will be."""
        return f"{topic}/".startswith(f"{self._hub.settings.topics.prefix}/")

    def _tell_of_faults(self, setup: GameFile) -> None:
        faults = list(unplayable(setup, self._hub.settings.game.parent))
        faults += [
            f"cues.{cue_id}.mqtt: {quoted(message.topic)} is under this hub's --prefix, so it is not sent. "
            "Use another topic."
            for cue_id, cue in setup.cues.items()
            for message in cue.mqtt
            if self._is_hubs_own(message.topic)
        ]
        self._hub.notices.withdraw("cue_fault")
        if faults:
            self._hub.notices.post("cue_fault", " ".join(faults[:5]))

    def _seconds(self) -> float:
        return self._hub.referee.clock.seconds()


def stage_of(hub: Hub) -> Stage:
    """The hub's one stage. Making it starts nothing."""
    if "stage" not in hub.extras:
        hub.extras["stage"] = Stage(hub)
    stage: Stage = hub.extras["stage"]
    return stage
