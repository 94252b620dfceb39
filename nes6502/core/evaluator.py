"""Runs compiled expressions against the machine, without disturbing it.

It can also tell that a condition on the time will keep its answer for a while. Beside each value
it works out a *late* one, for `derived.look_ahead` cycles from now. It follows only operations
under which a value moves one way, so a value that is the same at both ends is the same between.
"""

from nes6502.core import boards, flags, sizes
from nes6502.core.bytecode import DISTANCE_BIAS, TAG_SHIFT, StackOp
from nes6502.core.devices import to_bus
from nes6502.core.jit import inline, int64, jit, seldom, unsigned
from nes6502.core.layout import byte_at, offset_at, unmirror
from nes6502.core.mapping import RAM_PAGE, is_cartridge_ram
from nes6502.core.operations import get_status
from nes6502.core.ppu.beam import dot_at, place_of
from nes6502.core.ppu.memory import cell_at
from nes6502.core.record import Nes
from nes6502.core.requests import PEEK
from nes6502.core.sizes import NO_OFFSET

# Bits of `nes.derived.depends_on`.
REGISTERS = 1
TIME = 2  # the cycle or the beam
ANYTHING = 4  # a port, more bytes than can be tracked, or a time that may matter within the look
_MOST_DOTS_A_CYCLE = 4
_SMALL, _LARGE = 1 << 15, 1 << 47  # their product cannot overflow


@inline
def beam_position(nes: Nes) -> int:
    return place_of(nes, dot_at(nes, 0)) % nes.clocks.dots_per_frame


@inline
def _split_tag(value: int) -> tuple[int, int]:
    tag = (value + (1 << (TAG_SHIFT - 1))) >> TAG_SHIFT  # rounded, since an address can be negative
    return value - (tag << TAG_SHIFT), tag


@jit
def _offset_in_bank(nes: Nes, value: int) -> int:
    address, tag = _split_tag(value)
    if tag <= 0:
        in_ram, size = address - sizes.LONG_START, nes.board.ram_size
        is_long = nes.board.has_ram_banks and 0 <= in_ram < size
        return sizes.RAM_START + in_ram - sizes.PRG_START if is_long else NO_OFFSET
    offset, last_page = address + (tag >> 3) - DISTANCE_BIAS, tag & 7
    if last_page == RAM_PAGE and not nes.board.has_files:
        return offset if address >> 13 == RAM_PAGE else NO_OFFSET
    is_in_bank = address >= nes.board.rom_from and address >> 13 <= last_page
    return offset if is_in_bank and 0 <= offset < nes.board.prg_size else NO_OFFSET


@inline
def _peek(nes: Nes, address: int) -> int:
    derived, address = nes.derived, unmirror(nes, address & 0xFFFF)
    is_port = nes.flags[address] & flags.PORT and not is_cartridge_ram(nes, address)
    if is_port or derived.byte_count >= sizes.MOST_TRACKED:
        derived.depends_on |= ANYTHING
        return to_bus(nes, PEEK, address, 0)
    derived.bytes_read[derived.byte_count & (sizes.MOST_TRACKED - 1)] = address
    derived.byte_count += 1
    return byte_at(nes, address)


@jit
def _peek_in_bank(nes: Nes, value: int) -> int:
    offset = _offset_in_bank(nes, value)
    if offset >= 0 and nes.board.has_files:
        address = _split_tag(value)[0]
        in_ram = _peek(nes, address)  # in any case, so that a load is noticed
        if boards.is_in_ram(nes.board.kind, (nes, address, offset)):
            return in_ram
    elif offset < 0:  # a write to RAM is noticed by its address, whatever the bank
        address = value if offset == NO_OFFSET else sizes.RAM_START + offset % sizes.PRG_BANK
        switched_in = _peek(nes, address)
        if offset == NO_OFFSET:
            return switched_in
    return int64(nes.memory[unsigned(sizes.PRG_START + offset)])


@inline
def _if_switched_in(nes: Nes, value: int, otherwise: int) -> int:
    address, offset = _split_tag(value)[0], _offset_in_bank(nes, value)
    return address if offset == NO_OFFSET or offset == offset_at(nes, address) else otherwise


@inline
def _variable(nes: Nes, op: int) -> int:
    regs, hit = nes.regs, nes.hits[nes.noted.hit & (sizes.HITS_SIZE - 1)]
    if op != StackOp.FRAME:
        nes.derived.depends_on |= REGISTERS if op < StackOp.FRAME else TIME
    # fmt: off
    if op == StackOp.A: value = regs.a
    elif op == StackOp.X: value = regs.x
    elif op == StackOp.Y: value = regs.y
    elif op == StackOp.S: value = regs.sp
    elif op == StackOp.P: value = get_status(regs)
    elif op == StackOp.PC: value = regs.pc
    elif op == StackOp.FRAME: value = nes.ppu.frame
    elif op == StackOp.CYCLES: value = regs.cycles
    elif op == StackOp.BEAM: value = beam_position(nes)
    elif op == StackOp.ADDRESS: value = int64(hit.address)
    elif op == StackOp.VALUE: value = int64(hit.value)
    elif op == StackOp.CELL: value = int64(hit.cell)
    else: value = int64(hit.kind)
    # fmt: on
    return value


