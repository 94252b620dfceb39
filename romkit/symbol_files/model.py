"""What every format of symbol file comes down to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from romkit.assembler.result import SourceLine
from romkit.errors import Error
from romkit.symbol_files.c_build import CBuild

MAX_NAME = 255  # longer names are cut short
MAX_NESTING = 64  # of scopes, and of macros


class SymbolFileWarning(UserWarning):
    """All or part of a symbol file cannot be used, or it leaves a name's place to be guessed."""


class Label(NamedTuple):
    name: str
    address: int
    offset: int | None  # see `banks`


class Comment(NamedTuple):
    text: str
    address: int
    offset: int | None
    size: int = 1  # of a range that has no name

    @property
    def place(self) -> tuple[bool, int]:
        return place_at(self.address, self.offset)


class Row(NamedTuple):
    """An entry of Mesen's or FCEUX's as it is written, before its place is worked out."""

    line: int
    start: int
    size: int
    name: str
    comment: str
    memory: str = ""


class Entry(NamedTuple):
    """One to be written. Its label may have no name."""

    label: Label
    size: int = 1
    comment: str = ""


@dataclass
class Symbols:
    labels: list[Label] = field(default_factory=list)
    sizes: dict[Label, int] = field(default_factory=dict)  # of the labels that are ranges
    comments: list[Comment] = field(default_factory=list)
    constants: dict[str, int] = field(default_factory=dict)
    lines: list[SourceLine] = field(default_factory=list)  # offsets are into `Rom.to_bytes()`
    files: list[Path] = field(default_factory=list)  # the symbol files that were read
    c: CBuild | None = None
    # Into PRG ROM, of each constant that stands for a place there.
    constant_offsets: dict[str, int] = field(default_factory=dict)
    # The labels' offsets that no file states: they take the last bank to be a fixed one.
    assumed_offsets: set[int | None] = field(default_factory=set)
    # Labels whose bank or address no file states, with what is in doubt.
    guesses: dict[Label, str] = field(default_factory=dict)
    # Labels that a file lists as ROM, and that may be RAM.
    doubtful: list[Label] = field(default_factory=list)
    # Labels at switched addresses, from a format that has no banks.
    bankless: list[str] = field(default_factory=list)
    # Source files that are not as they were in the build.
    edited: list[str] = field(default_factory=list)
    # What is wrong with each line that was left out, by its number.
    skipped: dict[int, str] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, int]:
        return self.constants | {label.name: label.address for label in self.labels}

    @property
    def sizes_by_name(self) -> dict[str, int]:
        return {label.name: size for label, size in self.sizes.items()}

    def add_notes(self, label: Label, row: Row) -> None:
        """The row's range and comment."""
        if row.size == 1 and not row.comment:
            return
        size, is_named = min(row.size, 0x10000 - label.address), bool(spelled(label.name))
        if is_named and size > self.sizes.get(label, 1):
            self.sizes[label] = size
        if row.comment:
            place = label.address, label.offset
            self.comments.append(Comment(row.comment, *place, 1 if is_named else size))


def place_at(address: int, offset: int | None) -> tuple[bool, int]:
    """The same for a byte of ROM wherever it runs."""
    return (False, address) if offset is None else (True, offset)


class LineError(Error):
    """A fault in a symbol file. Whoever opened the file adds its name."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold something, without the blanks round them."""
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip():
            yield number, line


def spelled(name: str) -> str:
    """A name as expressions can spell it; empty if it has no letter or digit, as `+` has not."""
    if name.isascii() and name.isidentifier():  # as most are
        return name[:MAX_NAME]
    name = "_".join(re.findall(r"[\w.@]+", name[:MAX_NAME].replace("::", ".")))
    if not re.search(r"\w", name):
        return ""
    return name if re.match(r"[A-Za-z_@]", name) else f"_{name}"
