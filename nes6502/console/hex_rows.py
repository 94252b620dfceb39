"""Bytes as state and recording files hold them."""

from typing import Self


class HexRows(bytes):
    """Rows of bytes in hex."""

    @classmethod
    def parse(cls, rows: object) -> Self:
        if not isinstance(rows, list):
            raise ValueError
        return cls.fromhex("".join(rows))


def hex_rows(data: bytes) -> list[str]:
    return [data[at : at + 32].hex() for at in range(0, len(data), 32)]
