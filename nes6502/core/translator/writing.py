"""A bank's regions as LLVM code: a function for each, which ends by jumping to another.

Each instruction is a call of its form with constants, so LLVM's optimiser does the translating.
The functions have the type of the opcodes' own, with the 6502's registers as their arguments.
"""

import ctypes
from collections.abc import Iterator, Mapping
from typing import Any, cast

from nes6502.core.chips import Registers
from nes6502.core.jit import CONVENTION, IN_ARGUMENTS, REFUSED
from nes6502.core.jit.machine_code import TABLE
from nes6502.core.translator.forms import FORMS, PC_SHIFT
from nes6502.core.translator.regions import Instruction, Region

_STRUCT = cast(Any, Registers)
_PARAMETERS = ", ".join(
    f"i64 {'range(i64 0, 256) ' * (name in ('a', 'x', 'y', 'sp'))}%{name}" for name in IN_ARGUMENTS
)
_SELDOM = '!{!"branch_weights", i32 1, i32 1000}'


def code_of(regions: Mapping[int, Region]) -> str:
    functions = ", ".join(f"ptr @at_{pc:04x}" for pc in regions)
    lines = [
        f"@{TABLE} = constant [{len(regions)} x ptr] [{functions}]",
        *(f"declare i64 @{name}(ptr, ptr, i64)" for name in FORMS),
        *_way_out("stopped", "false"),
        *_way_out("lost", "true"),
    ]
    for head in regions:
        lines += _Function(regions, head).lines()
    return "\n".join(lines)


def _opening(name: str, attributes: str = "") -> str:
    return (
        f"define internal {CONVENTION} i1 @{name}(ptr %nes, {_PARAMETERS}, i64 %extra)"
        f' noinline nounwind "no-builtins" {attributes} {{'
    )


def _store_arguments(registers: str) -> Iterator[str]:
    for name in IN_ARGUMENTS:
        yield f"%at.{name} = getelementptr i8, ptr {registers}, i64 {getattr(_STRUCT, name).offset}"
        yield f"store i64 %{name}, ptr %at.{name}"


def _way_out(name: str, is_lost: str) -> list[str]:
    """A run is lost if it comes to an address that has no translation."""
    return [_opening(name, "cold"), *_store_arguments("%nes"), f"ret i1 {is_lost}", "}"]


class _Function:
    def __init__(self, regions: Mapping[int, Region], head: int) -> None:
        self._regions, self._head, self._region = regions, head, regions[head]

    def lines(self) -> Iterator[str]:
        yield _opening(f"at_{self._head:04x}")
        yield f"%regs = alloca [{ctypes.sizeof(_STRUCT)} x i8], align 8"
        yield from _store_arguments("%regs")
        yield f"store i64 {self._head}, ptr %at.pc"
        yield f"%time = call i64 @has_time(ptr %nes, ptr %regs, i64 {self._region.longest})"
        yield from _unless("%time", 0, "stop", f"block.{self._head}")
        for pc, block in self._region.blocks.items():
            yield f"block.{pc}:"
            for instruction in block:
                yield from _run(instruction, f"{pc}.{instruction.pc}")
            yield from self._go_on(block[-1], f"{pc}.{block[-1].pc}")
        yield from ("stop:", *_jump("@stopped", "stop"), "lose:", *_jump("@lost", "lose"), "}")

    def _go_on(self, last: Instruction, tag: str) -> Iterator[str]:
        targets = last.leads_to
        if len(targets) == 2:
            yield f"%taken.{tag} = icmp eq i64 %pc.{tag}, {targets[0]}"
            yield f"br i1 %taken.{tag}, label %way.{tag}.0, label %way.{tag}.1"
        else:
            yield f"br label %way.{tag}.0"
        for number, target in enumerate(targets or [None]):
            yield f"way.{tag}.{number}:"
            if target is not None:
                yield f"store i64 {target}, ptr %at.pc"
            yield from self._go_to(None if last.may_switch_banks else target, f"{tag}.{number}")

    def _go_to(self, target: int | None, tag: str) -> Iterator[str]:
        """Within its own 8 KiB, an address is sure to be in this bank."""
        if target is None or target >> 13 != self._head >> 13:
            yield f"%entry.{tag} = call i64 @entry(ptr %nes, ptr %regs, i64 0)"
            yield from _unless(f"%entry.{tag}", 0, "lose", f"found.{tag}")
            yield f"found.{tag}:"
            yield f"%code.{tag} = inttoptr i64 %entry.{tag} to ptr"
            yield from _jump(f"%code.{tag}", tag, passes_pc=False)
        elif target in self._regions:
            yield from _jump(f"@at_{target:04x}", tag, passes_pc=False)
        else:
            yield f"br label %{f'block.{target}' if target in self._region.blocks else 'lose'}"


def _run(instruction: Instruction, tag: str) -> Iterator[str]:
    code = instruction.pc << PC_SHIFT
    for address, byte in enumerate(instruction.code, instruction.pc):
        code |= byte << 8 * (address & 3)
    form = f"{'ports' if instruction.takes_the_bus else 'direct'}_{instruction.code[0]:02x}"
    yield f"%pc.{tag} = call i64 @{form}(ptr %nes, ptr %regs, i64 {code})"
    yield from _unless(f"%pc.{tag}", REFUSED, "stop", f"after.{tag}")
    yield f"after.{tag}:"


def _unless(value: str, odd_one: int, way_out: str, onward: str) -> Iterator[str]:
    yield f"{value}.is_odd = icmp eq i64 {value}, {odd_one}"
    yield f"br i1 {value}.is_odd, label %{way_out}, label %{onward}, !prof {_SELDOM}"


def _jump(function: str, tag: str, passes_pc: bool = True) -> Iterator[str]:
    """A region knows its own address."""
    passed = [name for name in IN_ARGUMENTS if passes_pc or name != "pc"]
    yield from (f"%{name}.to.{tag} = load i64, ptr %at.{name}" for name in passed)
    values = (f"i64 %{name}.to.{tag}" if name in passed else "i64 poison" for name in IN_ARGUMENTS)
    arguments = ", ".join(["ptr %nes", *values, "i64 poison"])
    yield f"%result.{tag} = musttail call {CONVENTION} i1 {function}({arguments})"
    yield f"ret i1 %result.{tag}"
