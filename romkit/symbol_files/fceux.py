"""FCEUX's .nl: `$address[/size]#name#comment`, a file for RAM and one for each 16 KiB bank."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from romkit.ines import PRG_BANK, Rom
from romkit.symbol_files.banks import ROM_START, offset_of
from romkit.symbol_files.model import Label, LineError, Symbols, numbered_lines

ENTRY = re.compile(r"\$([0-9a-f]{1,4})(?:/[0-9a-f]+)?\s*#([^#]*)", re.IGNORECASE)
_BANK = re.compile(r"\.(?:([0-9a-f]{1,3})|ram)\.nl$", re.IGNORECASE)
_EXPECTED = "expected an FCEUX label, such as $C000#Reset#"


def read(text: str, path: Path, rom: Rom | None) -> Symbols:
    named = _BANK.search(path.name)
    labels = []
    for number, line in numbered_lines(text):
        if not line.startswith("$"):  # more of a comment; FCEUX passes over other lines too
            continue
        if not (entry := ENTRY.match(line)):
            raise LineError(number, _EXPECTED)
        address = int(entry[1], 16)
        offset = None if named else offset_of(address, rom)
        if named and named[1] and address >= ROM_START:
            start = int(named[1], 16) * PRG_BANK
            if rom and start >= len(rom.prg):
                raise LineError(number, f"this ROM has no bank {named[1]}")
            offset = start + address % (min(PRG_BANK, len(rom.prg) - start) if rom else PRG_BANK)
        # FCEUX saves an array as one label for each of its bytes.
        labels.append(Label(entry[2].strip().removesuffix("[0]"), address, offset))
    if not labels:
        raise LineError(1, _EXPECTED)
    return Symbols(labels, assumed_offsets=set() if named else {each.offset for each in labels})


def write(rom_path: Path, labels: Iterable[Label]) -> dict[Path, str]:
    banks = defaultdict(list)
    for label in labels:
        bank = "ram" if label.offset is None else f"{label.offset // PRG_BANK:X}"
        banks[bank].append(f"${label.address:04X}#{label.name}#\n")
    return {Path(f"{rom_path}.{bank}.nl"): "".join(lines) for bank, lines in banks.items()}
