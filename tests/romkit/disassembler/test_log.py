"""What a code/data log changes."""

import re

import pytest
from disassembly import builds, code_of
from disk_images import File, program, side

from romkit import assemble, ines
from romkit.disassembler.knowledge import Knowledge
from romkit.disassembler.source import disassemble_rom
from romkit.ines import Rom
from romkit.log_marks import CODE, DATA, JUMPED_TO, NO_SLOT, SAMPLE
from romkit.symbol_files import Label

MARKS = {"ran": CODE, "read": DATA, "both": CODE | DATA, "came": CODE | JUMPED_TO}
MARKS["played"] = DATA | SAMPLE
IDLE = "jmp $ ;ran"


def bank(address, code="", size=0x2000):
    """Its bytes and its marks, which each line has as its comment."""
    lines = f"base {address} / {code}".split(" / ")
    built, marks = assemble("\n".join(lines)), bytearray(size)
    for line in built.lines:
        if word := lines[line.line - 1].partition(";")[2]:
            slot = line.address >> 11 & 0x0C | ~line.address >> 8 & 0x80
            marks[line.offset : line.offset + line.size] = [MARKS[word] | slot] * line.size
    return built.data.ljust(size, b"\xff"), bytes(marks)


def last(code=IDLE, size=0x2000):
    start = 0x10000 - size
    return bank(start, f"{code} / pad $FFFA, $FF / dw {start}, {start}, {start}", size)


def source_of(*banks, mapper=4, labels=(), entries=(), slots=True):
    prg, log = map(b"".join, zip(*banks, strict=True))
    log = log if slots else bytes(marks and marks & ~0x0C | NO_SLOT for marks in log)
    data = Rom(prg, mapper=mapper).to_bytes()
    source = disassemble_rom(data, labels, entries, Knowledge(log=log))
    assert builds(source) == data
    return source


def on_eight_banks(banks, code=IDLE, **options):
    return source_of(*(banks.get(number, bank(0)) for number in range(7)), last(code), **options)


def bases(source):
    return re.findall(r"; PRG bank.*\n\n(?: +base \$(\w+))?", source)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        # Reached only through a pointer.
        (
            "jmp ($10) ;ran / db 1 / inx ;ran / iny ;came / rts ;ran / rts ;ran",
            "hex 01 / loc_C004: / inx / loc_C005: / iny / rts / loc_C007: / rts",
        ),
        # Branches that were never taken, and that always were.
        ("beq + ;ran / rts ;ran / + inx / rts", "beq loc_C003 / rts / loc_C003: / inx / rts"),
        ("bne + ;ran / inx / + rts ;ran", "bne loc_C003 / inx / loc_C003: / rts"),
        ("bne + ;ran / db $E8 / db $E8 ;read / + rts ;ran", "bne loc_C004 / hex E8 E8 / loc"),
        ("bne + ;ran / db $E8, $03, 1 / + rts ;ran", "bne loc_C005 / hex E8 03 01 / loc"),
        ("beq + ;ran / rts ;ran / + rts ;read", "rts / loc_C003: / hex 60"),
        ("jsr $0300 ;ran / db $A9, 1 ;read / rts ;ran", "ram_0300 / hex A9 01 / loc_C005: / rts"),
        ("lda #1 ;both / rts ;both", "Reset: / lda #$01 / rts"),
        # What a guess would swallow.
        ("bne $ ;ran / db $AD / inx ;ran / rts ;ran", "hex AD / loc_C003: / inx / rts"),
        # A BIT that skips, and one that has yet to run.
        ("bne $+3 ;ran / bit $01A9 ;ran / rts ;ran", "loc_C003 = $ + 1 / bit ram_01A9 / rts"),
        ("bne + ;ran / db $2C / + lda #1 ;ran / rts ;ran", "hex 2C / loc_C003: / lda #$01 / rts"),
        # An edit that ran in free space, and real code that is all one byte.
        ("rts ;ran / dsb 7, $FF ;ran", "rts / pad $FFFA, $FF"),
        ("rts ;ran / dsb 7 ;ran / pad $FFFA", "rts / pad $FFFA, $00"),
        ("rts ;ran / dsb 7, $EA ;ran / pad $FFFA, $EA", "rts / pad $FFFA, $EA"),
        ("rts ;ran / dsb 17, $FF ;ran / inx ;ran / rts ;ran", "$C012, $FF / loc_C012: / inx / rts"),
        ("dsb 20, $EA ;ran / rts ;ran", "Reset: / " + "nop / " * 20 + "rts"),
        ("brk ;ran / pad $FFFA", "Reset: / brk / pad $FFFA, $00"),
    ],
)
def test_code_and_data(code, expected):
    assert expected in code_of(source_of(last(code, 0x4000), mapper=0))


