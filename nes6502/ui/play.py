"""Plays a machine in a window."""

from functools import partial

from nes6502.machine import Machine, game_of
from nes6502.storage.battery import SaveKeeper
from nes6502.ui.layout import first_size
from nes6502.ui.player import Player, Recorder
from nes6502.ui.window import open_window, run

__all__ = ["Player", "play"]


def play(
    machine: Machine,
    player: Player | None = None,
    recorder: Recorder | None = None,
    keeper: SaveKeeper | None = None,
) -> None:
    """Opens the window and returns when it is closed.

    A `recorder` gets the reset key, and also the pad where there is no `player`. A `keeper`
    saves the battery RAM as it changes.
    Raises `NoDisplayError`, with the machine untouched, where no window can be opened.
    """
    size = partial(first_size, has_caption=player is not None)
    with open_window(f"{game_of(machine).title} - nes6502", size) as window:
        from nes6502.ui.play_view import PlayView  # It needs OpenGL's libraries.

        view = PlayView(window, machine, player, recorder)

        def tick() -> float:
            if keeper:
                keeper.keep_up()
            return view.tick()

        try:
            run(window, tick)
        finally:
            if keeper:
                keeper.write()
            view.close()
