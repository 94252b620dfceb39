"""The last instruction, cycle by cycle, as the bus saw it."""

from dataclasses import dataclass

from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.panels.looking import (
    Latest,
    canvas_area,
    character_width,
    fitted,
    hover_note,
    name_of,
    version,
    visible_rows,
)
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import packed, text

_TEXT, _FAINT = packed(widgets.TEXT), packed(widgets.FAINT)
_KINDS = {
    "fetch": (packed(widgets.BLUE), "The CPU fetches a byte of the instruction."),
    "read": (packed(widgets.GREEN), "The CPU reads a byte that it needs."),
    "write": (packed(widgets.RED), "The CPU writes a byte."),
    "dummy read": (
        packed(widgets.PURPLE),
        "The 6502 uses the bus on every cycle.\nWhile it is busy it reads, and ignores the byte.",
    ),
    "dummy write": (
        packed(widgets.ORANGE),
        "While it works out the new value,\nthe 6502 writes the old one back.",
    ),
}
_KIND_WIDTH = max(map(len, _KINDS))


@dataclass(frozen=True)
class _Access:
    cycle: int
    kind: str
    address: int
    value: int


class BusPanel:
    title = "Bus"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._look = Latest(self._read)

    def _read(self) -> tuple[str, list[_Access]]:
        debugger = self._session.debugger
        cycles, accesses = debugger.last_bus_cycles(), []
        for each in cycles:
            kind = "write" if each.is_write else "read"
            kind = f"dummy {kind}" if each.is_dummy else "fetch" if each.is_fetch else kind
            accesses.append(_Access(each.cycle, kind, each.address, each.value))
        fetched = [each.address for each in accesses if each.kind == "fetch"]
        if fetched:
            return debugger.disassemble(fetched[0], before=0, after=1)[0][2], accesses
        return "Interrupt", accesses

    def draw(self) -> None:
        session = self._session
        if session.running:
            text("Pause to see the last instruction, cycle by cycle.", widgets.FAINT, wrap=True)
            return
        instruction, accesses = self._look(key=version(session.debugger))
        if not accesses:
            text("Step once to see an instruction, cycle by cycle.", widgets.FAINT, wrap=True)
            return
        text(instruction, widgets.ACCENT)
        imgui.same_line()
        text(f"took {len(accesses)} cycles", widgets.FAINT)

        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        letter, line = character_width(), imgui.get_text_line_height()
        pitch, digits = line + round(3 * session.scale), len(str(len(accesses)))
        mouse = canvas_area("cycles", width, pitch * len(accesses))
        canvas = imgui.get_window_draw_list()
        kind_left = corner.x + (digits + 1) * letter
        bus_left = kind_left + (_KIND_WIDTH + 1.5) * letter
        name_left = bus_left + 10 * letter
        for row in visible_rows(corner.y, pitch, len(accesses)):
            access, y = accesses[row], corner.y + row * pitch + 1
            ink, is_dummy = _KINDS[access.kind][0], access.kind.startswith("dummy")
            canvas.add_text((corner.x, y), _FAINT, f"{row + 1:>{digits}}")
            badge = (kind_left - letter / 2, y - 1), (bus_left - letter, y + line + 1)
            if is_dummy:
                canvas.add_rect(*badge, ink & 0x80FFFFFF, 3)
            else:
                canvas.add_rect_filled(*badge, ink & 0x30FFFFFF, 3)
            canvas.add_text((kind_left, y), ink, access.kind)
            words = f"${access.address:04X} ${access.value:02X}"
            canvas.add_text((bus_left, y), _FAINT if is_dummy else _TEXT, words)
            name = name_of(session.debugger, access.address)
            room = (corner.x + width - name_left) / letter
            # The end of a long name is what tells one byte from the next.
            name = name[max(0, name.find("@")) :] if len(name) > room else name
            canvas.add_text((name_left, y), _FAINT, fitted(name[::-1], room)[::-1])
        if mouse:
            self._use(accesses[min(int(mouse[1] // pitch), len(accesses) - 1)])

    def _use(self, access: _Access) -> None:
        session, is_code = self._session, access.kind == "fetch"
        hover_note(
            f"Cycle {access.cycle:,}: ${access.address:04X}"
            f" {name_of(session.debugger, access.address)}\n{_KINDS[access.kind][1]}\n"
            f"Click to see {'the code' if is_code else 'it in memory'}."
        )
        if imgui.is_item_clicked():
            (session.show_code if is_code else session.show_memory)(Address(access.address))
