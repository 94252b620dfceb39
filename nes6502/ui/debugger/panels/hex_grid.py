"""A memory as rows of hex, with a chosen byte that the keyboard moves and edits."""

from dataclasses import dataclass, field
from string import hexdigits

from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.storage.rom_pokes import offset_in_file
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.panels.looking import (
    Latest,
    canvas_area,
    character_width,
    fitted,
    fitted_apart,
    hover_note,
    paced_version,
    visible_rows,
)
from nes6502.ui.debugger.panels.spaces import CpuSpace, Space
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import number_forms, one_line, packed
from romkit.text_tables import TextTable

_NAME_ROOM = 52  # What the names of sixteen bytes need. With less, a row holds eight.
_MOST_NAMES = 8
_PART_ROOM = 36  # The same for video memory and sprites.

_TEXT, _FAINT, _ACCENT = packed(widgets.TEXT), packed(widgets.FAINT), packed(widgets.ACCENT)
_ZERO = packed(widgets.FAINT, 0.55)
_LIT, _FROZEN = packed(widgets.ACCENT, 0.2), packed(widgets.CYAN, 0.35)
_BREAKS, _EDITED = packed(widgets.RED, 0.35), packed(widgets.ORANGE, 0.3)
_COMMENT, _CHARACTERS = packed(widgets.CYAN), packed(widgets.GREEN)
_NAME_INKS = [packed(ink) for ink in (widgets.BLUE, widgets.GREEN, widgets.PURPLE, widgets.ORANGE)]


@dataclass
class _Row:
    """What to draw, placed in characters from the left."""

    words: list[tuple[int, int, str]] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)


def _characters(values: bytes, table: TextTable) -> str:
    """One for each byte, so a byte that stands for more shows a mark."""
    texts = (table.get(bytes([value]), ".") for value in values)
    return "".join(each if len(each) == 1 and each.isprintable() else "~" for each in texts)


