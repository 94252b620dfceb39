"""How the core is compiled: numba's options."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.types.misc import unliteral

from nes6502.core.cache import CoreCache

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
    dispatcher: Any = _compile(function)
    dispatcher._cache = CoreCache(function)
    return cast(Function, dispatcher)


def plain(function: Function) -> Function:
    """A jitted function's own Python, which works on ctypes views of the records too."""
    return cast(Function, cast(Any, function).py_func)
