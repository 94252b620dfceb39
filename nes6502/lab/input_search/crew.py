"""Runs a search's steps in batches, wherever there are workers, and gives them back in order."""

import pickle
import threading
import uuid
from collections.abc import Generator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import repeat

from nes6502.console.frontier import Frontier, Results
from nes6502.console.stepper import Batch, Rules, Stepper
from nes6502.lab.workers import in_order
from nes6502.machine import Machine

# A batch has to be long enough to be worth sending, and short enough for Ctrl-C.
_FEWEST_FRAMES, _MOST_FRAMES = 64, 2048
_BATCHES_A_WORKER = 8  # in a step, so that none is left long to finish alone
_MOST_ROOM = 4 << 20

_local = threading.local()


class Outset:
    """All that a worker needs. It goes with each batch, but is pickled and unpickled only once."""

    def __init__(self, machine: Machine, rules: Rules) -> None:
        self.machine, self.rules = machine.fork(), rules  # to fork, and never to run
        self.token = uuid.uuid4().hex

    def stepper(self) -> Stepper:
        return Stepper(self.machine.fork().console, self.machine.console, self.rules)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps((self.machine, self.rules))

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.token, self._pickled)


@lru_cache(maxsize=1)
def _unpickled(_token: str, pickled: bytes) -> Outset:
    return Outset(*pickle.loads(pickled))


def run_batch(outset: Outset, batch: Batch) -> Results:
    """For a worker."""
    if getattr(_local, "outset", None) is not outset:
        _local.stepper, _local.outset = outset.stepper(), outset
    stepper: Stepper = _local.stepper
    return stepper.run(batch)


class Crew:
    """Without an executor, the caller's own thread does it all."""

    def __init__(
        self, outset: Outset, executor: Executor | None, workers: int, memory: int
    ) -> None:
        """The results that are on their way take at most about so much memory."""
        self._outset, self._executor, self._workers = outset, executor, workers
        self._under_way = 2 * workers + 1
        self._room = min(memory // (self._under_way + workers), _MOST_ROOM)
        self.stepper = outset.stepper()

    def step(
        self, frontier: Frontier, latched: Sequence[tuple[int, int]]
    ) -> Generator[tuple[int, Results], None, None]:
        """Tries each input on each machine. Gives each batch's first step, and its results."""
        inputs = len(self._outset.rules.inputs)
        total = len(frontier) * inputs

        def batch(first: int, end: int) -> Batch:
            machine = first // inputs
            steps = range(first - machine * inputs, end - machine * inputs)
            return Batch(
                frontier.between(machine, (end - 1) // inputs + 1), steps, latched, self._room
            )

        frames = total * len(latched) // (_BATCHES_A_WORKER * self._workers)
        length = min(max(frames, _FEWEST_FRAMES), _MOST_FRAMES) // len(latched)
        length = max(min(length, self._room * len(frontier) // (2 * frontier.size)), 1)
        firsts = range(0, total, length)
        batches = (batch(first, min(first + length, total)) for first in firsts)
        if self._executor and len(firsts) > 1:
            calls = zip(repeat(self._outset), batches)
            ran = in_order(run_batch, calls, self._executor, self._under_way)
        else:
            ran = (self.stepper.run(each) for each in batches)
        with closing(ran):
            for first, results in zip(firsts, ran, strict=True):
                end = min(first + length, total)
                yield first, results
                while (first := first + len(results.rows)) < end:  # it ran out of room
                    yield first, (results := self.stepper.run(batch(first, end)))
