"""Drives a machine along a recording."""

from nes6502.core import state
from nes6502.core.state import NEVER
from nes6502.games.game import Game
from nes6502.loading import start
from nes6502.machine import Machine, console_of, jam_error
from nes6502.memory import Key, locate
from nes6502.presses import parse_presses
from nes6502.recording import Action, Event, Freeze, Poke, Recording, Reset, SetRegister


class Playback:
    """Plays a recording on a machine at power-on, and can add to it as it goes."""

    def __init__(self, machine: Machine, recording: Recording) -> None:
        self.machine, self.recording = machine, recording
        self._console = console_of(machine)
        self.applied = 0  # how many of the events have happened
        self.frozen: frozenset[int] = frozenset()
        if recording.start:
            machine.restore(recording.start)
        else:
            self._console.memory[: len(recording.power_on_ram)] = recording.power_on_ram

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
        return self._console.cycles_into_frame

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
            has_jumped = self.apply_due_events()
            if reason == state.JAMMED and not console.lines.jammed:  # an event undid it
                reason = state.DONE
            if has_jumped and reason == state.DONE:
                reason = console.arrive()
            if reason != state.DONE:
                return reason
        return state.DONE

    def run_frames(self, n: int) -> None:
        """Raises on a jam, as a machine does."""
        if self.run(stop_frame=self.machine.frame + n) == state.JAMMED:
            raise jam_error(self.machine)

    def apply_due_events(self) -> bool:
        """True if one of them has sent the CPU somewhere."""
        events, has_jumped = self.recording.events, False
        while self.applied < len(events):
            frame, offset, action = events[self.applied]
            if (frame, offset) > (self.machine.frame, self.offset):
                break
            self.applied += 1
            self._apply(action)
            has_jumped |= isinstance(action, Reset) or action[0] == "pc"
        return has_jumped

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
            case Poke():
                self._console.poke(*action)
            case SetRegister(name, value):
                setattr(self.machine.regs, name, value)
            case Freeze(address, frozen):
                changed = {self._console.unmirror(address)}
                self.set_frozen(self.frozen | changed if frozen else self.frozen - changed)
            case Reset(hides_vblank):
                self._console.reset()
                if hides_vblank:
                    self._console.ppu.vblank = 0


def recording_from(machine: Machine) -> Recording:
    """One that starts where the machine stands, with the same bytes frozen."""
    console = console_of(machine)
    freezes = (Freeze(address, True) for address in console.frozen())
    events = [Event(machine.frame, console.cycles_into_frame, each) for each in freezes]
    return Recording(machine.save(), events=events, last_frame=machine.frame)


def poke_at(machine: Machine, key: Key, data: bytes) -> Poke:
    address, offset = locate(machine.mem, key, len(data))
    return Poke(address, data, offset)
