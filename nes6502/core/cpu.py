"""The bus cycles of every instruction, written once and run in two ways.

On the bus, each cycle is a call that clocks the devices and samples the interrupt lines. Run
directly, each cycle is a plain memory access and a count; the instruction raises `NeedsBus` as
soon as it meets anything else, and its caller takes it back and runs it on the bus.

Only an opcode fetch from open bus can see the data bus that the instruction before it left, so a
direct run hands `bus` on only where it may leap there.
"""

from typing import NamedTuple

from nes6502.core import state
from nes6502.core.intrinsics import call_bus
from nes6502.core.jit import inline, int64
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
)
from nes6502.core.state import DUMMY_READ, DUMMY_WRITE, FETCH, IDLE_READ, READ, WRITE, Record, State
from romkit.opcodes import Access, Mode

DIRECT = 0
_NMI_VECTOR, _RESET_VECTOR, _IRQ_VECTOR = 0xFFFA, 0xFFFC, 0xFFFE
_READ_TRAPS = state.PORT | state.WATCH_READ | state.UNWRITTEN
_WRITE_TRAPS = state.PORT | state.ROM | state.WATCH_WRITE | state.FROZEN | state.UNWRITTEN


class Cpu(NamedTuple):
    r: Record  # the registers
    s: State
    bus: int  # a bus handle, or DIRECT


class NeedsBus(Exception):
    """The instruction cannot be run directly."""


@inline
def _read(cpu: Cpu, address: int, kind: int) -> int:
    r, s, bus = cpu
    address &= 0xFFFF
    if bus != DIRECT:
        return call_bus(bus, s, address, 0, kind)
    traps = _READ_TRAPS if kind == READ else state.PORT if kind == DUMMY_READ else 0
    if s.flags[address] & traps:
        raise NeedsBus
    r.cycles += 1
    r.bus = int64(s.memory[address])
    return r.bus


@inline
def _write(cpu: Cpu, address: int, value: int, kind: int) -> None:
    r, s, bus = cpu
    address &= 0xFFFF
    if bus != DIRECT:
        call_bus(bus, s, address, value, kind)
        return
    if s.flags[address] & _WRITE_TRAPS:
        raise NeedsBus
    r.cycles += 1
    s.memory[address] = r.bus = value
    s.job.wrote = 1


@inline
def fetch(cpu: Cpu) -> int:
    value = _read(cpu, cpu.r.pc, FETCH)
    cpu.r.pc = cpu.r.pc + 1 & 0xFFFF
    return value


@inline
def _push(cpu: Cpu, value: int, pushed_by: int) -> None:
    r = cpu.r
    _write(cpu, 0x100 | r.s & 0xFF, value, WRITE)
    cpu.s.pushed_by[r.s & 0xFF] = pushed_by
    r.s = r.s - 1 & 0xFF


@inline
def _push_return_address(cpu: Cpu, cause: int) -> None:
    pc = cpu.r.pc
    bank = cpu.s.cart.prg_banks[(pc >> 13) & 3] >> 13
    _push(cpu, pc >> 8, state.FROM_BANK | bank)
    _push(cpu, pc & 0xFF, cause)


@inline
def _pull(cpu: Cpu) -> int:
    cpu.r.s = cpu.r.s + 1 & 0xFF
    cpu.s.pushed_by[cpu.r.s] = 0
    return _read(cpu, 0x100 | cpu.r.s, READ)


@inline
def _locate(cpu: Cpu, mode: int, access: int) -> tuple[int, int]:
    """The operand's address, and that address before it was indexed."""
    r = cpu.r
    base = fetch(cpu)
    by_y = mode == Mode.ZERO_PAGE_Y or mode == Mode.ABSOLUTE_Y or mode == Mode.INDIRECT_Y
    index = r.y if by_y else r.x
    if mode == Mode.ZERO_PAGE_X or mode == Mode.ZERO_PAGE_Y or mode == Mode.INDIRECT_X:
        _read(cpu, base, IDLE_READ)
        base = base + index & 0xFF
    if mode == Mode.INDIRECT_X or mode == Mode.INDIRECT_Y:
        base = _read(cpu, base, READ) | _read(cpu, base + 1 & 0xFF, READ) << 8
    elif mode >= Mode.ABSOLUTE:
        base |= fetch(cpu) << 8
    if mode != Mode.ABSOLUTE_X and mode != Mode.ABSOLUTE_Y and mode != Mode.INDIRECT_Y:
        return base, base
    address = base + index
    # The carry reaches the high byte a cycle late. Only a read can do without waiting for it.
    if access != Access.READ or (base ^ address) > 0xFF:
        _read(cpu, base & 0xFF00 | address & 0xFF, DUMMY_READ)
    return address & 0xFFFF, base


@inline
def _use_memory(cpu: Cpu, op: int, mode: int, access: int) -> None:
    r, s, bus = cpu
    if mode == Mode.IMMEDIATE:
        value = fetch(cpu)
    else:
        address, base = _locate(cpu, mode, access)
        if access == Access.WRITE:
            value = value_to_store(r, op)
            if op == Op.AHX or op == Op.SHX or op == Op.SHY or op == Op.TAS:
                # The value and the address's next high byte fight over one internal bus.
                value &= (base >> 8) + 1
                if (base ^ address) > 0xFF:
                    address = value << 8 | address & 0xFF
            _write(cpu, address, value, WRITE)
            return
        value = _read(cpu, address, READ)
        if access == Access.MODIFY:
            _write(cpu, address, value, DUMMY_WRITE)
            value = modify(r, op, value)
            _write(cpu, address, value, WRITE)
    if has_decimal_form(op) and s.board.decimal and r.modes & state.DECIMAL:
        if bus == DIRECT:
            raise NeedsBus
        consume_decimal(s.regs, op, value)
    else:
        consume(r, op, value)


