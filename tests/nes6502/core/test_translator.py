"""Making translations, keeping them, and the helper that does so in a long run."""

import os
import re
import shutil
import time

import filelock
import pytest
from commands import python
from llvmlite import binding as llvm
from programs import on_console
from translated import share_untranslated, translate

from nes6502.console import translating
from nes6502.core.jit import machine_code
from nes6502.core.jit.cache import cache_folder
from nes6502.core.translator import files, making, wishes

pytestmark = pytest.mark.usefixtures("own_cache")


def counter(step):
    return on_console(f"- lda $10\nclc\nadc #{step}\nsta $10\njsr +\njmp -\n+ sta $2005\nrts")


def runs_from_the_cache(step):
    """As a new process would, which makes no translation of its own."""
    translating._bank_with.cache_clear()
    machine, plain = counter(step), counter(step)
    machine.console.translations.start_noting()
    machine.run_frames(1)
    machine.console.translations._take_stock()
    share = share_untranslated(machine, machine.run_frames)
    plain.run_frames(2)
    assert machine.save() == plain.save()
    return share < 0.1


def file_of(step):
    machine = counter(step)
    translate(machine, machine.run_frames)
    return files.path_of(machine.game.rom.prg[-0x2000:])


def test_a_file_that_is_damaged_or_is_another_s_or_has_gone_is_not_run():
    path, other = file_of(1), file_of(2)
    whole = path.read_bytes()
    assert runs_from_the_cache(1)
    for data in (b"", whole[:-1], whole[:200] + b"\xcc" + whole[201:], other.read_bytes(), None):
        path.unlink() if data is None else path.write_bytes(data)
        assert not runs_from_the_cache(1)
        assert file_of(1).read_bytes() == whole


def test_a_machine_runs_on_when_the_cache_is_deleted(own_cache):
    machine = counter(3)
    translate(machine, machine.run_frames)
    shutil.rmtree(own_cache)
    assert share_untranslated(machine, machine.run_frames) < 0.1
    assert file_of(4).exists()


def test_the_oldest_files_go(monkeypatch):
    old = file_of(5)
    os.utime(old, (0, 0))
    newer = file_of(6)
    monkeypatch.setattr(files, "MOST_BYTES", int(2.5 * newer.stat().st_size))
    assert {file_of(7), newer} == set(old.parent.glob("*.bank"))


def test_an_idle_loop_is_left_to_be_skipped():
    machine = on_console("lda #$80\nsta $2000\n- jsr +\nlda $10\nbeq -\n+ rts", nmi="inc $11\nrti")
    translate(machine, lambda: machine.run_frames(3))
    heads = files.read(files.path_of(machine.game.rom.prg[-0x2000:])).heads
    assert heads == [machine.symbols["Nmi"]]


@pytest.mark.parametrize(
    "triple",
    [
        "aarch64-unknown-linux-gnu",
        "arm64-apple-darwin",
        "aarch64-pc-windows-msvc",
        "x86_64-pc-windows-msvc",
    ],
)
def test_other_systems_get_code_that_names_nothing_outside_it(triple, monkeypatch):
    bank = counter(8).game.rom.prg[-0x2000:]
    code = making.code_of(making.regions_of(bank, files.read(file_of(8)).marks))
    forms = making.forms_code()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    monkeypatch.setattr(machine_code, "host", lambda: (triple, "generic", ""))
    try:
        machine_code.target_machine()
    except RuntimeError:
        pytest.skip("this build of LLVM lacks that processor")
    assert machine_code.object_file_from(code, forms)[:4] in (b"\x7fELF", b"\xcf\xfa\xed\xfe")
    monkeypatch.setattr(llvm.TargetMachine, "emit_object", llvm.TargetMachine.emit_assembly)
    text = machine_code.object_file_from(code, forms)
    assert re.search(r"\t(jmp|b)\t_?at_e", text) and not re.search(r"\t(callq\t[^*]|bl\t)", text)


def test_a_wish_that_its_helper_dies_of_is_not_tried_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(wishes, "start_helper", lambda *_, **__: None)
    monkeypatch.setattr("atexit.register", lambda *_: None)
    fatal, other = wishes.Wish([(b"fatal", b"")]), wishes.Wish([(b"other", b"")])
    helper = wishes.in_turn()
    assert next(helper)[0] == [(b"fatal", b"")] and fatal.is_granted() is None
    helper.close()
    assert fatal.is_granted() is False
    assert [banks for banks, _ in wishes.in_turn()] == [[(b"other", b"")]]
    assert other.is_granted() and not list(tmp_path.rglob("wishes/*"))


def test_a_relative_cache_stays_where_it_first_was(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", tmp_path.name)
    monkeypatch.chdir(tmp_path.parent)
    first = cache_folder()
    monkeypatch.chdir(tmp_path)
    assert cache_folder() == first and first.parent == tmp_path


# It runs until its code is translated, with lower bars than a real run has.
LONG_RUN = """
import nes6502, sys, time
from nes6502.console import translating
translating._WORTH_A_HELPER = 1 << 20
game = nes6502.load(sys.argv[1])
plain, deadline = game.fork(), time.monotonic() + float(sys.argv[2])
plain.console.translations.look_after = 1 << 62
while time.monotonic() < deadline and not any(game.console._nes.translations):
    game.run_frames(500)
    if sys.argv[3] == "leave" and translating._process.wish:
        sys.exit()
game.run_frames(500)
plain.run_frames(game.frame)
print(any(game.console._nes.translations), game.save() == plain.save())
"""


@pytest.fixture
def long_run(tmp_path):
    making.forms_code()
    shutil.copytree(cache_folder(), tmp_path / "cache" / cache_folder().name)

    def run(seconds, manner="stay", switch="1", step=9):
        (rom := tmp_path / "counter.nes").write_bytes(counter(step).game.rom.to_bytes())
        environment = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NES6502_TRANSLATE": switch}
        return python("-W", "error", "-c", LONG_RUN, rom, seconds, manner, **environment)

    return run


def test_a_long_run_gets_translated_unless_that_is_switched_off(long_run):
    assert long_run(120) == (0, "True True\n", "")
    assert long_run(0.5, switch="0") == (0, "False True\n", "")


def test_one_helper_grants_the_wishes_of_programs_that_have_ended(long_run, tmp_path):
    with filelock.FileLock(tmp_path / "cache" / cache_folder().name / "helper.lock"):
        assert long_run(120, "leave", step=10) == (0, "", "")  # as if a helper were busy
    assert long_run(120, "leave") == (0, "", "")
    deadline = time.monotonic() + 120
    while len(list(tmp_path.rglob("*.bank"))) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_run_goes_on_where_translations_cannot_be_kept(long_run, tmp_path):
    (tmp_path / "cache" / "translations").touch()
    assert long_run(1) == (0, "False True\n", "")
