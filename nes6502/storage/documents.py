"""What states and recordings share: JSON that names its format, its version and its game."""

import json
import os
import reprlib
import warnings
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from nes6502.games.description import built_in_games
from nes6502.games.game import Game, open_game
from nes6502.storage.built_in import carried_game, pack, program_of
from nes6502.storage.tables import Value
from nes6502.storage.upgrades import RECORDING, STATE, Format
from romkit.errors import Error
from romkit.files import MAX_TEXT_SIZE, note_reads, read_text

FilePath: TypeAlias = str | PathLike[str]

_FLAT_IDENTITIES = {"flat": False, "flat-decimal": True}  # whether it has decimal mode
_LINE_WIDTH = 100


class OtherRomWarning(UserWarning):
    """A file was made on another ROM than the game's."""


def document_text(
    path: FilePath, format: Format, game: Game, identity: str, body: dict[str, Any]
) -> str:
    about = {
        "name": game.name,
        "identity": identity,
        "source": _source(game, Path(path)),
        "program": pack(program_of(game)) if game.is_built_in else None,
    }
    text = _lay_out({"format": format.name, "version": format.version, **body, "game": about})
    if len(text) >= MAX_TEXT_SIZE:
        raise Error(f"cannot write {path}: it would pass the limit of {MAX_TEXT_SIZE:,} bytes")
    return text + "\n"


def _source(game: Game, document: Path) -> str | None:
    if game.is_built_in:
        return game.name
    if not game.path:
        return None
    source = Path(os.path.realpath(game.path))
    try:
        # Relative, so that a project's folder can move with its files in it.
        return Path(os.path.relpath(source, _folder(document))).as_posix()
    except ValueError:  # on another drive
        return source.as_posix()


def _folder(document: FilePath) -> Path:
    return Path(os.path.realpath(document)).parent


def _lay_out(value: Any, indent: str = "") -> str:
    """JSON with whatever is short on one line, so that people can read it and compare it."""
    line, inner = json.dumps(value), indent + "  "
    if len(indent + line) <= _LINE_WIDTH or not isinstance(value, dict | list):
        return line
    if isinstance(value, dict):
        parts = [f"{json.dumps(key)}: {_lay_out(item, inner)}" for key, item in value.items()]
    else:
        parts = [_lay_out(item, inner) for item in value]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{line[-1]}"


def read_document(path: FilePath, format: Format | None = None) -> Value:
    """A file of this format, or of either, brought up to today's version."""
    document, found = read_as_stored(path, format)
    found.upgrade(document)
    return document


def read_as_stored(path: FilePath, format: Format | None) -> tuple[Value, Format]:
    text = read_text(Path(path)).strip()
    wanted = " or ".join(each.kind.noun for each in ([format] if format else (STATE, RECORDING)))
    foreign = Error(f"{path} is not {wanted} of nes6502")
    if not text:
        raise Error(f"{path} is empty")
    if not text.startswith("{"):
        raise foreign
    try:
        raw = json.loads(text)
    except json.JSONDecodeError as error:
        if error.pos == len(text) or not text.endswith("}"):
            raise Error(f"{path} is cut short") from None
        raise Error(f"{path}:{error.lineno}: it is not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise Error(f"{path} nests too deeply, or holds a number that is too long") from None
    found = next((each for each in (STATE, RECORDING) if each.name == raw.get("format")), None)
    if not found:
        raise foreign
    if format and found is not format:
        raise Error(f"{path} is {found.kind.noun}, not {wanted}")
    note_reads({Path(path): found.kind})
    return Value(raw, str(path)), found


def other_rom(document: Value, game: Game, identity: str) -> str | None:
    """A complaint, if the file was not made on the ROM with this identity."""
    name = document["game"]["name"].text()
    if document["game"]["identity"].text() == identity:
        return None
    if name == game.name:
        return f"{document.file} was made on another ROM: a different build of {name}"
    return f"{document.file} was made on another ROM: {reprlib.repr(name)}, not {game.name!r}"


def game_for(document: Value, named: Game | None) -> Game:
    """The game that was named, or else the file's own. A built-in one is the file's build of it."""
    about = document["game"]
    if about["program"].raw is None:
        return named or _noted_game(document)
    name = about["source"].text()
    if named and not (named.is_built_in and named.name == name):
        return named
    game = carried_game(name, about["program"])
    if not game.assembly:
        text = f"{document.file} was made with another release's {name}, and runs on that build"
        warnings.warn(text, OtherRomWarning, stacklevel=2)
    return game


def _noted_source(document: Value) -> str | None:
    noted = document["game"]["source"]
    if noted.raw is None:
        return None
    if (source := noted.text()) in built_in_games():
        return source
    if any(letter < " " for letter in source):
        noted.refuse("a game's name or path")
    return os.path.normpath(_folder(document.file) / source)


def _noted_game(document: Value) -> Game:
    source = _noted_source(document)
    if source is None:
        if (decimal := _FLAT_IDENTITIES.get(document["game"]["identity"].text())) is None:
            raise Error(f"{document.file} does not say where its game is; name the game too")
        return Game("flat", decimal=decimal)
    # Only a plain file: reading a pipe or a device might never end.
    if source not in built_in_games() and not os.path.isfile(source):  # noqa: PTH113
        raise Error(f"{document.file} was made on {source}, which is not there; name the game too")
    return open_game(source)
