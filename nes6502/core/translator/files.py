"""A bank's translation in the cache, under the hash of the bank's bytes and of the core."""

import hashlib
import pickle
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryFile
from typing import NamedTuple

from nes6502.core.jit.cache import cache_folder, fingerprint, read_sealed, write_sealed
from nes6502.core.jit.machine_code import table_in

TABLE = "regions"  # the object file's list of its functions
MOST_BYTES = 64 << 20  # of them all


class Translated(NamedTuple):
    starts: Mapping[int, int]  # the addresses at which the program has arrived, with their marks
    heads: list[int]  # those of the functions in the object file's table
    object_file: bytes

    def load(self) -> list[int]:
        """Puts the code into memory, and gives where each of the heads starts."""
        return table_in(self.object_file, TABLE, len(self.heads)) if self.heads else []


def folder() -> Path:
    return cache_folder().with_name("translations")


def path_of(bank: bytes) -> Path:
    return folder() / f"{hashlib.sha256(fingerprint().encode() + bank).hexdigest()[:32]}.bank"


def read(path: Path) -> Translated | None:
    data = read_sealed(path)
    return Translated(*pickle.loads(data)) if data else None


def ask_for(requests: Sequence[tuple[bytes, Mapping[int, int]]]) -> "Popen[bytes]":
    """Starts a helper, which translates each of these banks from its starts."""
    from nes6502.core.jit.helpers import start_helper

    with TemporaryFile() as file:  # a pipe would keep us waiting for the helper to read it
        pickle.dump(requests, file)
        file.seek(0)
        return start_helper(f"{__package__}.making", "translate_what_is_sent", stdin=file)


def write(path: Path, translated: Translated) -> None:
    """The oldest files go, to keep within the limit."""
    write_sealed(path, pickle.dumps(tuple(translated)))
    with suppress(OSError):  # another program may be deleting them too
        sizes = [(each.stat(), each) for each in path.parent.glob("*.bank")]
        total = 0
        for status, each in sorted(sizes, key=lambda pair: -pair[0].st_mtime_ns):
            if (total := total + status.st_size) > MOST_BYTES:
                each.unlink()
