"""Windows, and the parts that they are made of. Importing this package needs no display."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from romkit.errors import Error

__all__ = ["NoDisplayError"]


class NoDisplayError(Error):
    """There is no display to open a window on, or it has no usable OpenGL."""


@contextmanager
def copying_warnings() -> Iterator[list[str]]:
    """For a window to show, since nobody watches the terminal behind it."""
    copies, show = list[str](), warnings.showwarning

    def copy(message: Warning | str, category: type[Warning], *more: Any, **named: Any) -> None:
        if issubclass(category, UserWarning):  # about the program, and not about this computer
            copies.append(str(message))
        show(message, category, *more, **named)

    warnings.showwarning = copy
    try:
        yield copies
    finally:
        warnings.showwarning = show
