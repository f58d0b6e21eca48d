"""What a cue does once it has fired: its delay, its effects, and the cues that follow it."""

import heapq
from collections.abc import Callable, Mapping
from itertools import count
from typing import NamedTuple

from hub.cues.dmx import Dimmers
from hub.cues.shows import Send, Shows
from hub.cues.speakers import Speakers
from hub.cues.udp import Udp
from props.gamefile import GameFile
from props.gamefile.cues import Cue

MOST_WAITING = 1000


class _Step(NamedTuple):
    due: float
    order: int
    cue_id: str
    after: tuple[str, ...]
    """The cues that led to this one. Stopping any of them drops it."""
    reached: set[str]
    """Shared by the steps of one firing, so that a cue to which two of them lead runs once."""


class Effects:
    """Runs fired cues. It keeps nothing on the disk, so a restart ends every sequence and replays none."""

    def __init__(self, seconds: Callable[[], float], show: Send, publish: Callable[[str, str], None]) -> None:
        self.speakers = Speakers(seconds)
        self.udp = Udp()
        self._seconds = seconds
        self._publish = publish
        self._shows = Shows(show)
        self._dimmers = Dimmers(self.udp.send_dmx)
        self._steps: list[_Step] = []
        self._order = count()

    def start(self, cue_id: str, setup: GameFile) -> list[str]:
        """Start a cue, and return those that thereby take effect at once."""
        self._queue(cue_id, setup.cues[cue_id], self._seconds(), (), set())
        return self._run_due(setup)

    def go_on(self, setup: GameFile) -> list[str]:
        """Do what has come due, and return the cues that took effect."""
        done = self._run_due(setup)
        self.speakers.end()
        self._shows.go_on(self._seconds())
        self._dimmers.go_on(self._seconds())
        return done

    def waiting(self) -> dict[str, float]:
        """Return the seconds until each delayed cue takes effect."""
        return {step.cue_id: step.due - self._seconds() for step in sorted(self._steps, reverse=True)}

    def end(self, cue_ids: set[str]) -> None:
        """End these cues with their own fades, and drop what is left of their sequences."""
        self._steps = sorted(it for it in self._steps if cue_ids.isdisjoint((it.cue_id, *it.after)))
        self.speakers.end(cue_ids)
        self._shows.end(cue_ids)
        self._dimmers.end(self._seconds(), cue_ids)

    def stop(self) -> None:
        """Stop all at once. Lamps that a cue has set for good stay as they are."""
        self._steps.clear()
        self.speakers.stop()
        self._shows.stop(self._seconds())
        self._dimmers.end(self._seconds())

    def stop_for_help(self, cues: Mapping[str, Cue]) -> None:
        """Stop all at once, and set the DMX levels that the cues name for a call for help."""
        self.stop()
        self._dimmers.set_for_help((dmx for cue in cues.values() for dmx in cue.dmx), self._seconds())

    def tell_mqtt_of_help(self, cues: Mapping[str, Cue]) -> None:
        """Publish each distinct `on_help` message of these cues."""
        messages = (message for cue in cues.values() for message in cue.mqtt)
        for topic, payload in dict.fromkeys((message.topic, message.on_help) for message in messages):
            if payload is not None:
                self._publish(topic, payload)

    def tell_osc_of_help(self, cues: Mapping[str, Cue], told: set[object]) -> None:
        """Send each message that is not in `told`, and add those that could be sent."""
        for osc in (osc for cue in cues.values() for osc in cue.osc):
            if osc.on_help and (osc.to, osc.on_help) not in told and self.udp.send_osc(osc.to, osc.on_help):
                told.add((osc.to, osc.on_help))

    def follow_edit(self, cues: Mapping[str, Cue]) -> None:
        """End what an edit has removed. What plays follows its cue to a renamed speaker."""
        self.speakers.follow_edit(cues)
        self._dimmers.keep_only({dmx.output for cue in cues.values() for dmx in cue.dmx})
        self.udp.faults.clear()

    def _queue(self, cue_id: str, cue: Cue, now: float, after: tuple[str, ...], reached: set[str]) -> None:
        if cue_id not in reached and len(self._steps) < MOST_WAITING:
            reached.add(cue_id)
            heapq.heappush(self._steps, _Step(now + cue.delay_s, next(self._order), cue_id, after, reached))

    def _run_due(self, setup: GameFile) -> list[str]:
        done = []
        while self._steps and self._steps[0].due <= self._seconds():
            step = heapq.heappop(self._steps)
            if cue := setup.cues.get(step.cue_id):
                done.append(step.cue_id)
                self._do(step.cue_id, cue, setup)
                for following in cue.then:
                    # From when it was due, so that a long sequence does not drift.
                    after = (*step.after, step.cue_id)
                    self._queue(following, setup.cues[following], step.due, after, step.reached)
        return done

    def _do(self, cue_id: str, cue: Cue, setup: GameFile) -> None:
        if cue.stops:
            self.end(set(cue.stops))
        if cue.sound or cue.music or cue.picture or cue.video:
            self.speakers.play(cue_id, cue)
        if cue.light:
            self._shows.begin(cue_id, cue.light, setup.nodes, self._seconds())
        for message in cue.mqtt:
            self._publish(message.topic, message.payload)
        for osc in cue.osc:
            self.udp.send_osc(osc.to, osc)
        for dmx in cue.dmx:
            self._dimmers.begin(cue_id, dmx, cue.fade_s, self._seconds())
