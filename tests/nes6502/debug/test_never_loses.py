"""Random work, with the window's keeper, against a model that knows only the rules."""

import shutil
from pathlib import Path

import pytest
import stirring
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import nes6502
from nes6502.debug import Debugger
from nes6502.debug.keeper import Keeper
from nes6502.debug.work_file import Looks
from romkit.patches import apply_patch

IMAGE = stirring.ASSEMBLY.data
OFFSETS = {name: 16 + stirring.ASSEMBLY.symbols[name] - 0xC000 for name in ("Spice", "Spare")}
IN_ROM, FRAMES = st.sampled_from(sorted(OFFSETS)), st.integers(0, 12)
ACTS = st.one_of(
    st.tuples(st.sampled_from(["step", "step_back", "step_over"])),
    st.tuples(st.sampled_from(["run_frames", "frame_back"]), st.sampled_from([1, 2, 5, 130])),
    st.tuples(st.just("go_to"), FRAMES),
    st.tuples(st.just("run_frames"), st.integers(1, 3), st.sampled_from(["A", "Up"])),
    st.tuples(st.just("press"), st.sampled_from(["A", "Down"])),
    st.tuples(st.just("poke"), st.just("Sum"), st.integers(0, 255)),
    st.tuples(st.just("edit"), IN_ROM, st.integers(0, 9)),
    st.tuples(st.just("revert"), IN_ROM),
    st.tuples(st.just("set_input"), FRAMES, st.sampled_from(["A", ""])),
    st.tuples(st.sampled_from(["insert_frames", "delete_frames"]), FRAMES),
    st.tuples(st.sampled_from(["undo", "undo", "redo", "reset", "reload", "restart", "branch"])),
    st.tuples(st.just("load"), st.sampled_from(["a.state", "a.recording"])),
)


class Person:
    """Has a window's debugger, and remembers what each change should leave edited."""

    def __init__(self):
        self.open()
        self.edits, self.undos, self.redos = {}, [], []
        self.left = {}  # each branch's machine as it was left, with the edits that it had

    def open(self):
        self.debugger = Debugger("game.toml")
        self.keeper = Keeper(self.debugger, is_visit=False)
        assert not self.keeper.news

    def do(self, name, *arguments):
        debugger, archive, edits = self.debugger, self.debugger.work.archive, dict(self.edits)
        was = debugger.work.history.present, debugger.machine.save(), edits
        steps, branches, was_latched = len(archive.undos), archive.branches[:], debugger.work.latch
        if name in ("undo", "redo"):
            ahead, behind = (self.undos, self.redos)[:: 1 if name == "undo" else -1]
            named = getattr(debugger, name)()
            if name == "redo" or not was_latched:
                assert bool(named) == bool(ahead)
                behind += [edits] * bool(ahead)
                self.edits = ahead.pop() if ahead else edits
        else:
            getattr(self, name, getattr(debugger, name, None))(*arguments)
            if len(archive.undos) > steps:
                self.undos, self.redos = [*self.undos, edits], []
        for timeline in archive.branches:
            if timeline not in branches and timeline.present == was[0]:
                self.left[timeline] = was[1:]
        assert self.debugger.edits == self.edits

    def go_to(self, frame):
        self.debugger.seek(frame=frame)

    def edit(self, name, value):
        self.debugger.poke(name, value)
        self.edits[OFFSETS[name]] = value
        self.edits = {at: value for at, value in self.edits.items() if value != IMAGE[at]}

    def revert(self, name):
        if self.edits.pop(OFFSETS[name], None) is not None:
            self.debugger.revert(OFFSETS[name])

    def set_input(self, frame, buttons):
        self.debugger.set_input(self.debugger.first_frame + frame, buttons)

    def insert_frames(self, frame):
        debugger = self.debugger
        debugger.insert_frames(min(debugger.first_frame + frame, debugger.last_frame), 2)

    def delete_frames(self, frame):
        if (frame := self.debugger.first_frame + frame) < self.debugger.last_frame:
            self.debugger.delete_frames(frame)

    def load(self, name):
        (self.debugger.load_state if name == "a.state" else self.debugger.load_recording)(name)

    def branch(self):
        for branch in self.debugger.branches[:1]:
            self.debugger.go_to_branch(branch)

    def restart(self):
        old = self.debugger
        before = old.machine.save(), old.last_frame, old.marks()
        self.keeper.close(Looks())
        self.open()
        new = self.debugger
        assert (new.machine.save(), new.last_frame, new.marks()) == before
        pairs = zip(old.work.archive.branches, new.work.archive.branches, strict=True)
        self.left = {now: self.left[then] for then, now in pairs if then in self.left}


@pytest.fixture
def files(stirring_folder):
    debugger = Debugger("game.toml", press="A@2")
    debugger.save_state("a.state")
    debugger.save_recording("a.recording")


@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(acts=st.lists(ACTS, min_size=8, max_size=30))
@example(acts=[("run_frames", 5), ("edit", "Spice", 1), ("frame_back", 2), ("edit", "Spare", 2)])
def test_nothing_is_lost(files, acts):
    shutil.rmtree("data", ignore_errors=True)
    person = Person()
    start, first_frame = person.debugger.machine.save(), person.debugger.frame
    for act in acts:
        person.do(*act)
    person.keeper.close(Looks())
    debugger = person.debugger

    if person.edits:
        debugger.save_patch("a.ips")
        patched = apply_patch(Path("a.ips"), IMAGE)
        changed = {at: value for at, value in enumerate(patched) if value != IMAGE[at]}
        assert changed == person.edits

    debugger.save_recording("b.recording")
    replay = Debugger("game.toml")
    replay.load_recording("b.recording")
    replay.seek(cycle=debugger.cycles)
    assert replay.machine.save() == debugger.machine.save()

    for branch in debugger.branches:
        state, edits = person.left.get(branch.timeline, (None, None))
        if edits == person.edits:
            debugger.go_to_branch(branch)
            assert debugger.machine.save() == state

    while debugger.undo():
        pass
    debugger.seek(frame=first_frame)
    assert (debugger.machine.save(), debugger.edits) == (start, {})
    assert debugger.marks() == Debugger("game.toml").marks()
    assert start == nes6502.load("game.toml").save()
