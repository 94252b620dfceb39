"""What a pulse channel sounds like at one moment."""

from typing import NamedTuple


class Tone(NamedTuple):
    hertz: float
    duty: float  # the share of each wave that is high
    volume: int  # 0 to 15
