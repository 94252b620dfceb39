"""A program, ready to be put into a machine: its bytes, symbols, source and description."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import structs

import romkit
from nes6502.console.addresses import Address, Scope
from nes6502.console.checks import Guide
from nes6502.console.conditions import compile_condition, compile_expression
from nes6502.core.timing import NTSC, REGIONS, Region
from nes6502.errors import option
from nes6502.program.constants import constant
from nes6502.program.description import (
    Description,
    Icon,
)
from nes6502.program.edits import Edits
from nes6502.program.flat_source import plain_variables, usual_keys
from nes6502.program.given_names import Notes
from nes6502.program.layout import guide_to
from nes6502.program.names import Names
from nes6502.program.variables import Variables
from romkit import ines
from romkit.assembler.result import SourceLine
from romkit.bios import Bios
from romkit.disks import Disk
from romkit.errors import Error
from romkit.files import (
    FileKind,
)
from romkit.patches.genie import GenieCode
from romkit.regions import region_in_header, region_in_name
from romkit.symbol_files import (
    Label,
    SymbolFileWarning,
    Symbols,
    labels_of,
)
from romkit.symbol_files.banks import ROM_START, fixed_from, offset_of, ram_offsets
from romkit.symbol_files.commentary import Comments
from romkit.symbol_files.ranges import Ranges

if TYPE_CHECKING:
    from nes6502.c.scope import CScope


@dataclass(frozen=True)
class Game:
    name: str
    path: Path | None = None
    files: tuple[Path, ...] = ()  # those that a change to means another build
    rom: ines.Rom | None = None  # without one, `image` goes into flat memory at `origin`
    image: bytes = b""
    origin: int = 0
    text: str = ""  # its source, if that came in no file
    decimal: bool = False
    symbols: Mapping[str, int] = field(default_factory=dict)
    labels: frozenset[str] = frozenset()  # the symbols that are addresses
    banked: Mapping[str, Address] = field(default_factory=dict)  # those in a switched ROM
    guesses: Mapping[str, str] = field(default_factory=dict)  # those of them in doubt, and why
    assembly: romkit.Assembly | None = None
    description: Description = field(default_factory=Description)
    imported: Symbols = field(default_factory=Symbols)  # from symbol files
    inputs: Mapping[Path, FileKind] = field(default_factory=dict)  # every file that was read
    is_built_in: bool = False
    battery_ram: bytes = b""  # its save at power-on, as the file has it
    edits: Edits = field(default_factory=Edits)  # those asked for, beyond the description's
    genie_codes: tuple[GenieCode, ...] = ()
    unpatched: bytes = b""  # the file as it is stored or assembled
    patched: bytes = b""  # and with the patches. `image` has a cleaned header as well.
    names_file: Path | None = None
    given: Mapping[str, Address] = field(default_factory=dict)  # the symbols from there
    notes: Notes = field(default_factory=Notes)  # all that it holds
    file_name: str = ""  # of its ROM or source, which may tell its region
    given_region: Region | None = None  # by an option, or by a stored file
    given_ram: int | Literal["zeros"] | None = None  # the same

    @property
    def ram_seed(self) -> int | None:
        """Of random RAM at power-on. None is for zeros."""
        if self.given_ram is None:
            return self.description.ram
        return None if isinstance(self.given_ram, str) else self.given_ram

    @cached_property
    def region(self) -> Region:
        named = region_in_name(self.file_name)
        return self._stated_region or (REGIONS[named[0]] if named else NTSC)

    @property
    def _stated_region(self) -> Region | None:
        in_header = region_in_header(self.rom) if self.rom else None
        return self.given_region or REGIONS.get(self.description.region.lower() or in_header or "")

    @property
    def names_its_region(self) -> bool:
        return bool(self._stated_region or region_in_name(self.file_name))

    @property
    def is_region_from_name(self) -> bool:
        """Where the name makes a difference."""
        return not self._stated_region and self.region != NTSC

    @property
    def disk(self) -> Disk | None:
        return self.rom.disk if self.rom else None

    @property
    def bios(self) -> Bios:
        return self.rom.bios if self.rom else Bios()

    @property
    def title(self) -> str:
        return self.description.title or self.name

    @property
    def keys(self) -> Mapping[str, str]:
        return {button.capitalize(): use for button, use in self.description.keys.items()}

    @cached_property
    def shown(self) -> Sequence[str]:
        """The keys of the bytes to show when nobody has asked for any."""
        return self.description.show or usual_keys(self)

    @property
    def lines(self) -> Sequence[SourceLine]:
        return self.assembly.lines if self.assembly else self.imported.lines

    def placed_labels(self, rom: ines.Rom) -> list[Label]:
        """The labels that belong in a symbol file, each with its place in the ROM."""
        labels = {label.name: label for label in self.imported.labels}
        if self.assembly:
            labels |= {label.name: label for label in labels_of(self.assembly, rom)}
        for name in (*self.given, *self.description.symbols):
            address, offset = self.scope.locate(name)
            labels[name] = Label(
                name, address, offset_of(address, rom) if offset is None else offset
            )
        if self.guesses:  # once both kinds of file have them, nothing shows that they are guesses
            first, more = next(iter(self.guesses)), len(self.guesses) - 1
            which = first + (f" and {more:,} more" if more else "")
            doubt = f"the symbol files do not say in full where to find {which}, so that is a guess"
            warnings.warn(doubt, SymbolFileWarning, stacklevel=2)
        return [label for label in labels.values() if 0 <= label.address <= 0xFFFF]

    @property
    def scope(self) -> Scope:
        return self.scope_with(self.symbols)

    def scope_with(self, symbols: Mapping[str, int]) -> Scope:
        """For a copy of its symbols that may be added to."""
        return Scope(symbols, self.banked, self.rom, self.variables.include, self.guesses, self.c)

    @property
    def c(self) -> "CScope | None":
        """Its globals, if it was written in C."""
        if not (self.imported.c and self.rom):
            return None
        from nes6502.c.scope import scope_of  # its libraries take time to import

        return scope_of(self.imported.c, self.rom)

    @cached_property
    def variables(self) -> Variables:
        return Variables(self)

    @cached_property
    def layout(self) -> Guide:
        return guide_to(self)

    @cached_property
    def names(self) -> Names:
        described = filter(self.symbols.__contains__, self.description.variables())
        chosen = [*self.description.symbols, *described, *self.given]
        labels = [*plain_variables(self), *(name for name in self.symbols if name in self.labels)]
        ranges = Ranges(self.scope, self.imported.sizes_by_name | self.notes.sizes)
        comments = Comments(self.scope, self.imported.comments, self.notes.comments)
        return Names(self.scope, dict.fromkeys(labels), chosen, ranges, comments, self.imported.c)


def with_notes(game: Game, notes: Notes) -> Game:
    """With these in place of what its `.names` file held."""
    return with_given(replace(game, notes=notes), notes.names)


def with_given(game: Game, names: Mapping[str, Address]) -> Game:
    """With these in place of the names that it was given. The program's own names win."""
    own = {name: value for name, value in game.symbols.items() if name not in game.given}
    given = {name: address for name, address in names.items() if name not in own}
    banked = {name: address for name, address in game.banked.items() if name in own}
    return replace(
        game,
        symbols=own | {name: address.cpu for name, address in given.items()},
        banked=banked | banked_among((Label(name, *at) for name, at in given.items()), game.rom),
        labels=game.labels.difference(game.given).union(given),
        given=given,
    )


