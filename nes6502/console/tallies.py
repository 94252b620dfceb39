"""Counts of how often each instruction has run, which the core keeps for coverage."""

import ctypes
import mmap
import threading
import weakref
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from nes6502.console.link import as_array
from nes6502.core.tally import Tally

_STRUCT = cast(Any, Tally)


class Tallies:
    """The sum over any number of consoles. Each has its own, since they may run on threads."""

    def __init__(self, opcodes: NDArray[np.uint8]) -> None:
        """An instruction counts only while it has the opcode given here for its `code_id`."""
        self._opcodes = opcodes
        self._ended = np.zeros((len(opcodes), 2), np.int64)
        self._live: dict[int, NDArray[np.int64]] = {}
        self._lock = threading.RLock()

    def open_for(self, owner: object) -> int:
        """The address of a new `Tally`, which lasts as long as its owner."""
        tally = _STRUCT.from_buffer(mmap.mmap(-1, ctypes.sizeof(_STRUCT)))  # mostly never touched
        as_array(tally.opcodes, np.uint8)[: len(self._opcodes)] = self._opcodes
        address = ctypes.addressof(tally)
        self._live[address] = as_array(tally.runs, np.int64).reshape(-1, 2)[: len(self._opcodes)]
        weakref.finalize(owner, self._close, address).atexit = False
        return address

    def _close(self, address: int) -> None:
        with self._lock:
            self._ended += self._live.pop(address)

    def runs(self) -> NDArray[np.int64]:
        """For each `code_id`: the times that it ran and did not branch, and those that it did."""
        with self._lock:
            return sum(list(self._live.values()), self._ended.copy())
