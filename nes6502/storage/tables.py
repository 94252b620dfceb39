"""Takes checked values out of parsed JSON, with errors that name the field."""

import reprlib
from collections.abc import Collection, Iterator
from typing import Any, NoReturn

from romkit.errors import Error

# Far beyond any run, and safe to add to any count in the core.
LATEST = 1 << 57


class Value:
    """A part of a file, and where in the file it is."""

    def __init__(self, raw: Any, file: str, where: str = "") -> None:
        self.raw, self.file, self.where = raw, file, where

    def refuse(self, wanted: str) -> NoReturn:
        raise Error(f"{self.file}: {self.where} must be {wanted}, not {reprlib.repr(self.raw)}")

    def __getitem__(self, key: str) -> "Value":
        if not isinstance(self.raw, dict):
            self.refuse("an object")
        where = f"{self.where}.{key}" if self.where else key
        if key not in self.raw:
            raise Error(f"{self.file}: the field {where} is missing")
        return Value(self.raw[key], self.file, where)

    def each(self, count: int | None = None) -> Iterator["Value"]:
        if not isinstance(self.raw, list) or count not in (None, len(self.raw)):
            self.refuse("a list" if count is None else f"a list of {count}")
        return (Value(raw, self.file, f"{self.where}[{at}]") for at, raw in enumerate(self.raw))

    def items(self) -> Iterator[tuple[str, "Value"]]:
        if not isinstance(self.raw, dict):
            self.refuse("an object")
        return ((key, self[key]) for key in self.raw)

    def number(self, highest: int = LATEST, lowest: int = 0) -> int:
        if type(self.raw) is not int or not lowest <= self.raw <= highest:
            self.refuse(f"a whole number from {lowest:,} to {highest:,}")
        return self.raw

    def flag(self) -> bool:
        if not isinstance(self.raw, bool):
            self.refuse("true or false")
        return self.raw

    def text(self) -> str:
        if not isinstance(self.raw, str):
            self.refuse("text")
        return self.raw

    def choice(self, names: Collection[str]) -> str:
        if self.text() not in names:
            self.refuse(f"one of {', '.join(names)}")
        return self.text()

    def data(self) -> bytes:
        try:
            return bytes.fromhex("".join(row.text() for row in self.each()))
        except ValueError:
            self.refuse("rows of bytes in hex")


def hex_rows(data: bytes) -> list[str]:
    """What `Value.data` reads."""
    return [data[at : at + 32].hex() for at in range(0, len(data), 32)]
