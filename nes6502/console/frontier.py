"""The different machines that a search has after some step, packed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nes6502.core.search import plan as steps
from nes6502.core.search.merging import close_up, merge, rehash
from nes6502.core.search.packing import Words

# Bytes for a machine beside its words: its start, origin and score, up to six slots while the
# table grows, and room to sort by score.
_OVERHEAD = 96
_FIRST_SLOTS = 64


class Machines(NamedTuple):
    """Some that are packed, in a form that can go to another process."""

    words: Words
    starts: Words  # of each, and then the last one's end; they count from `starts[0]`


class Step(NamedTuple):
    number: int
    frames: int  # that it ran
    score: int


class Results(NamedTuple):
    """Of a batch of steps."""

    rows: NDArray[np.int64]  # one for each step, with the columns in `core.search.plan`
    packed: Words

    def soonest(self, outcome: int, first_step: int) -> Step | None:
        """The first of those that came to this outcome in the fewest frames."""
        return self._least(self.rows[:, steps.FRAMES], outcome, first_step)

    def best(self, first_step: int) -> Step | None:
        """The first of those that run on with the highest score."""
        return self._least(~self.rows[:, steps.SCORE], steps.RUNS_ON, first_step)

    def _least(self, keys: Words, outcome: int, first_step: int) -> Step | None:
        [among] = (self.rows[:, steps.OUTCOME] == outcome).nonzero()
        if not len(among):
            return None
        row = self.rows[number := int(among[keys[among].argmin()])].tolist()
        return Step(first_step + number, row[steps.FRAMES], row[steps.SCORE])


class Frontier:
    """Its machines stay in the order in which they came."""

    def __init__(self) -> None:
        self._words, self._starts = np.zeros(0, np.int64), np.zeros(1, np.int64)
        self._origins, self._scores = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self.clear()

    def clear(self) -> None:
        """It keeps its arrays, since memory is slow to get from the system."""
        self._count, self._table = 0, np.zeros(_FIRST_SLOTS, np.int64)

    def __len__(self) -> int:
        return self._count

    @property
    def size(self) -> int:
        """In bytes. It depends on the machines alone, and not on the batches that they came in."""
        return 8 * int(self._starts[self._count]) + _OVERHEAD * self._count

    @property
    def origins(self) -> Words:
        """The number of the step that first led to each."""
        return self._origins[: self._count]

    @property
    def scores(self) -> Words:
        return self._scores[: self._count]

    def between(self, first: int, end: int) -> Machines:
        """A view, which lasts until this changes."""
        starts = self._starts[first : end + 1]
        return Machines(self._words[starts[0] : starts[-1]], starts)

    def add(self, results: Results, first_step: int) -> None:
        """The machines that run on, unless it has an equal one."""
        count, (rows, packed) = self._count, results
        most = count + len(rows)
        _make_room(self._words, self._starts[count] + len(packed))
        for column in (self._starts, self._origins, self._scores):
            _make_room(column, most + 1)
        if 2 * most > len(self._table):
            old, self._table = self._table, np.zeros(1 << (2 * most).bit_length(), np.int64)
            rehash(old, self._table)
        new = self._origins[count:most]
        added = merge(self._table, self._words, self._starts, count, rows.ravel(), packed, new)
        self._scores[count : count + added] = rows[new[:added], steps.SCORE]
        new[:added] += first_step
        self._count += added

    def keep_only(self, numbers: Words) -> None:
        """These are in rising order. Nothing may be added afterwards."""
        close_up(self._words, self._starts, numbers)
        count = len(numbers)
        self._origins[:count], self._scores[:count] = self._origins[numbers], self._scores[numbers]
        self._count = count

    def close(self) -> None:
        """Gives back the memory that it does not use. Nothing may be added afterwards."""
        self._table = self._table[:0].copy()
        self._words.resize(self._starts[self._count], refcheck=False)
        for column in (self._starts, self._origins, self._scores):
            column.resize(self._count + 1, refcheck=False)


def _make_room(array: Words, length: int) -> None:
    """In place, so that the system can move its pages where a copy would need twice the memory."""
    if len(array) < length:
        array.resize(length + length // 16, refcheck=False)
