"""Walks back from a value, taking the nearest of the things that still need explaining."""

from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from nes6502.console.addresses import Scope
from nes6502.console.conditions import compile_condition
from nes6502.core import kinds, sizes
from nes6502.core.sizes import OAM_CELLS, PALETTE_CELLS, PORT_CELLS, READ_BUFFER_CELL
from nes6502.debug.frame_log import VIDEO_DATA, Access, Executed
from nes6502.debug.lookback import Lookback, Poked
from nes6502.debug.timelines import Moment
from nes6502.debug.why import flows
from nes6502.debug.why.ends import Ends
from nes6502.debug.why.folding import Folding, Lead, Result
from nes6502.debug.why.guards import Guards, is_taken
from nes6502.debug.why.trail import Source, Trail
from nes6502.debug.why.wording import Wording
from nes6502.probes.watching import Trap, Watch
from romkit import opcodes
from romkit.opcodes import Mode

# Repeats can go on for ever, so work is limited too. To replay a frame is 1, as is an instruction.
_LEAST_WORK, _WORK_A_STEP = 5000, 200
_DEEPEST_BRANCH = 2  # how a flag was set may have a branch of its own, but that is the last
_REPEATS_OF_A_COUNTER, _LAST_OF_ALL = 8, 1000
_VIDEO_ADDRESS, _PADS = 0x2006, (0x4016, 0x4017)


class _OutOfWorkError(Exception):
    pass


class Byte(NamedTuple):
    """A cell at one moment."""

    cell: int
    address: int  # by which the CPU reached it
    value: int
    bits: int  # that matter
    at: Moment


