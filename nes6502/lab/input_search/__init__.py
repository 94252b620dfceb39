"""Trying every input, to find the one that wins or to prove that none does."""

import warnings
from concurrent.futures import Executor

from nes6502.lab.input_search.goal import Goal, Inputs
from nes6502.lab.input_search.result import SearchResult
from nes6502.lab.input_search.searcher import Searcher
from nes6502.lab.input_search.slips import warn_of_slips
from nes6502.lab.progress import Report, silent
from nes6502.machine.loading import Loadable, machine_of
from nes6502.program.search_defaults import USUAL_FRAMES, USUAL_MEMORY


def search(
    machine: Loadable,
    *,
    inputs: Inputs | None = None,
    until: str | None = None,
    avoid: str | None = None,
    maximize: str | None = None,
    every: int = 1,
    frames: int = USUAL_FRAMES,
    width: int | None = None,
    memory: int | str = USUAL_MEMORY,
    executor: Executor | None = None,
    workers: int | None = None,
    report: Report = silent,
) -> SearchResult:
    """Tries each of `inputs` on each step of `every` frames, until a frame ends with `until` true.

    A run on which `avoid` comes true is given up. With `maximize`, only the best `width` machines
    of each step go on. Ctrl-C ends it with a warning, and with the result so far.

    >>> found = nes6502.lab.search("doki", inputs="none,A", until="[Lives] == 4")
    >>> found.frames, found.exhaustive, found.press
    (8, True, 'A@3,A@5,A@7')
    """
    machine = machine_of(machine)
    goal = Goal.of(machine, inputs, until, avoid, maximize, every, frames, width, memory)
    warn_of_slips(machine, goal)
    searcher = Searcher(machine, goal)
    try:
        searcher.run(executor, workers, report)
    except KeyboardInterrupt:
        result = searcher.result()
        warnings.warn(result.verdict, stacklevel=2)
        return result
    return searcher.result()
