"""Comparing the screen with a picture on disk."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nes6502.video.png import as_png, read_png
from romkit.files import FileKind
from romkit.outputs import write_whole

_HIGHLIGHT = (255, 0, 255)


def compare_screen(
    screen: NDArray[np.uint8], path: Path, failure_file: Callable[[str], Path], update: bool
) -> str:
    """What is wrong, or nothing. With `update`, a picture that differs is rewritten instead."""
    expected = read_png(path) if path.exists() else None
    if expected is not None and np.array_equal(expected, screen):
        return ""
    if update:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, as_png(screen), FileKind.PICTURE)
        return ""
    advice = "Run pytest with --nes-update to save the screen there."
    if expected is None:
        return f"{path} does not exist. {advice}"
    if expected.shape != screen.shape:
        return f"{path} is {expected.shape[1]}x{expected.shape[0]}, not 256x240. {advice}"
    differs = (expected != screen).any(axis=2)
    marked = screen // 4
    marked[differs] = _HIGHLIGHT
    picture = failure_file(".png")
    write_whole(picture, as_png(np.hstack([expected, screen, marked])), FileKind.PICTURE)
    rows, columns = np.nonzero(differs)
    return (
        f"{len(rows):,} pixels differ from {path}, between ({columns.min()}, {rows.min()}) and"
        f" ({columns.max()}, {rows.max()}).\nExpected, actual and difference: {picture}\n{advice}"
    )
