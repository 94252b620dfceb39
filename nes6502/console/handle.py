"""`Console`: running the core, and reading and writing its record."""

import ctypes
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from nes6502.addresses import Address, Banks, spread
from nes6502.console import cartridge
from nes6502.console.logs import ROM_IDS, Logs, Sink
from nes6502.console.program_memory import SCRATCH
from nes6502.console.saved_state import State
from nes6502.core import apu, mappers, ppu, state
from nes6502.core.engine import has_returned, interrupt_is_due, serve
from nes6502.core.evaluator import rom_offset
from nes6502.core.jit import plain
from nes6502.core.ports import unmirror
from nes6502.core.state import MACHINE, NEVER
from nes6502.display import Video
from nes6502.errors import NotModelledWarning
from nes6502.sound import Tone, pulse_tone
from romkit.errors import Error
from romkit.ines import Rom


def _c_type(dtype: np.dtype[Any]) -> Any:
    """ctypes reads and writes single fields far faster than numpy, and gives plain ints."""
    if dtype.subdtype:
        return _c_type(dtype.base) * dtype.shape[0]
    if not dtype.names:
        return ctypes.c_int64
    fields = [(name, _c_type(dtype[name])) for name in dtype.names]
    return type("Record", (ctypes.Structure,), {"_fields_": fields})


# Jitted code cannot see Ctrl-C. At the core's slowest this is a fraction of a second.
_CYCLES_BETWEEN_RETURNS = 1 << 21
_SLOW_CYCLES_BETWEEN_RETURNS = 1 << 17

_UNMODELLED = {
    state.SPRITE_ZERO: "waits for a sprite-zero hit, which is not modelled and never comes",
    state.SCANLINE_IRQ: "enables mapper 4's scanline IRQ, which is not modelled and never comes",
}
_OFFSETS = {name: layout[1] for name, layout in (MACHINE.fields or {}).items()}
_STRUCTS = {name: _c_type(MACHINE[name]) for name in (*state.CHIPS, "cart", "board", "job")}
_WRITTEN = 0xFF ^ state.UNWRITTEN
_NO_PATCHES: Mapping[int, int] = {}


