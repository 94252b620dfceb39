"""A description's [measure] table: what to count by running a game, and what the game claims."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nes6502.schema import require_range
from romkit.errors import Error

MAX_FIGURES = 30


@dataclass(frozen=True)
class Share:
    name: str
    count: str
    label: str = ""
    out_of: str = "1"
    when: str = "1"
    claim: str = ""
    scale: float = 100

    def __post_init__(self) -> None:
        require_range(self, scale=(0.001, 10**9))


@dataclass(frozen=True)
class Interval:
    name: str
    changes: str
    label: str = ""
    claim: str = ""
    scale: float = 1

    def __post_init__(self) -> None:
        require_range(self, scale=(0.001, 10**9))


@dataclass(frozen=True)
class Measures:
    routine: int | str | None = None
    calls: int = 200_000
    events: int = 100
    settle: int = 30
    freeze: list[int | str] = field(default_factory=list)
    shares: list[Share] = field(default_factory=list)
    intervals: list[Interval] = field(default_factory=list)

    def __post_init__(self) -> None:
        require_range(self, calls=(1, 10**8), events=(1, 100_000), settle=(0, 100_000))
        if self.shares and self.routine is None:
            raise Error("routine is missing: shares are counted over calls of it")
        if not 1 <= len(self.shares) + len(self.intervals) <= MAX_FIGURES:
            raise Error(f"shares and intervals need 1 to {MAX_FIGURES} entries in all")

    def expressions(self) -> Iterator[tuple[str, int | str | None]]:
        yield "measure.routine", self.routine
        yield from (("measure.freeze", key) for key in self.freeze)
        for kind, figures in (("shares", self.shares), ("intervals", self.intervals)):
            for index, figure in enumerate(figures):
                for key in ("count", "out_of", "when", "changes", "claim"):
                    yield f"measure.{kind}[{index}].{key}", getattr(figure, key, "") or None
