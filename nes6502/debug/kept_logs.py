"""Keeping the code/data log for next time.

That of a plain ROM goes beside it, where `romkit dis` finds it. A log tells nothing of any other
build, so that of source or of a patched ROM goes in the data folder, under its build's hash.
"""

import hashlib
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from nes6502.console.code_log import CodeLog
from nes6502.program.game import Game
from nes6502.storage.code_logs import add_to_file
from romkit.code_log import read_log
from romkit.errors import Error
from romkit.files import FileKind, explained
from romkit.outputs import Outputs


def _beside(game: Game) -> Path | None:
    is_plain_rom = not (game.lines or game.assembly or game.is_built_in)
    return game.names_file.with_suffix(".cdl") if game.names_file and is_plain_rom else None


def add_log_beside(game: Game, log: CodeLog) -> None:
    if game.rom and (path := _beside(game)) and os.path.lexists(path):
        try:
            log.add(read_log(path, game.rom))
        except Error as error:
            warnings.warn(f"{error}; it is left out", stacklevel=2)


class LogKeeper:
    """`work` is the file of the rest of the work on the program."""

    def __init__(self, work: Path, tell: Callable[[str], None]) -> None:
        self._work = work
        self._kept: dict[CodeLog, bytes] = {}
        self._tell = tell
        self._refused: set[Path] = set()

    def _own_file(self, game: Game) -> Path:
        return self._work.with_suffix(f".{hashlib.sha256(game.image).hexdigest()[:12]}.cdl")

    def take_up(self, game: Game, log: CodeLog) -> None:
        if game.rom and log not in self._kept:
            self._kept[log] = b""
            with suppress(Error):  # it only grows back
                log.add(read_log(self._own_file(game), game.rom))

    def keep(self, game: Game, log: CodeLog) -> None:
        """It tells of any trouble once."""
        if (marks := bytes(log)) == self._kept.get(log) or not marks.strip(b"\0"):
            return
        self._kept[log], own = marks, self._own_file(game)
        beside = _beside(game) if game.patched == game.unpatched else None
        for path, outcome in ((beside, f"is kept as {own}"), (own, "is not being kept")):
            if path and path not in self._refused:
                try:
                    return self._write(path, game, marks)
                except Error as error:
                    self._tell(f"The code/data log {outcome}, since {error}")
                    self._refused.add(path)

    def _write(self, path: Path, game: Game, marks: bytes) -> None:
        if path.parent == self._work.parent:
            with explained("write", path):
                path.parent.mkdir(parents=True, exist_ok=True)
                for old in {*path.parent.glob(f"{self._work.stem}.*.cdl")} - {
                    path
                }:  # other builds'
                    old.unlink()
        with Outputs() as outputs:
            outputs.claim(path, FileKind.CODE_LOG)
            add_to_file(outputs, path, game, marks)
