"""Asking why, and finding and changing things in ROM, with the mouse."""

from pathlib import Path

from imgui_bundle import imgui

from nes6502.console.addresses import Address
from nes6502.debug import Debugger
from nes6502.program.opening import open_game
from nes6502.storage.rom_pokes import InFile
from nes6502.ui.debugger.assemble_dialog import AssembleDialog
from nes6502.ui.debugger.panels.edits import EditsPanel
from nes6502.ui.debugger.panels.find import FindPanel
from nes6502.ui.debugger.panels.memory import MemoryPanel
from nes6502.ui.debugger.panels.screen import ScreenPanel
from nes6502.ui.debugger.panels.why import WhyPanel
from nes6502.ui.debugger.session import Question

WIDE = 1200, 1100


def jackpot():
    (debugger := Debugger("doki", press="A@8,A@24,A@44")).run_frames(10)
    return debugger


def test_a_click_goes_to_a_step_and_return_comes_back(bench):
    debugger = bench.open(WhyPanel, jackpot(), WIDE)
    asked_at = debugger.cycles
    bench.enter("Lives")
    bench.click("ldy #PAY_THREE_CHERRIES")
    assert (debugger.frame, debugger.evaluate("pc")) == (49, 0xC41C)
    assert bench.session.code_request.cpu == 0xC41C and "Lives = 8" in bench.words
    bench.click("Return")
    assert debugger.cycles == asked_at


def test_branches_are_of_the_moment_that_was_asked_about(bench):
    debugger = bench.open(WhyPanel, jackpot(), WIDE)
    bench.enter("Lives")
    bench.click("lda #STARTING_LIVES")
    bench.click((22 * bench.letter + 24, 15))
    bench.click("A held in frame 29")
    assert debugger.frame == 29 and bench.words.count("Lives = 8") == 2
    bench.click(next(each for each in bench.words if "Strips+6" in each))
    assert bench.session.memory_request.cpu == debugger.machine.symbols["Strips"] + 6


def test_it_says_when_the_run_has_changed(bench):
    debugger = bench.open(WhyPanel, jackpot(), WIDE)
    bench.enter("Lives")
    debugger.run_frames(5, hold="A")
    bench.draw()
    assert "has changed" not in bench.text
    debugger.set_input(13, "")
    bench.draw()
    bench.click("Ask again")
    assert (
        debugger.frame == 60 and "Lives = 8" not in bench.words and "has changed" not in bench.text
    )
    debugger.poke(0xC41D, 9)
    bench.draw()
    assert "has changed" in bench.text


def test_a_pixel_is_asked_about_and_then_each_of_its_parts(bench):
    debugger = bench.open(ScreenPanel, jackpot(), (528, 496))
    bench.click((8 + 2 * 128 + 1, 8 + 2 * 110 + 1))
    assert bench.session.why_request == Question(pixel=(128, 110))
    bench.open(WhyPanel, debugger, WIDE)
    bench.session.why_request = Question(pixel=(128, 110))
    bench.draw()
    bench.click(next(each for each in bench.words if each.startswith("its attributes")))
    assert any(each.startswith("vram $23DC =") for each in bench.words)
    assert not any(each.startswith("its ") for each in bench.words)


def test_video_memory_has_the_questions_and_the_breakpoints(bench):
    debugger = bench.open(MemoryPanel, jackpot(), (900, 400))
    bench.session.memory_request = InFile("vram", 0x21B0)
    bench.draw()
    bench.click("Break on write")
    bench.click("Why")
    assert [str(each) for each in debugger.breakpoints] == ["write vram $21B0"]
    assert bench.session.why_request == Question(0x21B0, "vram")
    bench.click("Who wrote this byte?")
    assert "stx PPUDATA" in bench.session.status and "vram $21B0" in bench.session.status


def test_a_relative_search_leads_to_a_table_and_a_column_of_text(bench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bare.nes").write_bytes(open_game("doki").image)
    debugger = bench.open(FindPanel, "bare.nes", WIDE)
    bench.panel._way = 3
    bench.enter("STOP A REEL")
    bench.click(next(each for each in bench.words if each.startswith("STOP.A.REEL")))
    place = bench.session.memory_request
    bench.click("Keep these letters")
    assert len(debugger.search_rom("reel")) >= 1 and len(Path("bare.tbl").read_text().split()) == 26
    bench.open(MemoryPanel, debugger, WIDE)
    bench.session.memory_request = place
    bench.click("Aa")
    assert "STOP.A.REEL" in "".join(each for each in bench.words if len(each) == 16)


def test_an_instruction_is_assembled_and_listed_with_its_code(bench):
    debugger = bench.open(AssembleDialog, size=WIDE)
    bench.session.ask_for_code(Address(0xC41C))
    bench.draw()
    bench.type("ldy")
    bench.tap(imgui.Key.enter)
    assert not debugger.edits and bench.session.assembling_request
    bench.type(" #9")
    assert "A0 09 goes over it" in bench.words
    bench.tap(imgui.Key.enter)
    assert debugger.edits == {0x42D: 9}
    bench.open(EditsPanel, debugger, WIDE)
    assert debugger.genie_code(0x42D) in bench.words
