"""A cycle-accurate NES 6502 emulator. The names in `__all__` are its public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nes6502.errors import JamError, NotModelledWarning, TimeLimitError
from romkit.errors import Error

if TYPE_CHECKING:
    from nes6502.console import State
    from nes6502.loading import flat, load
    from nes6502.machine import CallResult, Machine

__version__ = "0.1.0"
__all__ = [
    "CallResult",
    "Error",
    "JamError",
    "Machine",
    "NotModelledWarning",
    "State",
    "TimeLimitError",
    "flat",
    "load",
]

# These need numba, which `--help` and a pytest run without our fixtures must not wait for.
_LAZY = {
    "CallResult": "machine",
    "Machine": "machine",
    "State": "console",
    "flat": "loading",
    "load": "loading",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
