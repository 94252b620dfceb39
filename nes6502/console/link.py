"""The core's record in memory, and the function that runs it."""

import ctypes
import mmap
import sys
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from nes6502.core.devices import enter_bus
from nes6502.core.engine import enter_core
from nes6502.core.jit import load
from nes6502.core.record import Nes

if TYPE_CHECKING:
    from nes6502.console.saved_state import NotedPoke

_STRUCT = cast(Any, Nes)
# A forked process must not share its parent's machines. Windows never forks.
_PRIVATE = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY


@cache
def _load_core() -> int:
    return load(enter_bus, beside=enter_core)


class Link:
    """The parts of `Console` share one. Nothing outside this package sees it."""

    def __init__(self) -> None:
        self._block = zeroed(Nes)
        self.nes: Nes = _STRUCT.from_buffer(self._block)
        self.address = self._block.ctypes.data
        self.nes.devices = _load_core()
        self.enter_core: Callable[..., int] = partial(enter_core.unchecked, self.address)
        self.pokes: deque[NotedPoke] = deque(maxlen=0)  # see `Console.note_pokes_in`

    def bytes_through(self, field: str, count: int) -> memoryview:
        """The record from its start, as far as so many bytes into a field."""
        return self._block.data[: getattr(_STRUCT, field).offset + count]


def zeroed(struct: Any) -> NDArray[np.uint8]:
    """Room for one. The system hands zeroed pages over only as they are touched, and most never
    are. `np.zeros` would often clear them all, in memory that an earlier machine gave back."""
    return np.frombuffer(mmap.mmap(-1, ctypes.sizeof(struct), access=_PRIVATE), np.uint8)


def bytes_of(part: Any) -> memoryview:
    """A part of the record, to read or write in bulk."""
    return as_array(part, np.uint8).data


def as_array(part: Any, dtype: Any) -> NDArray[Any]:
    return np.frombuffer(part, dtype)
