"""The code/data log: what it marks, what uses it, and how it is kept."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from commands import in_this_process
from disk_images import errand
from programs import on_console

import nes6502
from nes6502.console.code_log import CodeLog
from nes6502.core import kinds
from nes6502.core.sizes import PORT_CELLS, PRG_START
from nes6502.debug import Debugger
from nes6502.debug.keeper import Keeper
from nes6502.program.opening import open_game
from romkit.code_log import address_in, code_runs, read_log
from romkit.disassembler.knowledge import Knowledge
from romkit.disassembler.source import disassemble_rom
from romkit.log_marks import CODE, DATA, NO_SLOT


@pytest.mark.parametrize("game", ["doki", "roulette", "pachinko"])
def test_it_has_what_the_bus_saw_and_changes_nothing(game):
    logged, chance = nes6502.load(game), random.Random(3)
    watched, seen = logged.fork(), np.zeros(len(logged.game.rom.prg), np.uint8)
    logged.console.keep_log(log := CodeLog(logged.game.rom))

    def see(bus):
        for kind, mark in ((kinds.FETCH, CODE), (kinds.READ, DATA)):
            cells = bus["cell"][bus["kind"] == kind]
            seen[cells[(cells >= PRG_START) & (cells < PORT_CELLS)] - PRG_START] |= mark

    for _ in range(12):
        buttons = chance.choice(["A", "Start", "", "Left"])
        logged.run_frames(9, hold=buttons)
        with watched.console.logging(bus=see):
            watched.run_frames(9, hold=buttons)
    assert seen.any() and np.array_equal(log.prg & (CODE | DATA), seen)
    assert logged.save() == watched.save()


def test_the_marks_are_fceux_s():
    source = """
        lda #7
        sta $8000
        lda #2
        sta $8001
        lda $A003
        lda #$A0
        sta 1
        ldy #4
        lda (0),y
        lda #0
        sta $2006
        sta $2006
        lda $2007
        sta $4012
        sta $4013
        lda #$10
        sta $4015
        jmp (Pointer)
