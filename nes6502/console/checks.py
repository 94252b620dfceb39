"""Having the core check its runs, and reading its notes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nes6502.console import cartridge
from nes6502.console.address_space import RESET_CYCLES
from nes6502.console.addresses import Address
from nes6502.console.code_log import meeting_new_code
from nes6502.console.link import Link, as_array, bytes_of
from nes6502.core import flags
from nes6502.core.checker import state
from nes6502.core.checker.entry import enter_checker
from nes6502.core.jit import load
from nes6502.core.ppu.bits import RENDERING
from nes6502.core.sizes import RAM_START
from nes6502.core.timing import NEVER
from romkit.ines import Rom

LONGEST_START = state.LONGEST_START
KINDS = {
    state.LATE_WRITE: "late-video-write",
    state.LATE_DMA: "late-sprite-dma",
    state.LATE_READ: "late-video-read",
    state.COLD_PORT: "cold-video-port",
    state.COLOUR_0D: "colour-0d",
    state.FADED_SPRITES: "faded-sprites",
    state.UNWRITTEN_TILE: "unwritten-tile",
    state.UNWRITTEN_COLOUR: "unwritten-colour",
    state.UNWRITTEN_READ: "unwritten-read",
    state.DISABLED_RAM: "disabled-ram",
    state.OPEN_BUS: "open-bus",
    state.ROM_WRITE: "rom-write",
    state.BUS_CONFLICT: "bus-conflict",
    state.SPOILT_PAD_READ: "spoilt-pad-read",
    state.STACK_WRAP: "stack-wrap",
    state.C_STACK_OVERFLOW: "c-stack-overflow",
    state.NESTED_NMI: "nested-nmi",
    state.NMI_CLOBBERS: "nmi-clobbers",
    state.IRQ_CLOBBERS: "irq-clobbers",
    state.STRAY_BRK: "stray-brk",
    state.STRAY_CODE: "stray-code",
    state.RESTART: "restart",
    state.HANG: "hang",
    state.BUSY_HANG: "busy-hang",
    state.NEVER_STARTS: "never-starts",
    state.LAG: "lag",
}
_SEEN_AFTER = range(state.STACK_WRAP, state.RESTART + 1)  # their instruction or interrupt is over
_NO_MEMORY = range(0x2000, RAM_START)
_SETTING_UP = 200_000  # cycles


class Note(NamedTuple):
    figure: int  # how many times, or how much
    pc: Address
    address: int
    frame: int
    cycle: int
    is_certain: bool = False  # for a kind that is a fault only sometimes
    registers: str = ""  # which an interrupt has changed
    number: int | None = None  # for `revisiting`
    code: bytes = b""  # of the instruction, as it was then, if it lay in memory
    is_interrupt: bool = False  # it was the doing of an interrupt before the instruction
    is_to_constant: bool = False  # a write to ROM that the board hears
    cause: int | None = None  # the number of a jump astray from which the game had not recovered


class Guide(NamedTuple):
    """What a program's source says of its memory."""

    not_code: NDArray[np.bool_]  # by offset into PRG ROM
    c_stack_pointer: int | None
    variables: Iterable[range]  # which the C stack must not reach
    constants: Iterable[range]  # of C, by offset into PRG ROM


