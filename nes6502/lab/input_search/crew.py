"""Runs a search's steps in batches, wherever there are workers, and gives them back in order."""

import pickle
import threading
import uuid
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from functools import cached_property, lru_cache, partial

from nes6502.console.frontier import Frontier, Results
from nes6502.console.stepper import Batch, Rules, Stepper
from nes6502.lab.workers import in_order, worker_count
from nes6502.machine import Machine

# A batch has to be long enough to be worth sending, and short enough for Ctrl-C.
_FEWEST_FRAMES, _MOST_FRAMES = 32, 2048
_MOST_ROOM = 4 << 20

_local = threading.local()


class Outset:
    """All that a worker needs. It goes with each batch, but is pickled and unpickled only once."""

    def __init__(self, machine: Machine, rules: Rules, room: int) -> None:
        """Nothing may run the machine."""
        self._parts, self._token = (machine, rules, room), uuid.uuid4().hex

    def stepper(self) -> Stepper:
        """This thread's own."""
        if getattr(_local, "outset", None) is not self:
            machine, rules, room = self._parts
            _local.stepper = Stepper(machine.fork().console, machine.console, rules, room)
            _local.outset = self
        stepper: Stepper = _local.stepper
        return stepper

    def run(self, batch: Batch) -> Results:
        return self.stepper().run(batch)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self._parts)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self._token, self._pickled)


@lru_cache(maxsize=1)
def _unpickled(_token: str, pickled: bytes) -> Outset:
    return Outset(*pickle.loads(pickled))


class Crew:
    """Without an executor it has threads of its own, of which the caller's is one.

    A further thread that only handed out batches would keep taking a core from the others.
    """

    def __init__(
        self,
        machine: Machine,
        rules: Rules,
        executor: Executor | None,
        workers: int | None,
        memory: int,
    ) -> None:
        """The results that are on their way take at most about so much memory."""
        self._workers, self._inputs = worker_count(workers), len(rules.inputs)
        self._under_way = 2 * self._workers + 1
        self._room = min(memory // (self._under_way + self._workers), _MOST_ROOM)
        self._outset = Outset(machine, rules, self._room)
        self.stepper = self._outset.stepper()
        needs_threads = not executor and self._workers > 1
        self._threads = ThreadPoolExecutor(self._workers - 1) if needs_threads else None
        self._executor = executor or self._threads

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown()

    def step(
        self, frontier: Frontier, latched: Sequence[tuple[int, int]]
    ) -> Generator[tuple[int, Results], None, None]:
        """Tries each input on each machine. Gives each batch's first step, and its results."""

        def batch(first: int, end: int) -> Batch:
            machine, first_input = divmod(first, self._inputs)
            machines = frontier.between(machine, (end - 1) // self._inputs + 1)
            return Batch(machines, range(first_input, first_input + end - first), latched)

        spans = list(self._spans(frontier, len(latched)))
        calls = (partial(self._outset.run, batch(*span)) for span in spans)
        if self._executor and len(spans) > 1:
            ran = in_order(calls, self._executor, self._under_way, joins_in=bool(self._threads))
        else:
            ran = (call() for call in calls)
        with closing(ran):
            for (first, end), results in zip(spans, ran, strict=True):
                yield first, results
                while (first := first + len(results.rows)) < end:  # it ran out of room
                    yield first, (results := self.stepper.run(batch(first, end)))

    def _spans(self, frontier: Frontier, frames: int) -> Iterator[tuple[int, int]]:
        """Batches get shorter towards the end, so that no worker is left long to finish alone."""
        total = len(frontier) * self._inputs
        likely_to_fit = self._room * len(frontier) // (2 * frontier.size)
        first, longest = 0, min(_MOST_FRAMES // frames, likely_to_fit)
        while first < total:
            share = max((total - first) // (2 * self._workers - 1), _FEWEST_FRAMES // frames)
            end = min(first + max(min(share, longest), 1), total)
            yield first, end
            first = end
