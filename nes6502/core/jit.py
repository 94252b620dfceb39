"""How the core is compiled: numba's options, and the cache of the one entry point."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core.types.misc import unliteral

import nes6502.timing
import romkit.opcodes

Function = TypeVar("Function", bound=Callable[..., Any])

# Widens a byte, since numba's arithmetic on unsigned types stays unsigned.
int64 = cast(Callable[[Any], int], np.int64)


def _compile(function: Function, **options: bool) -> Function:
    # Without its runtime numba counts no references. The core allocates nothing.
    decorator = numba.njit(
        nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True, **options
    )
    dispatcher = decorator(function)
    # numba would compile the function afresh for each constant that it is called with.
    typed_call = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: typed_call(tuple(map(unliteral, args)), kws)
    return cast(Function, dispatcher)


def jit(function: Function) -> Function:
    """A function that only other jitted code calls."""
    return _compile(function, no_cpython_wrapper=True, forceinline=False)


def inline(function: Function) -> Function:
    """A function that melts into its callers, so that constant arguments pick its branches."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def entry_point(function: Function) -> Function:
    """A function that Python calls, cached on disk with everything that it calls."""
    users_choice = numba.config.CACHE_DIR
    root = Path(users_choice or platformdirs.user_cache_dir("nes6502", appauthor=False))
    # numba notices changes to the entry point's own file only, so the folder names the rest.
    numba.config.CACHE_DIR = str(root / f"core-{_fingerprint()}")
    try:
        return _compile(function, cache=True)
    finally:
        numba.config.CACHE_DIR = users_choice


def _fingerprint() -> str:
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    tables = [Path(str(module.__file__)) for module in (romkit.opcodes, nes6502.timing)]
    for path in [*sorted(Path(__file__).parent.glob("*.py")), *tables]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def plain(function: Function) -> Function:
    """A jitted function's own Python, which works on ctypes views of the records too."""
    return cast(Function, cast(Any, function).py_func)
