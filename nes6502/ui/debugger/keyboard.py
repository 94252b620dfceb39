"""Decides whether a key is a command, a pad button or text."""

import time
from collections.abc import Iterable
from functools import partial

from imgui_bundle import imgui
from pyglet.window import key

from nes6502.ui.debugger.commands import Command
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.transport import Transport
from nes6502.ui.devices import SHORTCUT_MODIFIERS, Keyboard
from nes6502.ui.keys import PAD_KEYS

_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.05  # Seconds
_OTHER_CHORDS = {"Ctrl+Shift+Z": "Ctrl+Y"}


class DebuggerKeyboard(Keyboard):
    """Push this onto a window's handlers, and call `perform` on each tick."""

    def __init__(self, session: Session, transport: Transport, commands: Iterable[Command]) -> None:
        super().__init__(transport.pad)
        self._session, self._transport = session, transport
        self._commands = {command.keys: command for command in commands}
        self._waiting: list[Command] = []
        self._held: tuple[int, Command] | None = None
        self._repeat_at = 0.0

    def add(self, command: Command) -> None:
        self._commands[command.keys] = command

    def perform(self) -> None:
        """Carries out what has been asked for. It may take long, so no event handler does it."""
        if self._waiting:
            while self._waiting and not self._session.tasks:
                self._waiting.pop(0).action()
            self._repeat_at = time.perf_counter() + _REPEAT_DELAY
        elif self._held and time.perf_counter() >= self._repeat_at:
            self._repeat_at = time.perf_counter() + _REPEAT_INTERVAL
            self._held[1].action()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        name = key.symbol_string(symbol)
        chord = "Ctrl+" * bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))
        chord += "Shift+" * bool(modifiers & key.MOD_SHIFT) + name
        if task := self._session.busy_with:
            if chord in ("ESCAPE", "Ctrl+Q"):
                task.cancel()
                self._waiting, self._held = [], None
            if chord == "ESCAPE":
                return
        if command := self._commands.get(_OTHER_CHORDS.get(chord, chord)):
            if command.yields_to_text and imgui.get_io().want_text_input:
                return
            self._waiting.append(command)
            self._held = (symbol, command) if command.repeats else None
        elif imgui.get_io().want_capture_keyboard or imgui.get_io().want_text_input:
            return
        elif self._session.running:
            super().on_key_press(symbol, modifiers)
        elif not modifiers & SHORTCUT_MODIFIERS:
            for button, names in PAD_KEYS.items():
                if name in names:
                    self._waiting.append(
                        Command(button, name, partial(self._transport.toggle_latch, button))
                    )

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        super().on_key_release(symbol, modifiers)
        if self._held and self._held[0] == symbol:
            self._held = None

    def on_deactivate(self) -> None:
        super().on_deactivate()
        self._held = None
