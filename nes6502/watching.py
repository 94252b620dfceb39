"""Makes the core stop on accesses, instructions and interrupts, and tells what it stopped on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from nes6502.addresses import Address
from nes6502.conditions import choose, constant
from nes6502.console import GUARD, ROM_IDS, Console
from nes6502.core import state
from nes6502.core.bytecode import Code
from nes6502.machine import Machine, console_of, game_of
from romkit.symbol_files.banks import fixed_from

_FLAGS = {
    state.READ: state.WATCH_READ,
    state.WRITE: state.WATCH_WRITE,
    state.EXECUTE: state.WATCH_EXECUTE,
}
_FALSE, _TRUE = constant(0), constant(1)


class Trap(NamedTuple):
    kind: int  # one of the core's kinds of watched event
    addresses: Iterable[int] | None = None  # None for any; mirrors are added
    rom_offsets: range | None = None  # in place of addresses: these bytes, wherever they show
    condition: list[int] | None = None  # compiled

    @staticmethod
    def on_code(id: int, condition: list[int] | None = None) -> "Trap":
        """Springs before the instruction with this `Console.code_id`."""
        if id < ROM_IDS:
            return Trap(state.EXECUTE, [id], None, condition)
        return Trap(state.EXECUTE, None, range(id - ROM_IDS, id - ROM_IDS + 1), condition)


class Hit(NamedTuple):
    trap: int  # its index
    cycle: int
    address: int
    value: int
    pc: Address  # of the instruction that made the access


class Watch:
    """Traps, compiled for one machine. Conditions are tested in the core, after the instruction."""

    def __init__(self, machine: Machine, traps: Iterable[Trap]) -> None:
        self._console = console_of(machine)
        self._marks: list[tuple[range, int]] = []
        self._tests: list[list[int]] = []
        self._interrupts = False
        for trap in traps:
            self._add(trap)
        self._guard = np.array([*_any(self._tests), Code.END])
        self._console.install(GUARD, self._guard)  # to refuse one that is too long now

    def _add(self, trap: Trap) -> None:
        tests = [_equals([Code.KIND], trap.kind)]
        spans = _spans(_aliases(self._console, trap))
        self._marks += [(span, _FLAGS[trap.kind]) for span in spans if trap.kind in _FLAGS]
        if trap.rom_offsets is not None:
            tests.append(_within([Code.ADDRESS, Code.ROM_OFFSET], trap.rom_offsets))
        elif trap.addresses is not None:
            tests.append(_any([_within([Code.ADDRESS], span) for span in spans]))
        if trap.condition:
            tests.append(trap.condition[:-1])
        test = tests.pop()
        for earlier in reversed(tests):
            test = choose(earlier, test, _FALSE)
        self._tests.append(test)
        self._interrupts |= trap.kind in (state.IRQ, state.NMI)

    @contextmanager
    def armed(self) -> Iterator[None]:
        """Runs within the block stop with `state.HIT`."""
        console, job = self._console, self._console.job
        job.guard = console.install(GUARD, self._guard) if self._tests else 0
        job.watch_interrupts = self._interrupts
        for span, flag in self._marks:
            console.flags[span.start : span.stop] |= flag
        try:
            yield
        finally:
            job.guard = job.watch_interrupts = 0
            for span, flag in self._marks:
                console.flags[span.start : span.stop] &= 0xFF ^ flag

    def hits(self) -> Iterator[Hit]:
        """What sprang in the instruction that a run stopped after."""
        console = self._console
        seen = console.record["hits"][: console.job.hit_count].tolist()
        offset = console.job.instruction_offset
        pc = Address(console.job.instruction, None if offset < 0 else offset)
        for index, (cycle, address, value, *_) in enumerate(seen):
            for trap, test in enumerate(self._tests):
                console.job.hit = index
                if console.evaluate([*test, Code.END]):
                    yield Hit(trap, cycle, address, value, pc)


def _equals(value: list[int], number: int) -> list[int]:
    return [*value, *constant(number), Code.EQUAL]


def _within(value: list[int], span: range) -> list[int]:
    low = [*value, *constant(span.start), Code.AT_LEAST]
    return [*low, *value, *constant(span.stop), Code.LESS, Code.AND]


def _any(tests: list[list[int]]) -> list[int]:
    result = _FALSE
    for test in reversed(tests):
        result = choose(test, _TRUE, result)
    return result


def _aliases(console: Console, trap: Trap) -> set[int]:
    """The addresses under which the core reports these."""
    if trap.rom_offsets is not None:  # a switched bank can show in any slot
        slots = range(0x8000, 0x10000, state.PRG_BANK)
        return {slot + offset % state.PRG_BANK for slot in slots for offset in trap.rom_offsets}
    addresses = set(map(console.unmirror, trap.addresses or ()))
    if console.rom and fixed_from(console.rom) == 0x8000:
        step = console.board.prg_size  # a small ROM shows twice
        for address in [each for each in addresses if each >= 0x8000]:
            addresses.update(range(0x8000 + (address - 0x8000) % step, 0x10000, step))
    return addresses


def _spans(addresses: set[int]) -> list[range]:
    starts = sorted(each for each in addresses if each - 1 not in addresses)
    ends = sorted(each + 1 for each in addresses if each + 1 not in addresses)
    return list(map(range, starts, ends))


def _ram(machine: Machine) -> tuple[slice, ...]:
    rom = game_of(machine).rom
    if not rom:
        return (slice(0x10000),)
    return (slice(0x800), slice(0x6000, 0x8000)) if rom.prg_ram_size else (slice(0x800),)


def unwritten_now(machine: Machine) -> bytes:
    """A bit for each byte of RAM, set if it has never been written."""
    flags = console_of(machine).flags
    return b"".join(np.packbits(flags[part] & state.UNWRITTEN).tobytes() for part in _ram(machine))


def mark_unwritten(machine: Machine, unwritten: bytes | None = None) -> None:
    """Puts back what `unwritten_now` gave. Without it, marks all RAM that loading did not fill."""
    console, game = console_of(machine), game_of(machine)
    console.tracks_unwritten = True
    bits = np.unpackbits(np.frombuffer(unwritten or b"\xff" * 0x2000, np.uint8)) * state.UNWRITTEN
    for part in _ram(machine):
        flags = console.flags[part]
        flags &= 0xFF ^ state.UNWRITTEN
        flags |= bits[: len(flags)]
        bits = bits[len(flags) :]
    if unwritten is None:
        start, loaded = (0x7000, game.rom.trainer) if game.rom else (game.origin, game.image)
        console.flags[start : start + len(loaded)] &= 0xFF ^ state.UNWRITTEN
