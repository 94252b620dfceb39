"""What goes on inside the play window: frames, keys and drawing."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyglet.window import key

from nes6502.console.pad import BUTTONS
from nes6502.errors import capitalized
from nes6502.ui import keys
from nes6502.ui.clock import FrameClock
from nes6502.ui.devices import KEY_BUTTONS, SHORTCUT_MODIFIERS, Gamepads, Keyboard
from nes6502.ui.live_pad import LivePad
from nes6502.ui.picture import Picture, begin_drawing
from nes6502.ui.play.activity import Activity
from nes6502.ui.play.guide import words_of
from nes6502.ui.play.layout import fit
from nes6502.ui.play.legend import KeyRow, Legend, draw_caption, draw_legend, draw_message
from nes6502.ui.play.lobby import Lobby
from nes6502.ui.play.menu import Menu, draw_menu
from nes6502.ui.play.sheet import BACKGROUND, MARGIN
from nes6502.ui.speaker import Speaker
from nes6502.video.display import HEIGHT, WIDTH
from romkit.commandline import say
from romkit.errors import Error

Content = TypeVar("Content")

_HELD_SPEEDS = {keys.REWIND: 2, keys.FAST: 4}
_MEANINGS = {
    keys.REWIND: "Hold to rewind",
    keys.FAST: "Hold to hurry",
    keys.SAVE: "Quick save",
    keys.LOAD: "Quick load",
    keys.RESET: "Reset",
    keys.FLIP: "Flip the disk",
}
_SECONDS_TO_HURRY = 0.01  # of each tick
_SECONDS_A_MESSAGE, _SECONDS_FOR_NEWS, _SECONDS_A_LETTER = 1.0, 4.0, 0.05


class _Lettering(Generic[Content]):
    """A picture that is made again only when what it says has changed."""

    def __init__(self, make: Callable[[Content, int], NDArray[np.uint8]]) -> None:
        self._make, self.picture = make, Picture()
        self._shown: tuple[Content, int] | None = None

    def draw(self, content: Content, scale: int, left: int, top: int) -> None:
        if (content, scale) != self._shown:
            self._shown = content, scale
            self.picture.update(self._make(content, scale))
        self.picture.draw(left, top)


class PlayView:
    """Joins a lobby to an open window. The methods named `on_…` are pyglet's events."""

    def __init__(self, window: Any, lobby: Lobby, is_paused: bool) -> None:
        self._window, self._lobby, self._is_paused = window, lobby, is_paused
        self.wants_debugger = self._shows_words = False
        self._has_caption = lobby.current.caption is not None
        self._pad, self._held = LivePad(), set[str]()
        self._keyboard, self._gamepads = Keyboard(self._pad), Gamepads(self._pad)
        self._gamepad_count = self._buttons_in_menu = 0
        self._menu: Menu | None = None
        self._message, self._message_ends = "", 0.0
        self._news: list[str] = []  # each waits for the message before it
        self._speaker = Speaker()
        self._speaker.muted = lobby.is_muted
        self._screen = Picture()
        self._legend, self._caption = _Lettering(draw_legend), _Lettering(draw_caption)
        self._label, self._games = _Lettering(draw_message), _Lettering(draw_menu)
        self._clock = FrameClock()
        window.set_minimum_size(WIDTH, HEIGHT)
        window.push_handlers(self._keyboard)
        window.push_handlers(self)

    def close(self) -> None:
        self._speaker.close()
        self._gamepads.close()
        self._screen.delete()
        for lettering in (self._legend, self._caption, self._label, self._games):
            lettering.picture.delete()

    def tick(self) -> float:
        """Runs the frames that are due, draws, and returns the seconds until the next tick."""
        activity, clock = self._lobby.current, self._clock
        clock.region = activity.machine.game.region
        held = next((each for each in activity.held_keys if each in self._held), None)
        clock.speed = activity.speed * _HELD_SPEEDS.get(held or "", 1)
        if self._menu or (self._is_paused and not held):
            clock.speed = 0
        frames = clock.due()
        if self._menu:
            self._follow_pad_in_menu(self._menu)
        elif held == keys.REWIND:
            self._pad.forget_taps()
            self._tell("<< Rewinding" if activity.rewind(frames) else "This is the start", 0.1)
        elif frames:
            with self._speaker.hearing(activity.machine, clock.speed):
                for _ in range(frames):
                    activity.run_frame(self._pad.next_frame())
            self._hurry_through_loading(activity)
        if news := activity.keep_up():
            say(news)
            self._news.append(news)
        if self._news and time.monotonic() >= self._message_ends:
            self._tell(news := self._news.pop(0), _SECONDS_FOR_NEWS + _SECONDS_A_LETTER * len(news))
        if self._gamepad_count < (count := len(self._gamepads.connected)):
            self._tell("Gamepad connected")
        self._gamepad_count = count
        if frames or clock.speed != 1:
            self._window.draw(0)
        return clock.wait()

    def _hurry_through_loading(self, activity: Activity) -> None:
        """Unheard, and with time left to draw."""
        ends = time.monotonic() + _SECONDS_TO_HURRY
        while activity.is_loading and time.monotonic() < ends:
            activity.run_frame(self._pad.next_frame())

    # Keys.

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        if not modifiers & SHORTCUT_MODIFIERS:
            if self._menu:
                self._press_in_menu(self._menu, symbol)
                return True
            self._press(key.symbol_string(symbol))
        return symbol == key.ESCAPE  # pyglet's own handler would close the window

    def _press_in_menu(self, menu: Menu, symbol: int) -> None:
        """Keys bypass the pad, which would merge those that come within one slow tick."""
        if key.symbol_string(symbol) in (keys.QUIT, keys.GAMES):
            self._close_menu()
        elif symbol in KEY_BUTTONS:
            self._steer_menu(menu, BUTTONS[KEY_BUTTONS[symbol]])

    def _press(self, name: str) -> None:
        lobby = self._lobby
        if name in lobby.current.held_keys:
            self._held.add(name)
        elif name in lobby.current.actions:
            self._attempt(lobby.current.actions[name])
        elif name in lobby.offers():
            self._take_offer(name)
        elif name == keys.PAUSE:
            self._is_paused = not self._is_paused
            self._pad.forget_taps()
        elif name == keys.WORDS:
            self._shows_words = not self._shows_words
        elif name == keys.MUTE:
            lobby.is_muted = self._speaker.muted = not lobby.is_muted
        elif name == keys.QUIT:
            self._window.dispatch_event("on_close")

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.discard(name := key.symbol_string(symbol))
        # On release, since the switch can replace the native window and lose a key that is down.
        if name == keys.FULL_SCREEN and not modifiers & SHORTCUT_MODIFIERS:
            self._window.set_fullscreen(not self._window.fullscreen)
            self._window.set_mouse_visible(not self._window.fullscreen)

    def on_deactivate(self) -> None:
        self._held.clear()

    def _attempt(self, action: Callable[[], str | None]) -> None:
        """A save that fails is no reason to end the game."""
        try:
            if message := action():
                self._tell(message)
        except Error as error:
            say(f"warning: {error}")
            self._tell(capitalized(str(error)))

    def _tell(self, message: str, seconds: float | None = None) -> None:
        seconds = seconds or _SECONDS_A_MESSAGE + _SECONDS_A_LETTER * len(message)
        self._message, self._message_ends = message, time.monotonic() + seconds

    def _take_offer(self, name: str) -> None:
        lobby = self._lobby
        if name == keys.DEBUGGER:
            self.wants_debugger = True
            self._window.dispatch_event("on_close")
        elif name == keys.GAMES:
            names = list(lobby.games)
            chosen = names.index(lobby.game_name) if lobby.game_name in names else 0
            self._menu, self._message_ends = Menu(tuple(lobby.games.items()), chosen), 0
            self._pad.forget_taps()
            self._buttons_in_menu = self._pad.next_frame()
        else:
            self._turn(partial(lobby.toggle, name))

    def _follow_pad_in_menu(self, menu: Menu) -> None:
        buttons = self._pad.next_frame()
        pressed, self._buttons_in_menu = buttons & ~self._buttons_in_menu, buttons
        self._steer_menu(menu, pressed)

    def _steer_menu(self, menu: Menu, pressed: int) -> None:
        self._menu = menu = menu.moved_by(pressed)
        if pressed & (BUTTONS["A"] | BUTTONS["Start"]):
            self._close_menu()
            self._turn(partial(self._lobby.turn_to, menu.games[menu.chosen][0]))

    def _close_menu(self) -> None:
        self._menu = None
        self._pad.let_go()  # the press that chose a game is not meant for it

    def _turn(self, turn: Callable[[], None]) -> None:
        self._attempt(turn)
        self._is_paused = self._shows_words = False
        self._window.set_caption(self._lobby.current.window_title)

    # Drawing.

    def on_draw(self) -> None:
        begin_drawing(self._window, BACKGROUND)
        activity = self._lobby.current
        width, height = self._window.get_framebuffer_size()
        layout = fit(width, height, self._has_caption)
        left, top, scale = layout.left, layout.top, layout.scale
        if self._menu:
            self._games.draw(self._menu, scale, left, top)
        else:
            pixels = activity.machine.screen()
            self._screen.update(pixels // 2 if self._is_paused else pixels)
            self._screen.draw(left, top, scale)
        if layout.has_legend:
            self._legend.draw(self._describe(), scale, left + scale * WIDTH, top)
        if self._has_caption and activity.caption:
            self._caption.draw(activity.caption, scale, left, top + scale * HEIGHT)
        message = self._message if time.monotonic() < self._message_ends else ""
        if message := message or ("Paused. Press P to play on." if self._is_resting else ""):
            self._label.draw(message, scale, left + scale * MARGIN, top + scale * MARGIN)

    @property
    def _is_resting(self) -> bool:
        return self._is_paused and not self._menu and not self._held

    def _describe(self) -> Legend:
        activity, speaker = self._lobby.current, self._speaker
        pause = KeyRow(keys.PAUSE, "Resume" if self._is_paused else "Pause", self._is_paused)
        words = words_of(activity.machine.game)
        if words and self._shows_words:
            back = KeyRow(keys.WORDS, "Back to the keys")
            return Legend(activity.title, window_keys=(back, pause), words=words)
        own_keys = (*activity.held_keys, *activity.actions)
        rows = [KeyRow(keys.WORDS, "Explain the words")] if words else []
        rows += [KeyRow(name, _MEANINGS[name], name in self._held) for name in own_keys]
        rows.append(pause)
        if speaker.available:
            rows.append(KeyRow(keys.MUTE, "Unmute" if speaker.muted else "Mute", speaker.muted))
        rows += [KeyRow(keys.FULL_SCREEN, "Full screen"), KeyRow(keys.QUIT, "Quit")]
        return Legend(
            activity.title,
            None if activity.meanings is None else tuple(activity.meanings.items()),
            activity.card(),
            tuple(KeyRow(*offer) for offer in self._lobby.offers().items()),
            tuple(rows),
        )
