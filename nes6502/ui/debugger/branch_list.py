"""The list of branches and bookmarks that opens from the timeline."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from nes6502.debug import Branch
from nes6502.debug.archive import Bookmark
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.panels.looking import Latest
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import packed

_POPUP = "branches and bookmarks"
_WIDTH = 470  # In points.
_NO_BRANCHES = (
    "None yet. A press or a poke in the past starts one, and the old future is kept here."
)
_NO_BOOKMARKS = "None yet. Ctrl+B marks the moment where you stand."
_LONGEST_NAME = 200


class BranchList:
    def __init__(self, session: Session) -> None:
        self._session, self._work = session, session.debugger.work
        self._branches = Latest(lambda: session.debugger.branches)
        self._to_forget: object = None

    @property
    def branches(self) -> list[Branch]:
        # Play changes the history on every frame, but not where the others part from it.
        changes = None if self._session.running else self._work.history.rewrites
        return self._branches(key=(tuple(self._work.archive.branches), self._work.history, changes))

    @property
    def label(self) -> str:
        archive = self._work.archive
        branches = f"{icons.ICON_FA_CODE_BRANCH} {len(archive.branches)}"
        return f"{branches}   {icons.ICON_FA_BOOKMARK} {len(archive.bookmarks)}"

    def draw(self) -> None:
        if imgui.button(f"{self.label}###branches"):
            self._session.pause()
            self._to_forget = None
            imgui.open_popup(_POPUP)
        widgets.tooltip("Branches and bookmarks")
        room, corner = imgui.get_main_viewport().size, imgui.get_item_rect_min()
        width = min(_WIDTH * self._session.scale, room.x)
        imgui.set_next_window_pos((imgui.get_item_rect_max().x, corner.y - 4), 0, (1, 1))
        imgui.set_next_window_size_constraints((width, 0), (width, corner.y * 0.8))
        if imgui.begin_popup(_POPUP):
            widgets.close_on_escape()
            self._list_branches()
            self._list_bookmarks()
            imgui.end_popup()

    def _list_branches(self) -> None:
        session, debugger, branches = self._session, self._session.debugger, self.branches
        imgui.separator_text("Branches")
        if not branches:
            widgets.text(_NO_BRANCHES, widgets.FAINT, wrap=True)
            return
        longest = max(debugger.last_frame, *(each.last_frame for each in branches), 1)
        widgets.text(f"This one: to frame {debugger.last_frame:,}", widgets.ACCENT)
        self._bar(0, debugger.last_frame / longest, widgets.ACCENT)
        for index, branch in enumerate(reversed(branches)):
            imgui.push_id(index)
            imgui.set_next_item_allow_overlap()
            if widgets.choice(describe(branch)):
                go = partial(debugger.go_to_branch, branch)
                session.begin("Replaying", branch.timeline.present.frame, go)
            if self._asks_to_forget(branch.timeline):
                self._work.archive.branches.remove(branch.timeline)
            self._bar((branch.parts_at or 0) / longest, branch.last_frame / longest, widgets.BLUE)
            imgui.pop_id()

    def _bar(self, parts_at: float, end: float, colour: imgui.ImVec4) -> None:
        """Both are shares of the width. What it has in common with this history is grey."""
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        height, canvas = 4 * self._session.scale, imgui.get_window_draw_list()
        for first, last, ink in ((0, parts_at, widgets.HOVERED), (parts_at, end, colour)):
            right = corner.x + max(last * width, first * width + 2)
            corners = (corner.x + first * width, corner.y), (right, corner.y + height)
            canvas.add_rect_filled(*corners, packed(ink), height / 2)
        imgui.dummy((width, 2 * height))

    def _asks_to_forget(self, what: object) -> bool:
        """It cannot be undone, so it takes two clicks."""
        is_sure = self._to_forget is what
        label = "Forget it" if is_sure else icons.ICON_FA_XMARK
        width = imgui.calc_text_size(label).x + 2 * imgui.get_style().frame_padding.x
        imgui.same_line()
        imgui.set_cursor_pos_x(
            imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - width
        )
        if clicked := imgui.small_button(f"{label}###forget"):
            self._to_forget = None if is_sure else what
        return clicked and is_sure

    def _list_bookmarks(self) -> None:
        session, bookmarks = self._session, self._work.archive.bookmarks
        imgui.separator_text("Bookmarks")
        for index, bookmark in enumerate(list(bookmarks)):
            imgui.push_id(f"bookmark {index}")
            frame = bookmark.timeline.present.frame
            if imgui.button(f"frame {frame:,}###go to bookmark", (110 * session.scale, 0)):
                session.begin("Replaying", frame, partial(self._work.go_to_bookmark, bookmark))
                imgui.close_current_popup()
            imgui.same_line()
            imgui.set_next_item_width(-75 * session.scale)
            is_changed, name = imgui.input_text_with_hint("##note", "a note", bookmark.name)
            if is_changed:
                bookmarks[index] = Bookmark(name[:_LONGEST_NAME], bookmark.timeline)
            if self._asks_to_forget(bookmark.timeline):
                del bookmarks[index]
            imgui.pop_id()
        if not bookmarks:
            widgets.text(_NO_BOOKMARKS, widgets.FAINT, wrap=True)
        if imgui.button("Bookmark this moment"):
            session.add_bookmark()


def describe(branch: Branch) -> str:
    if branch.parts_at is None:
        start = "a saved state" if branch.timeline.recording.start else "power-on"
        return f"Another run, from {start} to frame {branch.last_frame:,}"
    if branch.is_before_edits:
        return f"The same input, with edits to ROM from another moment, to {branch.last_frame:,}"
    return f"Parts at frame {branch.parts_at:,}, and goes on to {branch.last_frame:,}"