def test_an_entry_makes_code_of_what_was_only_read_and_a_label_does_not():
    rom = last("rts ;ran / inx ;read / rts ;read", 0x4000)
    assert "Copied: / hex E8 60" in code_of(source_of(rom, labels=[Label("Copied", 0xC001, 1)]))
    assert "loc_C001: / inx / rts" in code_of(source_of(rom, entries=[(None, 0xC001)]))


def test_the_instruction_that_a_bit_skips_is_shown():
    source = source_of(last("bne $+3 ;ran / bit $01A9 ;ran / rts ;ran", 0x4000))
    assert re.search(r"loc_C003 = \$ \+ 1 +; C003  lda #\$01\n", source)


def test_so_is_a_bit_that_has_not_run():
    source = source_of(last("bne + ;ran / db $2C / + lda #1 ;ran / rts ;ran", 0x4000))
    assert re.search(r"; C000\n +hex 2C +; C002  bit \$01A9, to skip the next\n", source)


def test_code_outranks_data_and_the_log_outranks_labels():
    banks = {
        0: bank(0xA000, "rts ;ran / base $C001 / dsb 9 ;read"),
        1: bank(0xC000, "db 1 ;read"),
        6: bank(0x8000, "rts ;ran"),
    }
    labels = [Label("Wrong", 0xA000, 0x2000), Label("Right", 0xA000, 0x4000)]
    source = on_eight_banks(banks, labels=labels, entries=[(3, 0xC000)])
    assert " ".join(bases(source)) == "A000 C000 A000 C000 C000 A000 8000 E000"
    assert "; PRG bank 6, fixed" in source


def test_addresses_that_fceux_makes_up_are_not_believed():
    banks = {0: bank(0xE000, "rts ;ran"), 1: bank(0x8000, "dsb 17, 1 ;played")}
    assert bases(on_eight_banks(banks))[:2] == ["8000", "A000"]


def test_without_addresses_a_banks_own_calls_place_it():
    code = "jsr $A00A ;ran / jsr $A00B ;ran / jsr $A00C ;ran / " + " / ".join(["rts ;ran"] * 4)
    source = on_eight_banks({0: bank(0xA000, code)}, "jmp $A00A ;ran", slots=False)
    assert "base $A000 / loc_A000_b0: / jsr sub_A00A_b0" in code_of(source)
    assert "jmp sub_A00A_b0" in source


def test_a_bank_whose_parts_ran_at_different_addresses():
    code = "lda $8009 ;ran / jmp $8000 ;ran / base $A006 / jmp $A006 ;ran / db 1 ;read"
    source = on_eight_banks({0: bank(0x8000, code)})
    assert (
        "base $8000 / loc_8000_b0: / lda data_A009_b0-$2000 / jmp loc_8000_b0 / base $ + $2000"
        " / loc_A006_b0: / jmp loc_A006_b0 / data_A009_b0: / hex 01 / pad $C000, $FF"
    ) in code_of(source)
    assert len(builds(source.replace("loc_8000_b0:", "nop\nloc_8000_b0:"))) == 16 + 0x10000


