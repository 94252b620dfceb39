"""The bus cycles of every instruction, written once and run on three paths.

On the bus, each cycle is a call that clocks the devices and samples the interrupt lines. Run
directly, each cycle is a plain memory access and a count; the instruction raises `NeedsBus` as
soon as it meets anything else, and its caller takes it back. A load or a store then has a path
between the two, on which it fetches its own bytes directly and takes the bus for the rest.

Translated code is made of the two paths off the bus. It is given its own bytes as constants, and
runs only while nothing watches RAM or ROM, so most of the checks here fold away.

A direct run does not keep the data bus from one instruction to the next. Only an opcode fetched
from open bus could tell, so the instructions that can jump there store it in the record.

NESdev: CPU addressing modes; CPU interrupts.
"""

from typing import NamedTuple

from nes6502.core import code_log, flags, kinds
from nes6502.core.chips import DECIMAL, IRQ_DISABLE, Registers
from nes6502.core.devices import to_bus
from nes6502.core.jit import inline, int64, seldom, unlikely, unsigned
from nes6502.core.kinds import DUMMY_READ, DUMMY_WRITE, FETCH, IDLE_READ, READ, WRITE
from nes6502.core.layout import byte_at
from nes6502.core.operations import (
    Op,
    branch_is_taken,
    consume,
    consume_decimal,
    get_status,
    has_decimal_form,
    modify,
    operate_on_registers,
    set_status,
    value_to_store,
    wants_interrupt,
)
from nes6502.core.record import Nes
from nes6502.core.sizes import PRG_BANK, PRG_START, RAM_END, ROM_START
from romkit.opcodes import Access, Mode

DIRECT, WITH_PORTS, ON_THE_BUS = range(3)
TRANSLATED = 1 << 32
LONGEST_INSTRUCTION = 7  # cycles, of an official one or an interrupt's entry
_NMI_VECTOR, _RESET_VECTOR, _IRQ_VECTOR = 0xFFFA, 0xFFFC, 0xFFFE
_READ_TRAPS = flags.PORT | flags.WATCH_READ | flags.UNWRITTEN
_WRITE_TRAPS = 0xFF ^ flags.WATCH_READ ^ flags.WATCH_EXECUTE


class Cpu(NamedTuple):
    regs: Registers  # the record's own or, off the bus, a copy in the host's registers
    nes: Nes
    path: int
    shift: int  # off the bus, the `shift_of` the instruction's address
    code: int  # 0 or, if it is translated, TRANSLATED and a byte for each address modulo 4


class NeedsBus(Exception):
    """The instruction cannot be run directly."""


@seldom
def bus_cycle(nes: Nes, address: int, value: int, kind: int) -> int:
    """Most are of plain memory with no event due, and spare the devices a call."""
    regs, lines = nes.regs, nes.lines
    address &= 0xFFFF
    traps = nes.flags[address] & (_READ_TRAPS if kind < WRITE else _WRITE_TRAPS)
    traps |= nes.job.log_bus | lines.dmc_dma | (regs.cycles >= lines.next_event_at)
    if traps | nes.job.code_log and (traps or code_log.lacks_access(nes, address, kind)):
        return to_bus(nes, kind, address, value)
    lines.interrupt_due = wants_interrupt(nes)
    if kind >= WRITE:
        nes.derived.turn.changed |= int64(nes.memory[address]) ^ value
        nes.memory[address], nes.written[address] = value, 1
    regs.data_bus = byte_at(nes, address)
    regs.cycles += 1
    return regs.data_bus


@inline
def _take_bus(cpu: Cpu, address: int, value: int, kind: int) -> int:
    regs, nes = cpu.regs, cpu.nes
    if cpu.path == ON_THE_BUS:
        return bus_cycle(nes, address, value, kind)
    nes.regs.cycles, nes.regs.data_bus = regs.cycles, regs.data_bus
    value = to_bus(nes, kind, address, value)
    regs.cycles, regs.data_bus = nes.regs.cycles, nes.regs.data_bus
    return value


