"""Giving a file to one window at a time."""

from collections.abc import Callable, Iterable
from pathlib import Path

import filelock


def take_first(
    paths: Iterable[Path], lock_for: Callable[[Path], Path]
) -> tuple[Path, filelock.BaseFileLock]:
    """The first that no other window has. `lock_for` says where each one's lock lies."""
    locks = ((path, _try_lock(lock_for(path))) for path in paths)
    return next((path, lock) for path, lock in locks if lock)


def _try_lock(path: Path) -> filelock.BaseFileLock | None:
    """None if another has it. Where nothing can be locked, everyone gets it."""
    lock = filelock.FileLock(path, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        return None
    except (OSError, NotImplementedError):
        pass
    return lock
