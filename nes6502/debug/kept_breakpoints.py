"""Breakpoints as they are kept for the next launch, by when the source may have been edited."""

from pathlib import Path

from msgspec import Struct

from nes6502.console.addresses import Address
from nes6502.console.state_fields import Count
from nes6502.debug.breakpoints import Breakpoint, Breakpoints
from nes6502.program.source_map import SourceMap, SourcePlace
from romkit.files import legible

_NEIGHBOURS = 3  # on each side of a line, by which it is found again


class KeptBreakpoint(Struct, frozen=True):
    kind: str
    condition: str
    enabled: bool
    keys: tuple[str | int | Address, ...]
    file: str = ""
    line: Count = 0
    surroundings: tuple[str, ...] = ()
    memory: str = "mem"


def keep(breakpoint: Breakpoint, source: SourceMap) -> KeptBreakpoint:
    is_wanted = breakpoint.enabled or breakpoint._is_lost
    about = breakpoint.kind, breakpoint.condition, is_wanted, breakpoint._keys
    if not (place := breakpoint.place):
        return KeptBreakpoint(*about, memory=breakpoint.memory)
    around = _surroundings(source.text(place.path), place.line)
    return KeptBreakpoint(*about, path_text(place.path), place.line, around)


def restore(kept: KeptBreakpoint, breakpoints: Breakpoints, source: SourceMap) -> None:
    breakpoint = Breakpoint(
        kept.kind, kept.condition, enabled=kept.enabled, memory=kept.memory, _keys=kept.keys
    )
    if kept.file:
        path = file_spelled(kept.file, source) or Path(kept.file)
        breakpoint.place = SourcePlace(path, _find(kept, source.text(path)))
    breakpoints.put_back(breakpoint)


def path_text(path: Path) -> str:
    """The same from whichever folder the program was opened."""
    return legible(str(path.resolve()))


def file_spelled(text: str, source: SourceMap) -> Path | None:
    return next((path for path in source.all_files if path_text(path) == text), None)


def _surroundings(lines: list[str], line: int) -> tuple[str, ...]:
    numbers = range(line - 1 - _NEIGHBOURS, line + _NEIGHBOURS)
    return tuple(legible(lines[at]).strip() if 0 <= at < len(lines) else "" for at in numbers)


def _find(kept: KeptBreakpoint, lines: list[str]) -> int:
    """The line that is most like it and, of those, the nearest."""

    def likeness(line: int) -> tuple[int, int]:
        pairs = enumerate(zip(_surroundings(lines, line), kept.surroundings, strict=False))
        alike = (at for at, (now, then) in pairs if now and now == then)
        return sum(3 if at == _NEIGHBOURS else 1 for at in alike), -abs(line - kept.line)

    if _surroundings(lines, kept.line) == kept.surroundings:
        return kept.line
    return max(range(1, len(lines) + 1), key=likeness, default=kept.line)
