"""The directives that lay down bytes."""

import re
from functools import lru_cache

from romkit.assembler.state import Handler, Pass
from romkit.assembler.syntax import QUOTED, Fault, Operand, Statement, read_list, read_operand
from romkit.errors import Error
from romkit.expressions import Asm6Parser, Binary, Node, Number, Unary, parse_number
from romkit.files import encode

_STRING = re.compile(QUOTED)
_ESCAPE = re.compile(r"\\(.)")
_PLAIN_NUMBERS = re.compile(r"[\s,$%0-9A-Fa-f]+")
_HEX_PAIR = re.compile(r"([0-9A-Fa-f]{1,2})|[^\s:]")
_FILE_NAME = re.compile(r'"([^"]*)"?|[^,\s]+')

_table_entry = lru_cache(maxsize=2048)(parse_number)


def _read_bytes(statement: Statement) -> bytes | list[Operand]:
    if _PLAIN_NUMBERS.fullmatch(statement.rest):  # most lines of most projects
        try:
            return bytes(map(_table_entry, statement.rest.split(",")))
        except (Error, ValueError):
            pass  # the full parser reads it, or says what is wrong
    parser = statement.parser()
    operands: list[Operand] = []
    while True:
        string = _STRING.match(statement.code, parser.skip_blanks())
        operands += _read_string(parser, string) if string else [read_operand(parser)]
        if not parser.accept(","):
            parser.finish()
            return operands


def _read_string(parser: Asm6Parser, string: re.Match[str]) -> list[Operand]:
    """One operand for each letter, so that `"ABC"-"A"+10` shifts them all."""
    start, end = string.span()
    if _ESCAPE.sub("", string[0]).count(string[0][0]) != 2:
        raise Fault("this string has no closing quote", start, end)
    # A 0 in place of the closing quote stands for each letter in turn.
    tail = Asm6Parser(f"{parser.text[: end - 1]}0{parser.text[end:]}", end - 1)
    shift = tail.expression()
    parser.position = tail.position
    return [
        Operand(_shifted(letter, shift), start, tail.position)
        for letter in encode(_ESCAPE.sub(r"\1", string[0][1:-1]))
    ]


def _shifted(letter: int, shift: Node) -> Node:
    def put_in(node: Node) -> Node:
        return node._replace(left=put_in(node.left)) if type(node) is Binary else Number(letter)

    return Unary("<", put_in(shift)) if type(shift) is Binary else Number(letter)


def _emit_each(state: Pass, operands: list[Operand], size: int, lowest: int, what: str) -> None:
    start, data, mask = state.address, bytearray(), (1 << (8 * size)) - 1
    for operand in operands:
        data += (state.bounded(operand, lowest, mask, what) & mask).to_bytes(size, "little")
        state.address += size  # `$` is the address of the item that it stands in
    state.address = start
    state.emit(bytes(data))


def _db(state: Pass, statement: Statement) -> None:
    operands = statement.operands(_read_bytes)
    if isinstance(operands, bytes):
        state.emit(operands)
    else:
        _emit_each(state, operands, 1, -0x80, "a byte")


def _dw(state: Pass, statement: Statement) -> None:
    _emit_each(state, statement.operands(read_list), 2, -0x10000, "a word")


def _read_halves(statement: Statement) -> list[Operand]:
    op = "<" if statement.keyword == "dl" else ">"
    return [operand._replace(node=Unary(op, operand.node)) for operand in read_list(statement)]


def _halves(state: Pass, statement: Statement) -> None:
    _emit_each(state, statement.operands(_read_halves), 1, 0, "a byte")


def _read_hex(statement: Statement) -> bytes:
    if not statement.rest:
        raise statement.fault_in_word("hex needs some digits")
    data = bytearray()
    for pair in _HEX_PAIR.finditer(statement.code, statement.start):
        if not pair[1]:
            raise Fault(f"{pair[0]!r} is not a hex digit", *pair.span())
        data.append(int(pair[1], 16))
    return bytes(data)


def _read_incbin(statement: Statement) -> tuple[str, int, list[Operand]]:
    name = _FILE_NAME.match(statement.code, statement.start)
    if not name:
        raise statement.fault_in_word("incbin needs a file name")
    parser = Asm6Parser(statement.code, name.end())
    bounds: list[Operand] = []
    while len(bounds) < 2 and parser.accept(","):
        bounds.append(read_operand(parser))
    parser.finish()
    return name[1] or name[0], name.end(), bounds


def _incbin(state: Pass, statement: Statement) -> None:
    name, end, bounds = statement.operands(_read_incbin)
    try:
        data = state.sources.binary(state.sources.find(name, state.line.path))
    except Error as error:
        raise Fault(str(error), statement.start, end) from None
    if bounds:
        data = data[state.bounded(bounds[0], 0, len(data), f"an offset into {name}") :]
    if bounds[1:]:
        data = data[: state.bounded(bounds[1], 0, len(data), f"what is left of {name}")]
    state.emit(data)


HANDLERS: dict[str, Handler] = {
    "db": _db,
    "dw": _dw,
    "dl": _halves,
    "dh": _halves,
    "hex": lambda state, statement: state.emit(statement.operands(_read_hex)),
    "incbin": _incbin,
}
