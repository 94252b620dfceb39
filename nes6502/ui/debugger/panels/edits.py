"""The bytes of ROM that have been changed, each with what it was."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from nes6502.debug.rom_edits import RomEdit
from nes6502.debug.typed_addresses import in_file
from nes6502.storage.rom_pokes import InFile, offset_in_file
from nes6502.ui.debugger import widgets
from nes6502.ui.debugger.file_dialog import saving_a_patch
from nes6502.ui.debugger.going import go_in_file
from nes6502.ui.debugger.panels.looking import Latest, paced_version
from nes6502.ui.debugger.panels.spaces import tile_in_bank
from nes6502.ui.debugger.session import Session
from romkit.errors import Error
from romkit.ines import Rom
from romkit.symbol_files.anchors import past_label
from romkit.symbol_files.banks import address_of, bank_size

_HINT = (
    "Type over a byte of ROM in the Memory panel, and it is listed here. An edit stays when you go"
    " back, load a state or reload, and it is kept for next time."
)
_NOTES = {
    "on": "",
    "off": "kept, but off",
    "astray": "off: the program has changed here",
    "built": "this build has it already",
    "history": "part of the run that was loaded",
}
_BYTES_A_ROW = 8


class _Row(NamedTuple):
    place: InFile
    old: bytes
    new: bytes
    status: str  # one of `_NOTES`
    edits: tuple[RomEdit, ...]


class EditsPanel:
    title = "Edits"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._rows = Latest(self._join)

    def draw(self) -> None:
        session, debugger = self._session, self._session.debugger
        rom = debugger.machine.game.rom
        if not rom or not (rows := self._rows(rom, key=paced_version(session))):
            widgets.text(_HINT if rom else "This program has no ROM.", widgets.FAINT, wrap=True)
            return
        if imgui.button("Save patch..."):
            session.file_request = saving_a_patch(debugger)
        widgets.same_line_if_room("Revert all")
        if imgui.button("Revert all"):
            self._revert(debugger.edits)
        if any(row.status == "off" for row in rows):
            widgets.same_line_if_room("Turn the kept edits on")
            if imgui.button("Turn the kept edits on"):
                session.attempt(debugger.work.switch_on)
        flags = imgui.TableFlags_.sizing_fixed_fit.value | imgui.TableFlags_.scroll_y.value
        if imgui.begin_table("edits", 7, flags | imgui.TableFlags_.row_bg.value):
            for heading in ("", "In the file", "Was", "Is", "Where", "Game Genie", ""):
                imgui.table_setup_column(heading)
            imgui.table_setup_scroll_freeze(0, 1)
            imgui.table_headers_row()
            clipper = imgui.ListClipper()
            clipper.begin(len(rows))
            while clipper.step():
                for index in range(clipper.display_start, clipper.display_end):
                    imgui.push_id(index)
                    self._row(rows[index], rom)
                    imgui.pop_id()
            imgui.end_table()

    def _revert(self, offsets: Iterable[int]) -> None:
        if self._session.attempt(partial(self._session.debugger.revert, offsets)):
            self._session.say("Reverted. What has run stays as it is, until you go back or reload.")

    def _row(self, row: _Row, rom: Rom) -> None:
        session, debugger = self._session, self._session.debugger
        start, is_in_force = offset_in_file(row.place, rom), row.status in ("on", "history")
        imgui.table_next_column()
        if is_in_force and imgui.small_button("Revert"):
            self._revert(range(start, start + len(row.new)))
        elif not is_in_force and imgui.small_button("Discard"):
            session.attempt(partial(debugger.work.discard, row.edits))
        imgui.table_next_column()
        if widgets.choice(f"file:{start:X}", colour=widgets.BLUE):
            go_in_file(session, row.place, session.show_memory)
        for words, colour in (
            (row.old.hex(" ").upper(), widgets.FAINT),
            (row.new.hex(" ").upper(), widgets.ORANGE if is_in_force else widgets.FAINT),
            (self._where(row.place, rom), widgets.TEXT),
        ):
            imgui.table_next_column()
            widgets.text(words, colour)
        imgui.table_next_column()
        if is_in_force:
            self._genie_codes(range(start, start + len(row.new)))
        imgui.table_next_column()
        widgets.text(_NOTES[row.status], widgets.FAINT)

    def _genie_codes(self, offsets: range) -> None:
        try:
            codes = "+".join(map(self._session.debugger.genie_code, offsets))
        except Error as error:
            widgets.text("none", widgets.FAINT)
            widgets.tooltip(f"There is no code, since {error}.")
            return
        imgui.push_id("genie")
        if widgets.choice(codes, colour=widgets.GREEN):
            imgui.set_clipboard_text(codes)
            self._session.say(f"Copied {codes}.")
        imgui.pop_id()
        widgets.tooltip("A click copies it. Each byte takes a code.")

    def _where(self, place: InFile, rom: Rom) -> str:
        chip, address = place
        if chip == "chr":
            return tile_in_bank(address)
        name, distance = self._session.debugger.work.landmarks.before(address)
        # The start of a disk's file is a landmark too, but no name.
        label = past_label(name, distance) * (name in self._session.debugger.machine.symbols)
        if rom.disk:
            file = rom.disk.file_at(address)
            where = f"{file.name} at {file.address_of(address):04X}" if file else ""
            return f"{where} {label if rom.disk.address_of(address) else ''}".strip()
        where = f"bank {address // bank_size(rom):02X}"
        if not rom.board.is_movable:
            where = f"{address // bank_size(rom):02X}:{address_of(address, rom):04X}"
        return f"{where} {label}".rstrip()

    def _bytes(self, rom: Rom) -> Iterator[_Row]:
        debugger = self._session.debugger
        own = {edit[:2] for edit in debugger.work.edits if edit.status == "on"}
        for offset, value in debugger.edits.items():
            place = in_file(offset, rom)
            status = "on" if place in own else "history"
            old = getattr(rom, place.chip)[place.address]
            yield _Row(place, bytes([old]), bytes([value]), status, ())
        for edit in debugger.work.edits:
            if edit.status != "on" and edit.old != edit.value:
                yield _Row(
                    InFile(*edit[:2]), bytes([edit.old]), bytes([edit.value]), edit.status, (edit,)
                )

    def _join(self, rom: Rom) -> list[_Row]:
        """Bytes in a row share a line."""
        rows: list[_Row] = []
        for row in self._bytes(rom):
            if rows and (last := rows[-1]).status == row.status and len(last.new) < _BYTES_A_ROW:
                chip, address = last.place
                if row.place == (chip, address + len(last.new)):
                    old, new, edits = last.old + row.old, last.new + row.new, last.edits + row.edits
                    rows[-1] = last._replace(old=old, new=new, edits=edits)
                    continue
            rows.append(row)
        return rows
