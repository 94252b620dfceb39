"""The play window's side panel, its caption line and its passing messages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nes6502.errors import capitalized
from nes6502.ui import keys
from nes6502.ui.play.guide import Words
from nes6502.ui.play.layout import CAPTION_HEIGHT, LEGEND_WIDTH
from nes6502.ui.play.sheet import (
    ACCENT,
    CAP,
    CAP_EDGE,
    FAINT,
    LINE_HEIGHT,
    MARGIN,
    TEXT,
    WELL,
    Card,
    Colour,
    Sheet,
)
from nes6502.video.display import HEIGHT, WIDTH

_ROW, _CAP_HEIGHT = 10.5, 8.5
_WIDE_CAP, _NARROW_CAP = 25, 14
_SECOND_COLUMN = 82
_WORDS_TOP, _WORD_SIZES = 5.0, (7, 6.5, 6, 5.5, 5)
_DIRECTIONS = ("Up", "Down", "Left", "Right")
_KEY_LABELS = {"ESCAPE": "Esc", "BACKSPACE": "Bksp"}


class KeyRow(NamedTuple):
    key: str
    meaning: str
    is_lit: bool = False


@dataclass(frozen=True)
class Legend:
    """All that the panel says. `meanings` pairs a pad button with what it does in the game."""

    title: str
    meanings: tuple[tuple[str, str], ...] | None = ()  # None if the pad does nothing
    card: Card | None = None
    offers: tuple[KeyRow, ...] = ()  # what else there is
    window_keys: tuple[KeyRow, ...] = ()
    words: Words = ()  # if there are any, they take the place of all but the window's keys


def pad_rows(meanings: dict[str, str]) -> list[tuple[str, str, str]]:
    """A key, its meaning and a note, for each button that the game uses, or else for all."""
    shown = meanings or {
        button: "D-pad" if button in _DIRECTIONS else button for button in keys.PAD_KEYS
    }
    arrows_agree = len({shown.get(button) for button in _DIRECTIONS}) == 1
    rows = []
    for button, (first, *others) in keys.PAD_KEYS.items():
        if button not in shown:
            continue
        if button not in _DIRECTIONS:
            also = [name for name in others if len(name) == 1] + [f"gamepad {button}"]
            rows.append((_key_label(first), shown[button], "or " + ", ".join(also)))
        elif not arrows_agree:
            rows.append((_key_label(first), shown[button], ""))
        elif button == _DIRECTIONS[0]:
            rows.append(("Arrows", shown[button], ""))
    return rows


def draw_legend(legend: Legend, scale: int) -> NDArray[np.uint8]:
    """The panel, as high as the picture at this scale."""
    sheet = Sheet(LEGEND_WIDTH, HEIGHT, scale)
    bottom = _draw_keys(sheet, legend.window_keys, HEIGHT - MARGIN / 2, FAINT)
    if legend.words:
        _draw_words(sheet, legend.words, bottom)
        return sheet.pixels()
    top = _draw_game(sheet, legend)
    bottom = _draw_keys(sheet, legend.offers, bottom, TEXT)
    if legend.card:
        legend.card.draw(sheet, top + 3, bottom)
    return sheet.pixels()


def draw_caption(text: str, scale: int) -> NDArray[np.uint8]:
    """One line of text, centred on a strip as wide as the picture."""
    sheet = Sheet(WIDTH, CAPTION_HEIGHT, scale)
    sheet.text(WIDTH / 2, CAPTION_HEIGHT / 2, text, 8, ACCENT, "mm", WIDTH - MARGIN)
    return sheet.pixels()


def draw_message(text: str, scale: int) -> NDArray[np.uint8]:
    """A label to lay over the picture, no larger than it has to be."""
    width = min(Sheet(0, 0, scale).measure(text, 8) + 2 * MARGIN, WIDTH - 2 * MARGIN)
    sheet = Sheet(width, HEIGHT, scale, WELL)
    bottom = sheet.paragraph(MARGIN, 4, text, 8, ACCENT)
    return sheet.pixels()[: round(scale * (bottom + 4))]


def _draw_game(sheet: Sheet, legend: Legend) -> float:
    """Draws the title and the pad's keys, and returns where they end."""
    title, *subtitle = legend.title.replace(": ", ", ", 1).split(", ", 1)
    sheet.text(MARGIN, 12, title, 12, ACCENT)
    top = 21.0
    for line in subtitle:
        sheet.text(MARGIN, top + 2.5, line, 6.5, FAINT)
        top += 8
    top += 2
    for label, meaning, note in [] if legend.meanings is None else pad_rows(dict(legend.meanings)):
        left = _key_cap(sheet, MARGIN, top, _WIDE_CAP, label, TEXT)
        middle = top + _CAP_HEIGHT / 2
        left += sheet.text(left, middle, capitalized(meaning), 7, TEXT) + 4
        if left + sheet.measure(note, 5.5) < LEGEND_WIDTH - 3:
            sheet.text(left, middle + 0.4, note, 5.5, FAINT)
        top += _ROW + 0.5
    return top


def _draw_words(sheet: Sheet, words: Words, bottom: float) -> None:
    """Each word and its meaning, in the largest letters with which all of them fit."""
    for size in _WORD_SIZES:
        entries = [sheet.wrap(MARGIN, f"{word}: {meaning}", size) for word, meaning in words]
        spare = bottom - _WORDS_TOP - LINE_HEIGHT * size * sum(map(len, entries))
        if spare >= len(words):
            break
    y = _WORDS_TOP
    for (word, _), lines in zip(words, entries, strict=True):
        head = f"{word}:"
        left = MARGIN + sheet.text(MARGIN, y, head, size, ACCENT, "la") + size / 4
        for line in (lines[0].removeprefix(head), *lines[1:]):
            sheet.text(left, y, line, size, TEXT, "la")
            left, y = MARGIN, y + LINE_HEIGHT * size
        y += min(spare / len(words), size)


def _draw_keys(sheet: Sheet, rows: tuple[KeyRow, ...], bottom: float, colour: Colour) -> float:
    """Draws keys in two columns under a rule, and returns where that is."""
    if not rows:
        return bottom
    down = -(-len(rows) // 2)
    top = bottom - _ROW * down - 1
    sheet.box(MARGIN, top - 4, LEGEND_WIDTH - 2 * MARGIN, 0.4, CAP)
    for index, (key, meaning, is_lit) in enumerate(rows):
        is_first_column, y = index < down, top + _ROW * (index % down)
        x, end = (MARGIN, _SECOND_COLUMN) if is_first_column else (_SECOND_COLUMN, LEGEND_WIDTH)
        width = _NARROW_CAP + 4 * is_first_column
        left = _key_cap(sheet, x, y, width, _key_label(key), ACCENT if is_lit else TEXT)
        shade = ACCENT if is_lit else colour
        sheet.text(left, y + _CAP_HEIGHT / 2, meaning, 6.5, shade, room=end - left - 2)
    return top - 4


def _key_cap(sheet: Sheet, x: float, y: float, width: float, label: str, colour: Colour) -> float:
    """Returns where the words beside it start."""
    sheet.box(x, y + 0.8, width, _CAP_HEIGHT, CAP_EDGE, radius=2)
    sheet.box(x, y, width, _CAP_HEIGHT, CAP, radius=2)
    sheet.text(x + width / 2, y + _CAP_HEIGHT / 2, label, 6, colour, "mm", width - 1)
    return x + width + 3


def _key_label(name: str) -> str:
    return _KEY_LABELS.get(name, name.capitalize())
