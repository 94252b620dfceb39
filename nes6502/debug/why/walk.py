"""Walks back from a value, taking the nearest of the things that still need explaining."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from nes6502.console.addresses import Scope
from nes6502.console.conditions import compile_condition
from nes6502.core import kinds
from nes6502.core.sizes import (
    NO_CELL,
    OAM_CELLS,
    PALETTE_CELLS,
    PORT_CELLS,
    PRG_START,
    READ_BUFFER_CELL,
)
from nes6502.debug.frame_log import Access, Executed
from nes6502.debug.lookback import Lookback, Poked
from nes6502.debug.timelines import Moment
from nes6502.debug.why import flows
from nes6502.debug.why.ends import Ends
from nes6502.debug.why.guards import Guards, is_taken
from nes6502.debug.why.trail import Source, Step, Through, stronger, weaker
from nes6502.debug.why.wording import Wording, number
from nes6502.probes.watching import Trap, Watch
from romkit.opcodes import Access as Use
from romkit.opcodes import Mode

_WORK_A_STEP = 200  # which repeats may use up. Replaying a frame is 1, and so is an instruction.
_DISTANCES: dict[Through, int] = {"value": 1, "address": 4, "branch": 6}
_DEEPEST_BRANCH = 2  # how a flag was set may have a branch of its own, but that is the last
_REPEATS_OF_A_COUNTER, _LAST_OF_ALL = 8, 1000
_VIDEO_ADDRESS, _VIDEO_DATA, _PADS = 0x2006, 0x2007, (0x4016, 0x4017)
_CARTRIDGE_RAM = 0x6000
_INDEXES = {
    **dict.fromkeys((Mode.ZERO_PAGE_X, Mode.ABSOLUTE_X, Mode.INDIRECT_X), "x"),
    **dict.fromkeys((Mode.ZERO_PAGE_Y, Mode.ABSOLUTE_Y, Mode.INDIRECT_Y), "y"),
}


class _OutOfWorkError(Exception):
    pass


@dataclass(eq=False)
class _Node:
    step: Step
    site: Hashable  # its instruction
    parent: "_Node | None"


class _Lead(NamedTuple):
    """How the walk has come to something."""

    node: _Node  # that used it
    link: Through
    through: Through  # the weakest link on the way
    distance: int
    branches: int  # on the way

    def on(self, link: Through) -> "_Lead":
        through = weaker(self.through, link)
        return _Lead(
            self.node,
            link,
            through,
            self.distance + _DISTANCES[link],
            self.branches + (link == "branch"),
        )


class Walk:
    def __init__(self, lookback: Lookback, wording: Wording, branches: bool, limit: int) -> None:
        self._lookback, self._wording, self._limit = lookback, wording, limit
        self._guards = Guards(lookback) if branches else None
        self._ends = Ends(lookback, wording)
        self._is_cartridge = bool(lookback.machine.game.rom)
        self._ahead: list[tuple[int, int, _Lead, Callable[[_Lead], None]]] = []
        self._order, self._work_left = count(), limit * _WORK_A_STEP
        self._children: dict[tuple[_Node, Hashable, int | None], _Node] = {}
        self._nodes_at: dict[
            tuple[int, int | None], _Node
        ] = {}  # by the cycle of a run, and its cell
        self._followed: dict[Hashable, int] = {}  # the bits of each of its results
        self.steps: list[Step] = []
        self.roots: list[Step] = []
        lookback.on_work = self._spend

    @property
    def sources(self) -> list[Source]:
        return self._ends.all

    # Asking.

    def _root(self) -> _Lead:
        self.roots.append(root := Step(0, 0, 0, "", 0, "value"))
        # Of a pixel's parts, the first matters most.
        return _Lead(_Node(root, None, None), "value", "value", 4 * (len(self.roots) > 1), 0)

    def ask_of_cell(self, cell: int, address: int, value: int, bits: int, at: Moment) -> None:
        self._need_cell(self._root(), cell, address, value, bits, at)

    def ask_of_registers(self, places: str, registers: dict[str, int]) -> None:
        lead = self._root()
        for place in places:
            self._need_register(
                lead,
                place,
                1 if place in flows.FLAG_BITS else 0xFF,
                registers,
                self._lookback.present,
            )

    def run(self) -> None:
        while self._ahead:
            _, _, lead, follow = heappop(self._ahead)
            try:
                self._spend(1)
                follow(lead)
            except _OutOfWorkError:
                lead.node.step.is_cut_off = True

    def _spend(self, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise _OutOfWorkError

    def _later(self, lead: _Lead, follow: Callable[[_Lead], None], delay: int = 0) -> None:
        heappush(self._ahead, (lead.distance + delay, next(self._order), lead, follow))

    def _end(self, lead: _Lead, source: Source) -> None:
        lead.node.step.causes.setdefault(self._ends.keep(source, lead.through), lead.link)

    # What needs explaining.

    def _need_cell(
        self, lead: _Lead, cell: int, address: int, value: int, bits: int, at: Moment
    ) -> None:
        if source := self._ends.in_rom(cell, address, value):
            self._end(lead, source)
        else:
            self._later(lead, partial(self._follow_cell, cell, address, value, bits, at))

    def _need_register(
        self, lead: _Lead, place: str, bits: int, registers: dict[str, int], at: Moment
    ) -> None:
        self._later(lead, partial(self._follow_register, place, bits, _held(place, registers), at))

    def _need_read(self, lead: _Lead, by: Executed, read: Access, bits: int) -> None:
        port = (
            self._lookback.machine.console.memory.unmirror(read.address)
            if self._is_cartridge and read.address >= 0x2000
            else 0
        )
        if port == _VIDEO_DATA and not PALETTE_CELLS <= read.cell < READ_BUFFER_CELL:
            self._need_cell(lead, READ_BUFFER_CELL, port, read.value, bits, by.moment)
        elif port == _VIDEO_DATA:
            self._need_video_read(lead, by, read.cell, read.value, bits)
        elif read.cell != NO_CELL:
            self._need_cell(lead, read.cell, read.address, read.value, bits, by.moment)
        elif port in _PADS and bits & 1:
            self._end(lead, self._ends.pad(by, read))
        else:
            self._end(lead, self._ends.port(by, read))

    def _need_video_read(self, lead: _Lead, by: Executed, cell: int, value: int, bits: int) -> None:
        self._need_cell(lead, cell, _VIDEO_DATA, value, bits, by.moment)
        self._later(lead.on("address"), partial(self._follow_video_address, by.moment))

    # Finding what made it.

    def _follow_cell(
        self, cell: int, address: int, value: int, bits: int, at: Moment, lead: _Lead
    ) -> None:
        found = self._lookback.last_change(cell, at, None if cell == READ_BUFFER_CELL else value)
        if found is None or isinstance(found, Poked):
            self._end(lead, self._ends.unwritten(cell, address, value, found))
            return
        by, access = found
        value = value if cell == READ_BUFFER_CELL else access.value
        name = "the read buffer" if cell == READ_BUFFER_CELL else None

        def words() -> str:
            return f"{name or self._wording.byte(cell, access.address)} = {number(value)}"

        if not (own := self._visit(lead, by, cell, bits, value, words)):
            return
        before = by.accesses[max(by.accesses.index(access) - 1, 0)]
        if cell == READ_BUFFER_CELL:
            self._need_video_read(own.on("value"), by, access.cell, value, bits)
        elif OAM_CELLS <= cell < PALETTE_CELLS and before.is_dma_read:
            self._need_read(own.on("value"), by, before, bits)
            self._need_inputs(own.on("address"), by, "m", 0xFF, link="address")
        elif self._is_counting(own, by, cell):
            self._later(own, partial(self._follow_counter, by, access, bits), _LAST_OF_ALL)
        elif (
            by.opcode.mnemonic != "brk" or access == by.own(kinds.WRITE)[-1]
        ):  # or a return address
            self._need_inputs(own, by, "m", bits)
        self._need_guards(own, by)

    def _follow_register(self, place: str, bits: int, value: int, at: Moment, lead: _Lead) -> None:
        register = "p" if place in flows.FLAG_BITS else place
        by = self._lookback.last_to_set(flows.opcodes_that_set(place), register, at)
        if by is None or isinstance(by, Poked):
            self._end(lead, self._ends.unset(place, value, by))
            return
        if place in flows.FLAG_BITS:  # a flag that comes with a result shows that
            after = by.log.registers_before(by.number + 1)
            shown = next(
                (each for each in "axy" if flows.opcodes_that_set(each)[by.opcode.code]), place
            )
            value = _held(shown, after)
        else:
            shown = place
        if own := self._visit(
            lead, by, place, bits, value, partial(self._result, by, shown, value)
        ):
            has_inputs = self._need_inputs(own, by, place, bits)
            # A plain copy is no choice, but `lda #5` or `inx` may well be.
            is_count = by.opcode.mnemonic in ("inx", "iny", "dex", "dey") and own.through == "value"
            if is_count or not has_inputs:
                self._need_guards(own, by)

    def _result(self, by: Executed, place: str, value: int) -> str:
        words = f"{place.upper()} = {number(value)}"
        if (
            by.opcode.uses_memory
            and by.opcode.mode in _INDEXES
            and (read := _operand_read(by)).cell < PRG_START
        ):
            return f"{words}, from {self._wording.byte(read.cell, read.address)}"
        return words

    def _follow_video_address(self, at: Moment, lead: _Lead) -> None:
        """The two writes that set it."""
        for _ in range(2):
            if stored := self._lookback.last_store(PORT_CELLS + _VIDEO_ADDRESS, at):
                self._follow_cell(PORT_CELLS + _VIDEO_ADDRESS, _VIDEO_ADDRESS, 0, 0xFF, at, lead)
                at = stored.by.moment

    def _follow_branch(self, branch: Executed, lead: _Lead) -> None:
        is_jump = branch.opcode.mode is Mode.INDIRECT
        flag = flows.flag_tested_by(branch.opcode)
        pointer = branch.own(kinds.READ)[:2] if is_jump else []
        value = (
            pointer[0].value | pointer[1].value << 8 if is_jump else _held(flag, branch.registers)
        )
        words = f"to ${value:04X}" if is_jump else "taken" if is_taken(branch) else "not taken"
        if not (own := self._visit(lead, branch, "pc", 1, value, lambda: words)):
            return
        for read in pointer:
            self._need_read(own.on("value"), branch, read, 0xFF)
        if not is_jump:
            self._need_register(own.on("value"), flag, 1, branch.registers, branch.moment)

    def _need_guards(self, own: _Lead, by: Executed) -> None:
        """A repeat has much the same reasons again, so only the last of a kind gets them."""
        if self._guards and own.branches < _DEEPEST_BRANCH and own.node.step.cycle == by.cycle:
            self._later(own.on("branch"), partial(self._follow_guards, by))

    def _follow_guards(self, by: Executed, lead: _Lead) -> None:
        assert self._guards
        for further, guard in enumerate(self._guards.of(by)):
            self._later(
                lead._replace(distance=lead.distance + further), partial(self._follow_branch, guard)
            )

    def _need_inputs(
        self, own: _Lead, by: Executed, place: str, bits: int, link: Through = "value"
    ) -> bool:
        """False if it has none but an immediate operand."""
        opcode, lead = by.opcode, own.on("value")._replace(link=link)
        is_immediate = opcode.mode is Mode.IMMEDIATE
        is_decimal = self._lookback.machine.game.decimal and bool(_held("d", by.registers))
        inputs = flows.inputs_of(
            opcode.code, place, bits, by.code[1] if is_immediate else None, is_decimal
        )
        for each, needed in inputs.items():
            if each != "m":
                self._need_register(lead, each, needed, by.registers, by.moment)
            elif is_immediate:
                self._need_immediate(lead, by, needed)
            else:
                self._need_read(lead, by, _operand_read(by), needed)
                if opcode.access is Use.READ:
                    self._need_choosers(own.on("address"), by)
        return len(inputs) > is_immediate

    def _need_immediate(self, lead: _Lead, by: Executed, bits: int) -> None:
        read, step = by.own(kinds.FETCH)[1], lead.node.step
        cell = read.cell
        # On a disk, the way from its file into RAM is the same for all code.
        if (
            by.place.offset is not None
            and self._lookback.machine.prg[by.place.offset + 1] == read.value
        ):
            cell = PRG_START + by.place.offset + 1
        if (
            source := self._ends.in_rom(cell, read.address, read.value)
        ) and source.offset is not None:
            step.operand = self._ends.keep(source, lead.through)
        else:
            self._need_read(lead, by, read, bits)

    def _need_choosers(self, lead: _Lead, by: Executed) -> None:
        if by.opcode.mode in (Mode.INDIRECT_X, Mode.INDIRECT_Y):
            for read in by.own(kinds.READ)[:2]:
                self._need_read(lead, by, read, 0xFF)
        if index := _INDEXES.get(by.opcode.mode):
            self._need_register(lead, index, 0xFF, by.registers, by.moment)

    # Counters.

    def _is_counting(self, own: _Lead, by: Executed, cell: int) -> bool:
        """Whether this is its frame's first step of a byte that has long gone only up, or down."""
        is_counter = (
            by.opcode.mnemonic in ("inc", "dec") and own.node.step.count >= _REPEATS_OF_A_COUNTER
        )
        is_unbanked = cell < _CARTRIDGE_RAM or not self._is_cartridge
        return is_counter and is_unbanked and not by.log.last_store(cell, by.moment)

    def _follow_counter(self, by: Executed, store: Access, bits: int, lead: _Lead) -> None:
        """Counts its earlier runs at full speed, since each leads only to the one before."""
        machine, step, (pc, _) = self._lookback.machine, lead.node.step, by.place
        is_other = f"pc != {pc + len(by.code)} || [{pc}] != {by.code[0]}"
        others = Watch(
            machine, [Trap(kinds.WRITE, [store.cell], None, compile_condition(is_other, Scope()))]
        )
        at, value, change = (
            by.moment,
            _operand_read(by).value,
            1 if by.opcode.mnemonic == "inc" else -1,
        )
        for frame, runs in self._lookback.count_back(store.cell, by.log.frame, others):
            at, value = Moment(frame), (value - change * runs) & 0xFF
            if runs:
                step.count, step.first_frame = step.count + runs, min(step.first_frame, frame)
        near = lead._replace(distance=step.distance).on("value")
        self._need_cell(near, store.cell, store.address, value, (1 << bits.bit_length()) - 1, at)

    # The tree.

    def _visit(
        self,
        lead: _Lead,
        by: Executed,
        result: str | int,
        bits: int,
        value: int,
        words: Callable[[], str],
    ) -> _Lead | None:
        """Puts it on the trail. Gives the lead for its inputs, unless those are known."""
        key = by.cycle, result if isinstance(result, int) else None
        if not (node := self._nodes_at.get(key)):
            if not (node := self._node_for(lead, by, result, value, words)):
                lead.node.step.is_cut_off = True
                return None
            self._nodes_at[key] = node
        step = node.step
        if not _descends_from(lead.node, node):
            lead.node.step.causes.setdefault(step, lead.link)
        step.through = stronger(step.through, lead.through)
        known = 0
        for through in _DISTANCES:  # what is known as a value need not be followed as an address
            known |= self._followed.get((by.cycle, result, through), 0)
            if through == lead.through:
                break
        if not bits & ~known:
            return None
        self._followed[by.cycle, result, lead.through] = known | bits
        return lead._replace(node=node)

    def _node_for(
        self, lead: _Lead, by: Executed, result: str | int, value: int, words: Callable[[], str]
    ) -> _Node | None:
        """A repeat joins the step that it has led to, or its twin under the same step."""
        site = by.place, by.kind, by.code[:1]
        key = lead.node, site, result if isinstance(result, int) else None
        node = next(
            (each for each in _ancestry(lead.node) if each.site == site), None
        ) or self._children.get(key)
        if node:
            node.step.count += 1
            node.step.first_frame = min(node.step.first_frame, by.log.frame)
            return node
        if len(self.steps) == self._limit:
            return None
        statement, where = self._wording.statement_and_place(by)
        step = Step(
            by.log.frame,
            by.cycle,
            by.place.cpu,
            self._wording.instruction(by),
            value,
            lead.through,
            first_frame=by.log.frame,
            place=by.place,
            statement=statement,
            result=words(),
            where=where,
            distance=lead.distance,
        )
        self.steps.append(step)
        node = self._children[key] = _Node(step, site, lead.node)
        return node


def _ancestry(node: _Node | None) -> Iterator[_Node]:
    while node:
        yield node
        node = node.parent


def _descends_from(node: _Node, other: _Node) -> bool:
    return other in _ancestry(node)


def _held(place: str, registers: dict[str, int]) -> int:
    return (
        int(bool(registers["p"] & flows.FLAG_BITS[place]))
        if place in flows.FLAG_BITS
        else registers[place]
    )


def _operand_read(by: Executed) -> Access:
    """A pointer's two bytes are read before it."""
    return by.own(kinds.READ)[2 * (by.opcode.mode in (Mode.INDIRECT_X, Mode.INDIRECT_Y))]
