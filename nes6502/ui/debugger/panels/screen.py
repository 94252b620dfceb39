"""The picture, as large as fits."""

from imgui_bundle import imgui

from nes6502.display import HEIGHT, WIDTH
from nes6502.ui.debugger.session import Session


class ScreenPanel:
    title = "Screen"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._revision: int | None = None

    def draw(self) -> None:
        session, debugger = self._session, self._session.debugger
        if self._revision != debugger.revision:
            self._revision = debugger.revision
            session.texture("screen", debugger.machine.screen())
        room, corner = imgui.get_content_region_avail(), imgui.get_cursor_pos()
        zoom = max(min(room.x / WIDTH, room.y / HEIGHT), 0.1)
        width, height = int(WIDTH * zoom), int(HEIGHT * zoom)
        imgui.set_cursor_pos((corner.x + (room.x - width) // 2, corner.y + (room.y - height) // 2))
        imgui.image(session.texture("screen"), (width, height))
