"""Which of a program's names stand for bytes of RAM, and which are only numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from romkit.assembler.result import SourceLine
from romkit.errors import Error
from romkit.files import FileKind, read_text
from romkit.opcodes import OPCODES, Mode

if TYPE_CHECKING:
    from nes6502.program.game import Game

_RAM, _CARTRIDGE_RAM = range(0x800), range(0x6000, 0x8000)
# A name that begins an operand or an argument, and so follows no `#` and no arithmetic.
_ARGUMENT = re.compile(r"(?<=[\w(,\[:<])\s*\b([A-Za-z_]\w*)")


class Variables:
    """Source may be read to tell, so each answer waits until it is asked for."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._answers: dict[tuple[str, int], bool] = {}
        self._texts: dict[Path | None, list[str]] = {None: game.text.split("\n")}

    def include(self, name: str, value: int) -> bool:
        if (name, value) not in self._answers:
            self._answers[name, value] = self._is_ram(value) and self._is_address(name, value)
        return self._answers[name, value]

    def _is_ram(self, address: int) -> bool:
        if self._game.rom:
            return address in _RAM or address in _CARTRIDGE_RAM
        code = (line.address for line in self._game.lines if line.is_instruction)
        return 0 <= address <= 0xFFFF and address not in code

    def _is_address(self, name: str, value: int) -> bool:
        game = self._game
        if name in game.given or name in game.description.variables():
            return True
        if name in game.labels or game.symbols.get(name) != value:
            # Enums, symbol files and descriptions hold constants too, such as `MAX_LIVES`.
            return value > 0xFF or not name.isupper() or any(self.lines_using(name, value))
        return any(self.lines_using(name, value)) or (
            value > 0xFF and not name.isupper() and self._is_defined_in_hex(name)
        )

    @cached_property
    def users(self) -> dict[int, list[SourceLine]]:
        """The instructions that have each address as their operand."""
        game, users = self._game, defaultdict(list)
        for line in game.lines:
            if line.is_instruction and line.size > 1:
                opcode, *operand = game.image[line.offset : line.offset + line.size]
                if OPCODES[opcode].mode not in (Mode.IMMEDIATE, Mode.RELATIVE):
                    users[int.from_bytes(operand, "little")].append(line)
        return dict(users)

    def lines_using(self, name: str, value: int) -> Iterator[SourceLine]:
        """The instructions that have it as their address, on their own line or through a macro."""
        symbols = self._game.symbols
        # Either half of a word.
        for line in (*self.users.get(value, ()), *self.users.get(value + 1, ())):
            names = self._arguments(line.path, line.line)
            if not any(each in symbols for each in names):  # it has a macro's parameter
                names = names.union(*(self._arguments(at.path, at.line) for at in line.chain))
            if _without_scopes(name) in names:
                yield line

    def statement(self, path: Path | None, number: int) -> str:
        """A line of source without its comment."""
        return "".join(self._text(path)[number - 1 : number]).partition(";")[0]

    def _arguments(self, path: Path | None, number: int) -> set[str]:
        return set(_ARGUMENT.findall(self.statement(path, number)))

    def _is_defined_in_hex(self, name: str) -> bool:
        """As `Buffer = $0300` is, which the code may reach only through a pointer."""
        game = self._game
        paths = {line.path for line in game.lines}
        paths |= {path for path in game.files if FileKind.promised_by(path) is FileKind.SOURCE}
        own = re.escape(_without_scopes(name))
        definition = re.compile(rf"\s*{own}\b[\s:]*(?:=|(?i:\.?equ))\s*(\S)")
        found = (definition.match(line) for path in paths for line in self._text(path))
        # Without its source there is only the name to go by.
        return next((each[1] == "$" for each in found if each), True)

    def _text(self, path: Path | None) -> list[str]:
        if path and path not in self._texts:
            with suppress(Error):
                self._texts[path] = read_text(path).split("\n")
        return self._texts.setdefault(path, [])


def _without_scopes(name: str) -> str:
    return name.rpartition(".")[2]
