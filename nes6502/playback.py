"""Drives a machine along a recording."""

from nes6502.core import state
from nes6502.core.state import NEVER
from nes6502.games.game import Game
from nes6502.loading import start
from nes6502.machine import Machine, console_of, jam_error
from nes6502.presses import parse_presses
from nes6502.recording import Action, Event, Freeze, Poke, Recording, SetRegister


class Playback:
    """Plays a recording on a machine that stands at its start, and can add to it as it goes."""

    def __init__(self, machine: Machine, recording: Recording) -> None:
        self.machine, self.recording = machine, recording
        self._console = console_of(machine)
        self.applied = 0  # how many of the events have happened
        self.frozen: frozenset[int] = frozenset()

    @staticmethod
    def when_ready(game: Game) -> "Playback":
        """Stands where `load` would. Its recording leads there from power-on."""
        machine = start(game)
        recording = Recording(last_frame=machine.frame)
        for frame, buttons in sorted(parse_presses(game.description.ready_presses).items()):
            if frame < machine.frame:
                recording.hold(frame, 1, (buttons, 0))
        return Playback(machine, recording)

    @property
    def offset(self) -> int:
        """Cycles since the last frame ended."""
        return int(self._console.regs.cycles - self._console.ppu.frame_ended_at)

    @property
    def next_whole_frame(self) -> int:
        return self.machine.frame + bool(self.offset)

    def run(self, stop_cycle: int = NEVER, stop_frame: int = NEVER) -> int:
        """Runs to either limit, or until the core has a reason to stop, which it returns."""
        console, recording = self._console, self.recording
        ppu, held = console.ppu, console.pads.held
        self.apply_due_events()
        while console.regs.cycles < stop_cycle and ppu.frame < stop_frame:
            cycle, frame = stop_cycle, min(stop_frame, recording.next_change(ppu.frame))
            if self.applied < len(recording.events):
                event = recording.events[self.applied]
                frame = min(frame, max(event.frame, ppu.frame + 1))
                if event.frame == ppu.frame:
                    cycle = min(cycle, ppu.frame_ended_at + event.offset)
            held[:] = recording.held(ppu.frame)
            try:
                reason = console.run(cycle, frame)
            finally:
                held[:] = 0, 0
            self.apply_due_events()
            # An event can undo a jam.
            if reason != state.DONE and (reason != state.JAMMED or console.lines.jammed):
                return reason
        return state.DONE

    def run_frames(self, n: int) -> None:
        """Raises on a jam, as a machine does."""
        if self.run(stop_frame=self.machine.frame + n) == state.JAMMED:
            raise jam_error(self.machine)

    def apply_due_events(self) -> None:
        events = self.recording.events
        while self.applied < len(events):
            frame, offset, action = events[self.applied]
            if (frame, offset) > (self.machine.frame, self.offset):
                return
            self.applied += 1
            self._apply(action)

    def act(self, action: Action) -> None:
        """Does something now and records it, in place of all events that were still to come."""
        self.recording.events[self.applied :] = [Event(self.machine.frame, self.offset, action)]
        self.apply_due_events()

    def set_frozen(self, addresses: frozenset[int]) -> None:
        for address in addresses ^ self.frozen:
            self._console.set_frozen(address, address in addresses)
        self.frozen = addresses

    def _apply(self, action: Action) -> None:
        match action:
            case Poke(address, values):
                self._console.poke(address, values)
            case SetRegister(name, value):
                setattr(self.machine.regs, name, value)
            case Freeze(address, frozen):
                changed = {self._console.unmirror(address)}
                self.set_frozen(self.frozen | changed if frozen else self.frozen - changed)
            case _:
                self._console.reset()
