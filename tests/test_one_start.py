"""Every way of starting a game gives the same machine."""

import json
import pickle
import tempfile
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import pytest
import stirring
from commands import in_this_process
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nes6502
from nes6502 import lab
from nes6502.cli import app, odds_report
from nes6502.debug import Debugger, comparison
from nes6502.lab.experiments import trials
from nes6502.lab.input_search.goal import Goal
from nes6502.probes import checking
from nes6502.testing import plugin, workbench

SCRIPT_FRAMES, FRAMES_AFTER = 6, 4
BUTTONS = st.sampled_from(["A", "B", "A+Right"])
PRESSES = st.builds(
    lambda button, start, end: f"{button}@{start}-{end}",
    BUTTONS,
    st.integers(0, 3),
    st.integers(4, 6),
)
POKES = st.builds(
    "{}={}@{}".format,
    st.sampled_from(["Sum", "Frames", "Saved", "Spice"]),
    st.sampled_from(["7", "[Sum]", "[Presses]+1"]),
    st.integers(0, SCRIPT_FRAMES),
)
EDITS = st.fixed_dictionaries(
    {},
    optional={
        "defines": st.just({"STEP": 1}) | st.just({"STEP": 5}),
        "region": st.sampled_from(["pal", "dendy"]),
        "ram": st.sampled_from([0, 7]),
        "patches": st.lists(st.sampled_from(["hack.ips", stirring.spice_code(7)]), unique=True),
    },
)
SCRIPTS = st.fixed_dictionaries(
    {
        "press": st.lists(PRESSES, max_size=2).map(",".join),
        # The last makes every script as long as the others.
        "pokes": st.lists(POKES, max_size=3).map(lambda some: [*some, f"$30=1@{SCRIPT_FRAMES}"]),
    },
    optional={"seed": st.integers(0, 999)},
)
OUTSETS = st.sampled_from(["afresh", "sav", "state", "replay", "state alone", "recording alone"])
# These add presses and pokes to a replay from its start, and the others after its end.
FROM_THE_START = ("run", "play", "debug", "check", "compare", "why")
WITH_A_SEED_OF_THEIR_OWN = ("odds", "experiment")


class Started(BaseException):
    """Carries a command's machine out, from where its own work would begin."""


@pytest.fixture
def machine_of(capsys, monkeypatch):
    """Gives a function that runs a command, and returns the machine that it has started."""

    def give(machine):
        raise Started(machine)

    def in_play(lobby):
        while lobby.current.machine.frame < lobby.current.history.recording.last_frame:
            lobby.current.run_frame(0xFF)
        give(lobby.current.machine)

    def in_debug(debugger, **_):
        debugger.seek(frame=debugger.last_frame)
        give(debugger.machine)

    def in_compare(builds, _bytes, last_frame, _report):
        for build in builds:
            build.seek(frame=last_frame)
        assert builds[0].machine.save() == builds[1].machine.save()
        give(builds[0].machine)

    def in_influence(machine, press, pokes, **_):
        """Its presses and pokes are part of each run that it tries."""
        question = {"until": f"frame == {machine.frame + SCRIPT_FRAMES + FRAMES_AFTER}"}
        found = influence(machine, press=press or "", pokes=pokes, outcome="[Sum]", **question)
        give(found.outcome)

    def in_experiment(machine, *_):
        machine.between_strides(lambda: None)  # else it is cancelled along with the experiment
        give(machine)

    def in_check(machine, run):
        run()
        give(machine)

    influence = lab.influence
    monkeypatch.setattr("nes6502.cli.run.print_state", lambda machine, *_: give(machine))
    monkeypatch.setattr("nes6502.ui.play.show", in_play)
    monkeypatch.setattr("nes6502.ui.debugger.app.debug", in_debug)
    monkeypatch.setattr(Debugger, "why", lambda debugger, *_: give(debugger.machine))
    monkeypatch.setattr(comparison, "first_difference", in_compare)
    for module in (checking, workbench):  # one that was imported later would keep the stand-in
        monkeypatch.setattr(module, "check", in_check)
    monkeypatch.setattr(odds_report, "investigate", lambda machine, *_: give(machine))
    monkeypatch.setattr(lab, "chances", lambda machine, **_: give(machine))
    monkeypatch.setattr(lab, "influence", in_influence)
    monkeypatch.setattr(Goal, "of", lambda machine, *_, **__: give(machine))
    monkeypatch.setattr(trials, "Sampling", in_experiment)

    def run(*arguments):
        with pytest.raises(Started) as started:
            pytest.fail(str(in_this_process(capsys, *arguments)))
        return started.value.args[0]

    return run


