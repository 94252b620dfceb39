"""A program, ready to be put into a machine: its bytes, symbols, source and description."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

import romkit
from nes6502.conditions import compile_expression
from nes6502.games.description import Description, built_in_games, read_description
from romkit import expressions, ines
from romkit.assembler.assembly import SourceLine
from romkit.errors import Error
from romkit.files import legible
from romkit.suggest import did_you_mean
from romkit.symbol_files import Label, Symbols, labels_of, read_all_symbols, symbols_beside
from romkit.symbol_files.banks import offset_of

_ROM_SUFFIXES = (".nes", ".zip", ".fds", ".unf", ".nsf")
_SOURCE_SUFFIXES = (".asm", ".s", ".a65", ".6502")


@dataclass(frozen=True)
class Game:
    name: str
    path: Path | None = None
    files: tuple[Path, ...] = ()  # everything that was read to make it
    rom: ines.Rom | None = None  # without one, `image` goes into flat memory at `origin`
    image: bytes = b""
    origin: int = 0
    decimal: bool = False
    symbols: Mapping[str, int] = field(default_factory=dict)
    labels: frozenset[str] = frozenset()  # the symbols that are addresses
    assembly: romkit.Assembly | None = None
    description: Description = field(default_factory=Description)
    imported: Symbols = field(default_factory=Symbols)  # from symbol files

    @property
    def title(self) -> str:
        return self.description.title or self.name

    @property
    def keys(self) -> Mapping[str, str]:
        return {button.capitalize(): use for button, use in self.description.keys.items()}

    @property
    def lines(self) -> Sequence[SourceLine]:
        return self.assembly.lines if self.assembly else self.imported.lines

    def placed_labels(self, rom: ines.Rom) -> list[Label]:
        """The labels that belong in a symbol file, each with its place in the ROM."""
        labels = {label.name: label for label in self.imported.labels}
        if self.assembly:
            labels |= {label.name: label for label in labels_of(self.assembly, rom)}
        for name in self.description.symbols:
            address = self.symbols[name]
            labels[name] = Label(name, address, offset_of(address, rom))
        return [label for label in labels.values() if 0 <= label.address <= 0xFFFF]

    @cached_property
    def names(self) -> Mapping[int, str]:
        """The best label for each address that has one: global before local, then the last."""
        labels = [name for name in self.symbols if name in self.labels]
        return {self.symbols[name]: name for name in sorted(labels, key=str.isidentifier)}

    def describe(self, address: int) -> str:
        """An address with the label at or just before it, such as "$7DE0 (ProcessSlots+2)"."""
        for distance in range(0x100):
            if name := self.names.get(address - distance):
                return f"${address:04X} ({name}{f'+{distance}' if distance else ''})"
        return f"${address:04X}"


def open_game(source: str | PathLike[str]) -> Game:
    """Finds and reads a built-in game's name, a description, a ROM or source."""
    if not isinstance(source, str | PathLike):
        raise Error(f"a game is a name or a path, not {type(source).__name__}")
    built_in = built_in_games()
    if isinstance(source, str) and source.lower() in built_in:
        return _open_built_in(source.lower())
    path = Path(source)
    if path.suffix.lower() in (".toml", *_ROM_SUFFIXES, *_SOURCE_SUFFIXES):
        return open_file(path, legible(path.stem))
    if os.path.isdir(path):  # noqa: PTH112 (Path's own raises on a name that is too long)
        raise Error(f"{path} is a folder, not a game")
    kinds = "a description (.toml), a ROM (.nes) or source (.asm)"
    if os.path.exists(path):  # noqa: PTH110
        raise Error(f"{path} is not a kind of file that loads: a game is {kinds}")
    hint = did_you_mean(str(source), built_in) or f"; give one of {', '.join(built_in)}, {kinds}"
    raise Error(f"there is no game or file named {str(source)!r}{hint}")


@cache
def _open_built_in(name: str) -> Game:
    return open_file(built_in_games()[name], name)


def open_file(path: Path, name: str) -> Game:
    """Reads a game afresh."""
    if path.suffix.lower() == ".toml":
        return _open_described(path, name)
    if path.suffix.lower() in _ROM_SUFFIXES:
        game = _open_rom(path, name)
        return _with_symbols(game, symbols_beside(path, game.rom))
    return _open_source(path, name, {})


def _runnable(rom: ines.Rom, path: Path) -> ines.Rom:
    if reason := ines.why_unsupported(rom):
        raise Error(f"cannot run {path}: {reason}")
    return rom


def _open_rom(path: Path, name: str) -> Game:
    rom = _runnable(ines.read(path), path)
    return Game(name, path, (path,), rom, rom.to_bytes())


def _with_symbols(game: Game, imported: Symbols) -> Game:
    return replace(
        game,
        files=(*game.files, *imported.files),
        symbols={**imported.values, **game.symbols},
        labels=game.labels.union(label.name for label in imported.labels),
        imported=imported,
    )


def _open_source(path: Path, name: str, defines: Mapping[str, int]) -> Game:
    assembly = romkit.assemble(path, defines=defines)
    data, origin = assembly.data, assembly.origin
    rom = _runnable(ines.parse(data, str(path)), path) if ines.is_ines(data) else None
    if not data:
        raise Error(f"{path} assembles to no bytes")
    if not rom and not 0 <= origin <= 0x10000 - len(data):
        raise Error(
            f"{path} has no iNES header, and its {len(data):,} bytes at ${origin:04X} do not fit"
            " in 64 KiB"
        )
    return Game(
        name,
        path,
        assembly.files,
        rom,
        data,
        origin,
        symbols=assembly.symbols,
        labels=frozenset(assembly.labels),
        assembly=assembly,
    )


def _open_described(path: Path, name: str) -> Game:
    description = read_description(path)
    program, *symbol_files = (
        path.parent / file.replace("\\", "/")
        for file in (description.source or description.rom, *description.symbol_files)
    )
    if description.source:
        game = _open_source(program, name, description.defines)
    else:
        game = _open_rom(program, name)
    if symbol_files:
        game = _with_symbols(game, read_all_symbols(symbol_files, game.rom))
    elif description.rom:
        game = _with_symbols(game, symbols_beside(program, game.rom))
    symbols = dict(game.symbols)
    key = ""
    try:
        for symbol, value in description.symbols.items():
            key = f"symbols.{symbol}"
            symbols[symbol] = value if isinstance(value, int) else _constant(value, symbols)
        for key, text in description.expressions():  # noqa: B007 (the error below names it)
            if isinstance(text, int) and not 0 <= text <= 0xFFFF:
                raise Error(f"it must be from 0 to $FFFF, not {text}")
            if text is not None:
                compile_expression(str(text), symbols)
    except Error as error:
        raise Error(f"{path}: {key}: {error}") from None
    labels = game.labels.union(description.symbols)
    files = (path, *game.files)
    return replace(
        game, path=path, files=files, symbols=symbols, labels=labels, description=description
    )


def _constant(text: str, symbols: Mapping[str, int]) -> int:
    compile_expression(text, symbols)
    return expressions.evaluate(expressions.parse(text), symbols.__getitem__)
