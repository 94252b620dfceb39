"""Tables of characters (.tbl), which say what text a game's bytes stand for."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from romkit.errors import Error
from romkit.files import legible, read_text

TextTable: TypeAlias = Mapping[bytes, str]

ASCII: TextTable = {bytes([code]): chr(code) for code in range(0x20, 0x7F)}

# A mark before the bytes says that they end a text (/), break its line (*) or are a command.
_ENTRY = re.compile(r"\s*([/*$!]?)((?:[0-9a-f]{2}){1,8})\s*(?:=(.*))?", re.IGNORECASE)
_OTHER_TOOLS = "([{@#;"  # their bookmarks, a table's name, and comments


def read_table(path: Path) -> TextTable:
    table = {}
    for number, line in enumerate(legible(read_text(path)).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith((*_OTHER_TOOLS, "//")):
            continue
        if not (entry := _ENTRY.fullmatch(line)) or (entry[3] is None and not entry[1]):
            raise Error(
                f"{path}:{number}: write an entry as bytes in hex, = and its text, as in 0A=A"
            )
        # Editors trim the blank that ends the entry for a space.
        table[bytes.fromhex(entry[2])] = entry[3] or ("\n" if entry[1] else " ")
    if not table:
        raise Error(f"{path} has no entries, such as 0A=A")
    return table


def table_text(table: TextTable) -> str:
    return "".join(f"{code.hex().upper()}={text}\n" for code, text in sorted(table.items()))


def decoded(data: bytes, table: TextTable) -> str:
    """The longest entry wins, and a byte that is in none shows as a dot."""
    sizes, parts, at = sorted({*map(len, table), 1}, reverse=True), [], 0
    while at < len(data):
        code = next(
            (each for size in sizes if (each := data[at : at + size]) in table), data[at : at + 1]
        )
        parts.append(table.get(code, "."))
        at += len(code)
    return "".join(parts)
