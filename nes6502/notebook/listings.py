"""Instructions and bus cycles: lists for a program, and tables in hex for a person."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias, TypeVar

from nes6502.core import kinds

Item = TypeVar("Item")
Rows: TypeAlias = list[Sequence[str]]  # the first holds the headings

_ACCESSES = {
    kinds.FETCH: "fetch the instruction",
    kinds.READ: "read",
    kinds.IDLE_READ: "read, and ignore",
    kinds.DUMMY_READ: "read, and ignore",
    kinds.WRITE: "write",
    kinds.DUMMY_WRITE: "write the old value back",
}


class Listing(list[Item]):
    """`rows` is called only if someone looks."""

    def __init__(self, items: Iterable[Item], rows: Callable[[], Rows]) -> None:
        super().__init__(items)
        self._rows = rows

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)

    def __repr__(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _repr_html_(self) -> str:
        from nes6502.notebook.markup import code_table, output  # most runs need no Pillow

        return output(code_table(*self._rows()))


def bus_rows(cycles: Iterable[Sequence[int]], name_near: Callable[[int], str]) -> Rows:
    """Of the entries of a bus log."""
    return [
        ("Cycle", "Address", "Name", "Value", "Access"),
        *(
            (str(cycle), f"${address:04X}", name_near(address), f"${value:02X}", _ACCESSES[kind])
            for cycle, address, value, kind, *_ in cycles
        ),
    ]


def code_rows(lines: Iterable[tuple[int, bytes, str]], name_at: Callable[[int], str]) -> Rows:
    return [
        ("Address", "Bytes", "Label", "Instruction"),
        *((f"${at:04X}", code.hex(" ").upper(), name_at(at), text) for at, code, text in lines),
    ]
