"""Button presses written as text: "A@8,A@24,Start+B@60"."""

from collections.abc import Iterable

from nes6502.console.pad import button_mask
from romkit.errors import Error
from romkit.expressions import parse_number


def parse_presses(texts: str | Iterable[str]) -> dict[int, int]:
    """The buttons held on each frame that has any. `A@n` holds A for the frame after `n` frames."""
    held: dict[int, int] = {}
    text = texts if isinstance(texts, str) else ",".join(texts)
    for press in filter(None, map(str.strip, text.split(","))):
        buttons, at, when = press.partition("@")
        if not at or not buttons.strip():
            raise Error(f"a press is written as BUTTON@FRAME, such as A@8, not {press!r}")
        try:
            frame, mask = parse_number(when), button_mask(buttons)
        except Error as error:
            raise Error(f"in the press {press!r}: {error}") from None
        if frame < 0:
            raise Error(f"the press {press!r} comes before the run starts")
        held[frame] = held.get(frame, 0) | mask
    return held
