"""The core's logs of instructions, bus cycles and samples, and who gets them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from nes6502.console.addresses import Address, Banks
from nes6502.core.noted import NO_BANK, LoggedCycle, LoggedStep
from nes6502.core.sizes import PRG_BANK, PRG_START
from romkit.ines import Rom

if TYPE_CHECKING:
    from nes6502.core.record import Nes

Log: TypeAlias = NDArray[np.void]
Sink: TypeAlias = Callable[[Log], None]

# An instruction's id is its address or, in ROM, this plus its offset.
ROM_IDS = PRG_START
STEP, BUS_CYCLE = np.dtype(cast(Any, LoggedStep)), np.dtype(cast(Any, LoggedCycle))


class Logs:
    """Hands each sink arrays of `STEP`, `BUS_CYCLE` or samples as runs go on."""

    def __init__(self, nes: "Nes") -> None:
        self._job, self._noted = nes.job, nes.noted
        self._steps = np.frombuffer(nes.step_log, STEP)
        self._cycles = np.frombuffer(nes.bus_log, BUS_CYCLE)
        self._samples: NDArray[Any] = np.frombuffer(nes.samples, np.int64)
        self._step_sinks: list[Sink] = []
        self._bus_sinks: list[Sink] = []
        self.sample_sinks: list[Sink] = []

    @contextmanager
    def sent_to(self, steps: Sink | None = None, bus: Sink | None = None) -> Iterator[None]:
        pairs = ((self._step_sinks, steps), (self._bus_sinks, bus))
        chosen = [(sinks, sink) for sinks, sink in pairs if sink]
        for sinks, sink in chosen:
            sinks.append(sink)
        self._tell_the_core()
        try:
            yield
        finally:
            for sinks, sink in chosen:
                sinks.remove(sink)
            self._tell_the_core()

    def _tell_the_core(self) -> None:
        self._job.log_steps, self._job.log_bus = bool(self._step_sinks), bool(self._bus_sinks)

    def drain(self) -> None:
        noted = self._noted
        logs = (
            (self._step_sinks, self._steps, noted.step_count),
            (self._bus_sinks, self._cycles, noted.bus_count),
            (self.sample_sinks, self._samples, noted.sample_count),
        )
        noted.step_count = noted.bus_count = noted.sample_count = 0
        for sinks, log, count in logs:
            for sink in sinks if count else ():
                sink(joined([log[:count]]))


def joined(parts: list[Log]) -> Log:
    """A copy, made as bytes since numpy copies records a field at a time."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def code_ids(steps: Log) -> NDArray[np.int64]:
    """`AddressSpace.code_id` for each step of a log."""
    return np.where(steps["offset"] < 0, steps["pc"], ROM_IDS + steps["offset"]).astype(np.int64)


def step_address(step: np.void) -> Address:
    offset = int(step["offset"])
    return Address(int(step["pc"]), None if offset < 0 else offset)


def step_banks(numbers: bytes, offset: int | None, rom: Rom | None) -> Banks:
    """From a step's `banks` and `offset`. Of a disk's files, only its own is known."""
    pages = numbers.rjust(8, bytes([NO_BANK]))
    signed = memoryview(pages).cast("b")
    slots = (None if page == NO_BANK else signed[at] * PRG_BANK for at, page in enumerate(pages))
    banks = Banks(tuple(slots))
    return banks.with_file_of(offset, rom) if rom and offset is not None else banks
