"""What each operation does to the registers. Nothing here touches the bus."""

from enum import IntEnum
from typing import Any, cast

from nes6502.core.jit import inline, jit
from nes6502.core.state import DECIMAL, IRQ_DISABLE, Record, State
from romkit.opcodes import OPCODES

Op = cast(Any, IntEnum)("Op", sorted({opcode.mnemonic.upper() for opcode in OPCODES}))

# XAA and LAX # mix in a constant that differs from chip to chip. For LAX the NES has $FF: a load.
_XAA_CONSTANT = 0xEE


@inline
def get_status(r: Record) -> int:
    flags: int = r.carry | r.modes | 0x20 | r.overflow << 6
    return flags | ((r.nz & 0xFF) == 0) << 1 | (r.nz | r.nz >> 8) & 0x80


@inline
def set_status(r: Record, p: int) -> None:
    r.carry = p & 1
    r.modes = p & (IRQ_DISABLE | DECIMAL)
    r.overflow = p >> 6 & 1
    r.nz = (p & 0x80) << 8 | ~p & 2


@inline
def wants_interrupt(s: State) -> int:
    return s.lines.nmi_pending | s.lines.irq & (s.regs.modes & IRQ_DISABLE == 0)


@inline
def operate_on_registers(r: Record, op: int) -> None:
    # fmt: off
    if op == Op.TAX: r.x = r.nz = r.a
    elif op == Op.TAY: r.y = r.nz = r.a
    elif op == Op.TXA: r.a = r.nz = r.x
    elif op == Op.TYA: r.a = r.nz = r.y
    elif op == Op.TSX: r.x = r.nz = r.s
    elif op == Op.TXS: r.s = r.x
    elif op == Op.INX: r.x = r.nz = r.x + 1 & 0xFF
    elif op == Op.INY: r.y = r.nz = r.y + 1 & 0xFF
    elif op == Op.DEX: r.x = r.nz = r.x - 1 & 0xFF
    elif op == Op.DEY: r.y = r.nz = r.y - 1 & 0xFF
    elif op == Op.CLC: r.carry = 0
    elif op == Op.SEC: r.carry = 1
    elif op == Op.CLI: r.modes &= DECIMAL
    elif op == Op.SEI: r.modes |= IRQ_DISABLE
    elif op == Op.CLD: r.modes &= IRQ_DISABLE
    elif op == Op.SED: r.modes |= DECIMAL
    elif op == Op.CLV: r.overflow = 0
    # fmt: on


@inline
def branch_is_taken(r: Record, op: int) -> bool:
    taken: bool
    # fmt: off
    if op == Op.BNE: taken = r.nz & 0xFF != 0
    elif op == Op.BEQ: taken = r.nz & 0xFF == 0
    elif op == Op.BPL: taken = r.nz & 0x8080 == 0
    elif op == Op.BMI: taken = r.nz & 0x8080 != 0
    elif op == Op.BCC: taken = r.carry == 0
    elif op == Op.BCS: taken = r.carry != 0
    elif op == Op.BVC: taken = r.overflow == 0
    else: taken = r.overflow != 0
    # fmt: on
    return taken


@inline
def value_to_store(r: Record, op: int) -> int:
    value: int
    # fmt: off
    if op == Op.STA: value = r.a
    elif op == Op.STX or op == Op.SHX: value = r.x
    elif op == Op.STY or op == Op.SHY: value = r.y
    elif op == Op.TAS: value = r.s = r.a & r.x
    else: value = r.a & r.x
    # fmt: on
    return value


@inline
def modify(r: Record, op: int, value: int) -> int:
    """The first half of a read-modify-write. The unofficial ones go on to `consume` the result."""
    carry = r.carry
    if op == Op.INC or op == Op.ISC:
        value += 1
    elif op == Op.DEC or op == Op.DCP:
        value -= 1
    elif op == Op.ASL or op == Op.SLO:
        r.carry, value = value >> 7, value << 1
    elif op == Op.ROL or op == Op.RLA:
        r.carry, value = value >> 7, value << 1 | carry
    elif op == Op.LSR or op == Op.SRE:
        r.carry, value = value & 1, value >> 1
    else:
        r.carry, value = value & 1, value >> 1 | carry << 7
    r.nz = value & 0xFF
    return value & 0xFF


