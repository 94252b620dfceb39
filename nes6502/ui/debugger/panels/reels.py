"""The reels of a slot machine, as its description lays them out."""

from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.probes.reels import Face, ReelView
from nes6502.program.description import Icon
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.panels.looking import (
    Latest,
    canvas_area,
    character_width,
    fitted,
    hover_note,
    name_of,
    version,
)
from nes6502.ui.debugger.panels.reel_odds import ReelOdds
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import packed, text
from nes6502.video import display
from romkit.errors import Error

_NO_REELS = (
    "This program has no reels to show.\n\nIf it is a slot machine, give it a description"
    " (.toml) whose [reels] table names the bytes that hold each reel's state and position."
)
_HINT = "Click a state to stop or start its reel, or an icon to turn the reel to it."
_ABOUT_ODDS = (
    "The mean over every stop. It is found again after a reload, or a change to ROM or a strip."
)
_SMALLEST_CELL, _LARGEST_CELL = 22, 68  # In points.
_MOST_PIPS = 6

_TEXT, _FAINT, _ACCENT = packed(widgets.TEXT), packed(widgets.FAINT), packed(widgets.ACCENT)
_GREEN, _RED, _RAISED = packed(widgets.GREEN), packed(widgets.RED), packed(widgets.RAISED)
_DIMMED = packed(widgets.TEXT, 0.6)

Point = tuple[float, float]
Atlas = dict[int, tuple[Point, Point, Point]]  # By icon value: texture corners, and proportions.


@dataclass(frozen=True)
class _Reel:
    state: int
    counter: int | None
    position: int
    strip: list[Face]

    @property
    def showing(self) -> int:
        return self.position % len(self.strip)

    def changes_since(self, before: "_Reel") -> str:
        changes = []
        if bool(self.state) != bool(before.state):
            changes.append("started" if self.state else "stopped")
        if self.counter != before.counter:
            changes.append(f"count {before.counter} to {self.counter}")
        if self.position != before.position:
            changes.append(f"now {self.strip[self.showing].name}")
        return ", ".join(changes)


