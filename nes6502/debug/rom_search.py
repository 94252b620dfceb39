"""Searching the ROM as it has been edited, and reading it as text."""

import os
import warnings
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nes6502.machine import Machine
from nes6502.program.game import Game
from romkit.errors import Error
from romkit.files import FileKind, explained
from romkit.outputs import write_whole
from romkit.searching import find_bytes, find_relative, find_text
from romkit.text_tables import ASCII, TextTable, decoded, read_table, table_text

MOST_FOUND = 10_000
WAYS = ("text", "bytes", "relative")
_SHOWN = 32  # bytes from a match on


class Found(NamedTuple):
    """A place in the ROM that a search has found.

    >>> [found] = nes6502.debug.Debugger("doki").search_rom("A5 F5 10 0B", "bytes")
    >>> hex(found.offset), found.data.hex(" ")
    ('0x286', 'a5 f5 10 0b')
    """

    offset: int  # in the file
    data: bytes
    text: str  # what is there and just after it
    table: TextTable  # that it was read with. A relative search finds one for each place.


def table_beside(game: Game) -> Path | None:
    return game.names_file and game.names_file.with_suffix(".tbl")


def usual_table(game: Game) -> TextTable:
    """That of the file beside the program, or else ASCII."""
    if (path := table_beside(game)) and os.path.isfile(path):  # noqa: PTH113
        return read_table(path)
    return ASCII


def keep_table(path: Path, table: TextTable) -> None:
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, table_text(table), FileKind.TEXT_TABLE)


def search_rom(machine: Machine, query: str, way: str, table: TextTable) -> list[Found]:
    if not (rom := machine.game.rom):
        raise Error(f"{machine.game.name} has no iNES header, so it has no ROM to search")
    if way not in WAYS:
        raise Error(f"a search is for 'text', 'bytes' or 'relative', not {way!r}")
    data = machine.prg[: len(rom.prg)] + machine.chr[: len(rom.chr)]
    if way == "text":
        matches = find_text(data, query, table)
    else:
        matches = (find_bytes if way == "bytes" else find_relative)(data, query)
    found = []
    for at, size, own in islice(matches, MOST_FOUND):
        shown = data[at : at + max(size, _SHOWN)]
        text = shown.hex(" ").upper() if way == "bytes" else decoded(shown, own or table)
        found.append(Found(rom.prg_start + at, data[at : at + size], text, own or table))
    if next(matches, None):
        warnings.warn(
            f"the search stopped at {MOST_FOUND:,} places, and there are more", stacklevel=3
        )
    return found
