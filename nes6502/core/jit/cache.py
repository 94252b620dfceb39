"""Compiled code on disk. Each file ends with its hash, or damaged code would be loaded and run."""

import hashlib
import os
from functools import cache
from pathlib import Path

import llvmlite
import platformdirs

import romkit.disk_layout
import romkit.instructions
import romkit.log_marks
import romkit.opcodes
from nes6502.core.jit.decorators import CHECKS_BOUNDS
from nes6502.core.jit.machine_code import host
from romkit.outputs import write_whole

_SEAL_SIZE = hashlib.sha256().digest_size


@cache
def fingerprint() -> str:
    """Of all that the code depends on: the source, the compiler and the computer."""
    setting = llvmlite.__version__, CHECKS_BOUNDS, object.__basicsize__, host()
    digest = hashlib.sha256(repr(setting).encode())
    modules = romkit.opcodes, romkit.instructions, romkit.disk_layout, romkit.log_marks
    core = os.walk(Path(__file__).parents[1])
    sources = [
        f"{folder}/{name}" for folder, _, names in core for name in names if name[-3:] == ".py"
    ]
    for path in [*sorted(sources), *(str(module.__file__) for module in modules)]:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (which takes twice as long)
            digest.update(file.read())
    return digest.hexdigest()[:16]


def cache_folder() -> Path:
    root = os.getenv("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("nes6502", appauthor=False)
    return _as_first_found(root) / f"core-{fingerprint()}"


@cache
def _as_first_found(folder: str) -> Path:
    """So that a relative one does not follow the program from folder to folder."""
    return Path(folder).absolute()


def _seal(path: Path, body: bytes) -> bytes:
    """It covers the name, so that no file can stand in for another."""
    return hashlib.sha256(f"{fingerprint()} {path.name} ".encode() + body).digest()


def read_sealed(path: Path) -> bytes | None:
    """None for a file that is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    body, seal = data[:-_SEAL_SIZE], data[-_SEAL_SIZE:]
    return body if _seal(path, body) == seal else None


def write_sealed(path: Path, body: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, body + _seal(path, body))
