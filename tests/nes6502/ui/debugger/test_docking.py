"""Stored layouts, sound and damaged, and panels that fail."""

import random
import re

import pytest
from imgui_bundle import imgui
from samples import FORMATS
from windowless import WindowlessSession, imgui_context

from nes6502.debug import Debugger
from nes6502.ui.debugger import docking
from nes6502.ui.debugger.guard import let_imgui_recover
from nes6502.ui.debugger.panels.reels import ReelsPanel
from nes6502.ui.debugger.theme import Fonts

STORED = (FORMATS / "layout-1.ini").read_text()
NUMBERS = ["0", "1", "-1", "9999", "-9999", "99999999999", "0x00000000", "0x00000003", "0x00006502"]


@pytest.fixture(scope="module")
def debugger():
    return Debugger()


def shown(debugger, path, size=(1280, 800)):
    """Opens and closes a dock, and gives it with each panel's width."""
    with imgui_context(size):
        dock = docking.Dock(WindowlessSession(debugger), Fonts(None, None), path)
        for _ in range(4):
            imgui.new_frame()
            dock.draw()
            imgui.render()
        dock.remember()
        windows = (imgui.internal.find_window_by_name(each.title) for each in dock.panels)
        return dock, {each.name: each.size.x for each in windows if each}


def failures(dock):
    return {title: guard.failure for title, guard in dock._guards.items() if guard.failure}


def damaged(chance):
    lines = STORED.splitlines(keepends=True)
    for _ in range(chance.choice([1, 1, 3])):
        at = chance.choice([chance.randrange(len(lines)), chance.randrange(-14, 0)])
        match chance.randrange(5):
            case 0:
                del lines[at]
            case 1:
                lines[at] = chance.choice(lines)
            case 2:
                lines[at] = lines[at][: chance.randrange(40)] + chance.choice(["\n", "\0", "\xff"])
            case _:
                parts = re.split(r"(0x\w+|\d+)", lines[at])
                if len(parts) > 1:
                    parts[chance.randrange(1, len(parts), 2)] = chance.choice(NUMBERS)
                lines[at] = "".join(parts)
    return "".join(lines).encode("latin-1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stored_layout_comes_back(debugger, tmp_path, encoding):
    wide = STORED.replace("SizeRef=319,800", "SizeRef=958,800").replace(": \n", ": Bus\n")
    (path := tmp_path / "debugger.ini").write_text(wide, encoding, newline="\r\n")
    for _ in range(2):
        dock, widths = shown(debugger, path)
        assert 600 < widths["Screen"] < 680
        assert not dock.is_open("Bus")
        assert not failures(dock)


def test_a_damaged_layout_opens_at_any_size(debugger, tmp_path):
    chance, path = random.Random(11), tmp_path / "debugger.ini"
    cut = [STORED[:length].encode() for length in range(0, len(STORED), 400)]
    for content in (*cut, STORED.encode("utf-16"), *(damaged(chance) for _ in range(40))):
        path.write_bytes(content)
        dock, widths = shown(debugger, path, chance.choice([(1, 1), (420, 300), (4000, 90)]))
        assert len(widths) == len(dock.panels)
        assert not failures(dock)


def test_a_panel_that_fails_shows_its_error_and_spares_the_rest(debugger, monkeypatch, capsys):
    def fail(_):
        let_imgui_recover()
        imgui.push_style_color(imgui.Col_.text.value, 0)
        imgui.begin_child("left open")
        imgui.push_id(1)
        return 1 / 0

    texts, show = [], imgui.text_unformatted
    monkeypatch.setattr(ReelsPanel, "draw", fail)
    monkeypatch.setattr(imgui, "text_unformatted", lambda text: (texts.append(text), show(text)))
    dock, _ = shown(debugger, None)
    assert list(failures(dock)) == ["Reels"]
    assert any("ZeroDivisionError" in text for text in texts)
    assert capsys.readouterr().err.count("Traceback") == 1
