"""The picture, as large as fits."""

from imgui_bundle import imgui

from nes6502.debug.why.asking import pixel_in_words
from nes6502.ui.debugger.panels.looking import Latest, version
from nes6502.ui.debugger.session import Question, Session
from nes6502.ui.debugger.widgets import ACCENT, packed, tooltip
from nes6502.video.display import HEIGHT, WIDTH


class ScreenPanel:
    title = "Screen"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._shown = b""
        self._words = Latest(lambda x, y: pixel_in_words(session.debugger.machine, x, y))

    def refresh(self) -> None:
        """What the beam has yet to reach is dim."""
        machine = self._session.debugger.machine
        pixels = machine.screen()
        if not HEIGHT <= machine.scanline < machine.game.region.lines - 1:
            line, dot = machine.scanline, min(machine.dot, WIDTH)
            pixels.reshape(-1, 3)[WIDTH * line + dot if line < HEIGHT else 0 :] //= 4
        if (content := pixels.tobytes()) != self._shown:
            self._shown = content
            self._session.texture("screen", pixels)

    def draw(self) -> None:
        session = self._session
        self.refresh()
        room, corner = imgui.get_content_region_avail(), imgui.get_cursor_pos()
        zoom = max(min(room.x / WIDTH, room.y / HEIGHT), 0.1)
        width, height = int(WIDTH * zoom), int(HEIGHT * zoom)
        imgui.set_cursor_pos((corner.x + (room.x - width) // 2, corner.y + (room.y - height) // 2))
        imgui.image(session.texture("screen"), (width, height))
        if imgui.is_item_hovered() and not session.running and session.debugger.machine.game.rom:
            self._point(imgui.get_mouse_pos() - imgui.get_item_rect_min(), zoom)
        if session.outline:
            (x, y, wide, tall), origin = session.outline, imgui.get_item_rect_min()
            start = origin.x + x * zoom - 2, origin.y + y * zoom - 2
            end = start[0] + wide * zoom + 4, start[1] + tall * zoom + 4
            imgui.get_window_draw_list().add_rect(start, end, packed(ACCENT), 0, 2 * session.scale)
            session.outline = None

    def _point(self, mouse: imgui.ImVec2, zoom: float) -> None:
        pixel = min(int(mouse.x / zoom), WIDTH - 1), min(int(mouse.y / zoom), HEIGHT - 1)
        heading, parts = self._words(*pixel, key=version(self._session.debugger))
        tooltip("\n".join([heading, *map(str, parts), "Click to ask why."]))
        if imgui.is_item_clicked():
            self._session.why_request = Question(pixel=pixel)
