"""The address space as rows of hex, with a chosen byte that the keyboard moves and edits."""

from dataclasses import dataclass, field
from string import hexdigits

from imgui_bundle import imgui

from nes6502.console.addresses import Address, Banks, slot_of
from nes6502.machine import console_of, game_of
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.panels.looking import (
    Latest,
    canvas_area,
    character_width,
    fitted,
    hover_note,
    name_of,
    paced_version,
    visible_rows,
)
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import number_forms, packed

_SIZE = 0x10000
_MARGIN = 5  # Characters before a row's first byte.
_NAME_ROOM = 52  # What the names of sixteen bytes need. With less, a row holds eight.

_TEXT, _FAINT, _ACCENT = packed(widgets.TEXT), packed(widgets.FAINT), packed(widgets.ACCENT)
_ZERO = packed(widgets.FAINT, 0.55)
_LIT, _FROZEN = packed(widgets.ACCENT, 0.2), packed(widgets.CYAN, 0.35)
_BREAKS = packed(widgets.RED, 0.35)
_NAME_INKS = [packed(ink) for ink in (widgets.BLUE, widgets.GREEN, widgets.PURPLE, widgets.ORANGE)]


@dataclass
class _Row:
    """What to draw, placed in characters from the left."""

    words: list[tuple[int, int, str]] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)


