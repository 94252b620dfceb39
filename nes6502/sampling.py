"""Expressions that the core evaluates as it runs, with no return to Python for each."""

from collections.abc import Sequence
from types import TracebackType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nes6502.conditions import compile_expression
from nes6502.console import FRAME_UNTIL, SAMPLED
from nes6502.core.state import MOST_SAMPLED
from nes6502.machine import Machine, console_of, scope_of
from nes6502.memory import Key
from romkit.errors import Error


class Sampling:
    """Within a `with` block, the machine's runs sample at the end of every `every`th frame.

    A run also ends early at the first frame end on which `until` holds. One block at a time.
    """

    def __init__(
        self, machine: Machine, expressions: Sequence[str], every: int = 1, until: str = ""
    ) -> None:
        if not 1 <= len(expressions) <= MOST_SAMPLED:
            raise Error(f"between 1 and {MOST_SAMPLED} expressions can be sampled at a time")
        self._machine, self._console, self._every = machine, console_of(machine), every
        compiled = [compile_expression(text, scope_of(machine)) for text in expressions]
        self._words = np.concatenate(compiled)
        self._starts = (SAMPLED.start + np.cumsum([0, *map(len, compiled[:-1])])).tolist()
        self._until = np.array(compile_expression(until, scope_of(machine))) if until else None
        self._logs: list[NDArray[Any]] = []

    def __enter__(self) -> Self:
        console, job = self._console, self._console.job
        console.install(SAMPLED, self._words)
        job.frame_until = 0 if self._until is None else console.install(FRAME_UNTIL, self._until)
        job.sample_width = len(self._starts)
        job.sampled[: len(self._starts)] = self._starts
        job.sample_every, job.sample_from, job.frame_until_met = self._every, console.ppu.frame, 0
        console.logs.sample_sinks.append(self._logs.append)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        job = self._console.job
        job.sample_every = job.frame_until = job.calls_left = 0
        self._console.logs.sample_sinks.clear()

    @property
    def ended(self) -> bool:
        """Whether `until` has held since the last `take`."""
        return bool(self._console.job.frame_until_met)

    def take(self) -> NDArray[np.int64]:
        """The samples since the last time, a row each."""
        rows = np.concatenate(self._logs or [np.zeros(0, np.int64)])
        self._logs.clear()
        self._console.job.frame_until_met = 0
        return rows.reshape(-1, len(self._starts))

    def call(self, routine: Key, times: int, max_cycles: int) -> None:
        """Calls a routine again and again, and samples after each return instead."""
        job = self._console.job
        job.sample_every, job.calls_left = 0, times
        job.call_entry = self._machine.mem.address(routine)
        try:
            self._machine.call(routine, max_cycles=max_cycles)
        finally:
            job.sample_every, job.calls_left = self._every, 0