def with_codes(game: Game, codes: Sequence[str]) -> Game:
    """With these Game Genie codes in place of those that it was given. Its description's stay."""
    edits = game.edits._replace(codes=tuple(codes))
    own = (code for code in game.genie_codes if code not in game.edits.genie_codes)
    return replace(game, edits=edits, genie_codes=(*own, *edits.genie_codes))


def with_bios(game: Game, bios: Bios) -> Game:
    """That of a stored file or of an earlier run, if the game is on a disk."""
    if not (game.rom and game.disk and bios.code) or game.bios == bios:
        return game
    return replace(
        game, rom=replace(game.rom, bios=bios), edits=game.edits._replace(bios=bios.dump)
    )


def in_region(game: Game, region: Region) -> Game:
    """That of a stored file or of an earlier run, whatever the game would have by itself."""
    return game if game.region == region else replace(game, given_region=region)


def with_ram(game: Game, seed: int | None) -> Game:
    """The same, for the seed of its RAM."""
    given: int | Literal["zeros"] = "zeros" if seed is None else seed
    return game if game.ram_seed == seed else replace(game, given_ram=given)


def set_up_like(game: Game, other: Game) -> Game:
    """With the Game Genie codes, the region, the RAM and the BIOS that another was given."""
    game = with_bios(with_codes(game, other.edits.codes), other.bios)
    return replace(game, given_region=other.given_region, given_ram=other.given_ram)


