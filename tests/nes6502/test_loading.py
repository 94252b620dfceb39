from pathlib import Path

import pytest
from programs import cartridge

import nes6502

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def described(tmp_path):
    rom, _ = cartridge("- inc $10\nbit $2002\nbpl -\ninc $11\njmp -")
    (tmp_path / "game.nes").write_bytes(rom.to_bytes())

    def load(text):
        (tmp_path / "game.toml").write_text(f'rom = "game.nes"\n{text}')
        return nes6502.load(tmp_path / "game.toml")

    return load


def test_the_released_sample_description_opens():
    machine = nes6502.load(FIXTURES / "formats" / "description-1.toml")
    assert (machine.mem["Coins"], machine.symbols["ThirdReel"]) == (9, 0x2B)


def test_source_without_a_header_loads_flat(tmp_path):
    (tmp_path / "a.ASM").write_text("org $0600\nStart: lda #1\nDone: rts")
    machine = nes6502.load(str(tmp_path / "a.ASM"))
    assert (machine.regs.pc, machine.cycles, machine.symbols["Done"]) == (0x600, 0, 0x602)


def test_a_description_names_a_rom_s_bytes_and_says_when_it_is_ready(described):
    machine = described('ready = "[Count] == 2"\n[symbols]\nTurns = 0x10\nCount = "Turns + 1"')
    assert machine.mem["Count"] == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('redy = "1"', "unknown key 'redy'; did you mean ready"),
        ("ready = 1", "ready must be text, not 1"),
        ('ready = "[Cuont]"\nsymbols = {Count = 1}', "ready: unknown symbol 'Cuont'; did you mean"),
        ('ready = "0"\nready_frames = 5', "never became ready"),
        ("[reels]\ncount = 3", "'reels.positions' is missing"),
        (
            "[reels]\ncount = 0\npositions = 1\nstate = 0\nposition = 0",
            "reels.count must be from 1",
        ),
        ("format = 2", "has format 2"),
        ("[", "not valid TOML"),
        ('source = "x.asm"', "one of the keys"),
    ],
)
def test_a_wrong_description_is_explained(described, text, message):
    with pytest.raises(nes6502.Error, match=message):
        described(text)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("dokki", "did you mean doki"),
        ("no.nes", "cannot read no.nes"),
        (".", "folder"),
        (3, "int"),
        pytest.param("a" * 5000, "no game", id="long"),
    ],
)
def test_what_is_no_game_is_explained(source, message):
    with pytest.raises(nes6502.Error, match=message):
        nes6502.load(source)
