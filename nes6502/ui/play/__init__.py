"""The play window. Importing this package needs no display."""

from functools import partial

from nes6502.machine import Machine
from nes6502.replay.playback import Playback, recording_from
from nes6502.ui import keys
from nes6502.ui.play.activity import Activity, Player, Relayed
from nes6502.ui.play.layout import first_size
from nes6502.ui.play.lobby import Lobby
from nes6502.ui.play.playing import Playing
from nes6502.ui.window import open_window, run

__all__ = ["Player", "play"]


def play(machine: Machine, player: Player | None = None) -> None:
    """Opens the window and returns when it is closed, with the machine as it was left.

    Raises `NoDisplayError`, with the machine untouched, where no window can be opened.
    """
    activity: Activity = (
        Relayed(machine, player) if player else Playing(Playback(machine, recording_from(machine)))
    )
    show(Lobby(activity))


def show(lobby: Lobby) -> None:
    """The debugger takes the window's place when it is asked for, until it is closed."""
    is_paused = False
    while _show_until_closed(lobby, is_paused):
        _debug_a_copy(lobby.current)
        is_paused = True


def _debug_a_copy(activity: Activity) -> None:
    from nes6502.ui.debugger.app import open_view, usual_layout

    with open_view(activity.debugger(), usual_layout()) as (window, view):
        view.offer_way_back(keys.DEBUGGER)
        run(window, view.tick)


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
