"""An entry point's object file: one optimised whole, behind a function that C could call."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types

from nes6502.core.jit.compiler.intrinsics import WORD
from nes6502.core.jit.compiler.linking import compiled, linked
from nes6502.core.jit.entry_points import OUT_OF_BOUNDS, EntryPoint
from nes6502.core.jit.machine_code import optimise, target_machine

# What follows the header of a numpy array, as its C interface has it.
_ARRAY = ir.LiteralStructType([cgutils.voidptr_t, cgutils.int32_t, WORD.as_pointer()])


@contextmanager
def uncollected() -> Iterator[None]:
    """The compiler makes millions of objects, and keeps most."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def object_file_of(entry: EntryPoint[...]) -> bytes:
    kinds = tuple(numba.from_dtype(item)[::1] if item else types.int64 for item in entry.items)
    with uncollected():
        result = compiled(entry.function, kinds)
        module = linked(_wrapper(entry.name, result), [result.library])
    optimise(module)
    object_file: bytes = target_machine().emit_object(module)
    return object_file


def _wrapper(name: str, result: Any) -> Any:
    context, kinds = result.target_context, result.signature.args
    module = context.create_module(name)
    function = ir.Function(module, ir.FunctionType(WORD, [WORD] * len(kinds)), name)
    builder = ir.IRBuilder(function.append_basic_block())
    values = [
        word if kind == types.int64 else _array(context, builder, kind, word)
        for kind, word in zip(kinds, function.args, strict=True)
    ]
    status, value = context.call_internal_no_propagate(
        builder, result.fndesc, result.signature, values
    )
    value = context.cast(builder, value, result.signature.return_type, types.int64)
    builder.ret(builder.select(status.is_error, WORD(OUT_OF_BOUNDS), value))
    return module


def _array(context: Any, builder: Any, kind: Any, address: Any) -> Any:
    fields = builder.inttoptr(builder.add(address, WORD(object.__basicsize__)), _ARRAY.as_pointer())
    data, _, shape = cgutils.unpack_tuple(builder, builder.load(fields), 3)
    array, size = context.make_array(kind)(context, builder), WORD(kind.dtype.bitwidth // 8)
    data = builder.bitcast(data, array.data.type)
    context.populate_array(
        array, data=data, shape=[builder.load(shape)], strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()
