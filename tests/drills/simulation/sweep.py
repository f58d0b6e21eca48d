"""A power cut at every sync in turn. Each is played out on a copy of the disk, and the evening goes on."""

import traceback
from contextlib import closing
from functools import partial

from hub.referee.source import open_round
from hub.storage.rounds import Rounds
from props.errors import PfahlerError
from tests.drills.simulation import checks
from tests.drills.simulation.checks import BrokenPromiseError
from tests.drills.simulation.disk import lay_out

TASKS = {"back_up": "a backup", "begin_round": "a new round", "_start": "a start or recovery"}
"""What the hub is doing, by the name of a function that is under way."""


class Sweep:
    def __init__(self, world, is_on):
        self._world, self._is_on = world, is_on
        self._cuts, self._backups_checked = [], set()

    def at_a_sync_of_the_hub(self):
        if self._is_on:
            world = self._world
            under_way = (frame.f_code.co_name for frame, _ in traceback.walk_stack(None))
            task = next((TASKS[name] for name in under_way if name in TASKS), "play")
            promised = (list(world.answered), world.secrets, world.round_number)
            self._cut(task, world.hub.disk, partial(self._recover, *promised))

    def at_a_sync_of_the_stick(self):
        if self._is_on:
            hub = self._world.hub
            self._cut("the running copy", hub.stick, partial(self._go_on_from_the_copy, *hub.copied))

    def play_out(self):
        """Start a hub on what each cut has left. It cannot be done within the sync itself."""
        while self._cuts:
            task, sync, image, check = self._cuts.pop(0)
            self._world.swept[task] += 1
            lay_out(image, folder := self._world.folder / "after-a-cut")
            try:
                check(folder / "data")
            except (BrokenPromiseError, PfahlerError) as error:
                raise BrokenPromiseError(f"after a power cut in sync {sync}, in {task}: {error}") from error

    def _cut(self, task, disk, check):
        hub = self._world.hub
        self._cuts.append((task, hub.syncs, hub.after_a_power_cut(disk), check))

    def _recover(self, answered, secrets, round_number, data):
        with closing(open_round(Rounds(data), self._world.source)) as referee:
            checks.check_kept(data, answered, secrets, round_number)
            checks.check_replay(referee)
            checks.check_backups(data, self._backups_checked)

    def _go_on_from_the_copy(self, round_number, lines, data):
        with closing(open_round(Rounds(data), self._world.source)) as referee:
            if (referee.round_number, referee.last_line) < (round_number, lines):
                raise BrokenPromiseError(f"the copy lacks line {lines}, which the hub showed as copied")
            if lines:
                checks.check_secrets(data, {("staff", "gm"): self._world.secrets["staff", "gm"]})
            checks.check_replay(referee)
