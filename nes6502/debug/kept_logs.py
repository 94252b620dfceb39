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
from nes6502.machine import Machine
from nes6502.program.game import Game
from nes6502.storage.code_logs import add_to_file, has_crashed
from romkit.code_log import log_beside, read_log
from romkit.errors import Error
from romkit.files import FileKind, explained
from romkit.outputs import Outputs


def _beside(game: Game) -> Path | None:
    is_plain_rom = not (game.lines or game.assembly or game.is_built_in)
    return log_beside(game.names_file) if game.names_file and is_plain_rom else None


def add_log_beside(game: Game, log: CodeLog) -> None:
    if game.rom and (path := _beside(game)) and os.path.lexists(path):
        try:
            log.add(read_log(path, game.rom))
        except Error as error:
            warnings.warn(f"{error}; it is left out", stacklevel=2)


class LogKeeper:
    """`work` is the file of the rest of the work on the program."""

    def __init__(self, work: Path, tell: Callable[[str], None]) -> None:
        self._work, self._tell = work, tell
        self._sound: dict[CodeLog, bytes] = {}  # as each was when it last showed no crash
        self._refused: set[Path] = set()

    def _own_file(self, game: Game) -> Path:
        return self._work.with_suffix(f".{hashlib.sha256(game.image).hexdigest()[:12]}.cdl")

    def take_up(self, game: Game, log: CodeLog) -> bool:
        """False if it has been already."""
        if not game.rom or log in self._sound:
            return False
        with suppress(Error):  # it only grows back
            log.add(read_log(self._own_file(game), game.rom))
        self._sound[log] = bytes(log)
        return True

    def has_grown(self, machine: Machine, log: CodeLog, is_tampered_with: bool) -> bool:
        """Since the last time. What a crash of the person's own making has added is dropped."""
        before, now = self._sound[log], bytes(log)
        if (
            now != before
            and is_tampered_with
            and has_crashed(machine.game, machine.prg[:], before, now)
        ):
            log.go_back_to(before)
            return False
        self._sound[log] = now
        return now != before

    def keep(self, game: Game, log: CodeLog) -> None:
        """It tells of any trouble once."""
        if not (marks := self._sound[log]).strip(b"\0"):
            return
        own = self._own_file(game)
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
                of_other_builds = {*path.parent.glob(f"{self._work.stem}.*.cdl")} - {path}
                for old in of_other_builds:
                    old.unlink()
        with Outputs() as outputs:
            outputs.claim(path, FileKind.CODE_LOG)
            add_to_file(outputs, path, game, marks)
