"""Calls from one entry point to another."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from nes6502.core.jit.compiler.intrinsics import OUT_OF_BOUNDS, WORD

_POINTER = ir.FunctionType(WORD, [WORD] * 4).as_pointer()


def through_pointer(field: str) -> Any:
    def call(_typing: Any, record: Any, _a: Any, _b: Any, _c: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            place = cgutils.get_record_member(builder, args[0], record.offset(field), _POINTER)
            value = builder.call(builder.load(place), [builder.ptrtoint(args[0], WORD), *args[1:]])
            if context.enable_boundscheck:  # nothing else raises
                with builder.if_then(builder.icmp_signed("==", value, OUT_OF_BOUNDS)):
                    context.call_conv.return_user_exc(builder, IndexError)
            return value

        return types.int64(record, *[types.int64] * 3), generate

    return intrinsic(call)
