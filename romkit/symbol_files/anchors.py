"""How a `.names` file says where a comment belongs: by a label and a distance, or by address."""

import re

from romkit.errors import Error
from romkit.symbol_files.banks import ram_offsets
from romkit.symbol_files.places import Named, Place, from_number, in_disk_file, settled

_BY_LABEL = r"((?!\d)[\w.@]+)(?: *\+ *([0-9]{1,5}))?"
_BY_ADDRESS = (
    r"(?i)0x(1[0-7][0-9a-f]{3}|[0-9a-f]{1,4})"
    r"(?: +at +0x([0-9a-f]{1,5})| +in +file +0x([0-9a-f]{1,4}))?"
)


def past_label(label: str, distance: int) -> str:
    return f"{label}+{distance}" if distance else label


def is_by_label(anchor: str) -> bool:
    return bool(re.fullmatch(_BY_LABEL, anchor))


def require_anchor(anchor: str) -> None:
    if not (is_by_label(anchor) or re.fullmatch(_BY_ADDRESS, anchor)):
        raise Error(
            f'{anchor[:80]!r} is not a place: write it as in Reset, "Reset+3", 0x0010'
            ' or "0x8F0A at 0x14F0A"'
        )


def anchored_at(anchor: str, scope: Named) -> Place | None:
    """None if this build has no such place."""
    if labelled := re.fullmatch(_BY_LABEL, anchor):
        if labelled[1] not in scope.symbols:
            return None
        (cpu, offset), distance = scope.locate(labelled[1]), int(labelled[2] or 0)
        cpu, offset = cpu + distance, None if offset is None else offset + distance
    else:
        numbered = re.fullmatch(_BY_ADDRESS, anchor)
        assert numbered, anchor
        cpu, offset = from_number(int(numbered[1], 16))
        offset = int(numbered[2], 16) if numbered[2] else offset
        if numbered[3]:
            return in_disk_file(int(numbered[3], 16), cpu, scope.rom)
    in_rom = range(len(scope.rom.prg) if scope.rom else 0)
    is_there = offset is None or offset in in_rom or offset in ram_offsets(scope.rom)
    return settled((cpu, offset), scope.rom) if is_there and 0 <= cpu <= 0xFFFF else None
