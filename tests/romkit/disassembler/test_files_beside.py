"""The command reads a ROM's `.names`, symbol files and log."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from disassembly import builds, code_of
from disk_images import ERRAND

from romkit import assemble
from romkit.ines import Rom

FIXED = """org $C000
lda $C00F,x
sta $0305
sta $10
lda $12
jmp $C000
db 1, 2, 3, 4, 5, 6
inx
rts
pad $FFFA, $FF
dw $C000, $C000, $C000"""
DATA = Rom((b"\xc8\x60" + bytes(0x1FFE)) * 18 + assemble(FIXED).data, mapper=4).to_bytes()
LAST = 18 * 0x2000
LOG = (bytes(LAST + 0x13) + b"\x09\x09").ljust(len(DATA) - 16, b"\0")


@pytest.fixture
def dis(romkit):
    """Gives the source, which must build the ROM, and any warnings."""
    Path("a.nes").write_bytes(DATA)

    def run(*options, names=None):
        if names is not None:
            Path("a.names").write_bytes(names.encode())
        status, _, errors = romkit("dis", "a.nes", "-o", "a.asm", *options)
        assert status == 0, errors
        source = Path("a.asm").read_bytes().decode()
        Path("a.asm").unlink()
        assert builds(source) == DATA
        return source, errors

    return run


def squeezed(source):
    return re.sub(" +", " ", source)


NAMES = f"""format = 2
[names]
Table = {{ address = 0xC00D, rom_offset = {LAST + 0xD}, size = 5 }}
Buffer = {{ address = 0x0300, size = 256 }}
Pointer = {{ address = 0x0F, size = 2 }}
Far = {{ address = 0xA000, rom_offset = 0x4000 }}
[comments]
"0xC003 at 0x{LAST + 3:X}" = "Keeps it"
"0xC004 at 0x{LAST + 4:X}" = "The low byte"
"Table+1" = "The second"
Far = "One\\n\\n  two"
Buffer = "For tiles"
"Buffer+5" = "Its length"
0x12 = "Counts down"
0x5000 = "Nothing here"
Gone = "Unused"
"""


@pytest.mark.parametrize("text", [NAMES, "\ufeff" + NAMES.replace("\n", "\r\n")], ids=["", "dos"])
def test_names_ranges_and_comments(dis, text):
    source, errors = dis(names=text)
    assert (errors, "Unused" in source) == ("", False)
    for part in (
        "; Made with a.names\n",
        "zp_12 = $12 ; Counts down\nBuffer = $0300 ; 256 bytes For tiles\n; Buffer+5: Its length\n",
        "; $5000: Nothing here\n",
        "base $A000\n\n; One\n;\n; two\nFar:\n iny",
        "lda Table+2,x ; C000\n ; C004: The low byte\n sta Buffer+5 ; C003 Keeps it\n",
        "sta Pointer+1 ;",
        "Table: ; 5 bytes\n hex 01 ; C00D\n hex 02 03 04 05 ; C00E The second\n hex 06",
    ):
        assert part in squeezed(source)


def test_they_meet_a_symbol_files_as_in_the_debugger(dis):
    labels = "R:0010:Theirs:Replaced\nR:0012:Kept:Hidden\nR:0300-03FF:Buffer:Shown\\nin full\n"
    Path("a.mlb").write_text(labels)
    names = "[names]\nOld = 0x10\nMine = 0x10\nKept = 0x11\nFirst = 0x300\n"
    source, _ = dis(names=f'{names}[comments]\nTheirs = "Own"\n0x12 = ""')
    assert "sta Buffer+5 / sta Mine / lda Kept" in code_of(source)
    assert squeezed(source).startswith(
        "; Made with a.mlb, a.names\n\n; RAM and ports\n\nMine = $10 ; Own\nOld = $10\nKept = $12\n"
        "; Shown\n; in full\nFirst = $0300\nBuffer = $0300 ; 256 bytes\n"
    )


def test_a_comment_stays_text(dis):
    text = r"é \"a\rnop\u0000\u001a\u001b[2J\u2028nop\\" + "x" * 4000
    source, _ = dis(names=f'[comments]\n0xFFFA = "{text}"')
    assert '; é "a\n ; nop\\x00\\x1a\\x1b[2J\n ; nop\\xxx' in squeezed(source)
    assert max(map(len, source.splitlines())) <= 100


def test_a_name_on_a_disk_knows_its_file(romkit):
    Path("a.fds").write_bytes(data := assemble(ERRAND).data)
    Path("a.names").write_text(
        '[names]\nLater = { address = 0xA000, file = 5 }\n[comments]\n"0xA000 in file 0x5" = "B"'
    )
    source = romkit("dis", "a.fds")[1]
    assert "Later:\n lda #$1A ; A000 B\n" in squeezed(source)
    assert builds(source) == data


def test_a_log_is_found_or_given(dis):
    assert "inx" not in dis()[0]
    Path("other.cdl").write_bytes(LOG)
    Path("a.cdl").write_bytes(b"unread")
    source, errors = dis("--cdl", "other.cdl")
    assert (source.partition("\n")[0], errors) == ("; Made with other.cdl", "")
    assert "loc_C013: / inx / rts" in code_of(source)
    Path("other.cdl").replace("a.cdl")
    assert dis()[0] == source.replace("other.cdl", "a.cdl")


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.cdl", b"\1", "a.cdl is not a code/data log of this game"),
        ("a.cdl", b"\5\0" * (len(LOG) // 2), "a.cdl is the code/data log of another game"),
        ("a.names", b"[names]\nA = $10", "a.names is not valid TOML"),
        ("a.names", b"[names]\nA = -1", "a.names: names.A must be"),
    ],
    ids=["short", "another", "syntax", "value"],
)
def test_a_bad_file_beside_the_rom_is_left_out(dis, name, contents, cause):
    plain, _ = dis()
    Path(name).write_bytes(contents)
    source, errors = dis()
    assert source == plain
    assert re.fullmatch(f"warning: {cause}.*; the file is left out\n", errors)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--cdl none.cdl", 1, "cannot read none.cdl"),
        ("--cdl a.nes", 1, "a.nes is not a code/data log of this game"),
        ("--cdl b.cdl --org 0", 2, "cannot go with --org"),
        ("--cdl b.cdl -o b.cdl", 1, "one of the files to read"),
        ("--entry 14:A000", 1, "no bank 20 ($14): the last is 19 ($13)"),
    ],
)
def test_refusals(dis, romkit, options, status, message):
    Path("b.cdl").write_bytes(LOG)
    ended, printed, errors = romkit("dis", "a.nes", *options.split())
    assert (ended, printed) == (status, "")
    assert message in errors


@pytest.mark.parametrize(
    ("entry", "label"),
    [
        ("05:A000", "loc_A000_b5"),
        ("0c:a000", "loc_A000_b12"),
        ("10:8000", "loc_8000_b16"),
        ("10:0x8000", "loc_8000_b10"),
        ("10:32768", "loc_8000_b10"),
        ("$10:$C000", "loc_C000_b16"),
    ],
)
def test_an_entry_in_each_form(dis, entry, label):
    assert f"{label}: / iny / rts" in code_of(dis("--entry", entry)[0])


@pytest.mark.parametrize(("origin", "entry"), [("999", "0:1000"), ("0xBFFF", "0:C000")])
def test_an_entry_in_raw_bytes_may_be_decimal(romkit, origin, entry):
    Path("a.bin").write_bytes(b"\2\xe8\x60")
    assert "inx" in romkit("dis", "a.bin", "--entry", entry, "--org", origin)[1]


def test_the_reader_of_names_is_loaded_only_for_such_a_file(dis):
    command = [sys.executable, "-X", "importtime", "-m", "romkit", "dis", "a.nes"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Reset:" in ran.stdout
    assert "msgspec" not in ran.stderr
