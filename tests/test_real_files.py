"""Files as people really save them give the clean result, and bad ones a message."""

import json
import os
import shutil
import zipfile
from functools import partial
from pathlib import Path

import pytest
from commands import in_this_process

import romkit

FOUR_REELS = Path(__file__).parents[1] / "fixtures" / "four_reels"
FOLDER = Path("my jeu à moi")

SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: f"\ufeff{text}",
    "tabs": lambda text: text.replace("    ", "\t").replace(" = ", "\t=\t"),
    "trailing blanks": lambda text: text.replace("\n", " \t \n"),
    "no final newline": str.rstrip,
}
# Each kind of file: its clean text, a comment in it, and the command that reads it.
KINDS = {
    "a.asm": ((FOUR_REELS / "four_reels.asm").read_text(), "; é", "run {}/a.asm --show Notch"),
    "a.toml": ((FOUR_REELS / "four_reels.toml").read_text(), "# é", "run {}/a.toml --show Notch"),
    "trial.toml": (
        'game = "a.toml"\nframes = 9\nresult = [\n    "[Notch]",\n]\n',
        "# é",
        "experiment {}/trial.toml --database a.sqlite",
    ),
    "a.mlb": ("R:0304:Notch\n", "R:0300:Turning:é", "run {}/a.nes --show Notch"),
    "a.nes.ram.nl": ("$0304#Notch#\n", "$0300#Turning#é", "run {}/a.nes --show Notch"),
    "a.fm2": (
        "version 3\nport0 1\nport1 0\nport2 0\n" + "|0|........|||\n" * 9 + "|0|......B.|||\n" * 9,
        "comment é",
        "run {0}/a.asm --replay {0}/a.fm2 --show Turning:4",
    ),
    "a.recording": (None, "", "run {}/a.recording --show Turning:4"),
    "a.state": (None, "", "run {}/a.state --show Turning:4"),
}


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FOUR_REELS, FOLDER)
    shutil.copy(FOUR_REELS / "four_reels.toml", FOLDER / "a.toml")
    (FOLDER / "a.nes").write_bytes(romkit.assemble(FOUR_REELS / "four_reels.asm").data)
    shutil.copy(FOUR_REELS / "four_reels.asm", FOLDER / "a.asm")

    def run(line):
        return in_this_process(capsys, *(word.format(FOLDER) for word in line.split()))

    run("run {}/a.toml --press B@9 --record {}/a.recording --save-state {}/a.state")
    return run


@pytest.mark.parametrize("name", KINDS)
def test_text_as_it_is_saved(command, name):
    text, comment, line = KINDS[name]
    text = text or (FOLDER / name).read_text()

    def result(content):
        (FOLDER / name).write_bytes(content)
        Path("a.sqlite").unlink(missing_ok=True)
        status, out, err = command(f"{line} --json")
        assert status == 0, err
        return json.loads(out)

    clean = result(text.encode())
    for way, save in SAVED.items():
        assert result(save(text).encode()) == clean, way
    first, _, rest = text.partition("\n")
    for encoding in ("utf-8", "latin-1") if comment else ():
        assert result(f"{first}\n{comment}\n{rest}".encode(encoding)) == clean, encoding


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", KINDS)
def test_wide_text_is_named_for_its_encoding(command, name, encoding):
    text, _, line = KINDS[name]
    (FOLDER / name).write_bytes((text or (FOLDER / name).read_text()).encode(encoding))
    status, _, err = command(line)
    assert status == 1
    assert f"{name} is saved as {encoding[:6].upper()}" in err


def test_shift_jis_comments_and_backslashes(command):
    # The second byte of this character is a backslash.
    text = '; 表\ninclude "..\\my jeu à moi\\a.asm" ; 表\n'
    (FOLDER / "b.asm").write_bytes(text.encode().replace("表".encode(), "表".encode("shift-jis")))
    assert command("run {}/b.asm").out == command("run {}/a.asm").out != ""


def zipped(rom, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("readme.txt", "hello")
        archive.writestr("Some Game (U) [!].NES", rom)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("GAME.NES", lambda rom: rom),
        ("b.nes", lambda rom: rom[:7] + b"DiskDude!" + rom[16:]),
        ("b.nes", lambda rom: rom[:6] + b"\4" + rom[7:16] + bytes(512) + rom[16:]),
        ("b.nes", lambda rom: rom + b"A title, and other junk"),
        ("b.ZIP", None),
    ],
)
def test_roms_as_they_are_found(command, name, change):
    rom = (FOLDER / "a.nes").read_bytes()
    (FOLDER / name).write_bytes(change(rom)) if change else zipped(rom, FOLDER / name)
    assert command(f"run {{}}/{name} --show $304").out == command("run {}/a.nes --show $304").out


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-40] if path.exists() else b"game = [")


DAMAGE = {
    "empty": partial(Path.write_bytes, data=b""),
    "cut short": cut_short,
    "a picture": partial(Path.write_bytes, data=b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9),
    "missing": partial(Path.unlink, missing_ok=True),
    "a folder": lambda path: (path.unlink(missing_ok=True), path.mkdir()),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    "line",
    [
        "run {}/a.nes --screenshot old",
        "run {}/a.state --save-state old",
        "run {}/a.recording --trace old",
        "export {}/a.toml old",
        "experiment {}/trial.toml --csv old",
        "experiment {}/a.sqlite --csv old",
    ],
)
def test_a_bad_file_is_named_and_the_old_output_stays(command, line, damage):
    path = Path(line.split()[1].format(FOLDER))
    Path("old").write_text("old")
    DAMAGE[damage](path)
    status, _, err = command(line)
    assert (status, Path("old").read_text()) == (1, "old") and path.name in err, err


def test_a_state_from_another_rom(command):
    status, _, err = command("run smb2 --state {}/a.state")
    assert status == 1 and "another ROM" in err


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="no /dev/full here")
@pytest.mark.parametrize("option", ["--screenshot", "--trace", "--save-state", "--record"])
def test_a_full_disk(command, option):
    status, _, err = command(f"run --frames 1 {option} /dev/full")
    assert status == 1 and "No space left" in err
