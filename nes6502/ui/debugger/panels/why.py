"""Where a value came from, as a tree whose rows lead to their moments."""

from functools import partial

from imgui_bundle import imgui

from nes6502.debug import Source, Step, Trail
from nes6502.debug.timelines import Moment, Timeline
from nes6502.debug.typed_addresses import in_file, read_place
from nes6502.debug.why.asking import MOST_STEPS, register_named
from nes6502.debug.why.trail import USUAL_LIMIT, Part
from nes6502.debug.why.tree import USUAL_ROWS, Row, column_widths, summary_rows, tree_rows
from nes6502.storage.rom_pokes import InFile
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.going import ADDRESS_HELP, go_in_file
from nes6502.ui.debugger.panels.looking import (
    Latest,
    canvas_area,
    character_width,
    paced_version,
    visible_rows,
)
from nes6502.ui.debugger.session import Question, Session
from nes6502.ui.debugger.widgets import packed, text, tooltip
from romkit.files import legible

_HINT = (
    "Follows a value back to the bytes of ROM, the presses and the pokes that made it. Type a name,"
    " an address or a register above, click Why in Memory, or click a pixel of the screen."
)
_TEXT, _FAINT, _LINES = packed(widgets.TEXT), packed(widgets.FAINT), packed(widgets.FAINT, 0.5)
_RESULT, _WHERE, _HEADING = packed(widgets.ORANGE), packed(widgets.BLUE), packed(widgets.ACCENT)
_SOURCE, _LINK = packed(widgets.GREEN), packed(widgets.PURPLE)
_POINTED, _HERE = packed(widgets.HOVERED, 0.6), packed(widgets.ACCENT, 0.2)


