"""Game Genie codes."""

import re
from typing import NamedTuple

_LETTERS = "APZLGITYEOXUKSVN"
_CODE = re.compile(f"[{_LETTERS}]{{6}}(?:[{_LETTERS}]{{2}})?", re.IGNORECASE | re.ASCII)
FORM = f"six or eight of the letters {_LETTERS}"


class GenieCode(NamedTuple):
    """The CPU reads `value` at `address`, if the ROM's own byte is `compare` or that is None."""

    address: int
    value: int
    compare: int | None


def decode(text: str) -> GenieCode | None:
    """None if it is not a code."""
    if not _CODE.fullmatch(text):
        return None
    letters = [_LETTERS.index(letter) for letter in text.upper()]
    # A digit has three bits from its own letter, and the top one from the letter before.
    digits = [(letter & 7) | (letters[at - 1] & 8) for at, letter in enumerate(letters)]
    address = 0x8000 | ((digits[3] & 7) << 12) | (digits[5] << 8) | (digits[2] << 4) | digits[4]
    compare = (digits[7] << 4) | digits[6] if len(digits) == 8 else None
    return GenieCode(address, (digits[1] << 4) | digits[0], compare)
