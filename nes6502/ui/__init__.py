"""Windows, and the parts that they are made of. Importing this package needs no display."""

from romkit.errors import Error

__all__ = ["NoDisplayError"]


class NoDisplayError(Error):
    """There is no display to open a window on, or it has no usable OpenGL."""
