"""Running one of our functions in a process of its own."""

import subprocess
import sys
from pathlib import Path
from typing import Any

# Tidying up after the compiler would take half a second, so it leaves without.
_PROGRAM = """
import importlib, os, sys
module, name, count, *rest = sys.argv[1:]
arguments, sys.path[:] = rest[: int(count)], rest[int(count) :]
getattr(importlib.import_module(module), name)(*arguments)
os._exit(0)
"""


def start_helper(
    module: str, function: str, *arguments: str, **options: Any
) -> subprocess.Popen[bytes]:
    """It imports from where this process does, but never from whichever folder is current."""
    folders = [str(folder) for folder in sys.path if Path(folder).is_absolute()]
    call = [module, function, str(len(arguments)), *arguments]
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | options
    return subprocess.Popen([sys.executable, "-P", "-c", _PROGRAM, *call, *folders], **options)
