"""Text in the source, text and bytes in the ROM, and the instructions that used an address."""

import os
import warnings
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.debug import Found, SourcePlace
from nes6502.debug.rom_search import MOST_FOUND, keep_table, table_beside
from nes6502.debug.typed_addresses import in_file
from nes6502.errors import capitalized
from nes6502.machine.memory import locate
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.going import address_input, go, go_in_file
from nes6502.ui.debugger.panels.looking import canvas_area, character_width, fitted, visible_rows
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import expression_input, packed, text
from romkit.errors import Error
from romkit.files import legible
from romkit.text_tables import TextTable, table_text

_TEXT, _BLUE, _POINTED = packed(widgets.TEXT), packed(widgets.BLUE), packed(widgets.HOVERED, 0.6)
_HINT = (
    "Find text in the source and in comments, text or bytes in the ROM, or the instructions that"
    " used an address."
)
_WAYS = {  # For each, how the ROM is searched, and the hint in the field.
    "Source": ("", "text (Ctrl+F)"),
    "ROM text": ("text", "by the .tbl file, or ASCII"),
    "ROM bytes": ("bytes", "A9 ?? 8D"),
    "Relative": ("relative", "a word, with no .tbl file"),
}


class _Result(NamedTuple):
    place: SourcePlace | Address | Found
    where: str
    what: str


