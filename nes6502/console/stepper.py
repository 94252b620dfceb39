"""Having the core run the steps of a search, a batch at a time."""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from nes6502.console.console import Console, Words
from nes6502.console.frontier import Machines, Results
from nes6502.console.link import as_array, zeroed
from nes6502.console.program_memory import FRAME_UNTIL, GUARD, UNTIL
from nes6502.core.engine import enter_core
from nes6502.core.jit import BLOCK, load
from nes6502.core.record import word_of
from nes6502.core.search import packing
from nes6502.core.search import plan as steps
from nes6502.core.search.merging import close_up, merge, rehash
from nes6502.core.search.novelty import Seen, rate_novelty
from nes6502.core.search.plan import JAMMED as JAMMED
from nes6502.core.search.plan import MET as MET
from nes6502.core.search.stepping import run_steps
from nes6502.core.sizes import FLASH_SECTOR


class Rules(NamedTuple):
    """What a step may hold on the first pad, and the compiled expressions that judge it."""

    inputs: Sequence[int]
    until: Words | None
    avoid: Words | None
    score: Words | None


class Batch(NamedTuple):
    """Step `n` tries input `n % len(inputs)` on machine `n // len(inputs)`."""

    machines: Machines
    steps: range
    latched: Sequence[tuple[int, int]]  # for each frame of a step: what the pads hold in any case


def load_search() -> int:
    for entry in (run_steps, merge, rehash, close_up, rate_novelty):
        load(entry)
    return enter_core.address


class Stepper:
    """It takes over a console that is a copy of `base`. That one is only read, and has to stay."""

    def __init__(self, console: Console, base: Console, rules: Rules, room: int) -> None:
        """A batch ends early once its new machines take `room` bytes."""
        self._console, self._plan = console, _plan_for(console, rules)
        console._nes.core_code = load_search()
        self._record, self._base = (as_array(each._nes, np.int64) for each in (console, base))
        # After a batch's room, there is enough for any one machine. Little is ever touched.
        self._room = room // 8 + 1
        self._packed = np.empty(self._room + packing.most_words(self._plan), np.int64)

    def run(self, batch: Batch) -> Results:
        rows, packed = np.empty((len(batch.steps), steps.COLUMNS), np.int64), self._packed
        count = run_steps(
            ctypes.addressof(self._plan),
            self._console._link.address,
            self._record,
            self._base,
            *batch.machines,
            batch.steps.start,
            np.array(batch.latched, np.int64).ravel(),
            rows.ravel(),
            packed,
            self._room,
        )
        if self._console._noted.unmodelled:
            self._console._warn_of_the_board()
        if self._console._noted.untranslated >= self._console.translations.look_after:
            self._console.translations.look()
        return Results(rows[:count], packed[: rows[count - 1, steps.END]].copy())

    def start(self) -> Results:
        """As of a step of no frames, which leads to the base."""
        return self.run(Batch(Machines(np.zeros(0, np.int64), np.zeros(2, np.int64)), range(1), ()))

    def novelties(self, machines: Machines, order: packing.Words) -> packing.Words:
        """For each machine in `order`: how much its RAM has that none before it has."""
        seen, found = zeroed(Seen), np.empty(len(order), np.int64)
        rate_novelty(seen.ctypes.data, self._base, *machines, order, found)
        return found


def _plan_for(console: Console, rules: Rules) -> Any:
    plan, board = cast(Any, steps.Plan)(), console._nes.board
    expressions = zip((UNTIL, FRAME_UNTIL, GUARD), rules[1:], strict=True)
    plan.until, plan.avoid, plan.score = (
        0 if words is None else console.install(place, words) for place, words in expressions
    )
    plan.input_count, plan.inputs[: len(rules.inputs)] = len(rules.inputs), rules.inputs
    spans = (
        (0, len(console._chips)),
        (8 * word_of("memory") + board.ram_from, len(console._cartridge_ram)),
        (8 * word_of("chr") + board.chr_rom_size, len(console._chr_ram)),
    )
    blocks = ((first // 8, -(-size // (8 * BLOCK))) for first, size in spans)
    plan.spans[:] = [end for first, count in blocks for end in (first, first + count * BLOCK)]
    plan.flash_sectors = -(-board.prg_size // FLASH_SECTOR) if console._has_flash else 0
    return plan
