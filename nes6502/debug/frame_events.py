"""When, in one frame, the program used the ports and was interrupted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nes6502.console.logs import BUS_CYCLE, STEP, Log
from nes6502.core import kinds
from nes6502.core.timing import DOTS_PER_LINE
from nes6502.debug.history import History
from nes6502.probes.tracing import INTERRUPT_NAMES

_OAM_DATA = 0x2004


class FrameEvent(NamedTuple):
    """A port access, an interrupt or a sprite-zero hit, and where the beam was then.

    >>> debugger = nes6502.debug.Debugger("doki")
    >>> _ = debugger.run_frames(1)
    >>> event = next(each for each in debugger.events() if each.address == 0x4016)  # the pad
    >>> event.kind, event.value, event.scanline
    ('write', 1, 241)
    """

    kind: str  # "read", "write", "nmi", "irq" or "sprite-zero"
    scanline: int
    dot: int
    moment: int  # the cycle on which its instruction began, for `Debugger.seek`
    pc: int
    address: int | None = None
    value: int | None = None


class Events(NamedTuple):
    events: list[FrameEvent]
    picture: NDArray[np.uint8]


def events_of_frame(history: History) -> Events:
    """All of the frame that is under way or has just ended, as far as the history goes."""
    machine, console, region = history.machine, history.console, history.console.region
    end, step_logs, bus_logs = (
        history.next_whole_frame,
        [np.zeros(0, STEP)],
        [np.zeros(0, BUS_CYCLE)],
    )
    with history.excursion():
        history.seek(frame=end - 1)
        ports = console.memory.board_ports
        with console.logging(step_logs.append, lambda log: bus_logs.append(_on_ports(log, ports))):
            history.run(history.last_cycle, end)
        picture, hit = machine.screen(), console.sprite_zero_hit()
        is_blanking = region.vblank_line <= machine.scanline < region.lines - 1
        has_drawn = not (history.offset and is_blanking)
    steps, events = np.concatenate(step_logs), list[FrameEvent]()

    def add(kind: str, step: np.void, cycle: int, *access: int) -> None:
        dots = int(region.dots_per_cycle * (cycle - int(step["cycle"])))
        beam = (int(step["beam"]) + dots) % region.dots_per_frame
        events.append(
            FrameEvent(
                kind, *divmod(beam, DOTS_PER_LINE), int(step["cycle"]), int(step["pc"]), *access
            )
        )

    for step in steps[steps["kind"] != kinds.EXECUTE]:
        add(INTERRUPT_NAMES[int(step["kind"])].lower(), step, int(step["cycle"]))
    accesses = np.concatenate(bus_logs) if console.rom else bus_logs[0]
    owners = steps[np.searchsorted(steps["cycle"], accesses["cycle"], "right") - 1]
    for step, (cycle, address, value, kind, *_) in zip(owners, accesses.tolist(), strict=True):
        # Of sprite DMA's 256 writes the last is enough to show how long it took.
        last = events[-1] if events else None
        if (
            address == _OAM_DATA
            and last
            and (last.moment, last.address) == (step["cycle"], _OAM_DATA)
        ):
            events.pop()
        add(
            "write" if kind == kinds.WRITE else "read",
            step,
            cycle,
            console.memory.unmirror(address),
            value,
        )
    if hit and has_drawn and len(steps):
        place = hit[0] * DOTS_PER_LINE + hit[1]
        step = steps[np.argmin((place - steps["beam"]) % region.dots_per_frame)]
        events.append(FrameEvent("sprite-zero", *hit, int(step["cycle"]), int(step["pc"])))
    return Events(sorted(events, key=lambda event: event.moment), picture)


def _on_ports(log: Log, board_ports: range) -> Log:
    """A write to ROM is for the mapper."""
    address, writes = log["address"], log["kind"] == kinds.WRITE
    is_port = (address >= 0x2000) & (address < 0x4020) & (writes | (log["kind"] == kinds.READ))
    is_board = (address >= 0x8000) | ((address >= board_ports.start) & (address < board_ports.stop))
    chosen: Log = log[is_port | (writes & is_board)]
    return chosen
