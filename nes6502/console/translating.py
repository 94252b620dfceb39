"""When banks of ROM are translated, and which translations a console runs.

A process that has run for a while samples where its programs go. Once that would pay, a helper
process translates those stretches into the cache, and each console takes them up from there.
"""

import os
import threading
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nes6502.console.link import as_array, bytes_of, zeroed
from nes6502.core.jit import IS_COMPILED
from nes6502.core.record import Nes
from nes6502.core.sizes import PRG_BANK, PRG_START
from nes6502.core.timing import NEVER
from nes6502.core.translations import ONE_ARRIVAL, Translation
from nes6502.core.translator import files
from romkit.errors import Error

SWITCH = "NES6502_TRANSLATE"  # 0 in the environment turns it off
# In cycles that were neither translated nor skipped. A million take about a millisecond.
_SHORT_RUN = 1 << 26  # of a whole process
_SAMPLE, _REST = 1 << 20, 1 << 24
# In arrivals at code that a new translation would add, each of which stands for some 20 ns.
_WORTH_A_HELPER = 1 << 25
_BANKS_SHARE = 1 / 512  # of those, to be on the helper's list


class _Bank:
    """What this process knows of 8 KiB of ROM, whichever machines have those bytes."""

    def __init__(self, code: bytes) -> None:
        self.code, self._path = code, files.path_of(code)
        self.entries: NDArray[np.int64] | None = None  # a `Translation`'s
        self.marks = np.zeros(PRG_BANK, np.uint8)  # of the arrivals at each byte
        self.is_edited = False  # a poke or the game itself has made these bytes
        self._translated_marks = self.marks.copy()
        self._file_version = 0, 0

    def follow_file(self) -> None:
        with suppress(OSError):
            status = self._path.stat()
            before, self._file_version = self._file_version, (status.st_mtime_ns, status.st_size)
            if before != self._file_version and (translated := files.read(self._path)):
                entries = zeroed(Translation).view(np.int64)
                entries[translated.heads] = translated.load()
                self.entries, self._translated_marks = entries, as_array(translated.marks, np.uint8)
                self.marks |= self._translated_marks

    def learn(self, arrivals: NDArray[np.uint32]) -> int:
        """Gives how many of them were at code that a new translation would add."""
        self.marks |= (marks := arrivals.astype(np.uint8))
        return int((arrivals[(marks & ~self._translated_marks) != 0] // ONE_ARRIVAL).sum())


_bank_with = lru_cache(maxsize=1024)(_Bank)


class _Process:
    """What the consoles of this process share."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.cycles = 0
        self.missed = Counter[_Bank]()
        self.wish: Any = None
        self._patience = 1  # it grows with each wish that fails

    def ask_if_due(self) -> None:
        try:
            self._ask_if_due()
        except (OSError, Error):  # the cache cannot be written
            self.wish, self._patience = None, self._patience * 8

    def _ask_if_due(self) -> None:
        if self.wish:
            self.missed.clear()  # it has most of them
            if (is_granted := self.wish.is_granted()) is not None:
                self.wish, self._patience = None, self._patience * (1 if is_granted else 8)
        if self.missed.total() < _WORTH_A_HELPER * self._patience:
            return
        # An experiment can make thousands of edited banks, so each has to be worth it by itself.
        requests = [
            (bank.code, bank.marks.tobytes())
            for bank, count in self.missed.most_common()
            if count >= _WORTH_A_HELPER * (1 / 2 if bank.is_edited else _BANKS_SHARE)
        ]
        self.missed.clear()
        if requests:
            from nes6502.core.translator.wishes import Wish  # short runs have no use for it

            self.wish = Wish(requests)


_process = _Process()


class Translations:
    """A console's. `look` is due whenever `nes.noted.untranslated` has reached `look_after`."""

    def __init__(self, nes: Nes, prg: bytes) -> None:
        """`prg` is the cartridge's own ROM, or empty where the CPU does not read that as it is."""
        self._nes, self._prg = nes, prg if IS_COMPILED else b""
        is_wanted = os.getenv(SWITCH, "").lower() not in ("0", "off", "no", "false")
        self.look_after = _SAMPLE if self._prg and is_wanted else NEVER
        self._in_use: dict[int, NDArray[np.int64]] = {}  # keeps alive what the record points to
        self._weight = 1  # of an arrival, for the time in which none was noted

    def look(self) -> None:
        noted, job = self._nes.noted, self._nes.job
        _process.cycles += noted.untranslated
        noted.untranslated = 0
        if _process.cycles < _SHORT_RUN or not _process.lock.acquire(blocking=False):
            return
        try:
            for bank, missed in self._take_stock().values():
                _process.missed[bank] += self._weight * missed
            _process.ask_if_due()
        finally:
            _process.lock.release()
        if self._in_use:
            job.translating, self._weight = 1, 1
            self.look_after = min(2 * self.look_after, _REST)
        else:  # noting slows the opcodes' own code, so it only takes samples
            job.translating, self._weight = not job.translating, 1 + _REST // _SAMPLE
            self.look_after = _SAMPLE if job.translating else _REST

    def start_noting(self) -> None:
        """For a benchmark or a test, which then calls `translate_now` in place of a helper."""
        self._nes.job.translating, self.look_after = bool(self._prg), NEVER

    def translate_now(self) -> None:
        from nes6502.core.translator.making import translate

        with _process.lock:
            for number, (bank, _) in self._take_stock().items():
                translate(bank.code, bank.marks.tobytes())
                self._take_up(number, bank)

    def _take_stock(self) -> dict[int, tuple[_Bank, int]]:
        """Of the banks in which code has run untranslated, by number, with what `learn` gives."""
        nes, banks = self._nes, {}
        arrivals = as_array(nes.arrivals, np.uint32).reshape(-1, PRG_BANK)
        for number in np.flatnonzero(as_array(nes.has_arrivals, np.uint8)).tolist():
            span = slice(number * PRG_BANK, (number + 1) * PRG_BANK)
            bank = _bank_with(bytes_of(nes.memory)[PRG_START:][span].tobytes())
            bank.is_edited = bank.code != self._prg[span]
            self._take_up(number, bank)
            banks[number] = bank, bank.learn(arrivals[number])
            arrivals[number] = nes.has_arrivals[number] = 0
        return banks

    def _take_up(self, number: int, bank: _Bank) -> None:
        bank.follow_file()
        if bank.entries is not None:
            self._nes.translations[PRG_START // PRG_BANK + number] = 0  # in case of Ctrl-C here
            self._in_use[number] = bank.entries
            self._nes.translations[PRG_START // PRG_BANK + number] = bank.entries.ctypes.data
