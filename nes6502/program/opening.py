"""Reading a game: a built-in one, a description, a ROM, a disk or source."""

import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

import romkit
import romkit.symbol_files
from nes6502.errors import NotModelledWarning, option
from nes6502.program import bios, given_names
from nes6502.program.description import (
    built_in_games,
    listed_games,
    read_description,
    variants_note,
)
from nes6502.program.edits import NO_EDITS, Edits
from nes6502.program.game import Game, banked_among, described, with_notes
from nes6502.program.kept_builds import assembled
from romkit import disks, ines
from romkit.errors import Error
from romkit.files import (
    MAX_TEXT_SIZE,
    FileKind,
    encode,
    legible,
    note_reads,
    noting_reads,
    read_bytes,
)
from romkit.suggest import did_you_mean
from romkit.symbol_files import Label, Symbols
from romkit.symbol_files.writing import places_of

_ROM_SUFFIXES = FileKind.ROM.suffixes
_SOURCE_SUFFIXES = (".asm", ".s", ".a65", ".6502")


def open_game(source: str | PathLike[str], edits: Edits = NO_EDITS) -> Game:
    """Finds and reads a built-in game's name, a description, a ROM or source."""
    if not isinstance(source, str | PathLike):
        raise Error(f"a game is a name or a path, not {type(source).__name__}")
    built_in = built_in_games()
    if isinstance(source, str) and source.lower() in built_in:
        name = source.lower()
        names_file = given_names.path_for_built_in(name)
        if edits or os.path.isfile(names_file):  # noqa: PTH113
            return open_file(built_in[name], name, edits)
        note_reads((game := _open_built_in(name, names_file)).inputs)
        return game
    if isinstance(source, str) and "\n" in source:
        raise Error("this looks like source, and not a name or a path; give it to from_source")
    path = Path(source)
    if path.suffix.lower() in (".toml", *_ROM_SUFFIXES, *_SOURCE_SUFFIXES):
        return open_file(path, legible(path.stem), edits)
    if os.path.isdir(path):  # noqa: PTH112 (Path's own raises on a name that is too long)
        raise Error(f"{path} is a folder, not a game")
    if path.suffix.lower() == ".c":
        raise Error(f"{path} is C: build it with cc65, and give the ROM (.nes) that this makes")
    kinds = "a description (.toml), a ROM (.nes), a disk (.fds) or source (.asm)"
    if os.path.exists(path):  # noqa: PTH110
        raise Error(
            f"{path} is not a kind of file that loads: a game is {kinds}. If it holds assembly,"
            " rename it to end in .asm"
        )
    games = ", ".join(game + variants_note(game) for game in listed_games())
    choices = f". The built-in games are {games}. A file can be {kinds}"
    hint = did_you_mean(str(source), built_in) or choices
    raise Error(f"there is no game or file named {str(source)!r}{hint}")


@cache
def _open_built_in(name: str, names_file: Path) -> Game:
    """The file is only part of the key, for the game notes where it would be."""
    return open_file(built_in_games()[name], name)


def open_file(path: Path, name: str, edits: Edits = NO_EDITS) -> Game:
    """Reads a game afresh."""
    inputs: dict[Path, FileKind] = {}
    is_built_in = built_in_games().get(name) == path
    with noting_reads(inputs):
        if path.suffix.lower() == ".toml":
            game = _open_described(path, name, edits, is_built_in)
        else:
            game = _open_program(path, name, edits, path.suffix.lower() in _ROM_SUFFIXES)
    if game.rom and (doubt := ines.why_doubtful(game.rom)):
        warnings.warn(f"{path} may not run right: {doubt}", NotModelledWarning, stacklevel=2)
    if edits.bios and not game.disk:
        raise Error(f"{name} is not on a disk, so it has no use for {option('bios')}")
    sources = game.assembly.files if game.assembly and edits.defines else ()
    text = b" ".join(read_bytes(file, MAX_TEXT_SIZE) for file in sources)
    for unused in (each for each, _ in edits.defines if sources and encode(each) not in text):
        warnings.warn(f"{unused} is defined, but the source of {name} never uses it", stacklevel=2)
    descriptions = (each for each in inputs if each.suffix.lower() == ".toml")
    files = (*descriptions, *game.files)
    return replace(game, files=files, inputs=inputs, is_built_in=is_built_in, edits=edits)


def _open_program(
    path: Path,
    name: str,
    edits: Edits,
    is_rom: bool,
    symbol_files: Sequence[Path] = (),
    names_file: Path | None = None,
) -> Game:
    game = (_open_rom if is_rom else _open_source)(path, name, edits)
    if symbol_files:
        game = _with_symbols(game, romkit.symbol_files.read_all_symbols(symbol_files, game.rom))
    elif is_rom:
        game = _with_symbols(game, romkit.symbol_files.symbols_beside(path, game.rom))
    names_file = names_file or path.with_suffix(".names")
    files, codes = (*game.files, *edits.files), tuple(edits.genie_codes)
    called = ines.name_of(path)
    game = replace(game, files=files, genie_codes=codes, names_file=names_file, file_name=called)
    return with_notes(_with_bios_names(game), given_names.read(names_file, game.rom))


