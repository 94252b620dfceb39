"""What a search gives."""

from collections.abc import Iterator
from dataclasses import dataclass

from nes6502.errors import count_of_frames, option
from nes6502.lab.input_search.runs import Ending, Extent, Run


@dataclass(frozen=True, repr=False)
class SearchResult:
    """What a search has found, and what that proves. To read all of it, print it.

    >>> result = nes6502.lab.search("doki", inputs="none,A", until="[Lives] > 3", frames=7)
    >>> result.verdict.split(", ")[1]
    'no run ends a frame with [Lives] > 3 true within 7 frames.'
    >>> result.best, result.jam, result.jam_reason
    (None, None, '')
    """

    verdict: str  # one sentence
    run: Run | None  # the one that was looked for
    best: Run | None  # by `maximize`
    jam: Run | None  # the soonest that was seen
    jam_reason: str
    extent: Extent

    @property
    def found(self) -> bool:
        """Whether it has a run that does what was asked.

        >>> nes6502.lab.search("doki", inputs="none", until="[Lives] > 3").found
        False
        """
        return self.run is not None

    @property
    def frames(self) -> int | None:
        """That run's length.

        >>> nes6502.lab.search("doki", inputs="none,A", until="[Lives] > 3").frames
        8
        """
        return self.run and self.run.frames

    @property
    def press(self) -> str | None:
        """That run's presses, as `--press` takes them.

        >>> nes6502.lab.search("doki", inputs="none,A", until="[Lives] > 3").press
        'A@3,A@5,A@7'
        """
        return self.run and self.run.press

    @property
    def exhaustive(self) -> bool:
        """Whether no run gets there sooner or, if none was found, at all.

        >>> nes6502.lab.search("doki", inputs="none,A", maximize="[Lives]", frames=30).exhaustive
        False
        """
        return not (self.extent.is_cut_short or self.extent.has_dropped)

    @property
    def stopped(self) -> str | None:
        """Why it did not finish: "memory" or "interrupted".

        >>> nes6502.lab.search("doki", inputs="none,A", until="[Lives] == 8", memory="2MB").stopped
        'memory'
        """
        return self.extent.ending.value if self.extent.is_cut_short else None

    @property
    def proved_frames(self) -> int:
        """For so many, it has tried every run.

        >>> nes6502.lab.search("doki", inputs="none,A", until="[Lives] > 3").proved_frames
        8
        """
        return 0 if self.extent.has_dropped else self.extent.frames

    def __bool__(self) -> bool:
        return self.found

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield self.verdict
        if self.run:
            yield f"Presses: {self.run.press or 'none'}"
        elif best := self.best:
            yield f"The best run scores {best.score:,}, in {count_of_frames(best.frames)}."
            yield f"Its presses: {best.press or 'none'}"
        if jam := self.jam:
            yield f"One run jams within {count_of_frames(jam.frames)}: {self.jam_reason}."
            yield f"Its presses: {jam.press or 'none'}"
        if self.extent.ending is Ending.DEAD_END and self.extent.has_dropped:
            yield f"To get further, raise {option('width')}."
        if self.extent.ending is Ending.OUT_OF_MEMORY:
            yield (
                f"To get further, try fewer inputs, longer steps ({option('every', 4)}) or more"
                f" memory ({option('memory', '8GiB')})."
            )
