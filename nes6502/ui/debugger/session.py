"""What the panels share: the debugger, whether it runs, the status line and textures."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from nes6502.console.addresses import Address
from nes6502.debug import Debugger, Stop
from nes6502.ui.debugger.guard import explain
from nes6502.ui.debugger.task import Cancelled, Task

if TYPE_CHECKING:
    from nes6502.program.source_map import SourcePlace
    from nes6502.ui.picture import Picture


class Session:
    def __init__(self, debugger: Debugger, scale: float = 1.0) -> None:
        self.debugger = debugger
        self.scale = scale  # Real pixels to a point. ImGui's sizes are in real pixels.
        self.running = False
        self.speed = 1.0
        self.status = ""
        self.status_is_error = False
        self.cursor: SourcePlace | Address | None = (
            None  # The chosen line of source or disassembly.
        )
        # The panel that serves a request clears it.
        self.code_request: SourcePlace | Address | None = None
        self.memory_request: Address | None = None
        self.uses_request: Address | None = None
        self.naming_request: Address | None = None
        self.outline: tuple[int, int, int, int] | None = None  # For the screen to draw, once.
        self.is_in_c = False  # The source on show is C, so steps go by its lines.
        self.tasks: deque[Task] = deque()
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
        except Cancelled:
            self.say("Stopped.")
            return False
        except Exception as fault:
            self.pause()
            self.say(explain(fault), is_error=True)
            return False
        if isinstance(result, Stop):
            self.say(result.message, is_error=result.reason in ("jam", "limit"))
            if result.reason != "done":
                self.pause()
        return True

    def begin(self, name: str, frames: int, action: Callable[[], object]) -> None:
        """Pauses, and has `action` attempted between draws. It may run up to so many frames."""
        self.pause()
        self.tasks.append(Task(name, frames, lambda: self.attempt(action), self.debugger))

    def finish_tasks(self, seconds: float | None = None) -> bool:
        """False if one is still going after this time."""
        while self.tasks:
            if not self.tasks[0].wait(seconds):
                return False
            self.tasks.popleft()
        return True

    @property
    def busy_with(self) -> Task | None:
        return self.tasks[0] if self.tasks and self.tasks[0].has_started else None

    @property
    def frames_behind(self) -> int:
        return self.debugger.frame - self.debugger.first_frame

    def show_code(self, place: "SourcePlace | Address") -> None:
        self.code_request = place

    def show_memory(self, address: Address) -> None:
        self.memory_request = address

    def show_uses(self, address: Address) -> None:
        self.uses_request = address

    def ask_for_name(self, address: Address) -> None:
        self.pause()
        self.naming_request = address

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
        if task := self.busy_with:
            task.cancel()
            task.wait(None)
        for picture in self._pictures.values():
            picture.delete()