@inline
def _read(cpu: Cpu, address: int, kind: int) -> int:
    regs, nes = cpu.regs, cpu.nes
    address &= 0xFFFF
    if cpu.path != DIRECT:
        return _take_bus(cpu, address, 0, kind)
    traps = _READ_TRAPS if kind == READ else flags.PORT if kind == DUMMY_READ else 0
    if not cpu.code:
        if nes.flags[address] & traps or code_log.lacks_access(nes, address, kind):
            raise NeedsBus
    elif RAM_END <= address < ROM_START and nes.flags[address] & traps:
        raise NeedsBus
    regs.cycles += 1
    regs.data_bus = byte_at(nes, address)
    return regs.data_bus


@inline
def _write(cpu: Cpu, address: int, value: int, kind: int) -> None:
    regs, nes = cpu.regs, cpu.nes
    address &= 0xFFFF
    if cpu.path != DIRECT:
        _take_bus(cpu, address, value, kind)
        return
    if (not cpu.code or address >= RAM_END) and nes.flags[address] & _WRITE_TRAPS:
        raise NeedsBus
    regs.cycles += 1
    if not cpu.code:
        nes.derived.turn.changed |= int64(nes.memory[address]) ^ value
    nes.memory[address] = regs.data_bus = value
    nes.written[address] = 1


@inline
def fetch(cpu: Cpu) -> int:
    """Off the bus, barriers keep an instruction from running over the end of its 8 KiB."""
    regs = cpu.regs
    if cpu.path == ON_THE_BUS:
        regs.pc, value = (regs.pc + 1) & 0xFFFF, _read(cpu, regs.pc, FETCH)
        return value
    if cpu.code:
        regs.data_bus = (cpu.code >> (8 * (regs.pc & 3))) & 0xFF
    else:
        regs.data_bus = int64(cpu.nes.memory[unsigned(cpu.shift + regs.pc)])
    regs.pc, regs.cycles = regs.pc + 1, regs.cycles + 1
    return regs.data_bus


@inline
def _push(cpu: Cpu, value: int, pushed_by: int) -> None:
    regs = cpu.regs
    _write(cpu, 0x100 | (regs.sp & 0xFF), value, WRITE)
    cpu.nes.pushed_by[regs.sp & 0xFF] = pushed_by
    regs.sp = (regs.sp - 1) & 0xFF


@inline
def _push_return_address(cpu: Cpu, cause: int) -> None:
    pc = cpu.regs.pc
    bank = ((pc + int64(cpu.nes.mapping.shifts[(pc >> 13) & 7]) - PRG_START) >> 13) & 0x7F
    _push(cpu, pc >> 8, kinds.FROM_BANK | bank)
    _push(cpu, pc & 0xFF, cause)


@inline
def _pull(cpu: Cpu) -> int:
    cpu.regs.sp = (cpu.regs.sp + 1) & 0xFF
    cpu.nes.pushed_by[cpu.regs.sp] = 0
    return _read(cpu, 0x100 | cpu.regs.sp, READ)


@inline
def _locate(cpu: Cpu, mode: int, access: int) -> tuple[int, int]:
    """The operand's address, and that address before it was indexed."""
    regs = cpu.regs
    base = fetch(cpu)
    by_y = mode == Mode.ZERO_PAGE_Y or mode == Mode.ABSOLUTE_Y or mode == Mode.INDIRECT_Y
    index = regs.y if by_y else regs.x
    if mode == Mode.ZERO_PAGE_X or mode == Mode.ZERO_PAGE_Y or mode == Mode.INDIRECT_X:
        _read(cpu, base, IDLE_READ)
        base = (base + index) & 0xFF
    if mode == Mode.INDIRECT_X or mode == Mode.INDIRECT_Y:
        base = _read(cpu, base, READ) | (_read(cpu, (base + 1) & 0xFF, READ) << 8)
    elif mode >= Mode.ABSOLUTE:
        base |= fetch(cpu) << 8
    if mode != Mode.ABSOLUTE_X and mode != Mode.ABSOLUTE_Y and mode != Mode.INDIRECT_Y:
        return base, base
    address = base + index
    # The carry reaches the high byte a cycle late. Only a read can do without waiting for it.
    if access != Access.READ or (base ^ address) > 0xFF:
        _read(cpu, (base & 0xFF00) | (address & 0xFF), DUMMY_READ)
    return address & 0xFFFF, base


