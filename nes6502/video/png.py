"""Pictures as PNG files."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from romkit.errors import Error
from romkit.files import read_bytes

_LARGEST_FILE = 16 << 20


def as_png(picture: NDArray[np.uint8]) -> bytes:
    Image.fromarray(picture).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def read_png(path: Path) -> NDArray[np.uint8]:
    data = read_bytes(path, _LARGEST_FILE)
    try:
        return np.asarray(Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGB"))
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise Error(f"{path} is not a PNG picture that can be read") from None
