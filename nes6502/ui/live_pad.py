"""Turns presses, which come at any time, into one state of the pad for each frame."""

from collections import deque
from collections.abc import Hashable, Iterable

from nes6502.console.pad import BUTTONS

# More than a hand can tap within a frame. It bounds how far a button can lag in slow motion.
_MOST_CHANGES_WAITING = 16


class LivePad:
    """The pad that a person holds, through any number of keys and gamepads.

    Every press lasts at least a frame, with at least a frame between two presses of one button.
    So a game sees each tap, however short, and however close to the one before.
    """

    def __init__(self) -> None:
        self._held: dict[Hashable, frozenset[str]] = {}
        self._changes: dict[str, deque[bool]] = {button: deque() for button in BUTTONS}
        self._down = dict.fromkeys(BUTTONS, False)

    def hold(self, source: Hashable, buttons: Iterable[str] = ()) -> None:
        """Says which buttons `source`, such as a key, now holds. Saying it twice does nothing."""
        before, now = self._held.pop(source, frozenset()), frozenset(buttons)
        if now:
            self._held[source] = now
        for button in now - before:
            # Rolling from one of a button's keys to another makes two presses.
            self._change(button, False)
            self._change(button, True)
        for button in before - now:
            self._change(button, self._is_held(button))

    def next_frame(self) -> int:
        """The buttons that are down for the next frame, as a mask."""
        for button, changes in self._changes.items():
            if changes:
                self._down[button] = changes.popleft()
        return sum(BUTTONS[button] for button, down in self._down.items() if down)

    def forget_taps(self) -> None:
        """Drops the taps that no frame has seen, such as those made during a pause."""
        for button, changes in self._changes.items():
            changes.clear()
            self._down[button] = self._is_held(button)

    def let_go(self) -> None:
        """Every button is up until it is pressed again."""
        self._held.clear()
        self.forget_taps()

    def _is_held(self, button: str) -> bool:
        return any(button in buttons for buttons in self._held.values())

    def _change(self, button: str, down: bool) -> None:
        changes = self._changes[button]
        if down == (changes[-1] if changes else self._down[button]):
            return
        if len(changes) < _MOST_CHANGES_WAITING:
            changes.append(down)
        else:
            changes.pop()  # Changes alternate, so this too ends on `down`.
