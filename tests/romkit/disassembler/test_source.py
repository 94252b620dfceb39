"""How the source reads."""

import re
from pathlib import Path

import pytest
from disassembly import code_of

from romkit import Error, assemble
from romkit.disassembler.source import disassemble_raw, disassemble_rom
from romkit.ines import Rom
from romkit.symbol_files import Label

MANUAL = Path(__file__).parents[3] / "docs" / "disassembler.md"


def last_bank(code):
    return assemble(f"org $C000\n{code}\npad $FFFA\ndw $C000, $C000, $C000").data


def test_manual_example():
    data, shown = re.search(
        r"bytes `(.*?)` give:\s+```asm\n(.*?)```", MANUAL.read_text(), re.S
    ).groups()
    assert disassemble_raw(bytes.fromhex(data), 0xC000) == shown


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("lda a:$10\nrts", "Reset: / lda a:zp_10 / rts"),
        ("bne $+3\nbit $60A9\nrts", "bne loc_C003 / loc_C003 = $ + 1 / bit wram_60A9"),
        ("jsr $8004\nrts\nrts", "jsr sub_C004-$4000 / rts / sub_C004: / rts"),
        ("bne $+3\nbit $C0A9\nrts", "loc_C003 = $ + 1 / bit $C0A9 / rts / pad"),
        ("lda t-1,x\njmp $C000\nt: db 1", "lda data_C006-$1,x / jmp Reset / data_C006: / hex 01"),
        ("jsr $0300\ndsb 20, $FF\ndb 1", "jsr ram_0300 / hex FF FF"),
        ("sta $C000\nlax $10\nhex EB 01 60", "sta $C000 / lax zp_10 / hex EB 01 / rts"),
        (
            "jsr go\ndw one\none: rts\ngo: pla\nsta 0\npla\nsta 1\njmp (0)",
            "jsr sub_C006 / dw loc_C005 / loc_C005: / rts",
        ),
    ],
)
def test_reading(code, expected):
    source = code_of(disassemble_rom(Rom(last_bank(code)).to_bytes()))
    assert expected in source
    assert source.endswith("dw Reset / dw Reset / dw Reset")


def test_switched_banks_start_from_labels_and_entries():
    bank = assemble("org $8000\nlda $8006\njmp $C000\ninx\nrts\npad $C000").data
    data = Rom(bank * 3 + last_bank("jmp $8000"), mapper=2).to_bytes()
    labels = [Label("Play", 0x8000, 0x4000), Label("Notes", 0x8006, 0x4006)]
    source = code_of(disassemble_rom(data, labels, [(2, 0x8000)]))
    assert "base $8000 / hex AD 06 80" in source
    assert "Play: / lda Notes / jmp Reset / Notes: / hex E8 60" in source
    assert "loc_8000_b2: / lda data_8006_b2" in source
    assert "Reset: / jmp $8000" in source
    for entry, message in [
        ((None, 0x8000), "several banks"),
        ((4, 0), "no bank 4"),
        ((0, 1), "outside"),
    ]:
        with pytest.raises(Error, match=message):
            disassemble_rom(data, (), [entry])


def test_names_are_made_legal():
    labels = [Label(name, n, None) for n, name in enumerate(["Reset@loop", "lda", "Loop", "Loop"])]
    source = code_of(disassemble_raw(b"\x60", 0x8000, labels))
    assert source.startswith("Reset_loop = $00 / _lda = $01 / Loop = $02 / Loop_2 = $03")
