"""What to call an address: the name that the running code uses, or one that a person gives.

A person's comments are kept with their names.
"""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext

from nes6502.console.addresses import Address, bank_end
from nes6502.machine import Machine
from nes6502.program import anchors, given_names
from nes6502.program.game import Game, with_notes
from nes6502.program.given_names import Notes
from nes6502.program.names import LONGEST_ROUTINE, LONGEST_VARIABLE, Operand
from nes6502.program.places import in_bank_of, with_offset
from nes6502.program.source_map import SourceMap
from romkit.boards import RAM_START
from romkit.errors import Error
from romkit.files import legible
from romkit.symbol_files.banks import ROM_START, address_of, fixed_from, is_switched
from romkit.symbol_files.commentary import Comments
from romkit.symbol_files.given import require_name, require_short
from romkit.symbol_files.places import byte_id


class NamesInUse:
    def __init__(self, game: Game, source: SourceMap) -> None:
        self._game, self.source = game, source
        self.names = game.names  # another object whenever a name changes
        self._learnt: dict[Address, Operand] = {}
        self._asked_for: list[Operand] = []

    def learn(self, code_ids: Iterable[int]) -> None:
        """From instructions that have run. The later has the last word."""
        used = [*filter(None, map(self.source.operand, code_ids)), *self._asked_for]
        near = self._game.names.near
        news = (
            each for each in used if near(each.address) != each.name or each.address in self._learnt
        )
        learnt = self._learnt | {operand.address: operand for operand in news}
        if learnt != self._learnt:
            self._learnt, self.names = learnt, self._game.names.preferring(learnt.values())

    def learn_from_profile(self, ran: Mapping[int, tuple[int, int]]) -> None:
        self.learn(sorted(ran, key=ran.__getitem__))

    def prefer(self, name: str) -> None:
        """A label that a person has asked for by that name."""
        if name in self._game.labels:
            self._asked_for.append(Operand(name, self._game.scope.locate(name)))
            self.learn(())


def renamed(machine: Machine, place: Address, name: str, size: int | None = None) -> Game:
    """The machine's game, with this as the one name given to the place, in its file too.

    Without a size, it keeps that of the name that the place had.
    """
    game, place = machine.game, _as_filed(machine, place)
    if name:
        require_name(name)
    if name and size is not None:
        _require_room(game, place, size)
    own = {each: at for each, at in machine.symbols.items() if each not in game.given}
    with _editing(game) as notes:
        given, now = notes.names, with_notes(game, notes.copy()).names
        is_own = (
            name in own and name in game.symbols and _is_at(game, game.scope.locate(name), place)
        )
        is_resized = is_own and size not in (None, now.size_of(name))
        if name in given and not is_resized and not _is_at(game, given[name], place):
            raise Error(f"{name} already stands for ${given[name].ram_id:04X}")
        if name in own and not is_resized and not (is_own and name in given):
            raise Error(f"{name} already stands for ${own[name]:04X}")
        here = [each for each, at in given.items() if _is_at(game, at, place)]
        if size is None:
            had = [name] if name in here else here or now.all_at(with_offset(place, game.rom))
            size = max(map(now.size_of, had), default=1)
        for old in here:
            # One that is overridden here may be in use where it is not.
            if old == name or old in own or is_resized:
                continue
            if old in game.description.names():
                raise Error(
                    f"the description of {game.name} uses the name {old}, so change it there first"
                )
            del given[old]
            notes.sizes.pop(old, None)
        if name:
            given[name] = given[name] if name in here else place
            if size != now.size_of(name):
                notes.sizes[name] = size
                if size == game.imported.sizes_by_name.get(name, 1):
                    del notes.sizes[name]
    return with_notes(game, notes)


def commented(machine: Machine, place: Address, text: str) -> Game:
    """The machine's game, with this as the place's comment, in its file too. "" leaves it none."""
    game, place = machine.game, _as_filed(machine, place)
    if not isinstance(text, str):
        raise Error(f"a comment is text, not {type(text).__name__}")
    require_short(text, f"${place.cpu:04X}")
    text = legible(text) if text.strip() else ""
    with _editing(game) as notes:
        scope = with_notes(game, notes.copy()).scope
        places = {anchor: anchors.place_of(anchor, scope) for anchor in notes.comments}
        here = [anchor for anchor, at in places.items() if at and _is_at(game, at, place)]
        for anchor in here:
            del notes.comments[anchor]
        if text or Comments(scope, game.imported.comments, notes.comments).at(place):
            notes.comments[here[0] if here else _anchor_for(game, place)] = text
    return with_notes(game, notes)


def _editing(game: Game) -> AbstractContextManager[Notes]:
    """Another window may have changed the file, so its notes count and not the game's."""
    file = game.names_file
    return given_names.editing(file, game.rom) if file else nullcontext(game.notes.copy())


def _as_filed(machine: Machine, place: Address) -> Address:
    """Without its mirroring, and with an offset only where banks are switched."""
    rom, memory = machine.game.rom, machine.console.memory
    has_banks = (
        is_switched(place.cpu, rom) if rom and rom.disk else rom and fixed_from(rom) != ROM_START
    )
    return Address(memory.unmirror(place.cpu), memory.locate(place).offset if has_banks else None)


def _is_at(game: Game, one: Address, other: Address) -> bool:
    both = in_bank_of(one, other), in_bank_of(other, one)
    return len({byte_id(with_offset(each, game.rom), game.rom) for each in both}) == 1


def _require_room(game: Game, place: Address, size: int) -> None:
    end = bank_end(place, game.rom) if game.rom and place.offset is not None else 0x10000
    room = end - place.cpu
    if type(size) is not int or not 1 <= size <= room:
        raise Error(f"a range at ${place.cpu:04X} can have 1 to {room:,} bytes, not {size!r}")


def _anchor_for(game: Game, place: Address) -> str:
    """By one of the program's own labels if possible, since those move with a rebuild."""
    rom = game.rom
    if rom and not rom.disk and place.offset is None and place.cpu >= ROM_START:
        # In the copy that runs.
        place = Address(address_of((place.cpu - ROM_START) % len(rom.prg), rom))
    usual = (
        LONGEST_VARIABLE
        if rom and place.cpu < (RAM_START if rom.disk else ROM_START)
        else LONGEST_ROUTINE
    )
    own = game.labels.difference(game.given, game.description.symbols).intersection(game.symbols)
    reaches = ((name, game.names.ranges.sizes.get(name, usual)) for name in own)
    return anchors.by_label(place, game.scope, reaches) or anchors.by_address(place, rom)
