"""A person's comments and ranges, and the file that keeps them."""

import pickle
import shutil

import orchard
import pytest
from samples import FORMATS

import nes6502
from nes6502.console.addresses import Address
from nes6502.debug.naming import commented, renamed
from nes6502.storage.built_in import program_of
from romkit.ines import Rom
from romkit.symbol_files.given import MAX_COMMENT

NOTES = "# Mine\nformat = 1  # old\n\n[names]\nLives   = 0x10  # up to 9\nCoins = 17\n"
RAISED = NOTES.replace("format = 1", "format = 2")
IN_PEARS = Address(0x8002, 0x4002)


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")


@pytest.fixture
def rom(tmp_path):
    return orchard.build(tmp_path, names_from="none")


@pytest.fixture
def file(rom):
    (path := rom.with_suffix(".names")).write_text(NOTES)
    return path


def comment(path, place, text):
    return commented(nes6502.load(path), place, text)


def name(path, cpu, text, size=None):
    return renamed(nes6502.load(path), Address(cpu), text, size).names


def names(path):
    return nes6502.load(path).game.names


def test_the_sample_of_format_2_opens(tmp_path):
    shutil.copy(FORMATS / "names-2.names", tmp_path / "orchard.names")
    found = names(orchard.build(tmp_path))
    assert [found.size_of(each) for each in ("Basket", "SecondByte", "Crate")] == [200, 1, 2]
    places = Address(0xE000, 0xE000), IN_PEARS, Address(0x11), Address(0x9000, 0x5000)
    texts = "Starts here", 'Two lines,\nwith "quotes" and a \\', "Apples so far", "Empty"
    assert tuple(map(found.comment_at, places)) == texts
    assert found.comment_at(Address(0x9000, 0x1000)) == ""


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_comment_changes_its_own_line_and_raises_the_format(rom, file, saved):
    file.write_bytes(saved(NOTES).encode())
    comment(rom, Address(0x10), "")
    name(rom, 0x10, "Lives", 1)
    assert file.read_bytes() == saved(NOTES).encode()
    comment(rom, IN_PEARS, "Done")
    text = RAISED + '\n[comments]\n"0x8002 at 0x04002" = "Done"\n'
    assert file.read_bytes() == saved(text).encode()
    file.write_bytes(saved(text := text + "  0x10  =  'old'  # why\nGone = 'x'\n").encode())
    comment(rom, Address(0x10), "a\nb")
    assert file.read_bytes() == saved(text.replace("'old'", '"""\na\nb"""')).encode()
    assert names(rom).comment_at(Address(0x10)) == "a\nb"
    comment(rom, Address(0x10), "")
    assert file.read_bytes() == saved(text.replace("0x10  =  'old'  ", "")).encode()


@pytest.mark.parametrize(
    "layout",
    [
        "",
        "[NAMES]\nA = 16 # note",
        "names = { A = 16 } # note\ncomments = { Gone = 'x' }",
        "names.A = 16 # note\ncomments.Gone = 'x'",
        "[Comments]\nGone = 'x' # note\n[names.A]\naddress = 16\nsize = 2\n",
        "[names]\nA.address = 16 # note\nA.size = 2\nB = 2\n",
        "names.A.address = 16\nnames.A.size = 2 # note\nnames.B = 2",
    ],
)
def test_any_layout_takes_comments_and_sizes(rom, file, layout):
    file.write_text(layout)
    for text, size in (("one", 3), ("two\nlines", 4), ("", 1)):
        comment(rom, Address(0x10), text)
        name(rom, 0x10, "A", size)
        found = names(rom)
        assert (found.comment_at(Address(0x10)), found.size_of("A")) == (text, size)
    assert "format = 2" in file.read_text()
    assert file.read_text().count("# note") == layout.count("# note")


@pytest.mark.parametrize(
    "text",
    ['"""\'\'\'"', "\n a\\\n\r\nb\\", "\0\x1b\x7f\t\x85\u2028\ufeff\U000e0001.", "é日🎰 # [a]"],
    ids=["quotes", "lines", "controls", "not ASCII"],
)
def test_any_text_comes_back(rom, text):
    game = pickle.loads(pickle.dumps(comment(rom, Address(0x10), text)))
    assert game.names.comment_at(Address(0x10)) == names(rom).comment_at(Address(0x10)) == text


