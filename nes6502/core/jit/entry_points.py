"""Functions that Python calls. Each comes from the cache, or else is compiled and put there."""

import ctypes
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, ParamSpec, get_args

import numpy as np

from nes6502.core.jit.cache import cache_folder, read_sealed, write_sealed
from nes6502.core.jit.decorators import IS_COMPILED, jit
from nes6502.core.jit.machine_code import load_table
from romkit.errors import Error

Arguments = ParamSpec("Arguments")

_listeners: list[Callable[[], None]] = []


@contextmanager
def while_compiling(notice: Callable[[], None]) -> Iterator[None]:
    """Calls `notice` for each function that is compiled within the block."""
    _listeners.append(notice)
    try:
        yield
    finally:
        _listeners.remove(notice)


def tell_of_compiling() -> None:
    for notice in _listeners:
        notice()


def _item_of(array: Any) -> Any:
    """Before numpy 2.5, `NDArray[item]` has the item inside a `dtype[...]`."""
    last = get_args(array)[-1]
    return (get_args(last) or [last])[0]


class EntryPoint(Generic[Arguments]):
    """An argument is an `int`, or an `NDArray` of one dimension, and the result is an `int`."""

    def __init__(self, function: Callable[Arguments, int]) -> None:
        self.function, self.name = jit(function), function.__name__
        *hints, _ = function.__annotations__.values()
        self.items = [None if each is int else _item_of(each) for each in hints]
        self._arrays = [(at, np.dtype(item)) for at, item in enumerate(self.items) if item]

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> int:
        given: Any = arguments
        for at, item in self._arrays:
            if given[at].dtype != item or given[at].ndim != 1 or not given[at].flags.c_contiguous:
                raise TypeError(f"argument {at} of {self.name} is not a plain row of {item}")
        return self.unchecked(*arguments)

    @property
    def file(self) -> Path:
        return cache_folder() / f"{self.name}.o"

    @property
    def is_ready(self) -> bool:
        """Whether it should need no compiling."""
        return not IS_COMPILED or "_addresses" in vars(self) or self.file.is_file()

    @cached_property
    def unchecked(self) -> Callable[..., int]:
        """The quickest way to call it. Other threads run meanwhile."""
        if not IS_COMPILED:
            return self.function
        kinds = ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
        new_function = ctypes.PYFUNCTYPE(*kinds)(("PyCFunction_NewEx", ctypes.pythonapi))
        call: Callable[..., int] = new_function(self._addresses[1], IndexError, None)
        return call

    @property
    def address(self) -> int:
        """Of its machine code, which is called as a C function is."""
        return self._addresses[0] if IS_COMPILED else 0

    @cached_property
    def _addresses(self) -> list[int]:
        return load_table(read_sealed(self.file) or self.compile(), 2)

    def compile(self) -> bytes:
        tell_of_compiling()
        from nes6502.core.jit.compiler.building import object_file_of  # numba is slow to import

        object_file = object_file_of(self)
        try:
            write_sealed(self.file, object_file)
        except (OSError, Error) as error:
            warnings.warn(
                f"cannot keep the compiled core: {error}. Each run will compile it again;"
                " NUMBA_CACHE_DIR names another folder",
                RuntimeWarning,
                stacklevel=1,
            )
        return object_file


def entry_point(function: Callable[Arguments, int]) -> EntryPoint[Arguments]:
    """A function that Python calls, cached on disk with everything that it calls."""
    return EntryPoint(function)