class HexGrid:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.chosen = 0
        self.cpu = CpuSpace(session.debugger)
        self.space: Space = self.cpu
        self._across = 8
        self._high_digit = ""
        self._scroll: str | None = None  # "jump" puts the chosen row near the top.
        self._wants_focus = False
        self._before = self._now = b""
        self._seen_at = -1
        self._seen_on: object = None
        self._rows = Latest(self._lay_out)
        self._names = Latest(self._lay_out_names)
        self._compare = Latest(self._remember)
        self._edited = Latest(self._find_edits)

    def go_to(self, address: Address, focus: bool = False) -> None:
        self.cpu.visited = address
        self.show(self.cpu, address.cpu, focus)

    def show(self, space: Space, address: int, focus: bool = False) -> None:
        if space is not self.space:
            self.space, self._now = space, b""
        self._choose(address)
        self._scroll, self._wants_focus = "jump", focus

    @property
    def _margin(self) -> int:
        """Characters before a row's first byte."""
        return 5 if self.space.size <= 0x10000 else 6

    def _choose(self, address: int) -> None:
        self.chosen, self._high_digit = min(max(address, 0), self.space.size - 1), ""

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
        space, margin = self.space, self._margin
        has_names = space is self.cpu and bool(debugger.names or any(debugger.names.comments))
        spare = room - margin - (_NAME_ROOM if has_names else _PART_ROOM * (space is not self.cpu))
        table = self._session.text_table
        each = 4 if table else 3  # Characters for a byte.
        across = 16 if spare >= each * 16 else 8 if room - margin >= each * 8 - 1 else 4
        if across != self._across:
            self._across, self._scroll = across, "jump"
        corner = imgui.get_cursor_screen_pos()
        left, top = corner.x, corner.y
        mouse = canvas_area("grid", width, pitch * (space.size // across))
        focused = imgui.is_window_focused()
        if focused:
            self._take_keys(int(imgui.get_window_height() // pitch))
        else:
            self._high_digit = ""
        self._follow(pitch)

        rows = visible_rows(top, pitch, space.size // across)
        span = range(rows.start * across, rows.stop * across)
        self._compare(key=(space, paced_version(self._session)))
        canvas = imgui.get_window_draw_list()

        def box(address: int) -> tuple[tuple[float, float], tuple[float, float]]:
            x = left + (margin + 3 * (address % across) - 0.4) * letter
            y = top + address // across * pitch
            return (x, y), (x + 2.8 * letter, y + pitch)

        shown = space, space.key
        for address in self._edited(span, key=(shown, paced_version(self._session))):
            canvas.add_rect_filled(*box(address), _EDITED, 2)
        for address, ink in self._marks(span):
            canvas.add_rect_filled(*box(address), ink, 2)
        laid_out = self._rows(span, across, table, key=(shown, paced_version(self._session)))
        names = self._names(span, across, room, each * across + bool(table), key=shown)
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

        if not mouse or not 0 <= (column := int((mouse[0] / letter - margin + 0.5) // 3)) < across:
            return False
        pointed = min(int(mouse[1] // pitch) * across + column, space.size - 1)
        hover_note(self._details(pointed), (box(pointed)[0][1], box(pointed)[1][1]))
        if imgui.is_item_clicked(0) or imgui.is_item_clicked(1):
            self._choose(pointed)
        return imgui.is_item_clicked(1)

    def _details(self, address: int) -> str:
        space, home = self.space, self.space.home(address)
        note = f"${address:04X} {space.name_of(address)}\n{number_forms(*space.read(address, 1))}"
        if words := (self._session.text_table or {}).get(space.read(address, 1)):
            note += f"  {words!r}"
        if home is not None and self._before[home] != self._now[home]:
            note += f"\nwas ${self._before[home]:02X}"
        if home not in (None, address):
            note += f"\na mirror of ${home:04X}"
        if space is self.cpu:
            names = self._session.debugger.names.all_at(Address.through(self.cpu.banks, address))
            if len(names) > 1:
                note += "\nnamed " + ", ".join(names[:_MOST_NAMES])
        if (place := space.in_file(address)) and (rom := self._session.debugger.machine.game.rom):
            note += f"\nfile:{offset_in_file(place, rom):X}"
            note += ", edited" * bool(self._find_edits(range(address, address + 1)))
        if comment := space.comment_on(address):
            note += f"\n; {comment}"
        return note + "\nfrozen" * (space is self.cpu and self.cpu.is_frozen(address))

    def _find_edits(self, span: range) -> list[int]:
        rom, edits = self._session.debugger.machine.game.rom, self._session.debugger.edits
        if not (rom and edits):
            return []
        places = ((address, self.space.in_file(address)) for address in span)
        return [address for address, at in places if at and offset_in_file(at, rom) in edits]

    def _marks(self, span: range) -> list[tuple[int, int]]:
        debugger = self._session.debugger
        frozen = (Address.of(each).cpu for each in debugger.frozen if self.space is self.cpu)
        marks = [(cpu, _FROZEN) for cpu in frozen if cpu in span and self.cpu.is_frozen(cpu)]
        for point in debugger.breakpoints:
            is_shown = point._start is None or point._start.is_in(self.cpu.banks)
            is_shown = is_shown and point.memory == self.space.memory
            if point.enabled and point.kind in ("read", "write") and is_shown:
                watched = point.addresses
                shown = range(max(watched.start, span.start), min(watched.stop, span.stop))
                marks += [(address, _BREAKS) for address in shown]
        return marks

    def _remember(self) -> None:
        """Keeps all of memory as it last stood, so that changes out of view are lit too."""
        debugger = self._session.debugger
        memory = self.space.snapshot()
        if self._seen_on is not debugger.machine:  # another build's bytes have not just changed
            self._now, self._seen_on = b"", debugger.machine
        if memory != self._now or debugger.cycles != self._seen_at:
            self._before, self._now, self._seen_at = self._now or memory, memory, debugger.cycles

    def _lay_out(self, span: range, across: int, table: TextTable | None) -> list[_Row]:
        rows, margin = [], self._margin
        for start in span[::across]:
            values = self.space.read(start, across)
            digits, row = values.hex(" ").upper(), _Row([(0, _FAINT, f"{start:0{margin - 1}X}")])
            if (home := self.space.home(start)) is not None:
                before, now = self._before[home : home + across], self._now[home : home + across]
                row.changed = [start + at for at in range(across) if before[at] != now[at]]
            for address in row.changed:
                at = 3 * (address - start)
                row.words.append((margin + at, _ACCENT, digits[at : at + 2]))
                digits = f"{digits[:at]}  {digits[at + 2 :]}"
            if 0 in values:
                zeros = " ".join(
                    "00" if digits[at : at + 2] == "00" else "  " for at in range(0, 3 * across, 3)
                )
                row.words.append((margin, _ZERO, zeros))
            row.words.append((margin, _TEXT, digits.replace("00", "  ")))
            if table:
                row.words.append((margin + 3 * across, _CHARACTERS, _characters(values, table)))
            rows.append(row)
        return rows

    def _lay_out_names(
        self, span: range, across: int, room: int, taken: int
    ) -> list[list[tuple[int, int, int, str]]]:
        """Each row's labels: the byte to underline, and the place, ink and text of its name."""
        names, rows = self.space.labels(span), []
        for start in span[::across]:
            named = [address for address in range(start, start + across) if address in names]
            column, labels = self._margin + taken, []
            for index, address in enumerate(named):
                share = max((room - column + 1) // (len(named) - index) - 1, min(room - column, 7))
                fits = column + len(" ".join(names[each] for each in named[index:])) <= room
                words = fitted_apart(
                    names[address], room if fits else share * (share > 3), names.values()
                )
                labels.append((address, column, _NAME_INKS[index % len(_NAME_INKS)], words))
                column += len(words) + 1
            for address in range(start, start + across):
                if comment := self.space.comment_on(address):
                    words = fitted(f"; {one_line(comment)}", room - column)
                    labels.append((address, column, _COMMENT, words))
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
        stored = session.attempt(lambda: self.space.poke(self.chosen, int(digits, 16)))
        self._choose(self.chosen + stored)
        self._scroll = "follow"
