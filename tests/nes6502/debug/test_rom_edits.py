"""An edit to ROM is no part of the history."""

from pathlib import Path

import orchard
import pytest
import stirring

import nes6502
from nes6502.debug import Debugger

SPICE = 16 + stirring.ASSEMBLY.symbols["Spice"] - 0xC000


@pytest.fixture
def debugger(stirring_folder):
    debugger = Debugger("game.toml", press="A@4,A@9")
    debugger.seek(frame=20)
    return debugger


def test_the_machine_does_not_jump_and_the_input_stays(debugger):
    debugger.seek(frame=5)
    before, marks = debugger.machine.fork(), debugger.marks()
    debugger.poke("Spice", 9)
    before.mem["Spice"] = 9
    assert debugger.machine.save() == before.save()
    assert (debugger.last_frame, debugger.marks(), debugger.branches) == (20, marks, [])


def test_it_holds_wherever_one_runs_from_and_the_old_run_is_kept(debugger):
    debugger.poke("Spice", 9)
    watched = debugger.machine.save()
    debugger.seek(frame=0)
    assert debugger.edits == {SPICE: 9}
    debugger.run_frames(20)
    hacked = Debugger("game.toml", ["hack.bps"], press="A@4,A@9")
    hacked.seek(frame=20)
    assert debugger.machine.mem.read(0, 0x800) == hacked.machine.mem.read(0, 0x800)
    assert debugger.machine.save() != watched
    debugger.go_to_branch(*debugger.branches)
    assert debugger.machine.save() == watched


def test_saved_files_carry_it_and_it_survives_loading(debugger):
    debugger.save_state("plain.state")
    debugger.step()
    debugger.poke("Spice", 9)
    debugger.run_frames(3)
    debugger.save_state("a.state")
    debugger.save_recording("a.recording")
    for name in ("a.state", "a.recording"):
        assert nes6502.load(name).save() == debugger.machine.save()
        assert Debugger(name).edits == {SPICE: 9}
    debugger.load_state("plain.state")
    assert debugger.edits == {SPICE: 9}
    debugger.load_state("a.state")
    debugger.revert(SPICE)
    assert (debugger.edits, debugger.machine.mem["Spice"]) == ({}, 3)
    with pytest.raises(nes6502.Error, match="has no edit"):
        debugger.revert(SPICE)


def test_a_timed_poke_to_rom_keeps_its_time_but_an_edit_outranks_it(stirring_folder):
    debugger = Debugger("game.toml", pokes=["Spice=7@5"])
    debugger.seek(frame=3)
    assert debugger.edits == {}
    debugger.run_frames(9)
    assert debugger.edits == {SPICE: 7}
    debugger.poke("Spice", 9)
    debugger.seek(frame=3)
    debugger.run_frames(9)
    assert set(debugger.samples(["[Spice]"], 9)[0]) == {9}


def test_it_follows_its_label_through_a_rebuild(debugger):
    source = Path("game.asm")
    debugger.poke("Spice", 9)
    for old, new, edits in (
        ("Count:", "nop\nCount:", {SPICE + 1: 9}),
        ("db 3", "db 4", {}),
        ("db 4", "db 9", {}),
        ("db 9", "db 3", {SPICE + 1: 9}),
    ):
        source.write_text(source.read_text().replace(old, new))
        message = debugger.reload().message
        assert (debugger.edits, "is off" in message) == (edits, new == "db 4")
    debugger.undo()
    assert debugger.edits == {}


def test_tiles_are_edited_through_either_memory(doki):
    chr_start = 16 + len(doki.machine.prg)
    doki.poke(0x10, [1, 2], "chr")
    doki.poke(0x1FFF, [3, 4], "vram")  # and on into a nametable
    doki.frame_back()
    assert doki.edits == {chr_start + 0x10: 1, chr_start + 0x11: 2, chr_start + 0x1FFF: 3}
    assert doki.machine.vram[0x2000] != 4


def test_a_movie_cannot_hold_one_until_it_is_reverted(tmp_path):
    debugger = Debugger(orchard.build(tmp_path))
    debugger.run_frames(5)
    debugger.poke("PearTable", 9)
    with pytest.raises(nes6502.Error, match="patch"):
        debugger.save_recording(tmp_path / "a.fm2")
    debugger.run_frames(5)
    debugger.revert(debugger.edits)
    with pytest.raises(nes6502.Error, match=r"from frame 5 .* since reverted"):
        debugger.save_recording(tmp_path / "a.fm2")
    debugger.reload()
    debugger.save_recording(tmp_path / "a.fm2")
    assert (tmp_path / "a.fm2").read_text().startswith("version 3")


def test_an_instruction_is_never_left_half_edited(debugger):
    debugger.poke("Count", [0xEA, 0xEA])
    Path("game.asm").write_text(stirring.SOURCE.replace("$20 + MOVED", "$30"))
    assert "2 edited bytes of ROM are off" in debugger.reload().message
    assert debugger.edits == {}


def test_the_first_and_the_latest_run_that_was_watched_are_kept(debugger):
    debugger.poke("Spice", 9)
    watched = []
    for frame in (15, 12, 9):
        watched.append(debugger.machine.save())
        debugger.seek(frame=frame + 1)
        debugger.seek(frame=frame)
        debugger.seek(frame=20)
    watched.append(debugger.machine.save())
    debugger.reload()
    for branch, state in zip(debugger.branches, watched[::3], strict=True):
        debugger.go_to_branch(branch)
        assert debugger.machine.save() == state
