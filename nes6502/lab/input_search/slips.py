"""Questions whose answer would be true, but would not mean what it seems to."""

import re
import warnings
from collections.abc import Iterator

from nes6502.console.value_range import range_of
from nes6502.errors import option
from nes6502.lab.input_search.goal import Goal
from nes6502.machine import Machine

_AT_A_PLACE = re.compile(r"\bpc\s*==|==\s*pc\b", re.IGNORECASE)
_ON_PURPOSE = "0"  # as a condition it looks only for jams, and as a score it goes by novelty alone
_BYTES = "A byte of memory is read with brackets, as in [$41], and holds 0 to 255"


def warn_of_slips(machine: Machine, goal: Goal) -> None:
    for slip in likely_slips(machine, goal):
        warnings.warn(slip, stacklevel=3)


def likely_slips(machine: Machine, goal: Goal) -> Iterator[str]:
    rules = goal.rules
    for text, words in ((goal.until, rules.until), (goal.avoid, rules.avoid)):
        if words is None or text == _ON_PURPOSE:
            continue
        if machine.console.evaluate(words):
            yield f"{text} is true already, before any input"
        elif not any(range_of(words)):
            yield f"{text} cannot be true in any game. {_BYTES}"
        elif _AT_A_PLACE.search(text):
            yield (
                f"{text} is tested only as each frame ends, so it misses code that the CPU passes"
                " through. Test a byte that the code changes"
            )
    if rules.score and goal.maximize != _ON_PURPOSE and len(set(range_of(rules.score))) == 1:
        yield f"{option('maximize', goal.maximize)} never changes. {_BYTES}"
    if goal.width and not goal.maximize:
        yield (
            f"{option('width')} does nothing without {option('maximize')}, since every different"
            " machine is then kept"
        )
