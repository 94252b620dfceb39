"""The lines of source for a traced program, and for plain bytes."""

import re
from collections.abc import Iterator

from romkit.assembler.instructions import has_short_form, is_spellable
from romkit.disassembler.image import MEMORY_SIZE, Bank
from romkit.disassembler.names import Names
from romkit.disassembler.tracing import Trace, Use
from romkit.instructions import OPERAND_FORMS, instruction_text
from romkit.opcodes import Mode, Opcode

_ROW = 16
_LONG_RUN = re.compile(rb"(.)\1{31,}+", re.DOTALL)


def statement(code: str, comment: str = "") -> str:
    return f"        {code:<31} ; {comment}" if comment else f"        {code}"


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


def bank_lines(bank: Bank, trace: Trace, names: Names) -> Iterator[str]:
    offset, end = bank.offset, bank.offset + bank.size
    last: Opcode | None = None
    while offset < end:
        opcode = trace.instructions.get(offset)
        name = names.places.get(offset)
        after_break = last is None or last.mnemonic in ("jmp", "rts", "rti")
        if (name and after_break) or (last and not opcode) or trace.uses.get(offset) is Use.CALL:
            yield ""
        if name:
            yield f"{name}:"
        if opcode or offset in trace.pointers:
            size = opcode.size if opcode else 2
            for inner in range(1, size):
                if offset + inner in names.places:
                    yield f"{names.places[offset + inner]} = $ + {inner}"
            yield (_instruction if opcode else _pointer)(offset, trace, names)
        else:
            size = _data_size(offset, end, trace, names)
            yield from data_lines(
                trace.image.program[offset : offset + size], bank.address_of(offset)
            )
        offset, last = offset + size, opcode


def _data_size(start: int, end: int, trace: Trace, names: Names) -> int:
    for offset in range(start + 1, end):
        if offset in trace.instructions or offset in trace.pointers or offset in names.places:
            return offset - start
    return end - start


def _pointer(offset: int, trace: Trace, names: Names) -> str:
    address = trace.image.word_at(offset)
    target = trace.image.locate(address, offset)
    text = f"${address:04X}" if target is None else names.inside(target, address)
    return statement(f"dw {text}", f"{trace.image.address_of(offset):04X}")


def _instruction(offset: int, trace: Trace, names: Names) -> str:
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
    opcode, address = trace.instructions[offset], trace.operand_at(offset)
    target = trace.target_of(offset, opcode)
    if target is not None:
        text = names.inside(target, address)
    else:
        digits = 4 if opcode.mode >= Mode.RELATIVE else 2
        text = names.elsewhere(address) or f"${address:0{digits}X}"
    # In code that starts on the zero page, a label may lie there while the passes settle.
    lowest = address if target is None else min(address, trace.image.bank_at(target).address)
    return f"a:{text}" if lowest < 0x100 and has_short_form(opcode) else text
