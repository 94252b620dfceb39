"""What goes on inside the play window: frames, keys and drawing."""

from typing import Any

from pyglet.window import key

from nes6502.machine import Machine, console_of, game_of
from nes6502.ui import keys
from nes6502.ui.clock import FrameClock
from nes6502.ui.devices import SHORTCUT_MODIFIERS, Gamepads, Keyboard
from nes6502.ui.layout import fit
from nes6502.ui.legend import BACKGROUND, Legend, draw_caption, draw_legend
from nes6502.ui.live_pad import LivePad
from nes6502.ui.picture import Picture, begin_drawing
from nes6502.ui.player import Player, Recorder
from nes6502.ui.speaker import Speaker
from nes6502.video.display import HEIGHT, WIDTH


class PlayView:
    """Joins a machine to an open window. The methods named `on_…` are pyglet's events."""

    def __init__(
        self, window: Any, machine: Machine, player: Player | None, recorder: Recorder | None
    ) -> None:
        self._window, self._machine, self._player = window, machine, player
        self._recorder = recorder
        self._console = console_of(machine)
        self._game = game_of(machine)
        self._paused = False
        self._pad = LivePad()
        self._keyboard = Keyboard(self._pad)
        self._gamepads = Gamepads(self._pad)
        self._speaker = Speaker()
        self._screen, self._legend, self._caption = Picture(), Picture(), Picture()
        self._legend_shown: tuple[Legend, int] | None = None
        self._caption_shown: tuple[str, int] | None = None
        self._clock = FrameClock()
        window.set_minimum_size(WIDTH, HEIGHT)
        window.push_handlers(self._keyboard)
        window.push_handlers(self)

    def close(self) -> None:
        self._speaker.close()
        self._gamepads.close()
        for picture in (self._screen, self._legend, self._caption):
            picture.delete()

    def tick(self) -> float:
        """Runs the frames that are due, draws, and returns the seconds until the next tick."""
        speed = 1.0 if self._player is None else self._player.speed
        self._clock.speed = 0 if self._paused else speed
        frames = self._clock.due()
        for _ in range(frames):
            self._run_frame()
        if frames or self._clock.speed != 1:
            self._window.draw(0)
        return self._clock.wait()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if modifiers & SHORTCUT_MODIFIERS:
            return
        match key.symbol_string(symbol):
            case keys.PAUSE:
                self._paused = not self._paused
                self._pad.forget_taps()
                self._speaker.hush()
            case keys.RESET:
                (self._recorder or self._machine).reset()
            case keys.MUTE:
                self._speaker.muted = not self._speaker.muted
            case keys.QUIT:
                self._window.dispatch_event("on_close")

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        # On release, since the switch can replace the native window and lose a key that is down.
        if key.symbol_string(symbol) == keys.FULL_SCREEN and not modifiers & SHORTCUT_MODIFIERS:
            self._window.set_fullscreen(not self._window.fullscreen)
            self._window.set_mouse_visible(not self._window.fullscreen)

    def on_draw(self) -> None:
        begin_drawing(self._window, BACKGROUND)
        width, height = self._window.get_framebuffer_size()
        layout = fit(width, height, has_caption=self._player is not None)
        left, top, scale = layout.left, layout.top, layout.scale

        pixels = self._machine.screen()
        self._screen.update(pixels // 2 if self._paused else pixels)
        self._screen.draw(left, top, scale)

        if layout.has_legend:
            legend = (self._describe(), scale)
            if legend != self._legend_shown:
                self._legend_shown = legend
                self._legend.update(draw_legend(*legend))
            self._legend.draw(left + scale * WIDTH, top)

        if self._player is not None:
            caption = (self._player.caption, scale)
            if caption != self._caption_shown:
                self._caption_shown = caption
                self._caption.update(draw_caption(*caption))
            self._caption.draw(left, top + scale * HEIGHT)

    def _run_frame(self) -> None:
        pad = self._pad.next_frame()
        if player := self._player or self._recorder:
            player.run_frame(self._machine, pad)
        else:
            self._machine.run_frames(1, hold=pad)
        self._speaker.play(self._console.tones())

    def _describe(self) -> Legend:
        return Legend(
            self._game.title,
            tuple(self._game.keys.items()),
            paused=self._paused,
            muted=self._speaker.muted,
            has_sound=self._speaker.available,
            has_gamepad=bool(self._gamepads.connected),
        )
