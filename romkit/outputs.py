"""The one way in which files are written: never over an input, and whole or not at all."""

import errno
import itertools
import os
import re
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

from romkit.errors import Error
from romkit.files import FileKind, encode, explained, noting_reads

# People write these by hand, so their names are refused even where no file has one yet.
_HANDWRITTEN = (FileKind.SOURCE, FileKind.SETTINGS, FileKind.TEXT_TABLE)
# Each is a later moment of the one that it replaces.
_CARRIED_ON = (
    FileKind.STATE,
    FileKind.RECORDING,
    FileKind.DATABASE,
    FileKind.PATCH,
    FileKind.CODE_LOG,
)
_IGNORES_CASE = sys.platform in ("darwin", "win32")
_DRAFT_NAME = re.compile(r"\.romkit-[0-9a-f]{16}\.tmp")


class Outputs:
    """Knows each file that is read within its `with` block, and each that is to be written.

    `claim` every output before the work starts. What is then written goes to drafts, which all
    take their places when the block ends well.
    """

    def __init__(self, inputs: Mapping[Path, FileKind] | None = None) -> None:
        self.inputs = dict(inputs or {})
        self._claims: dict[Path, FileKind] = {}
        self._drafts: dict[Path, _Draft] = {}
        self._noting = noting_reads(self.inputs)

    def __enter__(self) -> Self:
        self._noting.__enter__()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._noting.__exit__(None, None, None)
        try:
            if error is None:
                self.commit()
        finally:
            for path in list(self._drafts):
                self.discard(path)

    def claim(self, path: Path | None, kind: FileKind) -> None:
        """Refuses a name that would destroy something, or that cannot be written."""
        if path is None:
            return
        if _is_stream(path):
            self._claims[path] = kind
            return
        with explained("write", path):
            self._refuse_input(path, kind)
            if other := next((each for each in self._claims if _same_file(each, path)), None):
                raise Error(f"{other} and {path} are the same file; choose another name for one")
            promised = FileKind.promised_by(path)
            if promised not in (kind, FileKind.OTHER) and (
                promised in _HANDWRITTEN or path.exists()
            ):
                raise Error(f"{path} is a name for {promised.noun}; choose another name")
            _Draft(path).remove()
            _clear_dead_drafts(_target(path).parent)
        self._claims[path] = kind

    def keep_old(self, path: Path, is_own_work: Callable[[bytes], object]) -> None:
        """Copies aside what `path` holds, with a warning, if a person seems to have written it."""
        if not path.is_file():
            return
        with explained("read", path):
            old = path.read_bytes()
        if is_own_work(old):
            names = (Path(f"{path}.bak{number or ''}") for number in itertools.count())
            copy = next(name for name in names if not name.exists())
            self.claim(copy, FileKind.OTHER)
            self.write(copy, old)
            warnings.warn(f"the old {path} is kept as {copy}", stacklevel=2)

    def is_claimed(self, path: Path) -> bool:
        return any(_same_file(each, path) for each in self._claims)

    def is_input(self, path: Path) -> bool:
        return any(_same_file(each, path) for each in self.inputs)

    def _refuse_input(self, path: Path, kind: FileKind) -> None:
        for read, read_as in self.inputs.items():
            if _same_file(read, path) and not (read_as is kind and kind in _CARRIED_ON):
                raise Error(
                    f"{path} is one of the files to read, and writing would destroy it;"
                    " choose another name"
                )

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        assert path in self._claims, path
        with explained("write", path):
            if not _is_stream(path):
                self.discard(path)
                self._drafts[path] = _Draft(path)
            with self._drafts[path].open() if path in self._drafts else path.open("wb") as file:
                yield file

    def write(self, path: Path, data: bytes | str) -> None:
        with self.open(path) as file:
            file.write(encode(data) if isinstance(data, str) else data)

    def discard(self, path: Path | None) -> None:
        if path in self._drafts:
            self._drafts.pop(path).remove()

    def commit(self) -> None:
        """Puts every draft in its place or, if one cannot go, none."""
        for path in self._drafts:
            self._refuse_input(path, self._claims[path])
        with ExitStack() as spares, ExitStack() as undo:
            for count, (path, draft) in enumerate(self._drafts.items(), 1):
                with explained("write", path):
                    target = _target(path)
                    if not target.exists():
                        undo.callback(target.unlink, missing_ok=True)
                    elif count < len(self._drafts):
                        spare = _Draft(path)
                        spares.callback(spare.remove)
                        spare.copy(target)
                        undo.callback(spare.replace, target)
                    draft.replace(target)
            undo.pop_all()
        self._drafts.clear()


def write_whole(
    path: str | Path,
    data: bytes | str,
    kind: FileKind = FileKind.OTHER,
    inputs: Mapping[Path, FileKind] | None = None,
) -> None:
    """For work that has only one output."""
    with Outputs(inputs) as outputs:
        outputs.claim(Path(path), kind)
        outputs.write(Path(path), data)


def _is_stream(path: Path) -> bool:
    """A device or a pipe is written as it is: it must not be replaced."""
    return os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _same_file(one: Path, other: Path) -> bool:
    if all(map(os.path.exists, (one, other))):
        return one.samefile(other)
    first, second = map(os.path.realpath, (one, other))
    return first.casefold() == second.casefold() if _IGNORES_CASE else first == second


class _Draft:
    """A hidden file beside the one that `path` leads to, held open to show that it is in use."""

    def __init__(self, path: Path) -> None:
        target = _target(path)
        if target.is_dir():
            raise IsADirectoryError
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        while True:
            self._path = target.with_name(f".romkit-{os.urandom(8).hex()}.tmp")
            self._held = self._path.open("xb")
            with suppress(OSError):  # where nothing can be locked, nothing is cleared either
                _lock(self._held, as_writer=True)
            if self._path.exists():  # or else it was cleared just before it was locked
                break
            self._held.close()
        if target.exists():
            shutil.copymode(target, self._path)

    def open(self) -> BinaryIO:
        # On a Windows share, the lock would keep out a file that was opened afresh.
        return os.fdopen(os.dup(self._held.fileno()), "wb")

    def copy(self, source: Path) -> None:
        with source.open("rb") as old, self.open() as new:
            shutil.copyfileobj(old, new)
        shutil.copystat(source, self._path)

    def replace(self, target: Path) -> None:
        """The bytes reach the disk before the name, so a power cut leaves one file or the other."""
        try:
            os.fsync(self._held.fileno())
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some file systems have none
                raise
        with self._held:
            if sys.platform == "win32":  # which renames no open file
                self._held.close()
            self._path.replace(target)

    def remove(self) -> None:
        self._held.close()
        self._path.unlink(missing_ok=True)


def _lock(draft: BinaryIO, as_writer: bool) -> None:
    """Windows needs none, for it deletes no file that is open."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(draft, fcntl.LOCK_EX if as_writer else fcntl.LOCK_SH | fcntl.LOCK_NB)


def _clear_dead_drafts(folder: Path) -> None:
    """Those of writers that were killed."""
    with suppress(OSError):
        for name in filter(_DRAFT_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208 (faster)
            with suppress(OSError), (folder / name).open("rb") as draft:
                _lock(draft, as_writer=False)
                if sys.platform == "win32":
                    draft.close()
                (folder / name).unlink()
