"""Testing a run's `until`, and finding how long time alone cannot change the answer."""

from nes6502.core.evaluator import REGISTERS, TIME, evaluate, is_steady
from nes6502.core.jit import inline, seldom
from nes6502.core.record import Nes
from nes6502.core.timing import NEVER

# In cycles.
_SHORTEST_LOOK, _LONGEST_LOOK = 16, 1 << 16
_REST = 64  # after one that found nothing steady


@seldom
def _steady_cycles(nes: Nes) -> int:
    """As far as the next event at most, and 0 if they are too few to be of use."""
    now, condition = nes.regs.cycles, nes.job.until
    low, high = _SHORTEST_LOOK, min(nes.lines.next_event_at - now, _LONGEST_LOOK)
    last_found = nes.derived.until_holds_to - now - 1
    if 0 < last_found < _LONGEST_LOOK and is_steady(nes, condition, last_found):
        return last_found
    high = max(low, high)
    if is_steady(nes, condition, high):
        return high
    if not is_steady(nes, condition, low):
        nes.derived.looks_ahead_from = now + _REST
        return 0
    while low + 1 < high:
        middle = (low + high) >> 1
        low, high = (middle, high) if is_steady(nes, condition, middle) else (low, middle)
    return low


@inline
def is_met(nes: Nes) -> bool:
    """If not, `derived.depends_on` has what makes it need a test after every instruction."""
    derived, now = nes.derived, nes.regs.cycles
    derived.until_is_stale = derived.depends_on = derived.byte_count = 0
    if not nes.job.until:
        return False
    if evaluate(nes, nes.job.until):
        return True
    cycles = (
        _steady_cycles(nes) if derived.depends_on == TIME and now >= derived.looks_ahead_from else 0
    )
    derived.depends_on *= cycles == 0
    derived.until_holds_to = now + cycles + 1 if cycles else NEVER
    derived.turn.changed |= derived.depends_on & ~REGISTERS
    return False