@seldom
def _late_variable(nes: Nes, op: int, now: int) -> int:
    ahead = nes.derived.look_ahead
    if op != StackOp.BEAM:
        return now + ahead * (op == StackOp.CYCLES)
    nes.regs.cycles += ahead
    late = beam_position(nes)
    nes.regs.cycles -= ahead
    if late < now or ahead * _MOST_DOTS_A_CYCLE >= nes.clocks.dots_per_frame:
        nes.derived.depends_on |= ANYTHING  # it has come round to the top
    return late


@inline
def _moves_one_way(op: int, left: int, late_left: int, right: int, late_right: int) -> bool:
    """Whether the result does, given that an operand moves."""
    if left != late_left and right != late_right:
        return False
    if op >= StackOp.EQUAL:
        stays_below = left < right and late_left < late_right
        return stays_below or (left > right and late_left > late_right)
    lowest = min(left, late_left, right, late_right)
    if lowest <= -_LARGE or max(left, late_left, right, late_right) >= _LARGE:
        return False
    if op == StackOp.MULTIPLY:
        return abs(left if left == late_left else right) < _SMALL
    if op == StackOp.ADD or op == StackOp.SUBTRACT:
        return True
    if right != late_right or right <= 0:
        return False
    if op == StackOp.REMAINDER:
        return min(left, late_left) >= 0 and left // right == late_left // right
    return op == StackOp.DIVIDE or op == StackOp.SHIFT_RIGHT


@inline
def _combine(op: int, left: int, right: int) -> int:
    if op == StackOp.DIVIDE or op == StackOp.REMAINDER:
        # As in C, towards zero. A zero divisor gives zero: a condition must not stop the machine.
        if right == 0:
            return 0
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return quotient if op == StackOp.DIVIDE else left - quotient * right
    # fmt: off
    if op == StackOp.ADD: return left + right
    if op == StackOp.SUBTRACT: return left - right
    if op == StackOp.MULTIPLY: return left * right
    if op == StackOp.SHIFT_LEFT: return left << right if 0 <= right < 64 else 0
    if op == StackOp.SHIFT_RIGHT: return left >> (right if 0 <= right < 64 else 63)
    if op == StackOp.AND: return left & right
    if op == StackOp.OR: return left | right
    if op == StackOp.XOR: return left ^ right
    if op == StackOp.EQUAL: return left == right
    if op == StackOp.UNEQUAL: return left != right
    if op == StackOp.LESS: return left < right
    if op == StackOp.AT_MOST: return left <= right
    if op == StackOp.GREATER: return left > right
    # fmt: on
    return left >= right


@inline
def _look_up(nes: Nes, op: int, value: int) -> int:
    if op == StackOp.OFFSET:
        return offset_at(nes, value & 0xFFFF)
    if op == StackOp.OFFSET_IN_BANK:
        return _offset_in_bank(nes, value)
    if op == StackOp.VIDEO_CELL:
        return cell_at(nes, value & 0x3FFF)
    low = _peek_in_bank(nes, value)
    return low if op == StackOp.PEEK else low | (_peek_in_bank(nes, value + 1) << 8)


@seldom
def _late_result(nes: Nes, op: int, left: int, late_left: int, right: int, late_right: int) -> int:
    if not _moves_one_way(op, left, late_left, right, late_right):
        nes.derived.depends_on |= ANYTHING
    return _combine(op, late_left, late_right)


@inline
def _evaluate(nes: Nes, at: int, looks_ahead: bool) -> int:
    top = late = depth = 0  # the stack's top value is kept out of the array
    while True:
        op = nes.program[at & (sizes.PROGRAM_SIZE - 1)]
        at += 1
        if op == StackOp.CONSTANT or StackOp.A <= op < StackOp.PEEK:
            slot, depth = depth & (sizes.STACK_SIZE - 1), depth + 1
            nes.stack[slot] = top
            if looks_ahead:
                nes.late_stack[slot] = late
            if op == StackOp.CONSTANT:
                top = late = nes.program[at & (sizes.PROGRAM_SIZE - 1)]
                at += 1
            else:
                top = _variable(nes, op)
                late = _late_variable(nes, op, top) if looks_ahead else top
            continue
        if looks_ahead and top != late and op <= StackOp.IF_SWITCHED_IN:
            nes.derived.depends_on |= ANYTHING
        if op == StackOp.END:
            return top
        if StackOp.PEEK <= op < StackOp.IF_SWITCHED_IN:
            top = late = _look_up(nes, op, top)
            continue
        depth -= 1
        slot = depth & (sizes.STACK_SIZE - 1)
        left, late_left, right = nes.stack[slot], nes.late_stack[slot], top
        if op == StackOp.SKIP_IF_ZERO:
            at += 1 if top else 1 + nes.program[at & (sizes.PROGRAM_SIZE - 1)]
            top, late = left, late_left
            continue
        is_test_of_bank = op == StackOp.IF_SWITCHED_IN
        top = _if_switched_in(nes, left, right) if is_test_of_bank else _combine(op, left, right)
        is_moving = looks_ahead and (left != late_left or right != late)
        late = _late_result(nes, op, left, late_left, right, late) if is_moving else top


@jit
def evaluate(nes: Nes, at: int) -> int:
    """Runs the expression that starts at `nes.program[at]`."""
    return _evaluate(nes, at, False)


@seldom
def is_steady(nes: Nes, at: int, cycles: int) -> bool:
    """Whether time alone changes no part of an expression's answer for so long."""
    nes.derived.depends_on, nes.derived.byte_count, nes.derived.look_ahead = 0, 0, cycles
    _evaluate(nes, at, True)
    return not nes.derived.depends_on & ANYTHING
