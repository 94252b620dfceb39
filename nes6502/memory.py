"""`Machine.mem` and `Machine.regs`: looking at the machine and poking it, with checked values."""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

from nes6502.addresses import Address, Scope, spread
from nes6502.conditions import compile_key
from nes6502.console import Console
from nes6502.core.jit import plain
from nes6502.core.operations import get_status, set_status
from romkit.errors import Error

Key: TypeAlias = int | str | Address


def checked(value: Any, what: str, highest: int | None = None, lowest: int = 0) -> int:
    """`value` as an int, or an error that calls it `what`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise Error(f"{what} must be a whole number, not {value!r}") from None
    if highest is None:
        if number < lowest:
            raise Error(f"{what} must be at least {lowest}, not {number}")
    elif not lowest <= number <= highest:
        raise Error(f"{what} must be from {lowest} to {highest} (${highest:X}), not {number}")
    return number


def as_bytes(values: SupportsIndex | Iterable[SupportsIndex]) -> bytes:
    """One byte or a sequence of them."""
    if isinstance(values, bytes):
        return values
    many = isinstance(values, Iterable) and not isinstance(values, str)
    many = many and getattr(values, "ndim", 1) > 0
    return bytes(checked(value, "a byte", 0xFF) for value in (values if many else [values]))  # type: ignore[union-attr]


class Memory:
    """The CPU's address space. A key is an address or an expression such as "ReelState+1"."""

    def __init__(self, console: Console, scope: Scope) -> None:
        self._console = console
        self._scope = scope

    def address(self, key: Key) -> int:
        """The address that a key stands for."""
        return locate(self, key).cpu

    def span(self, key: Key, count: int) -> range:
        """The addresses of `count` bytes from `key` on."""
        start = locate(self, key, count).cpu
        return range(start, start + count)

    def __getitem__(self, key: Key) -> int:
        return self._console.peek_at(locate(self, key))

    def __setitem__(self, key: Key, values: SupportsIndex | Iterable[SupportsIndex]) -> None:
        data = as_bytes(values)
        cpu, offset = locate(self, key, len(data))
        self._console.poke(cpu, data, offset)

    def read(self, key: Key, count: int) -> bytes:
        """`count` bytes from `key` on."""
        console, start = self._console, locate(self, key, count := checked(count, "count"))
        if start.offset is None:
            return bytes(map(console.peek, range(start.cpu, start.cpu + count)))
        return bytes(map(console.peek_at, spread(start, count, console.rom)))


def locate(memory: Memory, key: Key, count: int = 1) -> Address:
    """Where `count` bytes from `key` start: in its own bank for a name that has one."""
    if isinstance(key, str):
        scope = memory._scope
        address = scope.locate(key) if key in scope.symbols else _evaluate(memory, key)
        if type(address.cpu) is not int or not 0 <= address.cpu <= 0xFFFF:
            address = Address(checked(address.cpu, f"address {key!r}", 0xFFFF))
    else:
        address = key if isinstance(key, Address) else Address(checked(key, "an address", 0xFFFF))
    if address.cpu + count > 0x10000:
        raise Error(f"{count} bytes from ${address.cpu:04X} run past the end of memory at $FFFF")
    return address


def _evaluate(memory: Memory, key: str) -> Address:
    evaluate = memory._console.evaluate
    for_address, for_offset = compile_key(key, memory._scope)
    offset = evaluate(for_offset) if for_offset else -1
    return Address(evaluate(for_address), None if offset < 0 else offset)


def addresses_between(memory: Memory, first: Key, last: Key) -> range:
    """Both ends included."""
    start, end = memory.address(first), memory.address(last)
    if end < start:
        raise Error(f"the range ${start:04X} to ${end:04X} runs backwards")
    return range(start, end + 1)


def _register(name: str) -> Any:
    def get(self: "Registers") -> int:
        return int(getattr(self._regs, name))

    def set(self: "Registers", value: int) -> None:
        setattr(self._regs, name, checked(value, f"register {name.upper()}", 0xFF))

    return property(get, set)


class Registers:
    """The CPU's registers. `p` reads with bit 5 set and bit 4 clear, as the chip has neither."""

    __slots__ = ("_lines", "_regs")

    a: int
    x: int
    y: int
    s: int
    a, x, y, s = map(_register, "axys")

    def __init__(self, console: Console) -> None:
        self._regs, self._lines = console.regs, console.lines

    @property
    def pc(self) -> int:
        return int(self._regs.pc)

    @pc.setter
    def pc(self, value: int) -> None:
        self._regs.pc = checked(value, "register PC", 0xFFFF)
        self._lines.jammed = 0

    @property
    def p(self) -> int:
        return plain(get_status)(self._regs)

    @p.setter
    def p(self, value: int) -> None:
        plain(set_status)(self._regs, checked(value, "register P", 0xFF))

    def __repr__(self) -> str:
        return (
            f"PC:{self.pc:04X} A:{self.a:02X} X:{self.x:02X} Y:{self.y:02X}"
            f" P:{self.p:02X} SP:{self.s:02X}"
        )


REGISTER_NAMES = ("pc", "a", "x", "y", "s", "p")