class Walk:
    """A `_need` method notes something to be explained, and a `_follow` method finds its cause."""

    def __init__(self, lookback: Lookback, wording: Wording, branches: bool, limit: int) -> None:
        self._lookback, self._machine, self._wording = lookback, lookback.machine, wording
        self._guards = Guards(lookback) if branches else None
        self._ends, self._folding = Ends(lookback, wording), Folding(wording, limit)
        self._ahead: list[tuple[int, int, Lead, Callable[[Lead], None]]] = []
        self._order, self._work_left = count(), _LEAST_WORK + limit * _WORK_A_STEP

    def ask_of_byte(self, byte: Byte) -> None:
        self._need_byte(self._folding.add_root(), byte)

    def ask_of_registers(self, places: str, registers: dict[str, int]) -> None:
        lead = self._folding.add_root()
        for place in places:
            bits = 1 if place in flows.FLAG_BITS else 0xFF
            self._need_register(lead, place, bits, registers, self._lookback.present)

    def answer(self, value: int, heading: str) -> Trail:
        self._lookback.on_work = self._spend
        while self._ahead:
            _, _, lead, follow = heappop(self._ahead)
            try:
                self._spend(1)
                follow(lead)
            except _OutOfWorkError:
                lead.node.step.is_cut_off = True
        roots, steps = self._folding.roots, self._folding.steps
        is_complete = not any(step.is_cut_off for step in (*roots, *steps))
        latest_first = sorted(steps, key=lambda step: -step.cycle)
        return Trail(value, latest_first, self._ends.all, is_complete, heading, roots)

    def _spend(self, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise _OutOfWorkError

    def _later(self, lead: Lead, follow: Callable[[Lead], None], delay: int = 0) -> None:
        heappush(self._ahead, (lead.distance + delay, next(self._order), lead, follow))

    def _end(self, lead: Lead, source: Source) -> None:
        step, kept = lead.node.step, self._ends.keep(source, lead.through)
        step.causes.setdefault(kept, lead.link)
        if not lead.is_repeat:
            step.own_sources.add(kept)

    # Memory.

    def _need_byte(self, lead: Lead, byte: Byte) -> None:
        if source := self._ends.in_rom(byte.cell, byte.address, byte.value):
            self._end(lead, source)
        else:
            self._later(lead, partial(self._follow_byte, byte))

    def _follow_byte(self, byte: Byte, lead: Lead) -> None:
        cell, address, value, bits, at = byte
        is_buffer = cell == READ_BUFFER_CELL
        found = self._lookback.last_change(cell, at, None if is_buffer else value)
        if found is None or isinstance(found, Poked):
            self._end(lead, self._ends.unwritten(cell, address, value, found))
            return
        by, store = found
        value = value if is_buffer else store.value
        words = partial(self._wording.stored, cell, store.address, value)
        if not (own := self._folding.visit(lead, by, Result(cell, bits, value, words))):
            return
        is_return_address = by.opcode.mnemonic == "brk" and store != by.own(kinds.WRITE)[-1]
        if is_buffer:
            self._need_video_read(own.on("value"), byte._replace(cell=store.cell, at=by.moment))
        elif OAM_CELLS <= cell < PALETTE_CELLS and (read := by.access_before(store)).is_dma_read:
            self._need_read(own.on("value"), by, read, bits)
            self._need_inputs(own.on("address"), by, "m", 0xFF)  # the page
        elif self._is_counting(own, by, cell):
            self._later(own, partial(self._follow_counter, by, byte), _LAST_OF_ALL)
        elif not is_return_address:
            self._need_inputs(own.on("value"), by, "m", bits)
        self._need_guards(own, by)

    def _need_read(self, lead: Lead, by: Executed, read: Access, bits: int) -> None:
        byte = Byte(read.cell, read.address, read.value, bits, by.moment)
        is_memory = 0 <= read.cell < PORT_CELLS
        port = None if is_memory else self._machine.console.memory.unmirror(read.address)
        if port == VIDEO_DATA and PALETTE_CELLS <= read.cell < READ_BUFFER_CELL:
            self._need_video_read(lead, byte)  # the palette answers at once
        elif port == VIDEO_DATA:
            self._need_byte(lead, byte._replace(cell=READ_BUFFER_CELL))
        elif read.cell != sizes.NO_CELL:
            self._need_byte(lead, byte)
        elif port in _PADS and bits & 1:
            self._end(lead, self._ends.pad(by, read))
        else:
            self._end(lead, self._ends.port(by, read))

    def _need_video_read(self, lead: Lead, byte: Byte) -> None:
        self._need_byte(lead, byte)
        self._later(lead.on("address"), partial(self._follow_video_address, byte.at))

    def _follow_video_address(self, at: Moment, lead: Lead) -> None:
        """The two writes that set it."""
        for _ in range(2):
            if stored := self._lookback.last_store(cell := PORT_CELLS + _VIDEO_ADDRESS, at):
                self._follow_byte(Byte(cell, _VIDEO_ADDRESS, stored.value, 0xFF, at), lead)
                at = stored.by.moment

    def _is_counting(self, own: Lead, by: Executed, cell: int) -> bool:
        """Whether this is its frame's first step of a byte that has long gone only up, or down."""
        is_repeat = own.node.step.count >= _REPEATS_OF_A_COUNTER
        is_plain = cell < sizes.RAM_START or not self._machine.game.rom
        is_counter = is_repeat and is_plain and by.opcode.mnemonic in ("inc", "dec")
        return is_counter and not by.log.last_store(cell, by.moment)

    def _follow_counter(self, by: Executed, byte: Byte, lead: Lead) -> None:
        """Counts its earlier runs at full speed, since each leads only to the one before."""
        step, pc, change = lead.node.step, by.place.cpu, 1 if by.opcode.mnemonic == "inc" else -1
        is_other = compile_condition(
            f"pc != {pc + len(by.code)} || [{pc}] != {by.code[0]}", Scope()
        )
        others = Watch(self._machine, [Trap(kinds.WRITE, [byte.cell], None, is_other)])
        bits = (1 << byte.bits.bit_length()) - 1
        byte = byte._replace(value=by.operand_read.value, bits=bits, at=by.moment)
        for frame, runs in self._lookback.count_back(byte.cell, by.log.frame, others):
            byte = byte._replace(value=(byte.value - change * runs) & 0xFF, at=Moment(frame))
            if runs:
                step.add_runs(runs, frame)
        self._need_byte(lead._replace(distance=step.distance).on("value"), byte)

    # Registers, and an instruction's inputs.

    def _need_register(
        self, lead: Lead, place: str, bits: int, registers: dict[str, int], at: Moment
    ) -> None:
        value = flows.held_in(place, registers)
        self._later(lead, partial(self._follow_register, place, bits, value, at))

    def _follow_register(self, place: str, bits: int, value: int, at: Moment, lead: Lead) -> None:
        by = self._lookback.last_to_set(flows.opcodes_that_set(place), place, at)
        if by is None or isinstance(by, Poked):
            self._end(lead, self._ends.unset(place, value, by))
            return
        shown = place
        if place in "nz":  # which only say something of a result, so that shows instead
            made = (each for each in "axy" if flows.opcodes_that_set(each)[by.opcode.code])
            shown = next(made, place)
            value = flows.held_in(shown, by.log.registers_before(by.number + 1))
        words = partial(self._wording.loaded, by, shown, value)
        if own := self._folding.visit(lead, by, Result(place, bits, value, words)):
            has_inputs = self._need_inputs(own.on("value"), by, place, bits)
            # A plain copy is no choice, but `lda #5` or `inx` may well be.
            is_count = by.opcode.mnemonic in ("inx", "iny", "dex", "dey") and own.through == "value"
            if is_count or not has_inputs:
                self._need_guards(own, by)

    def _need_inputs(self, lead: Lead, by: Executed, place: str, bits: int) -> bool:
        """False if it has none but an immediate operand."""
        immediate = by.code[1] if by.opcode.mode is Mode.IMMEDIATE else None
        is_decimal = self._machine.game.decimal and bool(flows.held_in("d", by.registers))
        inputs = flows.inputs_of(by.opcode.code, place, bits, immediate, is_decimal)
        for each, needed in inputs.items():
            if each != "m":
                self._need_register(lead, each, needed, by.registers, by.moment)
            elif immediate is not None:
                self._need_immediate(lead, by, needed)
            else:
                self._need_read(lead, by, by.operand_read, needed)
                if by.opcode.access is opcodes.Access.READ:
                    self._need_choosers(lead.on("address"), by)
        return len(inputs) > (immediate is not None)

    def _need_immediate(self, lead: Lead, by: Executed, bits: int) -> None:
        read, offset = by.own(kinds.FETCH)[1], by.place.offset
        # A disk's code has all come into RAM the same way, which is not worth a trail each time.
        if self._machine.game.disk and offset and self._machine.prg[offset + 1] == read.value:
            read = read._replace(cell=sizes.PRG_START + offset + 1)
        source = self._ends.in_rom(read.cell, read.address, read.value)
        if source and source.offset is not None:
            lead.node.step.operand = self._ends.keep(source, lead.through)
        else:
            self._need_read(lead, by, read, bits)

    def _need_choosers(self, lead: Lead, by: Executed) -> None:
        for read in by.pointer_reads:
            self._need_read(lead, by, read, 0xFF)
        if index := flows.INDEXES.get(by.opcode.mode):
            self._need_register(lead, index, 0xFF, by.registers, by.moment)

    # Branches.

    def _need_guards(self, own: Lead, by: Executed) -> None:
        """A repeat has much the same reasons again, so only the last of a kind gets them."""
        if self._guards and own.branches < _DEEPEST_BRANCH and not own.is_repeat:
            self._later(own.on("branch"), partial(self._follow_guards, self._guards, by))

    def _follow_guards(self, guards: Guards, by: Executed, lead: Lead) -> None:
        for distance, guard in enumerate(guards.of(by), lead.distance):
            self._later(lead._replace(distance=distance), partial(self._follow_branch, guard))

    def _follow_branch(self, branch: Executed, lead: Lead) -> None:
        pointer, flag = branch.pointer_reads, flows.flag_tested_by(branch.opcode)
        if pointer:
            value = pointer[0].value | pointer[1].value << 8
            words = f"to ${value:04X}"
        else:
            value = flows.held_in(flag, branch.registers)
            words = "taken" if is_taken(branch) else "not taken"
        if own := self._folding.visit(lead, branch, Result("pc", 1, value, lambda: words)):
            for read in pointer:
                self._need_read(own.on("value"), branch, read, 0xFF)
            if not pointer:
                self._need_register(own.on("value"), flag, 1, branch.registers, branch.moment)
