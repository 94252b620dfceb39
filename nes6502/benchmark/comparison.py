"""One line of the benchmark's table."""

import time
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from nes6502.console import FRAMES_PER_SECOND

Trial: TypeAlias = Callable[[], float]


class Comparison(NamedTuple):
    measure: str
    unit: str
    ours: Trial
    peer: str
    theirs: Trial | None  # None where the peer is not installed
    at_least: float | None = None
    at_most: float | None = None


class Row(NamedTuple):
    comparison: Comparison
    ours: float
    theirs: float | None

    def cells(self) -> tuple[str, ...]:
        measure, unit, _, peer, _, at_least, at_most = self.comparison
        ours = f"{_figure(self.ours)} {unit}"
        target = f">= {at_least:.3g}" if at_least else f"<= {at_most:.3g}" if at_most else ""
        if self.theirs is None:
            return measure, ours, f"{peer} is not installed", "", target, ""
        ratio = self.ours / self.theirs
        met = (at_least or 0) <= ratio <= (at_most or ratio)
        verdict = ("met" if met else "MISSED") if target else ""
        return measure, ours, f"{peer}: {_figure(self.theirs)}", _figure(ratio), target, verdict


def displayed_frame() -> float:
    """In milliseconds: the yardstick of anything that a person waits for in a window."""
    return 1000 / FRAMES_PER_SECOND


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The mean time that `work` takes."""
    start = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - start) / times
