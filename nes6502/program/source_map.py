"""Which line of source each instruction came from."""

import re
from collections import defaultdict
from copy import copy
from pathlib import Path
from typing import NamedTuple

from nes6502.console.addresses import Address, Banks
from nes6502.console.console import Console
from nes6502.console.logs import ROM_IDS
from nes6502.program.game import Game
from nes6502.program.names import Names, Operand
from romkit.errors import Error
from romkit.files import FileKind, read_text
from romkit.opcodes import OPCODES, Mode
from romkit.symbol_files.banks import runs_in_place

_NAME_AND_SUM = re.compile(r"(?<![\w$@])([A-Za-z_]\w*)(?:\s*\+\s*([0-9]{1,3})\b)?")
_LABEL_ALONE = re.compile(r"(?:\s*(?:[\w.@]*:|[+-]+\w*:?(?!\S)))+\s*(?:;.*)?|[\w.@]+\s*(?:;.*)?")


class SourcePlace(NamedTuple):
    """A line of a source file, counted from 1.

    >>> from pathlib import Path
    >>> _ = Path("sum.asm").write_text("org $8000\\n lda #1\\n adc #2\\n rts")
    >>> debugger = nes6502.debug.Debugger("sum.asm")
    >>> _ = debugger.run_to(nes6502.debug.SourcePlace(Path("sum.asm"), 4))
    >>> debugger.evaluate("a")
    3
    """

    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path.name}:{self.line}"

    @property
    def is_c(self) -> bool:
        return self.path.suffix.lower() in (".c", ".h")


class Instruction(NamedTuple):
    """An instruction. Its id is its address, or in ROM, `ROM_IDS` plus its offset."""

    id: int
    address: int
    opcode: int

    @property
    def place(self) -> Address:
        return Address(self.address, self.id - ROM_IDS if self.id >= ROM_IDS else None)


class SourceMap:
    def __init__(self, game: Game, console: Console) -> None:
        self._console, self._game = console, game
        self._in_file: dict[int, int] = {}  # each instruction's offset
        self._operands: dict[int, Operand | None] = {}
        self.places: dict[int, SourcePlace] = {}
        self.code: dict[SourcePlace, list[Instruction]] = defaultdict(list)
        self._texts: dict[Path, list[str]] = {}
        prg_start = game.rom.prg_start if game.rom else 0
        for line in game.lines:
            if not line.is_instruction or line.path is None:
                continue
            in_rom = game.rom is not None and runs_in_place(
                line.address, line.offset - prg_start, game.rom
            )
            id = ROM_IDS + line.offset - prg_start if in_rom else line.address
            code = Instruction(id, line.address, game.image[line.offset])
            self.places[id] = place = SourcePlace(line.path, line.line)
            self._in_file[id] = line.offset
            self.code[place].append(code)
            # A macro's instructions belong to the lines that call it, too.
            for call in line.chain:
                if call.kind == "macro" and call.path:
                    self.code[SourcePlace(call.path, call.line)].append(code)
        self.files = tuple(dict.fromkeys(place.path for place in self.code))
        others = [line.path for line in game.lines if line.path]
        others += filter(_is_source, game.assembly.files if game.assembly else ())
        self.all_files = tuple(dict.fromkeys([*self.files, *others]))  # with or without code

    def for_console(self, console: Console) -> "SourceMap":
        """The same lines and text, for another machine that runs the same build."""
        other = copy(self)
        other._console = console
        return other

    def code_id(self, address: int | Address) -> int:
        """A plain number goes by the banks as they stand."""
        return self._console.memory.code_id(address)

    def place(self, address: int | Address) -> SourcePlace | None:
        return self.places.get(self.code_id(address))

    def code_at(self, place: SourcePlace) -> list[Instruction]:
        return self.code.get(place, [])

    def entries(self, place: SourcePlace) -> list[Instruction]:
        """Where a line starts. A macro's own does in each use, and a line of C in each part."""
        codes = self.code_at(place)
        own = [code for code in codes if self.places[code.id] == place] or codes[:1]
        followers = {code.id + OPCODES[code.opcode].size for code in own} if place.is_c else ()
        return [code for code in own if code.id not in followers]

    def c_spans(self) -> list[range]:
        """The offsets into PRG ROM of the code that was compiled from C."""
        spans = list[range]()
        for id in sorted(id for id, place in self.places.items() if place.is_c and id >= ROM_IDS):
            start, size = id - ROM_IDS, OPCODES[self._game.image[self._in_file[id]]].size
            is_next = spans and start == spans[-1].stop
            spans.append(range(spans.pop().start if is_next else start, start + size))
        return spans

    def operand(self, code_id: int) -> Operand | None:
        """What an instruction's own line calls its address, if it has a name for it."""
        if code_id not in self._operands:
            self._operands[code_id] = self._read_operand(code_id)
        return self._operands[code_id]

    def bytes_built(self, code_id: int) -> bytes:
        """Of an instruction that has a line, whatever has been poked over it."""
        at = self._in_file[code_id]
        return self._game.image[at : at + OPCODES[self._game.image[at]].size]

    def instruction(self, code: bytes, cpu: int, banks: Banks, names: Names) -> str:
        """As text, with the name that its own line has for its operand."""
        own = self.operand(self.code_id(Address.through(banks, cpu)))
        return names.instruction(code, cpu, banks, own)

    def _read_operand(self, code_id: int) -> Operand | None:
        if not (place := self.places.get(code_id)) or place.is_c:
            return None
        game, at = self._game, self._in_file[code_id]
        opcode = OPCODES[game.image[at]]
        if opcode.size == 1 or opcode.mode in (Mode.IMMEDIATE, Mode.RELATIVE):
            return None
        value = int.from_bytes(game.image[at + 1 : at + opcode.size], "little")
        statement = "".join(self.text(place.path)[place.line - 1 : place.line]).partition(";")[0]
        for name, more in _NAME_AND_SUM.findall(statement):
            # A plain number in ROM would name that place in every bank.
            if game.symbols.get(name) == value - int(more or 0) and (
                value < 0x8000 or name in game.labels
            ):
                text = f"{name}+{more}" if int(more or 0) else name
                return Operand(text, game.scope.locate(name).plus(int(more or 0)))
        return None

    def with_code(self, place: SourcePlace) -> SourcePlace:
        """A line that has only a label stands for the next instruction."""
        lines = self.text(place.path)[place.line - 1 :] if place.line > 0 else []
        if lines and _LABEL_ALONE.fullmatch(lines[0]):
            for number, text in enumerate(lines, place.line):
                if self.code_at(later := place._replace(line=number)):
                    return later
                if text.partition(";")[0].strip() and not _LABEL_ALONE.fullmatch(text):
                    break
        return place

    def find(self, text: str) -> list[SourcePlace]:
        """Any run of blanks is as good as another."""
        pattern = re.compile(r"\s+".join(map(re.escape, text.split())), re.IGNORECASE)
        return [
            SourcePlace(path, number)
            for path in (self.all_files if text.strip() else ())
            for number, line in enumerate(self.text(path), 1)
            if pattern.search(line)
        ]

    def text(self, path: Path) -> list[str]:
        """A file's lines as they were when first asked for; none if it has gone."""
        if path not in self._texts:
            try:
                self._texts[path] = read_text(path).split("\n")
            except Error:
                self._texts[path] = []
        return self._texts[path]


def _is_source(path: Path) -> bool:
    """As against the binary files that it includes."""
    return FileKind.promised_by(path) is FileKind.SOURCE
