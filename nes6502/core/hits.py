"""Noting what a log or a trap has seen, and calling on the run loop."""

from typing import TYPE_CHECKING

from nes6502.core.jit import inline, jit
from nes6502.core.noted import LoggedCycle
from nes6502.core.sizes import HITS_SIZE

if TYPE_CHECKING:
    from nes6502.core.record import Nes


@inline
def end_direct_run(nes: "Nes") -> None:
    """After this instruction, if it is part of one."""
    nes.derived.direct_until = nes.derived.pause_at = nes.derived.jump_pause_at = 0


@inline
def note_store(nes: "Nes") -> None:
    """The bus has written to something that `until` may look at."""
    if nes.job.until:
        nes.derived.until_is_stale = 1
        end_direct_run(nes)


@inline
def note_cycle(entry: LoggedCycle, nes: "Nes", address: int, value: int, kind: int) -> None:
    entry.cycle, entry.pc = nes.regs.cycles, nes.noted.instruction
    entry.address, entry.value, entry.kind = address, value, kind
    entry.is_dma_read, entry.cell = nes.derived.dma_halted_at != 0, nes.noted.cell


@jit
def note_hit(nes: "Nes", address: int, value: int, kind: int) -> None:
    note_cycle(nes.hits[nes.noted.hit_count & (HITS_SIZE - 1)], nes, address, value, kind)
    nes.noted.hit_count += 1
    nes.noted.all_hits += 1
    nes.derived.turn.changed = 1
    end_direct_run(nes)
