"""The controller's buttons, as bits in the order that a game reads them."""

from functools import lru_cache

from romkit.errors import Error
from romkit.suggest import did_you_mean

BUTTONS = {
    "A": 0x80,
    "B": 0x40,
    "Select": 0x20,
    "Start": 0x10,
    "Up": 0x08,
    "Down": 0x04,
    "Left": 0x02,
    "Right": 0x01,
}


@lru_cache(maxsize=512)
def button_mask(buttons: str | int) -> int:
    """The bits for text such as "A+Start". A mask stands for itself."""
    if not isinstance(buttons, str):
        if not 0 <= buttons <= 0xFF:
            raise Error(f"{buttons} is not a set of buttons: a mask is 0 to 255")
        return buttons
    mask = 0
    for name in filter(None, map(str.strip, buttons.split("+"))):
        if name.capitalize() not in BUTTONS:
            hint = did_you_mean(name, BUTTONS) or f"; the buttons are {', '.join(BUTTONS)}"
            raise Error(f"unknown button {name!r}{hint}")
        mask |= BUTTONS[name.capitalize()]
    return mask


def button_names(mask: int) -> str:
    return "+".join(name for name, bit in BUTTONS.items() if mask & bit)