class WhyPanel:
    title = "Why"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._typed, self._branches = "", False
        self._question: Question | None = None
        self._trail: Trail | None = None
        self._rows: list[Row] = []
        self._widths = [0] * 4  # Of the columns, in characters.
        self._asked_at, self._limit, self._shows_all = Moment(0), USUAL_LIMIT, False
        self._is_new = False
        self._asked_of: tuple[Timeline, dict[int, int]] | None = None  # The run and the edits.
        self._is_stale = Latest(self._has_changed)

    @property
    def _now(self) -> Moment:
        return self._session.debugger.work.history.present

    def _go_to(self, moment: Moment) -> None:
        self._session.seek(frame=moment.frame)
        if moment.offset:
            self._session.seek(
                cycle=self._session.debugger.cycles + moment.offset - self._now.offset
            )

    def _has_changed(self) -> bool:
        assert self._asked_of
        (then, edits), debugger = self._asked_of, self._session.debugger
        parting = then.parts_from(debugger.work.history.timeline(), minding_edits=False)
        return parting <= then.present or edits != debugger.edits

    @property
    def is_wanted(self) -> bool:
        return self._session.why_request is not None

    def draw(self) -> None:
        session = self._session
        if question := session.why_request:
            session.why_request = None
            self._ask(question, self._now, USUAL_LIMIT, shows_all=False)
        self._header()
        if not self._trail:
            text(_HINT, widgets.FAINT, wrap=True)
            return
        if self._is_stale(key=(paced_version(session), id(self._trail))):
            text("The run or the ROM has changed since you asked.", widgets.ORANGE)
            widgets.same_line_if_room("Ask again")
            if imgui.small_button("Ask again") and self._question:
                self._ask(self._question, self._asked_at, self._limit, self._shows_all)
        if imgui.begin_child("trail", (0, 0), 0, imgui.WindowFlags_.horizontal_scrollbar.value):
            self._draw_rows()
        imgui.end_child()

    def _header(self) -> None:
        session, trail = self._session, self._trail
        imgui.set_next_item_width(
            min(imgui.get_content_region_avail().x * 0.3, 22 * character_width())
        )
        entered, self._typed = widgets.expression_input(
            "##key", self._typed, self._read, "byte or register"
        )
        if not (self._typed or trail):  # or it would hide the answer
            tooltip(f"{ADDRESS_HELP}\nA register is a, x, y, s or p, and a flag is such as p.c.")
        if entered and self._typed.strip():
            session.why_request, self._typed = self._read(self._typed), ""
        widgets.same_line_if_room("Branches  ")
        toggled, self._branches = imgui.checkbox("Branches", self._branches)
        tooltip("Also follows the branches that led to each store, to find why it ran at all.")
        if not (trail and self._question):
            return
        if toggled:
            self._ask(self._question, self._asked_at, USUAL_LIMIT, shows_all=False)
        is_hiding = not self._shows_all and len(trail.steps) > USUAL_ROWS
        if is_hiding or (not trail.complete and self._limit < MOST_STEPS):
            widgets.same_line_if_room(label := "Show all" if is_hiding else "Follow further")
            if clicked := imgui.button(label):
                limit = self._limit if is_hiding else min(4 * self._limit, MOST_STEPS)
                self._ask(self._question, self._asked_at, limit, shows_all=clicked)
        if self._now != self._asked_at:
            widgets.same_line_if_room("Return")
            if imgui.button("Return"):
                session.attempt(partial(self._go_to, self._asked_at))
            tooltip("Goes to the moment at which you asked.")

    def _read(self, typed: str) -> Question:
        machine = self._session.debugger.machine
        if register_named(machine, typed, "mem"):
            return Question(typed.strip())
        place = read_place(typed, machine)
        return Question(typed if isinstance(place, InFile) else place)

    def _ask(self, question: Question, moment: Moment, limit: int, shows_all: bool) -> None:
        session, debugger = self._session, self._session.debugger

        def answer() -> None:
            if self._now != moment:
                self._go_to(moment)
            if question.pixel:
                trail = debugger.why_pixel(*question.pixel, self._branches, limit)
            else:
                trail = debugger.why(question.key, question.memory, self._branches, limit)
            self._question, self._trail, self._asked_at = question, trail, self._now
            self._asked_of = debugger.work.history.timeline(), debugger.edits
            self._limit, self._shows_all, self._is_new = limit, shows_all, True
            heading, *tree = tree_rows(trail, None if shows_all else USUAL_ROWS)
            summary = summary_rows(trail)
            self._rows = [
                heading,
                *summary,
                *[Row("In full:")] * bool(summary and not trail.parts),
                *tree,
            ]
            self._widths = [width + 2 for width in column_widths(self._rows)]
            session.say(
                "Click a step to go to just before it, or a byte of ROM to see it in Memory."
            )

        session.begin("Following it back", session.frames_behind, answer)

    def _draw_rows(self) -> None:
        letter, canvas = character_width(), imgui.get_window_draw_list()
        pitch = imgui.get_text_line_height() + round(2 * self._session.scale)
        if self._is_new:
            self._is_new = False
            imgui.set_scroll_y(0)
        corner, (first, second, third, _) = imgui.get_cursor_screen_pos(), self._widths
        width = max(imgui.get_content_region_avail().x, sum(self._widths) * letter)
        mouse = canvas_area("rows", width, pitch * len(self._rows))
        for index in visible_rows(corner.y, pitch, len(self._rows)):
            row, top = self._rows[index], corner.y + index * pitch
            is_pointed = bool(mouse and index == mouse[1] // pitch and _meaning(row))
            is_here = isinstance(row.item, Step) and row.item.cycle == self._session.debugger.cycles
            if is_pointed or is_here:
                canvas.add_rect_filled(
                    (corner.x, top), (corner.x + width, top + pitch), _HERE if is_here else _POINTED
                )
            _draw_lines(canvas, row.lines, corner.x, top, letter, pitch)
            for column, ink, words in (
                (len(row.lines), _LINK, row.link),
                (len(row.lines + row.link), _ink_of(row), row.text),
                (first, _RESULT, row.result),
                (first + second, _WHERE, row.where),
                (first + second + third, _FAINT, row.when),
            ):
                if words:
                    canvas.add_text((corner.x + column * letter, top + 1), ink, legible(words))
            if is_pointed:
                tooltip(_meaning(row), (top, top + pitch))
                if imgui.is_item_clicked():
                    self._session.attempt(partial(self._follow, row.item))

    def _follow(self, item: Step | Source | Part | None) -> None:
        session, debugger = self._session, self._session.debugger
        session.pause()
        if isinstance(item, Part):
            self._ask(
                Question(item.address, item.memory), self._asked_at, USUAL_LIMIT, shows_all=False
            )
        elif isinstance(item, Source) and item.offset is not None:
            go_in_file(
                session, in_file(item.offset, debugger.machine.game.rom), session.edit_memory
            )
        elif item and item.cycle is not None:
            session.seek(cycle=item.cycle)
            if isinstance(item, Step):
                session.show_code(item.place)


def _meaning(row: Row) -> str:
    """What a click on it does."""
    if isinstance(item := row.item, Part):
        return "Asks about this byte alone."
    if isinstance(item, Source) and item.offset is not None:
        return "Shows this byte in Memory."
    if isinstance(item, Step):
        return f"Goes to just before this instruction ran, in frame {item.frame:,}."
    return "Goes to that moment." * bool(item and item.cycle is not None)


def _ink_of(row: Row) -> int:
    if isinstance(row.item, Step | Source):
        return _TEXT if isinstance(row.item, Step) else _SOURCE
    return _FAINT if row.lines else _HEADING


def _draw_lines(
    canvas: imgui.ImDrawList, lines: str, left: float, top: float, letter: float, pitch: float
) -> None:
    """As strokes, which meet from row to row as the font's do not."""
    middle = round(top + pitch / 2)
    for column, shape in enumerate(lines):
        x = round(left + (column + 0.5) * letter)
        if shape != " ":
            canvas.add_rect_filled(
                (x, top), (x + 1, middle if shape == "└" else top + pitch), _LINES
            )
        if shape in "├└":
            canvas.add_rect_filled((x, middle), (x + letter, middle + 1), _LINES)
