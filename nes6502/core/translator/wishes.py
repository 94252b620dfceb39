"""Asking for translations. A wish is a file in the cache, and one helper grants everyone's in turn.

The helper goes on even if the programs that asked have ended, so that their next runs gain.
"""

import atexit
import os
import pickle
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from nes6502.core.jit.cache import cache_folder, read_sealed, write_sealed
from nes6502.core.jit.helpers import start_helper
from romkit.locks import try_lock

Banks: TypeAlias = Sequence[tuple[bytes, bytes]]  # each with the marks of the arrivals at its bytes

_MOST_WISHES = 64


def _waiting() -> list[Path]:
    return sorted((cache_folder() / "wishes").glob("*.wish"))


@contextmanager
def _as_the_helper() -> Iterator[bool]:
    """False if another process is."""
    lock = try_lock(cache_folder() / "helper.lock")
    try:
        yield lock is not None
    finally:
        if lock:
            lock.release()


class Wish:
    def __init__(self, banks: Banks) -> None:
        self._path = cache_folder() / "wishes" / f"{time.time_ns()}-{os.getpid()}.wish"
        self._helper: subprocess.Popen[bytes] | None = None
        if len(_waiting()) < _MOST_WISHES:
            write_sealed(self._path, pickle.dumps(banks))
            self._find_a_helper()

    def _find_a_helper(self) -> None:
        with _as_the_helper() as is_free:
            if not is_free:
                return
        cache = cache_folder().parent
        self._helper = start_helper(
            f"{__package__}.making",
            "grant_wishes",
            cwd=cache.anchor,  # so that it holds no folder of this program's
            env={**os.environ, "NUMBA_CACHE_DIR": str(cache)},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        atexit.register(setattr, self._helper, "returncode", 0)  # or Python would warn that it runs

    def is_granted(self) -> bool | None:
        """None while that may yet happen, and false if its helper has died."""
        is_running = self._helper is not None and self._helper.poll() is None
        if not (self._path.exists() or self._path.with_suffix(".taken").exists()):
            return True
        with _as_the_helper() as is_free:
            return False if is_free and not is_running else None


def in_turn() -> Iterator[tuple[Banks, int]]:
    """For the helper: each wish, with the time at which it was made, until none is left."""
    while _waiting():  # looked at again without the lock, for one that came as it was let go
        with _as_the_helper() as is_free:
            if not is_free:
                return
            # Those that an earlier helper died of are not tried again.
            for path in (cache_folder() / "wishes").glob("*.taken"):
                path.unlink()
            for path in _waiting():
                data, made_at = read_sealed(path), path.stat().st_mtime_ns
                taken = path.replace(path.with_suffix(".taken"))
                yield pickle.loads(data) if data else (), made_at
                taken.unlink(missing_ok=True)
