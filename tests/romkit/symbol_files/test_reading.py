import contextlib
import random
import shutil
from pathlib import Path

import pytest

from romkit import Error, expressions, files
from romkit.ines import Rom
from romkit.symbol_files import Label, SymbolFileWarning, read_symbols, symbols_beside

SAMPLES = Path(__file__).parents[3] / "fixtures" / "symbols"
IN_RAM = {Label("Score", 0, None), Label("PPUCTRL", 0x2000, None), Label("Double", 0x6000, None)}
RESET = Label("Reset", 0xC000, 0)


def cartridge(kib=16, reset=0xC000, mapper=0):
    return Rom(bytes(kib * 1024 - 4) + reset.to_bytes(2, "little") + bytes(2), mapper=mapper)


@pytest.fixture
def read(tmp_path):
    def read(name, text, rom=None):
        (tmp_path / name).write_bytes(files.encode(text))
        return read_symbols(tmp_path / name, rom)

    return read


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("mesen-1.mlb", IN_RAM | {RESET}),
        ("mesen-2.mlb", IN_RAM | {RESET}),
        ("score.nes.ram.nl", IN_RAM),
        ("score.nes.0.nl", {RESET}),
    ],
)
def test_emulators_files(name, labels):
    assert set(read_symbols(SAMPLES / name, cartridge()).labels) == labels


def test_vice_labels():
    symbols = read_symbols(SAMPLES / "score.lbl", cartridge())
    assert set(symbols.labels) > IN_RAM | {RESET, Label("Reset@copy", 0xC002, 2)}
    assert (symbols.values["done"], symbols.values["done_2"]) == (0xC01C, 0xC020)
    assert symbols.constants["__RAMCODE_SIZE__"] == 2


def test_debug_file_without_its_rom():
    symbols = read_symbols(SAMPLES / "score.dbg", None)
    assert set(symbols.labels) > IN_RAM | {RESET, Label("Table.Square.done", 0xC020, 0x20)}
    assert symbols.constants == {"BONUS": 50}


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_files_as_editors_save_them(read, sample):
    text = files.read_text(sample).replace("é", "\udce9").replace("al ", "al\t")
    untidy = read(f"é {sample.name.upper()}", "\ufeff" + text.replace("\n", " \t\r\n\r\n").strip())
    assert untidy.labels == read_symbols(sample, None).labels


@pytest.mark.parametrize(
    ("rom", "offset", "address"),
    [
        (cartridge(16, 0xC000), 0x10, 0xC010),
        (cartridge(16, 0x8000), 0x10, 0x8010),
        (cartridge(8, 0xE000), 0x10, 0xE010),
        (cartridge(32, mapper=3), 0x10, 0x8010),
        (cartridge(128, mapper=2), 0x4010, 0x8010),
        (cartridge(128, mapper=2), 0x1C010, 0xC010),
        (cartridge(512, mapper=1), 0x3C010, 0xC010),
        (cartridge(128, mapper=4), 0x2010, 0xA010),
        (cartridge(128, mapper=4), 0x1E010, 0xE010),
        (cartridge(128, mapper=7), 0x4010, 0xC010),
    ],
    ids=range(10),
)
def test_address_of_an_offset(read, rom, offset, address):
    assert read("a.mlb", f"P:{offset:X}:Here", rom).labels == [Label("Here", address, offset)]


def test_names_are_unique_and_can_be_spelled(read):
    names = ["player x", "1up", "Pad::read", ".dot", "table[0]", "table[7]", "+", "a", "a", "a_2"]
    text = "".join(f"${address:X}#{name}#\n" for address, name in enumerate(names))
    spellings = [label.name for label in read("a.nes.ram.nl", text).labels]
    assert " ".join(spellings) == "player_x _1up Pad.read _.dot table table_7 a a_3 a_2"
    assert [expressions.parse(name).name for name in spellings] == spellings


def test_format_is_told_from_the_first_line(read):
    assert read("labels.txt", "al C:0010 .Lives\nbreak c000").values == {"Lives": 0x10}


