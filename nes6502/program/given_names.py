"""Keeps the names, ranges and comments that a person gives, in a `.names` file by the program."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nes6502.console.addresses import Address
from nes6502.program.data_folder import data_folder
from nes6502.program.places import disk_file_of
from romkit.errors import Error
from romkit.files import MAX_TEXT_SIZE, FileKind, explained, legible, read_bytes
from romkit.ines import Rom
from romkit.outputs import write_whole
from romkit.symbol_files.given import FORMAT, Given, given_in, read_given

_EMPTY = b"format = 1\n"  # which earlier releases read, and which does for plain names
_PATIENCE = 10  # seconds


@dataclass
class Notes:
    names: dict[str, Address] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)  # of the names that state one
    comments: dict[str, str] = field(default_factory=dict)  # by anchor

    def copy(self) -> "Notes":
        return Notes(dict(self.names), dict(self.sizes), dict(self.comments))


def path_for_built_in(game: str) -> Path:
    return data_folder() / f"{game.replace('/', '-')}.names"


def read(path: Path, rom: Rom | None) -> Notes:
    if not os.path.isfile(path):  # noqa: PTH113
        return Notes()
    return _as_notes(read_given(path, rom))


def _as_notes(given: Given) -> Notes:
    names = {name: Address(*place) for name, place in given.names.items()}
    return Notes(names, given.sizes, given.comments)


@contextmanager
def editing(path: Path, rom: Rom | None) -> Iterator[Notes]:
    """The file's notes as they are now. What the block does to them is done to the file.

    Other processes wait meanwhile, so none loses its change.
    """
    with _lock():
        before = read(path, rom)
        yield (after := before.copy())
        if after != before:
            _write(path, before, after, rom)


@contextmanager
def _lock() -> Iterator[None]:
    """One for all such files, in the cache folder so that nothing is left beside them."""
    import filelock
    import platformdirs

    path = platformdirs.user_cache_path("nes6502", appauthor=False) / "names.lock"
    with ExitStack() as held:
        try:
            held.enter_context(filelock.FileLock(path, timeout=_PATIENCE))
        except filelock.Timeout:
            raise Error(
                f"cannot save the names: another program has held the lock {path} for {_PATIENCE}"
                " seconds; try again when it has finished"
            ) from None
        except (OSError, NotImplementedError):
            pass  # a cache that cannot be written should not stop the naming
        yield


def _write(path: Path, before: Notes, after: Notes, rom: Rom | None) -> None:
    old = read_bytes(path, MAX_TEXT_SIZE) if os.path.isfile(path) else _EMPTY  # noqa: PTH113
    try:
        text = _edited(old.decode("utf-8", "surrogateescape"), before, after, rom)
        table = tomllib.loads(legible(text).removeprefix("\ufeff"))
        table.pop("format", None)
        if _as_notes(given_in(table, path, rom)) != after:
            raise ValueError(
                "the edited file would not hold the right names, so make the change by hand"
            )
    except ValueError as error:
        raise Error(f"cannot change {path} as it is laid out: {error}") from None
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text, FileKind.SYMBOLS)


def _edited(text: str, before: Notes, after: Notes, rom: Rom | None) -> str:
    from nes6502.program.toml_edits import edited, quoted, with_format

    if (
        after.sizes.items() - before.sizes.items()
        or after.comments.keys() - before.comments.keys()
        or any(place.ram_bank is not None for place in after.names.values())
        or (rom and rom.disk)
    ):
        text = with_format(text, FORMAT)
    old, new = (
        {name: _as_toml(name, each, rom) for name in each.names} for each in (before, after)
    )
    if new != old:
        values = {name: value for name, value in new.items() if value != old.get(name)}
        heirs = {after.names[name]: name for name in new if name not in old}
        removed = {name: heirs.pop(before.names[name], "") for name in old if name not in new}
        text = edited(text, "names", values, removed)
    old, new = before.comments, after.comments
    if new != old:
        values = {anchor: quoted(each) for anchor, each in new.items() if each != old.get(anchor)}
        text = edited(text, "comments", values, {each: "" for each in old if each not in new})
    return text


def _as_toml(name: str, notes: Notes, rom: Rom | None) -> str:
    address, offset = notes.names[name].long, notes.names[name].rom_offset
    more = "" if offset is None else f", rom_offset = 0x{offset:05X}"
    if (file := disk_file_of(notes.names[name], rom)) is not None:
        more = f", file = 0x{file:02X}"
    more += f", size = {notes.sizes[name]}" if name in notes.sizes else ""
    return f"{{ address = 0x{address:04X}{more} }}" if more else f"0x{address:04X}"
