import pytest

import romkit
from romkit import ines
from romkit.symbol_files import Label, labels_of, read_all_symbols, symbol_files, symbols_beside

BANKED = """
        db "NES", $1A, 3, 1, $20
        dsb 9
        enum $10
Lives:  dsb 1
        ende
        enum $8000
Latch:  dsb 1
        ende
        base $8000
First:  rts
        pad $C000
        base $8000
Second: nop
@again: rts
        base $6000
InRam:  rts
        base $8003
        pad $C000
Fixed:  rts
        pad $10000
        base 0
Tiles:  dsb $2000
"""
LABELS = {
    Label("Lives", 0x10, None),
    Label("Latch", 0x8000, None),
    Label("First", 0x8000, 0),
    Label("Second", 0x8000, 0x4000),
    Label("Second@again", 0x8001, 0x4001),
    Label("InRam", 0x6000, None),
    Label("Fixed", 0xC000, 0x8000),
}
ASSEMBLY = romkit.assemble(BANKED)
ROM = ines.parse(ASSEMBLY.data)


def export(path, rom, labels):
    written = symbol_files(path, rom, labels)
    for file, text in written.items():
        file.write_text(text)
    return written


def test_labels_keep_their_banks(tmp_path):
    assert set(labels_of(ASSEMBLY, ROM)) == LABELS
    written = export(tmp_path / "a.nes", ROM, LABELS)
    assert written[tmp_path / "a.nes.1.nl"] == "$8000#Second#\n$8001#Second@again#\n"
    in_mesen = set(written[tmp_path / "a.mlb"].split())
    assert in_mesen > {"NesPrgRom:4000:Second", "NesWorkRam:0000:InRam", "NesMemory:8000:Latch"}


@pytest.mark.parametrize("suffix", [".mlb", ".nl"])
def test_each_format_reads_back_the_same(tmp_path, suffix):
    paths = [path for path in export(tmp_path / "a.nes", ROM, LABELS) if path.suffix == suffix]
    assert set(read_all_symbols(paths, ROM).labels) == LABELS


def test_the_two_formats_together_place_small_banks(tmp_path):
    rom = ines.Rom(bytes(0x20000), mapper=4)
    labels = {Label("Pad.read", 0x8010, 0x2010), Label("Even", 0xA000, 0x4000)}
    export(tmp_path / "a.nes", rom, labels)
    assert set(symbols_beside(tmp_path / "a.nes", rom).labels) == labels