class FindPanel:
    title = "Find"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._text = self._address = ""
        self._summary, self._results = _HINT, list[_Result]()
        self._widest, self._image = 0, b""
        self._must_focus = False
        self._way = 0
        self._found_table: TextTable | None = None  # By the relative search, at the chosen place.

    @property
    def is_wanted(self) -> bool:
        return self._must_focus or self._session.uses_request is not None

    def ask_for_text(self) -> None:
        self._must_focus = True

    def draw(self) -> None:
        session, mem = self._session, self._session.debugger.machine.mem
        if self._image is not (image := session.debugger.machine.game.image):
            self._image = image
            self._show(_HINT, [])
        if self._must_focus:
            self._must_focus = False
            imgui.set_window_focus()
            imgui.set_keyboard_focus_here()
        hint = list(_WAYS.values())[self._way][1]
        imgui.set_next_item_width(imgui.get_content_region_avail().x * 0.4)
        entered, self._text = expression_input("##text", self._text, str, hint)
        imgui.same_line()
        imgui.set_next_item_width(14 * character_width())
        is_another, self._way = imgui.combo("##way", self._way, list(_WAYS))
        if entered or (is_another and self._text.strip()):
            way = list(_WAYS.values())[self._way][0]
            if way:
                self._find_in_rom(way)
            else:
                self._find_text()
        imgui.same_line()
        imgui.set_next_item_width(-1)
        entered, self._address = address_input(
            session, "##uses", self._address, "uses of an address"
        )
        if entered and self._address.strip():
            go(session, self._address, lambda key: session.show_uses(locate(mem, key)))
        if (address := session.uses_request) is not None:
            session.uses_request = None
            frames = session.debugger.last_frame - session.debugger.first_frame
            session.begin("Replaying", frames, partial(self._find_uses, address))
        if self._found_table:
            self._offer_to_keep(self._found_table)
        text(self._summary, widgets.FAINT, wrap=True)
        if imgui.begin_child("results"):
            self._rows()
        imgui.end_child()

    def _show(self, summary: str, results: list[_Result]) -> None:
        self._summary, self._results, self._found_table = summary, results, None
        self._widest = max((len(each.where) for each in results), default=0)

    def _find_text(self) -> None:
        debugger, wanted = self._session.debugger, widgets.one_line(self._text)
        results = [
            _Result(
                place,
                legible(str(place)),
                widgets.one_line(debugger.source.text(place.path)[place.line - 1]),
            )
            for place in debugger.find_text(self._text)
        ]
        for comment in debugger.names.comments if wanted else ():
            place, words = Address(comment.address, comment.offset), widgets.one_line(comment.text)
            if wanted.casefold() in words.casefold():
                results.append(_Result(place, debugger.machine.describe(place), f"; {words}"))
        self._show(f"{len(results):,} line{'s' * (len(results) != 1)} with {wanted}", results)

    def _find_in_rom(self, way: str) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):  # The summary says if there are more.
                found = self._session.debugger.search_rom(self._text, way)
        except Error as error:
            self._show(capitalized(str(error)), [])
            return
        for each in found[:1]:
            self._session.expect_text(each.table)
        count = f"{len(found):,} place{'s' * (len(found) != 1)}"
        summary = f"The first {count}." if len(found) == MOST_FOUND else f"{count} in the ROM."
        if way == "text" and not found:
            summary += " Few games use ASCII. If there is no .tbl file for this one, try Relative."
        self._show(
            summary,
            [_Result(each, f"file:{each.offset:X}", widgets.one_line(each.text)) for each in found],
        )

    def _offer_to_keep(self, table: TextTable) -> None:
        path = table_beside(self._session.debugger.machine.game)
        if not path:
            return
        if os.path.lexists(path):
            letters = "  ".join(table_text(table).split()[:3])
            text(
                f"{path.name} is there already. To use these, add {letters} and so on.",
                widgets.FAINT,
                True,
            )
            return
        if imgui.small_button("Keep these letters") and self._session.attempt(
            partial(keep_table, path, table)
        ):
            self._session.say(f"They are in {path}. Add the digits and the signs to it by hand.")
        widgets.tooltip(f"Writes {legible(path.name)}, by which ROM text and Memory then go.")
        imgui.same_line()

    def _visit(self, result: _Result) -> None:
        session, place = self._session, result.place
        if isinstance(place, Found):
            way = list(_WAYS.values())[self._way][0]
            if way != "bytes":
                session.show_text(place.table)
            self._found_table = place.table if way == "relative" else None
            go_in_file(
                session,
                in_file(place.offset, session.debugger.machine.game.rom),
                session.show_memory,
            )
        elif isinstance(place, Address) and result.what.startswith(";") and place.offset is None:
            session.show_memory(place)  # A comment on a variable.
        else:
            session.show_code(place)

    def _find_uses(self, address: Address) -> None:
        debugger, results = self._session.debugger, []
        for use in debugger.uses(address):
            counts = ((use.reads, "read"), (use.writes, "write"))
            did = ", ".join(
                f"{count:,} {noun}{'s' * (count > 1)}" for count, noun in counts if count
            )
            when = "-".join(map(str, dict.fromkeys((use.first_frame, use.last_frame))))
            what = f"{use.instruction:16} {did}, frame{'s' * ('-' in when)} {when}"
            results.append(_Result(use._place, debugger.machine.describe(use._place), what))
        count = f"{len(results) or 'No'} instruction{'s' * (len(results) > 1)}"
        self._show(f"{count} used {debugger.machine.describe(address)} in this run.", results)

    def _rows(self) -> None:
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        pitch, letter = (
            imgui.get_text_line_height() + round(2 * self._session.scale),
            character_width(),
        )
        mouse = canvas_area("rows", width, pitch * len(self._results))
        canvas, column = imgui.get_window_draw_list(), min(self._widest, int(width / letter * 0.4))
        for row in visible_rows(corner.y, pitch, len(self._results)):
            (_, where, what), y = self._results[row], corner.y + row * pitch
            if mouse and row == mouse[1] // pitch:
                canvas.add_rect_filled((corner.x, y), (corner.x + width, y + pitch), _POINTED)
                if imgui.is_item_clicked():
                    self._visit(self._results[row])
            canvas.add_text((corner.x, y), _BLUE, fitted(where, column))
            left = corner.x + (column + 2) * letter
            canvas.add_text((left, y), _TEXT, fitted(what, width / letter - column - 2))
