"""The few things that the core needs and numba's Python cannot say, written as LLVM code."""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic as _intrinsic

from nes6502.core.jit.decorators import IS_COMPILED

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic


def _in_python(stand_in: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes an intrinsic, or gives its stand-in where nothing is compiled."""
    return intrinsic if IS_COMPILED else lambda _: stand_in


def record_at(struct: Any) -> Callable[[int], Any]:
    """Builds a function that sees the record at an address.

    numba takes a thousand times as long to accept a record this large as to accept an integer.
    """
    record = numba.from_dtype(np.dtype(struct))

    def view(_typing: Any, _address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.intp), generate

    return _in_python(struct.from_address)(view)


def link(context: Any, function: Any, signature: Any) -> Any:
    compiled = function.get_compile_result(signature)
    context.add_linking_libs([compiled.library])
    return compiled.fndesc


def _bus_signature(nes: Any) -> Any:
    return types.int64(nes, types.int64, types.int64, types.int64)


@_in_python(lambda function, _nes: function)
def bus_handle(_typing: Any, function: Any, nes: Any) -> Any:
    """A handle on `function(nes, address, value, kind)`, for `call_bus`.

    numba optimises a function afresh with each of its callers. Through a handle, the devices are
    not compiled again with every part of the CPU; LLVM still makes a direct call of it.
    """

    def generate(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        descriptor = link(context, function.dispatcher, _bus_signature(nes))
        declared = context.declare_function(builder.module, descriptor)
        return builder.ptrtoint(declared, context.get_value_type(types.intp))

    return types.intp(function, nes), generate


@_in_python(lambda function, *arguments: function(*arguments))
def call_bus(_typing: Any, _handle: Any, nes: Any, _address: Any, _value: Any, _kind: Any) -> Any:
    bus = _bus_signature(nes)

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        convention = context.call_conv
        pointer = convention.get_function_type(bus.return_type, bus.args).as_pointer()
        function = builder.inttoptr(args[0], pointer)
        status, value = convention.call_function(
            builder, function, bus.return_type, bus.args, args[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    return types.int64(types.intp, *bus.args), generate


def _memmove(target: Any, at: int, source: Any, start: int, count: int) -> None:
    ctypes.memmove(ctypes.addressof(target) + at, ctypes.addressof(source) + start, count)


@_in_python(_memmove)
def copy_bytes(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _count: Any) -> Any:
    """`target[at : at + count] = source[start : start + count]`, which numba cannot do without
    allocating. A record counts as its bytes."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        count = args[4]
        pointers = []
        for kind, value, index in ((target, *args[0:2]), (source, *args[2:4])):
            if isinstance(kind, types.Record):
                data, size = builder.bitcast(value, cgutils.voidptr_t), count.type(kind.size)
            else:
                array = context.make_array(kind)(context, builder, value)
                data, size = array.data, array.nitems
            if context.enable_boundscheck:
                last = builder.sub(builder.add(index, count), count.type(1))
                for end in (index, last):
                    cgutils.do_boundscheck(context, builder, end, size)
            pointers.append(builder.gep(data, [index]))
        cgutils.raw_memcpy(builder, *pointers, count, 1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64, types.int64), generate
