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

from nes6502.console.link import as_array, bytes_of, zeroed
from nes6502.core.jit import IS_COMPILED
from nes6502.core.record import Nes
from nes6502.core.sizes import PRG_BANK, PRG_START
from nes6502.core.timing import NEVER
from nes6502.core.translations import FIRST_PAGE, ONE_ARRIVAL, Translation
from nes6502.core.translator import files

SWITCH = "NES6502_TRANSLATE"  # 0 in the environment turns it off
# In cycles that were neither translated nor skipped. A million take about a millisecond.
_SHORT_RUN = 1 << 26  # of a whole process
_SAMPLE, _REST = 1 << 20, 1 << 24
# In arrivals at code that a translation would add, each of which stands for some 20 ns.
_WORTH_A_HELPER = 1 << 25
_WORTH_A_PLACE = _WORTH_A_HELPER >> 9  # on its list, for one bank


class _Bank:
    """What this process knows of 8 KiB of ROM, whichever machines have those bytes."""

    def __init__(self, code: bytes) -> None:
        self.code, self._path = code, files.path_of(code)
        self.entries: Any = None  # a `Translation`'s
        self.new_starts: dict[int, int] = {}  # with their marks
        self._starts: dict[int, int] = {}  # those that the translation was made from
        self._version = 0, 0  # of the file

    def follow_file(self) -> None:
        with suppress(OSError):
            status = self._path.stat()
            before, self._version = self._version, (status.st_mtime_ns, status.st_size)
            if before != self._version and (translated := files.read(self._path)):
                entries = zeroed(Translation).view(np.int64)
                entries[translated.heads] = translated.load()
                self.entries, self._starts = entries, dict(translated.starts)
                self.new_starts.clear()

    def learn(self, arrivals: Any) -> int:
        """Gives how many of them were at code that a new translation would add."""
        offsets, news = np.flatnonzero(arrivals), 0
        for offset, word in zip(offsets.tolist(), arrivals[offsets].tolist(), strict=True):
            for page in range(FIRST_PAGE, 8):
                pc, marks = page * PRG_BANK + offset, word & (ONE_ARRIVAL - 1) & -16
                if word >> (page - FIRST_PAGE) & 1 and marks & ~self._starts.get(pc, 0):
                    self.new_starts[pc] = self.new_starts.get(pc, 0) | marks
                    news += word // ONE_ARRIVAL
        return news


_bank_with = lru_cache(maxsize=1024)(_Bank)


class _Process:
    """What the consoles of this process share."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.cycles = 0
        self.missed = Counter[_Bank]()
        self._helper: Any = None

    def requests(self, least: int) -> list[tuple[bytes, dict[int, int]]]:
        banks = [bank for bank, count in self.missed.most_common() if count >= least]
        self.missed.clear()
        return [(bank.code, bank.new_starts) for bank in banks]

    def start_helper_if_due(self) -> None:
        status = self._helper.poll() if self._helper else 0
        if status is None:
            self.missed.clear()  # most of which it is seeing to
        elif not status and self.missed.total() >= _WORTH_A_HELPER:
            with suppress(OSError):
                self._helper = files.ask_for(self.requests(_WORTH_A_PLACE))


_process = _Process()


class Translations:
    """A console's. `look` is due whenever `nes.noted.untranslated` has reached `look_after`."""

    def __init__(self, nes: Nes, has_plain_rom: bool) -> None:
        self._nes = nes
        self._is_possible = IS_COMPILED and has_plain_rom
        self.look_after = _SAMPLE if self._is_possible and os.getenv(SWITCH) != "0" else NEVER
        self._in_use: dict[int, Any] = {}  # keeps alive the tables that the record points to
        self._weight = 1  # of an arrival, for the time in which none was noted

    def look(self) -> None:
        noted, job = self._nes.noted, self._nes.job
        _process.cycles += noted.untranslated
        noted.untranslated = 0
        if _process.cycles >= _SHORT_RUN and _process.lock.acquire(blocking=False):
            try:
                self._take_stock()
                _process.start_helper_if_due()
            finally:
                _process.lock.release()
            # Noting slows the opcodes' own code, so until there is a translation it takes samples.
            is_sampling = not self._in_use
            job.translating = not (is_sampling and job.translating)
            self._weight = 1 + _REST // _SAMPLE * is_sampling
            if is_sampling:
                self.look_after = _SAMPLE if job.translating else _REST
            else:
                self.look_after = min(2 * self.look_after, _REST)

    def start_noting(self) -> None:
        """For a benchmark or a test, which then calls `translate_now` in place of a helper."""
        self._nes.job.translating, self.look_after = self._is_possible, NEVER

    def translate_now(self) -> None:
        from nes6502.core.translator.making import translate

        with _process.lock:
            for number, bank in self._take_stock().items():
                _process.missed.pop(bank, 0)
                translate(bank.code, bank.new_starts)
                self._take_up(number, bank)

    def _take_stock(self) -> dict[int, _Bank]:
        """Of the banks in which something has run untranslated."""
        nes, banks = self._nes, {}
        arrivals = as_array(nes.arrivals, np.uint32).reshape(-1, PRG_BANK)
        for number in np.flatnonzero(nes.has_arrivals).tolist():
            code = bytes_of(nes.memory)[PRG_START + number * PRG_BANK :][:PRG_BANK]
            banks[number] = bank = _bank_with(code.tobytes())
            self._take_up(number, bank)
            _process.missed[bank] += self._weight * bank.learn(arrivals[number])
            arrivals[number] = nes.has_arrivals[number] = 0
        return banks

    def _take_up(self, number: int, bank: _Bank) -> None:
        bank.follow_file()
        if bank.entries is not None:
            self._in_use[number] = bank.entries
            self._nes.translations[PRG_START // PRG_BANK + number] = bank.entries.ctypes.data
