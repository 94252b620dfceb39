"""Memory in hex, and what can be asked of one byte or done to it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from imgui_bundle import ImVec4, imgui

from nes6502.console.addresses import Address
from nes6502.debug import Breakpoint
from nes6502.machine import console_of, describe, game_of
from nes6502.machine.memory import locate
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.panels.hex_grid import HexGrid
from nes6502.ui.debugger.panels.looking import character_width, fitted, name_of
from nes6502.ui.debugger.panels.watches import byte_expression, watch
from nes6502.ui.debugger.session import Session
from nes6502.ui.debugger.widgets import expression_input, lit_button, text, tooltip

_QUESTION = "Who wrote this byte?"
_HOW_TO_EDIT = " Click a byte, type hex"


class _Action(NamedTuple):
    name: str
    meaning: str
    do: Callable[[], object]
    lit: ImVec4 | None = None  # Its colour while it is in force.


class MemoryPanel:
    title = "Memory"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._grid = HexGrid(session)
        self._typed = ""
        self._answer = ""
        self._answered: tuple[Address, int] | None = (
            None  # The address and cycle that it holds for.
        )
        self._asked_at: int | None = None
        self._footer_height = 0.0
        machine = session.debugger.machine
        if reels := game_of(machine).description.reels:
            session.attempt(lambda: self._grid.go_to(locate(machine.mem, reels.state)))

    @property
    def _chosen(self) -> Address:
        return self._grid.place(self._grid.chosen)

    def draw(self) -> None:
        session, grid = self._session, self._grid
        if session.memory_request is not None:
            grid.go_to(session.memory_request)
            session.memory_request = None
        self._header()
        room = imgui.get_content_region_avail().y
        footer = self._footer_height or imgui.get_frame_height_with_spacing()
        if grid.draw(max(room - footer, imgui.get_frame_height())):
            imgui.open_popup("byte")
        top = imgui.get_cursor_pos_y()
        self._footer()
        self._footer_height = imgui.get_cursor_pos_y() - top
        if imgui.begin_popup("byte"):
            self._menu()
            imgui.end_popup()

    def _header(self) -> None:
        debugger, letter = self._session.debugger, character_width()
        mem = debugger.machine.mem
        imgui.set_next_item_width(min(imgui.get_content_region_avail().x * 0.36, 24 * letter))
        entered, self._typed = expression_input("##go", self._typed, mem.address, "Go to")
        if entered and self._typed.strip():
            self._grid.go_to(locate(mem, self._typed), focus=True)
        address = self._chosen
        imgui.same_line()
        value = f" = {mem[address]}"
        room = imgui.get_content_region_avail().x / letter - len(value)
        text(fitted(f"${address.cpu:04X} {name_of(debugger, address)}".strip(), room) + value)
        imgui.same_line()
        if not address.is_in(console_of(debugger.machine).memory.banks):
            text("switched out", widgets.ORANGE)
            tooltip("The CPU finds another bank here now. Go to a number to see that one.")
        else:
            fits = imgui.get_content_region_avail().x >= len(_HOW_TO_EDIT) * letter
            text(_HOW_TO_EDIT if fits else "", widgets.FAINT)

    def _footer(self) -> None:
        session, address = self._session, self._chosen
        if self._answered == (address, session.debugger.cycles):
            text(self._answer, widgets.ACCENT, wrap=True)
        else:
            self._asked_at = None
        asked = lit_button(_QUESTION, widgets.ACCENT)
        tooltip("Goes back in time to the instruction that last wrote the chosen byte.")
        if asked:
            self._ask_who_wrote()
        if (asked_at := self._asked_at) is not None:
            imgui.same_line()
            if imgui.button("Return"):
                session.attempt(lambda: session.debugger.seek(cycle=asked_at))
            tooltip("Goes to the moment at which you asked.")
        actions = self._actions()
        imgui.same_line()
        padding = 2 * imgui.get_style().frame_padding.x + imgui.get_style().item_spacing.x
        needed = sum(len(action.name) * character_width() + padding for action in actions)
        if needed > imgui.get_content_region_avail().x:
            if imgui.button("More"):
                imgui.open_popup("byte")
            return
        for action in actions:
            if lit_button(action.name, action.lit):
                session.attempt(action.do)
            tooltip(action.meaning)
            imgui.same_line()
        imgui.new_line()

    def _menu(self) -> None:
        session, address = self._session, self._chosen
        text(f"${address.cpu:04X} {name_of(session.debugger, address)}", widgets.FAINT)
        imgui.separator()
        if imgui.menu_item_simple(_QUESTION):
            self._ask_who_wrote()
        for action in self._actions():
            if imgui.menu_item_simple(action.name, "", action.lit is not None):
                session.attempt(action.do)
        if imgui.menu_item_simple("Show as code"):
            session.show_code(address)

    def _actions(self) -> list[_Action]:
        debugger, address = self._session.debugger, self._chosen
        frozen = console_of(debugger.machine).memory.unmirror(address.cpu) in debugger.frozen
        freeze = partial(debugger.unfreeze if frozen else debugger.freeze, address)
        meaning = "Makes the byte ignore the program's writes."
        actions = [_Action("Freeze", meaning, freeze, widgets.CYAN if frozen else None)]
        for kind in ("read", "write"):
            name, meaning = f"Break on {kind}", f"Pauses when the program {kind}s the byte."
            if point := self._breakpoint(kind):
                remove = partial(debugger.remove_breakpoint, point)
                actions.append(_Action(name, meaning, remove, widgets.RED))
            else:
                add = partial(debugger.add_breakpoint, kind, address)
                actions.append(_Action(name, meaning, add))
        return [*actions, _Action("Watch", "Plots the byte in the Watches panel.", self._watch)]

    def _watch(self) -> None:
        expression = byte_expression(self._session.debugger, self._chosen)
        watch(self._session, expression)
        self._session.say(f"Watching {expression}.")

    def _breakpoint(self, kind: str) -> Breakpoint | None:
        only = range(self._grid.chosen, self._grid.chosen + 1)
        points = self._session.debugger.breakpoints
        return next((each for each in points if (each.kind, each.addresses) == (kind, only)), None)

    def _ask_who_wrote(self) -> None:
        find = partial(self._find_writer, self._chosen)
        self._session.begin("Searching the past", self._session.frames_behind, find)

    def _find_writer(self, address: Address) -> None:
        session, debugger = self._session, self._session.debugger
        name = name_of(debugger, address) or f"${address.cpu:04X}"
        if write := debugger.last_write(address):
            if self._asked_at is None:
                self._asked_at = debugger.cycles
            debugger.seek(cycle=write.moment)
            writer = "A poke"
            if write.pc is not None:
                writer = f"{write.instruction} at {describe(debugger.machine, write.pc)}"
                session.show_code(Address(write.pc))
            self._answer = (
                f"{writer} wrote {write.value} to {name}"
                f" in frame {write.frame:,}, cycle {write.cycle:,}."
            )
            if write.pc is not None:
                self._answer += " You are just before it."
        else:
            self._answer = f"Nothing wrote {name} before this moment."
        self._answered = address, debugger.cycles
        session.say(self._answer)
