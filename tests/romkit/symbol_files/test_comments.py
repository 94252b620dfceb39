"""Comments and ranges, from and to Mesen's and FCEUX's files."""

import random
from pathlib import Path

import pytest

from romkit.files import encode
from romkit.ines import Rom
from romkit.symbol_files import Comment, Label, read_all_symbols, read_symbols, symbol_files
from romkit.symbol_files.banks import address_of
from romkit.symbol_files.comments import tidied

SAMPLES = Path(__file__).parents[3] / "fixtures" / "symbols"
SMALL = Rom(bytes(0x4000))
PIECES = [*"ab :#$\\\n\n\t\r\0\"'é日🎰\udce9", "\\n", "[0]", "\n\\", "\n$10#a#", "long é " * 90]


@pytest.fixture
def read(tmp_path):
    def read(texts, rom=SMALL):
        for name, text in texts.items():
            (tmp_path / name).write_bytes(encode(text))
        return read_all_symbols([tmp_path / name for name in texts], rom)

    return read


def texts_of(symbols):
    return {comment.address: comment.text for comment in symbols.comments}


@pytest.mark.parametrize("name", ["mesen-1.mlb", "mesen-2.mlb"])
def test_mesen_s_samples(name):
    symbols = read_symbols(SAMPLES / name, SMALL)
    assert symbols.sizes_by_name == {"Score": 2}
    assert texts_of(symbols) == {
        0: "low byte first",
        0xC000: "two lines\nof comment: with a colon",
        0xC002: "a comment alone, café",
    }


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_fceux_s_lines(read, saved):
    symbols = read({"a.nes.ram.nl": saved("$0300/10#Row#lda #1\n\\\n\\  $5#a#\n$0010##alone\n")})
    assert symbols.sizes_by_name == {"Row": 16}
    assert texts_of(symbols) == {0x300: "lda #1\n\n  $5#a#", 0x10: "alone"}


@pytest.mark.parametrize("base", ["d", "X"], ids=["Qt", "Windows"])
def test_an_array_that_fceux_has_saved_is_one_range(read, base):
    lines = [f"${0x300 + index:04X}#Row[{index:{base}}]#all\n" for index in range(20)]
    lines[3], lines[5] = "$0303#Inner#\n", "$0305#Row[5]#its own\n"
    symbols = read({"a.nes.ram.nl": "".join(lines)})
    assert (symbols.values, symbols.sizes_by_name) == ({"Row": 0x300, "Inner": 0x303}, {"Row": 20})
    assert texts_of(symbols) == {0x300: "all", 0x305: "its own"}


def test_a_range_stays_with_its_name_and_within_memory(read):
    symbols = read({"a.mlb": "R:10-11:a b\nR:20-23:a b\nG:FFF0-FFFFF:Top\nR:31-30:Back"})
    assert symbols.sizes_by_name == {"a_b": 2, "a_b_2": 4, "Top": 16}


def test_files_that_disagree_lose_nothing(read):
    fceux, mesen = "$1#A#same\n$2#B#old\n$3#C#cut\n", "R:1-2:A:same\nR:2:B:new\nR:3:C:cut\\nshort"
    symbols = read({"a.nes.ram.nl": fceux, "a.mlb": mesen})
    assert texts_of(symbols) == {1: "same", 2: "old\nnew", 3: "cut\nshort"}
    assert symbols.sizes_by_name == {"A": 2}


def test_the_two_formats_together_place_a_comment_in_a_small_bank(read):
    rom, comments = Rom(bytes(0x20000), mapper=4), [Comment("odd", 0x8010, 0x2010)]
    assert read(symbol_files(Path("a.nes"), rom, [], {}, comments), rom).comments == comments


def test_each_emulator_keeps_a_range_and_what_lies_in_it():
    labels = [Label("Row", 0x300, None), Label("Alias", 0x300, None)]
    comments = [Comment("first", 0x300, None), Comment("fifth", 0x304, None)]
    mesen, fceux = symbol_files(Path("a.nes"), SMALL, labels, {"Row": 16}, comments).values()
    assert mesen.replace("NesInternalRam:", "").split() == [
        "0300-030F:Row",
        "0300:Alias",
        "0300-0303:Row:first",
        "0304::fifth",
    ]
    assert fceux.split() == ["$0304##fifth", "$0300/10#Row#first", "$0300#Alias#"]


@pytest.mark.parametrize("seed", range(30))
def test_nothing_is_lost_on_the_way_through_both_formats(read, seed):
    chance = random.Random(seed)
    rom = chance.choice([SMALL, Rom(bytes(0x8000)), Rom(bytes(0x10000), mapper=2)])
    offsets = [bank + at for bank in range(0, len(rom.prg), 0x4000) for at in range(8)]
    places = [(start + at, None) for start in (0, 0x6000) for at in range(8)]
    places += [(address_of(offset, rom), offset) for offset in offsets]
    labels = [Label(f"Name{n}", *at) for n, at in enumerate(chance.choices(places, k=12))]
    sizes = {label.name: chance.randint(2, 300) for label in chance.sample(labels, 6)}
    named = {label[1:] for label in labels}
    comments = {
        Comment(
            tidied("".join(["x", *chance.choices(PIECES, k=chance.randint(0, 12))])),
            *at,
            1 if at in named else chance.choice([1, 5]),
        )
        for at in chance.sample(places, 12)
    }
    expected = carried = set(labels), sizes, comments
    for suffixes in (".mlb", ".nl", ".mlb .nl", ".mlb"):
        texts = symbol_files(Path("a.nes"), rom, *carried)
        for path, text in texts.items():
            assert path.suffix == ".mlb" or max(map(len, encode(text).split(b"\n"))) < 505
        symbols = read({path: text for path, text in texts.items() if path.suffix in suffixes}, rom)
        carried = set(symbols.labels), symbols.sizes_by_name, set(symbols.comments)
        assert carried == expected
