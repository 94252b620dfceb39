"""A program for test_jit.py: random ROMs, states and pokes on a core that checks its indices."""

import contextlib
import itertools
import random
import warnings
from functools import partial
from pathlib import Path
from runpy import run_path

import nes6502
from nes6502.core import sizes
from nes6502.core.timing import REGIONS
from nes6502.debug import Debugger
from nes6502.lab import search
from nes6502.machine import Machine
from nes6502.probes.checking import check
from nes6502.probes.sampling import Sampling
from nes6502.program.game import Game
from romkit.ines import Mirroring, Rom, why_unsupported
from romkit.opcodes import OPCODES

JAMS = bytes(each.code for each in OPCODES if each.mnemonic == "jam")
# As operands these reach the ports, and so random code does far more often.
NO_JAMS = bytes.maketrans(JAMS, b"\x20\x40\x8d\x14\x15\x07\x06\x10\x8d\x20\x40\x17")
PORTS = [
    *range(0x2000, 0x2008),
    *range(0x4000, 0x4018),
    *range(0x8000, 0x10000, 0x1001),
    *range(0x4020, 0x4027),
    *range(0x407F, 0x408B),
    0x5000,
    0x7FFE,
]
HEADERS_IN_TURN = itertools.cycle(
    run_path(Path(__file__).with_name("every_board.py"))["HEADERS"].values()
)
DISK = Path(__file__).parents[2] / "fixtures" / "formats" / "disk" / "errand.asm"
DEEP = "1 + (" * 30 + "{[x] << y} / [$2007]" + ")" * 30


def random_machine(chance):
    if chance.random() < 0.15:
        return nes6502.flat(chance.randbytes(0x10000).translate(NO_JAMS), decimal=True)
    if chance.random() < 0.1:
        (machine := nes6502.load(DISK)).run_frames(chance.randrange(40))
        return machine
    rom = Rom(
        chance.randbytes(chance.choice([0x100, 0x4000, 0x6000, 0x100000])).translate(NO_JAMS),
        chance.randbytes(chance.choice([0, 0x400, 0x6000, 0x40000])),
        mirroring=chance.choice(list(Mirroring)),
        chr_ram_size=chance.choice([0, 0x8000]),
        trainer=chance.randbytes(chance.choice([0, 512])),
        **next(HEADERS_IN_TURN)
        | chance.choice([{}, {}, {"prg_ram_size": chance.choice([0, 0x800])}]),
    )
    if why_unsupported(rom):
        return random_machine(chance)
    return Machine(Game("random", rom=rom, given_region=chance.choice(list(REGIONS.values()))))


def scramble(machine, chance):
    """Worse than any state that a file can hold: every field that is not a clock is noise."""
    nes = machine.console._nes
    boards = (getattr(nes.cart, name) for name, _ in nes.cart._fields_)
    disk = nes.cart.disk_system
    parts = (disk.timer, disk.drive, disk.wave, disk.wave.volume, disk.wave.depth)
    chips = (nes.regs, nes.ppu, nes.dmc, *boards, *parts, *nes.apu.channels)
    for chip in chips:
        for name, _ in chip._fields_:
            is_clock = name.endswith(("_at", "_dot", "cycles", "frame", "vblanks"))
            is_free = not is_clock and name != "change_count"  # a file has the list, not its length
            if isinstance(getattr(chip, name), int) and is_free and chance.random() < 0.3:
                setattr(chip, name, chance.randrange(1 << chance.choice([3, 8, 20])))


def stir(machine, chance):
    for _ in range(40):
        with contextlib.suppress(nes6502.Error):  # a BIOS takes no pokes
            machine.mem[chance.choice([*PORTS, chance.randrange(0x10000)])] = chance.randrange(256)
        machine.mem[chance.randrange(0x10000)]
        with contextlib.suppress(nes6502.Error):
            machine.schedule_nmi(machine.cycles + chance.randrange(3000))
            machine.run(chance.randrange(4000), hold=chance.randrange(256))
        machine.regs.pc = chance.randrange(0x10000)
    machine.screen()
    with contextlib.suppress(nes6502.Error):
        machine.listen(1, rate=chance.randrange(8000, 192_000))


warnings.simplefilter("ignore")
chance, cycles = random.Random(6502), 0
for _ in range(90):
    machine = random_machine(chance)
    with Sampling(machine, [DEEP] * 64):
        stir(machine, chance)
    if machine.game.rom:
        with contextlib.suppress(nes6502.Error):  # a disk may not boot
            check(other := Machine(machine.game), partial(stir, other, chance))
        search(machine, inputs="none,A,B", maximize=DEEP, frames=2, width=2, workers=1)
    debugger = Debugger(machine)
    for kind in ("read", "write"):
        for first, last in ((0, 0x7FF), (0x3FF8, 0x4020)):  # with their mirrors, all between too
            debugger.add_breakpoint(kind, first, last, f"{DEEP} == 12345")
    debugger.run_frames(1)
    debugger.profile()
    scramble(machine, chance)
    machine.console.run(machine.cycles + 20_000)
    cycles += machine.cycles
print(f"{cycles} cycles in bounds")

# The plant: a bank that lies beyond the record, on a machine that never maps its own.
machine = nes6502.flat()
machine.console._nes.mapping.shifts[4] = sizes.MEMORY_SIZE
machine.regs.pc = 0x8000
try:
    machine.step()
except IndexError:
    print("the planted overrun was caught")
