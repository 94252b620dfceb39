"""What the panels share: the debugger, whether it runs, the status line and textures."""

import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from nes6502.console.addresses import Address
from nes6502.debug import Debugger, Stop
from nes6502.debug.pytest_file import usual_watches
from nes6502.machine.memory import Key
from nes6502.storage.rom_pokes import InFile
from nes6502.ui.debugger.guard import explain
from nes6502.ui.debugger.task import Cancelled, Task
from nes6502.ui.debugger.wide_glyphs import FIRST_WIDE
from romkit.text_tables import TextTable

if TYPE_CHECKING:
    from nes6502.program.source_map import SourcePlace
    from nes6502.ui.debugger.file_dialog import Request
    from nes6502.ui.picture import Picture

_FRAMES_AT_A_GLANCE = 120  # So many are replayed without a pause that anyone would see.


class Question(NamedTuple):
    """For the Why panel."""

    key: Key = 0
    memory: str = "mem"
    pixel: tuple[int, int] | None = None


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
        self.memory_request: Address | InFile | None = None
        self.memory_takes_focus = False
        self.uses_request: Address | None = None
        self.naming_request: tuple[Address, bool] | None = None  # True asks for a comment.
        self.why_request: Question | None = None
        self.assembling_request: Address | None = None
        self.file_request: Request | None = None
        self.outline: tuple[int, int, int, int] | None = None  # For the screen to draw, once.
        self.text_table: TextTable | None = None  # Memory shows text by it, if there is one.
        self.has_wide_text = False  # A table of characters has had some that the fonts lack.
        self.is_in_c = False  # The source on show is C, so steps go by its lines.
        self.watches = usual_watches(debugger.machine)
        self._heading: tuple[int, int] | None = None  # A frame, and the revision that it holds for.
        self.tasks: deque[Task] = deque()
        self._pictures: dict[str, Picture] = {}

    def pause(self) -> None:
        self.running, self._heading = False, None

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
        self.say("")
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

    def seek(self, *, frame: int | None = None, cycle: int | None = None) -> Stop:
        """Only to look, so a button that is latched is let go."""
        self.debugger.work.unlatch()
        return self.debugger.seek(frame=frame, cycle=cycle)

    def go_to(self, frame: int) -> None:
        frames = self.debugger.work.history.frames_to_replay(frame)
        self.begin("Replaying", frames, lambda: self.seek(frame=frame))

    def add_bookmark(self) -> None:
        self.debugger.work.add_bookmark("")
        self.say(
            f"Bookmarked frame {self.debugger.frame:,}. The list is at the timeline's right end."
        )

    def change_input(self, frame: int, change: Callable[[], None]) -> None:
        """Shows the first frame that it changes at once, and then replays the way back to here."""
        debugger, goal = self.debugger, self.heading_for
        self.pause()
        debugger.work.unlatch()
        self.attempt(change)
        if debugger.frame > frame + _FRAMES_AT_A_GLANCE:
            goal = goal or debugger.frame
            self._replay_to(frame + 1)
        self.attempt(debugger.work.arrive)
        self._heading = (min(goal, debugger.last_frame), debugger.revision) if goal else None

    @property
    def heading_for(self) -> int | None:
        """Anything else that is done to the debugger ends the replay."""
        goal, revision = self._heading or (None, None)
        return goal if revision == self.debugger.revision and not self.running else None

    def catch_up(self, seconds: float) -> None:
        debugger, goal, end = self.debugger, self.heading_for, time.perf_counter() + seconds
        while goal and debugger.frame < goal and time.perf_counter() < end:
            before = debugger.frame
            self._replay_to(min(debugger.frame + 30, goal))
            if debugger.frame == before:  # It has jammed.
                break
            self._heading = (goal, debugger.revision) if debugger.frame < goal else None

    def _replay_to(self, frame: int) -> None:
        """The status line stays, unless something goes wrong."""
        status = self.status
        if self.attempt(lambda: self.debugger.seek(frame=frame)) and not self.status:
            self.say(status)

    def show_code(self, place: "SourcePlace | Address") -> None:
        self.code_request = place

    def show_memory(self, address: Address) -> None:
        self.memory_request = address

    def edit_memory(self, address: Address) -> None:
        """Shows it, and has the keyboard type over it."""
        self.memory_request, self.memory_takes_focus = address, True

    def show_uses(self, address: Address) -> None:
        self.uses_request = address

    def ask_for_name(self, address: Address) -> None:
        self.pause()
        self.naming_request = address, False

    def ask_for_comment(self, address: Address) -> None:
        self.pause()
        self.naming_request = address, True

    def ask_for_code(self, address: Address) -> None:
        self.pause()
        self.assembling_request = address

    def expect_text(self, table: TextTable) -> None:
        self.has_wide_text |= max("".join(table.values()), default="") >= FIRST_WIDE

    def show_text(self, table: TextTable) -> None:
        self.text_table = table
        self.expect_text(table)

    def watch(self, expression: str) -> None:
        if expression not in self.watches:
            self.watches.append(expression)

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
