"""The search itself: breadth first, a step at a time.

Machines stay in the order of the inputs that lead to them, and of equal ones the first is kept. So
nothing depends on how the steps were shared out.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nes6502.console.frontier import Frontier, Results, Step
from nes6502.console.stepper import JAMMED, MET, Stepper
from nes6502.lab.input_search.crew import Crew
from nes6502.lab.input_search.goal import Goal
from nes6502.lab.input_search.result import SearchResult
from nes6502.lab.input_search.runs import Ending, Extent, Run
from nes6502.lab.input_search.verdict import verdict
from nes6502.lab.progress import Report, silent
from nes6502.machine import Machine
from nes6502.program.presses import as_presses
from nes6502.replay.recording import Recording

# Bytes for Python, for the emulator and its compiler, and for the holes that the allocator leaves.
_SET_ASIDE = 336 << 20


class _Mark(NamedTuple):
    """A step that is worth telling of."""

    depth: int  # the steps before it
    step: Step


class Searcher:
    """`result` tells how far it has come, however `run` has ended."""

    def __init__(self, machine: Machine, goal: Goal) -> None:
        self._goal, self._machine = goal, machine.fork()
        self._latched = Recording(pads=list(machine.console.latched))
        # For each step so far: the number of the step that led to each machine that was kept.
        self._trail: list[NDArray[np.integer]] = []
        self._met: _Mark | None = None
        self._jam: _Mark | None = None
        self._best: _Mark | None = None
        self._extent, self._trail_size = Extent(), 0
        self._tried = 0  # the machines of the frontier that this step has got to
        self._frontier, self._next = Frontier(), Frontier()
        own = max(goal.memory - _SET_ASIDE, goal.memory // 8)
        # An array may be a sixteenth longer than it has to be, and batches take as much.
        self._budget, self._spare = own * 7 // 8, own // 16

    @property
    def status(self) -> str:
        """For someone who is waiting."""
        words = f"frame {self._extent.frames:,}, machine {self._tried:,} of {len(self._frontier):,}"
        if self._best:
            return f"{words}, best {self._best.step.score:,}"
        return f"{words}, memory {min(self._size / self._budget, 1):.0%} full"

    @property
    def _size(self) -> int:
        return self._frontier.size + self._next.size + self._trail_size

    def run(
        self, executor: Executor | None = None, workers: int | None = None, report: Report = silent
    ) -> None:
        with closing(Crew(self._machine, self._goal.rules, executor, workers, self._spare)) as crew:
            self._frontier.add(crew.stepper.start(), 0)
            while self._extent.ending is Ending.INTERRUPTED:
                self._step(crew, lambda: report(self._extent.frames, self._goal.frames))
        self._frontier, self._next = Frontier(), Frontier()

    def _step(self, crew: Crew, report: Callable[[], None]) -> None:
        goal, extent, now = self._goal, self._extent, self._machine.frame
        end = min(extent.frames + goal.every, goal.frames)
        latched = [self._latched.held(now + frame) for frame in range(extent.frames, end)]
        ending = Ending.OUT_OF_FRAMES if end == goal.frames else None
        with closing(crew.step(self._frontier, latched)) as batches:
            for first, results in batches:
                self._note(first, results)
                self._tried = (first + len(results.rows)) // len(goal.rules.inputs)
                if not (ending or self._met):  # otherwise it only has to see this step out
                    ending = None if self._keep(first, results) else Ending.OUT_OF_MEMORY
                report()
        ending = Ending.MET if self._met else ending or (None if self._next else Ending.DEAD_END)
        steps = extent.steps + len(self._frontier) * len(goal.rules.inputs)
        self._extent = Extent(ending or Ending.INTERRUPTED, end, steps, extent.has_dropped)
        if not ending:
            self._go_on(crew.stepper)

    def _keep(self, first: int, results: Results) -> bool:
        """False if there is no room for the machines."""
        try:
            self._next.add(results, first)
        except MemoryError:  # the computer has less than the limit
            return False
        return self._size <= self._budget

    def _note(self, first: int, results: Results) -> None:
        depth = len(self._trail)

        def sooner(mark: _Mark | None, step: Step | None) -> _Mark | None:
            is_sooner = step and (not mark or (depth, step.frames) < (mark.depth, mark.step.frames))
            return _Mark(depth, step) if step and is_sooner else mark

        self._met = sooner(self._met, results.soonest(MET, first))
        self._jam = sooner(self._jam, results.soonest(JAMMED, first))
        step = results.best(first) if self._goal.maximize else None
        if step and (not self._best or step.score > self._best.step.score):
            self._best = _Mark(depth, step)

    def _go_on(self, stepper: Stepper) -> None:
        width, frontier = self._goal.width, self._next
        if self._goal.maximize and width and len(frontier) > width:
            self._extent = self._extent._replace(has_dropped=True)
            frontier.keep_only(_best_and_most_novel(frontier, width, stepper))
        frontier.close()
        origins = frontier.origins.astype(np.min_scalar_type(frontier.origins[-1]))
        self._trail.append(origins)
        self._trail_size += origins.nbytes
        self._frontier, self._next = frontier, self._frontier
        self._next.clear()
        self._tried = 0

    def result(self) -> SearchResult:
        goal, extent = self._goal, self._extent
        met, best, jam = (
            each and self._run_to(each) for each in (self._met, self._best, self._jam)
        )
        run, jam_reason = met if goal.until else best, self._why_it_jams(jam) if jam else ""
        return SearchResult(verdict(goal, extent, run), run, best, jam, jam_reason, extent)

    def _run_to(self, mark: _Mark) -> Run:
        inputs, every = self._goal.rules.inputs, self._goal.every
        machine, choice = divmod(mark.step.number, len(inputs))
        held = [inputs[choice]] * mark.step.frames
        for origins in reversed(self._trail[: mark.depth]):
            machine, choice = divmod(int(origins[machine]), len(inputs))
            held += [inputs[choice]] * every
        return Run(
            len(held), as_presses(held[::-1]), mark.step.score if self._goal.maximize else None
        )

    def _why_it_jams(self, jam: Run) -> str:
        jam.play_on(machine := self._machine.fork())
        return str(machine.jam_error())


def _best_and_most_novel(frontier: Frontier, width: int, stepper: Stepper) -> NDArray[np.int64]:
    """The best are often much alike, and so share any doom.

    Novelty settles their ties, and alone chooses a quarter of those that are kept.
    """
    order = np.argsort(~frontier.scores, kind="stable")
    novelties = stepper.novelties(frontier.between(0, len(frontier)), order)
    ranks = np.lexsort((-novelties, ~frontier.scores[order]))
    best, rest = np.split(ranks, [width - (width + 2) // 4])
    novel = rest[np.argsort(-novelties[rest], kind="stable")[: width - len(best)]]
    return np.sort(order[np.concatenate([best, novel])])
