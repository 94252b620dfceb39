"""The Watches panel."""

from panel_bench import flat

import nes6502
from nes6502.ui.debugger.panels.watches import WatchesPanel


def test_watches_start_with_what_the_description_shows(bench):
    bench.open(WatchesPanel)
    assert bench.words[:4] == ["[ReelState]", "  1", "[ReelState+1]", "  1"]
    assert bench.words[-4:] == ["[Coins]", "  9", "[Lives]", "  3"]


def test_a_watch_is_added_and_removed(bench):
    bench.open(WatchesPanel, nes6502.flat())
    bench.enter("%101 + 2")
    assert bench.words[:2] == ["%101 + 2", "  7"]
    bench.point(*bench.place_of("%101 + 2"))
    bench.click("×")
    assert bench.session.watches == []


def test_a_click_on_a_plot_goes_to_that_frame(bench):
    debugger = bench.open(WatchesPanel)
    debugger.run_frames(200)
    end = debugger.frame
    bench.click((300, bench.place_of("[SlotIcon]")[1]))
    assert end - 120 < debugger.frame < end - 30


def test_a_reload_that_breaks_one_watch_leaves_the_others(bench, tmp_path):
    debugger = bench.open(WatchesPanel, flat(tmp_path, "Old: jmp Old"))
    for expression in ("[Old]", "[$8000]"):
        bench.session.watch(expression)
    bench.draw()
    flat(tmp_path, "Fresh: nop\n  jmp Fresh")
    debugger.reload()
    bench.draw()
    assert "unknown symbol 'Old'" in bench.text
    assert bench.words[-2:] == ["[$8000]", str(0xEA)]
