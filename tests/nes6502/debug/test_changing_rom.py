"""Searching the ROM, assembling over it, and edits as Game Genie codes."""

import pytest
from genie_codes import code
from programs import on_console

import nes6502
from nes6502.debug import Debugger
from nes6502.probes.tracing import Tracer


def test_a_search_covers_the_tiles_and_the_edits(doki):
    assert not doki.search_rom("DE AD ?? EF", "bytes")
    doki.poke(5, b"\xde\xad\xbe\xef", "chr")
    doki.poke(9, b"\xde\xad\0\xef", "prg")
    assert [each.offset for each in doki.search_rom("$de, $ad ??ef", "bytes")] == [25, 16 + 0x4005]


def test_text_goes_by_the_table_beside_the_program(stirring_folder):
    debugger = Debugger("game.toml")
    debugger.poke(0x3000, b"\xf1\xf2\xf3", "prg")
    assert not debugger.search_rom("the cat")
    (stirring_folder / "game.tbl").write_text("F1=the\nF2=\nF3=cat")
    [found] = debugger.search_rom("The Cat")
    assert (found.offset, found.text[:8]) == (16 + 0x3000, "the cat.")


def test_a_search_stops_at_its_limit(doki):
    with pytest.warns(UserWarning, match="there are more"):
        assert len(doki.search_rom("??", "bytes")) == 10_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LDA Prize", "a5 45 ea"),
        ("bne @cherries", "d0 ee ea"),
        ("jmp PayOut@cherries", "4c 10 c4"),
        ("ldx #<Lives\r\n inx\n inx ; two", "a2 ed e8 e8 ea ea"),
    ],
)
def test_assembling_is_one_edit_that_ends_with_an_instruction(doki, text, expected):
    data = doki.assemble("PayOut@pay+2", text)
    assert data.hex(" ") == expected and doki.machine.mem.read("PayOut@pay+2", len(data)) == data
    doki.undo()
    assert not doki.edits


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "give an instruction"),
        ("ldq", "not an instruction"),
        ("lda Livez", "Livez"),
        ("bne Reset", "branch"),
        ("dsb 300", "limit"),
    ],
)
def test_what_does_not_assemble_changes_nothing(doki, text, words):
    with pytest.raises(nes6502.Error, match=words):
        doki.assemble("PayOut", text)
    assert not doki.edits


def test_data_gets_no_nops_and_a_port_takes_no_code(doki):
    doki.poke("Strips", 0xAD)
    assert doki.assemble("Strips", "inx") == b"\xe8" and doki.assemble("PayOut", "db 5") == b"\5"
    assert Debugger(on_console()).assemble("Reset", "sta PPUMASK") == b"\x8d\1\x20"
    with pytest.raises(nes6502.Error, match="is a port"):
        doki.assemble(0x2000, "nop")


def test_a_code_for_a_switched_bank_has_the_address_where_it_ran():
    switch = "lda #7\n sta $8000\n lda #{}\n sta $8001\n"
    debugger = Debugger(
        on_console(
            f"{switch.format(3)} lda $A000\n {switch.format(1)}- jmp -", mapper=4, prg_kib=64
        )
    )
    debugger.run_frames(1)
    for offset in (0x6005, 0xFF00, 0x8000):
        debugger.poke(offset, 0x42, "prg")
    debugger.poke(0, 1, "chr")
    assert debugger.genie_code(16 + 0x6005) == code(0xA005, 0x42, 3)
    assert debugger.genie_code(16 + 0xFF00) == code(0x7F00, 0x42)  # a short one has no top bit
    for offset, words in ((0x8000, "yet to use"), (0x10000, "not tiles"), (0x100, "no edit")):
        with pytest.raises(nes6502.Error, match=words):
            debugger.genie_code(16 + offset)


def test_a_trace_has_the_bank_and_the_address_that_was_used():
    source = "ldx #$FF\n ldy #2\n stx $10\n sty $11\n"
    source += "lda ($10),y\n lda ($11,x)\n lda $12,x\n lda $200,y\n lda $10\n jmp ($10)"
    machine, logs = on_console(source, mapper=4, prg_kib=64), []
    with machine.console.logging(steps=logs.append):
        machine.run(37)
    lines = list(Tracer(machine).lines(logs[0]))[4:]
    assert [line[:46].partition("@ ")[2].strip() for line in lines] == [
        "$0301",
        "$02FF",
        "$0011",
        "$0202",
        "",
        "$02FF",
    ]
    assert all(" BANK:07 CYC:" in line for line in lines)
