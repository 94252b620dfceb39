"""Label files for other debuggers: Mesen's .mlb and FCEUX's .nl."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from romkit import ines
from romkit.assembler.assembly import Assembly


class Label(NamedTuple):
    name: str
    address: int
    offset: int | None  # into PRG ROM, for a label there


def labels_of(assembly: Assembly, rom: ines.Rom) -> Iterator[Label]:
    """The labels of a cartridge's source that the CPU can reach, so none of its tiles'."""
    start = ines.HEADER_SIZE + len(rom.trainer)
    offsets = {line.address: line.offset - start for line in assembly.lines}
    for name, address in assembly.symbols.items():
        offset = offsets.get(address)
        in_tiles = offset is not None and offset >= len(rom.prg)
        if name in assembly.labels - assembly.unlisted and 0 <= address <= 0xFFFF and not in_tiles:
            yield Label(name, address, offset if address >= 0x8000 else None)


def symbol_files(rom_path: Path, rom: ines.Rom, labels: Iterable[Label]) -> dict[Path, str]:
    """The text of each file, under the name by which its emulator finds it beside the ROM."""
    files: dict[Path, str] = {}
    for label in sorted(labels, key=lambda label: label.address):
        bank = "ram" if label.offset is None else f"{label.offset // ines.PRG_BANK:X}"
        mesen_name = re.sub(r"[^\w@]", "_", label.name)
        for path, line in (
            (rom_path.with_suffix(".mlb"), f"{_mesen_place(label, rom)}:{mesen_name}"),
            (Path(f"{rom_path}.{bank}.nl"), f"${label.address:04X}#{label.name}#"),
        ):
            files[path] = f"{files.get(path, '')}{line}\n"
    return files


def _mesen_place(label: Label, rom: ines.Rom) -> str:
    if label.offset is not None:
        return f"NesPrgRom:{label.offset:04X}"
    if label.address < 0x2000:
        return f"NesInternalRam:{label.address & 0x7FF:04X}"
    if 0x6000 <= label.address < 0x8000:
        return f"{'NesSaveRam' if rom.battery else 'NesWorkRam'}:{label.address - 0x6000:04X}"
    return f"NesMemory:{label.address:04X}"
