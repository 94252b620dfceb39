"""The core's short cuts change nothing: running directly and skipping idle loops."""

import contextlib
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from every_board import HEADERS, REGIONS
from programs import cartridge, on_console, write_video
from ways import assert_all_ways_agree, in_steps, on_the_bus

import nes6502
from nes6502.console.logs import ROM_IDS, code_ids
from nes6502.console.tallies import Tallies
from nes6502.core import kinds
from nes6502.machine import Machine
from nes6502.program.game import Game
from nes6502.program.regions import region_named
from romkit.opcodes import OPCODES

pytestmark = pytest.mark.filterwarnings("ignore::nes6502.NotModelledWarning")

RUNNABLE = [each for each in OPCODES if each.mnemonic != "jam"]
NO_JAMS = bytes(0xEA if each.mnemonic == "jam" else each.code for each in OPCODES)
PORTS = [*range(0x2000, 0x2008), *range(0x4000, 0x4018), 0x2002, 0x4010, 0x4015, 0x4016]
EDGES = [
    0x00FF,
    0x01FF,
    0x07FE,
    0x07FF,
    0x0800,
    0x1FFF,
    0x5FFF,
    0x73FF,
    0x7FFE,
    0x7FFF,
    0xFFFE,
    0xFFFF,
]


def random_code(random, size):
    code = bytearray()
    while len(code) < size:
        opcode = random.choice(RUNNABLE)
        address = random.choice([random.choice(PORTS + EDGES), random.getrandbits(16), 0x0123])
        if opcode.mnemonic in ("jmp", "jsr") and address in PORTS and random.random() < 0.9:
            address |= 0x8000
        code += bytes([opcode.code, address & 0xFF, address >> 8])[: opcode.size]
    return bytes(code[:size]).translate(NO_JAMS)


CODE = random_code(Random(0), 0x10000)


def some_code(random, size):
    start = random.randrange(len(CODE))
    return (CODE * 3)[start : start + size]


def random_flat(random):
    return nes6502.flat(some_code(random, 0x10000), decimal=random.random() < 0.5)


def random_console(random):
    header = random.choice([*HEADERS.values()]) | random.choice([{}, {"prg_ram_size": 0}])
    rom = replace(cartridge("", **header)[0], prg=some_code(random, 0x10000))
    machine = Machine(Game("random", rom=rom, given_region=region_named(random.choice(REGIONS))))
    machine.mem[0] = some_code(random, 0x800)
    return machine


def stir(machine, random):
    """Moves on from wherever the program has got stuck, and sets interrupts going."""
    machine.regs.pc = random.choice([random.choice(EDGES), random.getrandbits(16) | 0x8000])
    machine.regs.p, machine.regs.s = random.randbytes(2)
    for port in (0x2000, 0x2001, 0x4010, 0x4013, 0x4015, 0x4017):
        machine.mem[port] = random.getrandbits(8)
    with contextlib.suppress(nes6502.Error):  # the schedule fills if the program keeps jamming
        first = machine.cycles + random.randrange(300)
        machine.schedule_irq(first, first + random.randrange(60))
        machine.schedule_nmi(machine.cycles + random.randrange(400))


@pytest.mark.parametrize("make", [random_flat, random_console])
@pytest.mark.parametrize("seed", range(20))
def test_random_programs(make, seed):
    random = Random(seed)
    machine = make(random)
    for turn in range(60):
        stir(machine, random)
        if turn % 20:
            assert_all_ways_agree(machine, random.choice([300, 1000, 9000]), random, on_the_bus)
        else:
            assert_all_ways_agree(machine, 300, random, in_steps)


@pytest.mark.parametrize("make", [random_flat, random_console])
def test_every_opcode(make):
    random = Random(1)
    machine = make(random)
    for opcode in OPCODES * 4:
        # The first instruction of a run is on the bus, so a NOP leads.
        machine.mem[0x0400] = [0xEA, opcode.code, *random.randbytes(2)]
        regs = machine.regs
        regs.pc, regs.a, regs.x, regs.y, regs.s, regs.p = 0x0400, *random.randbytes(5)
        assert_all_ways_agree(machine, 12, random, in_steps)


