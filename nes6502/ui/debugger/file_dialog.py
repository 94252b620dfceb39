"""Asks for a file to save or load. It is part of the window, so it needs no desktop's help."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from nes6502.debug import Debugger
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.session import Session
from romkit.errors import Error
from romkit.files import legible


class Request(NamedTuple):
    verb: str  # "Save" or "Load"
    noun: str
    suffixes: tuple[str, ...]
    action: Callable[[Path], object]
    prefix: str = ""  # of the name that is offered


def saving_a_patch(debugger: Debugger) -> Request:
    return Request("Save", "patch", (".bps", ".ips"), debugger.save_patch)


def exporting_a_movie(debugger: Debugger) -> Request:
    return Request("Save", "FCEUX movie", (".fm2",), debugger.save_recording)


class FileDialog:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._request: Request | None = None
        self._folder = Path.cwd()
        self._entries: list[tuple[bool, str]] = []  # Whether it is a file, and its name.
        self._name = self._problem = ""
        self._may_replace: Path | None = None
        self._must_focus = False

    def ask(self, request: Request) -> None:
        self._session.pause()
        self._request, self._may_replace, self._must_focus = request, None, True
        game = self._session.debugger.machine.game
        self._name = request.prefix + game.name.replace("/", "-") + request.suffixes[0]
        self._enter(self._folder, request)

    def draw(self) -> None:
        if asked := self._session.file_request:
            self._session.file_request = None
            self.ask(asked)
        if (request := self._request) is None:
            return
        title, scale = f"{request.verb} {request.noun}###file", self._session.scale
        if not widgets.begin_dialog(title, 520 * scale):
            return
        widgets.text(str(self._folder), widgets.FAINT, wrap=True)
        self._list(request)
        if self._must_focus:
            self._must_focus = False
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-150 * scale)
        entered, self._name = imgui.input_text(
            "##file name", self._name, imgui.InputTextFlags_.enter_returns_true.value
        )
        imgui.same_line()
        if widgets.lit_button(request.verb, widgets.ACCENT, 68 * scale) or entered:
            self._confirm(request)
        imgui.same_line()
        if imgui.button("Cancel", (68 * scale, 0)) or imgui.is_key_pressed(imgui.Key.escape):
            self._request = None
        if self._problem:
            widgets.text(self._problem, widgets.RED, wrap=True)
        if self._request is None:
            imgui.close_current_popup()
        imgui.end_popup()

    def _list(self, request: Request) -> None:
        height = min(220 * self._session.scale, imgui.get_main_viewport().size.y / 2.5)
        imgui.begin_child("entries", (0, height))
        for index, (is_file, name) in enumerate(self._entries):
            imgui.push_id(index)
            icon = icons.ICON_FA_FILE if is_file else icons.ICON_FA_FOLDER
            if widgets.choice(f"{icon}  {name}", name == self._name):
                if is_file:
                    self._name = name
                else:
                    self._enter(self._folder / name, request)
            imgui.pop_id()
        imgui.end_child()

    def _enter(self, folder: Path, request: Request) -> None:
        self._problem = ""
        try:
            found = [
                (path.is_file(), path.name)
                for path in folder.iterdir()
                if path.name == legible(path.name) and not path.name.startswith(".")
                if path.suffix.lower() in request.suffixes or path.is_dir()
            ]
        except OSError as error:
            self._problem = f"cannot list {folder}: {error.strerror}"
        else:
            self._folder, self._entries = folder.resolve(), [(False, ".."), *sorted(found)]

    def _confirm(self, request: Request) -> None:
        self._must_focus = True
        try:
            path = self._folder / Path(self._name.strip()).expanduser()
            if path.is_dir():
                self._name = ""
                self._enter(path, request)
                return
            path = path if path.suffix else path.with_suffix(request.suffixes[0])
            if request.verb == "Save" and path.exists() and path != self._may_replace:
                self._may_replace = path
                raise Error(f"{path.name} exists. Save again to replace it.")
            request.action(path)
        except (Error, OSError, RuntimeError) as error:  # The last is for "~nobody".
            self._problem = str(error)
        else:
            self._request = None
            self._session.say(f"{request.verb.removesuffix('e')}ed {path}")
