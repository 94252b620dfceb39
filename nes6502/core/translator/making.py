"""Translating banks into the cache, which a helper process does while the game runs on."""

import os
import sys
from functools import cache
from operator import or_

from nes6502.core.jit.cache import cache_folder, read_sealed, write_sealed
from nes6502.core.jit.machine_code import object_file_from
from nes6502.core.record import Nes
from nes6502.core.translator import files, wishes
from nes6502.core.translator.forms import FORMS
from nes6502.core.translator.regions import regions_of
from nes6502.core.translator.writing import code_of

_NICENESS = 5


@cache
def forms_code() -> bytes:
    path = cache_folder() / "forms.bc"
    if not (code := read_sealed(path)):
        from nes6502.core.jit.compiler.forms import bitcode_of  # numba is slow to import

        write_sealed(path, code := bitcode_of(Nes, FORMS))
    return code


def translate(bank: bytes, marks: bytes) -> None:
    """`marks` has those of the arrivals at each byte. It adds what earlier runs have found."""
    path = files.path_of(bank)
    known = earlier.marks if (earlier := files.read(path)) else bytes(len(bank))
    if (marks := bytes(map(or_, marks, known))) != known:
        regions = regions_of(bank, marks)
        object_file = object_file_from(code_of(regions), forms_code())
        translated = files.Translated(marks, list(regions), object_file)
        translated.load()  # if that can fail, it fails here, and not in someone's program
        files.write(path, translated)


def grant_wishes() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    for banks, made_at in wishes.in_turn():
        for bank, marks in banks:
            # Workers that run one game make much the same wish. One that needs more asks again.
            path = files.path_of(bank)
            if not path.exists() or path.stat().st_mtime_ns <= made_at:
                translate(bank, marks)