class ReelsPanel:
    title = "Reels"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._look = Latest(self._read)
        self._atlas = Latest(self._upload)
        self._last_seen: list[_Reel] = []
        self._seen_at = (0, 0)  # A frame and a cycle.
        self._news: list[str] = []
        self.odds = ReelOdds()

    def draw(self) -> None:
        debugger = self._session.debugger
        if not debugger.machine.game.description.reels:
            text(_NO_REELS, widgets.FAINT, wrap=True)
            return
        try:
            view, reels, atlas = self._look(key=version(debugger))
        except Error as error:
            text(f"The reels cannot be read: {error}", widgets.RED, wrap=True)
            return
        if odds := self.odds.line():
            letters = imgui.get_content_region_avail().x / character_width()
            text(fitted(odds, letters), widgets.ACCENT if self.odds.has_changed else widgets.TEXT)
            if imgui.is_item_hovered():
                hover_note(f"{odds}\n{_ABOUT_ODDS}")
        room, line = imgui.get_content_region_avail(), imgui.get_text_line_height_with_spacing()
        spacing, scale = imgui.get_style().item_spacing.y, self._session.scale
        positions = view.layout.positions
        tallest = (room.y - line) / len(reels) - line - 2 * spacing
        cell = min(room.x / positions, tallest, _LARGEST_CELL * scale)
        cell = int(max(cell, _SMALLEST_CELL * scale))
        across = max(1, min(positions, int(room.x // cell)))
        self._headings(view, room.x)
        for number, reel in enumerate(reels):
            imgui.push_id(number)
            self._numbers(view, number, reel, room.x)
            pitch = min(room.x / across, 1.5 * cell)
            self._strip(view, number, reel, atlas, (pitch, cell), across)
            imgui.pop_id()
        # Only where there is room: a scroll bar that came and went would move the icons.
        lines = (imgui.get_content_region_avail().y - spacing) // imgui.get_text_line_height()
        letters = max(room.x / character_width(), 1)
        if self._news and not self._session.running and lines >= 1:
            imgui.spacing()
            text("\n".join(fitted(news, letters) for news in self._news[: int(lines)]))
        elif lines > len(_HINT) // letters + 1:
            imgui.spacing()
            text(_HINT, widgets.FAINT, wrap=True)

    def _read(self) -> tuple[ReelView, list[_Reel], Atlas]:
        machine = self._session.debugger.machine
        view = ReelView(machine)
        layout = view.layout
        counters: list[int | None] = [None] * layout.count
        if layout.counter is not None:
            counters = list(machine.mem.read(layout.counter, layout.count))
        numbers = zip(view.states(), counters, view.positions(), strict=True)
        reels = [_Reel(*values, view.strip(reel)) for reel, values in enumerate(numbers)]
        self.odds.follow(machine, [reel.strip for reel in reels], self._session.debugger.edits)
        frame, cycle = self._seen_at
        if machine.cycles < cycle or machine.frame > frame + 1:
            self._last_seen = []  # After a jump, a difference is not something that just happened.
        pairs = enumerate(zip(self._last_seen, reels, strict=False), 1)
        changes = ((number, now.changes_since(before)) for number, (before, now) in pairs)
        self._news = [f"Reel {number}: {change}" for number, change in changes if change]
        self._last_seen, self._seen_at = reels, (machine.frame, machine.cycles)
        video = machine.video()
        drawn = [
            (icon, machine.mem.address(icon.tile)) for icon in layout.icons if icon.tile is not None
        ]
        art = video.patterns.tobytes(), video.palette.tobytes()
        return view, reels, self._atlas(drawn, key=art) if drawn else {}

    def _upload(self, icons: list[tuple[Icon, int]]) -> Atlas:
        """Puts the icons side by side in one texture, so that one batch draws them all."""
        video = self._session.debugger.machine.video()
        side = 8 * max(max(icon.size) for icon, _ in icons)
        across = min(len(icons), 16)
        sheet = np.zeros((side * -(-len(icons) // across), side * across, 3), np.uint8)
        atlas: Atlas = {}
        for index, (icon, first) in enumerate(icons):
            columns, rows = icon.size
            top, left = side * (index // across), side * (index % across)
            bottom, right = top + 8 * rows, left + 8 * columns
            sheet[top:bottom, left:right] = display.tile_rectangle(
                video, first, icon.size, icon.palette
            )
            height, width, _ = sheet.shape
            atlas[int(icon.value)] = (
                (left / width, top / height),
                (right / width, bottom / height),
                (columns / max(icon.size), rows / max(icon.size)),
            )
        self._session.texture("reel icons", sheet)
        return atlas

    def _headings(self, view: ReelView, width: float) -> None:
        layout, corner = view.layout, imgui.get_cursor_screen_pos()
        canvas, column = imgui.get_window_draw_list(), width / 3
        keys = {"state": layout.state, "counter": layout.counter, "position": layout.position}
        for index, (meaning, key) in enumerate(keys.items()):
            if key is not None:
                words = fitted(key if isinstance(key, str) else meaning, column / character_width())
                canvas.add_text((corner.x + index * column, corner.y), _FAINT, words)
        imgui.dummy((width, imgui.get_text_line_height()))

    def _numbers(self, view: ReelView, number: int, reel: _Reel, width: float) -> None:
        """The reel's three bytes, each with what it means."""
        corner, height = imgui.get_cursor_screen_pos(), imgui.get_text_line_height()
        left, top, column = corner.x, corner.y + imgui.get_style().item_spacing.y, width / 3
        mouse = canvas_area("numbers", width, top - corner.y + height)
        if not imgui.is_item_visible():
            return
        pointed = min(2, int(mouse[0] // column)) if mouse else None
        canvas, letter = imgui.get_window_draw_list(), character_width()
        room = column / letter - 1

        ink = _GREEN if reel.state else _RED
        words = fitted(f"{reel.state} {'spinning' if reel.state else 'stopped'}", room - 1)
        fill = (ink & 0xFFFFFF) | ((0x58 if pointed == 0 else 0x28) << 24)
        end = left + min(column - letter, (max(len(words), 10) + 1) * letter)
        canvas.add_rect_filled((left, top - 1), (end, top + height + 1), fill, height / 4)
        canvas.add_text((left + letter / 2, top), ink, words)

        if reel.counter is not None:
            canvas.add_text((left + column, top), _TEXT, str(reel.counter))
            start = len(str(reel.counter)) + 1
            for pip in range(min(reel.counter, _MOST_PIPS, int(room - start))):
                x = left + column + (start + pip) * letter
                ends = (x, top + height * 0.2), (x + letter * 0.7, top + height * 0.85)
                canvas.add_rect_filled(*ends, _GREEN if reel.state else _FAINT)

        words = fitted(f"{reel.position} {reel.strip[reel.showing].name}", room + 1)
        canvas.add_text((left + 2 * column, top), _ACCENT, words)
        if pointed is not None:
            self._use_number(view, number, reel, pointed)

    def _use_number(self, view: ReelView, number: int, reel: _Reel, column: int) -> None:
        session, layout = self._session, view.layout
        key = (layout.state, layout.counter, layout.position)[column]
        if key is None:
            return
        address = session.debugger.machine.mem.address(key) + number
        meaning = (
            f"is {'spinning' if reel.state else 'stopped'}: 0 means stopped.",
            f"has a count of {reel.counter} left before its next icon.",
            f"is at position {reel.position}, which shows {reel.strip[reel.showing].name}.",
        )[column]
        hint = f"Click to {'stop' if reel.state else 'start'} it. Right-click" if not column else ""
        hover_note(
            f"Reel {number + 1} {meaning}\n{hint or 'Click'} to see ${address:04X}"
            f" {name_of(session.debugger, address)} in memory.",
            (imgui.get_item_rect_min().y, imgui.get_item_rect_max().y),
        )
        if imgui.is_item_clicked(0) and not column:
            session.attempt(lambda: session.debugger.poke(address, 0 if reel.state else 1))
        elif imgui.is_item_clicked(0) or imgui.is_item_clicked(1):
            session.show_memory(Address(address))

    def _strip(
        self, view: ReelView, number: int, reel: _Reel, atlas: Atlas, cell: Point, across: int
    ) -> None:
        corner, (pitch, size) = imgui.get_cursor_screen_pos(), cell
        left, top = corner.x, corner.y
        mouse = canvas_area("strip", pitch * across, size * -(-len(reel.strip) // across))
        if not imgui.is_item_visible():
            return
        canvas, border = imgui.get_window_draw_list(), round(2 * self._session.scale)
        inner, showing = size - 2 * border, reel.showing

        def box(position: int, wide: float = 1, tall: float = 1) -> tuple[Point, Point]:
            x = left + int(pitch * (position % across)) + border + inner * (1 - wide) / 2
            y = top + size * (position // across) + border + inner * (1 - tall) / 2
            return (x, y), (x + inner * wide, y + inner * tall)

        texture = self._session.texture("reel icons") if atlas else None
        for position, icon in enumerate(reel.strip):
            if texture is not None and icon.value in atlas:
                start, end, shape = atlas[icon.value]
                tint = 0xFFFFFFFF if position == showing else _DIMMED
                canvas.add_image(texture, *box(position, *shape), start, end, tint)
            else:
                _name_tag(icon.name, *box(position), _TEXT if position == showing else _FAINT)

        def outline(position: int, ink: int) -> None:
            (x, y), (right, bottom) = box(position)
            half = border / 2
            canvas.add_rect((x - half, y - half), (right + half, bottom + half), ink, half, border)

        outline(showing, _ACCENT)
        if not mouse:
            return
        pointed = int(mouse[1] // size) * across + min(across - 1, int(mouse[0] // pitch))
        if pointed < len(reel.strip):
            outline(pointed, _TEXT)
            hover_note(
                f"Position {pointed}: {reel.strip[pointed].name}\n"
                f"Click to turn reel {number + 1} to it.",
                (imgui.get_item_rect_min().y, imgui.get_item_rect_max().y),
            )
            if imgui.is_item_clicked():
                debugger = self._session.debugger
                self._session.attempt(lambda: debugger.poke(view.position_at + number, pointed))


def _name_tag(name: str, start: Point, end: Point, ink: int) -> None:
    """Stands in for an icon that has no tiles."""
    canvas, letter = imgui.get_window_draw_list(), character_width()
    words = name.removeprefix("$")[: max(1, int((end[0] - start[0]) / letter))]
    x = (start[0] + end[0] - len(words) * letter) / 2
    y = (start[1] + end[1] - imgui.get_text_line_height()) / 2
    canvas.add_rect_filled(start, end, _RAISED)
    canvas.add_text((x, y), ink, words)
