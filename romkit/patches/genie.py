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

    def clashes_with(self, other: "GenieCode") -> bool:
        """Can both answer one read, with different values?"""
        same_bank = None in (self.compare, other.compare) or self.compare == other.compare
        return self.address == other.address and self.value != other.value and same_bank


def split(text: str) -> list[str]:
    """Lists of cheats join the codes of one cheat, as in `SXIOPO+AATOZA`."""
    return re.split(r"\s*[+,]\s*|\s+", text.strip())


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


def encode(code: GenieCode) -> str:
    address, value, compare = code
    # A real Game Genie knows a long code by the top bit of its fourth digit.
    high = (address >> 12 & 7) | 8 * (compare is not None)
    digits = [value & 15, value >> 4, address >> 4 & 15, high, address & 15, address >> 8 & 15]
    digits += [] if compare is None else [compare & 15, compare >> 4]
    return "".join(
        _LETTERS[digit & 7 | digits[(at + 1) % len(digits)] & 8] for at, digit in enumerate(digits)
    )
