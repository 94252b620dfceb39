"""The compiled core on disk. A damaged file is compiled again, and a full disk is a warning."""

import hashlib
import pickle
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching

import romkit.disk_layout
import romkit.log_marks
import romkit.opcodes

_SEAL_SIZE = hashlib.sha256().digest_size


@cache
def fingerprint() -> str:
    """numba notices changes to an entry point's own file only, so this covers the rest."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    modules = romkit.opcodes, romkit.disk_layout, romkit.log_marks
    constants = (Path(str(module.__file__)) for module in modules)
    for path in [*sorted(Path(__file__).parents[1].rglob("*.py")), *constants]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def cache_folder() -> Path:
    root = numba.config.CACHE_DIR or platformdirs.user_cache_dir("nes6502", appauthor=False)
    return Path(root) / f"core-{fingerprint()}"


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """Always our folder. numba's own pass over one that cannot be written, however warm."""

    def get_cache_path(self) -> str:
        return str(cache_folder())

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)


class _SealedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Each file ends with its hash. Damaged machine code would otherwise be loaded and run."""

    def _load_data(self, name: str) -> Any:
        data = Path(self._data_path(name)).read_bytes()
        body, seal = data[:-_SEAL_SIZE], data[-_SEAL_SIZE:]
        return pickle.loads(body) if hashlib.sha256(body).digest() == seal else None

    def _dump(self, value: Any) -> bytes:
        body: bytes = super()._dump(value)
        return body + hashlib.sha256(body).digest()

    def _load_index(self) -> Any:
        try:
            return self._load_data(self._index_name) or {}
        except OSError:
            return {}

    def _save_index(self, overloads: Any) -> None:
        self._save_data(self._index_name, overloads)


class _Results(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class CoreCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Results

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, None)

    def has_been_filled(self) -> bool:
        return bool(self._cache_file._load_index())

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports all that it could compile, which is a third of a start."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except OSError as error:
            warnings.warn(
                f"cannot keep the compiled core in {self.cache_path}: {error.strerror}. Each run"
                " will compile it again; NUMBA_CACHE_DIR names another folder",
                RuntimeWarning,
                stacklevel=1,
            )