SCOPE_LOOP = (
    'version major=2\nscope id=0,name="a",parent=0\nsym id=0,name="b",scope=0,val=1,type=lab'
)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mlb", " \n", "a.mlb is empty"),
        ("a.txt", "hello", "a.txt is not a symbol file"),
        ("a.mlb", "\nnonsense", "a.mlb:2: expected a Mesen label"),
        ("a.mlb", "R:0:A\nP:8000:B\nP:8001:C\nP:8002:D", "a.mlb:2: it is for another ROM"),
        ("a.mlb", "P:8000:Far", "a.mlb:1: offset .8000 is past the end"),
        ("a.mlb", "SnesPrgRom:0:Other", "a.mlb:1: 'SnesPrgRom' is not"),
        ("a.nes.5.nl", "$8000#Far#", "a.nes.5.nl:1: this ROM has no bank 5"),
        ("a.nes.ram.nl", "note\n$XY#Bad#", "a.nes.ram.nl:2: expected an FCEUX label"),
        ("a.lbl", "; note\nal", "a.lbl:2: expected a VICE label"),
        ("a.dbg", "version major=3,minor=0", "a.dbg:1: this is version 3"),
        ("a.dbg", "version major=2\ninfo sym=4", "a.dbg:2: the file is cut short"),
        ("a.dbg", SCOPE_LOOP, "a.dbg:2: scopes nest deeper"),
    ],
)
def test_faults_name_their_place(read, name, text, message):
    with pytest.raises(Error, match=message):
        read(name, text, cartridge())


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("mesen-1.mlb", "G:1000000-1001fff:tiles"),
        ("mesen-2.mlb", "NesPrgRom:8000:Far"),
        ("mesen-2.mlb", "SnesPrgRom:0:Other"),
        ("mesen-2.mlb", "Reset = $C000"),
        ("score.nes.ram.nl", "$10000#Far#"),
        ("score.lbl", "al"),
        ("score.dbg", "nonsense"),
        ("score.dbg", 'sym\tid=900,name="Lost",scope=900,val=0x10,type=lab'),
        ("score.dbg", 'sym\tid=900,name="Lost",scope=0,val=0x10,seg=900,type=lab'),
        ("score.dbg", 'sym\tid=900,name="Odd",scope=0,val=ten,type=lab'),
        ("score.dbg", 'seg\tid=900,name="Odd"'),
        ("score.dbg", "line\tid=900,line=1"),
        ("score.dbg", "file\tid=900"),
    ],
)
def test_one_unusable_line_is_left_out_with_a_warning(read, name, bad, is_first):
    lines = files.read_text(SAMPLES / name).splitlines()
    rom = None if name.endswith(".dbg") else cartridge()
    text = "\n".join([bad, *lines] if is_first else [*lines, bad])
    number = 1 if is_first else len(lines) + 1
    with pytest.warns(SymbolFileWarning, match=f"{name}:{number}: .*; this line is left out"):
        symbols = read(name, text, rom)
    assert symbols.labels == read_symbols(SAMPLES / name, rom).labels


@pytest.mark.parametrize("name", ["a.fns", "labels.txt"])
def test_unusable_lines_are_counted_in_one_warning(read, name):
    with pytest.warns(SymbolFileWarning, match=":1: .*this line and 1 more are left") as warned:
        assert read(name, "Far = $10000\nReset = $C000\n?").values == {"Reset": 0xC000}
    assert len(warned) == 1


def test_nesfab_s_merged_labels_give_each_name(read):
    text = "R:0010:score@1__lives@0___tmp__b@12:\nR:0011:own__name@0:\nR:0012:Main@1__loop:"
    assert read("a.mlb", text).values == {
        "score@1__lives@0___tmp__b@12": 0x10,
        "score@1": 0x10,
        "lives@0": 0x10,
        "_tmp__b@12": 0x10,
        "own__name@0": 0x11,
        "Main@1__loop": 0x12,
    }


def test_size_is_limited(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_TEXT_SIZE", 100)
    with pytest.raises(Error, match="larger than the limit"):
        read("a.mlb", "R:0:Name\n" * 20)


def test_files_beside_a_rom(tmp_path):
    shutil.copy(SAMPLES / "score.nes.ram.nl", tmp_path / "GAME (U).NES.RAM.NL")
    (tmp_path / "game (u).MLB").write_text("P:0:Reset\nR:5:Score")
    (tmp_path / "Game (U).nes.0.nl").touch()
    (tmp_path / "Game (U) 2.mlb").write_text("R:1:OfAnotherGame")
    (tmp_path / "Game (U).dbg").write_bytes(b"\x7fELF\xff\0")
    with pytest.warns(SymbolFileWarning, match=r"Game \(U\).dbg:1: ") as warned:
        symbols = symbols_beside(tmp_path / "Game (U).nes", cartridge())
    assert set(symbols.labels) == IN_RAM | {RESET}
    assert len(warned) == 1


@pytest.mark.filterwarnings("ignore::romkit.symbol_files.SymbolFileWarning")
@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_damage_raises_only_our_errors(read, sample):
    chance, clean, rom = random.Random(1), files.read_text(sample), cartridge()
    pieces = [*'019F:#$,="+-@\n\0\udcff', "", "9" * 5000, "parent=1,", "0x"]
    for _ in range(150):
        text = clean
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randint(0, 3) :]
        with contextlib.suppress(Error):
            labels = read(sample.name, text, chance.choice([rom, None])).labels
            assert all(0 <= label.address <= 0xFFFF for label in labels)


def test_nesasm_s_labels(tmp_path):
    (tmp_path / "GAME.FNS").write_bytes(
        b"; game.asm\r\nReset                            = $C000\r\n"
    )
    symbols = symbols_beside(tmp_path / "game.nes", Rom(bytes(0x4000)))
    assert symbols.labels == [("Reset", 0xC000, 0)]
