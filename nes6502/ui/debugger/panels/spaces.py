"""The memories that the hex grid can show."""

from typing import Protocol

from nes6502.console.addresses import Address, Banks, slot_of
from nes6502.debug import Debugger
from nes6502.machine.stores import Store
from nes6502.storage.rom_pokes import InFile
from nes6502.ui.debugger.panels.looking import name_of
from romkit.boards import RAM_START
from romkit.disk_layout import SIDE_SIZE

_TILE_SIZE, _CHR_BANK = 16, 0x400


def tile_in_bank(address: int) -> str:
    bank, within = divmod(address, _CHR_BANK)
    return f"bank {bank:02X}, tile ${within // _TILE_SIZE:02X}"


class Space(Protocol):
    title: str
    memory: str  # As the debugger calls it.

    @property
    def size(self) -> int: ...

    @property
    def key(self) -> object:
        """Equal for as long as the same bytes show under the same names."""

    def read(self, start: int, count: int) -> bytes: ...

    def snapshot(self) -> bytes: ...

    def home(self, address: int) -> int | None:
        """Its place in a snapshot, if it has one."""

    def labels(self, span: range) -> dict[int, str]: ...

    def name_of(self, address: int) -> str: ...

    def comment_on(self, address: int) -> str: ...

    def in_file(self, address: int) -> InFile | None:
        """Its place in the cartridge, if it is ROM."""

    def poke(self, address: int, value: int) -> None: ...


class CpuSpace:
    title, memory = "CPU", "mem"

    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self.visited = Address(0)  # Its bank shows, even while the program has another there.

    @property
    def size(self) -> int:
        return 0x10000

    @property
    def banks(self) -> Banks:
        machine = self._debugger.machine
        return machine.game.names.banks_showing(self.visited, machine.mem.banks)

    @property
    def key(self) -> object:
        return self.banks, self._debugger.names

    def place(self, cpu: int) -> Address:
        """What shows at an address: with its bank if that was asked for, and otherwise plain."""
        shown = Address.through(self.banks, cpu)
        is_visited = self.visited.offset is not None and slot_of(cpu) == slot_of(self.visited.cpu)
        is_switched_in = shown == self._debugger.machine.mem.place(cpu)
        return Address(cpu) if is_switched_in and not is_visited else shown

    def read(self, start: int, count: int) -> bytes:
        return self._debugger.machine.mem.read(Address.through(self.banks, start), count)

    def snapshot(self) -> bytes:
        return self._debugger.machine.mem.plain_bytes()

    def home(self, address: int) -> int | None:
        memory = self._debugger.machine.mem
        is_switched_in = address < RAM_START or Address.through(self.banks, address).is_in(
            memory.banks
        )
        return memory.unmirror(address) if is_switched_in else None

    def labels(self, span: range) -> dict[int, str]:
        names, banks = self._debugger.names, self.banks
        return {cpu: name for cpu in span if (name := names.at(Address.through(banks, cpu)))}

    def name_of(self, address: int) -> str:
        return name_of(self._debugger, self.place(address))

    def comment_on(self, address: int) -> str:
        return self._debugger.names.comment_at(Address.through(self.banks, address))

    def in_file(self, address: int) -> InFile | None:
        offset = Address.through(self.banks, address).rom_offset
        return None if offset is None else InFile("prg", offset)

    def is_frozen(self, address: int) -> bool:
        home = self._debugger.machine.mem.unmirror(address)
        return Address.through(self.banks, home).ram_id in self._debugger.frozen

    def poke(self, address: int, value: int) -> None:
        self._debugger.poke(self.place(address), value)


class StoreSpace:
    key = None

    def __init__(self, debugger: Debugger, store: str, title: str) -> None:
        self._debugger, self.memory, self.title = debugger, store, title

    @property
    def _store(self) -> Store:
        store: Store = getattr(self._debugger.machine, self.memory)
        return store

    @property
    def size(self) -> int:
        return len(self._store)

    def read(self, start: int, count: int) -> bytes:
        return self._store.read(start, count)

    def snapshot(self) -> bytes:
        return self.read(0, self.size)

    def home(self, address: int) -> int | None:
        return address

    def labels(self, span: range) -> dict[int, str]:
        parts = {address: self._part(address) for address in span}
        return {address: name for address, (name, byte) in parts.items() if not byte}

    def name_of(self, address: int) -> str:
        name, byte = self._part(address)
        return f"{name} {('Y', 'tile', 'attributes', 'X')[byte]}" if self.memory == "oam" else name

    def comment_on(self, address: int) -> str:
        return ""

    def in_file(self, address: int) -> InFile | None:
        machine = self._debugger.machine
        if self.memory == "prg":
            return InFile("prg", address)
        if self.memory == "vram" and address < 0x2000:
            address = machine.chr_banks[address // _CHR_BANK] + address % _CHR_BANK
        elif self.memory != "chr":
            return None
        rom = machine.game.rom
        return InFile("chr", address) if rom and address < len(rom.chr) else None

    def _part(self, address: int) -> tuple[str, int]:
        """What it belongs to, and how far into that it lies."""
        tile, in_tile = divmod(address, _TILE_SIZE)
        if self.memory == "prg":
            return self._part_of_disk(address)
        if self.memory == "oam":
            return f"sprite {address // 4}", address % 4
        if self.memory == "chr":
            return tile_in_bank(address), in_tile
        if address < 0x2000:
            return f"table {tile >> 8}, tile ${tile & 0xFF:02X}", in_tile
        if address >= 0x3F00:
            return f"palette {address // 4 % 8}", address % 4
        table, (row, column) = address >> 10 & 3, divmod(address & 0x3FF, 32)
        return f"nametable {table}, " + (f"row {row}" if row < 30 else "attributes"), column

    def _part_of_disk(self, offset: int) -> tuple[str, int]:
        game = self._debugger.machine.game
        assert game.disk
        if not (file := game.disk.file_at(offset)):
            return f"side {offset // SIDE_SIZE}", offset % SIDE_SIZE
        cpu = file.address_of(offset)
        if file.is_in_ram and (label := game.names.at(Address(cpu, offset))):
            return label, 0
        return f"{file.name} at ${cpu:04X}", offset - file.offset

    def poke(self, address: int, value: int) -> None:
        self._debugger.poke(address, value, self.memory)
