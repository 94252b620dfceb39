"""The instructions that a code/data log shows to have run."""

import re
from collections.abc import Iterator

from romkit.code_log import address_in, code_runs
from romkit.ines import Rom
from romkit.log_marks import CODE, DATA, JUMPED_TO, SAMPLE
from romkit.opcodes import OPCODES, Access, Opcode

ENDINGS = ("jmp", "rts", "rti", "brk", "jam")
_SKIPS = ("bit", "cmp", "nop")
_FIRST_VECTOR = 0xFFFA
SHORTEST_FILLER = 16
BLANKS = (0x00, 0xFF)  # the usual fillers
FILLER = re.compile(rb"(.)\1{%d,}+" % (SHORTEST_FILLER - 1), re.DOTALL)


class Log:
    """With no marks, it stands for a program that nobody has run."""

    def __init__(self, program: bytes, marks: bytes = b"", rom: Rom | None = None) -> None:
        self.marks = bytearray(marks[: len(program)].ljust(len(program), b"\0"))
        self.instructions: dict[int, Opcode] = {}
        self.entries: list[int] = []  # those that the one before did not lead to, or not always
        self._program = program
        if rom and marks:
            filler_ends = dict(self._filler_that_ran())
            for run in code_runs(marks, rom):
                self._decode(run, filler_ends)

    def is_only_data(self, offset: int) -> bool:
        return bool(self.marks[offset] & (DATA | SAMPLE)) and not self.marks[offset] & CODE

    def was_read(self, offset: int, reach: int) -> bool:
        return any(marks & DATA for marks in self.marks[offset : offset + reach])

    def may_have_run(self, offset: int) -> bool:
        """As an opcode. Some instructions may be there only to skip the one in their operand."""
        before = self.instructions.get(offset - 1)
        return offset in self.instructions or bool(
            before and before.size > 1 and before.mnemonic in _SKIPS
        )

    def _filler_that_ran(self) -> Iterator[tuple[int, int]]:
        """Each such byte, with the end of its filler."""
        for filler in FILLER.finditer(self._program):
            for offset in range(*filler.span()):
                if self.marks[offset] & CODE:
                    yield offset, filler.end()

    def _is_a_vector(self, offset: int) -> bool:
        """Only a crash runs into one that has been used."""
        marks = self.marks[offset]
        return bool(marks & DATA) and (address_in(marks, offset) or 0) >= _FIRST_VECTOR

    def _decode(self, run: range, filler_ends: dict[int, int]) -> None:
        offset, is_entry = run.start, True
        while offset < run.stop:
            opcode = OPCODES[self._program[offset]]
            if offset in filler_ends and _was_edited(opcode, offset, filler_ends[offset], run):
                stop = min(filler_ends[offset], run.stop)
                self.marks[offset:stop] = bytes(stop - offset)
                offset, is_entry = stop, True
                continue
            if offset + opcode.size > run.stop or self._is_a_vector(offset + opcode.size - 1):
                return
            self.instructions[offset] = opcode
            if is_entry or self.marks[offset] & JUMPED_TO:
                self.entries.append(offset)
            offset, is_entry = offset + opcode.size, opcode.mnemonic in ENDINGS


def _was_edited(opcode: Opcode, offset: int, filler_end: int, run: range) -> bool:
    """Whether what ran in a row of equal bytes was other code, which a person had put there."""
    if opcode.mnemonic == "brk":
        return run.stop > offset + 1
    # A real row of NOPs or shifts leads on to something else.
    return not opcode.official or (run.stop <= filler_end and opcode.access is not Access.CONTROL)
