"""An experiment's TOML file."""

import math
from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, field

from nes6502.core.sizes import MOST_SAMPLED
from romkit.errors import Error
from romkit.schema import Table
from romkit.suggest import did_you_mean

FORMAT = 1
MAX_CONDITIONS = 1000
MAX_SAMPLES = 2_000_000  # values in one trial
MAX_PATH_PANELS = 24

Value = int | str
Bytes = Value | list[Value]


class ConditionTable(Table, frozen=True):
    name: str = ""
    poke: dict[str, Bytes] = {}
    freeze: dict[str, Bytes] | list[str] = {}
    sweep: dict[str, list[Value]] = {}
    player: str = "idle"
    jitter: Annotated[float, Meta(ge=0, le=10_000)] = 2.0

    def __post_init__(self) -> None:
        for key, values in self.sweep.items():
            if not values or len(set(values)) < len(values):
                raise Error(f"sweep.{key} needs at least one value, and no value can come twice")


class PathTable(Table, frozen=True):
    """Which samples the chart draws as a path."""

    x: str
    y: str
    colour: str = ""
    jump: Annotated[float, Meta(ge=0, le=10**18)] | None = None
    y_up: bool = False

    @property
    def names(self) -> list[str]:
        return [self.x, self.y, self.colour] if self.colour else [self.x, self.y]

    def check(self, sampled: Collection[str], conditions: int) -> None:
        for key, name in zip(("x", "y", "colour"), self.names, strict=False):
            if name not in sampled:
                known = f"; its names are {', '.join(sampled)}" if sampled else ", which is empty"
                hint = did_you_mean(name, sampled) or known
                raise Error(f"the path's {key} is {name!r}, but that is not in 'sample'{hint}")
        if conditions > MAX_PATH_PANELS:
            raise Error(
                f"a path needs a panel for each of the {conditions:,} conditions, and the limit is"
                f" {MAX_PATH_PANELS}; use fewer conditions, or leave the path out"
            )


class Definition(Table, frozen=True):
    game: str = "doki"
    title: str = ""
    trials: Annotated[int, Meta(ge=1, le=10_000_000)] = 10
    seed: int = 0
    frames: Annotated[int, Meta(ge=1, le=10**9)] = 36_000
    until: str = ""
    every: Annotated[int, Meta(ge=1, le=10**9)] = 1
    sample: dict[str, str] | list[str] = []
    result: dict[str, str] | list[str] = []
    group_by: str = ""
    randomize: dict[str, int] = {}
    conditions: list[ConditionTable] = field(default_factory=lambda: [ConditionTable()])

    def __post_init__(self) -> None:
        if not 1 <= len(self.sample) + len(self.result) < MOST_SAMPLED:
            raise Error(
                f"'sample' and 'result' say what to measure, and need 1 to {MOST_SAMPLED - 1}"
                ' expressions between them. For example: result = ["[Lives]"]'
            )
        if (values := self.frames // self.every * len(self.sample)) > MAX_SAMPLES:
            raise Error(
                f"a trial could take {values:,} samples and the limit is {MAX_SAMPLES:,};"
                " make 'every' larger to sample less often, or 'frames' smaller for a shorter trial"
            )
        count = sum(math.prod(map(len, each.sweep.values())) for each in self.conditions)
        if not 1 <= count <= MAX_CONDITIONS:
            raise Error(
                f"an experiment needs 1 to {MAX_CONDITIONS:,} conditions and this has {count:,},"
                " counting one for each combination of a sweep's values"
            )
        for key, size in self.randomize.items():
            if not 1 <= size <= 0x800:
                raise Error(
                    f"randomize.{key} says how many bytes to fill with random values,"
                    f" so it must be from 1 to 2,048, not {size}"
                )


class ExperimentFile(Definition, frozen=True):
    """The chart is no part of the definition, so that a change to it keeps the trials."""

    path: PathTable | None = None

    @property
    def definition(self) -> Definition:
        return Definition(*(getattr(self, key) for key in Definition.__struct_fields__))
