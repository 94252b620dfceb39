"""The instruction set of the stack machine that tests conditions inside the core."""

from enum import IntEnum, auto

# An address in a switched bank has a tag added, far above its own bits: the distance from the
# address to its offset, made positive, then the 8 KiB slot at which the bank ends.
TAG_SHIFT = 40
DISTANCE_BIAS = 0x10000


def bank_tag(distance: int, end: int) -> int:
    return (((distance + DISTANCE_BIAS) << 3) | ((end - 1) >> 13)) << TAG_SHIFT


class StackOp(IntEnum):
    END = 0
    # These two take the next word as their argument.
    CONSTANT = auto()
    SKIP_IF_ZERO = auto()  # pops a value, and skips that many words if it is zero
    # Values.
    A = auto()
    X = auto()
    Y = auto()
    S = auto()
    P = auto()
    PC = auto()
    FRAME = auto()
    CYCLES = auto()
    BEAM = auto()  # dots since the start of line 0
    # What a watch saw.
    ADDRESS = auto()
    VALUE = auto()
    CELL = auto()
    KIND = auto()
    # These replace the top value.
    PEEK = auto()
    PEEK_WORD = auto()
    OFFSET = auto()  # of what the CPU finds at an address
    OFFSET_IN_BANK = auto()  # of an address that is long or has a bank's tag, or NO_OFFSET
    VIDEO_CELL = auto()  # that an address of the PPU's leads to
    # These replace the top two.
    IF_SWITCHED_IN = auto()  # an address without its tag or, if its bank is out, the other value
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    LESS = auto()
    AT_MOST = auto()
    GREATER = auto()
    AT_LEAST = auto()
