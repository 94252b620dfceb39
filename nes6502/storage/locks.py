"""Giving a file to one window at a time."""

from collections.abc import Callable, Iterable
from pathlib import Path

import filelock

from romkit.locks import try_lock


def take_first(
    paths: Iterable[Path], lock_for: Callable[[Path], Path]
) -> tuple[Path, filelock.BaseFileLock]:
    """The first that no other window has. `lock_for` says where each one's lock lies."""
    locks = ((path, try_lock(lock_for(path))) for path in paths)
    return next((path, lock) for path, lock in locks if lock)
