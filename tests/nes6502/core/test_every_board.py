"""On every board and in every region: short cuts, looking and rewinding change nothing."""

from functools import cache
from random import Random

import pytest
from every_board import HEADERS, REGIONS, some_writes
from programs import write_video
from ways import assert_all_ways_agree, on_the_bus

import romkit
from nes6502.debug import Debugger
from nes6502.machine import Machine
from nes6502.program.game import Game
from nes6502.program.regions import region_named
from romkit.ines import Rom

pytestmark = [
    pytest.mark.filterwarnings("ignore::nes6502.NotModelledWarning"),
    pytest.mark.parametrize("region", REGIONS),
    pytest.mark.parametrize("name", HEADERS),
]

# It runs from RAM, so that any bank can move. It makes the writes in its list one after another,
# and between them reads the cartridge, calls into it, and waits in each way that can be skipped.
DRIVER = """
Lows = $500
Highs = $600
Values = $700
        org $300
Start:  ldx $10
        inc $10
        lda Lows,x
        sta $12
        lda Highs,x
        sta $13
        lda Values,x
        ldy #0
        sta ($12),y
        adc $71F0,x
        sta $7201,x
        adc $6010
        adc $9000
        sta $14
        txa
        and #15
        bne Start
        lda $2007
        lda $8F00
        cmp #$E6
        bne +
        jsr $8F00
+       lda $6F00
        cmp #$E6
        bne +
        jsr $6F00
+       cli
        lda $10
        and #$30
        beq Sleep
        cmp #$10
        bne Start
        lda $11
-       bit $2002
        bvs Start
        cmp $11
        beq -
        bne Start
Sleep:  lda $11
-       cmp $11
        beq -
        bne Start
Nmi:    inc $11
        pha
        lda #2
        sta $4014
        pla
        rti
Irq:    inc $15
        sta $16
        pla
        ora #4          ; no more until the next CLI
        pha
        lda $16
        rti
"""


@cache
def chips():
    driver, random = romkit.assemble(DRIVER), Random(0)
    vectors = [driver.symbols[name].to_bytes(2, "little") for name in ("Nmi", "Start", "Irq")]
    banks = []
    for number in range(16):
        bank = bytearray(b"\xff" * 0x1FFA + b"".join(vectors))
        bank[0xF00:0xF05] = 0xE6, 0x20 + number, 0xA9, number, 0x60  # INC, LDA and RTS
        bank[0x10] = bank[0x1000] = number
        banks.append(bank)
    sparse = bytes(random.choice([0, 0, 1 << random.randrange(8)]) for _ in range(0x8000))
    return driver.data, b"".join(banks), sparse


def stirring(name, region):
    random, (driver, prg, chr) = Random(name + region), chips()
    rom = Rom(prg, chr, **HEADERS[name])
    machine = Machine(Game("stir", rom=rom, given_region=region_named(region)))
    writes = [write for _ in range(256) for write in some_writes(random)][:256]
    machine.mem[0x300] = driver
    machine.mem[0x500] = [address & 0xFF for address, _ in writes]
    machine.mem[0x600] = [address >> 8 for address, _ in writes]
    machine.mem[0x700] = [value for _, value in writes]
    tiles = [1, 2, 3, 4, 5, 6, 0xFD, 0xFE]
    sprites = (
        (random.randrange(200), random.choice(tiles), *random.randbytes(2)) for _ in range(64)
    )
    machine.mem[0x200] = [byte for sprite in sprites for byte in sprite]
    machine.vram[0x2000] = random.choices(tiles, k=0x1000)
    write_video(machine, 0x3F00, range(32))
    machine.mem[0x4017], machine.mem[0x2001] = 0x40, 0x1E
    machine.mem[0x2000] = 0x80 | random.choice([0x08, 0x10, 0x20, 0x30])
    return machine, random


def test_the_short_cuts(name, region):
    machine, random = stirring(name, region)
    for _ in range(4):
        assert_all_ways_agree(machine, random.randrange(50_000, 150_000), random, on_the_bus)
    assert machine.mem[0x11] > 2 and machine.regs.pc < 0x400


def test_looking(name, region):
    watched, random = stirring(name, region)
    alone = watched.fork()
    for _ in range(12):
        cycles = random.choice([50, 3000, 40_000])
        watched.run(cycles)
        alone.run(cycles)
        seen = [watched.mem[at] for at in (0x2002, 0x2007, 0x5000, 0x6010, 0x73F0, 0x7FF0, 0x9000)]
        assert seen[3:] == [watched.evaluate(f"[{at}]") for at in (0x6010, 0x73F0, 0x7FF0, 0x9000)]
        assert (watched.screen() == alone.fork().screen()).all()
        watched.video(), watched.vram[:], watched.mem[0x6000:]
        assert watched.save() == alone.save()


def test_rewinding(name, region):
    machine, random = stirring(name, region)
    debugger, seen = Debugger(machine), []
    for _ in range(8):
        machine.run(random.randrange(1, 60_000))
        seen.append((machine.cycles, machine.save(), machine.prg[:], machine.mem[0x6000:0x6100]))
    debugger.run_frames(machine.frame + 1)
    for cycle, *there in random.sample(seen, len(seen)):
        debugger.seek(cycle=cycle)
        rewound = debugger.machine
        assert [rewound.save(), rewound.prg[:], rewound.mem[0x6000:0x6100]] == there
