"""The list of games, which takes the picture's place."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nes6502.console.pad import BUTTONS
from nes6502.ui.play.sheet import ACCENT, CAP, FAINT, TEXT, WELL, Sheet
from nes6502.video.display import HEIGHT, WIDTH

_LEFT, _TOP, _TALLEST_ROW = 20, 38, 24


class Menu(NamedTuple):
    games: tuple[tuple[str, str], ...]  # names and titles
    chosen: int

    def moved_by(self, pressed: int) -> "Menu":
        step = bool(pressed & BUTTONS["Down"]) - bool(pressed & BUTTONS["Up"])
        return self._replace(chosen=(self.chosen + step) % len(self.games))


def draw_menu(menu: Menu, scale: int) -> NDArray[np.uint8]:
    sheet = Sheet(WIDTH, HEIGHT, scale, WELL)
    sheet.text(_LEFT, 20, "Choose a game", 13, ACCENT)
    row = min(_TALLEST_ROW, (HEIGHT - _TOP - 38) / len(menu.games))
    for index, (name, title) in enumerate(menu.games):
        top, is_chosen = _TOP + index * row, index == menu.chosen
        if is_chosen:
            sheet.box(_LEFT - 6, top, WIDTH - 2 * _LEFT + 12, row - 2, CAP, radius=3)
        middle = top + row / 2 - 1
        sheet.text(_LEFT, middle, title, 8.5, ACCENT if is_chosen else TEXT, room=170)
        sheet.text(WIDTH - _LEFT, middle, "" if name == title else name[-20:], 6.5, FAINT, "rm", 42)
    sheet.text(_LEFT, HEIGHT - 26, "Up and Down choose, Enter plays, and Esc goes back.", 7, TEXT)
    own = "For a cartridge of your own, type:  nes6502 play game.nes"
    sheet.text(_LEFT, HEIGHT - 15, own, 7, FAINT)
    return sheet.pixels()
