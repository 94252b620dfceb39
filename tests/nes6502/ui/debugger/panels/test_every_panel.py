"""What holds for all of the panels."""

import pytest
from disk_images import errand

import nes6502
from nes6502.program.opening import open_game
from nes6502.ui.debugger.panels.bus import BusPanel
from nes6502.ui.debugger.panels.edits import EditsPanel
from nes6502.ui.debugger.panels.events import EventsPanel
from nes6502.ui.debugger.panels.find import FindPanel
from nes6502.ui.debugger.panels.input import InputPanel
from nes6502.ui.debugger.panels.looking import fitted_apart
from nes6502.ui.debugger.panels.memory import MemoryPanel
from nes6502.ui.debugger.panels.profile import ProfilePanel
from nes6502.ui.debugger.panels.reels import ReelsPanel
from nes6502.ui.debugger.panels.search import SearchPanel
from nes6502.ui.debugger.panels.source import SourcePanel
from nes6502.ui.debugger.panels.sprites import SpritesPanel
from nes6502.ui.debugger.panels.video import VideoPanel
from nes6502.ui.debugger.panels.watches import WatchesPanel
from nes6502.ui.debugger.panels.why import WhyPanel

PANELS = [
    ReelsPanel,
    MemoryPanel,
    WatchesPanel,
    BusPanel,
    ProfilePanel,
    VideoPanel,
    SourcePanel,
    SearchPanel,
    FindPanel,
    EventsPanel,
    SpritesPanel,
    InputPanel,
    EditsPanel,
    WhyPanel,
]


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("kind", ["game", "bare ROM", "flat", "disk"])
def test_a_panel_draws_any_machine_at_any_size_and_changes_nothing(bench, tmp_path, panel, kind):
    (tmp_path / "bare.nes").write_bytes(open_game("smb2").image)
    source = {"game": "doki", "bare ROM": tmp_path / "bare.nes", "flat": nes6502.flat()}
    debugger = bench.open(panel, errand() if kind == "disk" else source[kind])
    debugger.step()
    before = debugger.machine.save()
    for bench.size in [(16, 16), (40, 40), (150, 90), (1200, 60), (60, 700), (900, 700)]:
        for share in (0.1, 0.5, 0.9):
            bench.point(bench.size[0] * share, bench.size[1] * share)
    assert bench.shown
    assert debugger.machine.save() == before


def test_names_that_start_alike_are_cut_to_what_tells_them_apart():
    names = ["byte_RAM_4", "byte_RAM_1F", "PlayerXSpeed", "EnemyArrayTimer", "EnemyArrayFlagsHigh"]
    assert [fitted_apart(name, 7, names) for name in names] == [
        *("..RAM_4", "..AM_1F", "Playe..", "..Timer", "..Fla..")
    ]
