"""The play window's lettering: the panel of keys, and the caption line.

Pillow draws it in its own font, so that it looks the same everywhere and needs no system fonts.
"""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from nes6502.ui import keys
from nes6502.ui.layout import CAPTION_HEIGHT, LEGEND_WIDTH
from nes6502.video.display import HEIGHT, WIDTH

BACKGROUND = (17, 18, 24)
_TEXT, _FAINT, _ACCENT = (238, 239, 244), (156, 161, 180), (255, 200, 74)
_CAP, _CAP_EDGE = (56, 60, 78), (35, 37, 50)

_MARGIN, _CAP_WIDTH, _CAP_HEIGHT = 9, 25, 10
_TEXT_LEFT = _MARGIN + _CAP_WIDTH + 5
_WINDOW_ROW = 12.5
_SMOOTHING = 2  # Pillow's shapes have hard edges, so they are drawn this much too large.

_DIRECTIONS = ("Up", "Down", "Left", "Right")
_SPELLINGS = str.maketrans({"σ": "sigma", "×": "x", "–": "-", "—": "-", "−": "-"})
_Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Legend:
    """All that the panel says. `meanings` pairs a pad button with what it does in the game."""

    title: str
    meanings: tuple[tuple[str, str], ...] = ()
    paused: bool = False
    muted: bool = False
    has_sound: bool = True
    has_gamepad: bool = False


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
    window_rows = [
        (keys.PAUSE, "Resume" if legend.paused else "Pause", legend.paused),
        (keys.RESET, "Reset", False),
        (keys.MUTE, _sound_label(legend), legend.muted and legend.has_sound),
        (keys.FULL_SCREEN, "Full screen", False),
        (keys.QUIT, "Quit", False),
    ]
    window_top = HEIGHT - _MARGIN - 10 - _WINDOW_ROW * len(window_rows)

    # A game with much to say gets smaller letters.
    for zoom in (1, 0.85, 0.7, 0.55):
        sheet = _Sheet(LEGEND_WIDTH, HEIGHT, scale)
        if _draw_game(sheet, legend, zoom) <= window_top - 6:
            break

    sheet.box(0, window_top - 6, LEGEND_WIDTH, HEIGHT, BACKGROUND)
    sheet.box(_MARGIN, window_top - 6, LEGEND_WIDTH - 2 * _MARGIN, 0.5, _CAP)
    for row, (name, meaning, lit) in enumerate(window_rows):
        top = window_top + row * _WINDOW_ROW
        sheet.key_cap(top, _key_label(name), _ACCENT if lit else _TEXT)
        sheet.paragraph(_TEXT_LEFT, top + 0.5, meaning, 6.5, _ACCENT if lit else _FAINT)
    gamepad = "Gamepad connected" if legend.has_gamepad else "Plug in a gamepad at any time"
    sheet.paragraph(_MARGIN, HEIGHT - _MARGIN - 6, gamepad, 5.5, _FAINT)
    return sheet.pixels()


def draw_caption(text: str, scale: int) -> NDArray[np.uint8]:
    """One line of text, centred on a strip as wide as the picture."""
    sheet = _Sheet(WIDTH, CAPTION_HEIGHT, scale)
    text = " ".join(_plain(text).split())
    size = sheet.size_to_fit(text, 8, WIDTH - _MARGIN)
    sheet.text(WIDTH / 2, CAPTION_HEIGHT / 2, text, size, _ACCENT, "mm")
    return sheet.pixels()


def _draw_game(sheet: "_Sheet", legend: Legend, zoom: float) -> float:
    """Draws the title and the pad's keys, and returns where they end."""
    title, _, subtitle = legend.title.partition(", ")
    top = sheet.paragraph(_MARGIN, _MARGIN, title, 12 * zoom, _ACCENT)
    top = sheet.paragraph(_MARGIN, top, subtitle, 6.5 * zoom, _FAINT) + 11 * zoom
    for label, meaning, note in pad_rows(dict(legend.meanings)):
        sheet.key_cap(top, label, _TEXT, zoom)
        top = sheet.paragraph(_TEXT_LEFT, top, meaning[:1].upper() + meaning[1:], 7 * zoom, _TEXT)
        top = sheet.paragraph(_TEXT_LEFT, top, note, 5.5 * zoom, _FAINT) + 6 * zoom
    return top


def _sound_label(legend: Legend) -> str:
    if not legend.has_sound:
        return "No sound device"
    return "Unmute" if legend.muted else "Mute"


def _key_label(name: str) -> str:
    return "Esc" if name == "ESCAPE" else name.capitalize()


def _plain(text: str) -> str:
    """The font holds little beyond ASCII, so letters lose their accents and signs are spelt."""
    letters = unicodedata.normalize("NFKD", text.translate(_SPELLINGS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=32)
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(1, pixels))


class _Sheet:
    """An image that is measured in NES pixels."""

    def __init__(self, width: int, height: int, scale: int) -> None:
        self._width = width
        self._unit = scale * _SMOOTHING
        self._image = Image.new("RGB", (width * self._unit, height * self._unit), BACKGROUND)
        self._draw = ImageDraw.Draw(self._image)

    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self._image.reduce(_SMOOTHING))

    def box(
        self, x: float, y: float, width: float, height: float, colour: _Colour, radius: float = 0
    ) -> None:
        corners = [round(self._unit * edge) for edge in (x, y, x + width, y + height)]
        self._draw.rounded_rectangle(corners, round(self._unit * radius), colour)

    def measure(self, text: str, size: float) -> float:
        return float(_font(round(self._unit * size)).getlength(text)) / self._unit

    def size_to_fit(self, text: str, size: float, room: float) -> float:
        # Hinting keeps width from being proportional to size, so each size is measured.
        while size > 1 and self.measure(text, size) > room:
            size *= 0.9
        return size

    def text(
        self, x: float, y: float, text: str, size: float, colour: _Colour, anchor: str = "la"
    ) -> None:
        font = _font(round(self._unit * size))
        self._draw.text((self._unit * x, self._unit * y), text, colour, font, anchor)

    def paragraph(self, x: float, y: float, text: str, size: float, colour: _Colour) -> float:
        """Draws text, wrapped at the right edge, and returns where it ends."""
        room = self._width - x - 3
        lines: list[str] = []
        for word in _plain(text).split():
            if lines and self.measure(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        for line in lines:
            self.text(x, y, line, self.size_to_fit(line, size, room), colour)
            y += 1.25 * size
        return y

    def key_cap(self, top: float, label: str, colour: _Colour, zoom: float = 1) -> None:
        height = _CAP_HEIGHT * zoom - 1
        self.box(_MARGIN, top + 1, _CAP_WIDTH, height, _CAP_EDGE, radius=2)
        self.box(_MARGIN, top, _CAP_WIDTH, height, _CAP, radius=2)
        self.text(_MARGIN + _CAP_WIDTH / 2, top + height / 2, label, 6 * zoom, colour, "mm")
