"""Taking a lock file without waiting for it."""

from pathlib import Path

import filelock


def try_lock(path: Path) -> filelock.BaseFileLock | None:
    """None if another has it. Where nothing can be locked, everyone gets it."""
    lock = filelock.FileLock(path, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        return None
    except (OSError, NotImplementedError):
        pass
    return lock
