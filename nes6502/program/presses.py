"""Button presses written as text: "A@8,Start+B@60,Right@700-800"."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby
from operator import or_
from typing import NamedTuple

from nes6502.console.pad import BUTTONS, button_mask, button_names
from romkit.errors import Error
from romkit.expressions import parse_number

LAST_FRAME = 1 << 40


class Press(NamedTuple):
    """The buttons are down from after `start` frames until after `end`."""

    buttons: int
    start: int
    end: int


def parse_presses(texts: str | Iterable[str]) -> list[Press]:
    text = texts if isinstance(texts, str) else ",".join(texts)
    return list(map(_parse, filter(None, map(str.strip, text.split(",")))))


def _parse(press: str) -> Press:
    buttons, at, when = map(str.strip, press.partition("@"))
    if not at or not buttons:
        raise Error(
            f"a press is written as BUTTON@FRAME, such as A@8 or Right@700-800, not {press!r}"
        )
    if when.startswith("-"):
        raise Error(f"the press {press!r} comes before the run starts")
    first, is_held, last = when.partition("-")
    try:
        start, mask = parse_number(first), button_mask(buttons)
        end = parse_number(last) if is_held else start + 1
    except Error as error:
        raise Error(f"in the press {press!r}: {error}") from None
    if end <= start:
        raise Error(f"the press {press!r} must end after it starts, as in Right@30-90")
    if end > LAST_FRAME:
        raise Error(f"the press {press!r} must end by frame {LAST_FRAME:,}")
    return Press(mask, start, end)


def as_presses(held: Sequence[int]) -> str:
    """The text for these buttons, one mask a frame. It names each button once for each press."""
    spans = Counter[tuple[int, int]]()
    for bit in BUTTONS.values():
        start = 0
        for is_down, frames in groupby(mask & bit for mask in held):
            end = start + len(list(frames))
            spans[start, end] += is_down
            start = end
    return ",".join(
        f"{button_names(mask)}@{start}" + f"-{end}" * (end > start + 1)
        for (start, end), mask in sorted((+spans).items())
    )


def changes(presses: Iterable[Press]) -> dict[int, int]:
    """In order, each frame from which other buttons are down, and which."""
    edges = sorted(
        edge for mask, start, end in presses for edge in ((start, mask, 1), (end, mask, -1))
    )
    down, held = Counter[int](), {}
    for frame, mask, step in edges:
        down[mask] += step
        held[frame] = reduce(or_, +down, 0)
    return held
