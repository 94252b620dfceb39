"""IPS: records of an offset and bytes, or of a run, then `EOF` and perhaps a size to cut to."""

import re
from collections.abc import Iterator

from romkit.errors import Error
from romkit.patches.reading import Reader, require_room

MAGIC, _END = b"PATCH", b"EOF"
_LONGEST_RECORD = 0xFFFF
# A record costs five bytes, so a shorter gap is not worth ending one for.
_CHANGES = re.compile(rb"[^\0]+(?:\0{1,5}[^\0]+){0,9999}")
_RUN = re.compile(rb"(.)\1{15,65534}", re.DOTALL)


def apply(patch: bytes, original: bytes) -> bytes:
    reader, result, filled = Reader(patch, len(MAGIC)), bytearray(original), 0
    # With more than a size after it, `EOF` is the offset $454F46.
    while (start := reader.take(3)) != _END or reader.left not in (0, 3):
        offset, size = int.from_bytes(start), int.from_bytes(reader.take(2))
        if size:
            data = reader.take(size)
        else:
            size = int.from_bytes(reader.take(2))
            data = reader.take(1) * size
        if not data:
            raise Error(f"it is damaged: the run that ends at byte {reader.at:,} has no length")
        require_room(offset + size)
        require_room((filled := filled + size) // 4)  # runs over runs could go on for minutes
        result += bytes(max(offset - len(result), 0))
        result[offset : offset + size] = data
    return bytes(result[: int.from_bytes(reader.take(3))] if reader.left else result)


def make(old: bytes, new: bytes) -> bytes:
    records = b"".join(_records(new, *span) for span in _changed_spans(old, new))
    size = len(new).to_bytes(3) if len(new) < len(old) else b""
    return MAGIC + records + _END + size


def _changed_spans(old: bytes, new: bytes) -> Iterator[tuple[int, int]]:
    shared = min(len(old), len(new))
    flipped = (int.from_bytes(old[:shared]) ^ int.from_bytes(new[:shared])).to_bytes(shared)
    # All that is added is written, since patchers differ on what fills a gap.
    for change in _CHANGES.finditer(flipped.ljust(len(new), b"\1")):
        start, end = change.span()
        for run in _RUN.finditer(new, start, end):
            yield from ((start, run.start()), run.span())
            start = run.end()
        yield start, end


def _records(new: bytes, start: int, end: int) -> bytes:
    records = []
    while start < end:
        if start.to_bytes(3) == _END:  # other patchers would stop here
            start, stop = start - 1, start + 1
        else:
            stop = min(end, start + _LONGEST_RECORD)
        data, size = new[start:stop], (stop - start).to_bytes(2)
        is_run = len(data) > 3 and data.count(data[0]) == len(data)
        records.append(start.to_bytes(3) + (bytes(2) + size + data[:1] if is_run else size + data))
        start = stop
    return b"".join(records)
