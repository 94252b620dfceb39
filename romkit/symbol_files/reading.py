"""Finding symbol files, and making one table of several."""

import re
import warnings
from collections import Counter
from collections.abc import Container, Iterable
from pathlib import Path
from types import ModuleType

from romkit.errors import Error
from romkit.files import read_text
from romkit.ines import PRG_BANK, Rom
from romkit.symbol_files import fceux, ld65, mesen, nesasm, vice
from romkit.symbol_files.model import Label, LineError, Symbols, spelled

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
_SMALL_BANK = PRG_BANK // 2
_ENUMS = (
    "left out {}, since asm6f -m lists the labels of an enum as ROM;"
    " assemble with -n, whose .nl files have their addresses"
)
_EDITED = "{} changed since this build, so the lines that are shown may be the wrong ones"
_NO_BANKS = "{} will mean whichever bank is switched in, since this kind of file has no banks"


class SymbolFileWarning(UserWarning):
    """A file beside a ROM has a symbol file's name, but all or part of it cannot be used."""


def read_symbols(path: str | Path, rom: Rom | None) -> Symbols:
    """One file's symbols, under names that are unique and that expressions can spell."""
    return read_all_symbols([Path(path)], rom)


def read_all_symbols(paths: Iterable[Path], rom: Rom | None) -> Symbols:
    parts = []
    for path in paths:
        if not (text := read_text(path)).strip():
            raise Error(f"{path} is empty")
        parts.append(_parse(text, path, rom))
    return _merge(parts)


def symbols_beside(rom_path: str | Path, rom: Rom | None) -> Symbols:
    """The symbols of the files named after a ROM. One that cannot be read gives a warning."""
    parts = []
    for path in _files_beside(Path(rom_path)):
        try:
            if (text := read_text(path)).strip():  # tools write empty files for unused banks
                parts.append(_parse(text, path, rom))
        except Error as error:
            warnings.warn(f"{error}; its symbols are left out", SymbolFileWarning, stacklevel=2)
    return _merge(parts)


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
    # VICE labels in particular go by many suffixes, so the first line tells the rest apart.
    by_content = (each for each in _FORMATS.values() if each.ENTRY.match(text.lstrip()))
    format = next(by_content, None) or _FORMATS.get(path.suffix.lower())
    if not format:
        raise Error(f"{path} is not a symbol file of Mesen, FCEUX, ld65, VICE or NESASM")
    try:
        symbols = format.read(text, path, rom)
    except LineError as error:
        raise Error(f"{path}:{error.line}: {error}") from None
    symbols.files.append(path)
    return format, symbols


def _merge(parts: list[tuple[ModuleType, Symbols]]) -> Symbols:
    merged = Symbols()
    has_scopes = any(format is ld65 and symbols.labels for format, symbols in parts)
    for format in dict.fromkeys(_FORMATS.values()):
        group = [symbols for each, symbols in parts if each is format]
        labels = _unique(label for symbols in group for label in symbols.labels)
        if format is vice and has_scopes:
            labels = []  # the same labels again, without their scopes
        _add(merged.labels, labels)
        for symbols in group:
            constants = {spelled(name): value for name, value in symbols.constants.items()}
            merged.constants = constants | merged.constants
            offsets = {spelled(name): at for name, at in symbols.constant_offsets.items()}
            merged.constant_offsets = offsets | merged.constant_offsets
            merged.assumed_offsets |= symbols.assumed_offsets if labels else set()
            merged.lines += symbols.lines
            merged.files += symbols.files
    merged.constants.pop("", None)
    placed = {label.name for label in merged.labels if label.offset not in merged.assumed_offsets}
    for format, symbols in parts:
        advice = "; link with --dbgfile" if format is vice else ""
        _warn(symbols.files[0], symbols.edited, (), _EDITED)
        _warn(symbols.files[0], symbols.doubtful, merged.values, _ENUMS)
        _warn(symbols.files[0], () if has_scopes else symbols.bankless, placed, _NO_BANKS + advice)
    return merged


def _warn(path: Path, names: Iterable[str], settled: Container[str], text: str) -> None:
    """Of the names that no other file has settled."""
    if left := [name for name in names if spelled(name) not in settled]:
        which = left[0] + (f" and {len(left) - 1:,} more" if len(left) > 1 else "")
        warnings.warn(f"{path}: {text.format(which)}", SymbolFileWarning, stacklevel=4)


def _unique(labels: Iterable[Label]) -> list[Label]:
    """A name that is used again at another place gets a number: `loop`, `loop_2`."""
    named = dict.fromkeys(label._replace(name=spelled(label.name)) for label in labels)
    taken, uses = {label.name for label in named}, Counter[str]()
    unique = []
    for label in named:
        name = label.name
        uses[label.name] += 1
        while uses[label.name] > 1 and (name := f"{label.name}_{uses[label.name]}") in taken:
            uses[label.name] += 1
        if label.name:
            taken.add(name)
            unique.append(label._replace(name=name))
    return unique


def _add(known: list[Label], labels: Iterable[Label]) -> None:
    """Adds the labels of another format that have new names."""
    indices = {mesen.spelling(label.name): index for index, label in enumerate(known)}
    for label in labels:
        index = indices.get(mesen.spelling(label.name))
        if index is None:
            known.append(label)
        elif (offset := known[index].offset) is not None and label.offset == (offset ^ _SMALL_BANK):
            # With banks of 8 KiB, only FCEUX's file has the address and only Mesen's the offset.
            known[index] = known[index]._replace(offset=label.offset)
