"""A game, a state or a recording, with the options that say how to start it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from nes6502.program import DEFAULT_GAME
from nes6502.program.edits import NO_EDITS, Edits
from nes6502.program.game import Game, open_game
from romkit.errors import Error

_STORED_SUFFIXES = (".state", ".recording", ".json")


def is_stored(source: object) -> bool:
    return isinstance(source, str | PathLike) and Path(source).suffix.lower() in _STORED_SUFFIXES


@dataclass(frozen=True)
class Start:
    game: str | PathLike[str] | None
    pokes: tuple[str, ...] = ()
    presses: tuple[str, ...] = ()
    state: Path | None = None
    replay: Path | None = None
    seed: int | None = None
    sav: Path | None = None
    edits: Edits = NO_EDITS
    any_rom: bool = False
    may_jam: bool = False  # on its way to being ready

    @property
    def stored(self) -> list[Path]:
        """The states and recordings, of which there should be one at most."""
        in_place = Path(self.game) if self.game and is_stored(self.game) else None
        return [file for file in (in_place, self.state, self.replay) if file]

    def named_game(self) -> Game | None:
        """None if a stored file names it. This needs no numba, so mistakes show at once."""
        source = DEFAULT_GAME if self.game is None else self.game
        if str(source).lower().endswith(".fm2"):
            raise Error(f"a movie does not say where its game is; give GAME --replay {source}")
        has_noting_file = any(path.suffix.lower() != ".fm2" for path in self.stored)
        if is_stored(source) or (self.game is None and has_noting_file):
            return None
        return open_game(source, self.edits)
