"""The kinds of thing that a check finds, and a description's [check] table."""

from typing import Annotated

from msgspec import Meta

from nes6502.program.presses import parse_presses
from romkit.errors import Error
from romkit.schema import Table
from romkit.suggest import did_you_mean

FAULTS = {
    "late-video-write": "writes video memory while the picture is drawn",
    "late-sprite-dma": "copies sprites while the picture is drawn",
    "stack-wrap": "takes the stack past the end of its 256 bytes",
    "jam": "halts the CPU",
}
WARNINGS = {
    "cold-video-port": "sets {address} before the video chip warms up, so a console ignores it",
    "unwritten-read": "reads {address}, which was never written and may hold anything",
    "disabled-ram": (
        "uses {address} while the mapper has not enabled the cartridge's RAM for that,"
        " so on a console it may not work"
    ),
    "spoilt-pad-read": (
        "reads the pad while the sound chip fetches a sample, which skips a button;"
        " read the pad until two readings agree"
    ),
    "lag": "was still at work when a frame began, so the pad was not read in that frame",
    "nested-nmi": "was still in the NMI handler when the next NMI came",
}
OVERRUNS = ("lag", "nested-nmi")


class CheckTable(Table, frozen=True):
    frames: Annotated[int, Meta(ge=1, le=10**9)] = 600
    press: str = ""
    allow: dict[str, bool | list[int | str]] = {}  # everywhere, or at these places

    def __post_init__(self) -> None:
        parse_presses(self.press)
        for kind in self.allow:
            if kind not in (kinds := FAULTS | WARNINGS):
                hint = did_you_mean(kind, kinds) or f"; the kinds are {', '.join(kinds)}"
                raise Error(f"allow lists {kind!r}, which is no kind of fault or warning{hint}")
