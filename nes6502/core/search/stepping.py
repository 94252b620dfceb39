"""Running a batch of steps, with no return to Python."""

from nes6502.core import reasons, translations
from nes6502.core.engine import enter_core
from nes6502.core.jit import entry_point, inline, int64, record_at, through_pointer
from nes6502.core.record import Nes
from nes6502.core.requests import EVALUATE, RUN
from nes6502.core.search import plan as steps
from nes6502.core.search.packing import Words, hash_of, pack, unpack
from nes6502.core.search.plan import Plan
from nes6502.core.sizes import FLASH_SECTOR
from nes6502.core.timing import NEVER

_nes_at, _plan_at = record_at(Nes), record_at(Plan)
_to_core = through_pointer(enter_core, "core_code")


@inline
def _value_of(nes: Nes, expression: int) -> int:
    return _to_core(nes, EVALUATE, expression, 0) if expression else 0


@inline
def _run_frame(nes: Nes, plan: Plan, first_pad: int, second_pad: int) -> int:
    pads = nes.pads.ports
    pads[0].held, pads[1].held = first_pad, second_pad
    reason = _to_core(nes, RUN, NEVER, nes.ppu.frame + 1)
    pads[0].held = pads[1].held = 0
    if reason == reasons.JAMMED:
        return steps.JAMMED
    if _value_of(nes, plan.avoid):
        return steps.AVOIDED
    return steps.MET if _value_of(nes, plan.until) else steps.RUNS_ON


@entry_point
def run_steps(
    plan_address: int,
    nes_address: int,
    record: Words,
    base: Words,
    machines: Words,
    starts: Words,
    first: int,
    latched: Words,
    rows: Words,
    packed: Words,
    room: int,
) -> int:
    """Step `n` tries input `n % input_count` on machine `n // input_count`.

    It runs a step for each of `rows`, from step `first`, until `packed` has `room` words in it, and
    gives how many that was. `latched` has, for each frame, what the two pads hold in any case.
    """
    nes, plan, at = _nes_at(nes_address), _plan_at(plan_address), 0
    for step in range(len(rows) // steps.COLUMNS):
        if at >= room:
            return step
        machine, row = (first + step) // plan.input_count, step * steps.COLUMNS
        buttons = plan.inputs[(first + step) % plan.input_count]
        unpack(record, machines, starts[machine] - starts[0], starts[machine + 1] - starts[0])
        for sector in range(plan.flash_sectors):
            if nes.flashed[sector]:
                translations.drop(nes, sector * FLASH_SECTOR)
        outcome, frames = steps.RUNS_ON, 0
        while outcome == steps.RUNS_ON and 2 * frames < len(latched):
            pads = buttons | int64(latched[2 * frames]), int64(latched[2 * frames + 1])
            outcome = _run_frame(nes, plan, pads[0], pads[1])
            frames += 1
        rows[row + steps.OUTCOME], rows[row + steps.FRAMES] = outcome, frames
        rows[row + steps.SCORE], rows[row + steps.START] = _value_of(nes, plan.score), at
        end = pack(nes, plan, record, base, packed, at)
        rows[row + steps.HASH] = hash_of(packed, at, end)
        at = rows[row + steps.END] = end if outcome == steps.RUNS_ON else at
    return len(rows) // steps.COLUMNS
