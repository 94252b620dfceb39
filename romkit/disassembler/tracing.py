"""Follows the flow of control to tell code from data."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from romkit import bios
from romkit.disassembler.image import Image
from romkit.disassembler.log import BLANKS, ENDINGS, SHORTEST_FILLER, Log
from romkit.disassembler.references import PAGE, References, Use, reach_of, use_of
from romkit.opcodes import OPCODES, Access, Mode, Opcode

_BLANK_ROWS = tuple(bytes([blank]) * SHORTEST_FILLER for blank in BLANKS)
_JUMP_ENGINE = bios.CALLS["JumpEngine"]
_LONGEST_DISPATCHER = 24
_INSTRUCTIONS_JUDGED = 48


class Trace:
    """What is known of a program. Its instructions and pointers never overlap."""

    def __init__(self, image: Image, log: Log) -> None:
        self.image, self.log, self.references = image, log, References(image, log)
        self.instructions: dict[int, Opcode] = {}
        self.pointers: set[int] = set()
        self.skips: set[int] = set()  # each BIT whose operand is an instruction of its own
        self.targets: dict[int, int] = {}  # the places that they refer to
        self.uses: dict[int, Use] = {}
        self.vectors: list[int] = []
        self.vector_names: dict[int, str] = {}
        self.claimed = bytearray(len(image.program))
        self._vouched: set[int] = set()  # logged as data, but code by a person's word
        self._waiting: deque[int] = deque()
        self._tables: deque[int] = deque()  # where each jump table would have its next pointer
        self._take_log()

    def follow_entry(self, entry: int) -> None:
        """A person knows better than the log, since code can be read too, as by a checksum."""
        offset = entry
        while self.image.holds(offset) and self.log.is_only_data(offset):
            self._vouched.add(offset)
            offset += 1
        self.follow(entry)

    def follow_vectors(self) -> None:
        for bank in reversed(self.image.banks):
            if bank.offset_of(self.image.vectors["NMI"]) is None and not bank.fixed:
                continue
            for name, address in self.image.vectors.items():
                offset = bank.offset_of(address)
                offset = self.image.locate(address, bank.offset) if offset is None else offset
                if offset is not None and self._claim(offset, 2):
                    self.vectors.append(offset)
                    target = self._point(offset, Use.JUMP)
                    if target is not None:
                        self.vector_names.setdefault(target, name)
                    self._go_on()
        self._go_on()

    def follow(self, entry: int) -> None:
        self._reach(entry, Use.JUMP)
        self._go_on()

    def guess(self, offsets: Iterable[int]) -> None:
        """Follow those that look like code, and that no code reads as data."""
        for offset in offsets:
            if offset not in self.uses and self._looks_like_code(offset):
                self.follow(offset)

    def settle_reads(self) -> None:
        """Mends those that would go wrong if code were put in, now that all the code is known."""
        for source, target in list(self.targets.items()):
            if not ((opcode := self.instructions.get(source)) and opcode.uses_memory):
                continue
            if self.is_jumped_to(source + 1):  # as a BIT's operand may be: it is no address
                del self.targets[source]
            elif reach_of(opcode) > 1 and (table := self._table_just_after(target)) is not None:
                self.targets[source] = table
                self._reach(table, Use.DATA)
        read = set(self.targets.values())
        self.uses = {at: use for at, use in self.uses.items() if use > Use.DATA or at in read}

    def is_jumped_to(self, offset: int) -> bool:
        return self.uses.get(offset, Use.DATA) > Use.DATA

    def line_from(self, offset: int) -> int:
        """The first offset from here that is not in the middle of an instruction or a pointer."""
        while (
            offset < len(self.claimed)
            and self.claimed[offset]
            and offset not in self.instructions
            and offset not in self.pointers
        ):
            offset += 1
        return offset

    def _table_just_after(self, offset: int) -> int | None:
        """An index that starts at 1 or 2 puts the operand in the code before its table."""
        table = self.line_from(offset + 1)
        is_in_code = self.claimed[offset] and not {offset, offset - 1} & self.pointers
        is_data = self.image.is_unbroken(offset, table - offset + 1) and not self.claimed[table]
        return table if is_in_code and is_data and not self.log.was_read(offset, 1) else None

    def _take_log(self) -> None:
        """All that ran is claimed first, so that no guess gets there before it."""
        for offset, opcode in self.log.instructions.items():
            if self._claim(offset, opcode.size):
                self.instructions[offset] = opcode
        for offset in filter(self.instructions.__contains__, self.log.entries):
            self._reach(offset, Use.JUMP)
        for offset, opcode in self.instructions.items():
            if self._note(offset, opcode) and (after := self._after(offset, opcode)) is not None:
                self._waiting.append(after)

    def _go_on(self) -> None:
        while self._waiting or self._tables:
            if self._waiting:
                self._walk(self._waiting.popleft())
            else:  # last, since only the code after a table shows where it ends
                self._extend_table(self._tables.popleft())

    def _after(self, offset: int, opcode: Opcode) -> int | None:
        """The instruction that runs next if no branch is taken."""
        after = offset + opcode.size
        goes_on = opcode.mnemonic not in ENDINGS and self._is_in_sight(after, offset)
        return after if goes_on else None

    def _is_in_sight(self, offset: int, start: int) -> bool:
        """Whether counting up from the start is sure to lead there."""
        return self.image.locate(self.image.address_of(start) + offset - start, start) == offset

    def _straight_from(self, offset: int) -> Iterator[tuple[int, Opcode]]:
        at: int | None = offset
        while at is not None:
            opcode = OPCODES[self.image.program[at]]
            if not self._is_in_sight(at + opcode.size - 1, at):
                return
            yield at, opcode
            at = self._after(at, opcode)

    def _walk(self, start: int) -> None:
        may_be_astray = True
        for offset, opcode in self._straight_from(start):
            is_blank = self.image.program.startswith(_BLANK_ROWS, offset)
            if is_blank or (may_be_astray and self._is_astray(offset)):
                return
            if not self._claim(offset, opcode.size):
                is_free = not self.claimed[offset]
                if is_free and opcode.mnemonic == "bit" and offset + 1 in self.instructions:
                    self.skips.add(offset)
                return
            self.instructions[offset] = opcode
            if not self._note(offset, opcode):
                return
            may_be_astray = opcode.may_jump

    def _is_astray(self, start: int) -> bool:
        """Whether the log speaks against the bytes from here to the next branch, jump or call.

        A branch may be always taken, and a call may never return, so what follows may be a table.
        """
        is_doubtful = bool(self.log.instructions) and not self.is_jumped_to(start)
        for offset, opcode in self._straight_from(start):
            if self.claimed[offset]:
                break
            if self._has_data(offset, opcode.size) or (is_doubtful and opcode.is_odd):
                return True
            if opcode.may_jump:
                break
        return False

    def _has_data(self, offset: int, size: int) -> bool:
        return any(
            self.log.is_only_data(at) and at not in self._vouched
            for at in range(offset, offset + size)
        )

    def _note(self, offset: int, opcode: Opcode) -> bool:
        """Notes where an instruction leads. False if pointers follow it, in place of the next."""
        target = self.references.target_of(offset, opcode)
        if target is not None:
            self.targets[offset] = target
            self._reach(target, use_of(opcode))
            if opcode.mnemonic == "jsr" and self._dispatches(target):
                self._tables.append(offset + opcode.size)
                return False
        elif self._has_arguments(offset, opcode):
            self._pass_arguments(offset)
            return False
        return True

    def _has_arguments(self, offset: int, opcode: Opcode) -> bool:
        """Whether it calls a BIOS with pointers, or a table, in place of the next instruction."""
        call = self.references.operand_at(offset) if opcode.mnemonic == "jsr" else 0
        return call in self.image.calls and (call in bios.POINTERS or call == _JUMP_ENGINE)

    def _pass_arguments(self, call: int) -> None:
        first, count = call + 3, bios.POINTERS.get(self.references.operand_at(call))
        if count is None:
            self._tables.append(first)
            return
        for offset in range(first, first + 2 * count, 2):
            if not (self._is_beside(offset, call) and self._claim(offset, 2)):
                return
            self._point(offset, Use.DATA)
        if self._is_beside(first + 2 * count, call):
            self._waiting.append(first + 2 * count)

    def _is_beside(self, offset: int, other: int) -> bool:
        return offset < self.image.bank_at(other).stop

    def _dispatches(self, routine: int) -> bool:
        """Does it pull its return address and jump through the table that follows the call?"""
        pulled = 0
        for _, opcode in islice(self._straight_from(routine), _LONGEST_DISPATCHER):
            pulled += (opcode.access is Access.PULL) - (opcode.access is Access.PUSH)
            if opcode.mode is Mode.INDIRECT:
                return pulled == 2
        return False

    def _extend_table(self, offset: int) -> None:
        if (
            offset in self.uses
            or offset + 1 in self.uses
            or not self._is_beside(offset, offset - 1)
        ):
            return
        target = self.references.pointee(offset)
        fits = self._log_shows_a_table(offset) if target is None else self._looks_like_code(target)
        if fits and self._claim(offset, 2):
            self._point(offset, Use.JUMP)
            self._tables.append(offset + 2)

    def _log_shows_a_table(self, start: int) -> bool:
        """Whether a row of addresses leads on to one that was used, or is of code that ran."""
        for offset in range(start, min(start + PAGE, self.image.bank_at(start).stop - 1), 2):
            target = self.references.pointee(offset)
            is_address = target is not None or self.image.logged_at(self.image.word_at(offset))
            if self.claimed[offset] or offset in self.uses or not is_address:
                break
            if self.references.was_used(offset) or target in self.log.instructions:
                return True
        return False

    def _looks_like_code(self, start: int) -> bool:
        for offset, opcode in islice(self._straight_from(start), _INSTRUCTIONS_JUDGED):
            if offset in self.instructions:
                return True
            clashes = any(self.claimed[offset : offset + opcode.size])
            if clashes or opcode.is_odd or self._has_data(offset, opcode.size):
                return False
            target = self.references.target_of(offset, opcode) if opcode.mnemonic == "jsr" else None
            if self._has_arguments(offset, opcode) or (
                target is not None and self._dispatches(target)
            ):
                return True
        return True

    def _claim(self, offset: int, size: int) -> bool:
        if any(self.claimed[offset : offset + size]) or not self.image.is_unbroken(offset, size):
            return False
        self.claimed[offset : offset + size] = b"\1" * size
        return True

    def _point(self, offset: int, use: Use) -> int | None:
        self.pointers.add(offset)
        if (target := self.references.pointee(offset)) is not None:
            self.targets[offset] = target
            self._reach(target, use)
        return target

    def _reach(self, offset: int, use: Use) -> None:
        self.uses[offset] = max(use, self.uses.get(offset, use))
        if use is not Use.DATA:
            self._waiting.append(offset)
