"""What assembling gives. Those who only read it need not import the assembler."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from romkit.assembler.diagnostics import Call


class SourceLine(NamedTuple):
    """The bytes that one line gave. A line of a macro or rept has an entry for each use."""

    path: Path | None  # None in source that was given as text
    line: int
    address: int
    offset: int  # in `Assembly.data`
    size: int
    is_instruction: bool
    chain: tuple[Call, ...]  # the macro calls and repts that led here, outermost first


@dataclass(frozen=True)
class Assembly:
    """What a source assembles to. The local label `@loop` under `Reset` is `Reset@loop` here.

    >>> result = romkit.assemble("org $8000\\nReset: ldx #8\\n@loop: dex\\n bne @loop")
    >>> hex(result.origin), len(result.data), hex(result.symbols["Reset@loop"])
    ('0x8000', 5, '0x8002')
    """

    data: bytes = field(repr=False)
    symbols: dict[str, int] = field(repr=False)
    labels: frozenset[str] = field(repr=False)  # the symbols that are addresses
    unlisted: frozenset[str] = field(repr=False)  # those that `ignorenl` keeps from symbol files
    offsets: dict[str, int] = field(repr=False)  # in `data`, of each label outside an enum
    origin: int  # the address of the first byte
    files: tuple[Path, ...]
    lines: tuple[SourceLine, ...] = field(repr=False)
    # In `data`, of each name that stands for a place near a label, such as `Last = Table + 7`.
    _alias_offsets: dict[str, int] = field(default_factory=dict, repr=False)
