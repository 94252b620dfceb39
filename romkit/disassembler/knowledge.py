"""Gathers what other files say of a program: symbol files, a `.names` file and a code/data log."""

import os
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from romkit.code_log import log_beside, read_log
from romkit.errors import Error
from romkit.ines import Rom
from romkit.symbol_files import Comment, Label, Symbols, read_symbols, symbols_beside
from romkit.symbol_files.commentary import Comments
from romkit.symbol_files.places import Place

_Contents = TypeVar("_Contents")


class Knowledge(NamedTuple):
    """What is known besides the labels."""

    given: Collection[Label] = ()  # the labels that are a person's own
    guessed: Collection[Label] = ()  # those whose bank or address no file states
    sizes: Mapping[Label, int] = {}
    comments: Sequence[Comment] = ()
    log: bytes = b""
    files: Sequence[Path] = ()  # that it came from


class Scope(NamedTuple):
    symbols: Mapping[str, Place]
    rom: Rom | None = None

    def locate(self, name: str) -> Place:
        return self.symbols[name]


def gather(
    path: Path, rom: Rom | None, symbol_paths: Sequence[Path], log_path: Path | None
) -> tuple[list[Label], Knowledge]:
    """From these files, and from those beside a ROM. The best name for a place comes first."""
    tables = [read_symbols(each, rom) for each in symbol_paths]
    files: list[Path] = []
    notes, log = None, None
    if rom:
        tables.append(symbols_beside(path, rom))
        notes = _read_if_there(path.with_suffix(".names"), rom, _read_notes, files)
        if log_path:
            log = read_log(log_path, rom)
            files.append(log_path)
        else:
            log = _read_if_there(log_beside(path), rom, read_log, files)
    names, own_sizes, own_comments = notes or ({}, {}, {})
    imported = _places_in(tables)
    # As in the debugger, the program keeps its own spellings, and a place's last name wins.
    given = [Label(name, *names[name]) for name in reversed(names) if name not in imported]
    labels = given + [label for table in tables for label in table.labels]
    sizes = {label: size for table in reversed(tables) for label, size in table.sizes.items()}
    sizes |= {label: own_sizes[label.name] for label in labels if label.name in own_sizes}
    comments = (comment for table in tables for comment in table.comments)
    return labels, Knowledge(
        set(given),
        {label for table in tables for label in _guessed_in(table)},
        sizes,
        list(Comments(Scope({**names, **imported}, rom), comments, own_comments)),
        log or b"",
        [*(file for table in tables for file in table.files), *files],
    )


def _read_if_there(
    path: Path, rom: Rom, read: Callable[[Path, Rom], _Contents], files: list[Path]
) -> _Contents | None:
    """Nobody asked for this file, so a fault in it is only a warning."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a name that is too long)
        return None
    try:
        contents = read(path, rom)
    except Error as error:
        warnings.warn(f"{error}; the file is left out", stacklevel=2)
        return None
    files.append(path)
    return contents


def _read_notes(path: Path, rom: Rom) -> tuple[dict[str, Place], dict[str, int], dict[str, str]]:
    from romkit.symbol_files.given import read_given  # which is slow to import

    return read_given(path, rom)


def _places_in(tables: Sequence[Symbols]) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for table in reversed(tables):
        for name, value in table.constants.items():
            places[name] = value, table.constant_offsets.get(name)
        places |= {name: (address, offset) for name, address, offset in table.labels}
    return places


def _guessed_in(table: Symbols) -> list[Label]:
    assumed = (label for label in table.labels if label.offset in table.assumed_offsets)
    return [*table.guesses, *assumed]