def announce_region(game: Game) -> None:
    """A name is weak evidence, so nobody should be left to wonder."""
    if game.is_region_from_name and (named := region_in_name(game.file_name)):
        warnings.warn(
            f"{game.file_name} runs as {game.region.label}, since its name has {named[1]};"
            f" {option('region', 'ntsc')} runs it as NTSC",
            stacklevel=2,
        )


def having_read(game: Game, path: str | PathLike[str], kind: FileKind) -> Game:
    """With a file that it starts from among its inputs, so that no output replaces that."""
    return replace(game, inputs={**game.inputs, Path(path).absolute(): kind})


def banked_among(places: Iterable[Label], rom: ines.Rom | None) -> dict[str, Address]:
    """On a board that switches no PRG ROM, a plain address says it all."""
    if not rom or fixed_from(rom) == ROM_START:
        return {}
    in_rom, in_ram = range(len(rom.prg)), ram_offsets(rom)
    return {
        name: Address(cpu, offset)
        for name, cpu, offset in places
        if offset is not None
        if offset in in_ram or (offset in in_rom and rom.board.rom_from <= cpu <= 0xFFFF)
    }


def described(game: Game, description: Description) -> Game:
    """With the description's symbols added, and each of its expressions checked."""
    symbols, banked = dict(game.symbols), dict(game.banked)
    labels = game.labels.union(description.symbols)
    given = {name: at for name, at in game.given.items() if name not in description.symbols}
    guesses = dict(game.guesses)
    game = replace(game, symbols=symbols, banked=banked, guesses=guesses)
    game = replace(game, labels=labels, description=description, given=given)
    of_numbers, key = game.scope._replace(is_variable=None, c=None), ""
    # Nobody can mend the description that a stored file carries, so its tests are not judged.
    scope = of_numbers if game.is_built_in else game.scope
    try:
        for symbol, value in description.symbols.items():
            key = f"symbols.{symbol}"
            address = constant(value, of_numbers)
            symbols[symbol] = address.cpu
            banked.pop(symbol, None)
            guesses.pop(symbol, None)
            banked |= banked_among([Label(symbol, *address)], game.rom)
        for key, text in description.expressions():
            if isinstance(text, int) and not 0 <= text <= 0xFFFF:
                raise Error(f"it must be from 0 to $FFFF, not {text}")
            if text is not None:
                is_condition = key.rpartition(".")[2] in ("ready", "until", "when")
                (compile_condition if is_condition else compile_expression)(str(text), scope)
        if reels := description.reels:
            icons = []
            for index, icon in enumerate(reels.icons):
                key = f"reels.icons[{index}].value"
                icons.append(_with_number(icon, of_numbers))
            description = structs.replace(description, reels=structs.replace(reels, icons=icons))
    except Error as error:
        raise Error(f"{key}: {error}") from None
    return replace(game, description=description)


def _with_number(icon: Icon, scope: Scope) -> Icon:
    return Icon(constant(icon.value, scope).cpu, *structs.astuple(icon)[1:])
