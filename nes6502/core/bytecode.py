"""The instruction set of the stack machine that tests conditions inside the core."""

from enum import IntEnum, auto


class Code(IntEnum):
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
    # What a watch saw.
    ADDRESS = auto()
    VALUE = auto()
    KIND = auto()
    # These replace the top value.
    PEEK = auto()
    PEEK_WORD = auto()
    ROM_OFFSET = auto()
    # These replace the top two.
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
