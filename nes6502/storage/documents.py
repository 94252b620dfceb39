"""What states and recordings share: JSON that names its format, its version and its game."""

import json
import os
import reprlib
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from nes6502.games.description import built_in_games
from nes6502.games.game import Game, open_game
from nes6502.storage.tables import Value
from romkit.errors import Error
from romkit.files import MAX_TEXT_SIZE, read_text, write_whole

FilePath: TypeAlias = str | PathLike[str]

STATE, RECORDING = "nes6502 state", "nes6502 recording"
VERSION = 1
_NOUNS = {STATE: "a save state", RECORDING: "a recording"}
_FLAT_IDENTITIES = {"flat": False, "flat-decimal": True}  # whether it has decimal mode
_LINE_WIDTH = 100


class OtherRomWarning(UserWarning):
    """A recording is played on another ROM than it was made on."""


def write_document(
    path: FilePath, kind: str, game: Game, identity: str, body: dict[str, Any]
) -> None:
    about = {"name": game.name, "identity": identity, "source": _source(game, Path(path))}
    text = _lay_out({"format": kind, "version": VERSION, "game": about, **body}) + "\n"
    if len(text) > MAX_TEXT_SIZE:
        raise Error(f"cannot write {path}: it would pass the limit of {MAX_TEXT_SIZE:,} bytes")
    write_whole(Path(path), text)


def _source(game: Game, document: Path) -> str | None:
    if not game.path:
        return None
    if built_in_games().get(game.name) == game.path:
        return game.name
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


def read_document(path: FilePath, kind: str | None = None) -> Value:
    """A file of this kind, or of either, in a version that is understood."""
    text, wanted = read_text(Path(path)).strip(), _NOUNS[kind] if kind else None
    foreign = Error(f"{path} is not {wanted or ' or '.join(_NOUNS.values())} of nes6502")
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
    found = raw.get("format")
    if found not in (STATE, RECORDING):
        raise foreign
    if kind and found != kind:
        raise Error(f"{path} is {_NOUNS[found]}, not {wanted}")
    document = Value(raw, str(path))
    if (version := document["version"].number(lowest=1)) > VERSION:
        raise Error(
            f"{path} has version {version} of its format, from a newer nes6502;"
            f" this one reads up to version {VERSION}"
        )
    return document


def other_rom(document: Value, game: Game, identity: str) -> str | None:
    """A complaint, if the file was not made on the ROM with this identity."""
    name = document["game"]["name"].text()
    if document["game"]["identity"].text() == identity:
        return None
    if name == game.name:
        return f"{document.file} was made on another ROM: a different build of {name}"
    return f"{document.file} was made on another ROM: {reprlib.repr(name)}, not {game.name!r}"


def game_source(path: FilePath) -> str | None:
    """The built-in name or the path of the game that a state or recording was made on."""
    return _noted_source(read_document(path))


def _noted_source(document: Value) -> str | None:
    noted = document["game"]["source"]
    if noted.raw is None:
        return None
    if (source := noted.text()) in built_in_games():
        return source
    if any(letter < " " for letter in source):
        noted.refuse("a game's name or path")
    return os.path.normpath(_folder(document.file) / source)


def noted_game(document: Value) -> Game:
    """Opens the game that a file was made on."""
    source = _noted_source(document)
    if source is None:
        if (decimal := _FLAT_IDENTITIES.get(document["game"]["identity"].text())) is None:
            raise Error(f"{document.file} does not say where its game is; name the game too")
        return Game("flat", decimal=decimal)
    # Only a plain file: reading a pipe or a device might never end.
    if source not in built_in_games() and not os.path.isfile(source):  # noqa: PTH113
        raise Error(f"{document.file} was made on {source}, which is not there; name the game too")
    return open_game(source)
