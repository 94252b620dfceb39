"""Compiles expressions for the core, which tests them without a return to Python."""

from collections.abc import Mapping
from functools import lru_cache

from nes6502.core.bytecode import Code
from romkit import expressions
from romkit.errors import Error
from romkit.expressions import Binary, Choice, ExpressionError, Name, Node, Number, Peek, Unary
from romkit.suggest import did_you_mean


def constant(value: int) -> list[int]:
    return [Code.CONSTANT, value]


def choose(test: list[int], then: list[int], otherwise: list[int]) -> list[int]:
    skip_otherwise = [*constant(0), Code.SKIP_IF_ZERO, len(otherwise)]
    then = [*then, *skip_otherwise]
    return [*test, Code.SKIP_IF_ZERO, len(then), *then, *otherwise]


_VARIABLES: dict[str, list[int]] = {
    **{name: [Code[name.upper()]] for name in ("a", "x", "y", "s", "p", "pc", "frame", "cycles")},
    "sp": [Code.S],
    **{
        name: [Code.P, *constant(bit), Code.SHIFT_RIGHT, *constant(1), Code.AND]
        for name, bit in {"p.c": 0, "p.z": 1, "p.i": 2, "p.d": 3, "p.v": 6, "p.n": 7}.items()
    },
}
_WATCH_VARIABLES: dict[str, list[int]] = {
    **_VARIABLES,
    "address": [Code.ADDRESS],
    "value": [Code.VALUE],
}
_UNARY = {
    "-": [*constant(-1), Code.MULTIPLY],
    "~": [*constant(-1), Code.XOR],
    "!": [*constant(0), Code.EQUAL],
    "<": [*constant(0xFF), Code.AND],
    ">": [*constant(8), Code.SHIFT_RIGHT, *constant(0xFF), Code.AND],
}
_BINARY = {
    "+": Code.ADD,
    "-": Code.SUBTRACT,
    "*": Code.MULTIPLY,
    "/": Code.DIVIDE,
    "%": Code.REMAINDER,
    "<<": Code.SHIFT_LEFT,
    ">>": Code.SHIFT_RIGHT,
    "&": Code.AND,
    "|": Code.OR,
    "^": Code.XOR,
    "==": Code.EQUAL,
    "!=": Code.UNEQUAL,
    "<": Code.LESS,
    "<=": Code.AT_MOST,
    ">": Code.GREATER,
    ">=": Code.AT_LEAST,
}
_parse = lru_cache(maxsize=1024)(expressions.parse)


def compile_expression(
    text: str, symbols: Mapping[str, int], *, is_address: bool = False, in_watch: bool = False
) -> list[int]:
    """The core's code for `text`. `in_watch` adds the `address` and `value` of an access.

    Where a symbol is spelled like a register, an address means the symbol: `[x]` reads a
    variable named x, and a bare `x` is the register.
    """
    if not isinstance(text, str):
        raise Error(f"a condition is text such as '[Lives] > 3', not {type(text).__name__}")
    variables = _WATCH_VARIABLES if in_watch else _VARIABLES

    def name(node: Name, is_address: bool) -> list[int]:
        variable = variables.get(node.name.lower())
        if node.name in symbols and (is_address or node.name not in variables):
            return emit(Number(symbols[node.name]), is_address)
        if variable:
            return variable
        hint = did_you_mean(node.name, [*symbols, *variables])
        raise ExpressionError(f"unknown symbol {node.name!r}{hint}", node.start, node.end)

    def emit(node: Node, is_address: bool) -> list[int]:
        match node:
            case Number(value):
                if abs(value) >= 1 << 63:
                    raise ExpressionError(f"{value} does not fit in 64 bits")
                return constant(value)
            case Name():
                return name(node, is_address)
            case Peek(size, address):
                return [*emit(address, True), Code.PEEK if size == 1 else Code.PEEK_WORD]
            case Unary(op, operand):
                return [*emit(operand, is_address), *_UNARY[op]]
            case Choice():
                return choose(*(emit(part, is_address) for part in node))
            case Binary(op, left, right):
                if op in "/%" and right == Number(0):
                    raise ExpressionError(f"division by zero in {text!r}")
                first, second = emit(left, is_address), emit(right, is_address)
                if op in _BINARY:
                    return [*first, *second, _BINARY[op]]
                truth = [*second, *constant(0), Code.UNEQUAL]
                return choose(
                    first, *((truth, constant(0)) if op == "&&" else (constant(1), truth))
                )

    return [*emit(_parse(text), is_address), Code.END]
