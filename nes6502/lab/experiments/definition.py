"""An experiment's TOML file."""

import math
from dataclasses import dataclass, field

from nes6502.core.state import MOST_SAMPLED
from nes6502.schema import require_range
from romkit.errors import Error

FORMAT = 1
MAX_CONDITIONS = 1000
MAX_SAMPLES = 2_000_000  # values in one trial

Value = int | str
Bytes = Value | list[Value]


@dataclass(frozen=True)
class ConditionTable:
    name: str = ""
    poke: dict[str, Bytes] = field(default_factory=dict)
    freeze: dict[str, Bytes] | list[str] = field(default_factory=dict)
    sweep: dict[str, list[Value]] = field(default_factory=dict)
    player: str = "idle"
    jitter: float = 2.0

    def __post_init__(self) -> None:
        require_range(self, jitter=(0, 10_000))
        for key, values in self.sweep.items():
            if not values or len(set(values)) < len(values):
                raise Error(f"sweep.{key} needs one or more values, all different")


@dataclass(frozen=True)
class Definition:
    game: str = "doki"
    title: str = ""
    trials: int = 10
    seed: int = 0
    frames: int = 36_000
    until: str = ""
    every: int = 1
    sample: dict[str, str] | list[str] = field(default_factory=list)
    result: dict[str, str] | list[str] = field(default_factory=list)
    group_by: str = ""
    randomize: dict[str, int] = field(default_factory=dict)
    conditions: list[ConditionTable] = field(default_factory=lambda: [ConditionTable()])

    def __post_init__(self) -> None:
        require_range(self, trials=(1, 10_000_000), frames=(1, 10**9), every=(1, 10**9))
        if not 1 <= len(self.sample) + len(self.result) < MOST_SAMPLED:
            raise Error(f"'sample' and 'result' need 1 to {MOST_SAMPLED - 1} expressions in all")
        if (values := self.frames // self.every * len(self.sample)) > MAX_SAMPLES:
            raise Error(
                f"a trial could take {values:,} samples and the limit is {MAX_SAMPLES:,};"
                " raise 'every' or lower 'frames'"
            )
        count = sum(math.prod(map(len, each.sweep.values())) for each in self.conditions)
        if not 1 <= count <= MAX_CONDITIONS:
            raise Error(f"there are {count:,} conditions; there can be 1 to {MAX_CONDITIONS:,}")
        for key, size in self.randomize.items():
            if not 1 <= size <= 0x800:
                raise Error(f"randomize.{key} is a number of bytes, from 1 to 2,048, not {size}")
