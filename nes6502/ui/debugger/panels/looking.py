"""What the panels that show data share: caching, names for addresses, and text that fits."""

from collections.abc import Callable, Iterable
from os.path import commonprefix
from typing import Generic, TypeVar

from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.debug import Debugger
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import keep_clear_of, show_tooltip
from romkit.ports import PORT_NAMES

T = TypeVar("T")

_LOOKS_A_SECOND = 15


class Latest(Generic[T]):
    """Calls a function again only when its arguments, or the `key`, differ from last time."""

    def __init__(self, make: Callable[..., T]) -> None:
        self._make = make
        self._kept: tuple[object, T] | None = None

    def __call__(self, *arguments: object, key: object = None) -> T:
        if self._kept is None or self._kept[0] != (key, arguments):
            self._kept = (key, arguments), self._make(*arguments)
        return self._kept[1]


def version(debugger: Debugger) -> object:
    """Equal for as long as everything that can be seen of the machine is."""
    return debugger.machine, debugger.revision


def paced_version(session: Session, phase: float = 0) -> object:
    """Like `version`, but while the game runs it changes no faster than a person can follow.

    Panels with different phases, from 0 to 1, do their work on different frames.
    """
    if not session.running:
        return version(session.debugger)
    return session.debugger.machine, "running", int(imgui.get_time() * _LOOKS_A_SECOND + phase)


def label_near(debugger: Debugger, address: int | Address) -> str:
    """An expression for the address, such as "ReelState+1", or "" if no label is near."""
    machine = debugger.machine
    return debugger.names.near(machine.mem.place(address))


def name_of(debugger: Debugger, address: int | Address) -> str:
    """What a person would call the address, or ""."""
    game, mem = debugger.machine.game, debugger.machine.mem
    place = mem.place(address)
    home = place._replace(cpu=mem.unmirror(place.cpu))
    if name := debugger.names.at(place) or debugger.names.at(home):
        return name
    if game.rom and home.cpu in PORT_NAMES:
        return PORT_NAMES[home.cpu]
    if (home.cpu >> 8) == 1:
        return "stack"
    return label_near(debugger, place) or label_near(debugger, home)


def character_width() -> float:
    """The font is monospaced. One character alone would be rounded up."""
    return imgui.calc_text_size("0" * 64).x / 64


def fitted(words: str, characters: float) -> str:
    room = int(characters)
    return words if len(words) <= room else (words[: max(0, room - 2)] + "..")[: max(0, room)]


def fitted_apart(name: str, characters: float, others: Iterable[str]) -> str:
    """Like `fitted`, but where others start alike it keeps the part that tells it from them."""
    kept = int(characters) - 2
    if len(name) <= characters or kept < 1:
        return fitted(name, characters)
    shared = (commonprefix([name, each]) for each in others if each != name)  # noqa: RUF071 (not paths)
    alike = max(map(len, shared), default=0)
    if alike < kept:
        return fitted(name, characters)
    if alike >= len(name) - kept or kept < 4:
        return ".." + name[min(alike, len(name) - kept) :][:kept]
    return ".." + fitted(name[alike:], kept)


def hover_note(words: str, row: tuple[float, float] | None = None) -> None:
    """A tooltip for a part of something drawn, which follows the mouse without delay."""
    if row:
        keep_clear_of(*row, words)
    show_tooltip(words)


def canvas_area(name: str, width: float, height: float) -> tuple[float, float] | None:
    """Takes room for a drawing. Returns where in it the mouse is, if it is."""
    corner = imgui.get_cursor_screen_pos()
    imgui.invisible_button(name, (max(width, 1), max(height, 1)))
    if not imgui.is_item_hovered():
        return None
    mouse = imgui.get_mouse_pos()
    return mouse.x - corner.x, mouse.y - corner.y


def visible_rows(top: float, pitch: float, count: int) -> range:
    """Which of the rows that start at this height on the screen can be seen."""
    above = imgui.get_window_pos().y - top
    below = above + imgui.get_window_height()
    return range(max(0, int(above // pitch)), min(count, int(below // pitch) + 1))
