"""Reads a `.names` file: the names, ranges and comments that a person has given."""

import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from romkit.errors import Error
from romkit.ines import Rom
from romkit.schema import Table, read_toml, validate
from romkit.symbol_files.anchors import require_anchor
from romkit.symbol_files.places import LAST_LONG, Place, from_number, in_disk_file

FORMAT = 2
MAX_COMMENT = 10_000  # characters
_NAME = re.compile(r"[A-Za-z_]\w{0,254}", re.ASCII)

_LongAddress = Annotated[int, Meta(ge=0, le=LAST_LONG)]


class Given(NamedTuple):
    names: dict[str, Place]
    sizes: dict[str, int]  # of the names that state one
    comments: dict[str, str]  # by anchor


class _Entry(Table, frozen=True):
    address: _LongAddress
    rom_offset: Annotated[int, Meta(ge=0, le=0xFFFFF)] | None = None
    file: Annotated[int, Meta(ge=0)] | None = None  # of a disk
    size: Annotated[int, Meta(ge=1, le=0x10000)] | None = None

    def __post_init__(self) -> None:
        if from_number(self.address)[0] + (self.size or 1) > 0x10000:
            raise Error(f"size is {self.size:,}, which runs past $FFFF")

    def place_in(self, rom: Rom | None) -> Place | None:
        cpu, offset = from_number(self.address)
        if self.file is not None:
            return in_disk_file(self.file, cpu, rom)
        return cpu, offset or self.rom_offset


class _File(Table, frozen=True):
    names: dict[str, _LongAddress | _Entry] = {}
    comments: dict[str, str] = {}

    def __post_init__(self) -> None:
        for name in self.names:
            require_name(name)
        for anchor, text in self.comments.items():
            require_anchor(anchor)
            require_short(text, anchor)


def require_short(comment: str, place: str) -> None:
    if len(comment) > MAX_COMMENT:
        raise Error(
            f"the comment on {place} has {len(comment):,} characters; the limit is {MAX_COMMENT:,}"
        )


def require_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Error(f"{name!r} is not a name: use letters, digits and _, and no digit first")


def read_given(path: Path, rom: Rom | None) -> Given:
    return given_in(read_toml(path, FORMAT), path, rom)


def given_in(table: dict[str, Any], path: Path, rom: Rom | None) -> Given:
    file = validate(_File, table, path)
    entries = {name: _Entry(at) if isinstance(at, int) else at for name, at in file.names.items()}
    names = {name: place for name, entry in entries.items() if (place := entry.place_in(rom))}
    sizes = {name: size for name in names if (size := entries[name].size)}
    return Given(names, sizes, file.comments)
