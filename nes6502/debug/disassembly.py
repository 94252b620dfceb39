"""The instructions around a place, with what the code/data log knows to be data shown as such."""

from functools import partial

from nes6502.console.addresses import Address
from nes6502.console.logs import ROM_IDS
from nes6502.debug.naming import NamesInUse
from nes6502.machine import Machine
from nes6502.notebook.listings import Listing, code_rows
from romkit.log_marks import CODE, DATA
from romkit.opcodes import OPCODES

Line = tuple[int, bytes, str]

DATA_WORD = "db"
_BYTES_TO_FALL_IN_STEP = 24  # a decoding that starts inside an instruction soon finds its feet
_DATA_A_LINE = 8
_LONGEST_GAP = 32  # bytes of a table that the game has yet to read, between two that it has


def disassemble(
    machine: Machine, in_use: NamesInUse, place: Address, before: int, after: int
) -> list[Line]:
    """Those before it are a guess: the longest run that fits."""
    decoder, address = _Decoder(machine, in_use, place), place.cpu
    reach = before and 3 * before + _BYTES_TO_FALL_IN_STEP
    for start in range(max(address - reach, 0), address + 1):
        earlier, end = decoder.decode(start, address, reach)
        if end == address:
            break
    lines = earlier[max(len(earlier) - before, 0) :] + decoder.decode(address, 0x10000, after)[0]
    return Listing(lines, partial(code_rows, lines, decoder.name_at))


class _Decoder:
    def __init__(self, machine: Machine, in_use: NamesInUse, place: Address) -> None:
        self._memory = machine.console.memory
        self._names, self._source = in_use.names, in_use.source
        self._banks = self._names.banks_showing(place, self._memory.banks)
        self._log = log.prg.data if (log := machine.console.code_log) else b""
        self._next = self._memory.locate(machine.regs.pc)

    def _place(self, cpu: int) -> Address:
        return Address.through(self._banks, cpu & 0xFFFF)

    def name_at(self, cpu: int) -> str:
        return self._names.at(self._place(cpu))

    def _read(self, start: int, size: int) -> bytes:
        return bytes(self._memory.peek_at(self._place(start + at)) for at in range(size))

    def _use_of(self, cpu: int) -> int:
        """CODE, DATA or 0."""
        place = self._place(cpu)
        if (offset := place.rom_offset) is None or offset >= len(self._log):
            return 0
        is_code = (
            self._log[offset] & CODE
            or place == self._next
            or ROM_IDS + offset in self._source.places
        )
        return CODE if is_code else self._log[offset] & DATA

    def _nearest_use(self, cpu: int, way: int) -> int:
        return next(filter(None, map(self._use_of, range(cpu, cpu + way * _LONGEST_GAP, way))), 0)

    def _is_data(self, cpu: int) -> bool:
        if use := self._use_of(cpu):
            return use == DATA
        runs_into_a_use = any(
            map(self._use_of, range(cpu + 1, cpu + OPCODES[self._read(cpu, 1)[0]].size))
        )
        return runs_into_a_use or self._nearest_use(cpu, -1) == DATA == self._nearest_use(cpu, 1)

    def _line(self, start: int, end: int) -> Line:
        if not self._is_data(start):
            code = self._read(start, OPCODES[self._read(start, 1)[0]].size)
            return start, code, self._source.instruction(code, start, self._banks, self._names)
        more = range(start + 1, min(start + _DATA_A_LINE, end))
        stop = next((at for at in more if self.name_at(at) or not self._is_data(at)), more.stop)
        data = self._read(start, stop - start)
        return start, data, f"{DATA_WORD} " + ",".join(f"${value:02X}" for value in data)

    def decode(self, start: int, end: int, count: int) -> tuple[list[Line], int]:
        lines: list[Line] = []
        while start < end and len(lines) < count:
            lines.append(self._line(start, end))
            start += len(lines[-1][1])
        return lines, start