WAITS = [
    "",
    "lda $10\nbeq Wait\ndec $10",
    "lda $10\n- cmp $10\nbeq -",
    "- bit $2002\nbpl -",
    "- lda $4015\nand #$40\nbeq -",
    "lda $4016",
    "lda $0810\nbeq Wait",
    "lda $5000",
    "inc $11",
    "inx",
    "ldx #9\n- dex\nbne -",
    "ldy #0\n- dey\nbne -",
    "eor #$FF",
    "rol a",
    "adc #1",
    "pha\npla",
    "php\nplp",
    "jsr Return",
    "sta $12",
    "cli\nsei",
    "sed\ncld",
    "ldx #$FF\nlda $0311,x",
    "lda ($20),y",
    "lax $10",
    "- bit $2002\nbvc -",
    "- bit $2002\nbvs -\n- bit $2002\nbvc -\ninc $14\nsta $2005",
    "- lda $2002\nand #$20\nbeq -\ninc $14",
    "- lda $3FFA\nsta $15\nbpl -",
    "sta $2003\n- lda $2002\nand #$60\nbeq -",
    "lda #1\nsta $4015\nlda #$18\nsta $4003\n- lda #1\nand $4015\nbne -",
    "- bit $2002\nbmi +\nlda $4015\nand #$10\nbne -\n+ inc $14",
    "ldx #2\nsta $4000,x\nstx $4011",
    "inx\nstx $8000\nstx $8001\nlda $8000\nsta $14",
    "lda $2002\nsta $16,x\nlda $2004",
]


# The last three never acknowledge it.
IRQS = [
    "inc $13\nbit $4015\nsta $4015\nsta $E000\nsta $E001\nrti",
    "rti",
    "pha\nlda $10\npla\nrti",
    "inc $13\nrti",
]


def draw_something(machine, random):
    """Sparse tiles, and sprites close enough to overflow."""
    write_video(machine, 0, [random.choice([0, 0, 1 << random.randrange(8)]) for _ in range(16)])
    top = random.randrange(200)
    machine.mem[0x0200] = [
        byte
        for _ in range(64)
        for byte in (top + random.randrange(50), 0, 0, random.randrange(256))
    ]
    machine.mem[0x4014] = 2


def waiting_program(random, first):
    body = "\n".join([first, *random.choices(WAITS, k=random.choice([0, 0, 1, 2]))])
    ports = {0x2000: [0, 0x80, 0x80], 0x2001: [0, 0x18, 0x1E, 0x1E], 0x4017: [0, 0x40, 0x80]}
    ports |= {0x4010: [0x0F, 0x4F, 0x8C], 0x4013: [0, 2], 0x4015: [0, 0x1F]}
    setup = "".join(f"lda #{random.choice(ports[port])}\nsta {port}\n" for port in ports)
    setup += f"lda #{random.randrange(99)}\nsta $C000\nsta {random.choice([0xE000, 0xE001])}\n"
    place = random.choice([0xE100, 0xE1FC, 0xE1FE])
    machine = on_console(
        f"{setup}{random.choice(['cli', 'sei'])}\njmp Wait\nReturn: rts\n"
        f"org {place}\nWait:\n{body}\njmp Wait",
        nmi=random.choice(["rti", "inc $10\nrti", "inc $10\nsta $4014\nrti"]),
        irq=random.choice(IRQS),
        mapper=random.choice([0, 4, 4]),
        region=Random(body).choice(REGIONS),
        chr_kib=0,
    )
    draw_something(machine, random)
    return machine


@pytest.mark.parametrize("wait", WAITS)
def test_wait_loops(wait):
    random = Random(wait)
    for _ in range(5):
        machine = waiting_program(random, wait)
        machine.schedule_nmi(random.randrange(100_000))
        for _ in range(3):
            assert_all_ways_agree(machine, random.randrange(1, 70_000), random, on_the_bus)


def test_a_poll_sees_the_ppu_s_bus_fade_on_time():
    machine = on_console("lda #$1F\nsta $2003\n- lda $2002\nand #$1F\nbne -\n- inc $10\njmp -")
    assert_all_ways_agree(machine, 1_100_000, Random(0), on_the_bus)
    assert machine.mem[0x2002] & 0x1F == 0


@pytest.mark.parametrize("end", [0x8000, 0xA000, 0xC000, 0xE000])
def test_code_that_runs_or_branches_into_the_next_bank(end):
    random = Random(end)
    machine = random_console(random)
    for _ in range(150):
        machine.regs.pc, machine.regs.p = end + random.randrange(-40, 40), random.getrandbits(8)
        assert_all_ways_agree(machine, 30, random, on_the_bus)


CONDITIONS = [
    "[$10] == 2",
    "[$13] > 3 || [$14] == 2",
    "[$1FB] != 0 && frame > 1",
    "[$810 + ([$10] & 1)] == 2",
    "[$8000] + [$A000] != 1",
    "[$2002] & $40",
    "frame == 2",
    "pc >= $E100 && x == 3 && [$10]",
    "pc >= $E100 && cycles % 9973 == 0",
    "scanline == 100 && frame == 1",
    " + ".join(f"[{address}]" for address in range(0x40, 0, -1)) + " > 2",
]


