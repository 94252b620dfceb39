"""`Machine.prg`, `chr`, `prg_ram`, `vram` and `oam`."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, SupportsIndex, overload

from nes6502.console.console import Console
from nes6502.machine.memory import Key, as_bytes, checked, filling, sliced
from romkit.errors import Error

if TYPE_CHECKING:
    from nes6502.machine.facade import Machine

STORES = ("prg", "chr", "prg_ram", "vram", "oam")


class Store:
    """A memory that is counted from its own start. It is read and poked as `mem` is, by number."""

    def __init__(self, console: Console, name: str) -> None:
        if name not in STORES:
            raise Error(f"there is no memory named {name!r}; they are mem, {', '.join(STORES)}")
        self._stores, self._name = console.stores, name

    def __repr__(self) -> str:
        return f"<{len(self):,} bytes of {self._name}>"

    def __len__(self) -> int:
        return self._stores.size(self._name)

    def __iter__(self) -> Iterator[int]:
        return iter(self.read(0, len(self)))

    def span(self, address: int, count: int) -> range:
        start = checked(address, f"an address in {self._name}")
        if (end := start + checked(count, "count")) > len(self):
            raise Error(
                f"${end - 1:04X} is past the end of {self._name}, which has {len(self):,} bytes"
            )
        return range(start, end)

    def read(self, address: int, count: int) -> bytes:
        """`count` bytes from `address` on.

        >>> len(nes6502.load("doki").oam.read(0, 4))
        4
        """
        return self._stores.read(self._name, self.span(address, count))

    @overload
    def __getitem__(self, key: int) -> int: ...
    @overload
    def __getitem__(self, key: slice) -> bytes: ...

    def __getitem__(self, key: int | slice) -> int | bytes:
        if isinstance(key, slice):
            return self._stores.read(self._name, sliced(key, len(self)))
        return self.read(key, 1)[0]

    def __setitem__(
        self, key: int | slice, values: SupportsIndex | Iterable[SupportsIndex]
    ) -> None:
        data = as_bytes(values)
        if isinstance(key, slice):
            span = sliced(key, len(self))
            key, data = span.start, filling(values, data, len(span))
        self._stores.write(self._name, self.span(key, len(data)).start, data)


def address_in(machine: "Machine", memory: str, key: Key) -> int:
    """From a number or an expression."""
    number = (
        machine.evaluate(key) if isinstance(key, str) else checked(key, f"an address in {memory}")
    )
    return Store(machine.console, memory).span(number, 1).start