@inline
def _use_memory(cpu: Cpu, op: int, mode: int, access: int) -> None:
    regs, nes, path = cpu.regs, cpu.nes, cpu.path
    if mode == Mode.IMMEDIATE:
        value = fetch(cpu)
    else:
        address, base = _locate(cpu, mode, access)
        if access == Access.WRITE:
            value = value_to_store(regs, op)
            if op == Op.AHX or op == Op.SHX or op == Op.SHY or op == Op.TAS:
                # These store the value ANDed with the base address's high byte plus one. If
                # indexing crosses a page, that also replaces the address's high byte. DMA on the
                # cycle before spares the value.
                masked = value & ((base >> 8) + 1)
                if (base ^ address) > 0xFF:
                    address = (masked << 8) | (address & 0xFF)
                if nes.derived.resumed_at != regs.cycles - 1:
                    value = masked
            _write(cpu, address, value, WRITE)
            return
        value = _read(cpu, address, READ)
        if access == Access.MODIFY:
            _write(cpu, address, value, DUMMY_WRITE)
            value = modify(regs, op, value)
            _write(cpu, address, value, WRITE)
    if has_decimal_form(op) and not cpu.code and nes.board.decimal and regs.modes & DECIMAL:
        if path == DIRECT:
            raise NeedsBus
        consume_decimal(nes.regs, op, value)
    else:
        consume(regs, op, value)


@inline
def _branch(cpu: Cpu, op: int) -> None:
    regs, nes, path = cpu.regs, cpu.nes, cpu.path
    offset = (fetch(cpu) ^ 0x80) - 0x80
    if not branch_is_taken(regs, op):
        return
    # A taken branch looks for interrupts on its first cycle, and again only if it changes page.
    due = nes.lines.interrupt_due
    _read(cpu, regs.pc, IDLE_READ)
    target = (regs.pc + offset) & 0xFFFF
    if unlikely((target ^ regs.pc) > 0xFF):
        # Within one bank of ROM or 2 KiB of RAM, there are no ports.
        if path == DIRECT and (target ^ regs.pc) >= (PRG_BANK if target >= 0x8000 else 0x800):
            raise NeedsBus
        _read(
            cpu, (regs.pc & 0xFF00) | (target & 0xFF), IDLE_READ if path == DIRECT else DUMMY_READ
        )
        due |= nes.lines.interrupt_due
    if path != DIRECT:
        nes.lines.interrupt_due = due
    regs.pc = target


@inline
def enter_handler(cpu: Cpu, cause: int) -> int:
    """The last five cycles of BRK, IRQ and NMI. Returns the cause whose vector was taken."""
    regs, nes = cpu.regs, cpu.nes
    status = get_status(regs) | ((cause == kinds.BREAK) << 4)
    _push_return_address(cpu, cause)
    vector = _IRQ_VECTOR
    if nes.lines.nmi_pending and not nes.job.hold_interrupts:
        nes.lines.nmi_pending = 0
        nes.pushed_by[(regs.sp + 1) & 0xFF] = cause = kinds.NMI
        vector = _NMI_VECTOR
    _push(cpu, status, 0)
    _take_vector(cpu, vector)
    return cause


@inline
def _brk_halts(nes: Nes) -> bool:
    return bool(nes.job.brk_halts and not (nes.memory[_IRQ_VECTOR] | nes.memory[_IRQ_VECTOR + 1]))


@inline
def _take_vector(cpu: Cpu, vector: int) -> None:
    cpu.regs.modes |= IRQ_DISABLE
    cpu.regs.pc = _read(cpu, vector, READ) | (_read(cpu, vector + 1, READ) << 8)
    cpu.nes.lines.interrupt_due = 0  # a handler's first instruction always runs


@inline
def can_interrupt_directly(nes: Nes) -> bool:
    regs, traps = nes.regs, nes.lines.dmc_dma | nes.job.log_bus
    for byte in range(3):
        traps |= nes.flags[0x100 | ((regs.sp - byte) & 0xFF)] & _WRITE_TRAPS
    for address in range(_NMI_VECTOR, 0x10000):
        traps |= nes.flags[address] & _READ_TRAPS
    vector = _NMI_VECTOR if nes.lines.nmi_pending else _IRQ_VECTOR
    traps |= code_log.lacks_access(nes, vector, READ) | code_log.lacks_access(nes, vector + 1, READ)
    traps |= nes.flags[regs.pc & 0xFFFF] & flags.PORT
    return not traps and regs.cycles + LONGEST_INSTRUCTION <= nes.lines.next_event_at