def _with_bios_names(game: Game) -> Game:
    if not game.disk:
        return game
    return replace(
        game, symbols={**bios.SYMBOLS, **game.symbols}, labels=game.labels.union(bios.SYMBOLS)
    )


def runnable(rom: ines.Rom, path: Path | str) -> ines.Rom:
    if reason := ines.why_unsupported(rom):
        raise Error(f"cannot run {path}: {reason}")
    return rom


def _open_rom(path: Path, name: str, edits: Edits) -> Game:
    if edits.defines:
        raise Error(f"cannot define {edits.defines[0][0]}: {path} is a ROM, not source")
    patched = edits.applied_to(unpatched := ines.read_file(path))
    rom = _cartridge(patched, path, edits)
    return Game(name, path, (path,), rom, rom.to_bytes(), unpatched=unpatched, patched=patched)


def _cartridge(data: bytes, path: Path | str, edits: Edits) -> ines.Rom:
    called = f"{path}, once patched," if edits.files else str(path)
    rom = runnable(ines.parse(data, called), called.removesuffix(","))
    if not rom.disk:
        return rom
    if edits.codes:
        raise Error(f"{path} is a disk, and a Game Genie needs a cartridge; poke the byte instead")
    return replace(rom, bios=bios.read_dump(edits.bios) if edits.bios else bios.own_bios())


def _with_symbols(game: Game, imported: Symbols) -> Game:
    values, assumed = imported.values, imported.assumed_offsets
    places = [
        Label(name, values[name], at) for name, at in imported.constant_offsets.items() if name
    ]
    places += [label for label in imported.labels if label.offset not in assumed]
    places = [place for place in places if place.name not in game.symbols]
    return replace(
        game,
        files=(*game.files, *imported.files),
        symbols={**values, **game.symbols},
        banked={**banked_among(_in_their_files(places, game.rom), game.rom), **game.banked},
        guesses={
            label.name: doubt
            for label, doubt in imported.guesses.items()
            if label.name not in game.symbols
        },
        labels=game.labels.union(label.name for label in imported.labels),
        imported=imported,
    )


def _in_their_files(places: list[Label], rom: ines.Rom | None) -> list[Label]:
    """A disk's file that has no labels, such as a save, fills the variables that it loads over."""
    if not (rom and (disk := rom.disk)):
        return places
    labelled = {disk.file_at(place.offset) for place in places if place.offset is not None}
    return [place for place in places if labelled.issuperset(disk.files_over(place.address))]


def open_text(text: str, edits: Edits = NO_EDITS) -> Game:
    """A game whose source is given in a string."""
    if not isinstance(text, str) or (
        len(text.split()) == 1 and FileKind.promised_by(text) is not FileKind.OTHER
    ):
        raise Error(f"from_source takes the text of a program; for a file, use load({text!r})")
    inputs: dict[Path, FileKind] = {}
    with noting_reads(inputs):
        game = _with_bios_names(_open_source(text, "source", edits))
    text = re.sub("\r\n?", "\n", text)
    return replace(
        game, text=text, inputs=inputs, edits=edits, genie_codes=tuple(edits.genie_codes)
    )


def _open_source(source: Path | str, name: str, edits: Edits) -> Game:
    path = source if isinstance(source, Path) else None
    assembly, called = assembled(source, dict(edits.defines)), path or "the source"
    built = disks.padded(assembly.data) if disks.is_disk(assembly.data) else assembly.data
    data, origin = edits.applied_to(built), assembly.origin
    rom = _cartridge(data, called, edits) if ines.is_image(built) else None
    if not data:
        raise Error(f"{called} assembles to no bytes")
    if not rom and not 0 <= origin <= 0x10000 - len(data):
        raise Error(
            f"{called} has no iNES header, and its {len(data):,} bytes at ${origin:04X} do not fit"
            " in 64 KiB"
        )
    if edits.codes and not rom:
        raise Error(f"{called} has no iNES header, and a Game Genie needs a cartridge")
    places, labels = list(places_of(assembly, rom)) if rom else [], frozenset(assembly.labels)
    if rom and rom.disk:  # whose tiles and block headers would take the names of variables
        labels = labels.intersection(place.name for place in places)
    return Game(
        name,
        path,
        assembly.files,
        rom,
        data,
        origin,
        symbols=assembly.symbols,
        labels=labels,
        banked=banked_among(_in_their_files(places, rom), rom),
        # Its lines lead to places in the file, which mean nothing in one of another size.
        assembly=assembly if len(data) == len(built) else None,
        unpatched=built,
        patched=data,
    )


def _open_described(path: Path, name: str, edits: Edits, is_built_in: bool) -> Game:
    description = read_description(path)
    program, *symbol_files = (
        path.parent / file.replace("\\", "/")
        for file in (description.source or description.rom, *description.symbol_files)
    )
    patches = (each.replace("\\", "/") for each in description.patches)
    defines, dump = description.defines if description.source else {}, description.bios
    own = Edits.of(patches, defines, path.parent, dump.replace("\\", "/"))
    names_file = given_names.path_for_built_in(name) if is_built_in else None
    game = _open_program(
        program, name, own.then(edits), bool(description.rom), symbol_files, names_file
    )
    try:
        return replace(described(game, description), path=path)
    except Error as error:
        raise Error(f"{path}: {error}") from None
