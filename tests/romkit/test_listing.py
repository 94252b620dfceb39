from pathlib import Path

from romkit.listing import listing

MANUAL = Path(__file__).parents[2] / "docs" / "assembler.md"
STORE = """        org $8000
macro store value, address
        lda #value
        sta address
endm
Start:  store 5, $10
-       lda $0300,x
        bne -
"""


def rows(path, **defines):
    return [" ".join(row.split()) for row in listing(path, defines).splitlines()[1:] if row]


def test_manual_example(tmp_path):
    (tmp_path / "a.asm").write_text(STORE)
    lines = listing(tmp_path / "a.asm", {}).splitlines()
    assert "\n".join([lines[0], *lines[-5:]]) in MANUAL.read_text(encoding="utf-8")


def test_includes_repts_and_lines_that_give_nothing(tmp_path):
    main, part = tmp_path / "a.asm", tmp_path / "b.asm"
    main.write_text("org $80FD\ninclude b.asm\nif OFF\nnop\nendif\nbne $80FD\n; end\n")
    part.write_text("; two\nrept 2\ninx ; up\nendr\n")
    assert rows(main, OFF=0) == [
        *(str(main), "1 org $80FD", "2 include b.asm"),
        *(str(part), "1 ; two", "2 rept 2", "80FD E8 2 3+ inx ; up", "80FE E8 2 3+ inx ; up"),
        *("4 endr", str(main), "3 if OFF", "4 nop", "5 endif", "80FF D0 FC 2-4 6 bne $80FD"),
        "7 ; end",
    ]


def test_long_data_is_cut_short(tmp_path):
    (tmp_path / "a.asm").write_text("dsb 1000, 7")
    assert rows(tmp_path / "a.asm")[1:] == [
        "0000 07 07 07 07 1 dsb 1000, 7",
        *["07 07 07 07"] * 7,
        "... 1,000 bytes in all",
    ]
