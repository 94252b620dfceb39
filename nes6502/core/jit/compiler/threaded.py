"""Threaded code: a small machine function for each opcode, which ends by jumping to the next.

In one big loop, LLVM spills the 6502's registers and shares one hard-to-predict jump among all
opcodes. Here the registers are the arguments of tail calls, so they stay in the host's own.
"""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from nes6502.core.chips import Registers
from nes6502.core.jit.compiler.intrinsics import WORD, fixed
from nes6502.core.jit.compiler.linking import compiled
from nes6502.core.jit.primitives import CONVENTION, IN_ARGUMENTS, STOP, Cases

_IN_MEMORY = ("overflow", "modes")
_REGISTERS_SIZE = ctypes.sizeof(cast(Any, Registers))

Case: TypeAlias = tuple[Any, Sequence[int]]  # a jitted function, and its last arguments


def threaded(instruction: Any, pause: Any, cases: Cases, retries: Cases) -> Any:
    def run(_typing: Any, nes: Any, _opcode: Any, _extra: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            handlers = _Handlers(context, builder.module, nes, cases)
            handlers.define(handlers.paused, (pause, ()), handlers.stopped, handlers.refused)
            for opcode, constants in cases.items():
                retry = handlers.refused
                if opcode in retries:
                    retry = handlers.declare(f"retry_{opcode:02x}", "cold")
                    case = instruction, retries[opcode]
                    handlers.define(retry, case, handlers.paused, handlers.refused)
                case = instruction, constants
                handlers.define(handlers.by_opcode[opcode], case, handlers.paused, retry)
            values = [args[0], *load_arguments(builder, args[0]), args[2]]
            return builder.call(handlers.look_up(builder, args[1]), values, cconv=CONVENTION)

        assert nes.offset("regs") == 0
        return types.boolean(nes, types.int64, types.int64), generate

    return intrinsic(run)


@fixed
def run_threaded_at(_typing: Any, nes: Any, _address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        function = builder.inttoptr(args[1], _handler_type(args[0].type).as_pointer())
        values = [args[0], *load_arguments(builder, args[0]), WORD(0)]
        return builder.call(function, values, cconv=CONVENTION)

    return types.boolean(nes, types.int64), generate


def _handler_type(machine: Any) -> Any:
    """The machine, then the registers, then the extra word."""
    return ir.FunctionType(cgutils.bool_t, [machine, *[WORD] * (len(IN_ARGUMENTS) + 1)])


def _field(builder: Any, registers: Any, name: str) -> Any:
    words = builder.bitcast(registers, WORD.as_pointer())
    return cgutils.gep_inbounds(builder, words, getattr(Registers, name).offset // 8)


def load_arguments(builder: Any, registers: Any, names: Sequence[str] = IN_ARGUMENTS) -> list[Any]:
    return [builder.load(_field(builder, registers, name)) for name in names]


def store_arguments(
    builder: Any, registers: Any, values: Sequence[Any], names: Sequence[str] = IN_ARGUMENTS
) -> None:
    for name, value in zip(names, values, strict=True):
        builder.store(value, _field(builder, registers, name))


def try_on_copy(
    context: Any, builder: Any, nes: Any, case: Case, arguments: Sequence[Any]
) -> tuple[Any, Callable[[], tuple[Any, list[Any]]]]:
    """Calls a function on a copy of the registers, given a handler's arguments.

    Gives whether it raised, and what to do if not: that gives its result and the new registers.
    """
    (function, constants), (machine, *before, extra) = case, arguments
    callee = compiled(function, (nes, nes.typeof("regs"), *[types.int64] * (1 + len(constants))))
    context.add_linking_libs([callee.library])
    copy = builder.alloca(WORD, _REGISTERS_SIZE // 8)
    store_arguments(builder, copy, before)
    store_arguments(builder, copy, load_arguments(builder, machine, _IN_MEMORY), _IN_MEMORY)
    record = builder.bitcast(copy, context.get_value_type(nes.typeof("regs")))
    values = [machine, record, extra, *map(WORD, map(int, constants))]
    status, result = context.call_internal_no_propagate(
        builder, callee.fndesc, callee.signature, values
    )

    def finish() -> tuple[Any, list[Any]]:
        store_arguments(builder, machine, load_arguments(builder, copy, _IN_MEMORY), _IN_MEMORY)
        return result, load_arguments(builder, copy)

    return status.is_error, finish


class _Handlers:
    def __init__(self, context: Any, module: Any, nes: Any, opcodes: Iterable[int]) -> None:
        self._context, self._module, self._record = context, module, nes
        self._type = _handler_type(context.get_value_type(nes))
        self.stopped, self.refused = self._exit(cgutils.true_bit), self._exit(cgutils.false_bit)
        self.paused = self.declare("pause", "cold")
        self.by_opcode = {opcode: self.declare(f"opcode_{opcode:02x}") for opcode in opcodes}
        table = [self.by_opcode.get(opcode, self.refused) for opcode in range(0x100)]
        self._table = cgutils.global_constant(module, "handlers", ir.Constant.literal_array(table))

    def look_up(self, builder: Any, opcode: Any) -> Any:
        index = builder.and_(opcode, WORD(0xFF))
        return builder.load(cgutils.gep_inbounds(builder, self._table, 0, index))

    def declare(self, name: str, *attributes: str) -> Any:
        """Jumps to a cold one are laid out of the way."""
        function = ir.Function(self._module, self._type, self._module.get_unique_name(name))
        function.linkage, function.calling_convention = "internal", CONVENTION
        for attribute in ("noinline", "nounwind", *attributes):
            function.attributes.add(attribute)
        return function

    def _exit(self, result: Any) -> Any:
        function = self.declare("exit", "cold")
        builder = ir.IRBuilder(function.append_basic_block())
        machine, *values, _ = function.args
        store_arguments(builder, machine, values)
        builder.ret(result)
        return function

    def define(self, function: Any, case: Case, on_stop: Any, on_error: Any) -> None:
        builder = ir.IRBuilder(function.append_basic_block())
        machine, *before = function.args

        def jump(target: Any, *values: Any) -> None:
            builder.ret(builder.call(target, [machine, *values], cconv=CONVENTION, tail="musttail"))

        failed, finish = try_on_copy(self._context, builder, self._record, case, function.args)
        with cgutils.if_unlikely(builder, failed):
            jump(on_error, *before)
        result, after = finish()
        opcode, extra = cgutils.unpack_tuple(builder, result)
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", opcode, WORD(STOP))):
            jump(on_stop, *after, extra)
        jump(self.look_up(builder, opcode), *after, extra)
