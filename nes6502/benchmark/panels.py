"""The debugger's window: what its panels cost, out of one displayed frame."""

import contextlib
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nes6502.benchmark.comparison import Comparison, displayed_frame
from nes6502.ui import NoDisplayError

_WARM_UP, _FRAMES = 10, 120


def panels(_folder: Path) -> Iterator[Comparison]:
    """Nothing where no window can open."""
    with contextlib.suppress(NoDisplayError):
        _milliseconds(1)
        yield Comparison(
            "debugger panels, while running",
            "ms",
            partial(_milliseconds, _FRAMES),
            "a displayed frame",
            displayed_frame,
            at_most=1 / 3,
        )


def _milliseconds(frames: int) -> float:
    """The mean time to build the first layout and hand it to OpenGL, with a new frame each time.

    The driver's own drawing is left out: without a graphics card, it would be most of the time.
    """
    from nes6502.debug import Debugger
    from nes6502.ui.debugger.app import open_view

    debugger, times = Debugger("doki"), []
    with open_view(debugger) as (window, view):
        from pyglet import gl

        gl.glEnable(gl.GL_RASTERIZER_DISCARD)
        view.session.running = True
        for _ in range(_WARM_UP + frames):
            debugger.run_frames(1)
            start = time.perf_counter()
            view.on_draw()
            times.append(time.perf_counter() - start)
            window.flip()
    return 1000 * sum(times[_WARM_UP:]) / frames
