"""The CPU's address space, as Python sees it: looking, poking, banks and marks on bytes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import filterfalse
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from nes6502.console import cartridge, video
from nes6502.console.addresses import Address, Banks, long_addresses, slot_of, spread
from nes6502.console.code_log import look_again
from nes6502.console.flash import Flash
from nes6502.console.link import Link, as_array, bytes_of
from nes6502.console.logs import ROM_IDS
from nes6502.core import flags, genie, layout, mapping, translations
from nes6502.core.requests import MAP_BANKS, PEEK, POKE
from nes6502.core.sizes import LONG_START, PRG_BANK, PRG_SIZE, PRG_START, RAM_START
from romkit import bios
from romkit.errors import Error
from romkit.ines import Rom
from romkit.symbol_files.banks import if_in_rom, ram_offsets

_OAM_DATA, _OAM_DMA = 0x2004, 0x4014
_WRITTEN = 0xFF ^ flags.UNWRITTEN
_BULK = 32  # bytes, from which one copy of all memory is quicker than a peek at each
RESET_CYCLES = 7  # which have passed when a console has just been powered on
_NO_PATCHES: Mapping[int, int] = {}


class AddressSpace:
    def __init__(self, link: Link, rom: Rom | None) -> None:
        self._nes, self._enter_core, self._rom = link.nes, link.enter_core, rom
        self._link = link
        self._memory, self._prg = bytes_of(link.nes.memory), bytes_of(link.nes.memory)[PRG_START:]
        self._flags = as_array(link.nes.flags, np.uint8)
        self._shifts = link.nes.mapping.shifts
        self._tracks_unwritten = False
        self._frozen = frozenset[int]()
        self.poked_at_power_on: set[int] | None = None  # noted only for a program in C
        self._original_prg = cartridge.insert(rom, link.nes) if rom else b""
        self.prg_size = len(self._original_prg)
        self._chr = bytes_of(link.nes.chr)
        self._original_chr = bytes(self._chr[: link.nes.board.chr_rom_size])
        # By offset into PRG ROM, and on into CHR ROM. It is replaced on change, so states share it.
        self.patches = _NO_PATCHES
        self._ram = [slice(0x800 if rom else 0x10000)]
        board = link.nes.board
        self._ram += [slice(board.ram_from, board.ram_to)] if board.ram_size else []
        self._ram_offsets, self.long_addresses = ram_offsets(rom), long_addresses(rom)
        self.board_ports = range(board.ports_from, board.ports_to)  # below $8000
        self._files_in_ram = cartridge.of_board(rom, "files_in_ram") if rom else None
        self.flash = Flash(link.nes, self._original_prg)
        if rom:
            self.map_banks()
        else:
            link.nes.mapping.kinds[:] = (mapping.RAM,) * 8

    # Addresses.

    def unmirror(self, address: int) -> int:
        return layout.unmirror(self._nes, address)

    @property
    def banks(self) -> Banks:
        starts = [shift + slot * PRG_BANK - PRG_START for slot, shift in enumerate(self._shifts[:])]
        slots = tuple([at if at >= 0 or at in self._ram_offsets else None for at in starts])
        return Banks(slots, self._files_in_ram(self._nes) if self._files_in_ram else ())

    def locate(self, address: int | Address) -> Address:
        """With its offset, if it has one. The CPU's address goes by the banks as they stand."""
        cpu, offset = address if isinstance(address, Address) else Address.of(address)
        if offset is None and self._files_in_ram:
            return Address.through(self.banks, cpu)
        if offset is None:
            at = cpu + self._shifts[slot_of(cpu)] - PRG_START
            offset = at if at >= 0 or at in self._ram_offsets else None
        return Address(cpu, offset)

    def resolve(self, address: int | Address) -> Address:
        """The same, for looking and poking: a byte of a disk's file that is loaded is plain RAM."""
        cpu, offset = place = self.locate(address)
        if not self._files_in_ram or offset is None:
            return place
        banks = self.banks
        # As in the core, counting on from a label also leads to RAM beyond its file's ends.
        is_beside = any(
            at - start == offset - cpu and not start <= cpu < end for start, end, at in banks.files
        )
        return Address(cpu) if is_beside or place.is_in(banks) else place

    def code_id(self, address: int | Address) -> int:
        """Tells apart the banks that share an address: `ROM_IDS` plus the offset, for ROM."""
        cpu, offset = self.locate(address)
        return self.unmirror(cpu) if offset is None or offset < 0 else ROM_IDS + offset

    def _index(self, address: int) -> int:
        """Into the core's memory, for an address without its mirroring."""
        shift: int = self._shifts[address >> 13]
        return address + shift

    def _is_ram(self, address: int) -> bool:
        """The same. RAM counts even while its board has disabled it."""
        is_in_span = any((part.start or 0) <= address < part.stop for part in self._ram)
        return is_in_span and address not in self.board_ports

    def is_ram(self, address: int | Address) -> bool:
        place = self.resolve(address)
        return place.rom_offset is None and self._is_ram(self.unmirror(place.cpu))

    def ram_id(self, address: int | Address) -> int:
        """`Address.ram_id`, the same for every mirror."""
        place = self.locate(address)
        if not self.is_ram(place) and self._files_in_ram and place.offset is not None:
            raise Error(f"${place.cpu:04X} is in a file that is not loaded now, so it is not RAM")
        if not self.is_ram(place):
            raise Error(f"${place.cpu:04X} is not RAM: it is ROM, or a port of a chip")
        return place._replace(cpu=self.unmirror(place.cpu)).ram_id

    def is_ram_off_the_stack(self, span: range) -> bool:
        is_ram = all(self._is_ram(at) and self.is_ram(at) for at in span)
        return is_ram and (span.stop <= 0x100 or span.start >= 0x200)

    @contextmanager
    def switched_to(self, banks: Banks) -> Iterator[None]:
        """Sets the mapper to show these banks, as far as it can, and then puts it back."""
        before, parts = self.banks.slots, (bytes_of(self._nes.cart), bytes_of(self._nes.mapping))
        saved = list(map(bytes, parts))
        switch_in = self._rom and cartridge.of_board(self._rom, "switch_in")
        try:
            for slot, offset in enumerate(map(if_in_rom, banks.slots)):
                if switch_in and offset not in (None, before[slot]):
                    switch_in(self._nes, slot * PRG_BANK, offset // PRG_BANK)
            self.map_banks()
            yield
        finally:
            parts[0][:], parts[1][:] = saved
            self.map_banks()

    # Looking and poking.

    def peek(self, address: int) -> int:
        if self._flags[address] & flags.PORT:
            return self._enter_core(PEEK, address, 0)
        return self._memory[self._index(address) if address >= RAM_START else address]

    def read(self, first: int, count: int) -> bytes:
        end = first + count
        if count < _BULK or (self._flags[first:end] & flags.PORT).any():
            return bytes(map(self.peek, range(first, end)))
        return self.plain_bytes()[first:end]

    def peek_at(self, address: Address) -> int:
        cpu, offset = self.resolve(address) if self._files_in_ram else address
        if offset is None:
            return self.peek(cpu)
        if offset < 0:
            return self._memory[PRG_START + offset]
        own = self._prg[offset % PRG_SIZE]
        has_code = 0x8000 <= cpu <= 0xFFFF and self._flags[cpu] & flags.PORT
        return genie.answer(self._nes, cpu, own) if has_code else own

    def _poke_port(self, address: int, value: int) -> None:
        with video.AsInVerticalBlank(self._link):
            if address == _OAM_DMA:
                for source in range(value << 8, (value + 1) << 8):
                    self._enter_core(POKE, _OAM_DATA, self.peek(source))
            else:
                self._enter_core(POKE, address, value)

    def ram_ids(self) -> NDArray[np.int64]:
        """The console's and the cartridge's."""
        parts = [np.arange(part.start or 0, part.stop) for part in self._ram]
        return np.concatenate([*parts, np.arange(LONG_START + PRG_BANK, self.long_addresses.stop)])

    def ram(self) -> NDArray[np.uint8]:
        """A copy, in which only `ram_ids` mean anything."""
        banks = self._memory[RAM_START : RAM_START + len(self.long_addresses)]
        return np.concatenate([self._memory[:LONG_START], banks])

    def plain_bytes(self) -> bytes:
        """All 64 KiB, with nothing of use at ports and mirrors."""
        starts = map(self._index, range(RAM_START, 0x10000, PRG_BANK))
        pages = (self._memory[start : start + PRG_BANK] for start in starts)
        return b"".join([self._memory[:RAM_START], *pages])

    def poke(self, address: int, values: bytes, offset: int | None = None) -> None:
        """Stores bytes from `address` on. ROM is patched, and a port acts as if written."""
        if self.poked_at_power_on is not None and self._nes.regs.cycles <= RESET_CYCLES:
            self.poked_at_power_on.update(range(address, address + len(values)))
        if not self._rom or address + len(values) <= 0x800:
            self._memory[address : address + len(values)] = values
            if self._tracks_unwritten:
                self._flags[address : address + len(values)] &= _WRITTEN
            self._link.pokes.append(("mem", address, values, offset))
            return
        patches, places = {}, spread(Address(address, offset), len(values), self._rom)
        self.refuse_the_bios(places)
        self._link.pokes.append(("mem", address, values, offset))
        for (target, offset), value in zip(map(self.resolve, places), values, strict=True):
            target = self.unmirror(target)
            if offset is not None and offset >= 0:
                patches[offset] = value
            elif not self._is_ram(target):
                self._poke_port(target, value)
            else:
                self._memory[target if offset is None else PRG_START + offset] = value
                self._flags[target] &= _WRITTEN
        if patches:
            self.poke_rom(patches)

    def refuse_the_bios(self, places: Iterable[Address]) -> None:
        for cpu, offset in places if self._files_in_ram else ():
            if cpu >= bios.START and offset is None:
                raise Error(
                    f"${cpu:04X} is in the BIOS, which is no part of the disk and takes no pokes"
                )

    def _in_rom(self, offset: int) -> tuple[memoryview, int, int]:
        """The chip that has this offset, the place in it, and the cartridge's own byte there."""
        if offset < self.prg_size:
            return self._prg, offset, self._original_prg[offset]
        return self._chr, offset - self.prg_size, self._original_chr[offset - self.prg_size]

    def chip_address(self, offset: int) -> tuple[Literal["prg", "chr"], int]:
        """Offsets count through PRG ROM, and on into CHR ROM."""
        return ("prg", offset) if offset < self.prg_size else ("chr", offset - self.prg_size)

    def offset_of(self, chip: str, address: int) -> int:
        return address + self.prg_size * (chip == "chr")

    def unpatched(self, offset: int) -> int:
        return self._in_rom(offset)[2]

    def rom_byte(self, offset: int) -> int:
        """With its patch, whatever the game has flashed over it."""
        return self.patches.get(offset, self.unpatched(offset))

    def poke_rom(self, values: Mapping[int, int]) -> None:
        """A byte that the game has flashed belongs to its save, so a poke to that is no patch."""
        flashed = {at: value for at, value in values.items() if self.flash.holds(at)}
        self._poke_loaded_copies(flashed)
        for offset, value in flashed.items():
            self._prg[offset] = value
            translations.drop(self._nes, offset)
        self.edit_rom({at: value for at, value in values.items() if at not in flashed})

    def _poke_loaded_copies(self, values: Mapping[int, int]) -> None:
        """So that a change to a disk shows at once, unless the game has changed that RAM."""
        if disk := self._rom and self._rom.disk:
            banks = self.banks
            for offset, value in values.items():
                cpu = disk.address_of(offset)
                if (
                    cpu
                    and Address(cpu, offset).is_in(banks)
                    and self._memory[cpu] == self._prg[offset]
                ):
                    self._memory[cpu] = value

    def edit_rom(self, values: Mapping[int, int]) -> None:
        self._poke_loaded_copies({at: values[at] for at in filterfalse(self.flash.holds, values)})
        patches = {**self.patches, **values}
        self.patch({at: value for at, value in patches.items() if value != self.unpatched(at)})

    def patch(self, patches: Mapping[int, int]) -> None:
        """Makes the ROM the cartridge's own, but for these bytes, and maps its banks afresh."""
        for offset in filterfalse(self.flash.holds, {*self.patches, *patches}):
            chip, place, own = self._in_rom(offset)
            if chip is self._prg and chip[place] != patches.get(offset, own):
                translations.drop(self._nes, place)
            chip[place] = patches.get(offset, own)
        self.patches = patches
        look_again(self._nes, range(PRG_START + self.prg_size))
        self.map_banks()

    def map_banks(self) -> None:
        self._enter_core(MAP_BANKS, 0, 0)

    def follow_restore(self, patches: Mapping[int, int]) -> None:
        """Brings the ROM into line with a state whose other parts have just been put back."""
        if patches != self.patches:
            self.patch(patches)

    @contextmanager
    def opcode_at(self, address: int, opcode: int) -> Iterator[None]:
        """Within the block the CPU fetches this opcode there. It is no part of the state."""
        address = self._index(self.unmirror(address))
        before, self._memory[address] = self._memory[address], opcode
        try:
            translations.drop(self._nes, address - PRG_START)
            yield
        finally:
            self._memory[address] = before
            translations.drop(self._nes, address - PRG_START)

    # Marks on bytes, which are no part of the state.

    @property
    def frozen(self) -> frozenset[int]:
        """The `ram_id` of each byte that ignores the program's writes."""
        return self._frozen

    @frozen.setter
    def frozen(self, ram_ids: frozenset[int]) -> None:
        if ram_ids != self._frozen:
            self._mark_frozen(self._frozen, False)
            self._mark_frozen(ram_ids, True)
            self._frozen, self._nes.job.has_frozen = ram_ids, bool(ram_ids)

    def _mark_frozen(self, ram_ids: frozenset[int], is_frozen: bool) -> None:
        for cpu, offset in map(Address.of, ram_ids):
            self._flags[cpu] = self._flags[cpu] & (0xFF ^ flags.FROZEN) | flags.FROZEN * is_frozen
            self._nes.frozen[cpu if offset is None else PRG_START + offset] = is_frozen

    def set_frozen(self, ram_id: int, is_frozen: bool) -> None:
        changed = {ram_id if ram_id >= LONG_START else self.unmirror(ram_id)}
        self.frozen = self._frozen | changed if is_frozen else self._frozen - changed

    @property
    def unwritten(self) -> bytes:
        """A bit for each byte of RAM, set if it has never been written. Empty if none is marked."""
        parts = self._ram if self._tracks_unwritten else ()
        return b"".join(np.packbits(self._flags[at] & flags.UNWRITTEN).tobytes() for at in parts)

    @unwritten.setter
    def unwritten(self, unwritten: bytes) -> None:
        if not (unwritten or self._tracks_unwritten):
            return
        self._tracks_unwritten = self._nes.job.has_unwritten = bool(unwritten)
        bits = np.unpackbits(np.frombuffer(unwritten or bytes(0x2000), np.uint8)) * flags.UNWRITTEN
        for part in self._ram:
            marks = self._flags[part]
            marks &= _WRITTEN
            marks |= bits[: len(marks)]
            bits = bits[len(marks) :]

    def mark_all_unwritten(self, loaded: range) -> None:
        """Marks all RAM but what loading has filled."""
        self.unwritten = b"\xff" * 0x2000
        self._flags[loaded.start : loaded.stop] &= _WRITTEN
