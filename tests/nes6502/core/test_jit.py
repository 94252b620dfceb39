"""Compiling the core, caching it, and stopping it with Ctrl-C."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from commands import python, without_display

import nes6502
import romkit

TIMEOUT = 600
RUN = ("-m", "nes6502", "run", "doki", "--frames", "60", "--press", "A@8,A@24,A@44")
BOUNDS = Path(__file__).parents[2] / "support" / "bounds.py"
NOTICE = "Compiling the 6502 core"

# Prints the cache folder as the files stand, then after an edit to each file named.
FOLDERS = """
import pathlib, sys
from nes6502.core.jit import cache
def show():
    cache.fingerprint.cache_clear()
    print(cache.cache_folder())
show()
for path in map(pathlib.Path, sys.argv[1:]):
    text = path.read_bytes()
    path.write_bytes(text + b"# edited")
    show()
    path.write_bytes(text)
show()
"""

# The loop counts, so it cannot be skipped.
ENDLESS = """
import nes6502
machine = nes6502.flat(bytes.fromhex("E610 4C0002"), 0x200)
machine.run(cycles=10)
for run in (
    lambda: machine.run(cycles=1 << 50),
    lambda: machine.run_until("x == 1", frames=1 << 40),
    lambda: machine.call(0x200, max_cycles=1 << 50),
):
    start = machine.cycles
    try:
        print("running", flush=True)
        run()
    except KeyboardInterrupt:
        print("stopped", machine.cycles > start, len(machine.step()) in (3, 5), flush=True)
"""

needs_signals = pytest.mark.skipif(os.name != "posix", reason="sends SIGINT to a child")


class Install(NamedTuple):
    folder: Path
    cache: Path
    environment: dict


def install(root):
    """A copy of the two packages, with an empty cache of its own."""
    folder, cache = root / "site", root / "cache"
    for package in (nes6502, romkit):
        source = Path(package.__file__).parent
        shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    environment = {
        "PYTHONPATH": str(folder),
        "PYTHONSAFEPATH": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "NUMBA_CACHE_DIR": str(cache),
    }
    return Install(folder, cache, environment)


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@contextmanager
def started(*arguments, **environment):
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=without_display(**environment),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job ignores SIGINT, and children inherit that.
        preexec_fn=allow_ctrl_c if os.name == "posix" else None,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def allow_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def press_ctrl_c(process):
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=TIMEOUT)
    assert process.returncode in (130, -signal.SIGINT)
    assert "Traceback" not in err


def test_a_first_compile(tmp_path):
    """It is slow, so two checks share one, of a core that checks its indices."""
    copy = install(tmp_path)
    copy.environment["NUMBA_BOUNDSCHECK"] = "1"
    assert_two_first_runs_of_a_read_only_install_fill_one_cache(copy)
    assert_nothing_makes_the_core_index_outside_its_arrays(copy)


def assert_nothing_makes_the_core_index_outside_its_arrays(copy):
    status, out, err = python(BOUNDS, **copy.environment)
    assert status == 0, err
    cycles, caught = out.splitlines()
    assert int(cycles.split()[0]) > 5_000_000 and caught == "the planted overrun was caught"


def assert_two_first_runs_of_a_read_only_install_fill_one_cache(copy):
    before = contents(copy.folder)
    for path in before:
        path.chmod(0o555)
    try:
        with started(*RUN, **copy.environment) as one, started(*RUN, **copy.environment) as two:
            outputs = [process.communicate(timeout=TIMEOUT) for process in (one, two)]
        assert (one.returncode, two.returncode) == (0, 0), outputs
        for out, err in outputs:
            assert "Lives = 8" in out
            assert err.count(NOTICE) == 1
        assert contents(copy.folder) == before
        cached = contents(copy.cache)
        assert any(path.suffix == ".o" for path in cached)

        assert python(*RUN, **copy.environment) == (0, outputs[0][0], "")
        assert contents(copy.cache).items() >= {
            (path, written) for path, written in cached.items() if path.is_file()
        }
    finally:
        for path in before:
            path.chmod(0o755)


def test_editing_the_core_or_the_opcode_table_changes_the_cache_folder(tmp_path):
    copy = install(tmp_path)
    sources = [*(copy.folder / "nes6502/core").rglob("*.py"), copy.folder / "romkit/opcodes.py"]
    unrelated = copy.folder / "nes6502/video/display.py"
    outcome = python("-c", FOLDERS, *sources, unrelated, **copy.environment)
    assert outcome.status == 0, outcome.err
    first, *edited, after_unrelated, last = outcome.out.splitlines()
    assert Path(first).is_relative_to(copy.cache)
    assert first == after_unrelated == last
    assert len({first, *edited}) == len(sources) + 1


def test_a_short_run_imports_no_compiler_and_starts_no_helper():
    program = (
        "import nes6502, sys; nes6502.load('doki').run_frames(3000);"
        "print({'numba', 'subprocess', 'romkit.assembler.flow'} & set(sys.modules))"
    )
    python("-c", program)  # which fills the cache
    assert python("-c", program, NES6502_TRANSLATE="1") == (0, "set()\n", "")


@needs_signals
def test_ctrl_c_stops_the_first_compile(tmp_path):
    with started(*RUN, NUMBA_CACHE_DIR=str(tmp_path)) as process:
        assert NOTICE in process.stderr.readline()
        press_ctrl_c(process)
    assert not list(tmp_path.rglob("*.o"))


@needs_signals
def test_ctrl_c_stops_run_and_run_until_and_call():
    with started("-c", ENDLESS) as process:
        for _ in range(3):
            assert process.stdout.readline() == "running\n"
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.stdout.readline() == "stopped True True\n"
        assert process.communicate(timeout=TIMEOUT) == ("", "")


@needs_signals
def test_ctrl_c_stops_a_trace_and_leaves_no_part_of_it(tmp_path):
    trace = tmp_path / "trace.txt"
    with started("-m", "nes6502", "run", "--frames", 10**9, "--trace", trace) as process:
        while not any(path.stat().st_size for path in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.05)
        press_ctrl_c(process)
    assert not list(tmp_path.iterdir())


UNCOMPILED = """
import bdb, hashlib, nes6502
machine = nes6502.load("fixtures/formats/mappers/mapper1.asm")
machine.mem[0x4014] = 3
machine.run_until("[Sum] != 0 && frame == 2")
print(machine.call("Switch"), machine.mem[0x2002])
print(hashlib.sha256(machine.save()._chips).hexdigest())

class Stepper(bdb.Bdb):
    def user_line(self, frame):
        if frame.f_code.co_name == "bus_cycle":
            print("stepped onto the bus at", frame.f_locals["nes"].regs.pc)
            self.set_continue()

machine.regs.pc = 0xC000
Stepper().runcall(machine.step)
"""


def test_the_core_also_runs_as_plain_python_that_a_debugger_can_step(monkeypatch, capsys):
    monkeypatch.chdir(Path(__file__).parents[3])
    uncompiled = python("-c", UNCOMPILED, NUMBA_DISABLE_JIT="1")
    exec(UNCOMPILED.partition("class Stepper")[0], {})
    assert uncompiled == (0, capsys.readouterr().out + "stepped onto the bus at 49152\n", "")
