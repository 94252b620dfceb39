from pathlib import Path

import numpy as np
import pytest

from romkit import Error, assemble


def test_symbols_and_labels():
    result = assemble("""
        PORT equ $2000+1
        plus equ +
        ignorenl
        MASK = 3
        endinl
        enum $10
        Count: dsb 1
        ende
        macro spin
        inner: bne inner
        endm
        org $8000
        Reset: nop
        @loop: spin
        - rts
    """)
    addresses = {"Count": 0x10, "Reset": 0x8000, "Reset@loop": 0x8001}
    assert result.symbols == {"PORT": 0x2001, "MASK": 3, **addresses}
    assert result.labels == set(addresses)
    assert result.unlisted == {"MASK"}
    assert result.origin == 0x8000


def test_defines():
    source = "ifdef LEVEL\ndb LEVEL\nelse\ndb 0\nendif"
    assert assemble(source, defines={"LEVEL": 7}).data == b"\7"
    assert assemble(source).data == b"\0"


def test_source_map_follows_includes_and_macros(tmp_path):
    main, part = tmp_path / "main.asm", tmp_path / "part.asm"
    main.write_text("inesprg 1\norg $8000\ninclude part.asm\n\nclear\n")
    part.write_text("macro clear\nlda #0\nendm\ndb 1,2,3\n")
    result = assemble(main)
    table, instruction = result.lines
    assert table == (part, 4, 0x8000, 16, 3, False, ())
    assert instruction == (part, 2, 0x8003, 19, 2, True, (("macro", "clear", main, 5),))
    assert result.data[instruction.offset :] == b"\xa9\0"
    assert result.files == (main, part)


def test_files_are_found_as_windows_projects_name_them(tmp_path):
    folder = tmp_path / "mon jeu é" / "Data"
    folder.mkdir(parents=True)
    (folder / "Part.asm").write_text('incbin "raw bytes.bin", 1, 2\nincbin data/dot.tiles, 7, 2')
    (folder / "raw bytes.bin").write_bytes(b"abcd")
    (folder / "dot.tiles").write_text("........\n" * 7 + ".......1\n")
    main = folder.parent / "main.asm"
    main.write_text(r"include data\PART.ASM")
    assert assemble(main).data == b"bc\1\0"


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbfstart: lda #1\r\n\tjmp start \r\n",
        b"start: lda #1\r jmp start",
        b"start:\tLDA\t#1 ; caf\xe9 \x85 \x83\x5c\n JMP start ; it's\n\x1a",
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "main.asm").write_bytes(saved)
    assert assemble(tmp_path / "main.asm").data.hex() == "a9014c0000"


def test_strings_keep_the_bytes_of_the_file(tmp_path):
    (tmp_path / "main.asm").write_bytes(b'db "\xe9\xc3\xa9"')
    assert assemble(tmp_path / "main.asm").data == b"\xe9\xc3\xa9"


def test_unreadable_source(tmp_path):
    with pytest.raises(Error, match=r"cannot read missing\.asm"):
        assemble(Path("missing.asm"))
    (tmp_path / "game.nes").write_bytes(b"NES\x1a\0\0")
    with pytest.raises(Error, match="is not assembly source"):
        assemble(tmp_path / "game.nes")


def test_offsets_tell_banks_apart():
    source = "inesprg 2\nenum 0\nCount: dsb 1\nende\nbase $8000\nA0: nop\nbase $8000\nA1: nop\n@end"
    assert assemble(source).offsets == {"A0": 16, "A1": 17, "A1@end": 18}


@pytest.mark.parametrize("name", ["game.asm", "src/Game.S"])
def test_a_file_s_name_as_text_is_told_to_be_a_path(name):
    with pytest.raises(Error, match=r"pass Path\("):
        assemble(name)


def test_a_define_can_be_a_numpy_number():
    assert assemble("db N + 1, N >> 4", defines={"N": np.uint8(254)}).data == b"\xff\x0f"
