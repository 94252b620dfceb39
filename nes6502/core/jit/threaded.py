"""Threaded code: a small machine function for each opcode, which ends by jumping to the next.

In one big loop, LLVM spills the 6502's registers and shares one hard-to-predict jump among all
opcodes. Here the registers are the arguments of tail calls, so they stay in the host's own.
"""

import ctypes
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, cast

from llvmlite import ir
from numba.core import cgutils, types

from nes6502.core.chips import Registers
from nes6502.core.jit.intrinsics import intrinsic, link

STOP = -1

_WORD = ir.IntType(64)
_CONVENTION = "preserve_nonecc"  # passes every argument in a register, and saves none
_IN_ARGUMENTS = ("cycles", "pc", "a", "x", "y", "sp", "nz", "carry")
_IN_MEMORY = ("overflow", "modes")
_REGISTERS_SIZE = ctypes.sizeof(cast(Any, Registers))


Cases: TypeAlias = Mapping[int, Sequence[int]]


def threaded(instruction: Any, pause: Any, cases: Cases, retries: Cases) -> Callable[..., bool]:
    """Builds `run(nes, opcode, extra)`, which starts with that opcode.

    `instruction(nes, registers, extra, *cases[opcode])` is inlined with those constants. It returns
    the next opcode or STOP, and `extra` for the next. After a STOP, `pause(nes, registers, extra)`
    has the last word, in the same form. An instruction that raises has its changes to the
    registers dropped, and is tried with its `retries`. The run is false if it ended for want of
    a case or a retry.
    """

    def run(_typing: Any, nes: Any, _opcode: Any, _extra: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            def caller(function: Any, constants: Sequence[int]) -> Any:
                words = [types.int64] * (1 + len(constants))
                signature = types.containers.UniTuple(types.int64, 2)(
                    nes, nes.typeof("regs"), *words
                )
                descriptor = link(context, function, signature)
                return lambda builder, values: context.call_internal_no_propagate(
                    builder, descriptor, signature, [*values, *map(_WORD, map(int, constants))]
                )

            handlers = _Handlers(builder.module, args[0].type, cases)
            handlers.define(handlers.paused, caller(pause, ()), handlers.stopped, handlers.refused)
            for opcode, constants in cases.items():
                retry = handlers.refused
                if opcode in retries:
                    retry = handlers.declare(f"retry_{opcode:02x}", "cold")
                    call = caller(instruction, retries[opcode])
                    handlers.define(retry, call, handlers.paused, handlers.refused)
                call = caller(instruction, constants)
                handlers.define(handlers.by_opcode[opcode], call, handlers.paused, retry)
            values = [args[0], *_load(builder, args[0], _IN_ARGUMENTS), args[2]]
            return builder.call(handlers.look_up(builder, args[1]), values, cconv=_CONVENTION)

        assert nes.offset("regs") == 0
        return types.boolean(nes, types.int64, types.int64), generate

    return intrinsic(run)


def _field(builder: Any, registers: Any, name: str) -> Any:
    words = builder.bitcast(registers, _WORD.as_pointer())
    return cgutils.gep_inbounds(builder, words, getattr(Registers, name).offset // 8)


def _load(builder: Any, registers: Any, names: Sequence[str]) -> list[Any]:
    return [builder.load(_field(builder, registers, name)) for name in names]


def _store(builder: Any, registers: Any, names: Sequence[str], values: Sequence[Any]) -> None:
    for name, value in zip(names, values, strict=True):
        builder.store(value, _field(builder, registers, name))


class _Handlers:
    """The functions, all of one type: the machine, then the registers, then the extra word."""

    def __init__(self, module: Any, machine: Any, opcodes: Iterable[int]) -> None:
        self._module = module
        self._type = ir.FunctionType(cgutils.bool_t, [machine, *[_WORD] * (len(_IN_ARGUMENTS) + 1)])
        self.stopped, self.refused = self._exit(cgutils.true_bit), self._exit(cgutils.false_bit)
        self.paused = self.declare("pause", "cold")
        self.by_opcode = {opcode: self.declare(f"opcode_{opcode:02x}") for opcode in opcodes}
        table = [self.by_opcode.get(opcode, self.refused) for opcode in range(0x100)]
        self._table = cgutils.global_constant(module, "handlers", ir.Constant.literal_array(table))

    def look_up(self, builder: Any, opcode: Any) -> Any:
        index = builder.and_(opcode, _WORD(0xFF))
        return builder.load(cgutils.gep_inbounds(builder, self._table, 0, index))

    def declare(self, name: str, *attributes: str) -> Any:
        """Jumps to a cold one are laid out of the way."""
        function = ir.Function(self._module, self._type, self._module.get_unique_name(name))
        function.linkage, function.calling_convention = "internal", _CONVENTION
        for attribute in ("noinline", "nounwind", *attributes):
            function.attributes.add(attribute)
        return function

    def _exit(self, result: Any) -> Any:
        function = self.declare("exit", "cold")
        builder = ir.IRBuilder(function.append_basic_block())
        machine, *values, _ = function.args
        _store(builder, machine, _IN_ARGUMENTS, values)
        builder.ret(result)
        return function

    def define(self, function: Any, call: Any, on_stop: Any, on_error: Any) -> None:
        builder = ir.IRBuilder(function.append_basic_block())
        machine, *before, extra = function.args

        def jump(target: Any, *values: Any) -> None:
            builder.ret(
                builder.call(target, [machine, *values], cconv=_CONVENTION, tail="musttail")
            )

        registers = builder.alloca(_WORD, _REGISTERS_SIZE // 8)
        _store(builder, registers, _IN_ARGUMENTS, before)
        _store(builder, registers, _IN_MEMORY, _load(builder, machine, _IN_MEMORY))
        record = builder.bitcast(
            registers, ir.ArrayType(ir.IntType(8), _REGISTERS_SIZE).as_pointer()
        )
        status, result = call(builder, [machine, record, extra])
        with cgutils.if_unlikely(builder, status.is_error):
            jump(on_error, *before, extra)
        _store(builder, machine, _IN_MEMORY, _load(builder, registers, _IN_MEMORY))
        opcode, extra = cgutils.unpack_tuple(builder, result)
        after = _load(builder, registers, _IN_ARGUMENTS)
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", opcode, _WORD(STOP))):
            jump(on_stop, *after, extra)
        jump(self.look_up(builder, opcode), *after, extra)
