"""The LLVM code of the primitives that deal with records, and with the layout of code."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import intrinsic

WORD = ir.IntType(64)
OUT_OF_BOUNDS = WORD(-1 << 63)  # what an entry point gives for a bad index, where those are checked


def fixed(typed: Callable[..., Any]) -> Callable[[], Any]:
    """The maker of an intrinsic that is always the same."""
    return lambda: intrinsic(typed)


class _Record(types.Record):
    def __repr__(self) -> str:
        return "record"  # numba asks for it thousands of times


models.register_default(_Record)(models.RecordModel)


def record_type(struct: Any) -> Any:
    whole = numba.from_dtype(np.dtype(struct))
    fields = [(name, field._asdict()) for name, field in whole.fields.items()]
    return _Record(fields, whole.size, whole.aligned)


def record_at(struct: Any) -> Any:
    record = record_type(struct)

    def view(_typing: Any, _address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.intp), generate

    return intrinsic(view)


def maker_of(struct: Any) -> Any:
    record = record_type(struct)

    def make(_typing: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
            room = cgutils.alloca_once(builder, WORD, -(-record.size // 8))
            cgutils.memset(builder, room, WORD(record.size), 0)
            return builder.bitcast(room, context.get_value_type(record))

        return record(), generate

    return intrinsic(make)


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


@fixed
def copy_bytes(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _count: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        ends = (target, *args[0:2]), (source, *args[2:4])
        pointers = [span(context, builder, each, args[4]) for each in ends]
        cgutils.raw_memcpy(builder, *pointers, args[4], 1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64, types.int64), generate


@fixed
def unlikely(_typing: Any, _truth: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        bit = cgutils.bool_t
        expect = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1"
        )
        return builder.call(expect, [args[0], cgutils.false_bit])

    return types.boolean(types.boolean), generate
