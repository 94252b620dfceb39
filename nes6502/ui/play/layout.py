"""Where things go in the play window. Sizes are in NES pixels, so all scale with the picture."""

from dataclasses import dataclass

from nes6502.video.display import HEIGHT, WIDTH

LEGEND_WIDTH = 144
CAPTION_HEIGHT = 16

_SMALLEST_LEGIBLE_SCALE = 2
_LARGEST_FIRST_SCALE = 4
_ROOM_FOR_DESKTOP = 140  # Points left for the title bar, menu bar and dock.


@dataclass(frozen=True)
class Layout:
    """The picture's top left corner and scale. The legend is to its right, the caption below."""

    left: int
    top: int
    scale: int
    has_legend: bool


def fit(width: int, height: int, has_caption: bool) -> Layout:
    """The largest whole scale in a window of these real pixels, centred."""
    wide, high = _extent(has_caption)
    has_legend = min(width // wide, height // high) >= _SMALLEST_LEGIBLE_SCALE
    if not has_legend:
        wide = WIDTH
    scale = max(1, min(width // wide, height // high))
    return Layout((width - scale * wide) // 2, (height - scale * high) // 2, scale, has_legend)


def first_size(screen_width: int, screen_height: int, has_caption: bool) -> tuple[int, int]:
    """The size that the window opens at, on a screen of these points."""
    wide, high = _extent(has_caption)
    scale = min(screen_width // wide, (screen_height - _ROOM_FOR_DESKTOP) // high)
    scale = max(_SMALLEST_LEGIBLE_SCALE, min(scale, _LARGEST_FIRST_SCALE))
    return scale * wide, scale * high


def _extent(has_caption: bool) -> tuple[int, int]:
    return WIDTH + LEGEND_WIDTH, HEIGHT + CAPTION_HEIGHT * has_caption
