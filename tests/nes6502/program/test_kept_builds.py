"""A built-in game is assembled once, and again when any of its files has changed."""

import pytest

import romkit
from nes6502.program import kept_builds
from romkit.files import noting_reads


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Gives the bytes, whether they were assembled, and the files that count as read."""
    (games := tmp_path / "games").mkdir()
    (games / "game.asm").write_text('org $8000\ninclude "part.asm"')
    (games / "part.asm").write_text("db 1")
    monkeypatch.setattr(kept_builds, "_GAMES", games)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    calls, assemble = [], romkit.assemble
    monkeypatch.setattr(romkit, "assemble", lambda *a, **k: calls.append(a) or assemble(*a, **k))

    def build(**defines):
        calls.clear()
        with noting_reads(files := {}):
            data = kept_builds.assembled(games / "game.asm", defines).data
        return data, bool(calls), {path.name for path in files}

    return build


def test_an_edit_a_definition_or_damage_has_it_assembled_again(build, tmp_path):
    both = {"game.asm", "part.asm"}
    assert [build(), build()] == [(b"\1", True, both), (b"\1", False, both)]
    assert build(FAST=1)[1]
    (tmp_path / "games" / "part.asm").write_text("db 2, 3")
    assert [build(), build()] == [(b"\2\3", True, both), (b"\2\3", False, both)]
    [kept] = tmp_path.rglob("*.build")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert build() == (b"\2\3", True, both)


def test_it_needs_no_cache(build, tmp_path):
    (tmp_path / "cache").touch()
    assert build()[:2] == build()[:2] == (b"\1", True)
