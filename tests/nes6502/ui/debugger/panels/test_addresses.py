"""Addresses mean what they look like, in every field."""

import orchard
import pytest
from imgui_bundle import imgui

import nes6502
from nes6502.console.addresses import Address
from nes6502.debug import Debugger
from nes6502.debug.typed_addresses import read_place
from nes6502.machine.memory import locate
from nes6502.storage.rom_pokes import InFile
from nes6502.ui.debugger.panels.breakpoints import BreakpointsPanel
from nes6502.ui.debugger.panels.memory import MemoryPanel
from nes6502.ui.debugger.panels.source import SourcePanel

WIDE = (900, 420)


@pytest.fixture
def machine(tmp_path):
    machine = nes6502.load(orchard.build(tmp_path))
    machine.symbols["Face"] = 0x20
    return machine


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("8082", Address(0x8082)),
        (" $8082 ", Address(0x8082)),
        ("0x10", Address(0x10)),
        ("c000+10", Address(0xC010)),
        ("Face", Address(0x20)),
        ("face", Address(0xFACE)),
        ("Face+10", Address(0x2A)),
        ("1:8005", Address(0x8005, 0x4005)),
        ("$03:$E000", Address(0xE000, 0xE000)),
    ],
)
def test_what_is_typed(machine, text, address):
    assert locate(machine.mem, read_place(text, machine)) == address


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("14010", "type file:14010"),
        ("4:8000", "the last is 03"),
        ("1:C000", "bank 03 is always at C000"),
        ("1:0300", "is in none"),
        ("file:F", "header"),
        ("File:10010", "past the ROM's last byte"),
        ("Pearz", "Pears"),
    ],
)
def test_what_is_refused(machine, text, cause):
    assert read_place("file:4010", machine) == InFile("prg", 0x4000)
    with pytest.raises(nes6502.Error, match=cause):
        read_place(text, machine)


def test_a_bank_is_where_it_last_ran(tmp_path):
    debugger = Debugger(orchard.build(tmp_path, 4, "none"))
    assert debugger.home_of(0x6001)[1]  # a guess, so far
    debugger.run_frames(3)
    assert 3 not in debugger.banks.values()
    assert debugger.home_of(0x6001) == (Address(0xA001, 0x6001), False)


@pytest.mark.parametrize(
    ("text", "shown"), [("8005", "$8005"), ("1:8005", "01:8005"), ("file:4015", "01:8005")]
)
def test_a_breakpoint_is_set_where_it_says(bench, tmp_path, text, shown):
    debugger = bench.open(BreakpointsPanel, orchard.build(tmp_path, 2, "none"))
    bench.click((200, 15))
    bench.type(text)
    bench.tap(imgui.Key.enter)
    assert [str(each) for each in debugger.breakpoints] == [f"execute {shown}"]
    assert debugger.run_frames(3).message == "Reached $8005"
    assert debugger.banks[0x8000] == 1


def test_go_to_says_when_it_shows_another_memory(bench, tmp_path):
    bench.open(MemoryPanel, orchard.build(tmp_path), WIDE)
    bench.click((20 * bench.letter + 30, 15))
    bench.click("Video")
    bench.enter("PearTable")
    assert bench.session.status.startswith("That is not in Video, so Memory now shows bank 01")
    bench.enter("300")
    assert "not in bank 01, so Memory now shows what the CPU sees" in bench.session.status


def test_the_code_view_names_its_bank_and_shows_comments(bench, tmp_path):
    debugger = bench.open(SourcePanel, orchard.build(tmp_path, 2, "none"), WIDE)
    bench.click((300, 15))
    bench.type("1:8005")
    bench.tap(imgui.Key.enter)
    debugger.comment(Address(0x8005, 0x4005), "picks\na pear")
    bench.draw()
    assert {"bank 01, switched out", "; picks a pear"} <= set(bench.words)


def test_source_shows_an_edit_and_memory_a_comment(bench, tmp_path):
    debugger = bench.open(SourcePanel, orchard.build(tmp_path), WIDE)
    debugger.poke("Reset+1", 0x90)
    debugger.comment(0x10, "pears")
    bench.draw()
    assert "; edited to lda #$90" in bench.words
    bench.open(MemoryPanel, debugger, WIDE)
    assert "; pears" in bench.words


def test_a_breakpoint_on_a_clicked_byte_follows_its_name(bench, stirring_folder):
    debugger = bench.open(MemoryPanel, "game.toml", (1200, 420))
    bench.enter("Spare")
    bench.click("Break on read")
    bench.click("Watch")
    (path := stirring_folder / "game.asm").write_text(path.read_text().replace("rti", "rti\nnop"))
    debugger.reload()
    assert debugger.breakpoints[0].addresses.start == debugger.machine.symbols["Spare"]
    assert bench.session.watches == ["[Spare]"]


def test_a_breakpoint_follows_a_name_that_is_changed(stirring_folder):
    debugger = Debugger("game.nes")
    debugger.give_name(0x13, "Total")
    breakpoint = debugger.add_breakpoint("write", "Total", condition="[Total] > 0")
    for name, shown in (("Sum", "Sum"), ("", "$0013")):
        debugger.give_name(0x13, name)
        assert (str(breakpoint), breakpoint.enabled) == (f"write {shown} if [{shown}] > 0", True)


def test_a_watch_never_reads_another_bank(bench, tmp_path):
    bench.open(MemoryPanel, orchard.build(tmp_path, 2, "none"), (1200, 420))
    bench.enter("1:8003")
    bench.click("Watch")
    assert (bench.session.watches, "name the byte" in bench.session.status) == ([], True)


def test_a_tile_is_typed_over_as_soon_as_it_is_gone_to(bench):
    debugger = bench.open(MemoryPanel)
    bench.enter(f"file:{(offset := 16 + len(debugger.machine.prg) + 5):X}")
    bench.type("5A")
    assert debugger.edits == {offset: 0x5A}
