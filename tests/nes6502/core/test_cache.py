"""The compiled core's cache heals. A small function stands in for the core."""

import errno
from pathlib import Path

import numba
import pytest

from nes6502.core.jit import entry_point

DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "partly zeroed": lambda data: data[:-150] + bytes(100) + data[-50:],
}


def successor(number):
    return number + 1


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(numba.config, "reload_config", lambda: None)
    return tmp_path / "cache"


def had_to_compile():
    function = entry_point(successor)
    assert function(41) == 42
    return not function.stats.cache_hits


def refuse_writes(monkeypatch, number):
    def refuse(*_, **__):
        raise OSError(number, "it was refused")

    for name in ("os.makedirs", "os.replace", "tempfile.TemporaryFile"):
        monkeypatch.setattr(name, refuse)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_damaged_file_is_compiled_again_once(cache, suffix):
    assert had_to_compile()
    (path,) = cache.rglob(f"*{suffix}")
    for damage in DAMAGE.values():
        path.write_bytes(damage(path.read_bytes()))
        assert had_to_compile()
        assert not had_to_compile()


def test_with_no_folder_it_runs_with_a_warning(cache):
    Path(cache).touch()
    with pytest.warns(RuntimeWarning, match="cannot keep the compiled core"):
        assert had_to_compile()


def test_with_a_full_disk_it_runs_with_a_warning(cache, monkeypatch):
    refuse_writes(monkeypatch, errno.ENOSPC)
    with pytest.warns(RuntimeWarning, match="cannot keep the compiled core.*refused"):
        assert had_to_compile()


@pytest.mark.filterwarnings("error")
def test_a_warm_cache_serves_though_it_is_read_only(cache, monkeypatch):
    assert had_to_compile()
    refuse_writes(monkeypatch, errno.EROFS)
    assert not had_to_compile()
