"""What the panels share: the debugger, whether it runs, the status line and textures."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from nes6502.debug import Debugger, Stop
from nes6502.ui.debugger.guard import explain

if TYPE_CHECKING:
    from nes6502.source_map import SourcePlace
    from nes6502.ui.picture import Picture


class Session:
    def __init__(self, debugger: Debugger, scale: float = 1.0) -> None:
        self.debugger = debugger
        self.scale = scale  # Real pixels to a point. ImGui's sizes are in real pixels.
        self.running = False
        self.speed = 1.0
        self.status = ""
        self.status_is_error = False
        self.cursor: SourcePlace | int | None = None  # The chosen line of source or disassembly.
        # The panel that serves a request clears it.
        self.code_request: int | None = None
        self.memory_request: int | None = None
        self._pictures: dict[str, Picture] = {}

    def pause(self) -> None:
        self.running = False

    def say(self, text: str, is_error: bool = False) -> None:
        """Puts text in the status line."""
        self.status, self.status_is_error = text, is_error

    def attempt(self, action: Callable[[], object]) -> bool:
        """Calls `action`, and says whether it worked. An error or a stop is shown, and pauses."""
        try:
            result = action()
        except Exception as fault:
            self.pause()
            self.say(explain(fault), is_error=True)
            return False
        if isinstance(result, Stop):
            self.say(result.message, is_error=result.reason in ("jam", "limit"))
            if result.reason != "done":
                self.pause()
        return True

    def show_code(self, address: int) -> None:
        self.code_request = address

    def show_memory(self, address: int) -> None:
        self.memory_request = address

    def texture(self, name: str, pixels: NDArray[np.uint8] | None = None) -> imgui.ImTextureRef:
        """What `imgui.image` takes. Given a (height, width, 3) array, it uploads that first."""
        if name not in self._pictures:
            from nes6502.ui.picture import Picture  # It needs OpenGL's libraries.

            self._pictures[name] = Picture()
        picture = self._pictures[name]
        if pixels is not None:
            picture.update(pixels)
        return imgui.ImTextureRef(picture.texture.id)

    def close(self) -> None:
        for picture in self._pictures.values():
            picture.delete()
