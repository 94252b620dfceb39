"""What is known of each frame of a history, so that only the others are replayed."""

from collections.abc import Sequence
from contextlib import nullcontext

from nes6502.console.conditions import compile_expression
from nes6502.debug.history import History


class Past:
    def __init__(self, history: History) -> None:
        self._history, history.on_rewrite = history, self._forget
        self._expressions: list[str] = []
        self._compiled: list[list[int]] = []
        self._rows: dict[int, list[int]] = {}
        self._lags: dict[int, bool] = {}

    def _forget(self, first_frame: int) -> None:
        self._rows = {frame: row for frame, row in self._rows.items() if frame < first_frame}
        self._lags = {frame: lags for frame, lags in self._lags.items() if frame + 1 < first_frame}

    def samples(self, expressions: Sequence[str], frames: int) -> list[list[int]]:
        """Each expression's values at the ends of the last frames."""
        history, machine = self._history, self._history.machine
        if list(expressions) != self._expressions:
            self._compiled = [compile_expression(text, machine.scope) for text in expressions]
            self._expressions, self._rows = list(expressions), {}
        wanted = range(max(machine.frame - frames + 1, history.first_frame), machine.frame + 1)
        missing = [frame for frame in wanted if frame not in self._rows]
        if missing and expressions:
            just_now = missing == [machine.frame] and not history.offset
            with nullcontext() if just_now else history.excursion():
                for frame in missing:
                    history.seek(frame=frame)
                    self._rows[frame] = list(map(history.console.evaluate, self._compiled))
            self._rows = {frame: self._rows[frame] for frame in wanted}
        return [[self._rows[frame][at] for frame in wanted] for at in range(len(expressions))]

    def lag_frames(self, frames: range) -> list[int]:
        history, lags = self._history, self._lags
        if missing := [frame for frame in frames if frame not in lags]:
            with history.excursion():
                for frame in missing:
                    history.seek(frame=frame)
                    began = history.console.frame_ended_at
                    history.seek(frame=frame + 1)
                    lags[frame] = history.console.pad_read_at <= began
        self._lags = {frame: lags[frame] for frame in frames}
        return [frame for frame in frames if lags[frame]]