class Console:
    """An NES with a cartridge or, without one, a 6502 with 64 KiB of plain RAM."""

    def __init__(self, rom: Rom | None = None, decimal: bool = False) -> None:
        self.rom = rom
        self.identity = cartridge.identify(rom) if rom else "flat-decimal" if decimal else "flat"
        block = np.zeros(MACHINE.itemsize, np.uint8)
        self._serve = partial(serve, block.ctypes.data)
        self.record: Any = block.view(MACHINE)[0]
        self.regs, self.lines, self.ppu, self.apu, self.dmc, self.pads, *rest = (
            struct.from_buffer(block, _OFFSETS[name]) for name, struct in _STRUCTS.items()
        )
        self.cart, self.board, self.job = rest
        self.memory: memoryview = self.record["memory"].data
        self._prg: memoryview = self.record["prg"].data
        self.flags: NDArray[np.uint8] = self.record["flags"]
        self.patches = _NO_PATCHES  # PRG offset to value; replaced on change, so states share it
        self.tracks_unwritten = False
        self.between_strides: Callable[[], None] | None = None  # it can end a run by raising
        self.logs = Logs(self.record, self.job)

        # A console's state leaves out the mirrors, the ports and the ROM.
        self._chips = block.data[: _OFFSETS["memory"] + (0x800 if rom else 0x10000)]
        self._cartridge_ram = self.memory[0x6000 : 0x8000 if rom and rom.prg_ram_size else 0]
        self._chr_ram: memoryview = self.record["chr"][: cartridge.chr_ram_size(rom)].data
        self.state_size = len(self._chips) + len(self._cartridge_ram) + len(self._chr_ram)
        self._banks = self.record["cart"]["prg_banks"].view(np.uint8).data
        self._loaded_banks = self.record["job"]["loaded_banks"].view(np.uint8).data
        self._power_on(decimal)
        if rom:
            self._insert(rom)

    def __reduce__(self) -> NoReturn:
        # A copy would share the core's memory with this one.
        raise Error("a machine cannot be copied or pickled; load another and restore a save()")

    def _power_on(self, decimal: bool) -> None:
        self.board.flat, self.board.decimal = self.rom is None, decimal
        self.job.skip_idle, self.job.return_pc[:] = 1, (-1, -1)
        self.regs.s, self.regs.modes, self.regs.nz = 0xFD, state.IRQ_DISABLE, 2
        self.ppu.phase_end = ppu.FIRST_VBLANK
        self.apu.step_at, self.apu.restart_at, self.dmc.bits = NEVER, NEVER, 8
        self.dmc.clock_at = apu.GET_CYCLE
        self.apu.irq_inhibit = self.board.flat

    def _insert(self, rom: Rom) -> None:
        self._original_prg = cartridge.insert(rom, self.record)
        self._load_banks()
        self.regs.s = 0
        self.reset()
        self.ppu.frame_ended_at = self.regs.cycles

    def _load_banks(self) -> None:
        self.job.loaded_banks[:] = (-1,) * 4
        self._serve(state.REMAP, 0, 0)

    def reset(self) -> None:
        """Springs no trap, and leaves the last run's hits to be read."""
        job, hits = self.job, self.record["hits"][: self.job.hit_count]
        before = job.guard, job.hit_count, job.instruction, job.instruction_offset, hits.copy()
        job.guard = 0
        self._serve(state.RESET, 0, 0)
        job.guard, job.hit_count, job.instruction, job.instruction_offset, hits[:] = before
        self.logs.drain()

    @property
    def cycles_into_frame(self) -> int:
        return int(self.regs.cycles - self.ppu.frame_ended_at)

    def run(self, stop_cycle: int = NEVER, stop_frame: int = NEVER) -> int:
        """Runs at least one instruction, and returns the core's reason for stopping."""
        job, regs = self.job, self.regs
        # A long condition that is tested after every instruction is slower still.
        stride = _SLOW_CYCLES_BETWEEN_RETURNS if job.until or job.guard else _CYCLES_BETWEEN_RETURNS
        while True:
            if self.between_strides:
                self.between_strides()
            pause = min(stop_cycle, regs.cycles + stride)
            reason = self._serve(state.RUN, pause, stop_frame)
            if job.step_count or job.bus_count or job.sample_count:
                self.logs.drain()
            if job.unmodelled != job.reported:
                self._warn_of_unmodelled()
            if reason in state.FINAL_REASONS:
                return reason
            if regs.cycles >= stop_cycle or self.ppu.frame >= stop_frame:
                return state.DONE

    def interrupt_is_due(self) -> bool:
        return plain(interrupt_is_due)(self)

    def reason_besides_a_hit(self) -> int:
        """What the last run would have returned, had a watch not stopped it."""
        if plain(has_returned)(self):
            return state.RETURNED
        return state.CONDITION if self._serve(state.EVALUATE, self.job.until, 0) else state.DONE

    def arrive(self) -> int:
        """Springs any trap on the instruction at PC, for a PC that no instruction has led to."""
        return self._serve(state.ARRIVE, 0, 0) if self.job.guard else state.DONE

    def _warn_of_unmodelled(self) -> None:
        new, self.job.reported = self.job.unmodelled & ~self.job.reported, self.job.unmodelled
        for feature, message in _UNMODELLED.items():
            if new & feature:
                text = f"the program near ${self.regs.pc:04X} {message}"
                warnings.warn(text, NotModelledWarning, stacklevel=4)

    def logging(
        self, steps: Sink | None = None, bus: Sink | None = None
    ) -> AbstractContextManager[None]:
        """Within a `with` block, these sinks get the instructions and bus cycles that run."""
        return self.logs.sent_to(steps, bus)

    def unmirror(self, address: int) -> int:
        return plain(unmirror)(self, address)

    @property
    def banks(self) -> Banks:
        return tuple(self.cart.prg_banks) if self.rom else ()

    def rom_offset(self, address: int) -> int:
        """Where in PRG ROM the CPU finds `address` with the banks as they stand, or -1."""
        return int(plain(rom_offset)(self, address))

    def locate(self, address: int | Address) -> Address:
        """With its place in the ROM, if it is there. A number goes by the banks as they stand."""
        cpu, offset = address if isinstance(address, Address) else (address, None)
        offset = self.rom_offset(cpu) if offset is None else offset
        return Address(cpu, None if offset < 0 else offset)

    def code_id(self, address: int | Address) -> int:
        """Tells apart the banks that share an address: `ROM_IDS` plus the offset, for ROM."""
        cpu, offset = self.locate(address)
        return self.unmirror(cpu) if offset is None else ROM_IDS + offset

    @contextmanager
    def switched_to(self, banks: Banks) -> Iterator[None]:
        """Sets the mapper to show these banks, as far as it can, and then puts it back."""
        if banks == self.banks:
            yield
            return
        mapper = bytes(self.cart)
        try:
            for slot, offset in enumerate(banks):
                if offset != self.cart.prg_banks[slot]:
                    mappers.switch_in(self, slot, offset // state.PRG_BANK)
            self._serve(state.REMAP, 0, 0)
            yield
        finally:
            memoryview(self.cart).cast("B")[:] = mapper
            self._serve(state.REMAP, 0, 0)

    def ram_address(self, address: int) -> int:
        """The address without its mirroring, if it is RAM."""
        if self.flags[self.unmirror(address)] & (state.PORT | state.ROM):
            raise Error(f"${address:04X} is not RAM")
        return self.unmirror(address)

    def set_frozen(self, address: int, frozen: bool) -> None:
        """Makes a byte ignore the program's writes, or take them again."""
        address = self.unmirror(address)
        self.flags[address] = self.flags[address] & (0xFF ^ state.FROZEN) | state.FROZEN * frozen

    def frozen(self) -> list[int]:
        addresses: list[int] = np.flatnonzero(self.flags & state.FROZEN).tolist()
        return addresses

    def peek(self, address: int) -> int:
        if self.flags[address] & state.PORT:
            return self._serve(state.PEEK, address, 0)
        return self.memory[address]

    def peek_at(self, address: Address) -> int:
        cpu, offset = address
        return self.peek(cpu) if offset is None else self._prg[offset % state.PRG_SIZE]

    def poke(self, address: int, values: bytes, offset: int | None = None) -> None:
        """Stores bytes from `address` on. ROM is patched, and a port acts as if written."""
        if not self.rom or address + len(values) <= 0x800:
            self.memory[address : address + len(values)] = values
            if self.tracks_unwritten:
                self.flags[address : address + len(values)] &= _WRITTEN
            return
        patches, places = {}, spread(Address(address, offset), len(values), self.rom)
        for (target, offset), value in zip(map(self.locate, places), values, strict=True):
            target = self.unmirror(target)
            if offset is not None:
                patches[offset] = value
            elif target == 0x4014:
                for source in range(value << 8, value + 1 << 8):
                    self._serve(state.POKE, 0x2004, self.peek(source))
            elif self.flags[target] & state.PORT:
                self._serve(state.POKE, target, value)
            else:
                self.memory[target] = value
                self.flags[target] &= _WRITTEN
        if patches:
            patches = {**self.patches, **patches}
            original = self._original_prg
            self.patch({at: value for at, value in patches.items() if value != original[at]})

    def patch(self, patches: Mapping[int, int]) -> None:
        """Makes PRG ROM the cartridge's own, but for these bytes."""
        prg = self._prg
        for offset in self.patches:
            prg[offset] = self._original_prg[offset]
        for offset, value in patches.items():
            prg[offset] = value
        self.patches = patches
        self._load_banks()

    def install(self, place: range, words: list[int] | NDArray[np.int64]) -> int:
        """Puts a compiled expression into the core, and returns where it starts."""
        if len(words) > len(place):
            raise Error(f"conditions compile to {len(words):,} steps; the limit is {len(place):,}")
        self.record["program"][place.start : place.start + len(words)] = words
        return place.start

    def evaluate(self, words: list[int]) -> int:
        return self._serve(state.EVALUATE, self.install(SCRATCH, words), 0)

    def save(self) -> State:
        return State(
            self.identity,
            self._chips.tobytes(),
            self._cartridge_ram.tobytes(),
            self._chr_ram.tobytes(),
            self.patches,
        )

    def restore(self, saved: State) -> None:
        if type(saved) is not State:
            raise Error(f"restore takes what save returned, not {type(saved).__name__}")
        if saved._identity != self.identity:
            raise Error("this state was saved from another ROM or another kind of machine")
        self._chips[:] = saved._chips
        self._cartridge_ram[:] = saved._cartridge_ram
        self._chr_ram[:] = saved._chr_ram
        if saved._patches is not self.patches and saved._patches != self.patches:
            self.patch(saved._patches)
        elif self._banks.tobytes() != self._loaded_banks.tobytes():
            self._serve(state.REMAP, 0, 0)

    def video(self) -> Video:
        record, ppu = self.record, self.ppu
        banks = record["chr"].reshape(-1, state.CHR_BANK)
        return Video(
            patterns=banks[record["cart"]["chr_banks"] // state.CHR_BANK].ravel(),
            nametables=record["video_ram"].reshape(4, -1)[state.NAMETABLES[self.cart.mirroring]],
            palette=record["palette"].copy(),
            sprites=record["sprites"].copy(),
            control=ppu.control,
            mask=ppu.mask,
            scroll=ppu.scroll,
            fine_x=ppu.fine_x,
        )

    def tones(self) -> tuple[Tone, Tone]:
        return pulse_tone(self.apu.channels[0]), pulse_tone(self.apu.channels[1])
