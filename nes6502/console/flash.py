"""The bytes of PRG ROM, or of a disk, that a game has rewritten. They are part of the state.

They lie over the ROM, and over any patch to it. A byte beside them is ROM still.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nes6502.console.link import as_array, bytes_of
from nes6502.core import translations
from nes6502.core.record import Nes
from nes6502.core.sizes import FLASH_SECTOR, PRG_START

Run: TypeAlias = tuple[int, bytes]  # an offset, and the bytes from there on


class Sector(NamedTuple):
    offset: int
    marks: bytes  # 1 for each byte that has been written
    data: bytes  # with 0 for the others


class Flash:
    def __init__(self, nes: Nes, original: bytes) -> None:
        self._sector_marks, self._marks = bytes_of(nes.flashed), as_array(nes.flashed_bytes, bool)
        self._prg = as_array(nes.memory, np.uint8)[PRG_START:]
        self._nes, self._original = nes, original + bytes(-len(original) % FLASH_SECTOR)

    def holds(self, offset: int) -> bool:
        return offset < len(self._original) and bool(self._marks[offset])

    def sectors(self) -> tuple[Sector, ...]:
        return tuple(_sector(at, self._marks, self._prg) for at in self._offsets())

    def put(self, sectors: Iterable[Sector], patches: Mapping[int, int]) -> None:
        """Makes these the only ones. Any other byte is the ROM's again, with its patch."""
        for at in self._offsets():
            span = slice(at, at + FLASH_SECTOR)
            self._prg[span].data[:], self._marks[span] = self._unflashed(at, patches), False
            self._sector_marks[at // FLASH_SECTOR] = 0
            translations.drop(self._nes, at)
        for at, marks, data in sectors:
            span = slice(at, at + FLASH_SECTOR)
            self._marks[span], self._sector_marks[at // FLASH_SECTOR] = as_array(marks, bool), 1
            np.copyto(self._prg[span], as_array(data, np.uint8), where=self._marks[span])
            translations.drop(self._nes, at)

    def _unflashed(self, start: int, patches: Mapping[int, int]) -> bytes:
        data = bytearray(self._original[start : start + FLASH_SECTOR])
        for offset in filter(range(start, start + FLASH_SECTOR).__contains__, patches):
            data[offset - start] = patches[offset]
        return bytes(data)

    def _offsets(self) -> list[int]:
        marks, offsets, sector = self._sector_marks.tobytes(), [], -1
        while (sector := marks.find(1, sector + 1)) >= 0:
            offsets.append(sector * FLASH_SECTOR)
        return offsets


def _sector(at: int, marks: NDArray[np.bool_], prg: NDArray[np.uint8]) -> Sector:
    span = slice(at, at + FLASH_SECTOR)
    return Sector(at, marks[span].tobytes(), (prg[span] * marks[span]).tobytes())


def _marked_sectors(marks: NDArray[np.bool_], prg: NDArray[np.uint8]) -> tuple[Sector, ...]:
    numbers = np.flatnonzero(marks.reshape(-1, FLASH_SECTOR).any(axis=1)).tolist()
    return tuple(_sector(number * FLASH_SECTOR, marks, prg) for number in numbers)


def changed_sectors(old: bytes, new: bytes) -> tuple[Sector, ...]:
    rest = bytes(-len(new) % FLASH_SECTOR)
    before, after = (as_array(each + rest, np.uint8) for each in (old, new))
    return _marked_sectors(after != before, after)


def runs_in(sectors: Iterable[Sector]) -> Iterator[Run]:
    for at, marks, data in sectors:
        for run in re.finditer(b"\1+", marks):
            yield at + run.start(), data[run.start() : run.end()]


def sectors_of(runs: Iterable[Run], prg_size: int) -> tuple[Sector, ...]:
    size = prg_size + -prg_size % FLASH_SECTOR
    marks, prg = np.zeros(size, bool), np.zeros(size, np.uint8)
    for at, data in runs:
        marks[at : at + len(data)], prg[at : at + len(data)] = True, as_array(data, np.uint8)
    return _marked_sectors(marks, prg)
