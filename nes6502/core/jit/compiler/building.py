"""An entry point's object file: one optimised whole, with a way in for C and one for Python.

The second is a built-in function, as an extension module's are. A call through ctypes would take
half as long as a whole frame of a quiet game.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types

from nes6502.core.jit.compiler.intrinsics import OUT_OF_BOUNDS, WORD
from nes6502.core.jit.compiler.linking import compiled, in_a_hurry, linked
from nes6502.core.jit.entry_points import EntryPoint
from nes6502.core.jit.machine_code import TABLE, optimise, target_machine

_POINTER, _INT, _NOTHING = cgutils.voidptr_t, cgutils.int32_t, ir.VoidType()
_METH_FASTCALL = 0x80
# What follows the header of a numpy array, as its C interface has it.
_ARRAY = ir.LiteralStructType([_POINTER, _INT, WORD.as_pointer()])


def object_file_of(entry: EntryPoint[...]) -> bytes:
    kinds = tuple(numba.from_dtype(item)[::1] if item else types.int64 for item in entry.items)
    with in_a_hurry():
        result = compiled(entry.function, kinds)
        module = result.target_context.create_module(entry.name)
        for_c = _for_c(module, entry.name, result)
        ways_in = [each.bitcast(_POINTER) for each in (for_c, _for_python(for_c, result))]
        cgutils.global_constant(module, TABLE, ir.Constant.literal_array(ways_in), linkage="")
        whole = linked(module, [result.library])
    optimise(whole)
    object_file: bytes = target_machine().emit_object(whole)
    return object_file


def _for_c(module: Any, name: str, result: Any) -> Any:
    """It takes an array as the address of numpy's object."""
    context, kinds = result.target_context, result.signature.args
    function = ir.Function(module, ir.FunctionType(WORD, [WORD] * len(kinds)), name)
    function.attributes.add("noinline")
    builder = ir.IRBuilder(function.append_basic_block())
    values = [
        word if kind == types.int64 else _array(context, builder, kind, word)
        for kind, word in zip(kinds, function.args, strict=True)
    ]
    status, value = context.call_internal_no_propagate(
        builder, result.fndesc, result.signature, values
    )
    value = context.cast(builder, value, result.signature.return_type, types.int64)
    builder.ret(builder.select(status.is_error, OUT_OF_BOUNDS, value))
    return function


def _array(context: Any, builder: Any, kind: Any, address: Any) -> Any:
    fields = builder.inttoptr(builder.add(address, WORD(object.__basicsize__)), _ARRAY.as_pointer())
    data, _, shape = cgutils.unpack_tuple(builder, builder.load(fields), 3)
    array, size = context.make_array(kind)(context, builder), WORD(kind.dtype.bitwidth // 8)
    data = builder.bitcast(data, array.data.type)
    context.populate_array(
        array, data=data, shape=[builder.load(shape)], strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()


def _for_python(for_c: Any, result: Any) -> Any:
    """Gives a `PyMethodDef`. The function's `self` is the error that it raises for a bad index."""
    module, kinds = for_c.module, result.signature.args
    form = ir.FunctionType(_POINTER, [_POINTER, _POINTER.as_pointer(), WORD])
    function = ir.Function(module, form, f"{for_c.name}_from_python")
    builder = ir.IRBuilder(function.append_basic_block())
    bad_index, objects, count = function.args

    def python(name: str, returns: Any, *values: Any) -> Any:
        form = ir.FunctionType(returns, [each.type for each in values])
        return builder.call(cgutils.get_or_insert_function(module, form, name), values)

    with builder.if_then(builder.icmp_signed("!=", count, WORD(len(kinds)))):
        python("PyErr_BadArgument", _INT)
        builder.ret(_POINTER(None))
    words = []
    for index, kind in enumerate(kinds):
        given = builder.load(builder.gep(objects, [WORD(index)]))
        if kind != types.int64:
            words.append(builder.ptrtoint(given, WORD))
            continue
        words.append(python("PyLong_AsLongLong", WORD, given))
        with builder.if_then(cgutils.is_not_null(builder, python("PyErr_Occurred", _POINTER))):
            builder.ret(_POINTER(None))
    thread = python("PyEval_SaveThread", _POINTER)
    value = builder.call(for_c, words)
    python("PyEval_RestoreThread", _NOTHING, thread)
    if result.target_context.enable_boundscheck:
        with builder.if_then(builder.icmp_signed("==", value, OUT_OF_BOUNDS)):
            python("PyErr_SetNone", _NOTHING, bad_index)
            builder.ret(_POINTER(None))
    builder.ret(python("PyLong_FromLongLong", _POINTER, value))
    name = result.target_context.insert_const_string(module, for_c.name)
    fields = name, function.bitcast(_POINTER), _INT(_METH_FASTCALL), _POINTER(None)
    return cgutils.global_constant(module, "method", ir.Constant.literal_struct(fields))
