"""The CPU, as Python sees it: its registers, its interrupts and the calls on its stack."""

from nes6502.console.addresses import Address
from nes6502.console.link import Link
from nes6502.core import flags
from nes6502.core.chips import IRQ_DISABLE
from nes6502.core.operations import get_status, set_status
from romkit.errors import Error

REGISTER_NAMES = ("pc", "a", "x", "y", "s", "p")

# Where an RTS goes when the stack holds only zeros, and S after it: from where S is at power-on,
# or from $FF.
AFTER_THE_END, _STACKS_AFTER_THE_END = 0x0001, (0xFF, 0x01)
_RTS, _BRK = 0x60, 0x00


class Processor:
    def __init__(self, link: Link) -> None:
        self._link, nes = link, link.nes
        self._regs, self._lines, self._schedule = nes.regs, nes.lines, nes.schedule
        self._job, self._noted = nes.job, nes.noted
        self._pushed_by, self._memory, self._flags = nes.pushed_by, nes.memory, nes.flags
        self._board = nes.board
        self._regs.sp, self._regs.modes, self._regs.nz = 0xFD, IRQ_DISABLE, 2

    def get(self, register: str) -> int:
        """One of `REGISTER_NAMES`."""
        if register == "p":
            return get_status(self._regs)
        value: int = getattr(self._regs, "sp" if register == "s" else register)
        return value

    def set(self, register: str, value: int) -> None:
        """A new PC also ends a jam."""
        self._link.pokes.append(("regs", register, value, None))
        if register == "p":
            set_status(self._regs, value)
        else:
            setattr(self._regs, "sp" if register == "s" else register, value)
        if register == "pc":
            self._lines.jammed = 0

    @property
    def is_jammed(self) -> bool:
        return bool(self._lines.jammed)

    def await_finish(self, on_brk: bool) -> None:
        """Has runs stop after an RTS that nothing called, for `finish` to see.

        With `on_brk`, a BRK that has no handler halts the CPU too.
        """
        self._job.brk_halts = on_brk
        self._job.return_pc[:] = AFTER_THE_END, AFTER_THE_END
        self._job.return_sp[:] = _STACKS_AFTER_THE_END
        self._flags[AFTER_THE_END] |= flags.BARRIER

    @property
    def awaits_finish(self) -> bool:
        """A call waits for its own return instead."""
        return tuple(self._job.return_sp) == _STACKS_AFTER_THE_END

    def finish(self) -> bool:
        """If such an RTS has just run, halts the CPU on it, as a jam would."""
        regs, memory, last = self._regs, self._memory, (self._noted.after_rts - 1) & 0xFFFF
        pulled = [memory[0x100 + (regs.sp - depth) % 0x100] for depth in (0, 1)]
        if regs.sp not in _STACKS_AFTER_THE_END or any(pulled) or memory[last] != _RTS:
            return False
        regs.pc, regs.sp, self._lines.jammed = last, (regs.sp - 2) % 0x100, 1
        return True

    @property
    def has_finished(self) -> bool:
        is_halted = self.is_jammed and bool(self._board.flat)
        return is_halted and self._memory[self._regs.pc] in (_RTS, _BRK)

    @property
    def interrupt_due(self) -> str | None:
        """Whether the next step enters the "nmi" or the "irq" handler, or runs the code at PC."""
        if not self._lines.interrupt_due or self._job.hold_interrupts:
            return None
        return "nmi" if self._lines.nmi_pending else "irq"

    @property
    def last_on_the_bus(self) -> Address:
        """The last instruction that ran on the bus, as every watched one does."""
        return Address.shifted(self._noted.instruction, self._noted.instruction_shift)

    def pushed_by(self) -> bytes:
        """For each byte of the stack, one of `kinds` if it is part of a return address."""
        return bytes(self._pushed_by)

    def schedule_irq(self, first: int, end: int) -> None:
        schedule = self._schedule
        slot = self._free_slot([until <= self._regs.cycles for until in schedule.irq_until])
        schedule.irq_from[slot], schedule.irq_until[slot] = first, end

    def schedule_nmi(self, cycle: int) -> None:
        nmi_by = self._schedule.nmi_by
        nmi_by[self._free_slot([not by for by in nmi_by])] = cycle + 1

    def _free_slot(self, free: list[bool]) -> int:
        if not any(free):
            raise Error(f"at most {len(free)} interrupts of one kind can wait at a time")
        self._lines.next_event_at = self._schedule.next_change_at = 0
        return free.index(True)
