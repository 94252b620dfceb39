"""`Debugger`: one facade over history, breakpoints and the questions that they answer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any, SupportsIndex, TypeVar

from nes6502.console import NEVER
from nes6502.console.conditions import compile_expression
from nes6502.console.pad import Buttons, button_mask
from nes6502.console.processor import REGISTER_NAMES
from nes6502.debug import questions
from nes6502.debug.breakpoints import Breakpoint, Breakpoints
from nes6502.debug.call_stack import Call, call_stack
from nes6502.debug.file_watcher import FileWatcher
from nes6502.debug.history import History
from nes6502.debug.motion import AT_THE_START, DONE, Motion, Stop
from nes6502.debug.profile import Profile, profile_frame
from nes6502.debug.questions import BusCycle, PastValues, Write
from nes6502.machine import Machine, console_of, evaluate, game_of, scope_of, sibling
from nes6502.machine.memory import Key, as_bytes, checked, locate
from nes6502.program.game import Game, open_file, open_game
from nes6502.program.source_map import SourceMap, SourcePlace
from nes6502.replay.playback import Playback, recording_from
from nes6502.replay.pokes import poke_at
from nes6502.replay.recording import Action, Freeze, Poke, Recording, Reset, SetRegister
from nes6502.storage.opening import open_stored
from nes6502.storage.recordings import claim_recording, cuts_short, recording_text
from nes6502.storage.states import state_text
from nes6502.storage.upgrades import RECORDING, STATE, Format
from romkit.errors import Error
from romkit.files import FileKind, noting_reads
from romkit.outputs import Outputs, write_whole

Answer = TypeVar("Answer")


class Debugger:
    """Runs a machine forwards and backwards.

    Given what `nes6502.load` takes, the history starts at power-on and the debugger stands where
    `load` would. Given a `Machine`, it works on a copy, and the history starts there.
    """

    def __init__(self, source: str | PathLike[str] | Machine | Game = "doki") -> None:
        self.revision = 0
        self._answers: dict[str, Any] = {}
        self._on_frames: Callable[[int], None] = lambda _: None
        self._stored: dict[Path, FileKind] = {}  # the states and recordings that were loaded
        if isinstance(source, Machine):
            machine, recording = sibling(source), recording_from(source)
        else:
            machine = Machine(source if isinstance(source, Game) else open_game(source))
            recording = Playback.when_ready(game_of(machine)).recording
        self._read_source(machine)
        self._breakpoints = Breakpoints(machine, self.source)
        self._begin(machine, recording)
        self.seek(frame=recording.last_frame)

    def _read_source(self, machine: Machine) -> None:
        """Once for each build, while the files are those that were assembled."""
        self.source = SourceMap(game_of(machine), console_of(machine))
        for path in self.source.files:
            self.source.text(path)
        self._files = FileWatcher(game_of(machine).files)

    def _begin(self, machine: Machine, recording: Recording) -> None:
        self._history = History(machine, recording, lambda frames: self._on_frames(frames))
        self.source = self.source.for_console(console_of(machine))
        self._breakpoints.move_to(machine, self.source)
        self._motion = Motion(self._history, self._breakpoints)
        self._past_values = PastValues(self._history)
        self._settle()

    def _settle(self) -> None:
        self._known = self.machine.save()
        self._answers.clear()
        self.revision += 1

    def _notice_outside_changes(self) -> None:
        if self.machine.save() != self._known:
            recording = recording_from(self.machine)
            self._history.set_frozen(frozenset())
            self._begin(self.machine, recording)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._notice_outside_changes()
        try:
            yield
        finally:
            self._settle()

    def _ask(self, question: Callable[[History], Answer]) -> Answer:
        self._notice_outside_changes()
        if question.__name__ not in self._answers:
            self._answers[question.__name__] = question(self._history)
        answer: Answer = self._answers[question.__name__]
        return answer

    # Where it stands.

    @property
    def machine(self) -> Machine:
        """For looking. Changing it directly starts a new history from there."""
        return self._history.machine

    @property
    def frame(self) -> int:
        return self.machine.frame

    @property
    def cycles(self) -> int:
        return self.machine.cycles

    @property
    def first_frame(self) -> int:
        return self._history.first_frame

    @property
    def last_frame(self) -> int:
        return self._history.recording.last_frame

    @property
    def mid_frame(self) -> bool:
        return self._history.offset > 0

    @property
    def in_past(self) -> bool:
        return self.cycles < self._history.last_cycle or self.frame < self.last_frame

    @property
    def interrupt_due(self) -> str | None:
        """Which interrupt the next step enters instead of running the code at PC, if any."""
        return self._history.console.cpu.interrupt_due

    # Moving.

    def run_frames(self, n: int = 1, hold: Buttons = None, hold2: Buttons = None) -> Stop:
        """Runs to the nth frame end, or to a breakpoint.

        Without buttons it follows the recorded input. With them, they are down for the whole
        frames of the run, and that starts a new future unless it is what was recorded.
        """
        with self._changing():
            history, end = self._history, self.frame + checked(n, "the number of frames", NEVER)
            if n and not (hold is None and hold2 is None):
                first = history.next_whole_frame
                self._hold(first, max(end - first, 1), hold, hold2)
            return self._motion.run(frame=end) or DONE

    def step(self) -> Stop:
        """One instruction or interrupt entry."""
        with self._changing():
            return self._motion.step()

    def step_over(self) -> Stop:
        """The instruction at PC, with whatever it calls and any interrupt that comes first."""
        with self._changing():
            return self._motion.step_over()

    def step_out(self) -> Stop:
        """Runs until the current routine or handler has handed control on."""
        with self._changing():
            return self._motion.step_out()

    def run_to(self, where: Key | SourcePlace) -> Stop:
        with self._changing():
            return self._motion.run_to(self._breakpoints.make("execute", where, None, ""))

    def step_back(self) -> Stop:
        with self._changing():
            return DONE if self._history.step_back() else AT_THE_START

    def frame_back(self, n: int = 1) -> Stop:
        """Goes to the nth frame end before now."""
        n = checked(n, "the number of frames")
        return self.seek(frame=self._history.next_whole_frame - n) if n else DONE

    def run_back(self) -> Stop:
        """Goes to the last moment before now on which a breakpoint would have stopped a run."""
        with self._changing():
            return self._motion.run_back()

    def seek(self, *, frame: int | None = None, cycle: int | None = None) -> Stop:
        """Goes to a frame's end, or to the first instruction boundary at or after a cycle."""
        if (frame is None) == (cycle is None):
            raise Error("seek takes either a frame or a cycle")
        frame = NEVER if frame is None else checked(frame, "frame", NEVER, -NEVER)
        cycle = NEVER if cycle is None else checked(cycle, "cycle", NEVER, -NEVER)
        with self._changing():
            history = self._history
            history.seek(cycle, frame)
            early = frame < history.first_frame or cycle < history.first_cycle
            return AT_THE_START if early else self._motion.jam() or DONE

    # Changing things.

    def _hold(self, frame: int, frames: int, first: Buttons, second: Buttons) -> None:
        buttons, recording = (button_mask(first), button_mask(second)), self._history.recording
        if recording.held(frame) != buttons or recording.next_change(frame) < frame + frames:
            self._history.hold(frame, frames, buttons)
            self._past_values.forget(self.frame + 1)

    def _act(self, *actions: Action) -> None:
        with self._changing():
            for action in actions:
                self._history.act(action)
            self._past_values.forget(self._history.next_whole_frame)

    def press(self, buttons: Buttons, buttons2: Buttons = "") -> None:
        """Latches buttons: they are down for exactly the next whole frame."""
        with self._changing():
            self._hold(self._history.next_whole_frame, 1, buttons, buttons2)

    @property
    def latched(self) -> tuple[int, int]:
        """The two pads' masks for the next whole frame."""
        return self._history.recording.held(self._history.next_whole_frame)

    def poke(self, key: Key, values: SupportsIndex | Iterable[SupportsIndex]) -> None:
        self._act(poke_at(self.machine, key, as_bytes(values)))

    def set_register(self, name: str, value: int) -> None:
        if (name := name.lower()) not in REGISTER_NAMES:
            raise Error(f"there is no register {name!r}; they are {', '.join(REGISTER_NAMES)}")
        highest = 0xFFFF if name == "pc" else 0xFF
        self._act(SetRegister(name, checked(value, f"register {name.upper()}", highest)))

    def freeze(self, key: Key, value: int | None = None) -> None:
        """Makes a byte of RAM ignore the program's writes, first poking `value` if given."""
        address = self._history.console.memory.ram_address(self.machine.mem.address(key))
        pokes = [] if value is None else [Poke(address, as_bytes([value]))]
        self._act(*pokes, Freeze(address, True))

    def unfreeze(self, key: Key) -> None:
        self._act(Freeze(self.machine.mem.address(key), False))

    @property
    def frozen(self) -> frozenset[int]:
        return self._history.frozen

    def reset(self) -> None:
        self._act(Reset())

    def marks(self) -> list[tuple[int, str]]:
        """The frames on which a button went down ("press") or something was changed ("poke")."""
        return self._ask(questions.marks)

    # Breakpoints.

    @property
    def breakpoints(self) -> tuple[Breakpoint, ...]:
        return tuple(self._breakpoints.all)

    def add_breakpoint(
        self,
        kind: str,
        where: Key | SourcePlace | None = None,
        last: Key | None = None,
        condition: str = "",
    ) -> Breakpoint:
        """On "execute", "read" or "write" of `where` to `last`, or on "nmi", "irq", "jam" or
        "unwritten" (a read of RAM never written)."""
        breakpoint = self._breakpoints.make(kind, where, last, condition)
        self._breakpoints.add(breakpoint)
        return breakpoint

    def remove_breakpoint(self, breakpoint: Breakpoint) -> None:
        self._breakpoints.all = [each for each in self.breakpoints if each is not breakpoint]

    def toggle_breakpoint(self, where: Key | SourcePlace) -> Breakpoint | None:
        """Removes the execute breakpoints on a line or address, or adds one and returns it."""
        return self._breakpoints.toggle(where)

    def set_condition(self, breakpoint: Breakpoint, condition: str) -> None:
        self._breakpoints.set_condition(breakpoint, condition)

    # Asking.

    def check(self, expression: str, in_breakpoint: bool = False) -> None:
        """Raises an `Error` whose `start` and `end` are the columns of any mistake."""
        compile_expression(expression, scope_of(self.machine), in_watch=in_breakpoint)

    def evaluate(self, expression: str) -> int:
        return evaluate(self.machine, expression)

    def last_write(self, key: Key) -> Write | None:
        """Who wrote this byte? None if nothing has since the history began."""
        self._notice_outside_changes()
        return questions.last_write(self._history, locate(self.machine.mem, key))

    def call_stack(self) -> list[Call]:
        """The calls and interrupts in progress, innermost first."""
        return [call.plain() for call in call_stack(self.machine)]

    def last_bus_cycles(self) -> list[BusCycle]:
        return self._ask(questions.last_bus_cycles)

    def profile(self) -> Profile:
        """Where the cycles went in the frame so far, or in the one that has just ended."""
        return self._ask(profile_frame)

    def samples(self, expressions: Sequence[str], frames: int = 120) -> list[list[int]]:
        """Each expression's value at the last frame ends, oldest first."""
        self._notice_outside_changes()
        return self._past_values.samples(expressions, checked(frames, "frames"))

    def disassemble(
        self, address: Key, before: int = 8, after: int = 24
    ) -> list[tuple[int, bytes, str]]:
        """The address, bytes and text of the instructions around `address`."""
        before, after = checked(before, "before"), checked(after, "after")
        return questions.disassemble(self.machine, locate(self.machine.mem, address), before, after)

    # Files.

    def source_changed(self) -> bool:
        """True once for each time that one of the game's files has been saved."""
        return self._files.changed()

    def reload(self) -> Stop:
        """Builds the game again, and replays the same input from power-on to the same frame.

        If it does not build, this raises and the old program stays.
        """
        game, frame = game_of(self.machine), self.frame
        if not game.path:
            raise Error("this machine has no file to load again")
        machine, recording = (
            sibling(self.machine, open_file(game.path, game.name)),
            copy(self._history.recording),
        )
        dropped_state, recording.start = recording.start, None
        self._read_source(machine)
        self._begin(machine, recording)
        stop = self.seek(frame=frame)
        if dropped_state and stop is DONE:
            return Stop("done", "The saved state was the old program's, so this began at power-on")
        return stop

    def save_state(self, path: str | PathLike[str]) -> None:
        """Writes the machine, with its frozen bytes and the buttons that are down or latched."""
        self._notice_outside_changes()
        history = self._history
        buttons = history.recording.held_until_released(self.frame, history.next_whole_frame)
        write_whole(Path(path), state_text(path, self.machine, buttons), STATE.kind, self._inputs)

    def load_state(self, path: str | PathLike[str]) -> None:
        """Starts a new history from the state in a file."""
        self._load(path, STATE)

    def save_recording(self, path: str | PathLike[str]) -> None:
        """Writes the whole history, its future included."""
        self._notice_outside_changes()
        with Outputs(self._inputs) as outputs:
            claim_recording(outputs, Path(path))
            recording = self._history.whole()
            if cuts_short(outputs, Path(path), recording.last_frame):
                raise Error(f"this history would cut {path} short; choose another name")
            outputs.write(Path(path), recording_text(path, game_of(self.machine), recording))

    def load_recording(self, path: str | PathLike[str]) -> None:
        """Makes a recording or an FCEUX movie the history, and stands at its start."""
        self._load(path, RECORDING)

    @property
    def _inputs(self) -> dict[Path, FileKind]:
        return {**self._stored, **game_of(self.machine).inputs}

    def _load(self, path: str | PathLike[str], format: Format) -> None:
        before = game_of(self.machine)
        with noting_reads(self._stored):
            game, recording, _ = open_stored(path, before, format)
        machine = sibling(self.machine, game)
        if game is not before:
            self._read_source(machine)
        self._begin(machine, recording)


def debugger_at(playback: Playback, inputs: Mapping[Path, FileKind]) -> Debugger:
    """A debugger that stands where a playback does, with its recording as the history."""
    debugger = Debugger(playback.machine)
    debugger._stored.update(inputs)
    debugger._begin(sibling(playback.machine), playback.recording.copy())
    if isinstance(playback, History):  # its checkpoints save playing it all again
        with debugger._changing():
            debugger._history.go_to(playback.bookmark())
    debugger.seek(cycle=playback.machine.cycles)
    return debugger


@contextmanager
def reporting_frames(debugger: Debugger, on_frames: Callable[[int], None]) -> Iterator[None]:
    """Within the block `on_frames` hears of the frames that are run. It can end work by raising."""
    before, debugger._on_frames = debugger._on_frames, on_frames
    try:
        yield
    finally:
        debugger._on_frames = before