@inline
def _branch(cpu: Cpu, op: int) -> None:
    r, s, bus = cpu
    offset = (fetch(cpu) ^ 0x80) - 0x80
    if not branch_is_taken(r, op):
        return
    # A taken branch looks for interrupts on its first cycle, and again only if it changes page.
    poll = s.lines.poll
    _read(cpu, r.pc, IDLE_READ)
    target = r.pc + offset & 0xFFFF
    if (target ^ r.pc) > 0xFF:
        _read(cpu, r.pc & 0xFF00 | target & 0xFF, DUMMY_READ)
        poll |= s.lines.poll
        s.regs.bus = r.bus
    if bus != DIRECT:
        s.lines.poll = poll
    r.pc = target


@inline
def enter_handler(cpu: Cpu, cause: int) -> int:
    """The last five cycles of BRK, IRQ and NMI. Returns the cause whose vector was taken."""
    r, s, _ = cpu
    status = get_status(r) | (cause == state.BREAK) << 4
    _push_return_address(cpu, cause)
    vector = _IRQ_VECTOR
    if s.lines.nmi_pending and not s.job.hold_interrupts:
        s.lines.nmi_pending = 0
        s.pushed_by[r.s + 1 & 0xFF] = cause = state.NMI
        vector = _NMI_VECTOR
    _push(cpu, status, 0)
    _take_vector(cpu, vector)
    return cause


@inline
def _take_vector(cpu: Cpu, vector: int) -> None:
    cpu.r.modes |= state.IRQ_DISABLE
    cpu.r.pc = _read(cpu, vector, READ) | _read(cpu, vector + 1, READ) << 8
    cpu.s.lines.poll = 0  # a handler's first instruction always runs


@inline
def interrupt(cpu: Cpu, reset: bool) -> int:
    """The seven cycles of an IRQ or an NMI, or of a reset, which reads where they write."""
    r = cpu.r
    for _ in range(2):
        _read(cpu, r.pc, IDLE_READ)
    if not reset:
        return enter_handler(cpu, state.IRQ)
    for _ in range(3):
        _read(cpu, 0x100 | r.s, IDLE_READ)
        r.s = r.s - 1 & 0xFF
    _take_vector(cpu, _RESET_VECTOR)
    return 0


@inline
def _jump(cpu: Cpu, op: int, mode: int) -> None:
    r = cpu.r
    low = fetch(cpu)
    if op == Op.JSR:
        _read(cpu, 0x100 | r.s, IDLE_READ)
        # Once begun, pushes cannot be taken back: they may overwrite this very instruction.
        if cpu.bus == DIRECT and cpu.s.flags[0x100 | r.s - 1 & 0xFF] & _WRITE_TRAPS:
            raise NeedsBus
        _push_return_address(cpu, state.CALL)
    high = fetch(cpu) << 8
    if mode == Mode.INDIRECT:
        # The pointer's second byte comes from the same page as its first.
        r.pc = _read(cpu, high | low, READ) | _read(cpu, high | low + 1 & 0xFF, READ) << 8
    else:
        r.pc = high | low
    cpu.s.regs.bus = r.bus


@inline
def _use_stack(cpu: Cpu, op: int, access: int) -> None:
    r = cpu.r
    if access == Access.PUSH:
        _push(cpu, r.a if op == Op.PHA else get_status(r) | 0x10, 0)
        return
    _read(cpu, 0x100 | r.s, IDLE_READ)
    if op == Op.PLA:
        r.a = r.nz = _pull(cpu)
    elif op != Op.RTS:
        set_status(r, _pull(cpu))
    if access == Access.CONTROL:
        r.pc = _pull(cpu) | _pull(cpu) << 8
    if op == Op.RTS:
        _read(cpu, r.pc, DUMMY_READ)
        r.pc = r.pc + 1 & 0xFFFF
    if access == Access.CONTROL:
        cpu.s.regs.bus = r.bus


@inline
def execute(cpu: Cpu, op: int, mode: int, access: int) -> None:
    """The cycles that follow an opcode's fetch."""
    r, s, bus = cpu
    if mode > Mode.ACCUMULATOR:
        if access == Access.BRANCH:
            _branch(cpu, op)
        elif access == Access.CONTROL:
            _jump(cpu, op, mode)
        else:
            _use_memory(cpu, op, mode, access)
        return
    if bus == DIRECT and (op == Op.CLI or op == Op.PLP or op == Op.RTI) and s.lines.irq:
        raise NeedsBus
    _read(cpu, r.pc, IDLE_READ)
    if access == Access.INTERNAL:
        operate_on_registers(r, op)
    elif access == Access.MODIFY:
        r.a = modify(r, op, r.a)
    elif op == Op.BRK:
        r.pc = r.pc + 1 & 0xFFFF
        enter_handler(cpu, state.BREAK)
    elif op == Op.JAM:
        r.pc = r.pc - 1 & 0xFFFF
        s.lines.jammed = 1
    else:
        _use_stack(cpu, op, access)
