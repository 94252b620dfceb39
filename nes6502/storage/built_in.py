"""A built-in game's program, as its states and recordings carry it.

A later release may edit the game. Its users cannot keep the old one, so the file does.
"""

import base64
import json
import os
import zlib
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from nes6502.console.addresses import Address
from nes6502.console.state_fields import Count
from nes6502.program.description import FORMAT, Description, built_in_games
from nes6502.program.edits import Edits
from nes6502.program.game import Game, described, with_given
from nes6502.program.opening import open_game, runnable
from nes6502.storage.fields import Fields
from romkit import ines
from romkit.errors import Error
from romkit.files import MAX_TEXT_SIZE
from romkit.schema import as_table, validate

_ROW = 92
_WHERE = "game.program"


class _Program(Struct):
    rom: str
    symbols: dict[str, Annotated[int, Meta(ge=-(1 << 62), le=1 << 62)]]
    labels: list[str]
    rom_offsets: dict[str, Count]
    description: dict[str, Any]


def program_of(game: Game) -> dict[str, Any]:
    game = with_given(game, {})
    description = replace(game.description, source="", rom="", symbol_files=[], symbols={})
    return {
        "rom": game.image.hex(),
        "symbols": dict(game.symbols),
        "labels": sorted(game.labels),
        "rom_offsets": {name: address.offset for name, address in game.banked.items()},
        "description": {"format": FORMAT, **as_table(description)},
    }


def pack(program: dict[str, Any]) -> list[str]:
    return packed_rows(json.dumps(program).encode())


def packed_rows(data: bytes) -> list[str]:
    text = base64.b64encode(zlib.compress(data)).decode()
    return [text[at : at + _ROW] for at in range(0, len(text), _ROW)]


def unpacked(rows: list[str]) -> bytes:
    return zlib.decompressobj().decompress(base64.b64decode("".join(rows)), MAX_TEXT_SIZE)


def carried_game(name: str, rows: list[str], file: str, edits: Edits) -> Game:
    """Today's game if it is the one in the file, and otherwise the file's."""
    today = Game(name, is_built_in=True)
    if name in built_in_games():
        today = open_game(name)
        with suppress(Error):  # the file has the ROM that its patches made
            if edits and all(map(os.path.isfile, edits.files)):
                today = open_game(name, edits)
    try:
        raw = json.loads(unpacked(rows))
        if today.rom and program_of(today) == raw:
            return today
        program = validate(_Program, raw, file, _WHERE)
        image, symbols = bytes.fromhex(program.rom), program.symbols
        banked = {key: Address(symbols[key], at) for key, at in program.rom_offsets.items()}
    except (ValueError, KeyError, RecursionError, zlib.error):
        raise Error(f"{file}: {_WHERE} is damaged") from None
    game = Game(
        name,
        today.path,
        today.files,
        runnable(ines.parse(image, f"the ROM in {file}"), file),
        image,
        symbols=symbols,
        labels=frozenset(program.labels).intersection(symbols),
        banked=banked,
        assembly=today.assembly if image == today.image else None,
        inputs=today.inputs,
        is_built_in=True,
        edits=edits,
        genie_codes=tuple(edits.genie_codes),
        unpatched=today.unpatched,
        patched=image,
        names_file=today.names_file,
        notes=today.notes,
    )
    program.description.pop("format", None)
    description = validate(Description, program.description, file, f"{_WHERE}.description")
    with Fields(raw, file, _WHERE).blamed():
        return with_given(described(game, description), today.given)
