"""Jitted functions as LLVM code that a program with no numba can inline."""

from collections.abc import Mapping, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

from nes6502.core.jit.compiler.intrinsics import WORD, record_type
from nes6502.core.jit.compiler.linking import in_a_hurry, linked
from nes6502.core.jit.compiler.threaded import load_arguments, store_arguments, try_on_copy
from nes6502.core.jit.machine_code import optimise
from nes6502.core.jit.primitives import REFUSED


def bitcode_of(machine: Any, forms: Mapping[str, tuple[Any, Sequence[int]]]) -> bytes:
    """Each becomes `name(nes, registers, word)`, which calls its function with those and its
    constants. If that raises, the registers stay as they were, and the result is REFUSED."""
    context, nes = cpu_target.target_context, record_type(machine)
    module, libraries = context.create_module("forms"), list[Any]()
    pointer = context.get_value_type(nes)
    with in_a_hurry(), context.push_code_library(_Collector(libraries)):
        for name, (function, constants) in forms.items():
            form = ir.Function(module, ir.FunctionType(WORD, [pointer, pointer, WORD]), name)
            form.attributes.update(("alwaysinline", "nounwind"))
            builder, (record, registers, word) = ir.IRBuilder(form.append_basic_block()), form.args
            registers.add_attribute("noalias")
            before = [record, *load_arguments(builder, registers), word]
            failed, finish = try_on_copy(context, builder, nes, (function, constants), before)
            with cgutils.if_unlikely(builder, failed):
                builder.ret(WORD(REFUSED))
            result, after = finish()
            store_arguments(builder, registers, after)
            builder.ret(result)
    optimise(whole := linked(module, libraries))
    bitcode: bytes = whole.as_bitcode()
    return bitcode


class _Collector:
    """Stands where numba keeps the library that is being built."""

    def __init__(self, libraries: list[Any]) -> None:
        self.add_linking_library = libraries.append
