"""Loading the program again, and the bar that says why that did not happen."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from nes6502.debug import CodeMovedError
from nes6502.debug.rebuilding import IfMoved
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.theme import Fonts
from romkit.errors import Error

_MOST_ERROR_LINES = 10


class Reloader:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.error, self._has_moved = "", False

    @property
    def lines(self) -> float:
        """The height of its bar."""
        if not self.error:
            return 0
        return 2.8 if self._has_moved else len(self.error.splitlines()) + 1.5

    def reload(self, if_moved: IfMoved = "refuse") -> None:
        session = self._session
        session.begin(
            "Replaying", session.debugger.frame, partial(self._rebuild, if_moved, session.running)
        )

    def _rebuild(self, if_moved: IfMoved, was_running: bool) -> None:
        session = self._session
        try:
            stop = session.debugger.reload(if_moved)
        except Error as error:
            self.error = "\n".join(str(error).splitlines()[:_MOST_ERROR_LINES])
            self._has_moved = isinstance(error, CodeMovedError)
            session.say("")
        else:
            self.error = ""
            session.say(f"Reloaded, and replayed to frame {session.debugger.frame}. {stop.message}")
        session.running = was_running

    def draw(self, fonts: Fonts) -> None:
        warning = icons.ICON_FA_TRIANGLE_EXCLAMATION
        if self._has_moved:
            widgets.text(
                f"{warning}  In the new program {self.error}. Until you choose, the old one stays.",
                widgets.ORANGE,
            )
            if imgui.button("Keep the place"):
                self.reload("keep")
            widgets.tooltip("The state may lead the new program astray.")
            imgui.same_line()
            if imgui.button("Start from power-on"):
                self.reload("restart")
            widgets.tooltip("The same presses are played, but not those that led to the state.")
            return
        widgets.text(f"{warning}  The new program did not load. The old one stays.", widgets.RED)
        imgui.push_font(fonts.code, 0)
        widgets.text(self.error)
        imgui.pop_font()
