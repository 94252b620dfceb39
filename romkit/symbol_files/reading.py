"""Placed symbol files, and making one table of several."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Container, Iterable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TypeAlias

from romkit.errors import Error
from romkit.files import read_text
from romkit.ines import Rom
from romkit.symbol_files import fceux, ld65, mesen, nesasm, vice
from romkit.symbol_files.banks import SLOT_SIZE, has_small_banks
from romkit.symbol_files.comments import in_their_halves, one_for_each_place
from romkit.symbol_files.model import Label, LineError, SymbolFileWarning, Symbols, spelled

# Where files disagree on a name, the first format here wins.
_FORMATS = {
    ".dbg": ld65,
    ".nl": fceux,
    ".mlb": mesen,
    ".lbl": vice,
    ".vs": vice,
    ".labels": vice,
    ".fns": nesasm,
}
_TELLING_LINES = 20
_ENUMS = (
    "left out {}, since asm6f -m lists the labels of an enum as ROM;"
    " assemble with -n, whose .nl files have their addresses"
)
_EDITED = "{} changed since this build, so the lines that are shown may be the wrong ones"
_NO_BANKS = "{} will mean whichever bank is switched in, since this file does not give its bank"


class _Facts(NamedTuple):
    doubt: str | None  # anything about a label that is a guess
    size: int


_Labels: TypeAlias = dict[Label, _Facts]


def read_symbols(path: str | Path, rom: Rom | None) -> Symbols:
    """One file's symbols, under names that are unique and that expressions can spell."""
    return read_all_symbols([Path(path)], rom)


def read_all_symbols(paths: Iterable[Path], rom: Rom | None) -> Symbols:
    parts = []
    for path in paths:
        if not (text := read_text(path)).strip():
            raise Error(f"{path} is empty")
        parts.append(_parse(text, path, rom))
    return _merge(parts, rom)


def symbols_beside(rom_path: str | Path, rom: Rom | None) -> Symbols:
    """The symbols of the files named after a ROM. One that cannot be read gives a warning."""
    parts = []
    for path in _files_beside(Path(rom_path)):
        try:
            if (text := read_text(path)).strip():  # tools write empty files for unused banks
                parts.append(_parse(text, path, rom))
        except Error as error:
            warnings.warn(f"{error}; its symbols are left out", SymbolFileWarning, stacklevel=2)
    return _merge(parts, rom)


def _files_beside(rom_path: Path) -> list[Path]:
    # FCEUX names the files of a zipped ROM after both the archive and the ROM inside.
    rom_suffix = rf"(\.nes|{re.escape(rom_path.suffix)}(\..+\.nes)?)?"
    suffixes = "|".join(map(re.escape, _FORMATS))
    name = re.compile(
        rf"{re.escape(rom_path.stem)}{rom_suffix}({suffixes}|\.(ram|[0-9a-f]{{1,3}})\.nl)",
        re.IGNORECASE,
    )
    try:
        paths = sorted(path for path in rom_path.parent.iterdir() if name.fullmatch(path.name))
        return [path for path in paths if path.is_file()]
    except OSError:
        return []


def _parse(text: str, path: Path, rom: Rom | None) -> tuple[ModuleType, Symbols]:
    format = _format_of(text, path)
    try:
        symbols = format.read(text, path, rom)
    except LineError as error:
        raise Error(f"{path}:{error.line}: {error}") from None
    if symbols.skipped:
        number, fault = next(iter(symbols.skipped.items()))  # the rest may follow from the first
        if not (symbols.labels or symbols.constants or symbols.lines):
            raise Error(f"{path}:{number}: {fault}")
        more = len(symbols.skipped) - 1
        which = f"this line and {more:,} more are" if more else "this line is"
        message = f"{path}:{number}: {fault}; {which} left out"
        warnings.warn(message, SymbolFileWarning, stacklevel=3)
    symbols.files.append(path)
    return format, symbols


def _format_of(text: str, path: Path) -> ModuleType:
    """VICE labels in particular go by many suffixes, so the first lines come before the suffix."""
    lines = [line.strip() for line in text.lstrip().split("\n", _TELLING_LINES)[:_TELLING_LINES]]
    fits = {each: sum(bool(each.ENTRY.match(line)) for line in lines) for each in _FORMATS.values()}
    by_suffix = _FORMATS.get(path.suffix.lower())
    format = max(fits, key=lambda each: (fits[each], each is by_suffix))
    if not fits[format] and not by_suffix:
        raise Error(f"{path} is not a symbol file of Mesen, FCEUX, ld65, VICE or NESASM")
    return format


