"""The few things that the core needs and numba's Python cannot say, written as LLVM code."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import intrinsic as _intrinsic

from nes6502.core.jit.decorators import IS_COMPILED

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic


def in_python(stand_in: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes an intrinsic, or gives its stand-in where nothing is compiled."""
    return intrinsic if IS_COMPILED else lambda _: stand_in


class _Record(types.Record):
    def __repr__(self) -> str:
        return "record"  # numba asks for it thousands of times


models.register_default(_Record)(models.RecordModel)


@cache
def record_at(struct: Any) -> Callable[[int], Any]:
    """Builds a function that sees the record at an address.

    numba takes a thousand times as long to accept a record this large as to accept an integer.
    """
    whole = numba.from_dtype(np.dtype(struct))
    fields = [(name, field._asdict()) for name, field in whole.fields.items()]
    record = _Record(fields, whole.size, whole.aligned)

    def view(_typing: Any, _address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.intp), generate

    return in_python(struct.from_address)(view)


def link(context: Any, function: Any, signature: Any) -> Any:
    compiled = function.get_compile_result(signature)
    context.add_linking_libs([compiled.library])
    return compiled.fndesc


def span(context: Any, builder: Any, start: tuple[Any, ...], count: Any) -> Any:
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


@in_python(_memmove)
def copy_bytes(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _count: Any) -> Any:
    """`target[at : at + count] = source[start : start + count]`, which numba cannot do without
    allocating. A record counts as its bytes."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        ends = (target, *args[0:2]), (source, *args[2:4])
        pointers = [span(context, builder, each, args[4]) for each in ends]
        cgutils.raw_memcpy(builder, *pointers, args[4], 1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64, types.int64), generate


@in_python(bool)
def unlikely(_typing: Any, _truth: Any) -> Any:
    """Has the way for a false condition laid out straight on."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        bit = cgutils.bool_t
        expect = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1"
        )
        return builder.call(expect, [args[0], cgutils.false_bit])

    return types.boolean(types.boolean), generate
