"""Which place in the program an operand or a pointer means."""

from collections.abc import Callable
from enum import IntEnum

from romkit.disassembler.image import Image
from romkit.disassembler.log import Log
from romkit.instructions import operand_of
from romkit.opcodes import Access, Mode, Opcode
from romkit.symbol_files.banks import ROM_START

PAGE = 0x100


class Use(IntEnum):
    """How a place is reached. The greatest gives it its name."""

    DATA = 0
    JUMP = 1
    CALL = 2


def use_of(opcode: Opcode) -> Use:
    if opcode.mnemonic == "jsr":
        return Use.CALL
    jumps = opcode.mnemonic == "jmp" and opcode.mode is Mode.ABSOLUTE
    return Use.JUMP if jumps or opcode.access is Access.BRANCH else Use.DATA


def reach_of(opcode: Opcode) -> int:
    """How many bytes from its operand it may read."""
    return PAGE if opcode.mode in (Mode.ABSOLUTE_X, Mode.ABSOLUTE_Y) else 1


class References:
    def __init__(self, image: Image, log: Log) -> None:
        self._image, self._log = image, log

    def operand_at(self, offset: int) -> int:
        return operand_of(self._image.program[offset : offset + 3], self._image.address_of(offset))

    def target_of(self, offset: int, opcode: Opcode) -> int | None:
        """The place in the program that an instruction reads or goes to."""
        if opcode.mode < Mode.RELATIVE or (self._image.is_rom and opcode.access is Access.WRITE):
            return None
        address = self.operand_at(offset)
        if (target := self._image.locate(address, offset)) is not None:
            return target
        went_there = offset in self._log.instructions and opcode.access is not Access.BRANCH
        if use_of(opcode) > Use.DATA:
            return self._only_code_at(address, went_there)
        # A cartridge's RAM may take turns with its ROM, and the log does not see RAM.
        if opcode.access is Access.WRITE or (self._image.is_rom and address < ROM_START):
            return None
        reach = reach_of(opcode)
        return self._only_one_at(address, went_there, lambda at: self._log.was_read(at, reach))

    def pointee(self, offset: int) -> int | None:
        address = self._image.word_at(offset)
        target = self._image.locate(address, offset)
        return self._only_code_at(address, self.was_used(offset)) if target is None else target

    def was_used(self, pointer: int) -> bool:
        return self._log.was_read(pointer, 1) and self._log.was_read(pointer + 1, 1)

    def _only_code_at(self, address: int, went_there: bool) -> int | None:
        return self._only_one_at(address, went_there, self._log.may_have_run)

    def _only_one_at(
        self, address: int, went_there: bool, bears_marks: Callable[[int], bool]
    ) -> int | None:
        """The place in another bank, if the log leaves just one.

        What went there left its marks, so banks without them are ruled out. What never ran rules
        nothing out, so it needs an address that only one bank has had.
        """
        places = self._image.logged_at(address)
        marked = list(filter(bears_marks, places)) if went_there or len(places) == 1 else []
        return marked[0] if len(marked) == 1 else None
