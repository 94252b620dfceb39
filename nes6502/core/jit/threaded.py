"""Threaded code: a small machine function for each opcode, which ends by jumping to the next.

In one big loop, LLVM spills the 6502's registers and shares one hard-to-predict jump among all
opcodes. Here the registers are the arguments of tail calls, so they stay in the host's own.
"""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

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


def threaded(instruction: Any, cases: Mapping[int, Sequence[int]]) -> Callable[..., bool]:
    """Builds `run(nes, opcode)`, which starts with that opcode.

    `instruction(nes, registers, *cases[opcode])` is inlined with those constants, and returns the
    next opcode or STOP. The run is false if it ended on an opcode with no case, or on an
    instruction that raised, whose changes to the registers are then dropped.
    """

    def run(_typing: Any, nes: Any, _opcode: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            constants = [types.int64] * len(next(iter(cases.values())))
            signature = types.int64(nes, nes.typeof("regs"), *constants)
            descriptor = link(context, instruction, signature)

            def call(builder: Any, values: list[Any]) -> Any:
                return context.call_internal_no_propagate(builder, descriptor, signature, values)

            handlers = _Handlers(builder.module, args[0].type, cases, call)
            first = handlers.look_up(builder, args[1])
            values = [args[0], *_load(builder, args[0], _IN_ARGUMENTS)]
            return builder.call(first, values, cconv=_CONVENTION)

        assert nes.offset("regs") == 0
        return types.boolean(nes, types.int64), generate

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
    """The functions, all of one type: the machine, then the registers."""

    def __init__(
        self, module: Any, machine: Any, cases: Mapping[int, Sequence[int]], call: Any
    ) -> None:
        self._module, self._call = module, call
        self._type = ir.FunctionType(cgutils.bool_t, [machine, *[_WORD] * len(_IN_ARGUMENTS)])
        self._stopped, self._refused = self._exit(cgutils.true_bit), self._exit(cgutils.false_bit)
        handlers = {opcode: self._declare(f"opcode_{opcode:02x}") for opcode in cases}
        table = [handlers.get(opcode, self._refused) for opcode in range(0x100)]
        self._table = cgutils.global_constant(module, "handlers", ir.Constant.literal_array(table))
        for opcode, handler in handlers.items():
            self._define(handler, cases[opcode])

    def look_up(self, builder: Any, opcode: Any) -> Any:
        index = builder.and_(opcode, _WORD(0xFF))
        return builder.load(cgutils.gep_inbounds(builder, self._table, 0, index))

    def _declare(self, name: str) -> Any:
        function = ir.Function(self._module, self._type, self._module.get_unique_name(name))
        function.linkage, function.calling_convention = "internal", _CONVENTION
        function.attributes.add("noinline")
        function.attributes.add("nounwind")
        return function

    def _exit(self, result: Any) -> Any:
        function = self._declare("exit")
        builder = ir.IRBuilder(function.append_basic_block())
        machine, *values = function.args
        _store(builder, machine, _IN_ARGUMENTS, values)
        builder.ret(result)
        return function

    def _define(self, function: Any, constants: Sequence[int]) -> None:
        builder = ir.IRBuilder(function.append_basic_block())
        machine, *before = function.args

        def jump(target: Any, values: Sequence[Any]) -> None:
            builder.ret(
                builder.call(target, [machine, *values], cconv=_CONVENTION, tail="musttail")
            )

        registers = builder.alloca(_WORD, _REGISTERS_SIZE // 8)
        _store(builder, registers, _IN_ARGUMENTS, before)
        _store(builder, registers, _IN_MEMORY, _load(builder, machine, _IN_MEMORY))
        record = builder.bitcast(
            registers, ir.ArrayType(ir.IntType(8), _REGISTERS_SIZE).as_pointer()
        )
        status, opcode = self._call(builder, [machine, record, *(_WORD(int(c)) for c in constants)])
        with cgutils.if_unlikely(builder, status.is_error):
            jump(self._refused, before)
        _store(builder, machine, _IN_MEMORY, _load(builder, registers, _IN_MEMORY))
        after = _load(builder, registers, _IN_ARGUMENTS)
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", opcode, _WORD(STOP))):
            jump(self._stopped, after)
        jump(self.look_up(builder, opcode), after)
