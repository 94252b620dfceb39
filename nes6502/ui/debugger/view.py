"""What goes on inside the debugger's window: the bars round the panels, and the passing of time."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from nes6502.debug import Debugger
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.assemble_dialog import AssembleDialog
from nes6502.ui.debugger.commands import Command, changes, disk_changes, moves
from nes6502.ui.debugger.docking import Dock
from nes6502.ui.debugger.events import Events
from nes6502.ui.debugger.file_dialog import FileDialog, Request, exporting_a_movie, saving_a_patch
from nes6502.ui.debugger.guard import Guard, let_imgui_recover
from nes6502.ui.debugger.keeping import Keeping
from nes6502.ui.debugger.keyboard import DebuggerKeyboard
from nes6502.ui.debugger.name_dialog import NameDialog
from nes6502.ui.debugger.reloading import Reloader
from nes6502.ui.debugger.renderer import Renderer
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.status_line import StatusLine
from nes6502.ui.debugger.theme import apply_theme
from nes6502.ui.debugger.timeline import TimelineBar
from nes6502.ui.debugger.toolbar import Toolbar
from nes6502.ui.debugger.transport import Transport
from nes6502.ui.debugger.wide_glyphs import add_wide_glyphs

_SECONDS_AWAKE = 1.0  # After the last event. Then it draws only now and then, to spare the battery.
_SECONDS_BETWEEN_LOOKS = 0.25  # At the source files, and for an idle window.
_SECONDS_BEFORE_PROGRESS, _SECONDS_BETWEEN_PROGRESS = 0.2, 0.05
_DRAWS_A_BUILD = 4  # At full speed only the picture needs every frame. Nobody reads faster.
_SMALLEST_WINDOW = 420, 300
_ERROR_BACKGROUND = imgui.ImVec4(0.2, 0.08, 0.1, 1)
_NOTICE_BACKGROUND = imgui.ImVec4(0.17, 0.12, 0.06, 1)
_BAR_FLAGS = imgui.WindowFlags_.no_scrollbar.value | imgui.WindowFlags_.no_scroll_with_mouse.value


class DebuggerView:
    """Joins a debugger to an open window. `layout` is the file that remembers the panels."""

    def __init__(self, window: Any, debugger: Debugger, layout: Path | None = None) -> None:
        self._window, self._debugger = window, debugger
        self._context = imgui.create_context()
        io = imgui.get_io()
        io.set_ini_filename(None)
        io.config_flags |= imgui.ConfigFlags_.docking_enable.value
        io.config_windows_move_from_title_bar_only = True
        let_imgui_recover()
        self.session = session = Session(debugger, window.scale)
        self.reloader = Reloader(session)
        self._fonts = apply_theme(session.scale)
        self._renderer = Renderer()
        self.events = Events(window)
        self.dock = Dock(session, self._fonts, layout)
        self._transport = Transport(session)
        self._timeline, self._status = TimelineBar(session), StatusLine(session, self.dock)
        self._dialog, self._name_dialog = FileDialog(session), NameDialog(session)
        self._assemble_dialog = AssembleDialog(session)
        groups = moves(session, self._transport)
        self._toolbar = Toolbar(session, self._transport, groups)
        self._menus = self._make_menus(groups)
        commands = [each for menu in self._menus.values() for group in menu for each in group]
        self._keyboard = DebuggerKeyboard(session, self._transport, commands)
        self._guards: dict[str, Guard] = {}
        self._still: imgui.ImTextureRef | None = None  # Stands in for the panels during a task.
        self._keeping: Keeping | None = None
        self._next_look, self._has_sought_font = 0.0, False
        self._revision_drawn = self._draws_since_build = -1
        session.say("F5 runs, F8 steps a frame and F11 an instruction. Hover on anything.")
        window.set_minimum_size(*_SMALLEST_WINDOW)
        for handlers in (self.events, self._keyboard, self):
            window.push_handlers(handlers)

    def keep_work(self, is_visit: bool, on_its_code: bool, warned: list[str]) -> None:
        """Brings back what was kept, and keeps all that is done from now on. See `Keeper`."""
        self._window.draw(0)  # To stand behind the progress of a replay.
        if on_its_code:
            self.dock.source.open_on_the_game_s_code()
        self._keeping = Keeping(self.session, self.dock, is_visit, warned)

    def offer_way_back(self, key: str) -> None:
        """For a debugger that has taken the play window's place."""
        back = Command("Back to the game", key, partial(self._window.dispatch_event, "on_close"))
        self._menus["File"][-1].insert(0, back)
        self._keyboard.add(back)
        self.session.say(f"This is a copy of the game, and {key} goes back. F8 steps a frame.")

    def close(self) -> None:
        self.dock.remember()
        for handlers in (self.events, self._keyboard, self):
            self._window.remove_handlers(handlers)
        self._transport.close()
        self.session.close()
        self.events.close()
        try:
            if self._keeping:
                self._keeping.close()
        finally:
            imgui.destroy_context(self._context)

    def tick(self) -> float:
        """Runs what is due, draws, and returns the seconds until the next tick."""
        if not self.session.tasks and not self.dock.is_raising_tabs:
            self._keyboard.perform()
        had_tasks = bool(self.session.tasks)
        if not self.session.finish_tasks(0 if self.session.busy_with else _SECONDS_BEFORE_PROGRESS):
            self._window.draw(0)
            return _SECONDS_BETWEEN_PROGRESS
        if had_tasks:
            self.events.latest = time.perf_counter()
        wait = self._transport.advance()
        now = time.perf_counter()
        if looks := now >= self._next_look:
            self._next_look = now + _SECONDS_BETWEEN_LOOKS
            if self._debugger.source_changed():
                self.reloader.reload()
        if self._keeping and not self.session.tasks:
            self._keeping.keep()
        is_awake = now - self.events.latest < _SECONDS_AWAKE or imgui.get_io().want_text_input
        if looks or is_awake or self._debugger.revision != self._revision_drawn:
            self._window.draw(0)
        state = "running" if self.session.running else f"frame {self._debugger.frame}"
        title = f"{self._debugger.machine.game.title} - {state} - nes6502 debugger"
        if title != self._window.caption:
            self._window.set_caption(title)
        return wait

    def on_draw(self) -> None:
        if self.session.busy_with and not self._still:
            self._renderer.render(imgui.get_draw_data())
            self._still = self._renderer.take_still()
        hurried = self.session.running and self.session.speed >= 1
        self._draws_since_build = (self._draws_since_build + 1) % _DRAWS_A_BUILD if hurried else -1
        if self._draws_since_build > 0:
            self.dock.screen.refresh()
            self._renderer.render(imgui.get_draw_data())
        else:
            self._renderer.render(self.build())

    def build(self) -> imgui.ImDrawData:
        """Lays the whole window out, and acts on the mouse."""
        task = self.session.busy_with
        self._revision_drawn = -1 if task else self._debugger.revision
        self._still = self._still if task else None
        if self.session.has_wide_text and not self._has_sought_font:
            self._has_sought_font = True
            if not add_wide_glyphs(self._fonts):
                self.session.say("To see Japanese text, install a font such as Noto Sans CJK.")
        self.events.begin_frame()
        imgui.push_font(self._fonts.prose, 0)
        self._draw_menus()
        line, scale = imgui.get_text_line_height(), self.session.scale
        toolbar_height = self._toolbar.rows * (line + 14 * scale) - 4 * scale
        self._bar("toolbar", imgui.Dir.up, toolbar_height, self._toolbar.draw)
        self._bar("status", imgui.Dir.down, line, self._status.draw)
        self._bar("timeline", imgui.Dir.down, line + 2 * scale, self._timeline.draw)
        if self.reloader.lines:
            height = min(line * self.reloader.lines, imgui.get_main_viewport().size.y / 4)
            draw = partial(self.reloader.draw, self._fonts)
            self._bar("error", imgui.Dir.up, height, draw, _ERROR_BACKGROUND)
        if self._keeping and self._keeping.shows:
            height = min(max(self._keeping.height, line), imgui.get_main_viewport().size.y / 4)
            self._bar("notices", imgui.Dir.up, height, self._keeping.draw, _NOTICE_BACKGROUND)
        self.dock.draw()
        if task and self._still:
            corners = (0, 0), imgui.get_main_viewport().size, (0, 1), (1, 0)
            imgui.get_foreground_draw_list().add_image(self._still, *corners)
            task.draw_progress(scale)
        else:
            self._dialog.draw()
            self._name_dialog.draw()
            self._assemble_dialog.draw()
        imgui.pop_font()
        imgui.render()
        return imgui.get_draw_data()

    def _make_menus(self, groups: list[list[Command]]) -> dict[str, list[list[Command]]]:
        debugger, source = self._debugger, self.dock.source

        def ask(keys: str, request: Request) -> Command:
            name = f"{request.verb} {request.noun}..."
            return Command(name, keys, partial(self._dialog.ask, request))

        def save_test(path: Path) -> None:
            debugger.save_test(path, self.session.watches)

        def start_over() -> None:
            self.session.begin(
                "Starting", debugger.machine.game.description.ready_frames, debugger.start_over
            )

        def resume() -> None:
            if self._keeping:
                self._keeping.resume()

        load_on_any_rom = partial(debugger.load_state, any_rom=True)
        states, recordings = (".state",), (".recording", ".fm2", ".gz")
        return {
            "File": [
                [
                    ask("Ctrl+S", Request("Save", "state", states, debugger.save_state)),
                    ask("Ctrl+O", Request("Load", "state", states, debugger.load_state)),
                    ask("", Request("Load", "state of another build", states, load_on_any_rom)),
                ],
                [
                    ask(
                        "Ctrl+Shift+S",
                        Request("Save", "recording", recordings[:1], debugger.save_recording),
                    ),
                    ask("", exporting_a_movie(debugger)),
                    ask(
                        "Ctrl+Shift+O",
                        Request("Load", "recording", recordings, debugger.load_recording),
                    ),
                ],
                [
                    ask("Ctrl+P", saving_a_patch(debugger)),
                    ask("Ctrl+T", Request("Save", "test", (".py",), save_test, "test_")),
                ],
                [
                    Command("Reload the program", "Ctrl+R", self.reloader.reload),
                    Command("Start over", "", start_over),
                    Command("Go back to where you left off", "", resume),
                ],
                [Command("Quit", "Ctrl+Q", partial(self._window.dispatch_event, "on_close"))],
            ],
            "Edit": [
                changes(self.session),
                [
                    Command("Comment on the line", "Ctrl+K", source.comment_on_the_line),
                    Command("Assemble over the line", "Ctrl+E", source.assemble_over_the_line),
                    Command("Bookmark this moment", "Ctrl+B", self.session.add_bookmark),
                ],
            ],
            "Debug": [
                *groups,
                [
                    Command("Go to a name or an address", "Ctrl+G", source.ask_for_symbol),
                    Command("Find text or bytes", "Ctrl+F", self.dock.find.ask_for_text),
                    Command("Press reset", "", partial(self.session.attempt, debugger.reset)),
                ],
                *filter(None, [disk_changes(self.session)]),
            ],
        }

    def _draw_menus(self) -> None:
        if not imgui.begin_main_menu_bar():
            return
        for name, groups in self._menus.items():
            if imgui.begin_menu(name, not self.session.busy_with):
                for index, group in enumerate(groups):
                    if index:
                        imgui.separator()
                    for command in group:
                        if imgui.menu_item_simple(command.name, command.keys):
                            command.action()
                imgui.end_menu()
        if imgui.begin_menu("View"):
            for panel in self.dock.panels:
                is_open = self.dock.is_open(panel.title)
                if imgui.menu_item_simple(panel.title, "", is_open):
                    (self.dock.hide if is_open else self.dock.show)(panel.title)
            imgui.separator()
            speaker = self._transport.speaker
            _, speaker.muted = imgui.menu_item("Mute", "", speaker.muted, speaker.available)
            if imgui.menu_item_simple("Reset the layout"):
                self.dock.reset()
            imgui.end_menu()
        imgui.end_main_menu_bar()

    def _bar(
        self,
        name: str,
        side: imgui.Dir,
        height: float,
        draw: Callable[[], None],
        background: imgui.ImVec4 = widgets.BACKGROUND,
    ) -> None:
        height += 2 * imgui.get_style().window_padding.y
        viewport = imgui.get_main_viewport()
        imgui.push_style_color(imgui.Col_.window_bg.value, background)
        shows = imgui.internal.begin_viewport_side_bar(
            f"##{name}", viewport, side, height, _BAR_FLAGS
        )
        if shows and not self.session.busy_with:
            self._guards.setdefault(name, Guard(draw)).draw()
        imgui.end()
        imgui.pop_style_color()
