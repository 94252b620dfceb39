"""Keeping a game's battery save up to date as it is played, without ever losing an older one."""

import hashlib
import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic

import filelock

from nes6502.errors import capitalized
from nes6502.program.data_folder import data_folder
from nes6502.program.game import Game
from nes6502.storage import battery
from nes6502.storage.backups import PLAYS, QUICK_LOADS, copy_aside
from nes6502.storage.locks import take_first
from romkit import saves
from romkit.errors import Error
from romkit.files import FileKind, explained
from romkit.outputs import write_whole

_SECONDS_BETWEEN_WRITES = 1.0  # some games work in this RAM all the time


class SaveKeeper:
    """Has a save to itself until `close`. `game` is the game with that save in its battery RAM.

    `news` gathers what the player has to be told.
    """

    def __init__(self, game: Game, chosen: Path | None = None) -> None:
        first = chosen or battery.usual_path(game)
        assert first
        battery.require_battery(game, first)
        self.news: list[str] = []
        own = chosen or battery.own_path(game, first)
        # A hack's save starts as a copy of the game's.
        latest = _latest(own) or _latest(first)
        self.game = battery.with_save(game, latest)
        if latest == _refuge(own):
            self.news.append(f"The save is from {latest}, since {own.name} could not be written")
        if chosen and not latest:
            self.news.append(f"There is no {chosen.name} yet, so the game starts with no save")
        self._path, self._lock = _take(own)
        if self._path != own:
            self.news.append(
                f"Another window has {own.name}, so this one saves to {self._path.name}"
            )
        assert game.rom
        self._rom, loaded = game.rom, self.game.battery_ram
        self._memory = saves.memory_from(game.rom, loaded)
        self._saved, self._rest = (
            saves.save_of(game.rom, self._memory),
            saves.surplus_of(game.rom, loaded),
        )
        self._written: dict[Path, bytes] = {}  # what this play may replace without a copy
        self._has_gone_back = False
        self._looked_at = monotonic()
        self._trouble, self._failure = "", ""

    @property
    def is_due(self) -> bool:
        return monotonic() - self._looked_at >= _SECONDS_BETWEEN_WRITES

    def write(self, memory: bytes, after_quick_load: bool = False) -> None:
        """If what the cartridge keeps has changed. A failure ends nothing: a later try may work."""
        self._looked_at = monotonic()
        save = self._saved if memory == self._memory else saves.save_of(self._rom, memory)
        if save == self._saved:
            self._failure = ""
            return
        try:
            trouble = self._write_somewhere(save + self._rest, after_quick_load)
            self._memory, self._saved, self._failure = memory, save, ""
        except Error as error:
            trouble = self._failure = f"the game is not saved: {error}"
        if trouble and trouble != self._trouble:
            self.news.append(capitalized(trouble))
        self._trouble = trouble

    def close(self) -> None:
        """Raises if the last change could be saved nowhere."""
        self._lock.release()
        if self._failure:
            raise Error(self._failure)

    def _write_somewhere(self, data: bytes, after_quick_load: bool) -> str:
        """Says so if it was not in the usual place."""
        refuge = _refuge(self._path)
        try:
            self._replace(self._path, data, after_quick_load)
        except Error as error:
            self._replace(refuge, data, after_quick_load)
            return f"{error}. The game is saved in {refuge}"
        _retire(refuge)
        return ""

    def _replace(self, path: Path, data: bytes, after_quick_load: bool) -> None:
        with explained("write", path):
            if path.is_relative_to(data_folder()):
                path.parent.mkdir(parents=True, exist_ok=True)
            old = path.read_bytes() if path.exists() else data
            is_own = old == self._written.pop(path, None)
            # A quick load may be a slip, so even what this play wrote stays as a copy.
            if old != data and (after_quick_load or not is_own) and os.access(path, os.W_OK):
                copy = copy_aside(path, old, QUICK_LOADS if is_own else PLAYS)
                if after_quick_load and not self._has_gone_back:
                    self._has_gone_back = True
                    self.news.append(
                        "A quick load brings the game's own save back too."
                        f" The one that it replaced is kept as {copy.name}"
                    )
        write_whole(path, data, FileKind.BATTERY)
        self._written[path] = data


def _retire(refuge: Path) -> None:
    """Left there, it would come back when the save that has replaced it is deleted."""
    with suppress(OSError, Error):
        copy_aside(refuge, refuge.read_bytes())
        refuge.unlink()


def _refuge(path: Path) -> Path:
    """Where a save goes while its own file cannot be written."""
    digest = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:8]
    return data_folder() / "saves" / f"{path.stem[:100]}-{digest}.sav"


def _latest(path: Path) -> Path | None:
    return max(filter(os.path.exists, (path, _refuge(path))), key=os.path.getmtime, default=None)


def _take(own: Path) -> tuple[Path, filelock.BaseFileLock]:
    """That file or, if another window has it, one that has never been used."""
    paths = itertools.chain([own], _unused_names(own))
    return take_first(paths, lambda path: _refuge(path).with_suffix(".lock"))


def _unused_names(own: Path) -> Iterator[Path]:
    names = (own.with_stem(f"{own.stem} ({number})") for number in itertools.count(2))
    return (name for name in names if not _latest(name))
