"""An array of pixels on the graphics card."""

from typing import Any

import numpy as np
import pyglet
from numpy.typing import NDArray
from pyglet import gl


class Picture:
    """An RGB image that is never smoothed. `texture` holds its top row first."""

    def __init__(self) -> None:
        self.texture: Any = None
        self._sprite: Any = None

    def update(self, pixels: NDArray[np.uint8]) -> None:
        """Takes a (height, width, 3) array."""
        height, width, _ = pixels.shape
        if self.texture is None or (self.texture.width, self.texture.height) != (width, height):
            self.delete()
            self.texture = pyglet.image.Texture.create(
                width, height, min_filter=gl.GL_NEAREST, mag_filter=gl.GL_NEAREST
            )
            self._sprite = pyglet.sprite.Sprite(self.texture)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.texture.id)
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, 0, 0, width, height, gl.GL_RGB, gl.GL_UNSIGNED_BYTE,
            pixels.tobytes(),
        )  # fmt: skip

    def draw(self, left: int, top: int, scale: int = 1) -> None:
        """Draws at this place on the canvas that `begin_drawing` set up."""
        self._sprite.update(x=left, y=top, scale=scale)
        self._sprite.draw()

    def delete(self) -> None:
        if self.texture is not None:
            self._sprite.delete()
            self.texture.delete()
            self.texture = self._sprite = None


def begin_drawing(window: Any, background: tuple[int, int, int]) -> None:
    """Clears the window, and has it measured in real pixels from its top left corner."""
    width, height = (max(1, side) for side in window.get_framebuffer_size())
    gl.glViewport(0, 0, width, height)
    window.projection = pyglet.math.Mat4.orthogonal_projection(0, width, height, 0, -1, 1)
    red, green, blue = (channel / 255 for channel in background)
    gl.glClearColor(red, green, blue, 1)
    window.clear()
