"""Finds a bank's free space, and the places that must not move when code is put in before them."""

import re
from collections.abc import Iterable, Iterator

from romkit.disassembler.image import Bank
from romkit.disassembler.log import BLANKS, FILLER, SHORTEST_FILLER
from romkit.disassembler.references import PAGE, reach_of
from romkit.disassembler.tracing import Trace
from romkit.log_marks import SAMPLE

_LONGEST_FOOTER = 64  # a title, a checksum or a stub for resets, with the vectors
_ALIGNMENT = 64  # which samples need
_UNUSED = re.compile(rb"\0{%d,}" % SHORTEST_FILLER)
_IS_SAMPLE = bytes(bool(marks & SAMPLE) for marks in range(0x100))


class Padding:
    def __init__(self, trace: Trace, noted: Iterable[range]) -> None:
        """`noted` are the bytes that have a name or a comment."""
        self._trace, self._image = trace, trace.image
        self._used = bytearray(map(max, trace.claimed, trace.log.marks))
        for span in (*noted, *self._tables_of_filler()):
            self._used[span.start : span.stop] = b"\1" * len(self._used[span.start : span.stop])

    def pads_in(self, bank: Bank) -> dict[int, int]:
        """The offset at which each starts, and its end. One with no bytes holds a place still."""
        samples = set(self._samples(bank))
        pads = {
            free.start: free.stop
            for free in self._unused(bank)
            if free.stop in samples or self._is_a_gap(free, bank)
        }
        pins = (*samples, *self._last_pins(bank))
        loose = (pin for pin in pins if pin > bank.offset and pin not in pads.values())
        return {pin: pin for pin in loose if self._trace.line_from(pin) == pin} | pads

    def runs_on(self, bank: Bank) -> bool:
        """Whether it and the next bank are one stretch, so that code can spill into that."""
        image = self._image
        if not (image.holds(bank.stop) and image.is_unbroken(bank.stop - 1, 2)):
            return False
        both_fixed = bank.fixed and image.bank_at(bank.stop).fixed
        return both_fixed or self._trace.line_from(bank.stop) > bank.stop

    def _tables_of_filler(self) -> Iterator[range]:
        """Nothing shows where they end, so they get all that an index can reach."""
        program = self._image.program
        for source, target in self._trace.targets.items():
            opcode = self._trace.instructions.get(source)
            if opcode and len(set(program[target : target + SHORTEST_FILLER])) == 1:
                yield range(target, target + reach_of(opcode))

    def _unused(self, bank: Bank) -> Iterator[range]:
        for filler in FILLER.finditer(self._image.program, bank.offset, bank.stop):
            for free in _UNUSED.finditer(self._used, *filler.span()):
                if self._image.is_unbroken(free.start(), len(free[0])):
                    yield range(*free.span())

    def _is_a_gap(self, free: range, bank: Bank) -> bool:
        """As against a blank stretch of some picture or table."""
        trace, is_long = self._trace, len(free) >= PAGE
        if free.stop == bank.stop or free.stop in trace.vectors:
            return True
        if self._image.program[free.start] not in BLANKS:
            return False
        if free.stop in trace.instructions:
            return is_long or bool(trace.claimed[free.start - 1]) or self._is_round(free.stop)
        return bank.stop - free.stop <= _LONGEST_FOOTER or (is_long and self._is_round(free.stop))

    def _is_round(self, offset: int) -> bool:
        return self._image.address_of(offset) % _ALIGNMENT == 0

    def _samples(self, bank: Bank) -> Iterator[int]:
        """The sound chip is given their addresses as plain numbers."""
        marks = self._trace.log.marks[bank.offset : bank.stop].translate(_IS_SAMPLE)
        for run in re.finditer(b"\1+", marks):
            if self._is_round(bank.offset + run.start()):
                yield bank.offset + run.start()

    def _last_pins(self, bank: Bank) -> Iterator[int]:
        """The vectors, and the bank's end unless they are at it."""
        vectors = [each for each in self._trace.vectors if bank.offset <= each < bank.stop]
        if vectors:
            yield min(vectors)
        if self._image.has_header and not (bank.stop - 2 in vectors or self.runs_on(bank)):
            yield bank.stop
