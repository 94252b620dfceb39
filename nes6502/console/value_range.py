"""The least and the most that a compiled expression can give, whatever a machine holds."""

from itertools import product
from operator import add, ge, gt, le, lt, mul, sub
from typing import NamedTuple

from nes6502.console.console import Words
from nes6502.core.bytecode import StackOp


class Range(NamedTuple):
    least: int
    most: int


_ANY, _BYTE = Range(-(1 << 63), (1 << 63) - 1), Range(0, 0xFF)
_READS = {StackOp.PEEK: _BYTE, StackOp.PEEK_WORD: Range(0, 0xFFFF)}
# Each of these is at its extremes where its operands are.
_BY_CORNERS = {
    StackOp.ADD: add,
    StackOp.SUBTRACT: sub,
    StackOp.MULTIPLY: mul,
    StackOp.LESS: lt,
    StackOp.AT_MOST: le,
    StackOp.GREATER: gt,
    StackOp.AT_LEAST: ge,
}


def range_of(words: Words) -> Range:
    """It may be wider than the truth, but never narrower."""
    stacks: dict[int, list[Range]] = {0: []}  # at each place that is yet to be reached

    def reach(at: int, stack: list[Range]) -> None:
        pairs = zip(stack, stacks.get(at, stack), strict=True)
        stacks[at] = [Range(min(*one, *other), max(*one, *other)) for one, other in pairs]

    while True:
        stack = stacks.pop(at := min(stacks))  # skips only go forwards
        if (op := StackOp(words[at])) is StackOp.END:
            return stack[-1]
        if op is StackOp.CONSTANT:
            reach(at + 2, [*stack, Range(words[at + 1], words[at + 1])])
        elif op is StackOp.SKIP_IF_ZERO:
            test = stack.pop()
            if any(test):
                reach(at + 2, stack)
            if test.least <= 0 <= test.most:
                reach(at + 2 + words[at + 1], stack)
        elif op < StackOp.PEEK:
            reach(at + 1, [*stack, _BYTE if op < StackOp.PC else _ANY])
        elif op < StackOp.IF_SWITCHED_IN:
            reach(at + 1, [*stack[:-1], _READS.get(op, _ANY)])
        else:
            reach(at + 1, [*stack[:-2], _combined(op, *stack[-2:])])


def _combined(op: StackOp, left: Range, right: Range) -> Range:
    if op in _BY_CORNERS:
        values = [int(_BY_CORNERS[op](*corner)) for corner in product(left, right)]
        overflows = min(values) < _ANY.least or max(values) > _ANY.most
        return _ANY if overflows else Range(min(values), max(values))
    if op in (StackOp.EQUAL, StackOp.UNEQUAL):
        must_be = len({*left, *right}) == 1
        can_be = left.least <= right.most and right.least <= left.most
        return Range(must_be, can_be) if op is StackOp.EQUAL else Range(not can_be, not must_be)
    if op is StackOp.AND and (masks := [each.most for each in (left, right) if each.least >= 0]):
        return Range(0, min(masks))
    if op in (StackOp.OR, StackOp.XOR) and min(left.least, right.least) >= 0:
        return Range(0, (1 << max(left.most, right.most).bit_length()) - 1)
    return _ANY
