import gc
import os
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path

import platformdirs
import pytest
import stirring
from hypothesis import HealthCheck, settings

import romkit
from romkit.files import note_reads, noting_reads

GAMES = Path(__file__).parents[1] / "nes6502" / "games"

# Some tests give their programs a home folder of their own, which should not cost a compile.
os.environ.setdefault("NUMBA_CACHE_DIR", platformdirs.user_cache_dir("nes6502", appauthor=False))
# A helper would take a core from the tests, and those of translations ask for them.
os.environ.setdefault("NES6502_TRANSLATE", "0")
# The workers fill the cores already. Pools of threads for numpy's algebra and for drawing without
# a graphics card would only spin, in every program that a test starts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("LP_NUM_THREADS", "0")
# Or each of those programs would compile every module again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(200_000)  # as the `nes6502` command does, so that no test's order decides it

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests stay to the end, so no collection need look at them


@pytest.fixture(scope="session", autouse=True)
def built_in_games_are_assembled_once():
    """A patch or another data folder has a game read afresh, but no test edits these files."""
    assemble = romkit.assemble

    @cache
    def once(source, defines):
        with noting_reads(files := {}):
            return assemble(source, defines=dict(defines)), files

    @wraps(assemble)
    def remembering(source, *, defines=None):
        if not (isinstance(source, Path) and source.is_relative_to(GAMES)):
            return assemble(source, defines=defines)
        assembly, files = once(source, tuple(dict(defines or {}).items()))
        note_reads(files)
        return replace(assembly)  # the debugger knows a new build by its identity

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(romkit, "assemble", remembering)
        yield


@pytest.fixture
def stirring_folder(tmp_path, monkeypatch):
    """The current folder, with the files of `stirring` in it and a data folder of its own."""
    stirring.write_into(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path


@pytest.fixture
def no_file_locks(monkeypatch):
    """What filelock does on a file system without `flock`."""

    def refuse(_):
        raise NotImplementedError

    monkeypatch.setattr("filelock.FileLock._acquire", refuse)


@pytest.fixture(scope="module")
def own_cache(tmp_path_factory):
    """The module's translations go to a folder of its own."""
    from nes6502.console import translating

    folder = tmp_path_factory.mktemp("translations")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nes6502.core.translator.files.folder", lambda: folder)
        translating._bank_with.cache_clear()
        yield folder
    translating._bank_with.cache_clear()
