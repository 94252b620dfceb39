"""The play window. Importing this package needs no display."""

from functools import partial

from nes6502.ui import copying_warnings, keys
from nes6502.ui.play.activity import Activity
from nes6502.ui.play.layout import first_size
from nes6502.ui.play.lobby import Lobby
from nes6502.ui.window import open_window, run


def show(lobby: Lobby) -> None:
    """The debugger takes the window's place when it is asked for, until it is closed."""
    is_paused = False
    while _show_until_closed(lobby, is_paused):
        _debug_a_copy(lobby.current)
        is_paused = True


def _debug_a_copy(activity: Activity) -> None:
    from nes6502.ui.debugger.app import debug

    with copying_warnings() as warned:
        debug(activity.debugger(), is_visit=True, warned=warned, way_back=keys.DEBUGGER)


def _show_until_closed(lobby: Lobby, is_paused: bool) -> bool:
    """True if it was closed for the debugger."""
    size = partial(first_size, has_caption=lobby.current.caption is not None)
    with open_window(lobby.current.window_title, size) as window:
        from nes6502.ui.play.view import PlayView  # It needs OpenGL's libraries.

        view = PlayView(window, lobby, is_paused)
        try:
            run(window, view.tick)
        finally:
            lobby.current.leave()
            view.close()
        return view.wants_debugger
