"""Adds, lists and edits breakpoints."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from nes6502.debug import Breakpoint
from nes6502.debug.typed_addresses import read_place
from nes6502.machine.memory import Key
from nes6502.storage.rom_pokes import InFile
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.going import address_in_bank, address_input
from nes6502.ui.debugger.session import Session
from romkit.errors import Error

_KINDS = {  # With the memory that each is on.
    "Execute": ("execute", "mem"),
    "Read": ("read", "mem"),
    "Write": ("write", "mem"),
    "NMI": ("nmi", "mem"),
    "IRQ": ("irq", "mem"),
    "Jam": ("jam", "mem"),
    "Unwritten RAM": ("unwritten", "mem"),
    "New code": ("new", "mem"),
    "Video write": ("write", "vram"),
    "Video read": ("read", "vram"),
    "Sprite write": ("write", "oam"),
}
_WITH_ADDRESS = ("execute", "read", "write")
_CONDITION_HELP = (
    "Such as  x == 2 && [Lives] > 3\n"
    "C's operators, $hex, %binary, symbols, registers, frame, [byte] and {word}."
    " For an access, also address and value."
)


class BreakpointsPanel:
    title = "Breakpoints"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._check_condition = partial(session.debugger.check, in_breakpoint=True)
        self._kind = 0
        self._first = self._last = self._condition = ""
        self._drafts: dict[int, str] = {}  # Conditions being typed, by their breakpoint's `id`.

    def draw(self) -> None:
        self._form()
        imgui.separator()
        imgui.begin_child("list")
        breakpoints = self._session.debugger.breakpoints
        for index, each in enumerate(breakpoints):
            imgui.push_id(index)
            self._row(each)
            imgui.pop_id()
        if not breakpoints:
            hint = "None yet. Click left of a line of source, or name an address above."
            widgets.text(hint, widgets.FAINT, wrap=True)
        imgui.end_child()

    def _form(self) -> None:
        session, scale = self._session, self._session.scale
        has_address = list(_KINDS.values())[self._kind][0] in _WITH_ADDRESS
        label_width = imgui.calc_text_size(list(_KINDS)[self._kind].ljust(len("Execute"))).x
        imgui.set_next_item_width(label_width + 38 * scale if has_address else -1)
        _, self._kind = imgui.combo("##kind", self._kind, list(_KINDS), len(_KINDS))
        entered = [False]
        if has_address:
            imgui.same_line()
            imgui.set_next_item_width(imgui.get_content_region_avail().x * 0.64)
            done, self._first = address_input(session, "##first", self._first, "address")
            entered.append(done)
            imgui.same_line()
            imgui.set_next_item_width(-1)
            done, self._last = address_input(session, "##last", self._last, "to")
            entered.append(done)
        imgui.set_next_item_width(-44 * scale)
        done, self._condition = widgets.expression_input(
            "##condition", self._condition, self._check_condition, "only if"
        )
        if not self._condition:
            widgets.tooltip(_CONDITION_HELP)
        imgui.same_line()
        if imgui.button("Add", (-1, 0)) or done or any(entered):
            self._add()

    def _add(self) -> None:
        session, (kind, memory) = self._session, list(_KINDS.values())[self._kind]
        typed = [
            each.strip() if kind in _WITH_ADDRESS else "" for each in (self._first, self._last)
        ]

        def add() -> None:
            session.say("")
            first, last = (self._key(text) if text else None for text in typed)
            session.debugger.add_breakpoint(kind, first, last, self._condition.strip(), memory)
            self._first = self._last = self._condition = ""

        session.attempt(add)

    def _key(self, text: str) -> Key:
        place = read_place(text, self._session.debugger.machine)
        if not isinstance(place, InFile):
            return place
        if place.chip == "chr":
            raise Error(f"{text} is in the tiles, which the CPU never reads")
        return address_in_bank(self._session, place.address)

    def _row(self, point: Breakpoint) -> None:
        session, debugger = self._session, self._session.debugger
        toggled, enabled = imgui.checkbox("##enabled", point.enabled)
        if toggled:
            point.enabled = enabled
        imgui.same_line()
        left, room = imgui.get_cursor_pos_x(), imgui.get_content_region_avail().x
        button = imgui.get_frame_height() + 2 * session.scale
        imgui.push_text_wrap_pos(left + room - button)
        name = str(point).removesuffix(f" if {point.condition}")
        widgets.text(name, widgets.TEXT if enabled else widgets.FAINT)
        imgui.pop_text_wrap_pos()
        if imgui.is_item_clicked() and point.kind in _WITH_ADDRESS and point._start:
            show = session.show_code if point.kind == "execute" else session.show_memory
            show(point._start)
        elif imgui.is_item_clicked() and point.memory != "mem" and point.addresses:
            session.memory_request = InFile(point.memory, point.addresses[0])
        imgui.same_line(left + room - button)
        if imgui.button(f"{icons.ICON_FA_XMARK}###remove", (button, 0)):
            debugger.remove_breakpoint(point)
            self._drafts.pop(id(point), None)
            return
        if point.caution:
            imgui.set_cursor_pos_x(left)
            widgets.text(point.caution, widgets.ORANGE, wrap=True)
        hits = f"{point.hits} hit{'s' * (point.hits != 1)}"
        imgui.set_cursor_pos_x(left)
        imgui.set_next_item_width(-imgui.calc_text_size(hits).x - 8 * session.scale)
        draft = self._drafts.get(id(point), point.condition)
        _, draft = widgets.expression_input("##if", draft, self._check_condition, "only if")
        if imgui.is_item_active():
            self._drafts[id(point)] = draft
        # A mistyped condition stays in its field, marked, and the old one stays in force.
        if imgui.is_item_deactivated():
            self._drafts[id(point)] = draft
            if session.attempt(partial(debugger.set_condition, point, draft.strip())):
                del self._drafts[id(point)]
                session.say("")
        imgui.same_line()
        widgets.text(hits, widgets.FAINT)
