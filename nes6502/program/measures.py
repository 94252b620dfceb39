"""A description's [measure] table: what to count by running a game, and what the game claims."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from romkit.errors import Error
from romkit.schema import Table

MAX_FIGURES = 30


class Share(Table, frozen=True):
    name: str
    count: str
    label: str = ""
    out_of: str = "1"
    when: str = "1"
    claim: str = ""
    scale: Annotated[float, Meta(ge=0.001, le=10**9)] = 100


class Interval(Table, frozen=True):
    name: str
    changes: str
    label: str = ""
    claim: str = ""
    scale: Annotated[float, Meta(ge=0.001, le=10**9)] = 1


class Measures(Table, frozen=True):
    routine: int | str | None = None
    calls: Annotated[int, Meta(ge=1, le=10**8)] = 200_000
    events: Annotated[int, Meta(ge=1, le=100_000)] = 100
    settle: Annotated[int, Meta(ge=0, le=100_000)] = 30
    freeze: list[int | str] = []
    shares: list[Share] = []
    intervals: list[Interval] = []

    def __post_init__(self) -> None:
        if self.shares and self.routine is None:
            raise Error(
                "the key routine is missing: it names the routine that is called again and again"
                " to count the shares"
            )
        if not 1 <= len(self.shares) + len(self.intervals) <= MAX_FIGURES:
            raise Error(f"shares and intervals need 1 to {MAX_FIGURES} entries in all")

    def expressions(self) -> Iterator[tuple[str, int | str | None]]:
        yield "measure.routine", self.routine
        yield from (("measure.freeze", key) for key in self.freeze)
        for kind, figures in (("shares", self.shares), ("intervals", self.intervals)):
            for index, figure in enumerate(figures):
                for key in ("count", "out_of", "when", "changes", "claim"):
                    yield f"measure.{kind}[{index}].{key}", getattr(figure, key, "") or None
