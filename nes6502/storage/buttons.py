"""The pads' buttons over time, as states and recordings list them."""

from collections.abc import Iterable
from typing import Any

from nes6502.pad import button_mask, button_names
from nes6502.recording import PadChange
from nes6502.storage.tables import Value
from romkit.errors import Error


def describe_pads(changes: Iterable[PadChange]) -> list[dict[str, Any]]:
    return [
        {"frame": frame, "first": button_names(first), "second": button_names(second)}
        for frame, first, second in changes
    ]


def read_pads(changes: Value) -> list[PadChange]:
    pads, frame = [], -1
    for change in changes.each():
        frame = change["frame"].number(lowest=frame + 1)
        pads.append(PadChange(frame, _mask(change["first"]), _mask(change["second"])))
    return pads


def _mask(buttons: Value) -> int:
    try:
        return button_mask(buttons.text())
    except Error:
        buttons.refuse("buttons, such as 'A+Start'")
