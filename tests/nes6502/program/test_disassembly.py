"""After a run, each instruction that ran is code in `romkit dis`'s source, where it ran."""

from pathlib import Path

import orchard
import pytest
from commands import in_this_process, python
from disassembly import builds
from disk_images import ERRAND
from programs import cartridge

import nes6502
import romkit
from nes6502.core import kinds
from nes6502.debug import Debugger
from romkit.assembler.syntax import MNEMONICS

FRAMES = 20
# The second-last bank goes to $8000, and bank 2 runs at $C000 and then at $A000.
ROAMING = """
lda #$46 | sta $8000 | lda #2 | sta $8001 | jsr $C000
lda #$47 | sta $8000 | lda #2 | sta $8001 | jsr $A004
lda #0 | sta 0 | lda #$80 | sta 1 | jmp (0)
""".replace(" | ", "\n")


def roaming():
    data = bytearray(cartridge(ROAMING, mapper=4, prg_kib=64)[0].to_bytes())
    for bank, code in {
        2: "base $C000\njmp +\n+ rts\nbase $A004\njmp +\n+ rts",
        6: "base $8000\n- inc $10\njmp -",
    }.items():
        built = romkit.assemble(code).data
        data[16 + bank * 0x2000 : 16 + bank * 0x2000 + len(built)] = built
    return bytes(data)


GAMES = {
    **{f"orchard{each}.nes": orchard.source(each) for each in orchard.SWITCH},
    "errand.fds": ERRAND,
    "roaming.nes": None,
}


def written(name):
    Path(name).write_bytes(romkit.assemble(GAMES[name]).data if GAMES[name] else roaming())
    return Path(name)


def disassembled(capsys, game, frames):
    log = game.with_suffix(".cdl")
    assert in_this_process(capsys, "run", game, "--frames", frames, "--cdl", log).status == 0
    status, source, errors = python("-m", "romkit", "dis", game)
    assert (status, errors) == (0, "")
    assert builds(source) == game.read_bytes()
    return source


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", GAMES)
def test_all_that_ran_is_code_at_its_address(capsys, name):
    machine, ran = nes6502.load(game := written(name)), set()
    frames = 600 if machine.game.disk else FRAMES

    def note(steps):
        own = steps[(steps["offset"] >= 0) & (steps["kind"] < kinds.IRQ)]
        ran.update(own[["offset", "pc"]].tolist())

    with machine.console.logging(steps=note):
        machine.run_frames(frames)
    source = disassembled(capsys, game, frames)
    texts, start = source.split("\n"), machine.game.rom.prg_start
    code = {
        (line.offset - start, line.address)
        for line in romkit.assemble(source).lines
        if texts[line.line - 1].split()[0] in MNEMONICS
    }
    assert len(ran) > 15
    assert ran - code == set()


def test_what_was_said_in_the_debugger_is_in_the_source(capsys):
    debugger = Debugger(game := written("roaming.nes"))
    debugger.run_frames(2)
    debugger.give_name(0x8000, "Main")
    debugger.give_name(0x10, "Turns")
    debugger.comment(0x8002, "For ever")
    source = " ".join(disassembled(capsys, game, FRAMES).split())
    assert "base $8000 Main: inc Turns ; 8000 jmp Main ; 8002 For ever" in source
