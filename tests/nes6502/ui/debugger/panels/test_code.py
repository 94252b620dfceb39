"""The panels that show the code and its running: Source, Find, Bus and Profile."""

import orchard
import pytest
from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.ui.debugger.panels.bus import BusPanel
from nes6502.ui.debugger.panels.find import FindPanel
from nes6502.ui.debugger.panels.profile import ProfilePanel
from nes6502.ui.debugger.panels.source import SourcePanel


def test_the_bus_marks_dummy_accesses_and_names_addresses(bench):
    debugger = bench.open(BusPanel)
    debugger.run_to("ProcessSlots+6")
    debugger.step()
    bench.draw()
    kinds = [words for words in bench.words if words.endswith(("fetch", "read", "write"))]
    assert kinds == ["fetch", "fetch", "dummy read", "read", "dummy write", "write"]
    assert bench.words[0].lower() == "dec slotcounter,x"
    assert bench.words[-2:] == ["$002E $02", "SlotCounter+2"]
    bench.click("write")
    assert bench.session.memory_request.cpu == 0x2E


def test_the_profile_shows_a_routines_cycles_and_its_code(bench):
    bench.open(ProfilePanel).run_frames(1)
    bench.draw()
    assert bench.words[bench.words.index("ProcessSlots") + 1].split() == ["1", "67", "67"]
    bench.click("ProcessSlots")
    assert bench.session.code_request.cpu == 0x7DDE


@pytest.mark.parametrize("names_from", ["source", "mlb"])
def test_source_goes_to_a_bank_that_is_out_and_breaks_in_it(bench, tmp_path, names_from):
    debugger = bench.open(SourcePanel, orchard.build(tmp_path, 2, names_from), (900, 420))
    bench.click((300, 15))
    bench.type("getpear")
    bench.tap(imgui.Key.enter)
    assert "PearTable" in bench.words
    debugger.toggle_breakpoint(bench.session.cursor)
    assert {debugger.run_frames(3).message for _ in range(2)} == {"Reached $8005 (GetPear)"}


def test_find_lists_text_and_uses_and_leads_to_them(bench):
    debugger = bench.open(FindPanel, size=(900, 420))
    bench.enter("dec slotcounter")
    bench.click(next(words for words in bench.words if words.startswith("reel_routines.asm:")))
    assert bench.session.code_request.path.name == "reel_routines.asm"
    debugger.run_frames(4)
    bench.session.show_uses(Address(0x2C))
    bench.draw()
    assert "dec SlotCounter,x 4 reads, 4 writes" in bench.text


def test_the_profile_of_a_run_leads_to_a_worst_frame(bench):
    debugger = bench.open(ProfilePanel, size=(520, 900))
    debugger.run_frames(20)
    bench.click("Whole run")
    bench.click("ProcessSlots")
    assert debugger.frame == 8


def test_find_lists_comments(bench, tmp_path):
    debugger = bench.open(FindPanel, orchard.build(tmp_path, 2, "none"), (900, 420))
    debugger.comment(0x10, "Ripe pears")
    bench.enter("ripe")
    bench.click("; Ripe pears")
    assert bench.session.memory_request == Address(0x10)