@inline
def interrupt(cpu: Cpu, reset: bool) -> int:
    """The seven cycles of an IRQ or an NMI, or of a reset, which reads where they write."""
    regs = cpu.regs
    for _ in range(2):
        _read(cpu, regs.pc, IDLE_READ)
    if not reset:
        return enter_handler(cpu, kinds.IRQ)
    for _ in range(3):
        _read(cpu, 0x100 | regs.sp, IDLE_READ)
        regs.sp = (regs.sp - 1) & 0xFF
    _take_vector(cpu, _RESET_VECTOR)
    return 0


@inline
def _jump(cpu: Cpu, op: int, mode: int) -> None:
    regs = cpu.regs
    low = fetch(cpu)
    if op == Op.JSR:
        _read(cpu, 0x100 | regs.sp, IDLE_READ)
        # Once begun, pushes cannot be taken back: they may overwrite this very instruction.
        is_checked = cpu.path == DIRECT and not cpu.code
        if is_checked and cpu.nes.flags[0x100 | ((regs.sp - 1) & 0xFF)] & _WRITE_TRAPS:
            raise NeedsBus
        _push_return_address(cpu, kinds.CALL)
    high = fetch(cpu) << 8
    if mode == Mode.INDIRECT:
        # The pointer's second byte comes from the same page as its first.
        regs.pc = _read(cpu, high | low, READ) | (_read(cpu, high | ((low + 1) & 0xFF), READ) << 8)
    else:
        regs.pc = high | low
    if not cpu.code or mode == Mode.INDIRECT or regs.pc < ROM_START:
        cpu.nes.regs.data_bus = regs.data_bus


@inline
def _use_stack(cpu: Cpu, op: int, access: int) -> None:
    regs = cpu.regs
    if access == Access.PUSH:
        _push(cpu, regs.a if op == Op.PHA else get_status(regs) | 0x10, 0)
        return
    _read(cpu, 0x100 | regs.sp, IDLE_READ)
    if op == Op.PLA:
        regs.a = regs.nz = _pull(cpu)
    elif op != Op.RTS:
        set_status(regs, _pull(cpu))
    elif not cpu.code:
        cpu.nes.noted.after_rts = regs.pc  # a flat program halts on its last
    if access == Access.CONTROL:
        regs.pc = _pull(cpu) | (_pull(cpu) << 8)
    if op == Op.RTS:
        _read(cpu, regs.pc, DUMMY_READ)
        regs.pc = (regs.pc + 1) & 0xFFFF
    if access == Access.CONTROL and (not cpu.code or regs.pc < ROM_START):
        cpu.nes.regs.data_bus = regs.data_bus


@inline
def execute(cpu: Cpu, op: int, mode: int, access: int) -> None:
    """The cycles that follow an opcode's fetch."""
    regs, nes, path = cpu.regs, cpu.nes, cpu.path
    if mode > Mode.ACCUMULATOR:
        if access == Access.BRANCH:
            _branch(cpu, op)
        elif access == Access.CONTROL:
            _jump(cpu, op, mode)
        else:
            _use_memory(cpu, op, mode, access)
        return
    if path == DIRECT and (op == Op.CLI or op == Op.PLP) and nes.lines.irq:
        raise NeedsBus
    _read(cpu, regs.pc, IDLE_READ)
    if access == Access.INTERNAL:
        operate_on_registers(regs, op)
    elif access == Access.MODIFY:
        regs.a = modify(regs, op, regs.a)
    elif op == Op.BRK and not _brk_halts(nes):
        regs.pc = (regs.pc + 1) & 0xFFFF
        enter_handler(cpu, kinds.BREAK)
    elif op == Op.JAM or op == Op.BRK:
        regs.pc = (regs.pc - 1) & 0xFFFF
        nes.lines.jammed = 1
    else:
        _use_stack(cpu, op, access)