def test_code_that_ran_in_the_other_copy_of_a_small_rom():
    source = source_of(
        last("jmp $8003 ;ran / base $8003 / jmp $ ;ran / base $C006", 0x4000), mapper=0
    )
    assert "jmp loc_8003 / base $ - $4000 / loc_8003: / jmp loc_8003 / base $ +" in code_of(source)


def test_a_rom_of_32_kib_whose_banks_have_changed_places():
    source = source_of(bank(0xA000, IDLE), bank(0x8000, IDLE), bank(0xC000, IDLE), last())
    assert bases(source) == ["A000", "8000", "C000", ""]


def test_an_instruction_that_lies_across_two_banks():
    prg, log = bank(0x8000, "pad $9FFF / lda $0300 ;ran / rts ;ran", 0x4000)
    source = on_eight_banks({0: (prg[:0x2000], log[:0x2000]), 1: (prg[0x2000:], log[0x2000:])})
    assert "loc_9FFF_b0: / lda ram_0300 / rts / pad $C000" in code_of(source)


ROUTINES = {0: bank(0xA000, "rts ;ran / rts ;ran / db 1 ;read"), 1: bank(0xA000, "rts ;ran")}
ALONE = {0: ROUTINES[0]}


@pytest.mark.parametrize(
    ("banks", "code", "expected"),
    [
        (ROUTINES, "jsr $A001 ;ran", "jsr sub_A001_b0"),
        (ROUTINES, "lda $A002 ;ran", "lda data_A002_b0"),
        (ROUTINES, "lda $A002,x ;ran", "lda data_A002_b0,x"),
        (ROUTINES, "jsr $A000 ;ran", "jsr $A000"),
        (ROUTINES, "jsr $A001", "jsr $A001"),
        (ALONE, "jsr $A001", "jsr sub_A001_b0"),
        (ALONE, "jsr $A100", "jsr $A100"),
        (ALONE, "sta $A002 ;ran", "sta $A002"),
        ({6: bank(0x8000, "rts ;ran / inx / rts")}, "jsr $8001", "jsr sub_8001"),
        ({0: bank(0xC000, "rts ;ran")}, "jsr $C001", "jsr $C001"),
    ],
)
def test_another_banks_label_is_used_only_where_the_log_leaves_no_doubt(banks, code, expected):
    assert f"Reset: / {expected} / rts" in code_of(on_eight_banks(banks, f"{code} / rts"))


def test_a_jump_table_goes_on_past_a_pointer_whose_bank_is_in_doubt():
    table = "dw $A100 / dw $A000, $A001 ;read / dw $A100"
    source = on_eight_banks(ROUTINES, f"jsr + ;ran / {table} / + pla / pla / jmp (0)")
    assert "dw $A100 / dw $A000 / dw loc_A001_b0 / hex 00 A1" in code_of(source)


def test_a_disks_log_tells_its_files_apart_whatever_addresses_it_gives():
    levels = [File(2, 0xA000, b"\xc8\x60"), File(3, 0xA000, b"\xe8\x60")]
    data = side([*program("Reset: jsr $A000\nNmi:\nIrq: rti"), *levels])
    files, log = ines.parse(data).disk.files, bytearray(len(data))
    for file in (files[0], files[3]):
        log[file.offset : file.offset + file.size] = [CODE | 0x0C] * file.size
    source = disassemble_rom(data, known=Knowledge(log=bytes(log)))
    assert builds(source) == data
    for part in ("jsr sub_A000_b3", "base $A000 / hex C8 60", "$A000 / sub_A000_b3: / inx / rts"):
        assert part in code_of(source)


def test_samples_stay_where_they_are():
    code = f"{IDLE} / pad $C040, $FF / db 1, 2 ;played / pad $C080, 3 / db 4 ;played"
    source = source_of(last(code, 0x4000))
    rebuilt = builds(source.replace("Reset:", "Reset: nop"))[16:]
    assert (rebuilt[:2], rebuilt[0x40:0x43], rebuilt[0x80]) == (b"\xea\x4c", b"\1\2\3", 4)
