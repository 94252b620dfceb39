"""The lines of source for a traced program, and for plain bytes."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from romkit.assembler.instructions import has_short_form, is_spellable
from romkit.disassembler.image import MEMORY_SIZE, Bank
from romkit.disassembler.names import Names
from romkit.disassembler.padding import Padding
from romkit.disassembler.remarks import as_comment, placed, remark_lines
from romkit.disassembler.tracing import Trace, Use
from romkit.instructions import OPERAND_FORMS, instruction_text
from romkit.opcodes import OPCODES, Mode, Opcode

_ROW = 16
_INDENT = " " * 8
_USUAL_FILLER = 0xFF
_LONG_RUN = re.compile(rb"(.)\1{31,}+", re.DOTALL)


def statement(code: str, comment: str = "") -> str:
    return f"{_INDENT}{code:<31} ; {comment}" if comment else _INDENT + code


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
            yield _remarked(f"{name:<15} = {number}", _size_of(name, names), beside)
            beside = ""


def _number(address: int) -> str:
    return f"${address:0{2 if address < 0x100 else 4}X}"


def _size_of(name: str, names: Names) -> str:
    return f"{names.sizes[name]:,} bytes" if name in names.sizes else ""


def _remarked(definition: str, *remarks: str) -> str:
    text = "  ".join(filter(None, remarks))
    return f"{definition:<39} ; {text}" if text else definition


class Program:
    """Writes the banks of a traced program."""

    def __init__(self, trace: Trace, names: Names) -> None:
        self.image, self.names, self._trace = trace.image, names, trace
        self._padding = Padding(trace, names.spans())
        range_ends = (span.stop for span in names.spans() if len(span) > 1)
        self._breaks = sorted(
            {*trace.instructions, *trace.pointers, *names.places, *names.comments}
            | {*self.image.starts, *range_ends, len(self.image.program)}
        )

    def continues(self, bank: Bank) -> bool:
        """Whether it takes its address from the bank before it."""
        before = bank.offset - 1
        return self.image.holds(before) and self._padding.runs_on(self.image.bank_at(before))

    def lines(self, bank: Bank) -> Iterator[str]:
        pads = self._padding.pads_in(bank)
        pad_starts = sorted({*pads, bank.stop})
        offset = self._trace.line_from(bank.offset)
        last: Opcode | None = None
        while offset < bank.stop:
            if pads.get(offset) == offset:
                yield from self._pin(offset, is_first=offset == pad_starts[0])
            if offset > bank.offset and not self.image.is_unbroken(offset - 1, 2):
                yield from self._move(offset)
            if pads.get(offset, offset) > offset:
                yield from self._free_space(offset, pads[offset])
                offset, last = pads[offset], None
                continue
            opcode = self._trace.instructions.get(offset)
            after_break = last is None or last.mnemonic in ("jmp", "rts", "rti")
            is_called = self._trace.uses.get(offset) is Use.CALL
            if (offset in self.names.places and after_break) or (last and not opcode) or is_called:
                yield ""
            if opcode or offset in self._trace.pointers:
                stop = offset + (opcode.size if opcode else 2)
            else:
                stop = min(each[bisect_right(each, offset)] for each in (self._breaks, pad_starts))
            yield from self._item(offset, stop)
            offset, last = stop, opcode
        if bank.stop in pads:
            yield from self._pin(bank.stop, is_first=len(pads) == 1)

    def _item(self, offset: int, stop: int) -> Iterator[str]:
        """An instruction, a pointer or some data, with its names and comments."""
        names, address = self.names, self.image.address_of(offset)
        labels = names.places.get(offset, [])
        above, beside = placed(names.comments.get(offset, ""), "" if labels else _INDENT)
        yield from above
        yield from (_remarked(f"{name}:", _size_of(name, names)) for name in labels)
        if offset in self._trace.instructions or offset in self._trace.pointers:
            for inner in range(offset + 1, stop):
                yield from self._inner(inner, offset)
            write = _instruction if offset in self._trace.instructions else _pointer
            rows = iter([write(offset, self._trace, names)])
        else:
            rows = data_lines(self.image.program[offset:stop], address)
        yield f"{next(rows)}  {beside}".rstrip()
        yield from rows

    def _inner(self, offset: int, start: int) -> Iterator[str]:
        """For a byte in the middle of a line."""
        address = self.image.address_of(offset)
        if text := self.names.comments.get(offset):
            yield from as_comment(remark_lines(f"{address:04X}: {text}"), _INDENT)
        code, hidden = self.image.program[offset : offset + 3], ""
        if self._trace.is_jumped_to(offset) and len(code) >= OPCODES[code[0]].size:
            hidden = f"{address:04X}  {instruction_text(code, address, lambda _: '')}"
        for name in self.names.places.get(offset, []):
            yield _remarked(f"{name} = $ + {offset - start}", hidden)

    def _move(self, offset: int) -> Iterator[str]:
        """By a distance, so that the bank keeps its size if code is put in above."""
        address = self.image.address_of(offset)
        shift = address - self.image.address_of(offset - 1) - 1
        yield ""
        yield statement(f"base $ {'+-'[shift < 0]} ${abs(shift):X}", f"on from ${address:04X}")

    def _free_space(self, start: int, stop: int) -> Iterator[str]:
        address, size, filler = (
            self.image.address_of(start),
            stop - start,
            self.image.program[start],
        )
        yield ""
        yield statement(
            f"pad ${address + size:04X}, ${filler:02X}", f"{address:04X}  {size:,} bytes free"
        )

    def _pin(self, offset: int, is_first: bool) -> Iterator[str]:
        """Keeps what follows in its place, where there is no free space to give way."""
        end = f"${self.image.address_of(offset - 1) + 1:04X}"
        yield ""
        if is_first:  # asm6f's own error would say only that a value is out of range
            yield statement(f"if $ > {end}")
            yield statement(f'error "no free space before {end}: take out as much as you put in"')
            yield statement("endif")
        yield statement(f"pad {end}, ${_USUAL_FILLER:02X}")


def _pointer(offset: int, trace: Trace, names: Names) -> str:
    address, target = trace.image.word_at(offset), trace.targets.get(offset)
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
    target = trace.targets.get(offset)
    if target is not None:
        text = names.inside(target, address)
    else:
        digits = 4 if opcode.mode >= Mode.RELATIVE else 2
        text = names.elsewhere(address) or f"${address:0{digits}X}"
    # In code that starts on the zero page, a label may lie there while the passes settle.
    lowest = address if target is None else min(address, trace.image.bank_at(target).address)
    return f"a:{text}" if lowest < 0x100 and has_short_form(opcode) else text
