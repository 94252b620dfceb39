"""What to call an address: the name that the running code uses, or one that a person gives."""

import re
from collections.abc import Mapping

from nes6502.console.addresses import Address
from nes6502.machine import Machine, console_of, game_of
from nes6502.program import given_names
from nes6502.program.game import Game, with_given
from nes6502.program.source_map import SourceMap
from romkit.errors import Error
from romkit.opcodes import OPCODES, Mode
from romkit.symbol_files.banks import ROM_START, fixed_from

_WORD = re.compile(r"(?<![\w$@])[A-Za-z_]\w*")


class NamesInUse:
    def __init__(self, machine: Machine, source: SourceMap) -> None:
        self._machine, self._game, self._source = machine, game_of(machine), source
        self.names = self._game.names  # another object whenever a name changes
        self._operands: dict[int, str] = {}
        self._learnt: dict[object, str] = {}

    def learn(self, ran: Mapping[int, tuple[int, int]]) -> None:
        """From a profile's instructions. The busiest has the last word."""
        used = filter(None, map(self.operand_of, sorted(ran, key=ran.__getitem__)))
        scope = self._game.scope
        learnt = self._learnt | {scope.locate(name): name for name in used}
        if learnt != self._learnt:
            self._learnt, self.names = learnt, self._game.names.preferring(learnt.values())

    def operand_of(self, code_id: int) -> str:
        """The name that an instruction's own line has for its address, if any."""
        if code_id not in self._operands:
            self._operands[code_id] = self._read_operand(code_id)
        return self._operands[code_id]

    def _read_operand(self, code_id: int) -> str:
        if not (place := self._source.places.get(code_id)):
            return ""
        code = next(each for each in self._source.code_at(place) if each.id == code_id)
        opcode, lines = OPCODES[code.opcode], self._source.text(place.path)
        if (
            opcode.size == 1
            or opcode.mode in (Mode.IMMEDIATE, Mode.RELATIVE)
            or code.address > 0xFFFD
        ):
            return ""
        operand = int.from_bytes(
            self._machine.mem.read(code.place.plus(1), opcode.size - 1), "little"
        )
        statement = "".join(lines[place.line - 1 : place.line]).partition(";")[0]
        named = (
            word for word in _WORD.findall(statement) if self._game.symbols.get(word) == operand
        )
        # A plain number in ROM would name that place in every bank.
        return next(
            (word for word in named if operand < ROM_START or word in self._game.labels), ""
        )


def renamed(machine: Machine, place: Address, name: str) -> Game:
    """The machine's game, with this as the one name given to the place."""
    game, memory = game_of(machine), console_of(machine).memory
    place = Address(memory.unmirror(place.cpu), memory.locate(place).offset)
    if not game.rom or fixed_from(game.rom) == ROM_START:
        place = Address(place.cpu)
    # Another window may have added to the file.
    given = {**game.given, **(given_names.read(game.names_file) if game.names_file else {})}
    if name:
        given_names.require_name(name)
        if name in machine.symbols and given.get(name) != place:
            raise Error(f"{name} already stands for ${machine.symbols[name]:04X}")
    for old in [old for old, at in given.items() if at == place and old != name]:
        if old in game.description.variables():
            raise Error(f"the description of {game.name} uses the name {old}")
        del given[old]
    return with_given(game, given | ({name: place} if name else {}))
