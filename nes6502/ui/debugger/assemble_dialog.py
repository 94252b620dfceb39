"""Asks for instructions to put over those at an address."""

from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.guard import explain
from nes6502.ui.debugger.panels.looking import Latest
from nes6502.ui.debugger.session import Session

_TITLE = "Assemble here"
_FLAGS = (
    imgui.InputTextFlags_.enter_returns_true.value
    | imgui.InputTextFlags_.ctrl_enter_for_new_line.value
)


class AssembleDialog:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._text = self._old = ""
        self._preview = Latest(self._try_out)

    def _try_out(self, place: Address, typed: str) -> tuple[str, bool]:
        """What would be written, or else what is wrong."""
        if not typed.strip():
            return (
                "Such as lda #5, with the program's names. Ctrl+Enter starts another line.",
                False,
            )
        try:
            data, padding, covered = self._session.debugger.try_assembling(place, typed)
        except Exception as fault:
            return explain(fault), False
        words = f"{data.hex(' ').upper()} goes over " + (
            f"{covered} lines" if covered > 1 else "it"
        )
        return words + f", with {padding} NOP{'s' * (padding > 1)} to fill the gap" * bool(
            padding
        ), True

    def draw(self) -> None:
        session, debugger, scale = self._session, self._session.debugger, self._session.scale
        if (place := session.assembling_request) is None:
            return
        if not imgui.is_popup_open(_TITLE):
            self._text, self._old = "", debugger.disassemble(place, 0, 1)[0][2]
        if not widgets.begin_dialog(_TITLE, 460 * scale):
            return
        widgets.text(f"{debugger.machine.describe(place)}  {self._old}")
        if not imgui.is_any_item_active() and not imgui.is_any_mouse_down():
            imgui.set_keyboard_focus_here()
        size = -1, 3.5 * imgui.get_text_line_height()
        entered, self._text = imgui.input_text_multiline("##code", self._text, size, _FLAGS)
        words, is_sound = self._preview(place, self._text, key=debugger.revision)
        if (widgets.lit_button("Assemble", widgets.ACCENT) or entered) and is_sound:
            session.assembling_request = None
            if session.attempt(lambda: debugger.assemble(place, self._text)):
                session.say("Assembled. Ctrl+Z takes it back.")
        imgui.same_line()
        if imgui.button("Cancel", (68 * scale, 0)) or imgui.is_key_pressed(imgui.Key.escape):
            session.assembling_request = None
        is_wrong = self._text.strip() and not is_sound
        widgets.text(words, widgets.RED if is_wrong else widgets.FAINT, wrap=True)
        if session.assembling_request is None:
            imgui.close_current_popup()
        imgui.end_popup()
