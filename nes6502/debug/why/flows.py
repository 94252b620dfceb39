"""Which bits of its inputs an instruction makes each of its results from.

A place is a register (a, x, y, s), a flag (n, v, d, i, z, c), or m for the operand.
"""

from functools import cache
from typing import NamedTuple

from romkit.opcodes import OPCODES, Access, Mode, Opcode

FLAG_BITS = {"n": 0x80, "v": 0x40, "d": 0x08, "i": 0x04, "z": 0x02, "c": 0x01}
INDEXES = {
    **dict.fromkeys((Mode.ZERO_PAGE_X, Mode.ABSOLUTE_X, Mode.INDIRECT_X), "x"),
    **dict.fromkeys((Mode.ZERO_PAGE_Y, Mode.ABSOLUTE_Y, Mode.INDIRECT_Y), "y"),
}

# Each part is "results = operation inputs", and the parts of an instruction run in order.
_OFFICIAL = {
    "lda pla": "anz = copy m",
    "ldx": "xnz = copy m",
    "ldy": "ynz = copy m",
    "sta pha": "m = copy a",
    "stx": "m = copy x",
    "sty": "m = copy y",
    "tax": "xnz = copy a",
    "tay": "ynz = copy a",
    "txa": "anz = copy x",
    "tya": "anz = copy y",
    "tsx": "xnz = copy s",
    "txs": "s = copy x",
    "and": "anz = and am",
    "ora": "anz = or am",
    "eor": "anz = copy am",
    "bit": "z = and am; nv = unpack m",
    "adc sbc": "anzcv = add amc",
    "cmp": "nzc = add am",
    "cpx": "nzc = add xm",
    "cpy": "nzc = add ym",
    "inc dec": "mnz = add m",
    "inx dex": "xnz = add x",
    "iny dey": "ynz = add y",
    "asl": "mnzc = left m",
    "rol": "mnzc = left mc",
    "lsr": "mnzc = right m",
    "ror": "mnzc = right mc",
    "php": "m = pack nvdizc",
    "brk": "m = pack nvdizc; i = copy",
    "plp rti": "nvdizc = unpack m",
    "clc sec": "c = copy",
    "cli sei": "i = copy",
    "cld sed": "d = copy",
    "clv": "v = copy",
    "jsr": "m = copy",
}
_EFFECTS = {name: parts for names, parts in _OFFICIAL.items() for name in names.split()}
_EFFECTS |= {
    name: "; ".join(_EFFECTS.get(part, part) for part in parts.split(", "))
    for name, parts in {
        "slo": "asl, ora",
        "rla": "rol, and",
        "sre": "lsr, eor",
        "rra": "ror, adc",
        "dcp": "dec, cmp",
        "isc": "inc, sbc",
        "lax": "lda, tax",
        "sax": "m = and ax",
        "anc": "and, c = mix a",
        "alr": "and, anzc = right a",
        "arr": "anzcv = mix amc",
        "axs": "x = and ax, xnzc = add xm",
        "las": "axsnz = copy sm",
        "xaa": "anz = copy axm",
        # These also mix in their address, and so its index.
        "ahx": "m = mix axy",
        "shx shy": "m = mix xy",
        "tas": "s = and ax, m = mix axy",
    }.items()
    for name in name.split()
}
_MOVE_THE_STACK = ("jsr", "rts", "rti", "brk")
_BRANCH_FLAGS = "nvcz"  # by the opcode's top two bits


class _Part(NamedTuple):
    results: str
    operation: str
    inputs: str


@cache
def _parts(code: int) -> list[_Part]:
    opcode, parts = OPCODES[code], []
    for text in filter(None, _EFFECTS.get(opcode.mnemonic, "").split("; ")):
        results, _, operation, *inputs = text.split()
        operand = "a" if opcode.mode is Mode.ACCUMULATOR else "m"
        parts.append(
            _Part(results.replace("m", operand), operation, "".join(inputs).replace("m", operand))
        )
    if opcode.access in (Access.PUSH, Access.PULL) or opcode.mnemonic in _MOVE_THE_STACK:
        parts.append(_Part("s", "add", "s"))
    return parts


@cache
def opcodes_that_set(place: str) -> bytes:
    """A 1 for each."""
    return bytes(any(place in part.results for part in _parts(code)) for code in range(0x100))


def held_in(place: str, registers: dict[str, int]) -> int:
    return int(registers["p"] & FLAG_BITS[place] != 0) if place in FLAG_BITS else registers[place]


def flag_tested_by(branch: Opcode) -> str:
    return _BRANCH_FLAGS[branch.code >> 6]


@cache
def inputs_of(
    code: int, place: str, bits: int, immediate: int | None, is_decimal: bool
) -> dict[str, int]:
    """The bits of each place before the instruction that made these bits of one after it."""
    wanted = {place: bits}
    for part in reversed(_parts(code)):
        made = {each: wanted.pop(each) for each in part.results if each in wanted}
        if is_decimal and part.operation == "add" and "c" in part.inputs:
            part = part._replace(operation="mix")
        for each in part.inputs if made else ():
            if needed := _bits_needed(part, each, made, immediate):
                wanted[each] = wanted.get(each, 0) | needed
    return wanted


def _bits_needed(part: _Part, source: str, made: dict[str, int], immediate: int | None) -> int:
    """A flag has the one bit 1."""
    operation, is_flag = part.operation, source in FLAG_BITS
    if operation == "unpack":
        return sum(FLAG_BITS[flag] for flag in made)
    if operation == "pack":
        return bool(made["m"] & FLAG_BITS[source])
    result, carries = 0, "c" in made or "v" in made
    for place, bits in made.items():
        result |= {"n": 0x80, "z": 0xFF, "c": 0, "v": 0}.get(place, bits)
    if operation == "left":
        return result & 1 if is_flag else result >> 1 | 0x80 * carries
    if operation == "right":
        return result >> 7 if is_flag else (result << 1) & 0xFF | carries
    if operation in ("add", "mix"):
        is_whole = carries or operation == "mix"
        return 1 if is_flag else 0xFF if is_whole else (1 << result.bit_length()) - 1
    if operation != "copy" and immediate is not None and source != "m" and "m" in part.inputs:
        return result & (immediate if operation == "and" else ~immediate)
    return result
