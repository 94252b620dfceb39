"""A program's labels, as the files that Mesen and FCEUX look for."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from romkit import ines
from romkit.assembler.assembly import Assembly
from romkit.symbol_files import fceux, mesen
from romkit.symbol_files.banks import ROM_START
from romkit.symbol_files.model import Label


def labels_of(assembly: Assembly, rom: ines.Rom) -> Iterator[Label]:
    """The labels of a cartridge's source that the CPU can reach, so none of its tiles'."""
    listed = assembly.labels - assembly.unlisted
    return (label for label in places_of(assembly, rom) if label.name in listed)


def places_of(assembly: Assembly, rom: ines.Rom) -> Iterator[Label]:
    """Each symbol that could be an address in the CPU's reach, label or not."""
    start, offsets = ines.HEADER_SIZE + len(rom.trainer), assembly.offsets | assembly._alias_offsets
    for name, address in assembly.symbols.items():
        offset = offsets.get(name, -1) - start
        if 0 <= address <= 0xFFFF and offset < len(rom.prg):
            # Code that is copied to RAM is named where it runs.
            yield Label(name, address, offset if address >= ROM_START and offset >= 0 else None)


def symbol_files(rom_path: Path, rom: ines.Rom, labels: Iterable[Label]) -> dict[Path, str]:
    """The text of each file, under the name by which its emulator finds it beside the ROM."""
    # Of several names for one place, Mesen shows the last and FCEUX the first: a global one.
    labels = list(labels)
    best_last = sorted(labels, key=lambda label: (label.address, "@" not in label.name))
    best_first = sorted(labels, key=lambda label: (label.address, "@" in label.name))
    return mesen.write(rom_path, rom, best_last) | fceux.write(rom_path, best_first)


def has_comments(content: bytes) -> bool:
    """Whether a symbol file has notes, such as people add in Mesen or FCEUX. Ours have none."""
    return bool(re.search(rb"^(?:\w+:[^:\n]*:[^:\n]*:|\$[^#\n]*#[^#\n]*#)[ \t]*\S", content, re.M))