class HexGrid:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.chosen = 0
        self._visited = Address(0)  # Its bank shows, even while the program has another there.
        self._across = 8
        self._high_digit = ""
        self._scroll: str | None = None  # "jump" puts the chosen row near the top.
        self._wants_focus = False
        self._before = self._now = b""
        self._seen_at = -1
        self._rows = Latest(self._lay_out)
        self._names = Latest(self._lay_out_names)
        self._compare = Latest(self._remember)

    def go_to(self, address: Address, focus: bool = False) -> None:
        self._choose(address.cpu)
        self._visited, self._scroll, self._wants_focus = address, "jump", focus

    @property
    def _banks(self) -> Banks:
        machine = self._session.debugger.machine
        return game_of(machine).names.banks_showing(self._visited, console_of(machine).memory.banks)

    def place(self, cpu: int) -> Address:
        """What shows at an address: with its bank if that was asked for, and otherwise plain."""
        shown = Address.through(self._banks, cpu)
        is_visited = self._visited.offset is not None and slot_of(cpu) == slot_of(self._visited.cpu)
        is_switched_in = shown == console_of(self._session.debugger.machine).memory.locate(cpu)
        return Address(cpu) if is_switched_in and not is_visited else shown

    def _choose(self, address: int) -> None:
        self.chosen, self._high_digit = min(max(address, 0), _SIZE - 1), ""

    def draw(self, height: float) -> bool:
        """Returns whether a byte was right-clicked."""
        if self._wants_focus:
            imgui.set_next_window_focus()
            self._wants_focus = False
        asked = False
        if imgui.begin_child("bytes", (0, height), 0, imgui.WindowFlags_.no_nav.value):
            asked = self._draw_rows()
        imgui.end_child()
        return asked

    def _draw_rows(self) -> bool:
        debugger, letter = self._session.debugger, character_width()
        pitch = imgui.get_text_line_height() + round(2 * self._session.scale)
        width = imgui.get_content_region_avail().x
        room = int(width / letter)
        spare = room - _MARGIN - _NAME_ROOM * bool(game_of(debugger.machine).names)
        across = 16 if spare >= 3 * 16 else 8 if room - _MARGIN >= 3 * 8 - 1 else 4
        if across != self._across:
            self._across, self._scroll = across, "jump"
        corner = imgui.get_cursor_screen_pos()
        left, top = corner.x, corner.y
        mouse = canvas_area("grid", width, pitch * (_SIZE // across))
        focused = imgui.is_window_focused()
        if focused:
            self._take_keys(int(imgui.get_window_height() // pitch))
        else:
            self._high_digit = ""
        self._follow(pitch)

        rows = visible_rows(top, pitch, _SIZE // across)
        span = range(rows.start * across, rows.stop * across)
        self._compare(key=paced_version(self._session))
        canvas = imgui.get_window_draw_list()

        def box(address: int) -> tuple[tuple[float, float], tuple[float, float]]:
            x = left + (_MARGIN + 3 * (address % across) - 0.4) * letter
            y = top + address // across * pitch
            return (x, y), (x + 2.8 * letter, y + pitch)

        for address, ink in self._marks(span):
            canvas.add_rect_filled(*box(address), ink, 2)
        banks = self._banks
        laid_out = self._rows(span, across, banks, key=paced_version(self._session))
        names = self._names(span, across, room, banks, key=debugger.machine)
        for row, content, labels in zip(rows, laid_out, names, strict=True):
            y = top + row * pitch
            for address in content.changed:
                canvas.add_rect_filled(*box(address), _LIT, 2)
            for column, ink, words in content.words:
                canvas.add_text((left + column * letter, y + 1), ink, words)
            for address, column, ink, words in labels:
                (x, _), (right, bottom) = box(address)
                canvas.add_rect_filled((x + 2, bottom - 2), (right - 2, bottom - 1), ink)
                canvas.add_text((left + column * letter, y + 1), ink, words)

        start, end = box(self.chosen)
        if self._high_digit:
            canvas.add_rect_filled(start, end, packed(widgets.HOVERED), 2)
            canvas.add_text(
                (start[0] + 0.4 * letter, start[1] + 1), _ACCENT, self._high_digit + "_"
            )
        canvas.add_rect(start, end, _ACCENT if focused else _TEXT, 2)

        if not mouse or not 0 <= (column := int((mouse[0] / letter - _MARGIN + 0.5) // 3)) < across:
            return False
        pointed = min(int(mouse[1] // pitch) * across + column, _SIZE - 1)
        hover_note(self._details(pointed))
        if imgui.is_item_clicked(0) or imgui.is_item_clicked(1):
            self._choose(pointed)
        return imgui.is_item_clicked(1)

    def _details(self, address: int) -> str:
        debugger = self._session.debugger
        value = debugger.machine.mem[place := self.place(address)]
        note = f"${address:04X} {name_of(debugger, place)}\n{number_forms(value)}"
        home = console_of(debugger.machine).memory.unmirror(address)
        if self._before[home] != self._now[home] and place.offset is None:
            note += f"\nwas ${self._before[home]:02X}"
        if home != address:
            note += f"\na mirror of ${home:04X}"
        return note + ("\nfrozen" if home in debugger.frozen else "")

    def _marks(self, span: range) -> list[tuple[int, int]]:
        debugger = self._session.debugger
        marks = [(address, _FROZEN) for address in debugger.frozen if address in span]
        for point in debugger.breakpoints:
            is_shown = point._start is None or point._start.is_in(self._banks)
            if point.enabled and point.kind in ("read", "write") and is_shown:
                watched = point.addresses
                shown = range(max(watched.start, span.start), min(watched.stop, span.stop))
                marks += [(address, _BREAKS) for address in shown]
        return marks

    def _remember(self) -> None:
        """Keeps all of memory as it last stood, so that changes out of view are lit too."""
        debugger = self._session.debugger
        memory = console_of(debugger.machine).memory.plain_bytes()
        if memory != self._now or debugger.cycles != self._seen_at:
            self._before, self._now, self._seen_at = self._now or memory, memory, debugger.cycles

    def _lay_out(self, span: range, across: int, banks: Banks) -> list[_Row]:
        machine, rows = self._session.debugger.machine, []
        console = console_of(machine)
        for start in span[::across]:
            values = machine.mem.read(place := Address.through(banks, start), across)
            digits, home = values.hex(" ").upper(), console.memory.unmirror(start)
            row = _Row([(0, _FAINT, f"{start:04X}")])
            before, now = self._before[home : home + across], self._now[home : home + across]
            if before != now and place == console.memory.locate(start):
                row.changed = [start + at for at in range(across) if before[at] != now[at]]
            for address in row.changed:
                at = 3 * (address - start)
                row.words.append((_MARGIN + at, _ACCENT, digits[at : at + 2]))
                digits = f"{digits[:at]}  {digits[at + 2 :]}"
            if 0 in values:
                zeros = " ".join(
                    "00" if digits[at : at + 2] == "00" else "  " for at in range(0, 3 * across, 3)
                )
                row.words.append((_MARGIN, _ZERO, zeros))
            row.words.append((_MARGIN, _TEXT, digits.replace("00", "  ")))
            rows.append(row)
        return rows

    def _lay_out_names(
        self, span: range, across: int, room: int, banks: Banks
    ) -> list[list[tuple[int, int, int, str]]]:
        """Each row's labels: the byte to underline, and the place, ink and text of its name."""
        name_at, rows = game_of(self._session.debugger.machine).names.at, []
        names = {cpu: name_at(Address.through(banks, cpu)) for cpu in span}
        for start in span[::across]:
            named = [address for address in range(start, start + across) if names[address]]
            column, labels = _MARGIN + 3 * across, []
            for index, address in enumerate(named):
                share = max((room - column + 1) // (len(named) - index) - 1, min(room - column, 7))
                fits = column + len(" ".join(names[each] for each in named[index:])) <= room
                words = names[address] if fits else fitted(names[address], share * (share > 3))
                labels.append((address, column, _NAME_INKS[index % len(_NAME_INKS)], words))
                column += len(words) + 1
            rows.append(labels)
        return rows

    def _follow(self, pitch: float) -> None:
        if not self._scroll:
            return
        y, scroll = self.chosen // self._across * pitch, imgui.get_scroll_y()
        height = imgui.get_window_height()
        if self._scroll == "jump" and not scroll <= y <= scroll + height - pitch:
            imgui.set_scroll_y(max(0, y - pitch * (height // pitch // 3)))
        else:
            imgui.set_scroll_y(min(max(scroll, y + pitch - height), y))
        self._scroll = None

    def _take_keys(self, page: int) -> None:
        imgui.set_next_frame_want_capture_keyboard(True)  # Or typing would press the pad too.
        key, across = imgui.Key, self._across
        for pressed, distance in (
            (key.left_arrow, -1),
            (key.right_arrow, 1),
            (key.up_arrow, -across),
            (key.down_arrow, across),
            (key.page_up, -across * page),
            (key.page_down, across * page),
        ):
            if imgui.is_key_pressed(pressed):
                self._choose(self.chosen + distance)
                self._scroll = "follow"
        if imgui.is_key_pressed(key.escape) and not self._high_digit:
            imgui.set_window_focus(None)
        elif imgui.is_key_pressed(key.escape) or imgui.is_key_pressed(key.backspace):
            self._high_digit = ""
        elif self._high_digit and imgui.is_key_pressed(key.enter):
            self._store(self._high_digit)
        for code in imgui.get_io().input_queue_characters:
            if (digit := chr(code)) not in hexdigits:
                continue
            if self._high_digit:
                self._store(self._high_digit + digit)
            else:
                self._high_digit, self._scroll = digit.upper(), "follow"

    def _store(self, digits: str) -> None:
        session = self._session
        stored = session.attempt(
            lambda: session.debugger.poke(self.place(self.chosen), int(digits, 16))
        )
        self._choose(self.chosen + stored)
        self._scroll = "follow"
