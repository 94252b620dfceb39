"""Splits the code that has run into regions, each with one way in and no loop inside."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from nes6502.core.direct import DIRECT_CASES, PORT_CASES
from nes6502.core.sizes import BARRIER_BYTES, PRG_BANK, RAM_START, ROM_START
from nes6502.core.translations import FIRST_PAGE, FROM_AFAR, IN_IDLE_LOOP
from romkit.instructions import cycle_range, operand_of
from romkit.opcodes import OPCODES, Access, Mode, Opcode

# A region runs only if it cannot reach the next event, so a long one leaves more to the opcodes'
# own code, and a short one looks at the clock more often.
_LONGEST_REGION = 48  # cycles
_PORTS, _BOARD_PORTS_FROM = range(0x2000, RAM_START), 0x4020


class Instruction(NamedTuple):
    pc: int
    code: bytes

    @property
    def opcode(self) -> Opcode:
        return OPCODES[self.code[0]]

    @property
    def operand(self) -> int:
        return operand_of(self.code, self.pc)

    @property
    def after(self) -> int:
        return self.pc + self.opcode.size

    @property
    def target(self) -> int | None:
        """Where it may jump, if its own bytes say."""
        is_jump = self.opcode.may_jump and self.opcode.mode in (Mode.RELATIVE, Mode.ABSOLUTE)
        return self.operand if is_jump else None

    @property
    def takes_the_bus(self) -> bool:
        """A guess. If it proves wrong for some index, that only costs time."""
        is_to_board = self.opcode.access is Access.WRITE and self.operand >= ROM_START
        return self.opcode.code in PORT_CASES and (self.operand in _PORTS or is_to_board)

    @property
    def may_switch_banks(self) -> bool:
        reach = self.operand + 0xFF * (self.opcode.mode is not Mode.ABSOLUTE)
        is_write = self.opcode.access is Access.WRITE
        return self.takes_the_bus and is_write and reach >= _BOARD_PORTS_FROM

    @property
    def leads_to(self) -> list[int]:
        """Where the program can go next, as far as that is known: a jump's target comes first."""
        onward = [] if self.opcode.access is Access.CONTROL else [self.after]
        return onward if self.target is None else [self.target, *onward]


@dataclass
class Region:
    """Its blocks are by their first addresses, and each can be reached only from earlier ones."""

    blocks: dict[int, list[Instruction]] = field(default_factory=dict)
    longest: int = 0  # the most cycles that any way through it takes


def regions_of(bank: bytes, marks: bytes) -> dict[int, Region]:
    """By their first addresses. `marks` has those of the arrivals at each byte of the bank."""
    starts = {
        page * PRG_BANK + offset: mark
        for page in range(FIRST_PAGE, 8)
        for offset, mark in enumerate(marks)
        if (mark >> (page - FIRST_PAGE)) & 1
    }
    blocks = _blocks(bank, starts)
    sources: dict[int, list[int]] = {pc: [] for pc in blocks}
    for pc, block in blocks.items():
        for target in filter(blocks.__contains__, block[-1].leads_to):
            sources[target].append(pc)
    regions: dict[int, Region] = {}
    head_of: dict[int, int] = {}
    ends_by: dict[int, int] = {}  # the cycle, counted from the region's start
    for pc, block in blocks.items():
        length = sum(cycle_range(each.opcode.code)[1] for each in block)
        heads = {None if blocks[at][-1].takes_the_bus else head_of.get(at) for at in sources[pc]}
        head = heads.pop() if len(heads) == 1 and not starts.get(pc, 0) & FROM_AFAR else None
        begins_by = 0 if head is None else max(ends_by[at] for at in sources[pc])
        if head is None or begins_by + length > _LONGEST_REGION or head >> 13 != pc >> 13:
            head, begins_by = pc, 0
        head_of[pc], ends_by[pc] = head, begins_by + length
        region = regions.setdefault(head, Region())
        region.blocks[pc], region.longest = block, max(region.longest, ends_by[pc])
    return regions


def _blocks(bank: bytes, starts: Mapping[int, int]) -> dict[int, list[Instruction]]:
    """In order. Idle loops are left out, so that they can still be skipped."""
    blocks, waiting = {}, [pc for pc, marks in starts.items() if not marks & IN_IDLE_LOOP]
    for start in waiting:
        if start not in blocks and (block := list(_block_from(bank, start, starts))):
            blocks[start], last = block, block[-1]
            if not last.opcode.may_jump and last.after not in starts:
                waiting.append(last.after)
    return dict(sorted(blocks.items()))


def _block_from(bank: bytes, pc: int, starts: Mapping[int, int]) -> Iterator[Instruction]:
    cycles, end = 0, pc - pc % PRG_BANK + PRG_BANK - BARRIER_BYTES
    while pc < end and (opcode := OPCODES[bank[pc % PRG_BANK]]).code in DIRECT_CASES:
        yield (last := Instruction(pc, bank[pc % PRG_BANK : pc % PRG_BANK + opcode.size]))
        pc, cycles = last.after, cycles + cycle_range(opcode.code)[1]
        if opcode.may_jump or last.takes_the_bus or pc in starts or cycles >= _LONGEST_REGION:
            return