Unused: nop
There:  jmp There
Pointer: dw There
"""
    debugger = Debugger(on_console(source, mapper=4, prg_kib=64))
    debugger.run_frames(1)
    log, symbols = bytes(debugger.machine.console.code_log), debugger.machine.symbols
    assert [log[symbols[name]] for name in ("Reset", "Unused", "There", "Pointer")] == [
        0x0D,
        0,
        0x1D,
        0x0E,
    ]
    assert (log[0x4003], log[0x4004], log[0xC000], log[0x10000:0x10002]) == (
        0x06,
        0x26,
        0x4A,
        b"\2\0",
    )
    assert address_in(log[0x4003], 0x4003) == 0xA003


def test_a_run_that_stopped_in_new_code_logs_the_rest_next_time():
    debugger = Debugger(on_console("jmp +\n+ nop\n nop\n nop\nEnd: inx\n- jmp -"))
    for _ in range(3):
        debugger.step()
    debugger.seek(frame=0)
    debugger.run_frames(1)
    assert debugger.machine.console.code_log.prg[debugger.machine.symbols["End"] - 0x8000] & CODE


def test_code_that_an_edit_opens_up_is_logged():
    debugger = Debugger(on_console("- jsr Shut\n jmp -\nShut: rts\nBehind: rts"))
    debugger.run_frames(1)
    debugger.assemble("Shut", "nop")
    debugger.run_frames(1)
    assert debugger.machine.console.code_log.prg[debugger.machine.symbols["Behind"] - 0x8000] & CODE


def test_each_file_of_a_disk_has_its_own_marks():
    debugger = Debugger(errand().game.path)
    debugger.run_frames(200)
    again, ran = Debugger(errand().game.path).machine, set()
    with again.console.logging(steps=lambda steps: ran.update(steps["offset"].tolist())):
        again.run_frames(200)
    marks = debugger.machine.console.code_log.prg
    assert len({again.game.disk.file_at(at) for at in ran - {-1}}) > 1
    assert all(marks[at] & CODE for at in ran - {-1})


def test_new_code_stops_a_run_once_for_each_stretch():
    source = "- lda $10\n beq -\nFirst: inx\n jsr Known\nSecond: inx\n inx\n jmp -\nKnown: rts"
    debugger = Debugger(on_console(f"jsr Known\n{source}"))
    debugger.run_frames(1)
    debugger.add_breakpoint("new")
    assert debugger.run_frames(2).reason == "done"
    debugger.poke(0x10, 1)
    for name in ("First", "Second"):
        assert "never run" in debugger.run_frames(1).message and debugger.evaluate(f"pc == {name}")
    assert debugger.run_frames(2).reason == "done"
    with pytest.raises(nes6502.Error, match="needs a cartridge"):
        Debugger(nes6502.flat()).add_breakpoint("new")


def test_data_shows_as_data():
    source = "lda Table\n lda Table+2\n jmp Next\nTable: db $A9, $AD, $20\n db $4C\nNext: jmp Next"
    debugger = Debugger(on_console(source))
    assert debugger.disassemble("Table", 0, 1)[0][2] == "lda #$AD"
    debugger.run_frames(1)
    texts = [text for _, _, text in debugger.disassemble("Next", 2, 1)]
    assert texts == ["jmp $E00D", "db $A9,$AD,$20,$4C", "jmp $E00D"]


@pytest.fixture
def bare(stirring_folder):
    Path("bare.nes").write_bytes(open_game("doki").image)
    return open_game("bare.nes").rom


def visit(source, frames, hold=None, **options):
    debugger = Debugger(source, **options)
    keeper = Keeper(debugger, True)
    keeper.keep(keeper.looks)
    known = debugger.machine.console.code_log.prg.copy()
    debugger.run_frames(frames, hold)
    keeper.close(keeper.looks)
    return known, debugger.machine.console.code_log.prg, keeper.news


def test_the_window_keeps_it_beside_a_plain_rom(bare):
    Debugger("bare.nes").run_frames(9)
    assert not Path("bare.cdl").exists()
    _, left, _ = visit("bare.nes", 20)
    assert Path("bare.cdl").read_bytes() == left.tobytes() + bytes(len(bare.chr))
    assert np.array_equal(Debugger("bare.nes").machine.console.code_log.prg, left)


def test_that_of_source_is_kept_apart_and_ends_with_its_build(stirring_folder):
    _, left, _ = visit("game.toml", 20, "A")
    assert np.array_equal(visit("game.toml", 0)[0], left) and not list(Path().glob("*.cdl"))
    Path("game.asm").write_text(Path("game.asm").read_text().replace("Reset:", "Reset: nop\n"))
    assert np.count_nonzero(visit("game.toml", 1)[0]) < np.count_nonzero(left)
    assert len(list(Path("data").rglob("*.cdl"))) == 1


def test_a_log_of_another_build_is_left_alone(bare):
    visit("bare.nes", 20)
    log = Path("bare.cdl").read_bytes()
    Path("bare.cdl").write_bytes(stale := log[1:] + b"\0")
    with pytest.warns(UserWarning, match="another build"):
        known, left, news = visit("bare.nes", 20)
    assert not known.any() and Path("bare.cdl").read_bytes() == stale and "is kept as" in news[0]
    with pytest.warns(UserWarning, match="another build"):
        assert np.array_equal(visit("bare.nes", 0)[0], left)


def test_run_adds_to_a_log_and_takes_in_mesen_s(bare, capsys):
    def run(*more):
        assert in_this_process(capsys, "run", "doki", "--cdl", "a.cdl", *more).status == 0
        return np.frombuffer(Path("a.cdl").read_bytes(), np.uint8)

    pressed = run("--press", "A@8,A@24,A@44")
    assert pressed[0] == 0x09 and np.array_equal(run("--frames", 1), pressed)  # from power-on
    Path("a.cdl").write_bytes(mesens := b"CDLv2\1\2\3\4" + (pressed & 3).tobytes())
    assert read_log(Path("a.cdl"), bare)[0] == CODE | NO_SLOT
    both = run("--frames", 1)
    assert both[0] == 0x09 and np.array_equal(both & 3, pressed & 3)
    assert Path("a.cdl.bak").read_bytes() == mesens


def test_run_leaves_what_is_no_log_of_the_game(bare, capsys):
    Path("a.cdl").write_bytes(b"notes")
    status, _, err = in_this_process(capsys, "run", "doki", "--cdl", "a.cdl")
    assert status == 1 and "covers 5 bytes" in err and Path("a.cdl").read_bytes() == b"notes"


def test_a_log_knows_when_a_few_routines_have_moved(bare):
    visit("bare.nes", 200, "A")
    log = Path("bare.cdl").read_bytes()
    at = list(code_runs(log, bare))[-4].start
    hacked = replace(bare, prg=bare.prg[: at - 1] + b"\xea" + bare.prg[at - 1 : -7] + bare.prg[-6:])
    with pytest.raises(nes6502.Error, match="another build"):
        read_log(Path("bare.cdl"), hacked)


def test_a_crash_of_one_s_own_making_is_not_kept(bare, capsys):
    _, left, _ = visit("bare.nes", 20)
    kept, symbols = Path("bare.cdl").read_bytes(), open_game("doki").symbols
    debugger = Debugger("bare.nes")
    keeper = Keeper(debugger, True)
    debugger.run_frames(9)
    debugger.assemble(symbols["ReadPad"], f"jmp {symbols['Strips']}")
    keeper.keep(keeper.looks)
    debugger.run_frames(2)
    assert not np.array_equal(debugger.machine.console.code_log.prg, left)
    debugger.undo()
    keeper.close(keeper.looks)
    poke = f"{symbols['ReadPad']}=$4C,{symbols['Strips'] & 255},{symbols['Strips'] >> 8}@9"
    assert (
        "to crash"
        in in_this_process(capsys, "run", "bare.nes", "--poke", poke, "--cdl", "bare.cdl").err
    )
    assert Path("bare.cdl").read_bytes() == kept
    harmless = ("--poke", "$04ED=9@9", "--press", "A@20,A@30,A@40", "--cdl", "bare.cdl")
    assert not in_this_process(capsys, "run", "bare.nes", *harmless).err
    assert Path("bare.cdl").read_bytes() != kept


def test_the_vectors_outlast_a_crash_that_ran_into_them(bare):
    visit("bare.nes", 20)
    log = bytearray(Path("bare.cdl").read_bytes())
    log[0x3FF7:0x4000] = bytes(marks | 0x0D for marks in log[0x3FF7:0x4000])
    source = disassemble_rom(bare.to_bytes(), [], [], Knowledge(log=bytes(log)))
    assert "dw NMI" in source and "dw Reset" in source
