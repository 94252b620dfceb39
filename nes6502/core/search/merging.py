"""Keeping each different machine once.

A slot of the table has a machine's hash above its number plus one, or 0. The hash only says which
machines to compare: two are merged if all their words are equal.
"""

from nes6502.core.jit import entry_point, inline, unsigned
from nes6502.core.search import plan as steps
from nes6502.core.search.packing import Words

_NUMBER_BITS = 32


@inline
def _are_equal(ours: Words, at: int, theirs: Words, start: int, count: int) -> bool:
    differences = 0
    for index in range(count):
        differences |= ours[unsigned(at + index)] ^ theirs[unsigned(start + index)]
    return bool(differences == 0)


@inline
def _copy(target: Words, at: int, source: Words, start: int, count: int) -> None:
    for index in range(count):
        target[unsigned(at + index)] = source[unsigned(start + index)]


@entry_point
def merge(
    table: Words, machines: Words, starts: Words, count: int, rows: Words, packed: Words, new: Words
) -> int:
    """Adds to `count` machines those of a batch that run on and are new, and gives how many.

    `new` gets the number of each one's row.
    """
    added, last_slot = 0, len(table) - 1
    for step in range(len(rows) // steps.COLUMNS):
        row = step * steps.COLUMNS
        hashed, start = rows[row + steps.HASH], rows[row + steps.START]
        size, slot = rows[row + steps.END] - start, hashed & last_slot
        is_new = rows[row + steps.OUTCOME] == steps.RUNS_ON
        while is_new and table[slot]:
            if table[slot] >> _NUMBER_BITS == hashed:
                other = (table[slot] & ((1 << _NUMBER_BITS) - 1)) - 1
                if starts[other + 1] - starts[other] == size:
                    is_new = not _are_equal(machines, starts[other], packed, start, size)
            slot = (slot + 1) & last_slot
        if is_new:
            at = starts[count + added]
            _copy(machines, at, packed, start, size)
            new[added] = step
            added += 1
            table[slot], starts[count + added] = (hashed << _NUMBER_BITS) | count + added, at + size
    return added


@entry_point
def rehash(old: Words, table: Words) -> int:
    last_slot = len(table) - 1
    for index in range(len(old)):
        entry = old[index]
        if entry:
            slot = (entry >> _NUMBER_BITS) & last_slot
            while table[slot]:
                slot = (slot + 1) & last_slot
            table[slot] = entry
    return 0


@entry_point
def close_up(machines: Words, starts: Words, kept: Words) -> int:
    """Moves these machines, in rising order, to the front."""
    at = 0
    for index in range(len(kept)):
        start, end = starts[kept[index]], starts[kept[index] + 1]
        starts[index] = at
        _copy(machines, at, machines, start, end - start)
        at += end - start
    starts[len(kept)] = at
    return 0
