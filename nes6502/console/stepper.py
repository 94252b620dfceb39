"""Having the core run the steps of a search, a batch at a time."""

import ctypes
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np

from nes6502.console.console import Console, Words
from nes6502.console.frontier import Machines, Results
from nes6502.console.link import as_array
from nes6502.console.program_memory import FRAME_UNTIL, GUARD, UNTIL
from nes6502.core.engine import enter_core
from nes6502.core.jit import BLOCK, IS_COMPILED, load, native_address
from nes6502.core.record import word_of
from nes6502.core.search import novelty, packing
from nes6502.core.search import plan as steps
from nes6502.core.search.merging import merge, rehash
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
    room: int  # bytes. The batch ends early once its new machines take so many.


@cache
def load_search() -> int:
    for entry in (run_steps, merge, rehash, novelty.rate_novelty):
        load(entry)
    return native_address(enter_core) if IS_COMPILED else 0


class Stepper:
    """It takes over a console that is a copy of `base`. That one is only read, and has to stay."""

    def __init__(self, console: Console, base: Console, rules: Rules) -> None:
        self._console, self._plan = console, _plan_for(console, rules)
        console._nes.core_code = load_search()
        record, of_base = (as_array(each._nes, np.int64) for each in (console, base))
        self._arguments = ctypes.addressof(self._plan), console._link.address, record, of_base
        self._most_words, self._packed = packing.most_words(self._plan), np.empty(0, np.int64)

    def run(self, batch: Batch) -> Results:
        rows, room = np.empty((len(batch.steps), steps.COLUMNS), np.int64), batch.room // 8 + 1
        latched, packed = np.array(batch.latched, np.int64).ravel(), self._scratch(room)
        count = run_steps(
            *self._arguments,
            *batch.machines,
            batch.steps.start,
            latched,
            rows.ravel(),
            packed,
            room,
        )
        if self._console._noted.unmodelled:
            self._console._warn_of_the_board()
        return Results(rows[:count], packed[: rows[count - 1, steps.END]].copy())

    def start(self) -> Results:
        """As of a step of no frames, which leads to the base."""
        return self.run(
            Batch(Machines(np.zeros(0, np.int64), np.zeros(2, np.int64)), range(1), (), 0)
        )

    def novelties(self, machines: Machines, order: packing.Words) -> packing.Words:
        """For each machine in `order`: how much its RAM has that none before it has."""
        last = np.zeros(novelty.RAM + novelty.RAM_BYTES // 8, np.int64)
        seen = np.zeros(novelty.RAM_BYTES * novelty.SEEN_BYTES, np.uint8)
        counts, found = np.zeros(novelty.RAM_BYTES, np.int64), np.empty(len(order), np.int64)
        novelty.rate_novelty(
            *self._arguments, *machines, order, last, seen, counts, self._scratch(0), found
        )
        return found

    def _scratch(self, room: int) -> packing.Words:
        """With room for any one machine after that. Little of it is ever touched."""
        if len(self._packed) < room + self._most_words:
            self._packed = np.empty(room + self._most_words, np.int64)
        return self._packed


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
