"""`Console`: running the core, with a scoped method for each kind of run."""

import warnings
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple, NoReturn, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nes6502.console import cartridge, flash, state_fields, video
from nes6502.console.address_space import AddressSpace
from nes6502.console.addresses import Address
from nes6502.console.calls import Input, borrowed_cpu, input_setter
from nes6502.console.checks import Checks
from nes6502.console.code_log import CodeLog, look_again
from nes6502.console.drive import Drive
from nes6502.console.link import Link, as_array, bytes_of
from nes6502.console.logs import BUS_CYCLE, Logs, Sink
from nes6502.console.pad import PadChange
from nes6502.console.pixel_parts import PixelPart, parts_of_pixel
from nes6502.console.processor import AFTER_THE_END, Processor
from nes6502.console.program_memory import FRAME_UNTIL, GUARD, SAMPLED, SCRATCH, UNTIL, require_room
from nes6502.console.saved_state import NotedPoke, State
from nes6502.console.sound import Mixer
from nes6502.console.stores import Stores
from nes6502.console.tallies import Tallies
from nes6502.console.translating import Translations
from nes6502.core import flags, kinds, reasons
from nes6502.core.apu.mixer import mix
from nes6502.core.checker.entry import enter_checker
from nes6502.core.engine import has_returned
from nes6502.core.jit import load, while_compiling
from nes6502.core.job import Job
from nes6502.core.ppu import sprites
from nes6502.core.ppu.picture import draw
from nes6502.core.requests import CATCH_UP, EVALUATE, RESET, RUN, SPRING_TRAPS
from nes6502.core.timing import DOTS_PER_LINE, GET_CYCLE, NEVER, NTSC, PAL, Region
from nes6502.errors import NotModelledWarning
from romkit import disk_layout, saves
from romkit.errors import Error
from romkit.ines import Rom
from romkit.patches.genie import GenieCode

Words: TypeAlias = Sequence[int] | NDArray[np.int64]  # a compiled expression

# Jitted code cannot see Ctrl-C, so it runs in strides. At its slowest one is a part of a second.
_STRIDE = 1 << 22  # cycles
_WORDS_PER_STRIDE = 1 << 27  # of conditions, if every cycle tried them all

_RESET_VECTOR = 0xFFFC
_FINAL_REASONS = (reasons.JAMMED, reasons.HIT, reasons.CONDITION, reasons.RETURNED)
_WATCH_FLAGS = {
    kinds.READ: flags.WATCH_READ,
    kinds.WRITE: flags.WATCH_WRITE,
    kinds.EXECUTE: flags.WATCH_EXECUTE,
}


class Hit(NamedTuple):
    trap: int  # the index of the test that it met
    cycle: int
    address: int
    value: int
    pc: Address  # of the instruction that made the access
    cell: int


class _Asking:
    """Sets fields of the job for the length of a `with` block. Searches enter very many."""

    def __init__(self, job: Job, **fields: int) -> None:
        self._job, self._fields = job, fields

    def __enter__(self) -> None:
        job, fields = self._job, self._fields
        for name, value in fields.items():
            fields[name] = getattr(job, name)
            setattr(job, name, value)

    def __exit__(self, *_: object) -> None:
        self.__enter__()  # which swaps the old values back in


class _Hearing:
    """A mixer hears a console for the length of a `with` block, which may be a single frame."""

    def __init__(self, console: "Console", mixer: Mixer) -> None:
        self._console, self._mixer = console, mixer

    def __enter__(self) -> None:
        self._console._mixer, self._console._job.listening = self._mixer, 1

    def __exit__(self, *_: object) -> None:
        self._console._mixer, self._console._job.listening = None, 0


