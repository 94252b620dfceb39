"""Runs compiled expressions against the machine, without disturbing it."""

from nes6502.core import state
from nes6502.core.bytecode import DISTANCE_BIAS, TAG_SHIFT, Code
from nes6502.core.jit import inline, int64, jit
from nes6502.core.operations import get_status
from nes6502.core.ports import peek
from nes6502.core.state import State


@inline
def rom_offset(s: State, address: int) -> int:
    """Where in PRG ROM the CPU finds `address`, or -1."""
    if address < 0x8000 or s.board.flat:
        return -1
    return int64(s.cart.prg_banks[address >> 13 & 3] + (address & 0x1FFF))


@inline
def _split_tag(value: int) -> tuple[int, int]:
    tag = (value + (1 << (TAG_SHIFT - 1))) >> TAG_SHIFT  # rounded, since an address can be negative
    return value - (tag << TAG_SHIFT), tag


@jit
def _offset_in_bank(s: State, value: int) -> int:
    address, tag = _split_tag(value)
    offset = address + (tag >> 2) - DISTANCE_BIAS
    is_in_bank = tag > 0 and 0 <= (address - 0x8000) >> 13 <= (tag & 3)
    return offset if is_in_bank and 0 <= offset < s.board.prg_size else -1


@jit
def _peek_in_bank(s: State, value: int) -> int:
    offset = _offset_in_bank(s, value)
    return peek(s, value) if offset < 0 else int64(s.prg[offset & (state.PRG_SIZE - 1)])


@inline
def _if_switched_in(s: State, value: int, otherwise: int) -> int:
    address, offset = _split_tag(value)[0], _offset_in_bank(s, value)
    return address if offset < 0 or offset == rom_offset(s, address) else otherwise


@inline
def _variable(s: State, code: int) -> int:
    r, hit = s.regs, s.hits[s.job.hit & state.HITS_SIZE - 1]
    value: int
    # fmt: off
    if code == Code.A: value = r.a
    elif code == Code.X: value = r.x
    elif code == Code.Y: value = r.y
    elif code == Code.S: value = r.s
    elif code == Code.P: value = get_status(r)
    elif code == Code.PC: value = r.pc
    elif code == Code.FRAME: value = s.ppu.frame
    elif code == Code.CYCLES: value = r.cycles
    elif code == Code.ADDRESS: value = int64(hit.address)
    elif code == Code.VALUE: value = int64(hit.value)
    else: value = int64(hit.kind)
    # fmt: on
    return value


@inline
def _combine(code: int, left: int, right: int) -> int:
    if code == Code.DIVIDE or code == Code.REMAINDER:
        # As in C, towards zero. A zero divisor gives zero: a condition must not stop the machine.
        if right == 0:
            return 0
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return quotient if code == Code.DIVIDE else left - quotient * right
    # fmt: off
    if code == Code.ADD: return left + right
    if code == Code.SUBTRACT: return left - right
    if code == Code.MULTIPLY: return left * right
    if code == Code.SHIFT_LEFT: return left << right if 0 <= right < 64 else 0
    if code == Code.SHIFT_RIGHT: return left >> (right if 0 <= right < 64 else 63)
    if code == Code.AND: return left & right
    if code == Code.OR: return left | right
    if code == Code.XOR: return left ^ right
    if code == Code.EQUAL: return left == right
    if code == Code.UNEQUAL: return left != right
    if code == Code.LESS: return left < right
    if code == Code.AT_MOST: return left <= right
    if code == Code.GREATER: return left > right
    # fmt: on
    return left >= right


@jit
def evaluate(s: State, at: int) -> int:
    """Runs the expression that starts at `s.program[at]`."""
    top = depth = 0
    while True:
        code = s.program[at & state.PROGRAM_SIZE - 1]
        at += 1
        if code == Code.END:
            return top
        if code == Code.SKIP_IF_ZERO:
            at += 1 if top else 1 + s.program[at & state.PROGRAM_SIZE - 1]
            depth -= 1
            top = s.stack[depth & state.STACK_SIZE - 1]
        elif code < Code.PEEK:
            s.stack[depth & state.STACK_SIZE - 1] = top
            depth += 1
            if code == Code.CONSTANT:
                top = s.program[at & state.PROGRAM_SIZE - 1]
                at += 1
            else:
                top = _variable(s, code)
        elif code == Code.ROM_OFFSET:
            top = rom_offset(s, top & 0xFFFF)
        elif code == Code.OFFSET_IN_BANK:
            top = _offset_in_bank(s, top)
        elif code == Code.PEEK:
            top = _peek_in_bank(s, top)
        elif code == Code.PEEK_WORD:
            top = _peek_in_bank(s, top) | (_peek_in_bank(s, top + 1) << 8)
        else:
            depth -= 1
            left = s.stack[depth & state.STACK_SIZE - 1]
            if code == Code.IF_SWITCHED_IN:
                top = _if_switched_in(s, left, top)
            else:
                top = _combine(code, left, top)
