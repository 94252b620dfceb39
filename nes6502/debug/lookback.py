"""Finds the last thing that changed a cell or a register, and replays little to do so.

Each checkpoint says which cells were written on the way to it. A stretch that has the cell is
replayed in parts, which then say the same of themselves, and so on down to one frame's log.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nes6502.console.addresses import Address, spread
from nes6502.core.sizes import OAM_CELLS, PALETTE_CELLS, PORT_CELLS
from nes6502.debug.frame_log import VIDEO_DATA, Access, Executed, FrameLog
from nes6502.debug.history import History
from nes6502.debug.timelines import BEFORE_ALL, Checkpoint, Moment
from nes6502.machine.playback import Playback
from nes6502.probes.watching import Watch
from nes6502.replay.recording import Event, Poke, Reset, SetRegister, StorePoke

_PARTS = 11  # so that two splits take the usual stretch down to frames
_LOGS_KEPT = 48
_PLAIN_RAM_END = 0x2000
_SPRITE_PORTS = 0x2004, 0x4014


class Stored(NamedTuple):
    by: Executed
    access: Access

    @property
    def value(self) -> int:
        return self.access.value


class Poked(NamedTuple):
    moment: Moment
    cycle: int
    value: int
    is_reset: bool = False


@dataclass(eq=False)
class _Stretch:
    start: Checkpoint
    end: int  # a frame
    written: Sequence[int] | None = None
    parts: list["_Stretch"] = field(default_factory=list)

    @property
    def is_one_frame(self) -> bool:
        return self.end - self.start.frame == 1

    def may_have_written(self, cell: int) -> bool:
        if (written := self.written) is None:
            return True
        return (at := bisect_left(written, cell)) < len(written) and written[at] == cell


class Lookback:
    """Looks at a history as far as its present, on a machine of its own.

    `on_work` hears what each replay has cost, in frames, and can end a search by raising.
    """

    def __init__(self, history: History) -> None:
        timeline, self._history = history.timeline(), history
        self.present, self._last_cycle = history.present, history.machine.cycles
        self.on_work: Callable[[int], None] = lambda _: None
        self._events = timeline.recording.events[: history.applied]
        self.recording = replace(timeline.recording, events=self._events, typed_pokes=[])
        self._playback = Playback(history.machine.at_power_on(), self.recording, 0)
        self.machine = self._playback.machine
        past = [each for each in timeline.checkpoints if each.cycles <= self._last_cycle]
        self._stretches = [
            _Stretch(start, end.frame, end.written if end.written_since == start.cycles else None)
            for start, end in pairwise(past)
        ]
        self._stretches.append(_Stretch(past[-1], self.present.frame + 1))
        self.first_frame = past[0].frame
        self._poked: dict[int, dict[int, int]] = {}
        self.log_of = lru_cache(_LOGS_KEPT)(self._log)

    # Replaying.

    def _put_back(self, checkpoint: Checkpoint) -> None:
        checkpoint.put_back(self._playback)
        self.machine.console.memory.unwritten = b""  # whose first reads would count as hits

    def _report(self, frames: int, cost: int) -> None:
        self._history.on_frames(frames)
        self.on_work(cost)

    def _parts_of(self, stretch: _Stretch) -> list[_Stretch]:
        if not stretch.parts:
            first, stores, parts = stretch.start.frame, self.machine.console.stores, []
            self._put_back(stretch.start)
            stores.take_written()
            for frame in range(first, stretch.end, size := -((first - stretch.end) // _PARTS)):
                start, end = Checkpoint.of(self._playback), min(frame + size, stretch.end)
                self._playback.run(self._last_cycle, end)
                parts.append(_Stretch(start, end, stores.take_written()))
                if self.machine.frame < end:  # the present, or a jam
                    break
            stretch.parts = parts
            self._report(stretch.end - first, stretch.end - first + len(parts))
        return stretch.parts

    def _go_to_start_of(self, frame: int) -> None:
        stretches = self._stretches
        while True:
            stretch = stretches[bisect_right(stretches, frame, key=_first_frame) - 1]
            if stretch.start.frame == frame or stretch.is_one_frame:
                return self._put_back(stretch.start)
            stretches = self._parts_of(stretch)

    def _log(self, frame: int) -> FrameLog:
        self._go_to_start_of(frame)
        log = FrameLog(self._playback, self._last_cycle)
        self._report(1, 4 + len(log) // 200)
        return log

    def _frames_writing(self, cell: int, end: int, stretches: list[_Stretch]) -> Iterator[int]:
        """Those before `end` that may have, the latest first."""
        for stretch in reversed(stretches[: bisect_left(stretches, end, key=_first_frame)]):
            if not stretch.may_have_written(cell):
                continue
            if stretch.is_one_frame:
                yield stretch.start.frame
            else:
                yield from self._frames_writing(cell, end, self._parts_of(stretch))

    # Questions.

    def last_store(self, cell: int, before: Moment) -> Stored | None:
        for frame in self._frames_writing(cell, before.next_whole_frame, self._stretches):
            if found := self.log_of(frame).last_store(cell, before):
                return Stored(*found)
        return None

    def last_change(
        self, cell: int, before: Moment, value: int | None = None
    ) -> Stored | Poked | None:
        """`value` is what the cell then held. It shows up a poke that went through a video port."""
        stored = self.last_store(cell, before)
        cells = {cell}
        if cell >= OAM_CELLS and value not in (None, stored.access.value if stored else 0):
            ports = _SPRITE_PORTS if cell < PALETTE_CELLS else (VIDEO_DATA,)
            cells.update(PORT_CELLS + port for port in ports)
        return self.last_poke(cells, stored.by.moment if stored else BEFORE_ALL, before) or stored

    def last_to_set(self, opcodes: bytes, place: str, before: Moment) -> Executed | Poked | None:
        """Of the instructions that `opcodes` has a 1 for, and the changes to a register or flag."""
        poked, register = None, place if place in "axys" else "p"
        for number in self._events_between(BEFORE_ALL, before):
            action = self._events[number].action
            if isinstance(action, SetRegister) and action.name == register:
                poked = self._as_poked(number, action.value)
            elif isinstance(action, Reset) and place in "si":
                poked = self._as_poked(number, 0)._replace(is_reset=True)
            if poked:
                break
        first = poked.moment.frame if poked else self.first_frame
        for frame in range(before.next_whole_frame - 1, first - 1, -1):
            log = self.log_of(frame)
            if (number := log.last_among(opcodes, log.count_before(before))) >= 0:
                executed = log.executed(number)
                return poked if poked and poked.moment > executed.moment else executed
        return poked

    def count_back(self, cell: int, end: int, others: Watch) -> Iterator[tuple[int, int]]:
        """Goes back from frame `end` for as long as the cell has no store that `others` traps.

        For each stretch on the way, gives its first frame and the count of the stores in it.
        """
        ahead = self._stretches[: bisect_left(self._stretches, end, key=_first_frame)]
        console = self.machine.console
        while ahead:
            stretch = ahead.pop()
            first = stretch.start.frame
            # Events come after the stores of the frame before them, and may be pokes.
            has_events = self._events_between(Moment(first), Moment(stretch.end))
            if stretch.end <= end and not has_events:
                if not stretch.may_have_written(cell):
                    yield first, 0
                    continue
                self._put_back(stretch.start)
                console.take_hit_count()
                with console.searching(self._last_cycle + 1) as last_found, others.armed():
                    self._playback.run(self._last_cycle, stretch.end)
                    is_clear, count = last_found() is None, console.take_hit_count()
                self._report(stretch.end - first, stretch.end - first)
                if is_clear:
                    yield first, count
                    continue
            if stretch.is_one_frame:
                return
            ahead += (part for part in self._parts_of(stretch) if part.start.frame < end)

    # Pokes.

    def _events_between(self, after: Moment, last: Moment) -> range:
        """Their numbers, the latest first."""
        first, end = (bisect_right(self._events, each, key=_moment_of) for each in (after, last))
        return range(end - 1, first - 1, -1)

    def _go_to_event(self, number: int) -> None:
        frame, offset, _ = self._events[number]
        self._go_to_start_of(max(frame, self.first_frame))
        self._playback.run(self.machine.console.frame_ended_at + offset, frame + 1)

    def _as_poked(self, number: int, value: int) -> Poked:
        self._go_to_event(number)
        return Poked(_moment_of(self._events[number]), self.machine.cycles, value)

    def last_poke(self, cells: Collection[int], after: Moment, last: Moment) -> Poked | None:
        for number in self._events_between(after, last):
            if number not in self._poked:
                self._poked[number] = self._cells_poked(number)
            for cell in self._poked[number].keys() & cells:
                return self._as_poked(number, self._poked[number][cell])
        return None

    def _cells_poked(self, number: int) -> dict[int, int]:
        """With their values. Banks and mirroring count as they were at the time."""
        console, action = self.machine.console, self._events[number].action
        if isinstance(action, StorePoke):
            if action.store == "vram":
                self._go_to_event(number)
            values = enumerate(action.values, action.address)
            return {console.stores.cell(action.store, at): value for at, value in values}
        if not isinstance(action, Poke):
            return {}
        if console.rom and action.address + len(action.values) > _PLAIN_RAM_END:
            self._go_to_event(number)
        places = spread(Address(action.address, action.offset), len(action.values), console.rom)
        return dict(zip(map(console.stores.cell_at, places), action.values, strict=True))


def _moment_of(event: Event) -> Moment:
    return Moment(event.frame, event.offset)


def _first_frame(stretch: _Stretch) -> int:
    return stretch.start.frame