class Console:
    """An NES with a cartridge or, without one, a 6502 with 64 KiB of plain RAM."""

    def __init__(
        self,
        rom: Rom | None = None,
        decimal: bool = False,
        codes: Sequence[GenieCode] = (),
        region: Region = NTSC,
    ) -> None:
        self.rom, self.region = rom, region
        self.identity = cartridge.identify(rom, decimal)
        self.latched: tuple[PadChange, ...] = ()  # buttons that `Machine` has yet to hold
        self._link = link = Link()
        self._nes = nes = link.nes
        self._enter_core, self._regs, self._ppu = link.enter_core, nes.regs, nes.ppu
        self._job, self._noted = nes.job, nes.noted
        self._pads = tuple(nes.pads.ports)
        self._flags, self._program = as_array(nes.flags, np.uint8), as_array(nes.program, np.int64)
        self._flags[-3:] = flags.BARRIER  # PC may wrap round
        self._hits = as_array(nes.hits, BUS_CYCLE)
        self.cpu, self.memory, self.logs = Processor(link), AddressSpace(link, rom), Logs(nes)
        cartridge.plug_in_genie(codes, nes)
        self._mirrorings = cartridge.possible_mirrorings(rom, nes)
        self._has_flash, self._has_warned = bool(rom and rom.board.has_flash), False
        self._has_moving_page = bool(rom and rom.board.rom_from < 0x8000 and not rom.disk)
        self.drive = Drive(link, rom)
        bios = rom and crc32(rom.bios.code)
        wiring = nes.board.kind, nes.board.ram_size, sorted(self._mirrorings), bios
        self._wired_identity = f"{self.identity} {wiring} {region.label}"
        self.stores = Stores(link, self.memory, rom)
        self.checks = Checks(link, rom)
        is_plain = not (codes or decimal)
        self.translations = Translations(nes, rom.prg if rom and not rom.disk and is_plain else b"")
        self._words_at: dict[int, int] = {}  # of each expression, by where it was installed
        self.between_strides: Callable[[], None] | None = None  # it can end a run by raising
        self._mixer: Mixer | None = None
        self._confirm: Callable[[], bool] | None = None  # of the condition that is installed
        self.tallies: Tallies | None = None
        self.code_log: CodeLog | None = None

        # A console's state leaves out the mirrors, the ports and the ROM.
        memories = state_fields.memories(nes, rom)
        self._chips = link.bytes_through("memory", len(memories["ram"]))
        self._cartridge_ram, self._chr_ram = memories["cartridge_ram"], memories["chr_ram"]
        self._changes = bytes_of(nes.changes)
        self._power_on(decimal)

    def __reduce__(self) -> NoReturn:
        # A copy would share the core's memory with this one.
        raise TypeError("a console cannot be copied; call machine.fork() to copy the whole machine")

    def _power_on(self, decimal: bool) -> None:
        nes, clocks, region = self._nes, self._nes.clocks, self.region
        clocks.is_pal, clocks.ticks_per_cycle = region == PAL, region.ticks_per_cycle
        clocks.dots_per_frame, clocks.vblank_start = region.dots_per_frame, region.vblank_start
        clocks.has_short_frames = region.has_short_frames
        # Until just before the first pre-render line.
        clocks.warm_up = int((region.dots_per_frame - DOTS_PER_LINE) / region.dots_per_cycle) - 9
        nes.board.flat, nes.board.decimal = self.rom is None, decimal
        nes.job.skip_idle, nes.job.return_pc[:] = 1, (-1, -1)
        nes.ppu.phase_end_dot, nes.ppu.offset_line = region.vblank_start, sprites.NO_LINE
        nes.apu.step_at = nes.apu.restart_at = nes.dmc.stop_at = NEVER
        nes.apu.irq_inhibited = nes.board.flat
        nes.dmc.bits_remaining, nes.dmc.clock_at = 8, GET_CYCLE
        if self.rom:
            nes.regs.sp = 0
            self.reset()
            nes.ppu.frame_ended_at = nes.regs.cycles

    def fill_ram(self, values: bytes) -> None:
        """What RAM holds at power-on, which does not count as written."""
        bytes_of(self._nes.memory)[: len(values)] = values

    def load_save(self, save: bytes) -> None:
        """What the battery's RAM, the flash or the disk holds at power-on, as a `.sav` has it."""
        if not (rom := self.rom) or not save or not saves.keeps_a_save(rom):
            return
        memory = saves.memory_from(rom, save)
        if self._has_flash:
            self.memory.flash.put(flash.changed_sectors(rom.prg, memory), self.memory.patches)
            self._regs.pc = int.from_bytes(self.memory.read(_RESET_VECTOR, 2), "little")
        else:
            self._cartridge_ram[:] = memory

    def kept_memory(self) -> bytes:
        """What `romkit.saves.save_of` takes. Pokes to ROM are no part of a save."""
        if not (self.rom and self._has_flash):
            return self._cartridge_ram.tobytes()
        prg = bytearray(self.rom.prg)
        for offset, data in flash.runs_in(self.memory.flash.sectors()):
            prg[offset : offset + len(data)] = data
        return bytes(prg[: len(self.rom.prg)])

    @property
    def movie_frames(self) -> int:
        """For so many, vertical blank begins as in FCEUX. With any, a drive keeps its pace."""
        return self._ppu.movie_frames

    @movie_frames.setter
    def movie_frames(self, frames: int) -> None:
        self._ppu.movie_frames = frames

    def reset(self, hides_vblank: bool = False) -> None:
        """Springs no trap, and leaves the last run's hits to be read."""
        noted, hits = self._noted, self._hits[: self._noted.hit_count]
        before = noted.hit_count, noted.instruction, noted.instruction_shift, hits.copy()
        with _Asking(self._job, guard=0):
            self._enter_core(RESET, 0, 0)
        noted.hit_count, noted.instruction, noted.instruction_shift, hits[:] = before
        if self._mixer:
            self._mixer.hear(self._link, self.region)
        self.logs.drain()
        if hides_vblank:
            self._ppu.vblank = 0

    def count_in(self, tallies: Tallies | None) -> None:
        """From now on, counts each instruction that runs."""
        self.tallies, self._job.tally = tallies, tallies.open_for(self) if tallies else 0

    def keep_log(self, log: CodeLog | None) -> None:
        """From now on, adds to it."""
        self.code_log, self._job.code_log = log, log.address if log else 0

    def note_pokes_in(self, pokes: deque[NotedPoke]) -> None:
        """From now on, adds each poke to a memory or a register."""
        self._link.pokes = pokes

    # The clock.

    @property
    def cycles(self) -> int:
        return self._regs.cycles

    @property
    def frame(self) -> int:
        return self._ppu.frame

    @property
    def frame_ended_at(self) -> int:
        return self._ppu.frame_ended_at

    @property
    def cycles_into_frame(self) -> int:
        return self._regs.cycles - self._ppu.frame_ended_at

    @property
    def pad_read_at(self) -> int:
        """The cycle on which the program last read either."""
        cycle: int = max(pad.last_read_at for pad in self._pads)
        return cycle

    @property
    def beam(self) -> tuple[int, int]:
        """Its scanline and its dot."""
        return divmod(video.place_of_beam(self._nes) % self.region.dots_per_frame, DOTS_PER_LINE)

    # Running.

    def run(
        self, stop_cycle: int = NEVER, stop_frame: int = NEVER, held: tuple[int, int] = (0, 0)
    ) -> int:
        """Runs at least one instruction with these buttons down, and gives one of `reasons`."""
        job, noted, regs, (first_pad, second_pad) = self._job, self._noted, self._regs, self._pads
        words = self._words_at.get(job.until, 0) + self._words_at.get(job.guard, 0)
        stride = min(_STRIDE, _WORDS_PER_STRIDE // max(words, 1))
        first_pad.held, second_pad.held = held
        try:
            while True:
                if self.between_strides:
                    self.between_strides()
                reason = self._enter_core(RUN, min(stop_cycle, regs.cycles + stride), stop_frame)
                if self._mixer:
                    self._mixer.hear(self._link, self.region)
                if noted.step_count or noted.bus_count or noted.sample_count:
                    self.logs.drain()
                if noted.unmodelled:
                    self._warn_of_the_board()
                if noted.untranslated >= self.translations.look_after:
                    self.translations.look()
                if regs.pc == AFTER_THE_END and self.cpu.awaits_finish:
                    reason = self._reason_at_the_end(reason)
                if reason == reasons.CONDITION and self._is_overruled():
                    reason = reasons.DONE
                if reason in _FINAL_REASONS:
                    return reason
                if regs.cycles >= stop_cycle or self._ppu.frame >= stop_frame:
                    return reasons.DONE
        finally:
            first_pad.held = second_pad.held = 0

    def _warn_of_the_board(self) -> None:
        has_warned, self._has_warned, self._noted.unmodelled = self._has_warned, True, 0
        if self.rom and not has_warned:
            warnings.warn(
                cartridge.of_board(self.rom, "UNMODELLED"), NotModelledWarning, stacklevel=1
            )

    def _reason_at_the_end(self, reason: int) -> int:
        if self.cpu.finish():
            return reasons.JAMMED
        if reason != reasons.RETURNED:
            return reason
        return self._reason_in_conditions()  # the program only jumped here

    def evaluate(self, words: Words) -> int:
        return self._enter_core(EVALUATE, self.install(SCRATCH, words), 0)

    def install(self, place: range, words: Words) -> int:
        """Puts a compiled expression into the core, and gives where it starts."""
        require_room(place, len(words))
        self._program[place.start : place.start + len(words)] = words
        self._words_at[place.start] = len(words)
        return place.start

    # Kinds of run. Each holds for the runs within a `with` block.

    def until(
        self, condition: Words, confirm: Callable[[], bool] | None = None
    ) -> AbstractContextManager[None]:
        """They stop with `CONDITION` after an instruction that leaves it true, if that agrees."""
        self._confirm = confirm
        return _Asking(self._job, until=self.install(UNTIL, condition))

    def _is_overruled(self) -> bool:
        return bool(self._job.until and self._confirm and not self._confirm())

    def until_frame_end(self, condition: Words) -> AbstractContextManager[None]:
        """They stop with `CONDITION` at a frame's end on which it holds."""
        return _Asking(self._job, frame_until=self.install(FRAME_UNTIL, condition))

    def logging(
        self, steps: Sink | None = None, bus: Sink | None = None
    ) -> AbstractContextManager[None]:
        """These sinks get the instructions and the bus cycles."""
        return self.logs.sent_to(steps, bus)

    def logging_past_idle_loops(self) -> AbstractContextManager[None]:
        """Their logs leave out the turns of an idle loop that other runs skip."""
        return _Asking(self._job, logs_may_skip=1)

    def heard_by(self, mixer: Mixer) -> AbstractContextManager[None]:
        """The mixer makes their sound."""
        return _Hearing(self, mixer)

    def holding_interrupts(self, hold: bool = True) -> AbstractContextManager[None]:
        return _Asking(self._job, hold_interrupts=hold)

    @property
    def call_rules(self) -> tuple[int, int]:
        """Whether interrupts are held off, and whether video ports act as in vertical blank."""
        return self._job.hold_interrupts, self._job.as_in_vblank

    @call_rules.setter
    def call_rules(self, rules: tuple[int, int]) -> None:
        self._job.hold_interrupts, self._job.as_in_vblank = rules

    def catch_up(self) -> None:
        """Brings the video chip to the present, as a call does at both of its ends."""
        self._enter_core(CATCH_UP, 0, 0)

    def without_skipping(self) -> AbstractContextManager[None]:
        """They run every turn of an idle loop, which shows that skipping changes nothing."""
        return _Asking(self._job, skip_idle=0)

    @contextmanager
    def calling(
        self, entry: int, inputs: Mapping[str, int], interrupts: bool = False
    ) -> Iterator[Callable[[], int]]:
        """They are of this routine, and stop with `RETURNED`. See `borrowed_cpu`."""
        call = borrowed_cpu(self._nes, self.cpu, self.memory, entry, inputs, not interrupts)
        # A routine that can wait for frames keeps to the real beam.
        timing = nullcontext() if interrupts else video.AsInVerticalBlank(self._link)
        with timing, call as status_on_return:
            yield status_on_return

    def uncounted(self) -> AbstractContextManager[None]:
        """They add nothing to the tallies."""
        return _Asking(self._job, tally=0)

    def time_calls(
        self, entry: int, limit: int, inputs: Sequence[Input], choices: Iterable[Sequence[Any]]
    ) -> list[int]:
        """Calls a routine from this state with each choice of values, and gives its cycles.

        It ends at one that does not return within the limit. The state is not put back.
        """
        regs, enter_core, restore, cycles = self._regs, self._enter_core, self.restore, []
        with self.calling(entry, {}):
            saved, start = self.save(), regs.cycles
            setters = [input_setter(self._nes, each) for each in inputs]
            for values in choices:
                restore(saved)
                for index, value in enumerate(values):
                    setters[index](value)
                # Most need no more, nor what `run` adds.
                reason = enter_core(RUN, start + _STRIDE, NEVER)
                if reason != reasons.RETURNED and self.run(start + limit) != reasons.RETURNED:
                    break
                cycles.append(regs.cycles - start)
        return cycles

    def repeating_calls(self, entry: int, times: int) -> AbstractContextManager[None]:
        """A call is made so many times, and `sampling` follows each return and not each frame."""
        return _Asking(self._job, sample_every=0, calls_left=times, call_entry=entry)

    @contextmanager
    def sampling(
        self, expressions: Words, starts: Sequence[int], every: int, until: Words | None, sink: Sink
    ) -> Iterator[None]:
        """The sink gets the expressions' values at the end of every `every`th frame.

        Runs also stop with `CONDITION` at a frame's end on which `until` holds.
        """
        job, first = self._job, self.install(SAMPLED, expressions)
        job.sampled[: len(starts)] = [first + start for start in starts]
        job.sample_width, job.sample_from = len(starts), self._ppu.frame
        self.sampling_has_ended = False
        frame_until = 0 if until is None else self.install(FRAME_UNTIL, until)
        self.logs.sample_sinks.append(sink)
        try:
            with _Asking(self._job, sample_every=every, frame_until=frame_until):
                yield
        finally:
            self.logs.sample_sinks.clear()

    @property
    def sampling_has_ended(self) -> bool:
        """Whether that `until` has held since this was last cleared."""
        return bool(self._noted.frame_until_met)

    @sampling_has_ended.setter
    def sampling_has_ended(self, has_ended: bool) -> None:
        self._noted.frame_until_met = has_ended

    @contextmanager
    def guarded(
        self, guard: Words | None, watched: Sequence[tuple[int, range]], trapped: Container[int]
    ) -> Iterator[None]:
        """They stop with `HIT` if the guard holds for an access of a watched kind and span.

        An interrupt or new code, which have no span, count if their kind is among the `trapped`.
        """
        interrupts = kinds.IRQ in trapped or kinds.NMI in trapped
        new_code = kinds.NEW_CODE in trapped
        marks = [(_WATCH_FLAGS[kind], span) for kind, span in watched if kind in _WATCH_FLAGS]
        start = 0 if guard is None else self.install(GUARD, guard)
        for flag, span in marks:
            self._flags[span.start : span.stop] |= flag
        try:
            with _Asking(
                self._job,
                guard=start,
                watch_interrupts=interrupts,
                watch_new_code=new_code,
                has_watches=self._job.has_watches or bool(marks),
            ):
                yield
        finally:
            for flag, span in marks:
                self._flags[span.start : span.stop] &= 0xFF ^ flag

    @contextmanager
    def searching(self, before: int) -> Iterator[Callable[[], int | None]]:
        """Hits do not stop them. The block gets a function for the last one before this cycle."""
        noted = self._noted
        noted.found_at = -1
        with _Asking(self._job, search_before=before):
            yield lambda: noted.found_at if noted.found_at >= 0 else None

    # After a run.

    def hits(self, tests: Sequence[Words]) -> Iterator[Hit]:
        """Each access of the last instruction, with each of these tests that it meets."""
        pc, seen = self.cpu.last_on_the_bus, self._hits[: self._noted.hit_count].tolist()
        pc = self.memory.locate(pc) if self._nes.board.has_files else pc
        for index, (cycle, address, value, *_, cell) in enumerate(seen):
            for number, test in enumerate(tests):
                self._noted.hit = index
                if self.evaluate(test):
                    yield Hit(number, cycle, address, value, pc, cell)

    def take_hit_count(self) -> int:
        """Of all watched accesses since the last time, whatever the guard said of them."""
        count, self._noted.all_hits = self._noted.all_hits, 0
        return count

    def reason_besides_a_hit(self) -> int:
        """What the last run would have returned, had a trap not stopped it."""
        if has_returned(self._nes) and not self.cpu.awaits_finish:
            return reasons.RETURNED
        return self._reason_in_conditions()

    def _reason_in_conditions(self) -> int:
        job = self._job
        conditions = (job.until, 0 if self.cycles_into_frame else job.frame_until)
        is_met = any(each and self._enter_core(EVALUATE, each, 0) for each in conditions)
        return reasons.CONDITION if is_met and not self._is_overruled() else reasons.DONE

    def spring_traps(self) -> int:
        """Springs any trap on the instruction at PC, for a PC that no instruction has led to."""
        return self._enter_core(SPRING_TRAPS, 0, 0) if self._job.guard else reasons.DONE

    # Copies of the state.

    @property
    def state_size(self) -> int:
        changes: int = self._ppu.change_count * video.CHANGE.itemsize
        flashed = sum(len(each.marks + each.data) for each in self.memory.flash.sectors())
        return len(self._chips) + len(self._cartridge_ram) + len(self._chr_ram) + changes + flashed

    def save(self) -> State:
        change_count = self._ppu.change_count
        return State(
            self._wired_identity,
            self._chips.tobytes(),
            self._cartridge_ram.tobytes(),
            self._chr_ram.tobytes(),
            self.memory.patches,
            self.memory.flash.sectors() if self._has_flash else (),
            self._changes[: change_count * video.CHANGE.itemsize].tobytes()
            if change_count
            else b"",
            self.latched,
        )

    def restore(self, saved: State) -> None:
        if type(saved) is not State:
            raise Error(f"restore takes what save returned, not {type(saved).__name__}")
        if saved._identity != self._wired_identity:
            if not saved._identity.endswith(self.region.label):
                theirs = saved._identity.rpartition(" ")[2]
                raise Error(
                    f"this state has {theirs} timing, and this machine has {self.region.label}"
                )
            raise Error("this state was saved from another ROM or another kind of machine")
        if len(saved._chips) != len(self._chips):
            raise Error(
                "this state was pickled by another release of nes6502; to carry a state from one"
                " release to the next, write it with save_state"
            )
        self._chips[:] = saved._chips
        if self.memory.poked_at_power_on:
            self.memory.poked_at_power_on.clear()
        self._cartridge_ram[:], self.latched = saved._cartridge_ram, saved._latched
        if saved._chr_ram:
            self._chr_ram[:] = saved._chr_ram
        if saved._changes:
            self._changes[: len(saved._changes)] = saved._changes
        if saved._patches is not self.memory.patches:
            self.memory.follow_restore(saved._patches)
        if self._has_flash:
            self.memory.flash.put(saved._flashed, saved._patches)
        if self.code_log and self._nes.board.has_files:
            look_again(self._nes, disk_layout.RAM)
        if self._has_moving_page:
            self.memory.map_banks()  # looking goes by the flags of its addresses

    def fields(self) -> dict[str, Any]:
        """The state, under the names that its file has."""
        return state_fields.describe(self._nes, self.rom, self.memory)

    def load_fields(self, fields: Any) -> bool:
        """The reverse, on a new console, given an instance of `state_fields.schema`.

        False if this board cannot have the state's mirroring, and so has kept its own.
        """
        nes, own = self._nes, self._nes.mapping.mirroring
        patches, sectors = state_fields.fill(nes, self.rom, fields)
        if not self.rom:
            return True
        if not (fits := nes.mapping.mirroring in self._mirrorings):
            for part in (nes.mapping, *nes.changes[: nes.ppu.change_count]):
                part.mirroring = own
        self.memory.patch(patches)
        self.memory.flash.put(sectors, self.memory.patches)
        return fits

    def video(self) -> video.Video:
        with self._whole_picture():
            return video.video_of(self._nes, self.region)

    def pixels(self, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
        with self._whole_picture():
            return video.pixels_of(self._link, colours)

    def pixel_parts(self, x: int, y: int) -> list[PixelPart]:
        with self._whole_picture():
            return parts_of_pixel(self._link, x, y)

    def _whole_picture(self) -> AbstractContextManager[None]:
        return video.with_every_fetch(self._link) if self._nes.board.sees_fetches else nullcontext()

    def sprite_zero_hit(self) -> tuple[int, int] | None:
        """Its scanline and dot, if the run that has just gone through this picture had one."""
        has_hit = self.rom and self.memory.peek(0x2002) & 0x40
        return divmod(self._noted.sprite_zero_hit_place, DOTS_PER_LINE) if has_hit else None

    @property
    def chr_banks(self) -> list[int]:
        return list(self._nes.mapping.chr_banks)


def prepare_core(
    on_compiling: Callable[[], None], picture: bool, sound: bool, checker: bool, search: bool
) -> None:
    """Gets the core from the cache or else builds it, calling `on_compiling` at each function."""
    with while_compiling(on_compiling):
        Link()
        for entry in [draw] * picture + [mix] * sound + [enter_checker] * checker:
            load(entry)
        if search:
            from nes6502.console.stepper import load_search  # most runs have no use for it

            load_search()
