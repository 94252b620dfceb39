"""Calling one of several jitted functions by its number, which numba cannot do by itself."""

from collections.abc import Sequence
from typing import Any

from numba.core import cgutils, types
from numba.core.types.misc import unliteral
from numba.extending import intrinsic

from nes6502.core.jit.compiler.linking import compiled


def one_of(functions: Sequence[Any]) -> Any:
    def call(_typing: Any, _index: Any, given: Any) -> Any:
        kinds = tuple(map(unliteral, given))

        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            result = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
            values, done = cgutils.unpack_tuple(builder, args[1]), builder.append_basic_block()
            switch = builder.switch(args[0], done)
            for function in dict.fromkeys(filter(None, functions)):
                builder.position_at_end(block := builder.append_basic_block())
                for index in (at for at, each in enumerate(functions) if each is function):
                    switch.add_case(index, block)
                callee = compiled(function, kinds)
                context.add_linking_libs([callee.library])
                value = context.call_internal(builder, callee.fndesc, callee.signature, values)
                if (kind := callee.signature.return_type) != types.none:
                    builder.store(context.cast(builder, value, kind, types.int64), result)
                builder.branch(done)
            builder.position_at_end(done)
            return builder.load(result)

        return types.int64(types.int64, types.containers.BaseTuple.from_types(kinds)), generate

    return intrinsic(call)
