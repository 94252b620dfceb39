"""The three kinds of jitted function."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.types.misc import unliteral

from nes6502.core.jit.cache import CoreCache
from nes6502.core.jit.linking import LinkOnly

Function = TypeVar("Function", bound=Callable[..., Any])

IS_COMPILED: bool = not numba.config.DISABLE_JIT

# Widens a byte, since numba's arithmetic on unsigned types stays unsigned.
int64 = cast(Callable[[Any], int], np.int64 if IS_COMPILED else int)


def _compile(function: Function, is_entry: bool = False, forceinline: bool = False) -> Function:
    if not IS_COMPILED:
        return function
    dispatcher = numba.njit(
        function,
        nogil=True,
        error_model="numpy",
        _nrt=False,  # the core allocates nothing
        no_cfunc_wrapper=True,
        no_cpython_wrapper=not is_entry,
        forceinline=forceinline,
        pipeline_class=None if is_entry else LinkOnly,
    )
    typed_call = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: typed_call(tuple(map(unliteral, args)), kws)
    if is_entry:
        dispatcher._cache = CoreCache(function)
    return cast(Function, dispatcher)


def jit(function: Function) -> Function:
    """A function that only other jitted code calls."""
    return _compile(function)


def inline(function: Function) -> Function:
    """A function that is inlined into its callers, so that constant arguments pick its branches."""
    return _compile(function, forceinline=True)


def entry_point(function: Function) -> Function:
    """A function that Python calls, cached on disk with everything that it calls."""
    return _compile(function, is_entry=True)


def plain(function: Function) -> Function:
    """A jitted function's own Python, for one that calls no other."""
    return cast(Function, getattr(function, "py_func", function))


def before_compiling(notice: Callable[[], None]) -> AbstractContextManager[None]:
    """Calls `notice` once, if anything within the block has to be compiled."""

    class Listener(event.Listener):  # type: ignore[misc]
        has_started = False

        def on_start(self, _: object) -> None:
            if not self.has_started:
                self.has_started = True
                notice()

        def on_end(self, _: object) -> None:
            pass

    return cast(AbstractContextManager[None], event.install_listener("numba:compile", Listener()))