def test_what_cannot_be_kept_is_refused(rom, file):
    with pytest.raises(nes6502.Error, match=r"on \$0010 has 10,001 characters; the limit"):
        comment(rom, Address(0x10), "x" * (MAX_COMMENT + 1))
    for size in (0, 17, 2.0):
        with pytest.raises(nes6502.Error, match=r"at \$BFF0 can have 1 to 16 bytes"):
            name(rom, 0xBFF0, "Tail", size)
    assert file.read_text() == NOTES


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("comments.'$10' = 'x'", r"'\$10' is not a place"),
        ("comments.Reset = 1", "comments.Reset must be text"),
        ("names.A = { address = 1, size = 0 }", "names.A.size must be from 1 to 65,536"),
        ("names.A = { address = 0xFFFF, size = 2 }", r"names.A.size is 2, which runs past \$FFFF"),
    ],
)
def test_a_fault_in_the_file_is_named(rom, file, line, message):
    file.write_text(line)
    with pytest.raises(nes6502.Error, match=f"orchard.names: {message}"):
        nes6502.load(rom)


def test_a_comment_follows_its_label_and_outlives_it(tmp_path):
    source = orchard.build(tmp_path)
    assert comment(source, IN_PEARS, "Done").notes.comments == {"Pears+2": "Done"}
    source.write_text(orchard.source(2).replace("Pears:", "nop\nPears:"))
    assert [names(source).comment_at(IN_PEARS.plus(more)) for more in (0, 1)] == ["", "Done"]
    source.write_text(orchard.source(2).replace("Pears:", "Quinces:"))
    game = comment(source, Address(0x9000, 0x5000), "Far")
    assert game.notes.comments == {"Pears+2": "Done", "0x9000 at 0x05000": "Far"}
    assert [each.text for each in game.names.comments] == ["Far"]


def test_a_person_s_comment_replaces_an_imported_one(rom):
    rom.with_suffix(".mlb").write_text("R:10:Lives:theirs")
    assert names(rom).comment_at(Address(0x10)) == "theirs"
    for text in ("mine", "", "again"):
        assert comment(rom, Address(0x10), text).notes.comments == {"Lives": text}
        assert names(rom).comment_at(Address(0x10)) == text


def test_mirrors_are_one_place(tmp_path):
    (rom := tmp_path / "a.nes").write_bytes(Rom(bytes(0x3FFC) + b"\0\xc0\0\0").to_bytes())
    for cpu in (0x0010, 0x0810, 0x8005, 0xC005):
        game = comment(rom, Address(cpu), f"{cpu:X}")
    assert game.notes.comments == {"0x0010": "810", "0xC005": "C005"}
    places = Address(0x1810), Address(0x8005, 5), Address(0xC005, 5)
    assert list(map(game.names.comment_at, places)) == ["810", "C005", "C005"]


def test_two_windows_keep_both_comments(rom):
    first, second = nes6502.load(rom), nes6502.load(rom)
    commented(first, Address(1), "one")
    assert commented(second, Address(2), "two").names.comment_at(Address(1)) == "one"


def test_a_range_names_its_bytes_and_no_more(rom):
    name(rom, 0x2FF, "Before")
    name(rom, 0x310, "Inner", 2)
    found = name(rom, 0x300, "Buffer", 201)
    near = [found.near(Address(cpu)) for cpu in (0x300, 0x311, 0x312, 0x3C8, 0x3C9)]
    assert near == ["Buffer", "Inner+1", "Buffer+18", "Buffer+200", ""]
    assert name(rom, 0x300, "Buffer", 2).near(Address(0x302)) == ""
    found = name(rom, 0x9000, "Crate", 100)
    assert [found.near(Address(0x9050, at)) for at in (0x1050, 0x5050)] == ["Crate+80", ""]


def test_a_size_changes_one_line_and_outlasts_a_new_name(rom, file):
    name(rom, 0x10, "Lives", 4)
    assert name(rom, 0x10, "Men").size_of("Men") == 4
    sized = RAISED.replace("Lives   = 0x10", "Men   = { address = 0x0010, size = 4 }")
    assert file.read_text() == sized
    name(rom, 0x10, "Men", 1)
    assert file.read_text() == RAISED.replace("Lives   = 0x10", "Men   = 0x0010")


def test_an_imported_range_can_be_resized_and_renamed(rom):
    rom.with_suffix(".mlb").write_text("R:300-30F:Row")
    assert [name(rom, 0x300, "Row", size).size_of("Row") for size in (1, 16, 8)] == [1, 16, 8]
    assert name(rom, 0x300, "Line").near(Address(0x307)) == "Line+7"


def test_a_built_in_game_s_files_do_not_carry_its_comments():
    before = program_of(nes6502.load("doki").game)
    name("doki", 0x700, "Mine", 9)
    assert program_of(comment("doki", Address(0x700), "Secret")) == before
    assert names("doki").comment_at(Address(0x700)) == "Secret"
