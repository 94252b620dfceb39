"""The memories that lie beyond the CPU's addresses, each counted from its own start.

The core numbers the bytes of all memories in one row, as cells.
"""

from array import array

import numpy as np

from nes6502.console import video
from nes6502.console.address_space import AddressSpace
from nes6502.console.addresses import Address
from nes6502.console.link import Link, as_array, bytes_of
from nes6502.core import sizes
from nes6502.core.ppu.memory import palette_index, vram_index
from nes6502.core.sizes import CHR_BANK, PRG_START
from romkit import bios
from romkit.ines import Rom
from romkit.symbol_files.banks import address_of

_NAMETABLES, _PALETTE = 0x2000, 0x3F00
_COLOUR_BITS = 0x3F
_FIRST_CELLS = {
    "memory": 0,
    "oam": sizes.OAM_CELLS,
    "palette": sizes.PALETTE_CELLS,
    "vram": sizes.NAMETABLE_CELLS,
    "chr": sizes.CHR_CELLS,
}


class Stores:
    """`prg`, `chr` and `prg_ram` are all of the cartridge's banks, `vram` is what the PPU's
    addresses lead to now, and `oam` holds the sprites."""

    def __init__(self, link: Link, space: AddressSpace, rom: Rom | None) -> None:
        self._link, self._nes, self._space, self._rom = link, link.nes, space, rom
        self._written, board = as_array(link.nes.written, np.bool_), link.nes.board
        end = sizes.CHR_CELLS + board.chr_size * (board.chr_size > board.chr_rom_size)
        self._writable = self._written[:PRG_START], self._written[sizes.PORT_CELLS : end]

    def size(self, store: str) -> int:
        board = self._nes.board
        sizes = {"prg": board.prg_size, "chr": board.chr_size, "prg_ram": board.ram_size}
        return 0 if board.flat else (sizes | {"vram": 0x4000, "oam": 0x100})[store]

    def _home(self, store: str, address: int) -> tuple[str, int]:
        """The record's field, and the place in it."""
        mapping = self._nes.mapping
        if store == "prg":
            return "memory", PRG_START + address
        if store == "prg_ram":
            return "memory", self._nes.board.ram_from + address
        if store != "vram":
            return store, address
        if address < _NAMETABLES:
            return "chr", mapping.chr_banks[address // CHR_BANK] + address % CHR_BANK
        if address < _PALETTE:
            return "vram", vram_index(mapping.mirroring, address)
        return "palette", palette_index(address)

    def cell(self, store: str, address: int) -> int:
        field, place = self._home(store, address)
        return _FIRST_CELLS[field] + place

    def cell_at(self, place: Address) -> int:
        """Of the byte that the CPU reads there, or else of the port."""
        space = self._space
        cpu, offset = space.resolve(place._replace(cpu=space.unmirror(place.cpu)))
        if offset is not None:
            return PRG_START + offset
        is_in_bios = cpu >= bios.START and self._nes.board.has_files
        return cpu if space.is_ram(cpu) or is_in_bios else sizes.PORT_CELLS + cpu

    def cpu_address(self, cell: int) -> int:
        """The likeliest, for a cell of the cartridge's PRG ROM or RAM."""
        if cell >= PRG_START:
            return address_of(cell - PRG_START, self._rom)
        return cell if self._nes.board.has_files else sizes.RAM_START + cell % sizes.PRG_BANK

    def video_address(self, cell: int) -> tuple[str, int]:
        """A memory and an address that lead to a cell from `OAM_CELLS` on."""
        if cell >= sizes.CHR_CELLS:
            return "chr", cell - sizes.CHR_CELLS
        if cell >= sizes.NAMETABLE_CELLS:
            aliases = range(_NAMETABLES + (cell - sizes.NAMETABLE_CELLS) % 0x400, 0x3000, 0x400)
            # The mirroring may have changed since, so that none does.
            return "vram", next((at for at in aliases if self.cell("vram", at) == cell), aliases[0])
        if cell >= sizes.PALETTE_CELLS:
            return "vram", _PALETTE + cell - sizes.PALETTE_CELLS
        return "oam", cell - sizes.OAM_CELLS

    def take_written(self) -> "array[int]":
        """In order, the cells that the program may have written since the last time."""
        ram, others = self._writable
        cells = np.concatenate([ram.nonzero()[0], others.nonzero()[0] + sizes.PORT_CELLS])
        self._written[cells] = False
        return array("i", cells.astype(np.intc).tobytes())

    def read(self, store: str, span: range) -> bytes:
        if store != "vram":
            field, start = self._home(store, span.start)
            return bytes(bytes_of(getattr(self._nes, field))[start : start + len(span)])
        seen = video.video_of(self._nes)
        tables = (seen.nametables.tobytes() * 2)[: _PALETTE - _NAMETABLES]
        colours = bytes(seen.palette[palette_index(at)] for at in range(0x20)) * 8
        return (seen.patterns.tobytes() + tables + colours)[span.start : span.stop]

    def rom_offset(self, store: str, address: int) -> int | None:
        """Into PRG ROM and on into CHR ROM, if that is where the byte is."""
        field, place = self._home(store, address)
        if field == "chr" and place < self._nes.board.chr_rom_size:
            return self._space.offset_of("chr", place)
        return address if store == "prg" else None

    def write(self, store: str, start: int, values: bytes) -> None:
        self._link.pokes.append((store, start, values, None))
        if store == "prg":  # which is nothing to the video chip
            self._space.poke_rom(dict(enumerate(values, start)))
            return
        patches = {}
        with video.AsInVerticalBlank(self._link):
            for address, value in enumerate(values, start):
                if (offset := self.rom_offset(store, address)) is not None:
                    patches[offset] = value
                else:
                    field, place = self._home(store, address)
                    value &= _COLOUR_BITS if field == "palette" else 0xFF
                    bytes_of(getattr(self._nes, field))[place] = value
                    self._written[_FIRST_CELLS[field] + place] = True
            self._space.poke_rom(patches)
