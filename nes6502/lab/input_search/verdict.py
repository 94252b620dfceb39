"""The one sentence that says what a search has proved, or why it has proved nothing."""

from nes6502.console.pad import button_names
from nes6502.errors import count_of_frames
from nes6502.lab.input_search.goal import Goal
from nes6502.lab.input_search.runs import Ending, Extent, Run

_STOPS = {Ending.OUT_OF_MEMORY: "ran out of memory", Ending.INTERRUPTED: "was interrupted"}


def verdict(goal: Goal, extent: Extent, run: Run | None) -> str:
    terms, stop = _terms(goal), _STOPS.get(extent.ending)
    within = f"within {f'{extent.frames:,} of the ' * bool(stop)}{count_of_frames(goal.frames)}"
    # A run from a step that was not seen out may yet be beaten in that step.
    if extent.has_dropped or not extent.frames or (run and run.frames > extent.frames):
        kept = f"kept only {goal.width:,} of each step's machines" if extent.has_dropped else ""
        doubts = " and ".join(filter(None, [kept, stop]))
        return (
            f"No proof, since the search {doubts}: {terms}, {_finding(goal, extent, run, within)}."
        )
    opening = f"The search {stop}, and proved only this" if stop else "Proved"
    return f"{opening}: {terms}, {_proof(goal, extent, run, within)}."


def _terms(goal: Goal) -> str:
    *others, last = (button_names(mask) or "none" for mask in goal.rules.inputs)
    inputs = f"{', '.join(others)} or {last}" if others else last
    step = "frame" if goal.every == 1 else f"step of {goal.every:,} frames"
    avoided = f", and keeping {goal.avoid} false" * bool(goal.avoid)
    return f"holding {'any buttons' if len(others) == 0xFF else inputs} on each {step}{avoided}"


def _proof(goal: Goal, extent: Extent, run: Run | None, within: str) -> str:
    if run and goal.until:
        frames = count_of_frames(run.frames)
        return f"the soonest run to end a frame with {goal.until} true takes {frames}"
    if run:
        return (
            f"no run ends a {'frame' if goal.every == 1 else 'step'} with {goal.maximize} above"
            f" {run.score:,} {within}, and the soonest to reach that takes {run.frames:,}"
        )
    dead_end = f"no run lasts {count_of_frames(extent.frames)}"
    if not goal.until:
        return dead_end
    reason = f", and {dead_end}" * (extent.ending is Ending.DEAD_END)
    return f"no run ends a frame with {goal.until} true {within}{reason}"


def _finding(goal: Goal, extent: Extent, run: Run | None, within: str) -> str:
    if run:
        deed = (
            f"makes {goal.until} true" if goal.until else f"brings {goal.maximize} to {run.score:,}"
        )
        frames = count_of_frames(run.frames)
        return f"it found a run that {deed} in {frames}, and another may do better"
    if extent.ending is Ending.DEAD_END:
        return f"no run that it kept lasted {count_of_frames(extent.frames)}"
    return f"it found no run{f' that makes {goal.until} true' * bool(goal.until)} {within}"