@inline
def _compare(r: Record, register: int, value: int) -> None:
    r.carry = register >= value
    r.nz = register - value & 0xFF


@inline
def _add(r: Record, value: int) -> None:
    total = r.a + value + r.carry
    r.overflow = ((r.a ^ total) & (value ^ total)) >> 7 & 1
    r.carry = total >> 8
    r.a = r.nz = total & 0xFF


@inline
def consume(r: Record, op: int, value: int) -> None:
    """Uses a value that was read, with decimal mode off."""
    # fmt: off
    if op == Op.LDA: r.a = r.nz = value
    elif op == Op.LDX: r.x = r.nz = value
    elif op == Op.LDY: r.y = r.nz = value
    elif op == Op.AND or op == Op.RLA: r.a = r.nz = r.a & value
    elif op == Op.ORA or op == Op.SLO: r.a = r.nz = r.a | value
    elif op == Op.EOR or op == Op.SRE: r.a = r.nz = r.a ^ value
    elif op == Op.ADC or op == Op.RRA: _add(r, value)
    elif op == Op.SBC or op == Op.ISC: _add(r, value ^ 0xFF)
    elif op == Op.CMP or op == Op.DCP: _compare(r, r.a, value)
    elif op == Op.CPX: _compare(r, r.x, value)
    elif op == Op.CPY: _compare(r, r.y, value)
    elif op == Op.BIT: r.nz, r.overflow = r.a & value | (value & 0x80) << 8, value >> 6 & 1
    elif op == Op.LAX: r.a = r.x = r.nz = value
    else: _consume_rare(r, op, value)
    # fmt: on


@inline
def _consume_rare(r: Record, op: int, value: int) -> None:
    masked = r.a & value
    if op == Op.ANC:
        r.a, r.nz, r.carry = masked, masked, masked >> 7
    elif op == Op.ALR:
        r.a, r.nz, r.carry = masked >> 1, masked >> 1, masked & 1
    elif op == Op.ARR:
        r.a = r.nz = masked >> 1 | r.carry << 7
        r.carry, r.overflow = masked >> 7, (masked >> 7 ^ masked >> 6) & 1
    elif op == Op.AXS:
        _compare(r, r.a & r.x, value)
        r.x = r.nz
    elif op == Op.LAS:
        r.a = r.x = r.s = r.nz = r.s & value
    elif op == Op.XAA:
        r.a = r.nz = (r.a | _XAA_CONSTANT) & r.x & value


@inline
def has_decimal_form(op: int) -> bool:
    return bool(op == Op.ADC or op == Op.SBC or op == Op.RRA or op == Op.ISC or op == Op.ARR)


@jit
def consume_decimal(r: Record, op: int, value: int) -> None:
    """The NMOS chip's decimal arithmetic, which sets most flags from half-corrected sums."""
    a, carry = r.a, r.carry
    if op == Op.ARR:
        _consume_rare(r, op, value)
        low, high = a & value & 0x0F, a & value & 0xF0
        if low + (low & 0x01) > 0x05:
            r.a = r.a & 0xF0 | r.a + 0x06 & 0x0F
        r.carry = high + (high & 0x10) > 0x50
        r.a = r.a + 0x60 * r.carry & 0xFF
    elif op == Op.ADC or op == Op.RRA:
        low = (a & 0x0F) + (value & 0x0F) + carry
        if low > 0x09:
            low = low + 0x06 & 0x0F | 0x10
        total = (a & 0xF0) + (value & 0xF0) + low
        r.nz = (total & 0x80) << 8 | (a + value + carry & 0xFF != 0)
        r.overflow = ((a ^ total) & (value ^ total)) >> 7 & 1
        r.carry = total >= 0xA0
        r.a = total + 0x60 * r.carry & 0xFF
    else:
        _add(r, value ^ 0xFF)
        low = (a & 0x0F) - (value & 0x0F) + carry - 1
        if low < 0:
            low = (low - 0x06 & 0x0F) - 0x10
        total = (a & 0xF0) - (value & 0xF0) + low
        r.a = total - 0x60 * (total < 0) & 0xFF
