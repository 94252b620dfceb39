"""The second process of a first compile. Small functions stand in for the core."""

import importlib
import sys
import threading

import filelock
import pytest

from nes6502.core.jit import loading
from nes6502.core.jit.cache import cache_folder
from nes6502.core.jit.entry_points import EntryPoint, while_compiling

ENTRIES = """
import sys, time
from nes6502.core.jit import entry_point

if {hangs} and "pytest" not in sys.modules:
    time.sleep(600)

@entry_point
def first(number: int) -> int:
    return number + 1

@entry_point
def second(number: int) -> int:
    return number + 2
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(hangs):
        (tmp_path / "code").mkdir()
        (tmp_path / "code" / f"{tmp_path.name}.py").write_text(ENTRIES.format(hangs=hangs))
        monkeypatch.syspath_prepend(tmp_path / "code")
        entries = importlib.import_module(tmp_path.name)
        loading.load(entries.first, beside=entries.second)
        assert entries.second(1) == 3
        return compiled_here

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    compiled_here = []
    compile = EntryPoint.compile
    monkeypatch.setattr(
        EntryPoint, "compile", lambda self: compiled_here.append(self.name) or compile(self)
    )
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    return load


def test_it_runs_nothing_from_the_current_folder(load, tmp_path, monkeypatch):
    for name in ("random", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", *sys.path])  # as under `python -c`
    assert load(hangs=False) == ["first"]
    assert not (tmp_path / "ran").exists()


def test_if_it_hangs_its_part_is_compiled_here(load, monkeypatch):
    monkeypatch.setattr(loading, "_LONGEST_WAIT", 0)
    assert load(hangs=True) == ["first", "second"]


def test_it_waits_for_a_program_that_is_compiling_and_says_so(load):
    other, order = filelock.FileLock(cache_folder() / "first.lock", thread_local=False), []

    def finish():
        order.append("the other has finished")
        other.release()

    def notice():
        if not order:
            threading.Timer(0.1, finish).start()
        order.append("compiling")

    other.acquire()
    with while_compiling(notice):
        load(hangs=False)
    assert order[:3] == ["compiling", "the other has finished", "compiling"]


def test_it_gives_up_on_one_that_never_finishes(load, monkeypatch):
    monkeypatch.setattr(loading, "_LONGEST_WAIT", 0)
    with filelock.FileLock(cache_folder() / "first.lock"):
        assert "first" in load(hangs=False)


def test_it_compiles_where_files_cannot_be_locked(load, no_file_locks):
    assert "first" in load(hangs=False)
