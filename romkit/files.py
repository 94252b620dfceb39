"""Reading and writing users' files, with errors that name the path and the cause."""

import errno
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from romkit.errors import Error

MAX_TEXT_SIZE = 32 << 20


@contextmanager
def _explained(action: str, path: str | Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # ValueError: a path that no system can hold
        cause = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", None)  # noqa: PTH112
        raise Error(f"cannot {action} {path}: {cause or error}") from None


def _refuse_past(limit: int, size: int, path: str | Path) -> None:
    if size > limit:
        raise Error(f"cannot read {path}: it is larger than the limit of {limit:,} bytes")


def read_text(path: str | Path) -> str:
    """A file's text, with no BOM and plain line ends. `encode` gives stray bytes back."""
    with (
        _explained("read", path),
        Path(path).open(encoding="utf-8-sig", errors="surrogateescape") as file,
    ):
        text = file.read(MAX_TEXT_SIZE + 1)
    _refuse_past(MAX_TEXT_SIZE, len(text), path)
    return text


def encode(text: str) -> bytes:
    """The bytes that `read_text` made this text from."""
    return text.encode("utf-8", "surrogateescape")


def legible(text: str) -> str:
    """Text from `read_text` or a path, with a mark for each byte that is not UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def read_bytes(path: str | Path, limit: int) -> bytes:
    """A file's bytes, refused if there are more than `limit`."""
    with _explained("read", path), Path(path).open("rb") as file:
        data = file.read(limit + 1)
    _refuse_past(limit, len(data), path)
    return data


def check_targets(targets: Sequence[Path], inputs: Iterable[Path], what: str) -> None:
    """Refuses to write over an input, which is `what`, or twice to one file."""
    sources = list(filter(os.path.exists, inputs))
    for target in targets:
        if os.path.exists(target) and any(map(target.samefile, sources)):  # noqa: PTH110
            raise Error(f"{target} is {what}; choose another name")
    if len(set(map(os.path.realpath, targets))) < len(targets):
        raise Error(f"two of these are the same file: {', '.join(map(str, targets))}")


def write_whole(path: str | Path, data: bytes | str) -> None:
    """Write a file completely, or leave what was there untouched."""
    with writing_whole(path) as file:
        file.write(encode(data) if isinstance(data, str) else data)


@contextmanager
def writing_whole(path: str | Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only if the block ends well."""
    with _explained("write", path):
        if Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as file:  # a device or a pipe must not be replaced
                yield file
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("wb") as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
