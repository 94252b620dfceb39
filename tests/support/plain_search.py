"""A search as a user would write it: a loop over every sequence of inputs, merging nothing."""

from collections import defaultdict
from itertools import product
from math import ceil
from typing import NamedTuple

from nes6502 import JamError
from nes6502.program.presses import changes, parse_presses


class Seen(NamedTuple):
    """Each run is the buttons of each of its frames, and the first of its kind in their order."""

    met: list | None
    jam: list | None
    best: list | None
    score: int | None
    steps: int  # that it takes to try each input on each different machine


def plain_search(machine, inputs, until="0", avoid="0", maximize="0", every=1, frames=600):
    """No button has to come first among the inputs."""
    met, jams, scored, machines = [], [], [], defaultdict(set, {0: {machine.save()}})
    machine, start = machine.fork(), machine.snapshot()
    for sequence in product(inputs, repeat=ceil(frames / every)):
        machine.go_to(start)
        held = [buttons for buttons in sequence for _ in range(every)][:frames]
        for frame, buttons in enumerate(held, 1):
            try:
                machine.run_frames(1, buttons)
            except JamError:
                jams.append(held[:frame])
                break
            if machine.evaluate(avoid):
                break
            if machine.evaluate(until):
                met.append(held[:frame])
                break
            if frame % every == 0 or frame == frames:
                scored.append((machine.evaluate(maximize), held[:frame]))
                machines[ceil(frame / every)].add(machine.save())
    soonest = min(met, key=len, default=None)
    steps = ceil((len(soonest) if soonest else frames) / every)
    jams = [run for run in jams if len(run) <= steps * every]
    scored = [each for each in scored if len(each[1]) <= steps * every]
    score, best = min(scored, key=lambda each: (-each[0], len(each[1])), default=(None, None))
    tried = len(inputs) * sum(len(machines[step]) for step in range(steps))
    return Seen(soonest, min(jams, key=len, default=None), best, score, tried)


def buttons_of(run):
    """For each frame of a search's run, as `--press` reads its presses."""
    if run is None:
        return None
    changed, held = changes(parse_presses(run.press)), [0]
    assert max(changed, default=0) <= run.frames
    for frame in range(run.frames):
        held.append(changed.get(frame, held[-1]))
    return held[1:]
