"""The input editor: a row for each frame, and a column for each button."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from nes6502.console.pad import BUTTONS
from nes6502.errors import count_of_frames
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.file_dialog import exporting_a_movie
from nes6502.ui.debugger.panels.looking import (
    Latest,
    canvas_area,
    character_width,
    fitted,
    paced_version,
    visible_rows,
)
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import expression_input, packed
from romkit.errors import Error

_FACES = {
    "A": "A",
    "B": "B",
    "Select": "s",
    "Start": "S",
    "Up": icons.ICON_FA_CARET_UP,
    "Down": icons.ICON_FA_CARET_DOWN,
    "Left": icons.ICON_FA_CARET_LEFT,
    "Right": icons.ICON_FA_CARET_RIGHT,
}
_NUMBER_END, _LAG_START, _PADS_START, _CELL, _GAP = 9, 10, 14, 3, 2  # In characters.
_SPARE_ROWS = 120  # After the end, to paint in.
_MOST_FRAMES_FOR_LAG = 600  # To replay, in order to mark the rows that show.
_HELP = (
    "Click or drag in a column to press or release its button. Click a frame's number to go there;"
    " drag or Shift+click to choose several. A red row is a lag frame: the game reads no pad in it."
)


class _Column(NamedTuple):
    pad: int
    button: str
    left: int  # In characters.


class _Stroke(NamedTuple):
    """A drag of the mouse. Without a column, it chooses rows."""

    column: _Column | None
    presses: bool = False


_COLUMNS = [
    _Column(pad, button, _PADS_START + pad * (len(_FACES) * _CELL + _GAP) + index * _CELL)
    for pad in (0, 1)
    for index, button in enumerate(_FACES)
]


class InputPanel:
    title = "Input"

    def __init__(self, session: Session) -> None:
        self._session, self._debugger = session, session.debugger
        self._typed = ""
        self._anchor = self._pointed = session.debugger.frame  # The ends of the chosen rows.
        self._followed: int | None = None
        self._reveal: int | None = None
        self._stroke: _Stroke | None = None
        self._painted = 0  # The stroke's last row.
        self._lags, self._notes = Latest(self._find_lags), Latest(self._find_notes)

    @property
    def _chosen(self) -> range:
        return range(min(self._anchor, self._pointed), max(self._anchor, self._pointed) + 1)

    def draw(self) -> None:
        frame = self._session.heading_for or self._debugger.frame
        if frame != self._followed and not self._stroke:
            self._followed = self._reveal = frame
            if frame not in (self._anchor, self._pointed):
                self._anchor = self._pointed = frame
        self._header()
        letter = character_width()
        self._headings(letter)
        if imgui.begin_child("frames", (0, 0), 0, imgui.WindowFlags_.no_nav.value):
            self._rows(letter)
        imgui.end_child()

    def _header(self) -> None:
        session, chosen = self._session, self._chosen
        imgui.set_next_item_width(14 * character_width())
        entered, self._typed = expression_input("##frame", self._typed, self._frame, "Go to frame")
        if entered and self._typed.strip():
            self._go_to(self._frame(self._typed))
            self._typed = ""
        count = count_of_frames(len(chosen))
        for label, action, meaning in (
            ("Insert", self._insert, f"Puts {count} with no buttons before frame {chosen[0]:,}."),
            ("Delete", self._delete, f"Takes out {count}, from frame {chosen[0]:,}."),
        ):
            widgets.same_line_if_room(label)
            if imgui.button(label):
                action()
            widgets.tooltip(f"{meaning}\nSo does the {label} key.")
        widgets.same_line_if_room("Export .fm2...")
        if imgui.button("Export .fm2..."):
            session.file_request = exporting_a_movie(self._debugger)
        widgets.same_line_if_room("?")
        widgets.text("?", widgets.FAINT)
        widgets.tooltip(_HELP)

    def _frame(self, text: str) -> int:
        first, last, digits = self._debugger.first_frame, self._debugger.last_frame, text.strip()
        if not (digits := digits.replace(",", "")).isdecimal() or len(digits) > 12:
            raise Error("a frame is a plain number, such as 1200")
        if not first <= int(digits) <= last:
            raise Error(f"this run has frames {first:,} to {last:,}")
        return int(digits)

    def _headings(self, letter: float) -> None:
        corner, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        line = imgui.get_text_line_height()
        mouse = canvas_area("headings", imgui.get_content_region_avail().x, line)
        canvas.add_text((corner.x + 4 * letter, corner.y), packed(widgets.FAINT), "frame")
        for column in _COLUMNS:
            ink = packed(widgets.FAINT if column.pad else widgets.TEXT)
            _centred(_FACES[column.button], corner.x + column.left * letter, corner.y, letter, ink)
        if mouse and (pointed := _column_at(mouse[0] / letter)):
            widgets.tooltip(f"{pointed.button}, on the {('first', 'second')[pointed.pad]} pad")

    def _rows(self, letter: float) -> None:
        session, debugger = self._session, self._debugger
        pitch = imgui.get_text_line_height() + round(2 * session.scale)
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        first = debugger.first_frame
        count = debugger.last_frame - first + _SPARE_ROWS
        canvas_area("roll", width, pitch * count)
        self._scroll(pitch)
        shown = visible_rows(corner.y, pitch, count)
        frames = range(first + shown.start, first + shown.stop)
        if frames:
            mouse = imgui.get_mouse_pos()
            row = min(max(first + int((mouse.y - corner.y) // pitch), frames[0]), frames[-1])
            self._use_mouse(row, _column_at((mouse.x - corner.x) / letter), pitch)
        if imgui.is_window_focused() and not imgui.get_io().want_text_input:
            for key, action in ((imgui.Key.insert, self._insert), (imgui.Key.delete, self._delete)):
                if imgui.is_key_pressed(key):
                    action()
        lags = self._lags(frames, key=(paced_version(session), session.heading_for))
        notes = self._notes(key=(paced_version(session), tuple(debugger.work.archive.bookmarks)))
        for frame in frames:
            top = corner.y + (frame - first) * pitch
            self._row(frame, (corner.x, top, corner.x + width, top + pitch), letter, frame in lags)
            if note := notes.get(frame):
                left = (_COLUMNS[-1].left + _CELL + 1) * letter
                words = fitted(note, (width - left) / letter)
                imgui.get_window_draw_list().add_text(
                    (corner.x + left, top + 1), packed(widgets.PURPLE), words
                )

    def _row(self, frame: int, box: tuple[float, ...], letter: float, lags: bool) -> None:
        debugger, canvas = self._debugger, imgui.get_window_draw_list()
        left, top, right, bottom = box
        is_now, is_spare = frame == debugger.frame, frame >= debugger.last_frame
        for shows, colour, alpha in (
            (lags, widgets.RED, 0.13),
            (frame in self._chosen and not is_now, widgets.BLUE, 0.2),
            (is_now, widgets.ACCENT, 0.22),
        ):
            if shows:
                canvas.add_rect_filled((left, top), (right, bottom), packed(colour, alpha))
        ink = widgets.ACCENT if is_now else widgets.FAINT if is_spare else widgets.TEXT
        number = f"{frame:>{_NUMBER_END},}"
        canvas.add_text((left, top + 1), packed(ink, 0.6 if is_spare and not is_now else 1), number)
        if lags:
            canvas.add_text((left + _LAG_START * letter, top + 1), packed(widgets.RED, 0.8), "lag")
        held = debugger.input(frame)
        is_next = frame == debugger.frame + debugger.mid_frame
        latched = debugger.latched if is_next else held
        blank = packed(widgets.RAISED, 0.25 if is_spare else 0.55)
        for pad, button, column in _COLUMNS:
            x, bit = left + column * letter, BUTTONS[button]
            corners = (x + 1, top + 1), (x + _CELL * letter - 1, bottom - 1)
            canvas.add_rect_filled(*corners, packed(widgets.GREEN) if held[pad] & bit else blank, 3)
            if held[pad] & bit:
                _centred(_FACES[button], x, top + 1, letter, packed(widgets.BACKGROUND))
            if (latched[pad] ^ held[pad]) & bit:
                canvas.add_rect(*corners, packed(widgets.ACCENT), 3)

    def _scroll(self, pitch: float) -> None:
        if self._reveal is not None:
            top, height = (
                (self._reveal - self._debugger.first_frame) * pitch,
                imgui.get_window_height(),
            )
            if not imgui.get_scroll_y() <= top <= imgui.get_scroll_y() + height - pitch:
                imgui.set_scroll_y(max(0, top - pitch * (height // pitch // 2)))
            self._reveal = None

    def _find_lags(self, frames: range) -> set[int]:
        session, debugger = self._session, self._debugger
        if debugger.work.history.frames_to_replay(frames.start) > _MOST_FRAMES_FOR_LAG:
            return set()
        end = min(frames.stop, debugger.frame) if session.running else frames.stop
        return set(debugger.lag_frames(frames.start, end))

    def _find_notes(self) -> dict[int, str]:
        notes = {frame: kind for frame, kind in self._debugger.marks() if kind == "poke"}
        for name, timeline in self._debugger.work.bookmarks_here():
            notes[timeline.present.frame] = f"{icons.ICON_FA_BOOKMARK} {name}"
        return notes

    # Changing.

    def _use_mouse(self, frame: int, column: _Column | None, pitch: float) -> None:
        """The roll is the last item."""
        if imgui.is_item_activated():
            self._session.running, self._painted = False, frame
            held = self._debugger.input(frame)
            self._stroke = _Stroke(
                column, bool(column and not held[column.pad] & BUTTONS[column.button])
            )
            if not column and not imgui.get_io().key_shift:
                self._anchor = frame
        if not (stroke := self._stroke):
            return
        if not imgui.is_item_active():
            self._stroke = None
            if not stroke.column and len(self._chosen) == 1:
                self._go_to(min(frame, self._debugger.last_frame))
            return
        above = imgui.get_window_pos().y - imgui.get_mouse_pos().y
        if above > 0 or above < -imgui.get_window_height():
            imgui.set_scroll_y(imgui.get_scroll_y() + (-pitch if above > 0 else pitch))
        if stroke.column:
            rows = range(min(frame, self._painted), max(frame, self._painted) + 1)
            self._painted = frame
            self._paint(rows, stroke, stroke.column)
        else:
            self._pointed = frame

    def _paint(self, rows: range, stroke: _Stroke, column: _Column) -> None:
        debugger, bit = self._debugger, BUTTONS[column.button]
        wrong = [at for at in rows if bool(debugger.input(at)[column.pad] & bit) != stroke.presses]

        def flip() -> None:
            with debugger.work.as_part_of(stroke):
                for frame in wrong:
                    held = list(debugger.input(frame))
                    held[column.pad] ^= bit
                    debugger.set_input(frame, *held)

        if wrong:
            self._session.say("")
            self._change(wrong[0], flip)

    def _insert(self) -> None:
        first = min(self._chosen[0], self._debugger.last_frame)
        self._session.say(f"Inserted {count_of_frames(len(self._chosen))} at frame {first:,}.")
        self._change(first, partial(self._debugger.insert_frames, first, len(self._chosen)))

    def _delete(self) -> None:
        first, end = self._chosen[0], min(self._chosen.stop, self._debugger.last_frame)
        if first < end:
            self._session.say(f"Deleted {count_of_frames(end - first)} at frame {first:,}.")
            self._change(first, partial(self._debugger.delete_frames, first, end - first))
            self._anchor = self._pointed = first
        else:
            self._session.say("Those frames are past the end of the run.")

    def _change(self, frame: int, change: Callable[[], None]) -> None:
        self._session.change_input(frame, change)
        self._followed = self._session.heading_for or self._debugger.frame

    def _go_to(self, frame: int) -> None:
        self._anchor = self._pointed = self._reveal = frame
        self._session.go_to(frame)


def _column_at(characters: float) -> _Column | None:
    return next((each for each in _COLUMNS if 0 <= characters - each.left < _CELL), None)


def _centred(face: str, left: float, top: float, letter: float, ink: int) -> None:
    x = left + (_CELL * letter - imgui.calc_text_size(face).x) / 2
    imgui.get_window_draw_list().add_text((round(x), top), ink, face)
