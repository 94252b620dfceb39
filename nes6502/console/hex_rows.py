"""Bytes as state and recording files hold them."""

import reprlib
from typing import Self

from romkit.errors import Error


class HexRows(bytes):
    """Rows of bytes in hex."""

    @classmethod
    def parse(cls, rows: object) -> Self:
        if not isinstance(rows, list):
            raise ValueError
        for index, row in enumerate(rows):
            if not isinstance(row, str):
                raise Error(f"[{index}] must be text, not {reprlib.repr(row)}")
        return cls.fromhex("".join(rows))


def hex_rows(data: bytes) -> list[str]:
    return [data[at : at + 32].hex() for at in range(0, len(data), 32)]
