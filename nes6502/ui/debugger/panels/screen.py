"""The picture, as large as fits."""

import numpy as np
from imgui_bundle import imgui

from nes6502.machine import console_of
from nes6502.ui.debugger.session import Session
from nes6502.video.display import HEIGHT, WIDTH, draw


class ScreenPanel:
    title = "Screen"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._shown: list[bytes] = []

    def refresh(self) -> None:
        """Draws the picture again if video memory has changed."""
        video = console_of(self._session.debugger.machine).video()
        content = [np.asarray(part).tobytes() for part in vars(video).values()]
        if content != self._shown:
            self._shown = content
            self._session.texture("screen", draw(video))

    def draw(self) -> None:
        session = self._session
        self.refresh()
        room, corner = imgui.get_content_region_avail(), imgui.get_cursor_pos()
        zoom = max(min(room.x / WIDTH, room.y / HEIGHT), 0.1)
        width, height = int(WIDTH * zoom), int(HEIGHT * zoom)
        imgui.set_cursor_pos((corner.x + (room.x - width) // 2, corner.y + (room.y - height) // 2))
        imgui.image(session.texture("screen"), (width, height))
