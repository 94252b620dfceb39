"""Which line of source gave each byte, from the debug file's lines and their spans."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from romkit.assembler.diagnostics import Call
from romkit.assembler.result import SourceLine
from romkit.errors import Error
from romkit.files import read_text
from romkit.ines import Rom
from romkit.opcodes import OPCODES
from romkit.symbol_files.ld65.compiled import C_LINE, c_files, unwritten_files
from romkit.symbol_files.ld65.records import Record, Tables
from romkit.symbol_files.ld65.segments import Segment
from romkit.symbol_files.model import MAX_NESTING, LineError

_MACRO_ARGUMENT = 3  # a type of line
_LONGEST_INSTRUCTION = 3
_FOLDERS_ABOVE = 3
_DIRECTIVE = re.compile(r"\s*(?:[\w@]*:\s*)?\.")


class Source(NamedTuple):
    path: Path
    lines: list[str]
    is_edited: bool  # since the build


class _Span(NamedTuple):
    """The bytes of one line. A macro's call, or a line of C, spans those of the lines within."""

    segment: Segment
    start: int
    end: int
    depth: int
    has_type: bool  # as `.byte`, `.word` and their like have
    source: Source | None
    line: int

    def holds(self, other: "_Span") -> bool:
        return other.segment is self.segment and other.end <= self.end

    def is_directive(self) -> bool:
        """`.res` and `.incbin` give no type, so only their text tells them from instructions."""
        lines = self.source.lines if self.source and self.depth >= 0 else []
        return 0 < self.line <= len(lines) and bool(_DIRECTIVE.match(lines[self.line - 1][:300]))


def source_lines(
    tables: Tables,
    segments: Mapping[int, Segment],
    sources: Mapping[int, Source | None],
    rom: Rom,
    skipped: dict[int, str],
) -> list[SourceLine]:
    """The lines whose files are at hand. Raises if their instructions are not this ROM's."""
    lines = []
    fits = misfits = 0
    for nest in _nests(_spans(tables, segments, sources, skipped)):
        span = nest[-1]
        if span.segment.offset is None:
            continue
        offset, size = span.segment.offset + span.start, span.end - span.start
        address = span.segment.start + span.start
        if rom.disk and not rom.disk.file_at(span.segment.offset):
            # The segment has the files' headers too, so `.org` has placed the code.
            address = rom.disk.address_of(offset) or 0x10000
        if not 0 <= offset <= len(rom.prg) - size or address > 0xFFFF:
            continue
        is_code = size <= _LONGEST_INSTRUCTION and not span.has_type and not span.is_directive()
        is_instruction = is_code and OPCODES[rom.prg[offset]].size == size
        if is_code and address >= rom.board.rom_from:
            fits += is_instruction
            misfits += not is_instruction
        calls = [Call("macro", "", each.source.path, each.line) for each in nest if each.source]
        if calls and (is_instruction or address >= rom.board.rom_from):
            own, in_file = calls.pop(), rom.prg_start + offset
            lines.append(
                SourceLine(own.path, own.line, address, in_file, size, is_instruction, tuple(calls))
            )
    if misfits > fits:
        raise LineError(1, "it is for another build: most of its instructions are not in this ROM")
    return lines


def find_sources(tables: Tables, folder: Path) -> dict[int, Source | None]:
    sources = {id: _find_source(file, folder) for id, file in tables["file"].items()}
    if any(map(sources.get, c_files(tables))):  # without the C, its assembly is better than nothing
        sources |= dict.fromkeys(unwritten_files(tables))
    return sources


def _spans(
    tables: Tables,
    segments: Mapping[int, Segment],
    sources: Mapping[int, Source | None],
    skipped: dict[int, str],
) -> list[_Span]:
    """In order of place, and each before those that it holds."""
    spans: list[tuple[tuple[int, ...], _Span]] = []
    for line in tables["line"].values():
        kind = line.number("type", 0)
        if "span" not in line or kind == _MACRO_ARGUMENT:
            continue
        try:
            depth = -1 if kind == C_LINE else line.number("count", 0)
            source, number = line.find("file", sources), line.number("line")
            for span in line.find_all("span", tables["span"]):
                segment, start = span.find("seg", segments), span.number("start")
                if size := span.number("size"):
                    order = (span.number("seg"), start, -size, depth, len(spans))
                    end, has_type = start + size, "type" in span
                    found = _Span(segment, start, end, depth, has_type, source, number)
                    spans.append((order, found))
        except LineError as error:
            skipped[error.line] = str(error)
    return [span for _, span in sorted(spans)]


def _nests(spans: list[_Span]) -> Iterator[list[_Span]]:
    """Each span that holds no other, last in a list of those that hold it."""
    nest: list[_Span] = []
    for span in spans:
        if nest and not nest[-1].holds(span):
            yield nest[-MAX_NESTING:]
        while nest and not nest[-1].holds(span):
            nest.pop()
        nest.append(span)
    if nest:
        yield nest[-MAX_NESTING:]


def _find_source(file: Record, folder: Path) -> Source | None:
    """Names are relative to where ca65 ran, which is often above the folder of the build."""
    relative, folder = Path(file.text("name").replace("\\", "/")), folder.resolve()
    roots = (folder, *folder.parents[:_FOLDERS_ABOVE])
    for path in (*(root / relative for root in roots), folder / relative.name):
        if os.path.isfile(path):  # noqa: PTH113 (Path's raises for a name that is too long)
            try:
                lines = read_text(path).split("\n")
            except Error:
                return None
            # By its size, with either kind of line ending. A copy's date says nothing.
            growth = path.stat().st_size - size if (size := file.number("size", 0)) else 0
            return Source(path.resolve(), lines, abs(growth) not in (0, len(lines) - 1))
    return None
