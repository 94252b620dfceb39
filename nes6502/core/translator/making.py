"""Translating banks into the cache, which a helper process does while the game runs on."""

import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from operator import or_

import filelock

from nes6502.core.jit.cache import cache_folder, read_sealed, write_sealed
from nes6502.core.jit.machine_code import object_file_from
from nes6502.core.record import Nes
from nes6502.core.translator import files
from nes6502.core.translator.forms import FORMS
from nes6502.core.translator.regions import regions_of
from nes6502.core.translator.writing import code_of

_NICENESS = 5
_LONGEST_WAIT = 120  # seconds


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


def translate_what_is_sent() -> None:
    """One helper works at a time. Another only waits for it, since it may do the same banks."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    lock = filelock.FileLock(files.folder() / "lock")
    try:
        with suppress(NotImplementedError):  # some file systems have no locks
            lock.acquire(blocking=False)
    except filelock.Timeout:
        lock.acquire(_LONGEST_WAIT)
        return
    for bank, marks in pickle.load(sys.stdin.buffer):
        translate(bank, marks)
