"""A bank's translation in the cache, under the hash of the bank's bytes and of the core."""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nes6502.core.jit.cache import cache_folder, fingerprint, read_sealed, write_sealed
from nes6502.core.jit.machine_code import load_table

MOST_BYTES = 64 << 20  # of them all


class Translated(NamedTuple):
    marks: bytes  # of the arrivals at each byte, from which it was made
    heads: list[int]  # the CPU's addresses of the functions in the object file's table
    object_file: bytes

    def load(self) -> list[int]:
        """Puts the code into memory, and gives where each of the heads starts."""
        return (
            load_table(self.object_file, len(self.heads), stands_alone=True) if self.heads else []
        )


def folder() -> Path:
    return cache_folder().with_name("translations")


def path_of(bank: bytes) -> Path:
    return folder() / f"{hashlib.sha256(fingerprint().encode() + bank).hexdigest()[:32]}.bank"


def read(path: Path) -> Translated | None:
    data = read_sealed(path)
    return Translated(*pickle.loads(data)) if data else None


def write(path: Path, translated: Translated) -> None:
    """The oldest files go, to keep within the limit."""
    write_sealed(path, pickle.dumps(tuple(translated)))
    with suppress(OSError):  # another program may be deleting them too
        sizes = [(each.stat(), each) for each in path.parent.glob("*.bank")]
        total = 0
        for status, each in sorted(sizes, key=lambda pair: -pair[0].st_mtime_ns):
            if (total := total + status.st_size) > MOST_BYTES:
                each.unlink()
