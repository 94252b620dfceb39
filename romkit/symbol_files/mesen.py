"""Mesen's .mlb: `memory:offset[-last]:name[:comment]`, where the name may be empty."""

import re
from collections.abc import Iterable
from pathlib import Path

from romkit.ines import Rom
from romkit.symbol_files.banks import ROM_START, address_of
from romkit.symbol_files.model import Label, LineError, Symbols, numbered_lines

ENTRY = re.compile(r"(\w+):\s*([0-9a-f]{1,8})(?:-[0-9a-f]{1,8})?\s*:([^:]*)", re.IGNORECASE)
_RAM_SIZE = 0x800
_PRG_RAM, _PRG_RAM_SIZE = 0x6000, 0x2000
# The one-letter names are those of Mesen before version 2.
_PRG_ROM_NAMES = ("p", "nesprgrom")
_PRG_RAM_NAMES = ("s", "nessaveram", "w", "nesworkram")
_CPU_NAMES = ("r", "nesinternalram", "g", "nesmemory")


def read(text: str, path: Path, rom: Rom | None) -> Symbols:
    labels = []
    for number, line in numbered_lines(text):
        if not (entry := ENTRY.match(line)):
            raise LineError(number, "expected a Mesen label, such as NesPrgRom:0010:Reset")
        memory, place, name = entry[1].lower(), int(entry[2], 16), entry[3]
        if memory in _PRG_ROM_NAMES:
            if not rom or place < len(rom.prg):
                labels.append(Label(name, address_of(place, rom), place))
            elif place > len(rom.prg) + len(rom.chr):  # assemblers list tiles' labels as PRG
                raise LineError(number, f"offset ${place:X} is past the end of this ROM")
        elif memory in _PRG_RAM_NAMES:
            labels.append(Label(name, _PRG_RAM + place % _PRG_RAM_SIZE, None))
        elif memory in _CPU_NAMES:
            if place > 0xFFFF:
                raise LineError(number, f"address ${place:X} is above $FFFF")
            labels.append(Label(name, place, None))
        elif not memory.startswith("nes"):  # the rest are video memory, out of the CPU's reach
            raise LineError(number, f"{entry[1][:40]!r} is not a kind of memory in an NES")
    return Symbols(labels)


def write(rom_path: Path, rom: Rom, labels: Iterable[Label]) -> dict[Path, str]:
    text = "".join(f"{_place(label, rom)}:{spelling(label.name)}\n" for label in labels)
    return {rom_path.with_suffix(".mlb"): text} if text else {}


def spelling(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_@]", "_", name)


def _place(label: Label, rom: Rom) -> str:
    if label.offset is not None:
        return f"NesPrgRom:{label.offset:04X}"
    if label.address < _RAM_SIZE:
        return f"NesInternalRam:{label.address:04X}"
    if _PRG_RAM <= label.address < ROM_START and rom.prg_ram_size:
        return f"{'NesSaveRam' if rom.battery else 'NesWorkRam'}:{label.address - _PRG_RAM:04X}"
    return f"NesMemory:{label.address:04X}"
