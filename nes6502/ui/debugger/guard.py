"""Keeps a fault in one part of the window from closing it, which would lose the history."""

import traceback
from collections.abc import Callable

from imgui_bundle import imgui

from nes6502.ui.debugger import widgets
from romkit.errors import Error


def explain(fault: Exception) -> str:
    """A line for the window. A fault of our own also goes to the terminal, for a bug report."""
    if isinstance(fault, Error):
        return str(fault)
    traceback.print_exception(fault)
    return f"{type(fault).__name__}: {fault}"


class Guard:
    """Draws a part of the window or, once that has failed, its error."""

    def __init__(self, draw: Callable[[], None]) -> None:
        self._draw = draw
        self.failure = ""

    def draw(self) -> None:
        if self.failure:
            if imgui.button("Try again"):
                self.failure = ""
            imgui.same_line()
            widgets.text(f"This failed, but the run is safe. {self.failure}", widgets.RED, True)
            return
        stacks = imgui.internal.ErrorRecoveryState()
        imgui.internal.error_recovery_store_state(stacks)
        try:
            self._draw()
        except Exception as fault:
            self.failure = explain(fault)
            # Ends the children, popups and styles that were left open.
            imgui.internal.error_recovery_try_to_recover_state(stacks)


def let_imgui_recover() -> None:
    """Has the current context log a misuse and carry on. Its asserts leave it half changed."""
    io = imgui.get_io()
    io.config_error_recovery_enable_assert = io.config_error_recovery_enable_tooltip = False