def flags(options):
    words = []
    for name, value in options.items():
        values = [f"{key}={at}" for key, at in value.items()] if name == "defines" else value
        flag = {"defines": "define", "patches": "patch", "pokes": "poke"}.get(name, name)
        words += [f"--{flag}={each}" for each in (values if isinstance(values, list) else [values])]
    return words


def from_the_marker(request, source, options):
    """The fixture, for a test in the current folder that has this marker."""
    marker = pytest.mark.nes(source, **options).mark
    test = SimpleNamespace(
        path=Path.cwd() / "test_it.py",
        nodeid="test_it",
        stash={},
        get_closest_marker=lambda _: marker,
    )
    return plugin.nes.__wrapped__(SimpleNamespace(node=test, config=request.config))


def future_of(machine):
    """Frozen bytes and latched buttons show in what comes next."""
    now = machine.save()
    machine.run_frames(FRAMES_AFTER)
    return now, machine.save(), machine.mem["Spice"]


def test_the_commands_below_are_all_that_start_a_game():
    starting = {
        name
        for name in app.list_commands(None)
        if any("--state" in each.opts for each in app.get_command(None, name).params)
    }
    others = "chances", "influence", "search"
    assert starting == {*FROM_THE_START, *WITH_A_SEED_OF_THEIR_OWN, *others}


@pytest.mark.filterwarnings("ignore:.*never uses it")
@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(edits=EDITS, outset=OUTSETS, script=SCRIPTS)
def test_every_way_in_gives_the_same_machine(
    machine_of, request, monkeypatch, edits, outset, script
):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: Path(folder, "data"))
        stirring.write_into(Path())
        offset = 16 + stirring.ASSEMBLY.symbols["Spice"] - 0xC000
        Path("hack.ips").write_bytes(b"PATCH" + offset.to_bytes(3) + b"\0\1\x09EOF")
        Path("old.sav").write_bytes(b"\x2a" * 0x2000)
        earlier = Debugger("game.toml", **edits)
        earlier.run_frames(2, hold="A")
        earlier.freeze("Presses", 4)
        earlier.run_frames(1)
        earlier.save_recording("a.recording")
        earlier.step()
        earlier.run_frames(SCRIPT_FRAMES + 3, hold="Up")
        earlier.frame_back(SCRIPT_FRAMES + 2)
        earlier.step()
        earlier.save_state("a.state")  # in mid-frame, with Up down until after the script
        source, options = {
            "afresh": ("game.toml", edits),
            "sav": ("game.toml", edits | {"sav": "old.sav"}),
            "state": ("game.toml", edits | {"state": "a.state"}),
            "replay": ("game.toml", edits | {"replay": "a.recording"}),
            "state alone": ("a.state", {}),
            "recording alone": ("a.recording", {}),
        }[outset]
        compare_ways(
            machine_of, request, source, options, script, outset in ("replay", "recording alone")
        )


def compare_ways(machine_of, request, source, options, script, is_replay):
    def load(**more):
        return nes6502.load(source, **options, **more)

    expected, whole = future_of(load(**script)), options | script
    ways = {
        "fork": load(**script).fork(),
        "pickle": pickle.loads(pickle.dumps(load(**script))),
        "Debugger": Debugger(source, **whole).machine.fork(),
        "Debugger of a machine": Debugger(load(**script)).machine.fork(),
        "marker": from_the_marker(request, source, whole),
        "chances": machine_of("chances", source, *flags(whole)),
        "search": machine_of("search", source, *flags(whole), "--inputs", "A"),
    }
    assert {
        name: future_of(machine) == expected for name, machine in ways.items()
    } == dict.fromkeys(ways, True)

    unseeded = {name: value for name, value in script.items() if name != "seed"}
    Path("e.toml").write_text(f'game = {json.dumps(source)}\ntrials = 1\nresult = ["1"]')
    for command in (["odds", source], ["experiment", "e.toml", "--database", "e.db", "--json"]):
        machine = machine_of(*command, *flags(options | unseeded))
        assert future_of(machine) == future_of(load(**unseeded)), command
    (ended := load(**script)).run_frames(FRAMES_AFTER)
    assert machine_of("influence", source, *flags(whole)) == ended.mem["Sum"]

    # With no script, a replay's two ends give the same machine. Without a seed, play deals one.
    script = {} if is_replay else {"seed": 0} | script
    expected = load(**script)
    frames = ["--frames", SCRIPT_FRAMES] * (not is_replay)
    for name, more in zip(
        FROM_THE_START, [frames, [], [], frames, [source, *frames], ["Sum", *frames]], strict=True
    ):
        machine = machine_of(name, source, *more, *flags(options | script))
        assert machine.snapshot()[:2] == expected.snapshot()[:2], name
