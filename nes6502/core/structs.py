"""How the parts of the record are declared: as classes with a line for each field.

Each becomes a ctypes structure. Python reads and writes it as that, and numba as the numpy record
with the same layout.
"""

import ctypes
import inspect
from typing import Any, TypeVar, cast

Class = TypeVar("Class", bound=type)


def struct(declared: Class) -> Class:
    """An `int` has 64 bits and a sign, so that numba never mixes signed with unsigned."""
    fields = [
        (name, vars(declared).get(name, ctypes.c_int64 if kind is int else kind))
        for name, kind in inspect.get_annotations(declared).items()
    ]
    members = {"_fields_": fields, "__doc__": declared.__doc__}
    return cast(Class, type(declared.__name__, (ctypes.Structure,), members))


def array(kind: Any, length: int) -> Any:
    item: Any = {int: ctypes.c_int64, float: ctypes.c_double}.get(kind, kind)
    return item * length


def byte_array(length: int) -> Any:
    return array(ctypes.c_uint8, length)


# For the logs, where size counts.
U8: Any = ctypes.c_uint8
U16: Any = ctypes.c_uint16
U32: Any = ctypes.c_uint32
I32: Any = ctypes.c_int32
