"""Pattern-table tiles from art kept as text: `.` is colour 0, then `1`, `2` and `3`."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from romkit.errors import Error
from romkit.files import read_text

SIDE = 8
_PLANES = (str.maketrans(".123", "0101"), str.maketrans(".123", "0011"))
_NOT_A_PIXEL = re.compile(r"[^.123]")

_Picture = list[tuple[int, str]]  # each row with its line number


def parse(text: str, name: str = "<tiles>") -> bytes:
    """Sixteen bytes for each tile: left to right, top to bottom, picture after picture."""
    data = bytearray()
    for picture in _pictures(text):
        _check(picture, name)
        for top in range(0, len(picture), SIDE):
            rows = [row for _, row in picture[top : top + SIDE]]
            for left in range(0, len(rows[0]), SIDE):
                for plane in _PLANES:
                    data.extend(int(row[left : left + SIDE].translate(plane), 2) for row in rows)
    return bytes(data)


def read(path: str | Path) -> bytes:
    return parse(read_text(path), str(path))


def _pictures(text: str) -> Iterator[_Picture]:
    rows = enumerate(("".join(line.split()) for line in text.split("\n")), 1)
    for is_art, group in groupby(rows, key=lambda row: row[1][:1] not in ("", ";")):
        if is_art:
            yield list(group)


def _check(picture: _Picture, name: str) -> None:
    first_line, first_row = picture[0]
    width, height = len(first_row), len(picture)
    for line, row in picture:
        if stray := _NOT_A_PIXEL.search(row):
            raise Error(f"{name}:{line}: {stray[0]!r} is not a pixel; use . 1 2 or 3")
        if len(row) != width:
            raise Error(
                f"{name}:{line}: this row is {len(row)} pixels wide"
                f" and the picture's first is {width}"
            )
    if width % SIDE or height % SIDE:
        raise Error(
            f"{name}:{first_line}: this picture is {width} wide and {height} high;"
            f" both must be multiples of {SIDE}"
        )
