"""Opens the debugger's window."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from nes6502.debug import Debugger
from nes6502.ui.window import open_window, run

if TYPE_CHECKING:
    from nes6502.ui.debugger.view import DebuggerView

_WIDTH, _HEIGHT = 1280, 800


@contextlib.contextmanager
def open_view(
    debugger: Debugger, layout: Path | None = None
) -> Iterator[tuple[Any, "DebuggerView"]]:
    """The window and what is in it. Raises `NoDisplayError` where none can be opened."""
    with open_window("nes6502 debugger", _first_size) as window:
        from nes6502.ui.debugger.view import DebuggerView  # It needs OpenGL's libraries.

        with contextlib.closing(DebuggerView(window, debugger, layout)) as view:
            yield window, view


def _usual_layout() -> Path:
    return platformdirs.user_config_path("nes6502", appauthor=False) / "debugger.ini"


def debug(
    debugger: Debugger,
    is_visit: bool,
    warned: list[str],
    on_its_code: bool = True,
    way_back: str = "",
) -> None:
    """Shows a debugger, paused, and returns when the window is closed, as `way_back` also does.

    Unless it is a visit to some particular moment, it goes on from where it was left. `warned`
    is from `copying_warnings`.
    """
    with open_view(debugger, _usual_layout()) as (window, view):
        view.keep_work(is_visit, on_its_code, warned)
        if way_back:
            view.offer_way_back(way_back)
        run(window, view.tick)


def _first_size(screen_width: int, screen_height: int) -> tuple[int, int]:
    return min(_WIDTH, screen_width), min(_HEIGHT, screen_height)