def stops_early_as_on_the_bus(machine, condition):
    start, ends = machine.save(), []
    for sink in (None, len):
        machine.restore(start)
        with machine.console.logging(bus=sink), contextlib.suppress(nes6502.Error):
            machine.run_until(condition, frames=3)
        ends.append(machine.save())
    assert ends[0] == ends[1], condition
    is_early = machine.frame < 3
    machine.restore(start)
    return is_early


@pytest.mark.parametrize("condition", CONDITIONS, ids=range(len(CONDITIONS)))
def test_run_until_stops_where_a_test_after_every_instruction_would(condition):
    random = Random(condition)
    machines = (waiting_program(random, wait) for wait in WAITS)
    assert any([stops_early_as_on_the_bus(machine, condition) for machine in machines])  # noqa: C419


def condition_on_the_time(random):
    """Most of these hold for only a few cycles, which a skip could jump over."""
    cycle, line, step = random.randrange(90_000), random.randrange(262), random.randrange(1, 9000)
    times = [
        f"cycles == {cycle}",
        f"cycles > {cycle} && cycles < {cycle + 9}",
        f"{cycle} - cycles == 0 || -cycles * 3 == {-3 * cycle - 3}",
        f"cycles % {step + 9} < 4 && cycles > {cycle}",
        f"cycles / {step} == {cycle // step}",
        f"cycles >> 4 == {cycle >> 4}",
        f"(cycles - {cycle}) * (cycles - {cycle}) < 30",
        f"(cycles & $FF8) == {cycle & 0xFF8}",
        f"cycles * {1 << 50} < 0",
        f"{step} / (cycles - {cycle}) > {step // 4}",
        f"[cycles / 9000 + $10] && cycles > {cycle}",
        f"scanline == {line}",
        f"scanline == {line} && dot >= {step % 330} && dot < {step % 330 + 12}",
        f"scanline == 0 && dot == {step % 9}",
        f"scanline + dot == {line + 340}",
        f"(scanline > {line} ? cycles : 0) > {cycle}",
    ]
    others = ["1", "1", "frame > 1", "[$10] > 1", "x == 0", "pc >= $E100", random.choice(times)]
    return " && ".join(
        f"({each})" for each in random.sample([random.choice(times), random.choice(others)], 2)
    )


@pytest.mark.parametrize("seed", range(4))
def test_so_does_a_condition_on_the_time(seed):
    random, outcomes = Random(seed), []
    for wait in [*random.sample(WAITS, 6), "", "", "eor #$18\nsta $2001"]:
        machine = waiting_program(random, wait)
        outcomes += [
            stops_early_as_on_the_bus(machine, condition_on_the_time(random)) for _ in range(12)
        ]
    assert outcomes.count(True) > len(outcomes) / 4


def test_a_condition_on_the_time_lets_idle_loops_be_skipped():
    for condition in ("cycles >= 3000000", "scanline == 100 && frame == 100"):
        machine = on_console()
        machine.run_until(condition, frames=200)
        assert machine.console._noted.untranslated < machine.cycles / 20
        assert machine.console._nes.derived.turn.skipped_at == machine.regs.pc


@pytest.mark.parametrize("wait", WAITS)
def test_a_tally_counts_what_a_log_of_every_instruction_shows(wait):
    random, logs = Random(wait), []
    machine = waiting_program(random, wait)
    console, start = machine.console, machine.save()
    with console.logging(steps=logs.append):
        machine.run_frames(3)
    steps, end = np.concatenate(logs), machine.save()
    steps = steps[steps["kind"] == kinds.EXECUTE]
    opcodes = np.zeros(ROM_IDS + console.memory.prg_size, np.uint8)
    opcodes[code_ids(steps)] = steps["code"][:, 0]
    machine.restore(start)
    console.count_in(tallies := Tallies(opcodes))
    machine.run_frames(3)
    assert machine.save() == end
    assert (
        tallies.runs().sum(axis=1) == np.bincount(code_ids(steps), minlength=len(opcodes))
    ).all()


@pytest.mark.parametrize("game", ["doki", "smb2"])
def test_games_with_random_presses(game):
    random = Random(game)
    skipping, plain = nes6502.load(game), nes6502.load(game)
    for _ in range(200):
        frames, hold = random.randint(1, 20), random.choice(["", "A", "Start", "A+Left"])
        skipping.run_frames(frames, hold)
        with plain.console.without_skipping():
            plain.run_frames(frames, hold)
        assert skipping.save() == plain.save()
