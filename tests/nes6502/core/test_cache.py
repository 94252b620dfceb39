"""The compiled core's cache heals. A small function stands in for the core."""

import errno
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

from nes6502.core.jit import entry_point, while_compiling

DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "partly zeroed": lambda data: data[:-150] + bytes(100) + data[-50:],
}


def successor(number: int) -> int:
    return number + 1


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def had_to_compile():
    notices = []
    with while_compiling(lambda: notices.append(1)):
        assert entry_point(successor)(41) == 42
    return bool(notices)


def refuse_writes(monkeypatch, number):
    def refuse(*_, **__):
        raise OSError(number, "it was refused")

    for name in ("os.mkdir", "os.replace"):
        monkeypatch.setattr(name, refuse)


def test_a_damaged_file_is_compiled_again_once(cache):
    assert had_to_compile()
    (path,) = cache.rglob("*.o")
    for damage in DAMAGE.values():
        path.write_bytes(damage(path.read_bytes()))
        assert had_to_compile()
        assert not had_to_compile()


def last_of(words: NDArray[np.int64]) -> int:
    return words[len(words) - 1]


def test_an_entry_point_takes_only_the_arrays_that_it_names(cache):
    last, words = entry_point(last_of), np.arange(6)
    assert last(words[1:4]) == 3
    for other in (words[::2], words.astype(np.int32), words.reshape(2, 3)):
        with pytest.raises(TypeError, match="argument 0 of last_of"):
            last(other)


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
