"""Code can be put into the source, and the ROM keeps its shape."""

import pytest
from disassembly import asm6f, builds, code_of, needs_asm6f
from disk_images import program, side

from romkit import AssemblyError, assemble
from romkit.disassembler.knowledge import Knowledge
from romkit.disassembler.source import disassemble_rom
from romkit.ines import Rom
from romkit.symbol_files import Comment, Label

BUSY = bytes(range(2, 0x82)) * 0x80  # 16 KiB without a gap


def last_bank(code, filler=0xFF):
    lines = f"org $C000 / {code} / pad $FFFA, {filler} / dw $C000, $C000, $C000"
    return assemble(lines.replace(" / ", "\n")).data


def grown(source, label="Reset:"):
    assert label in source
    return source.replace(label, f"{label}\n inx")


@pytest.mark.parametrize("filler", [0x00, 0xFF, 0xEA])
def test_an_instruction_takes_its_room_from_the_free_space(filler):
    code = "jsr + / lda t,x / jmp $C000 / + rts / t: db 1, 2"
    before, after = (
        Rom(BUSY * 3 + last_bank(each, filler), BUSY[:0x2000], mapper=2).to_bytes()
        for each in (code, f"inx / {code}")
    )
    assert builds(grown(disassemble_rom(before))) == after


def test_a_switched_bank_keeps_its_size():
    first = b"\x4c\x00\x80".ljust(0x4000, b"\xff")
    data = Rom(first + BUSY * 2 + last_bank("rts"), mapper=2).to_bytes()
    rebuilt = builds(grown(disassemble_rom(data, (), [(0, 0x8000)]), "loc_8000_b0:"))
    assert rebuilt == data[:16] + b"\xe8" + first[:-1] + data[16 + 0x4000 :]


def test_code_spills_from_one_fixed_bank_into_the_next():
    code = "jmp + / rept $2100 / db $ & 127 / endr / + rts"
    data = Rom(BUSY * 3 + last_bank(code), mapper=4).to_bytes()
    rebuilt = builds(grown(disassemble_rom(data)))
    assert (len(rebuilt), rebuilt[-6:], rebuilt[-0x4000:][:4]) == (
        len(data),
        data[-6:],
        b"\xe8\x4c\x04\xe1",
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('rts / pad $FFE0, $FF / db "TITLE"', "rts / pad $FFE0, $FF / hex 54"),
        ("jmp + / dsb 20 / + rts", "pad $C017, $00 / loc_C017:"),
        ("rts / pad $D000 / db 1", "rts / pad $D000, $00 / hex 01"),
        ("rts / db 1 / dsb 64 / db 1", "hex 01 / dsb 64, $00 / hex 01"),
        ("lda $D000 / rts", "data_D000: / hex FF / pad $FFFA"),
        ("lda $D000,x / rts", "data_D000: / dsb 256, $FF / pad $FFFA"),
    ],
)
def test_what_counts_as_free(code, expected):
    assert expected in code_of(disassemble_rom(Rom(last_bank(code)).to_bytes()))


def test_what_has_a_name_or_a_comment_is_not_free():
    blank = Label("Blank", 0xC001, None)
    known = Knowledge(sizes={blank: 40}, comments=[Comment("Mine", 0xC029, None)])
    source = disassemble_rom(Rom(last_bank("rts")).to_bytes(), [blank], (), known)
    assert "Blank: / dsb 40, $FF / hex FF / pad $FFFA" in code_of(source)


def full(kind):
    if kind == "disk":
        return disassemble_rom(side(program()))
    if kind == "vectors":
        return disassemble_rom(Rom(b"\x60" + BUSY[:-7] + b"\x00\xc0" * 3).to_bytes())
    data = Rom(b"\x60" + BUSY[1:] + BUSY * 2 + last_bank("rts"), mapper=2).to_bytes()
    return disassemble_rom(data, [Label("Reset", 0x8000, 0)])


FULL = pytest.mark.parametrize(
    ("kind", "end"), [("vectors", "FFFA"), ("switched", "C000"), ("disk", "6004")]
)


@FULL
def test_a_full_bank_refuses_more(kind, end):
    source = full(kind)
    with pytest.raises(AssemblyError, match=rf"no free space before \${end}"):
        assemble(grown(source))


@FULL
@needs_asm6f
def test_it_does_so_in_asm6f_too(kind, end):
    assert f"no free space before ${end}" in asm6f(grown(full(kind)))


def test_a_full_bank_keeps_its_size_when_code_is_taken_out():
    source = full("switched")
    assert len(builds(source.replace(" rts ", " ", 1))) == len(builds(source))
