"""The built-in games as they were last assembled, which would be a tenth of a short run."""

import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import cast

import romkit
from nes6502.core.jit.cache import cache_folder, read_sealed, write_sealed
from romkit.assembler.result import Assembly
from romkit.errors import Error
from romkit.files import FileKind, note_reads, noting_reads

_Kept = tuple[Assembly, dict[Path, FileKind]]  # with the files that it was read from
_GAMES = Path(__file__).parents[1] / "games"


def assembled(source: Path | str, defines: dict[str, int]) -> Assembly:
    """Any other source is always assembled afresh."""
    if defines or not (isinstance(source, Path) and source.is_relative_to(_GAMES)):
        return romkit.assemble(source, defines=defines)
    path, stamp = cache_folder() / f"{'-'.join(source.relative_to(_GAMES).parts)}.build", _stamp()
    kept, files = read_sealed(path) or b"", dict[Path, FileKind]()
    if kept.startswith(stamp):
        assembly, files = cast(_Kept, pickle.loads(kept[len(stamp) :]))
        note_reads(files)
        return assembly
    with noting_reads(files):
        assembly = romkit.assemble(source)
    with suppress(OSError, Error):
        write_sealed(path, stamp + pickle.dumps((assembly, files)))
    return assembly


def _stamp() -> bytes:
    """It changes with any file of the games or of the assembler."""
    found = []
    for root in (_GAMES, Path(romkit.__file__).parent):
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for path in (f"{folder}/{name}" for name in sorted(names)):
                status = os.stat(path)  # noqa: PTH116 (which takes twice as long)
                found.append((path, status.st_size, status.st_mtime_ns))
    return repr(found).encode()
