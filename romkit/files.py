"""Reading users' files, with errors that name the path and the cause."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from pathlib import Path

from romkit.errors import Error

MAX_TEXT_SIZE = 32 << 20

# A byte-order mark or, without one, the zeros that go with the first two letters.
_WIDE_TEXT = {
    "UTF-32": re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"),
    "UTF-16": re.compile(rb"\xff\xfe|\xfe\xff|(?:[\t-~]\0){2}|(?:\0[\t-~]){2}"),
}


class FileKind(Enum):
    """What a file holds, and the suffixes that promise it."""

    SOURCE = "source code", ".asm .s .a65 .6502 .inc .tiles .c .h .py"
    SETTINGS = "a description or other settings", ".toml .cfg"
    ROM = "a ROM", ".nes .zip .fds .unf .nsf"
    SYMBOLS = "a symbol file", ".mlb .nl .dbg .lbl .vs .labels .fns .names"
    CODE_LOG = "a code/data log", ".cdl"
    TEXT_TABLE = "a table of characters", ".tbl"
    PATCH = "a patch", ".ips .bps"
    STATE = "a save state", ".state"
    RECORDING = "a recording", ".recording"
    BATTERY = "a game's battery save", ".sav"
    MOVIE = "an FCEUX movie", ".fm2"
    DATABASE = "a database", ".sqlite .sqlite3 .db"
    PICTURE = "a picture", ".png"
    ANIMATION = "an animation", ".gif"
    SOUND = "a sound", ".wav"
    OTHER = "a file", ""

    def __init__(self, noun: str, suffixes: str) -> None:
        self.noun, self.suffixes = noun, suffixes.split()

    @classmethod
    def promised_by(cls, path: str | Path) -> "FileKind":
        suffix = Path(path).suffix.lower()
        return next((kind for kind in cls if suffix in kind.suffixes), cls.OTHER)


_notebooks = ContextVar[tuple[dict[Path, FileKind], ...]]("notebooks", default=())


@contextmanager
def noting_reads(files: dict[Path, FileKind]) -> Iterator[None]:
    """Adds to `files` each one that is read within the block, so that none is written over."""
    token = _notebooks.set((*_notebooks.get(), files))
    try:
        yield
    finally:
        _notebooks.reset(token)


def note_reads(files: Mapping[Path, FileKind]) -> None:
    for notebook in _notebooks.get():
        notebook.update((path.absolute(), kind) for path, kind in files.items())


@contextmanager
def explained(action: str, path: str | Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # ValueError: a path that no system can hold
        cause = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", None)  # noqa: PTH112
        raise Error(f"cannot {action} {path}: {cause or error}") from None


def refuse_wide_text(start: bytes, path: str | Path) -> None:
    for encoding, pattern in _WIDE_TEXT.items():
        if pattern.match(start):
            raise Error(f"{path} is saved as {encoding}; save it as UTF-8")


def _refuse_past(limit: int, size: int, path: str | Path) -> None:
    if size > limit:
        raise Error(f"cannot read {path}: it is larger than the limit of {limit:,} bytes")


def read_text(path: str | Path) -> str:
    """A file's text, with no BOM and plain line ends. `encode` gives stray bytes back."""
    with (
        explained("read", path),
        Path(path).open(encoding="utf-8-sig", errors="surrogateescape") as file,
    ):
        text = file.read(MAX_TEXT_SIZE + 1)
    note_reads({Path(path): FileKind.OTHER})
    _refuse_past(MAX_TEXT_SIZE, len(text), path)
    refuse_wide_text(encode(text[:4]), path)
    return text


def encode(text: str) -> bytes:
    """The bytes that `read_text` made this text from."""
    return text.encode("utf-8", "surrogateescape")


def legible(text: str) -> str:
    """Text from `read_text` or a path, with a mark for each byte that is not UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def read_bytes(path: str | Path, limit: int) -> bytes:
    """A file's bytes, refused if there are more than `limit`."""
    with explained("read", path), Path(path).open("rb") as file:
        data = file.read(limit + 1)
    note_reads({Path(path): FileKind.OTHER})
    _refuse_past(limit, len(data), path)
    return data
