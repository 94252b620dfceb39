"""The kinds of jitted function. Each stays plain Python, with a note of what numba makes of it."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "0") not in ("", "0")


IS_COMPILED = not _is_set("NUMBA_DISABLE_JIT")
CHECKS_BOUNDS = _is_set("NUMBA_BOUNDSCHECK")

# Widens a byte, since numba's arithmetic on unsigned types stays unsigned.
int64 = cast(Callable[[Any], int], np.int64 if IS_COMPILED else int)
# For an index that LLVM cannot see is positive, which numba would test at every use.
unsigned = cast(Callable[[int], int], np.uint64 if IS_COMPILED else int)


def compiled_by(maker: str, *arguments: Any) -> Callable[[Function], Function]:
    """In compiled code, the function stands for what a function in `compiler/` makes of these."""

    def note(function: Function) -> Function:
        vars(function)["compiled_by"] = maker, arguments
        return function

    return note


def jit(function: Function) -> Function:
    """A function that other jitted code calls."""
    return compiled_by("linking.jitted", function)(function)


def inline(function: Function) -> Function:
    """A function that is inlined into its callers, so that constant arguments pick its branches."""
    return compiled_by("linking.jitted", function, "alwaysinline")(function)


def seldom(function: Function) -> Function:
    """A function that is never inlined, so that its callers' usual paths stay short."""
    return compiled_by("linking.jitted", function, "noinline")(function)


def rare(function: Function) -> Function:
    """One that most runs never call. The way to it is laid out apart, to spare the code cache."""
    return compiled_by("linking.jitted", function, "noinline", "cold")(function)
