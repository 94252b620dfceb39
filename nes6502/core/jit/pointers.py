"""Calls from one entry point to another, which lets the two be compiled at the same time."""

import ctypes
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types

from nes6502.core.jit.intrinsics import in_python


def native_address(entry: Any) -> int:
    """Of an entry point that has been loaded."""
    [result] = entry.overloads.values()
    address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return address


def through_pointer(entry: Callable[[int, int, int, int], int], field: str) -> Callable[..., int]:
    """Builds `call(record, a, b, c)`, which is `entry(the record's address, a, b, c)`.

    That field of the record has to hold the entry point's `native_address`.
    """
    words = (types.int64,) * 4

    def call(_typing: Any, record: Any, _a: Any, _b: Any, _c: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            convention, word = context.call_conv, context.get_value_type(types.int64)
            pointer = convention.get_function_type(types.int64, words).as_pointer()
            place = cgutils.get_record_member(builder, args[0], record.offset(field), pointer)
            values = builder.ptrtoint(args[0], word), *args[1:]
            status, value = convention.call_function(
                builder, builder.load(place), types.int64, words, values
            )
            if context.enable_boundscheck:  # nothing else raises
                with cgutils.if_unlikely(builder, status.is_error):
                    convention.return_status_propagate(builder, status)
            return value

        return types.int64(record, *words[1:]), generate

    return in_python(lambda record, *rest: entry(ctypes.addressof(record), *rest))(call)
