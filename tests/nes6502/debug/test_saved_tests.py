"""A test that the debugger saves ends on the machine that was on screen."""

import tempfile
from pathlib import Path

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import nes6502
from nes6502.debug import Debugger

MOVES = st.sampled_from(
    [
        ("reset",),
        ("step",),
        ("step",),
        ("step_back",),
        ("run_frames", 1),
        ("run_frames", 3, "A"),
        ("press", "B"),
        ("poke", "Sum", 5),
        ("freeze", "Frames"),
        ("poke", "Spice", 7),
        ("poke", "Count", 2),  # which jams
        ("frame_back", 1),
        ("set_input", 5, "A"),
    ]
)


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(moves=st.lists(MOVES, max_size=10), is_from_a_state=st.booleans())
@example(moves=[("run_frames", 10), ("reset",), ("step",)], is_from_a_state=False)
def test_any_history(stirring_folder, monkeypatch, moves, is_from_a_state):
    debugger = Debugger(nes6502.load("game.toml") if is_from_a_state else "game.toml")
    for name, *arguments in moves:
        getattr(debugger, name)(*arguments)
    with tempfile.TemporaryDirectory(dir=".") as folder, monkeypatch.context() as patch:
        debugger.save_test(path := Path(folder, "test_it.py"), ["pc", "cycles"])
        patch.chdir(folder)
        exec(Path(path.name).read_text(), names := {})
        [marker] = names["test_it"].pytestmark
        names["test_it"](machine := nes6502.load(*marker.args, **marker.kwargs))
    assert machine.save() == debugger.machine.save()
