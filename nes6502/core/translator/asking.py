"""Having banks translated in another process, so that the game runs on meanwhile."""

import atexit
import os
import pickle
import subprocess
from collections.abc import Sequence
from tempfile import TemporaryFile

from nes6502.core.jit.cache import cache_folder
from nes6502.core.jit.helpers import start_helper


def ask_for(requests: Sequence[tuple[bytes, bytes]]) -> subprocess.Popen[bytes]:
    """Starts a helper, which translates each of these banks from its marks.

    It finishes even if this program has ended, so that the next run gains. So it keeps no hold on
    this one's folder or pipes.
    """
    cache = cache_folder().parent.absolute()
    with TemporaryFile() as file:  # a pipe would keep us waiting for the helper to read it
        pickle.dump(requests, file)
        file.seek(0)
        helper = start_helper(
            f"{__package__}.making",
            "translate_what_is_sent",
            stdin=file,
            cwd=cache.anchor,
            env={**os.environ, "NUMBA_CACHE_DIR": str(cache)},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
    atexit.register(setattr, helper, "returncode", 0)  # or Python would warn that it still runs
    return helper
