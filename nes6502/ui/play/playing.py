"""A person plays, and can go back: by rewinding, or to a quick save."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nes6502.debug import Debugger
from nes6502.debug.debugger import debugger_at
from nes6502.debug.history import Bookmark, History
from nes6502.replay.playback import Playback
from nes6502.replay.recording import Reset
from nes6502.storage import quick_saves
from nes6502.storage.battery import SaveKeeper
from nes6502.ui import keys
from nes6502.ui.play.activity import Activity
from nes6502.ui.play.pay_card import PayCard, pay_card
from nes6502.ui.play.sheet import Card
from romkit.commandline import say
from romkit.files import FileKind

_FRAMES_BETWEEN_CHECKPOINTS = 20  # each step of a rewind runs up to so many again


class _QuickSave(NamedTuple):
    bookmark: Bookmark
    first_frame: int
    replay_end: int


class Playing(Activity):
    """Plays a recording to its end, and then adds the person's input to it.

    It takes the playback's machine and recording over. `history` stands in for it from then on.
    """

    held_keys: tuple[str, ...] = (keys.REWIND, keys.FAST)

    def __init__(
        self,
        playback: Playback,
        replaying: bool = False,
        sav: Path | None = None,
        is_recorded: bool = False,
        inputs: Mapping[Path, FileKind] | None = None,
    ) -> None:
        super().__init__(playback.machine)
        self.history = History.taking_over(playback, _FRAMES_BETWEEN_CHECKPOINTS)
        self._replaying, self._is_recorded, self._inputs = replaying, is_recorded, inputs or {}
        self._keeper = SaveKeeper(self.machine, sav) if sav else None
        # Further back lie the game's way to being ready, and the pokes that it was started with.
        self._first_frame, self._replay_end = self.machine.frame, playback.recording.last_frame
        self._quick_save: _QuickSave | None = None
        self.actions = {keys.SAVE: self.save, keys.LOAD: self.load, keys.RESET: self.reset}

    @property
    def caption(self) -> str | None:
        if not self._replaying:
            return None
        frame, last = self.machine.frame, self._replay_end
        return f"Replay: frame {frame} of {last}" if frame < last else "The pad is yours"

    @cached_property
    def _pay_card(self) -> PayCard | None:
        return pay_card(self.machine)

    def card(self) -> Card | None:
        return self._pay_card

    def run_frame(self, pad: int) -> None:
        if self.machine.frame >= self._replay_end:
            self.history.hold(self.machine.frame, 1, (pad, 0))
        self.history.run_frames(1)
        if self._keeper:
            self._keeper.keep_up()

    def rewind(self, frames: int) -> bool:
        self.history.seek(frame=max(self.machine.frame - frames, self._first_frame))
        return self.machine.frame > self._first_frame

    def reset(self) -> None:
        """Presses the reset button, which also ends a replay."""
        self._replay_end = min(self._replay_end, self.machine.frame)
        self.history.act(Reset())

    def save(self) -> str:
        path = quick_saves.write(self.machine)
        if not self._quick_save:
            say(f"The quick save is in {path}")
        self._quick_save = _QuickSave(self.history.bookmark(), self._first_frame, self._replay_end)
        return "Saved"

    def load(self) -> str:
        """A save of this run brings its history back. One from an earlier run starts a new one."""
        if self._quick_save:
            bookmark, self._first_frame, self._replay_end = self._quick_save
            self.history.go_to(bookmark)
            return "Loaded"
        if not (recording := quick_saves.read(self.machine)):
            return f"Nothing is saved yet. {keys.SAVE} saves."
        if self._is_recorded:
            return "That save is from an earlier run, so it cannot join this recording."
        self.history.set_frozen(frozenset())
        self.history = History(self.machine, recording, spacing=_FRAMES_BETWEEN_CHECKPOINTS)
        self._first_frame = self._replay_end = self.machine.frame
        return "Loaded"

    def debugger(self) -> Debugger:
        return debugger_at(self.history, self._inputs)

    def leave(self) -> None:
        if self._keeper:
            self._keeper.write()
