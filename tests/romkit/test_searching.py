import pytest
from hypothesis import given
from hypothesis import strategies as st

from romkit.errors import Error
from romkit.patches import genie
from romkit.searching import find_bytes, find_relative, find_text
from romkit.text_tables import ASCII, decoded, read_table, table_text

TABLE = {
    b"\1": "t",
    b"\2": "h",
    b"\3": "e",
    b"\4": " ",
    b"\x80": "th",
    b"\x81": "e ",
    b"\x90\1": "マリオ",
}


def places(matches):
    return [(each.offset, each.size) for each in matches]


def test_bytes_can_overlap_and_be_any():
    assert places(find_bytes(b"...\n.", "2e ?? 2E")) == [(0, 3), (2, 3)]


def test_text_is_found_however_it_is_spelt():
    data = b"\1\2\3" + b"\x80\3" + b"\x80\x81" + b"\x90\1"
    assert places(find_text(data, "THE", TABLE)) == [(0, 3), (3, 2), (5, 2)]
    assert places(find_text(data, "he マリ", TABLE)) == [(5, 4)]
    assert decoded(data + b"\x90", TABLE) == "thethethe マリオ."


@given(st.integers(0, 230), st.sampled_from(["GAME OVER", "Princess"]))
def test_a_relative_search_finds_the_alphabet(first, words):
    own = ord(words[1]) & 0x60 | 1
    data = b"\xff" * 5 + bytes(
        first + ord(each) - own if 0 <= ord(each) - own < 26 else 255 for each in words
    )
    [match] = find_relative(data, words)
    assert match.offset == 5 and decoded(data[6:9], match.table) == words[1:4]


def test_kana_are_an_alphabet():
    [match] = find_relative(bytes([9, 0x2E, 0x37, 0x14]), "マリオ")
    assert (match.offset, match.table[b"\x10"]) == (1, "ア")


@pytest.mark.parametrize(
    ("search", "words"),
    [
        (lambda: find_bytes(b"", "A9 8"), "two digits"),
        (lambda: find_relative(b"", "AAB"), "different letters"),
        (lambda: find_text(b"", "thy", TABLE), "has no 'y'"),
        (lambda: find_text(b"", "", ASCII), "1 to 256"),
    ],
)
def test_a_bad_query(search, words):
    with pytest.raises(Error, match=words):
        search()


def test_a_table_as_people_save_it(tmp_path):
    text = "\ufeff@main\r\n0a=A\r\n\r\n24= \r\n25=\r\n3D==\r\n"
    text += "9001=マリオ\r\n/FF\r\n*FE\r\n$F0=[wait]\r\n(10h)mark\r\n"
    (path := tmp_path / "a.tbl").write_bytes(text.encode())
    table = read_table(path)
    assert decoded(bytes.fromhex("0a24253d9001fff0"), table) == "A  =マリオ\n[wait]"
    path.write_text(table_text(TABLE), encoding="utf-8")
    assert read_table(path) == TABLE
    path.write_text("0A=A\nA=0A\n")
    with pytest.raises(Error, match=r"a\.tbl:2: write an entry"):
        read_table(path)


@given(st.integers(0x8000, 0xFFFF), st.integers(0, 255), st.none() | st.integers(0, 255))
def test_a_genie_code_reads_back(address, value, compare):
    assert genie.decode(genie.encode(code := genie.GenieCode(address, value, compare))) == code


def test_a_published_code_is_spelt_as_it_was():
    assert genie.encode(genie.GenieCode(0x91D9, 0xAD, None)) == "SXIOPO"
