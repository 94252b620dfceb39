"""The few things that the core needs and numba's Python cannot say, written as LLVM code."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from llvmlite import ir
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


def _span(context: Any, builder: Any, start: tuple[Any, ...], count: Any) -> Any:
    """A pointer to so many items of an array, or bytes of a record, from an index on."""
    kind, value, index = start
    if isinstance(kind, types.Record):
        data, size = builder.bitcast(value, cgutils.voidptr_t), count.type(kind.size)
    else:
        array = context.make_array(kind)(context, builder, value)
        data, size = array.data, array.nitems
    if context.enable_boundscheck:
        for end in (index, builder.sub(builder.add(index, count), count.type(1))):
            cgutils.do_boundscheck(context, builder, end, size)
    return builder.gep(data, [index])


def _memmove(target: Any, at: int, source: Any, start: int, count: int) -> None:
    ctypes.memmove(ctypes.addressof(target) + at, ctypes.addressof(source) + start, count)


@_in_python(_memmove)
def copy_bytes(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _count: Any) -> Any:
    """`target[at : at + count] = source[start : start + count]`, which numba cannot do without
    allocating. A record counts as its bytes."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        ends = (target, *args[0:2]), (source, *args[2:4])
        pointers = [_span(context, builder, each, args[4]) for each in ends]
        cgutils.raw_memcpy(builder, *pointers, args[4], 1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64, types.int64), generate


def _add_scaled(target: Any, at: int, source: Any, start: int, factor: int, count: int) -> None:
    target[at : at + count] += np.array(source[start : start + count], np.int32) * np.int32(factor)


def vector_adder(count: int) -> Callable[..., None]:
    """Builds `add(target, at, source, start, factor)`, for arrays of 32-bit integers.

    It is `target[at : at + count] += factor * source[start : start + count]` as one operation on
    vectors, which LLVM would not dare to make of a loop, since the arrays might overlap.
    """

    def add(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _factor: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            word = ir.IntType(32)
            vector = ir.VectorType(word, count)
            sums, parts = (
                builder.bitcast(
                    _span(context, builder, each, args[1].type(count)), vector.as_pointer()
                )
                for each in ((target, *args[0:2]), (source, *args[2:4]))
            )
            first = builder.insert_element(vector(None), builder.trunc(args[4], word), word(0))
            factors = builder.shuffle_vector(first, first, vector(None))
            scaled = builder.mul(builder.load(parts, align=4), factors)
            builder.store(builder.add(builder.load(sums, align=4), scaled), sums, align=4)
            return context.get_dummy_value()

        return types.void(target, types.int64, source, types.int64, types.int64), generate

    return _in_python(partial(_add_scaled, count=count))(add)
