"""Lays out a bank's source: its lines in order, with their labels, comments and padding."""

from bisect import bisect_right
from collections.abc import Iterator

from romkit.disassembler.image import Bank
from romkit.disassembler.lines import (
    INDENT,
    data_lines,
    instruction_line,
    plain_text,
    pointer_line,
    remarked,
    size_of,
    skip_line,
    statement,
)
from romkit.disassembler.names import Names
from romkit.disassembler.padding import Padding
from romkit.disassembler.references import Use
from romkit.disassembler.remarks import as_comment, placed, remark_lines
from romkit.disassembler.tracing import Trace
from romkit.opcodes import Opcode

_USUAL_FILLER = 0xFF


class Writer:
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
            ends_code = last and not opcode and offset not in self._trace.skips
            if (offset in self.names.places and after_break) or ends_code or is_called:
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
        above, beside = placed(names.comments.get(offset, ""), "" if labels else INDENT)
        yield from above
        yield from (remarked(f"{name}:", size_of(name, names)) for name in labels)
        if offset in self._trace.instructions or offset in self._trace.pointers:
            for inner in range(offset + 1, stop):
                yield from self._inner(inner, offset)
            write = instruction_line if offset in self._trace.instructions else pointer_line
            rows = iter([write(offset, self._trace, names)])
        elif offset in self._trace.skips:
            rows = iter([skip_line(offset, self.image)])
        else:
            rows = data_lines(self.image.program[offset:stop], address)
        yield f"{next(rows)}  {beside}".rstrip()
        yield from rows

    def _inner(self, offset: int, start: int) -> Iterator[str]:
        """For a byte in the middle of a line."""
        address = self.image.address_of(offset)
        if text := self.names.comments.get(offset):
            yield from as_comment(remark_lines(f"{address:04X}: {text}"), INDENT)
        hidden = plain_text(offset, self.image) if self._trace.is_jumped_to(offset) else ""
        for name in self.names.places.get(offset, []):
            yield remarked(f"{name} = $ + {offset - start}", hidden)

    def _move(self, offset: int) -> Iterator[str]:
        """By a distance, so that the bank keeps its size if code is put in above."""
        address = self.image.address_of(offset)
        shift = address - self.image.address_of(offset - 1) - 1
        yield ""
        yield statement(f"base $ {'+-'[shift < 0]} ${abs(shift):X}", f"on from ${address:04X}")

    def _free_space(self, start: int, stop: int) -> Iterator[str]:
        address, size = self.image.address_of(start), stop - start
        pad = f"pad ${address + size:04X}, ${self.image.program[start]:02X}"
        yield from ("", statement(pad, f"{address:04X}  {size:,} bytes free"))

    def _pin(self, offset: int, is_first: bool) -> Iterator[str]:
        """Keeps what follows in its place, where there is no free space to give way."""
        end = f"${self.image.address_of(offset - 1) + 1:04X}"
        yield ""
        if is_first:  # asm6f's own error would say only that a value is out of range
            yield statement(f"if $ > {end}")
            yield statement(f'error "no free space before {end}: take out as much as you put in"')
            yield statement("endif")
        yield statement(f"pad {end}, ${_USUAL_FILLER:02X}")
