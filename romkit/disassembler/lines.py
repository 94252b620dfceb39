"""Single lines of source: instructions, pointers, plain bytes and constants."""

import re
from collections.abc import Iterator

from romkit.assembler.instructions import has_short_form, is_spellable
from romkit.disassembler.image import MEMORY_SIZE, Image
from romkit.disassembler.names import Names
from romkit.disassembler.remarks import as_comment, placed, remark_lines
from romkit.disassembler.tracing import Trace
from romkit.instructions import OPERAND_FORMS, instruction_text
from romkit.opcodes import OPCODES, Mode

_ROW = 16
INDENT = " " * 8
_LONG_RUN = re.compile(rb"(.)\1{31,}+", re.DOTALL)


def statement(code: str, comment: str = "") -> str:
    return f"{INDENT}{code:<31} ; {comment}" if comment else INDENT + code


def data_lines(data: bytes, address: int) -> Iterator[str]:
    done = 0
    for run in _LONG_RUN.finditer(data):
        yield from _rows(data[done : run.start()], address + done)
        yield statement(f"dsb {len(run[0])}, ${run[0][0]:02X}", f"{address + run.start():04X}")
        done = run.end()
    yield from _rows(data[done:], address + done)


def _rows(data: bytes, address: int) -> Iterator[str]:
    for start in range(0, len(data), _ROW):
        yield statement(_hex(data[start : start + _ROW]), f"{address + start:04X}")


def _hex(data: bytes) -> str:
    return f"hex {data.hex(' ').upper()}"


def constant_lines(names: Names) -> Iterator[str]:
    """For after the program's lines have been made, since those add to the names."""
    homes = {address: names.elsewhere(address) for address in names.outside_comments}
    for address in sorted({*names.outside, *homes}):
        text, number = names.outside_comments.get(address, ""), _number(address)
        if address not in names.outside:
            yield from as_comment(remark_lines(f"{homes[address] or number}: {text}"))
            continue
        above, beside = placed(text)
        yield from above
        for name in names.outside[address]:
            yield remarked(f"{name:<15} = {number}", size_of(name, names), beside)
            beside = ""


def _number(address: int) -> str:
    return f"${address:0{2 if address < 0x100 else 4}X}"


def size_of(name: str, names: Names) -> str:
    return f"{names.sizes[name]:,} bytes" if name in names.sizes else ""


def remarked(definition: str, *remarks: str) -> str:
    text = "  ".join(filter(None, remarks))
    return f"{definition:<39} ; {text}" if text else definition


def plain_text(offset: int, image: Image) -> str:
    """The address and the instruction there, for a comment."""
    code, address = image.program[offset : offset + 3], image.address_of(offset)
    is_whole = len(code) >= OPCODES[code[0]].size
    return f"{address:04X}  {instruction_text(code, address, lambda _: '')}" if is_whole else ""


def skip_line(offset: int, image: Image) -> str:
    opcode = _hex(image.program[offset : offset + 1])
    return statement(opcode, f"{plain_text(offset, image)}, to skip the next")


def pointer_line(offset: int, trace: Trace, names: Names) -> str:
    address, target = trace.image.word_at(offset), trace.targets.get(offset)
    text = f"${address:04X}" if target is None else names.inside(target, address)
    return statement(f"dw {text}", f"{trace.image.address_of(offset):04X}")


def instruction_line(offset: int, trace: Trace, names: Names) -> str:
    opcode, address = trace.instructions[offset], trace.image.address_of(offset)
    code = trace.image.program[offset : offset + opcode.size]
    text = instruction_text(code, address, lambda _: "")
    if opcode.mode > Mode.IMMEDIATE:
        operand = OPERAND_FORMS[opcode.mode].format(_operand(offset, trace, names))
        text = f"{opcode.mnemonic} {operand}"
    reach = address + opcode.size + int.from_bytes(code[1:], "little", signed=True)
    wraps = opcode.mode is Mode.RELATIVE and not 0 <= reach < MEMORY_SIZE
    if wraps or not is_spellable(opcode):
        return statement(_hex(code), f"{address:04X}  {text}")
    return statement(text, f"{address:04X}")


def _operand(offset: int, trace: Trace, names: Names) -> str:
    opcode, address = trace.instructions[offset], trace.references.operand_at(offset)
    target = trace.targets.get(offset)
    if target is not None:
        text = names.inside(target, address)
    else:
        digits = 4 if opcode.mode >= Mode.RELATIVE else 2
        text = names.elsewhere(address) or f"${address:0{digits}X}"
    # In code that starts on the zero page, a label may lie there while the passes settle.
    lowest = address if target is None else min(address, trace.image.bank_at(target).address)
    return f"a:{text}" if lowest < 0x100 and has_short_form(opcode) else text
