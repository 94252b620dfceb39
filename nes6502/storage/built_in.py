"""A built-in game's program, as its states and recordings carry it.

A later release may edit the game. Its users cannot keep the old one, so the file does.
"""

import base64
import json
import zlib
from dataclasses import replace
from typing import Any

from nes6502.addresses import Address
from nes6502.games.description import FORMAT, Description, built_in_games
from nes6502.games.game import Game, described, open_game, runnable
from nes6502.schema import as_table, build
from nes6502.storage.tables import Value
from romkit import ines
from romkit.errors import Error
from romkit.files import MAX_TEXT_SIZE

_ROW = 92


def program_of(game: Game) -> dict[str, Any]:
    description = replace(game.description, source="", rom="", symbol_files=[], symbols={})
    return {
        "rom": game.image.hex(),
        "symbols": dict(game.symbols),
        "labels": sorted(game.labels),
        "rom_offsets": {name: address.offset for name, address in game.banked.items()},
        "description": {"format": FORMAT, **as_table(description)},
    }


def pack(program: dict[str, Any]) -> list[str]:
    text = base64.b64encode(zlib.compress(json.dumps(program).encode())).decode()
    return [text[at : at + _ROW] for at in range(0, len(text), _ROW)]


def carried_game(name: str, rows: Value) -> Game:
    """Today's game if it is the one in the file, and otherwise the file's."""
    program = _unpack(rows)
    today = open_game(name) if name in built_in_games() else Game(name, is_built_in=True)
    if today.rom and program_of(today) == program.raw:
        return today
    image = Value([program["rom"].raw], rows.file, rows.where).data()
    symbols = {key: value.number(1 << 62, -1 << 62) for key, value in program["symbols"].items()}
    rom = runnable(ines.parse(image, f"the ROM in {rows.file}"), rows.file)
    table = {key: value.raw for key, value in program["description"].items() if key != "format"}
    game = Game(
        name,
        today.path,
        today.files,
        rom,
        image,
        symbols=symbols,
        labels=frozenset(label.text() for label in program["labels"].each()).intersection(symbols),
        banked={
            key: Address(
                program["symbols"][key].number(0xFFFF, 0x8000), at.number(len(rom.prg) - 1)
            )
            for key, at in program["rom_offsets"].items()
        },
        assembly=today.assembly if image == today.image else None,
        inputs=today.inputs,
        is_built_in=True,
    )
    description = build(Description, table, rows.file)
    try:
        return described(game, description)
    except Error as error:
        raise Error(f"{rows.file}: {rows.where}: {error}") from None


def _unpack(rows: Value) -> Value:
    try:
        packed = base64.b64decode("".join(row.text() for row in rows.each()))
        raw = json.loads(zlib.decompressobj().decompress(packed, MAX_TEXT_SIZE))
    except (ValueError, RecursionError, zlib.error):
        raise Error(f"{rows.file}: {rows.where} is damaged") from None
    return Value(raw, rows.file, rows.where)
