"""Translating banks into the cache, which a helper process does while the game runs on."""

import os
import pickle
import sys
from collections.abc import Mapping
from functools import cache

from nes6502.core.jit.cache import cache_folder, read_sealed, write_sealed
from nes6502.core.jit.machine_code import object_file_from
from nes6502.core.record import Nes
from nes6502.core.translator import files
from nes6502.core.translator.forms import FORMS
from nes6502.core.translator.regions import regions_of
from nes6502.core.translator.writing import code_of


@cache
def forms_code() -> bytes:
    path = cache_folder() / "forms.bc"
    if not (code := read_sealed(path)):
        from nes6502.core.jit.compiler.forms import bitcode_of  # numba is slow to import

        write_sealed(path, code := bitcode_of(Nes, FORMS))
    return code


def translate(bank: bytes, starts: Mapping[int, int]) -> None:
    """It takes in all that earlier runs have found."""
    path = files.path_of(bank)
    known = earlier.starts if (earlier := files.read(path)) else {}
    starts = {pc: known.get(pc, 0) | starts.get(pc, 0) for pc in sorted({*known, *starts})}
    if starts != known:
        regions = regions_of(bank, starts)
        object_file = object_file_from(code_of(regions), forms_code())
        translated = files.Translated(starts, list(regions), object_file)
        translated.load()  # if that can fail, it fails here, and not in someone's program
        files.write(path, translated)


def translate_what_is_sent() -> None:
    """One helper works at a time. What another was sent is sent again, if it still matters."""
    import filelock

    if sys.platform != "win32":
        os.nice(5)
    with filelock.FileLock(files.folder() / "lock", timeout=60):
        for bank, starts in pickle.load(sys.stdin.buffer):
            translate(bank, starts)
