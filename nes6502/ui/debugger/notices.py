"""The bar that says what became of the work that was kept, and shows warnings."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from nes6502.debug.keeper import Keeper
from nes6502.debug.work_file import Looks
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.session import Session
from romkit.commandline import say


class Notices:
    def __init__(self, session: Session, keeper: Keeper, warned: list[str]) -> None:
        self._session, self._keeper, self._warned = session, keeper, warned
        self._news: list[str] = []
        self._offers_kept_work = keeper.is_visit and bool(self._edits_off)
        self.height = 0.0  # as it was last drawn

    @property
    def _edits_off(self) -> int:
        return sum(edit.status == "off" for edit in self._session.debugger.work.edits)

    @property
    def shows(self) -> bool:
        return bool(self._news) or self._offers_kept_work

    def keep(self, looks: Looks) -> None:
        self._keeper.keep(looks)
        self._offers_kept_work &= bool(self._edits_off)
        while self._keeper.news:
            self._news.append(self._keeper.news.pop(0))
            say(self._news[-1])
        while self._warned:
            if (text := self._warned.pop(0)) not in self._news:
                self._news.append(text)

    def close(self, looks: Looks | None) -> None:
        self._keeper.close(looks)

    def resume(self) -> None:
        if self._keeper.is_visit and self._keeper.has_history:
            self._session.begin("Replaying", self._keeper.frames, self._keeper.resume)
        else:
            self._session.say("There is no other kept run to go back to.")

    def draw(self) -> None:
        top = imgui.get_cursor_pos_y()
        if imgui.small_button(f"{icons.ICON_FA_XMARK}###dismiss"):
            self._news, self._offers_kept_work = [], False
        imgui.same_line()
        imgui.begin_group()
        for text in self._news:
            widgets.text(text, widgets.ORANGE, wrap=True)
        if self._offers_kept_work:
            self._offer()
        imgui.end_group()
        self.height = imgui.get_item_rect_max().y - imgui.get_window_pos().y - top

    def _offer(self) -> None:
        widgets.text("This is just what you opened, so your kept edits to ROM are off.", wrap=True)
        widgets.same_line_if_room(label := "Turn them on")
        if imgui.small_button(label):
            self._session.attempt(self._session.debugger.work.switch_on)
        if self._keeper.has_history:
            widgets.same_line_if_room(label := "Go back to where you left off")
            if imgui.small_button(label):
                self.resume()
