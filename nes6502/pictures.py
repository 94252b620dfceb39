"""Pictures as PNG files."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from romkit.files import writing_whole


def save_png(path: Path, picture: NDArray[np.uint8]) -> None:
    with writing_whole(path) as file:
        Image.fromarray(picture).save(file, "PNG")
