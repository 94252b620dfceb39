"""The few things that the core needs and numba's Python cannot say, written as LLVM code."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic as _intrinsic

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic


def record_at(dtype: Any) -> Callable[[int], Any]:
    """Builds a function that sees the record at an address.

    numba takes a thousand times as long to accept a record this large as to accept an integer.
    """
    record = numba.from_dtype(dtype)

    def view(_typing: Any, _address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.intp), generate

    return intrinsic(view)


def link(context: Any, function: Any, signature: Any) -> Any:
    compiled = function.get_compile_result(signature)
    context.add_linking_libs([compiled.library])
    return compiled.fndesc


def _bus_signature(state: Any) -> Any:
    return types.int64(state, types.int64, types.int64, types.int64)


@intrinsic
def bus_handle(_typing: Any, function: Any, state: Any) -> Any:
    """A handle on `function(state, address, value, kind)`, for `call_bus`.

    numba optimises a function afresh with each of its callers. Through a handle, the devices are
    not compiled again with every part of the CPU; LLVM still makes a direct call of it.
    """

    def generate(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        descriptor = link(context, function.dispatcher, _bus_signature(state))
        declared = context.declare_function(builder.module, descriptor)
        return builder.ptrtoint(declared, context.get_value_type(types.intp))

    return types.intp(function, state), generate


@intrinsic
def call_bus(_typing: Any, _handle: Any, state: Any, _address: Any, _value: Any, _kind: Any) -> Any:
    bus = _bus_signature(state)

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


@intrinsic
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