class Checks:
    def __init__(self, link: Link, rom: Rom | None) -> None:
        self._nes, self._rom = link.nes, rom
        self._checker, self._budget = link.nes.checker, link.nes.checker.budget

    @contextmanager
    def taking_notes(self, guide: Guide, start: Sequence[tuple[int, bytes]]) -> Iterator[None]:
        """`start` has the instructions that a reset leads to: each address, with its 8 bytes."""
        nes = self._nes
        nes.checker_code = load(enter_checker)
        self._begin(start)
        self._follow(guide)
        marks = as_array(nes.flags, np.uint8)
        stack = marks[0x100:0x200]
        unbarred = [at for at, _ in start if not marks[at] & flags.BARRIER]
        stack |= flags.BARRIER
        stack[: state.WRAP_BYTES] |= flags.WATCH_READ  # where a pull wraps
        marks[unbarred] |= flags.BARRIER
        nes.job.checking = 1
        try:
            with meeting_new_code(nes):
                yield
        finally:
            nes.job.checking = nes.job.c_stack = 0
            marks[unbarred] &= 0xFF ^ flags.BARRIER
            stack &= 0xFF ^ flags.BARRIER ^ flags.WATCH_READ

    def _begin(self, start: Sequence[tuple[int, bytes]]) -> None:
        """Whatever came before the run is taken to have been done well."""
        nes, checker, budget = self._nes, self._checker, self._budget
        ppu, now = nes.ppu, nes.regs.cycles
        as_array(checker, np.uint8)[:] = 0
        budget.slack.figure = budget.tightest.figure = NEVER
        budget.began_shown = bool(ppu.mask & RENDERING) and now == ppu.frame_ended_at
        for moment in (budget.began.at, checker.showing.turned_on.at):
            moment.frame, moment.cycle, moment.pc = ppu.frame, now, nes.regs.pc
            moment.shift = nes.mapping.shifts[nes.regs.pc >> 13]

        showing, is_power_on = checker.showing, now <= RESET_CYCLES
        showing.warm_at, showing.mask = nes.clocks.warm_up, ppu.mask & RENDERING
        showing.knows_writes, showing.faded_bytes = is_power_on, 0x100 * is_power_on
        showing.dark_since, showing.turned_on.sp = now, 0xFF

        # A loop that clears the sound chip's ports reads each pad once, in passing.
        pads = nes.pads.ports
        has_read = any(pad.last_read_at > _SETTING_UP or pad.shift_register > 1 for pad in pads)
        checker.silence.has_read_pad = has_read

        flow = checker.flow
        flow.stack_starts_at_0 = bool(nes.pushed_by[0])
        flow.is_starting = any(nes.regs.pc == at for at, _ in start)
        flow.has_begun = not flow.is_starting and bool(has_read or ppu.control or ppu.mask)
        flow.start_length = len(start)
        for index, (at, code) in enumerate(start):
            flow.start[index] = at
            flow.start_code[index] = int.from_bytes(code, "little", signed=True)

        if rom := self._rom:
            slots = range(RAM_START, 0x10000, 0x1000)
            deaf = (at for at in slots if not cartridge.hears(rom, nes, at))
            checker.deaf_to = sum(1 << (at >> 12) for at in deaf)
            checker.may_conflict = rom.board.may_conflict(rom.submapper)

    def _follow(self, guide: Guide) -> None:
        nes = self._nes
        not_code = as_array(nes.guide.not_code, np.uint8)[: nes.board.prg_size]
        not_code[:] = state.MAY_BE_CODE
        not_code[: len(guide.not_code)] = guide.not_code
        for span in guide.constants:
            not_code[span.start : span.stop] = state.CONSTANT
        if guide.c_stack_pointer is not None:
            nes.job.c_stack = guide.c_stack_pointer + 1
            for span in guide.variables:
                as_array(nes.guide.variables, np.uint8)[span.start : span.stop] = 1

    @property
    def may_have_hung(self) -> bool:
        """Whether only more frames can tell: the pad has gone unread, but not yet for long."""
        silence = self._checker.silence
        is_waiting = 0 < silence.frames < state.PATIENCE and not silence.noted
        return bool(self._nes.job.checking and is_waiting)

    @property
    def unread_frames(self) -> int:
        """The last so many have had no read of the pad."""
        return max(self._checker.silence.frames, 0)

    @property
    def lost_since(self) -> int | None:
        """The number of the note of a jump astray, if the CPU has yet to come back."""
        flow = self._checker.flow
        return self.last_cause if flow.is_astray or flow.will_stray_on else None

    @property
    def last_cause(self) -> int | None:
        """What `Note.cause` would be now."""
        return self._checker.flow.cause - 1 if self._checker.flow.cause else None

    def found(self) -> Iterator[tuple[str, Note]]:
        for kind, name in KINDS.items():
            first = kind * state.PLACES_A_KIND
            for number in range(first, first + self._checker.listed[kind]):
                entry = self._nes.notes[number]
                changed = "".join(
                    each for bit, each in enumerate("axy") if entry.detail >> 16 + bit & 1
                )
                note = _note(entry.at, is_after=kind in _SEEN_AFTER)
                code = entry.code.to_bytes(8, "little", signed=True)[:3]
                yield (
                    name,
                    note._replace(
                        is_certain=bool(entry.is_certain),
                        registers=changed,
                        number=number,
                        code=b"" if note.pc.cpu in _NO_MEMORY else code,
                        is_interrupt=bool(entry.is_interrupt),
                        is_to_constant=kind == state.ROM_WRITE
                        and entry.detail == state.TO_CONSTANT,
                        cause=entry.cause - 1 if entry.cause else None,
                    ),
                )

    @contextmanager
    def revisiting(self, note: Note) -> Iterator[None]:
        """For looking only: the stack and the banks are as they were when it was taken."""
        nes = self._nes
        if note.number is None:
            yield
            return
        entry, sp = nes.notes[note.number], nes.regs.sp
        parts = (
            bytes_of(nes.memory)[0x100:0x200],
            *map(bytes_of, (nes.pushed_by, nes.mapping.shifts)),
        )
        saved = list(map(bytes, parts))
        try:
            parts[0][:], parts[1][:], parts[2][:] = map(
                bytes, (entry.stack, entry.pushed_by, entry.shifts)
            )
            nes.regs.sp = entry.sp
            yield
        finally:
            parts[0][:], parts[1][:], parts[2][:] = saved
            nes.regs.sp = sp

    def unlisted(self) -> dict[str, int]:
        """The times that came after a kind's list of instructions was full."""
        return {
            name: count for kind, name in KINDS.items() if (count := self._checker.unlisted[kind])
        }

    @property
    def shown_frames(self) -> int:
        return self._budget.shown_frames

    def busiest(self) -> Note | None:
        return _note(self._budget.busiest) if self._budget.has_idled and self.shown_frames else None

    def tightest(self) -> Note | None:
        return _note(self._budget.tightest) if self._budget.tightest.figure != NEVER else None

    def deepest(self) -> Note | None:
        return _note(self._budget.deepest, is_after=True) if self._budget.deepest.figure else None


def _note(moment: Any, is_after: bool = False) -> Note:
    pc = Address.shifted(moment.pc, moment.shift)
    return Note(moment.figure, pc, moment.address, moment.frame, moment.cycle - is_after)
