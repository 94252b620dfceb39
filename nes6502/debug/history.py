"""Time travel. Going back is restoring a checkpoint and replaying the recording from there."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nes6502.console import Log, State
from nes6502.core import state
from nes6502.core.state import NEVER
from nes6502.machine import Machine, console_of
from nes6502.playback import Playback
from nes6502.recording import Action, Recording
from nes6502.watching import Watch, mark_unwritten, unwritten_now

_FIRST_SPACING = 120  # frames between checkpoints
_BUDGET = 128 << 20  # bytes of checkpoints, past which every other one goes
# Longer than any instruction, one that starts sprite DMA included.
_LONGEST_STEP = 600


class Checkpoint(NamedTuple):
    cycles: int
    frame: int
    state: State
    applied: int
    frozen: frozenset[int]
    unwritten: bytes


class History(Playback):
    """A playback that can go to any moment between its start and the furthest that it has been.

    A moment is an instruction boundary, named by its cycle. It includes the events made on it.
    `on_frames` hears of each stretch of frames that is run, and can end the work by raising.
    """

    def __init__(
        self, machine: Machine, recording: Recording, on_frames: Callable[[int], None]
    ) -> None:
        super().__init__(machine, recording)
        self.console = console_of(machine)
        if not recording.start:
            mark_unwritten(machine)
        self._on_frames = on_frames
        self._spacing = _FIRST_SPACING
        self._checkpoints = [self._checkpoint()]
        # The last few frame ends, since most questions are about the frame just gone.
        self._recent: deque[Checkpoint] = deque(maxlen=4)
        self.first_cycle, self.first_frame = machine.cycles, machine.frame
        self.last_cycle = machine.cycles
        recording.last_frame = max(recording.last_frame, machine.frame)
        self.apply_due_events()

    def _checkpoint(self) -> Checkpoint:
        machine = self.machine
        return Checkpoint(
            machine.cycles,
            machine.frame,
            machine.save(),
            self.applied,
            self.frozen,
            unwritten_now(machine),
        )

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.machine.restore(checkpoint.state)
        self.applied = checkpoint.applied
        self.set_frozen(checkpoint.frozen)
        mark_unwritten(self.machine, checkpoint.unwritten)
        self.apply_due_events()

    def run(self, stop_cycle: int = NEVER, stop_frame: int = NEVER) -> int:
        machine, reason = self.machine, state.DONE
        while reason == state.DONE and machine.cycles < stop_cycle and machine.frame < stop_frame:
            if not self.offset and all(each.cycles != machine.cycles for each in self._recent):
                self._recent.append(self._checkpoint())
            due = self._checkpoints[-1].frame + self._spacing
            first = machine.frame
            try:
                reason = super().run(stop_cycle, min(stop_frame, due))
            finally:  # also on Ctrl-C
                self.last_cycle = max(self.last_cycle, machine.cycles)
                self.recording.last_frame = max(self.recording.last_frame, machine.frame)
            if machine.frame >= due:
                self._keep_checkpoint()
            if reason == state.DONE:
                self._on_frames(machine.frame - first)
        return reason

    def _keep_checkpoint(self) -> None:
        self._checkpoints.append(self._checkpoint())
        if len(self._checkpoints) * self.console.state_size > _BUDGET:
            self._checkpoints, self._spacing = self._checkpoints[::2], self._spacing * 2

    def act(self, action: Action) -> None:
        """Changes the machine, which starts a new future. Buttons already latched stay so."""
        frame = self.next_whole_frame
        self.hold(frame, 1, self.recording.held(frame))
        super().act(action)
        self.last_cycle = self.machine.cycles

    def hold(self, frame: int, frames: int, buttons: tuple[int, int]) -> None:
        """Starts a new future in which these buttons are down for `frames` from `frame`."""
        now = self.machine.cycles
        self.recording.hold(frame, frames, buttons)
        del self.recording.events[self.applied :]
        del self._checkpoints[bisect_right(self._checkpoints, now, key=_cycles) :]
        self._recent = deque((each for each in self._recent if each.cycles <= now), maxlen=4)
        self.last_cycle, self.recording.last_frame = now, self.machine.frame

    def whole(self) -> Recording:
        """The recording, run on to the end of any frame that the history stops in."""
        with self.excursion():
            self.seek(self.last_cycle)
            end = max(self.next_whole_frame, self.recording.last_frame)
        return replace(self.recording, last_frame=end)

    def seek(self, cycle: int = NEVER, frame: int = NEVER) -> None:
        """Goes to the first moment at or after `cycle`, or to the end of `frame`."""
        machine = self.machine

        def too_late(moment: Checkpoint | Machine) -> bool:
            return moment.cycles > cycle or moment.frame > frame

        latest = self._checkpoints[max(bisect_right(self._checkpoints, False, key=too_late) - 1, 0)]
        start = max([latest, *(each for each in self._recent if not too_late(each))], key=_cycles)
        passed = too_late(machine) or (machine.frame == frame and self.offset > 0)
        if passed or machine.cycles < start.cycles:
            self._restore(start)
        self.run(cycle, frame)

    @contextmanager
    def excursion(self) -> Iterator[None]:
        """Comes back to the present, wherever the block goes."""
        present = self._checkpoint()
        try:
            yield
        finally:
            self._restore(present)

    def steps(self, until: int) -> Log:
        """Runs to cycle `until`, and gives each instruction on the way."""
        logs = [np.zeros(0, state.STEP)]
        with self.console.logging(steps=logs.append):
            self.run(until)
        return np.concatenate(logs)

    def step_back(self) -> bool:
        """Goes to where the last instruction began. False if there is none."""
        now = self.machine.cycles
        self.seek(now - _LONGEST_STEP)
        steps = self.steps(now)
        if len(steps):
            self.seek(int(steps["cycle"][-1]))
        return bool(len(steps))

    def last_hit(self, before: int, after: int, watch: Watch) -> int | None:
        """The last moment between the two cycles on which `watch` would have stopped a run."""
        job, end = self.console.job, min(before, self.machine.cycles)
        job.found = -1
        with self.excursion():
            for checkpoint in reversed([each for each in self._checkpoints if each.cycles < end]):
                self._restore(checkpoint)
                job.search_before = before
                try:
                    with watch.armed():
                        self.console.arrive()
                        self.run(end)
                finally:
                    job.search_before = 0
                if job.found >= 0 or checkpoint.cycles <= after:
                    break
                end = checkpoint.cycles
        return int(job.found) if job.found > after else None


def _cycles(checkpoint: Checkpoint) -> int:
    return checkpoint.cycles