def _merge(parts: list[tuple[ModuleType, Symbols]], rom: Rom | None) -> Symbols:
    merged = Symbols()
    has_scopes = any(format is ld65 and symbols.labels for format, symbols in parts)
    # A label that may be an enum's is ROM after all if another file has it there too.
    in_mesen = {
        _name_and_offset(label)
        for format, symbols in parts
        if format is mesen
        for label in (*symbols.labels, *symbols.doubtful)
    }
    # FCEUX's file for RAM has no banks, so what Mesen's has in one is taken from there.
    in_ram_banks = {name for name, offset in in_mesen if offset is not None and offset < 0}
    for format in dict.fromkeys(_FORMATS.values()):
        group = [symbols for each, symbols in parts if each is format]
        labels = {
            label: _Facts(each.guesses.get(label), each.sizes.get(label, 1))
            for each in group
            for label in each.labels
            if format is not fceux or _name_and_offset(label)[0] not in in_ram_banks
        }
        if format is vice and has_scopes:
            labels = {}  # the same labels again, without their scopes
        _add(merged, labels if format is mesen else _in_their_banks(labels, in_mesen))
        for symbols in group:
            constants = {spelled(name): value for name, value in symbols.constants.items()}
            merged.constants = constants | merged.constants
            offsets = {spelled(name): at for name, at in symbols.constant_offsets.items()}
            merged.constant_offsets = offsets | merged.constant_offsets
            merged.assumed_offsets |= symbols.assumed_offsets if labels else set()
            merged.lines += symbols.lines
            merged.files += symbols.files
            merged.c = merged.c or symbols.c
    merged.constants.pop("", None)
    from_fceux, from_mesen = (
        [comment for format, symbols in parts if format is each for comment in symbols.comments]
        for each in (fceux, mesen)
    )
    banked = {each.address for each in from_mesen if each.offset is not None and each.offset < 0}
    from_fceux = [
        each for each in from_fceux if each.offset is not None or each.address not in banked
    ]
    if rom and has_small_banks(rom):
        from_fceux = list(in_their_halves(from_fceux, from_mesen, merged.labels))
    merged.comments = one_for_each_place(from_fceux + from_mesen)
    placed = {label.name for label in merged.labels if label.offset not in merged.assumed_offsets}
    for format, symbols in parts:
        advice = "; link with --dbgfile" if format is vice else ""
        _warn(symbols.files[0], symbols.edited, (), _EDITED)
        _warn(symbols.files[0], (each.name for each in symbols.doubtful), merged.values, _ENUMS)
        bankless = () if has_scopes and format is not ld65 else symbols.bankless
        _warn(symbols.files[0], bankless, placed, _NO_BANKS + advice)
    return merged


def _warn(path: Path, names: Iterable[str], settled: Container[str], text: str) -> None:
    """Of the names that no other file has settled."""
    if left := [name for name in names if spelled(name) not in settled]:
        which = left[0] + (f" and {len(left) - 1:,} more" if len(left) > 1 else "")
        warnings.warn(f"{path}: {text.format(which)}", SymbolFileWarning, stacklevel=4)


def _name_and_offset(label: Label) -> tuple[str, int | None]:
    return mesen.spelling(spelled(label.name)), label.offset


def _in_their_banks(labels: _Labels, in_mesen: Collection[tuple[str, int | None]]) -> _Labels:
    """With banks of 8 KiB, only FCEUX's file has the address and only Mesen's the offset."""
    if not in_mesen:
        return labels
    placed: _Labels = {}
    for label, facts in labels.items():
        name, offset = _name_and_offset(label)
        halves = () if offset is None else (offset, offset ^ SLOT_SIZE)
        stated = [label._replace(offset=half) for half in halves if (name, half) in in_mesen]
        placed |= {stated[0]: facts._replace(doubt=None)} if len(stated) == 1 else {label: facts}
    return placed


def _unique(labels: _Labels) -> _Labels:
    """A name that is used again at another place gets a number: `loop`, `loop_2`."""
    named = {label._replace(name=spelled(label.name)): facts for label, facts in labels.items()}
    taken, uses = {label.name for label in named}, Counter[str]()
    unique = {}
    for label, facts in named.items():
        name = label.name
        uses[label.name] += 1
        while uses[label.name] > 1 and (name := f"{label.name}_{uses[label.name]}") in taken:
            uses[label.name] += 1
        if label.name:
            taken.add(name)
            unique[label._replace(name=name)] = facts
    return unique


def _add(merged: Symbols, labels: _Labels) -> None:
    """Adds the labels of another format that have new names, and its ranges for known ones."""
    known = {mesen.spelling(label.name): label for label in merged.labels}
    for label, (doubt, size) in _unique(labels).items():
        if not (first := known.get(mesen.spelling(label.name))):
            merged.labels.append(first := label)
            if doubt:
                merged.guesses[label] = doubt
        # Formats can differ on where a bank runs.
        if size > merged.sizes.get(first, 1) and (first.address - label.address) % SLOT_SIZE == 0:
            merged.sizes[first] = size
