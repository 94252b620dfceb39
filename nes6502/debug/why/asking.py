"""Starts a walk from a register, a byte or a pixel."""

from dataclasses import replace

from nes6502.console.processor import REGISTER_NAMES
from nes6502.core.sizes import PALETTE_CELLS, PORT_CELLS
from nes6502.core.timing import DOTS_PER_LINE
from nes6502.debug.history import History
from nes6502.debug.lookback import Lookback
from nes6502.debug.naming import NamesInUse
from nes6502.debug.timelines import Moment
from nes6502.debug.why.flows import FLAG_BITS
from nes6502.debug.why.trail import Part, Trail
from nes6502.debug.why.walk import Walk
from nes6502.debug.why.wording import Wording, number
from nes6502.machine import Machine
from nes6502.machine.memory import Key, checked, locate
from nes6502.machine.stores import Store, address_in
from nes6502.program.advice import no_cartridge
from nes6502.video.display import HEIGHT, WIDTH
from romkit.errors import Error

MOST_STEPS = 100_000
_FLAGS = {"p": "".join(FLAG_BITS)} | {f"p.{flag}": flag for flag in FLAG_BITS}


def register_named(machine: Machine, key: Key, memory: str) -> str:
    """As in a condition, a bare `x` is the register even where a variable has that name."""
    if memory != "mem" or not isinstance(key, str):
        return ""
    name = key.strip()
    name = name if name in machine.symbols else name.lower()
    if name == "pc":
        raise Error("why cannot explain pc; the call stack shows how the program got here")
    return "s" if name == "sp" else name * (name in REGISTER_NAMES or name in _FLAGS)


def cell_of(machine: Machine, key: Key, memory: str) -> tuple[int, int, int]:
    """Its cell, the address that the CPU has for it if it has one, and its value."""
    console = machine.console
    if memory == "mem":
        place = locate(machine.mem, key)
        return console.stores.cell_at(place), place.cpu, console.memory.peek_at(place)
    address = address_in(machine, memory, key)
    cell = console.stores.cell(memory, address)
    return cell, console.stores.cpu_address(cell), Store(console, memory)[address]


def check_question(machine: Machine, key: Key, memory: str) -> None:
    if not register_named(machine, key, memory):
        cell_of(machine, key, memory)


def check_pixel(machine: Machine, x: int, y: int) -> tuple[int, int]:
    if not machine.game.rom:
        raise Error(f"{no_cartridge(machine.game)}, so it has no picture")
    return checked(x, "a pixel's x", WIDTH - 1), checked(y, "a pixel's y", HEIGHT - 1)


def pixel_in_words(machine: Machine, x: int, y: int) -> tuple[str, list[Part]]:
    console = machine.console
    parts = [
        Part(role, *console.stores.video_address(cell), value)
        for role, cell, _, value in console.pixel_parts(x, y)
    ]
    if (tile := parts[0]).role != "tile":
        owner = "is blank"
    elif tile.memory == "oam":
        owner = f"belongs to sprite {tile.address // 4}"
    else:
        row, column = divmod(tile.address & 0x3FF, 32)
        owner = f"belongs to row {row}, column {column} of nametable {tile.address >> 10 & 3}"
    return f"Pixel {x},{y} {owner}", parts


class Asker:
    def __init__(self, history: History, names: NamesInUse, branches: bool, limit: int) -> None:
        self._history, self._machine = history, history.machine
        self._wording, self._lookback = Wording(history.machine, names), Lookback(history)
        limit = checked(limit, "the limit", MOST_STEPS, 1)
        self._walk = Walk(self._lookback, self._wording, bool(branches), limit)

    def about(self, key: Key, memory: str) -> Trail:
        machine = self._machine
        if register := register_named(machine, key, memory):
            registers = {name: getattr(machine.regs, name) for name in "axysp"}
            self._walk.ask_of_registers(_FLAGS.get(register, register), registers)
            name, value = register.upper(), machine.evaluate(register)
            return self._trail(value, f"{name} = {number(value)}")
        cell, address, value = cell_of(machine, key, memory)
        if 0 <= cell - PORT_CELLS <= 0xFFFF and (
            stored := self._lookback.last_change(cell, self._lookback.present)
        ):
            value = stored.value  # what a port gives back is seldom what it was given
        self._walk.ask_of_cell(cell, address, value, 0xFF, self._lookback.present)
        name = (
            self._wording.byte(cell, address)
            if memory == "mem"
            else f"{memory} ${address_in(machine, memory, key):04X}"
        )
        return self._trail(value, f"{name} = {number(value)}")

    def about_pixel(self, x: int, y: int) -> Trail:
        machine, (x, y) = self._machine, check_pixel(self._machine, x, y)
        for role, cell, bits, value in machine.console.pixel_parts(x, y):
            is_stale = role == "colour" and machine.video().palette[cell - PALETTE_CELLS] != value
            at = self._when_drawn(x, y) if is_stale else self._lookback.present
            self._walk.ask_of_cell(cell, 0, value, bits, at)
        heading, parts = pixel_in_words(machine, x, y)
        return replace(self._trail(parts[-1].value, heading), parts=parts)

    def _when_drawn(self, x: int, y: int) -> Moment:
        """For a colour that has been changed further down the picture."""
        region, log = (
            self._machine.game.region,
            self._lookback.log_of(self._history.next_whole_frame - 1),
        )
        is_drawn = (log.steps["beam"] > y * DOTS_PER_LINE + x) & (
            log.steps["beam"] < region.vblank_start
        )
        cycles = log.steps["cycle"][is_drawn]
        return (
            Moment(log.frame, int(cycles[0]) - log.began_at)
            if len(cycles)
            else self._lookback.present
        )

    def _trail(self, value: int, heading: str) -> Trail:
        walk = self._walk
        walk.run()
        steps = sorted(walk.steps, key=lambda step: -step.cycle)
        is_complete = not any(step.is_cut_off for step in (*walk.roots, *steps))
        return Trail(value, steps, walk.sources, is_complete, heading, walk.roots)
