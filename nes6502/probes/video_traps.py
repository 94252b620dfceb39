"""Traps on the memories of the video chip, which the CPU reaches only through ports."""

from collections.abc import Iterator
from itertools import groupby

from nes6502.console.conditions import (
    address_of_cell,
    cell_test,
    compile_condition,
    constant,
    video_cell,
)
from nes6502.core.sizes import CHR_BANK
from nes6502.machine import Machine
from nes6502.probes.watching import Trap

VIDEO_MEMORIES = ("vram", "oam", "chr")
_OAM_DATA, _VIDEO_DATA, _PALETTE = 0x2004, 0x2007, 0x3F00


def video_traps(
    machine: Machine, kind: int, memory: str, span: range, condition: str
) -> list[Trap]:
    """In the condition, `address` is the one in that memory."""
    port, traps = _OAM_DATA if memory == "oam" else _VIDEO_DATA, []
    for part in _unbroken_parts(machine, memory, span):
        # Which cells those are can change with the banks and the mirroring.
        first = (
            video_cell(part[0])
            if memory == "vram"
            else constant(machine.console.stores.cell(memory, part[0]))
        )
        address = address_of_cell(first, part[0])
        own = (
            compile_condition(condition, machine.scope, in_watch=True, address=address)
            if condition
            else None
        )
        traps.append(Trap(kind, [port], None, cell_test(first, len(part), own)))
    return traps


def _unbroken_parts(machine: Machine, memory: str, span: range) -> Iterator[range]:
    """In each, the cells are in a row."""
    if memory != "vram":
        yield span
        return
    cell = machine.console.stores.cell
    colours = range(max(span.start, _PALETTE), span.stop)[:0x20]
    for _, run in groupby(range(span.start, min(span.stop, _PALETTE)), lambda at: at // CHR_BANK):
        yield _as_range(list(run))
    for _, run in groupby(colours, lambda at: cell(memory, at) - at):
        yield _as_range(list(run))


def _as_range(run: list[int]) -> range:
    return range(run[0], run[-1] + 1)
