"""The Reels panel's line of odds, which are found in the background."""

import contextlib
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from fractions import Fraction
from functools import partial

from nes6502.lab.odds import exact_odds, has_quick_odds, spinning_copy
from nes6502.lab.workers import cancel_if
from nes6502.machine import Machine
from nes6502.probes.reels import Face, ReelView
from romkit.errors import Error


class ReelOdds:
    """They are found again for a new build, an edit to ROM and new strips."""

    def __init__(self) -> None:
        self._key: object = None
        self._stop, self._thread = threading.Event(), threading.Thread()
        self._now: Fraction | Error | None = None
        self._earlier: list[Fraction] = []
        self._prize = ""

    def follow(self, machine: Machine, strips: list[list[Face]], edits: Mapping[int, int]) -> None:
        view = ReelView(machine)
        if not has_quick_odds(machine):
            self._key = None
        elif (machine, strips, edits) != self._key:
            self._stop.set()
            self._key, self._stop, self._prize = (
                (machine, strips, edits),
                threading.Event(),
                view.prize_name,
            )
            if isinstance(self._now, Fraction):
                self._earlier = [*self._earlier[:1], self._now]
            self._now = None
            arguments = machine.fork(), self._stop
            self._thread = threading.Thread(target=self._find, args=arguments, daemon=True)
            self._thread.start()

    def _find(self, copy: Machine, stop: threading.Event) -> None:
        copy.between_strides(partial(cancel_if, stop))
        with contextlib.suppress(CancelledError):
            try:
                found: Fraction | Error = exact_odds(spinning_copy(copy)).expected
            except Error as error:
                found = error
            cancel_if(stop)
            self._now = found

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    @property
    def has_changed(self) -> bool:
        return isinstance(self._now, Fraction) and any(each != self._now for each in self._earlier)

    def line(self) -> str:
        """Nothing for a game whose odds cannot be found by trying every stop."""
        now = self._now
        if self._key is None:
            return ""
        if not isinstance(now, Fraction):
            return f"No odds: {now}" if now else "Trying every stop..."
        parts = [f"{float(now):.4f} {self._prize} a spin"]
        if self._earlier:
            first, last = self._earlier[0], self._earlier[-1]
            parts.append("as before" if last == now else f"was {float(last):.4f}")
            parts += [f"at first {float(first):.4f}"] * (first not in (last, now))
        return ", ".join(parts)
