"""Translated code does just what the bus does, whatever is done to the machine on the way."""

import contextlib
from dataclasses import replace
from functools import partial
from random import Random

import flashing
import genie_codes
import pytest
from every_board import HEADERS, REGIONS, some_writes
from outside import outside
from programs import cartridge, on_console
from translated import share_untranslated, translate
from ways import assert_all_ways_agree, on_the_bus

import nes6502
import romkit
from nes6502.benchmark import cartridges
from nes6502.console.conditions import constant, finished
from nes6502.console.stepper import Stepper
from nes6502.core.kinds import EXECUTE, READ, WRITE
from nes6502.debug import Debugger
from nes6502.lab import search
from nes6502.machine import Machine
from nes6502.program.game import Game
from nes6502.program.regions import region_named
from romkit.ines import Rom
from romkit.opcodes import OPCODES, Access
from romkit.patches import genie

pytestmark = [
    pytest.mark.filterwarnings("ignore::nes6502.NotModelledWarning"),
    pytest.mark.usefixtures("own_cache"),
]

LDA_IMMEDIATE = 0xA9
ALWAYS = finished(constant(1))
PLAIN = [each for each in OPCODES if each.official and each.access is not Access.CONTROL]
ADDRESSES = [
    *(0x0010, 0x01F0, 0x0345, 0x0345, 0x0700, 0x07F0, 0x0810, 0x1FF0, 0x5FF0, 0x6010, 0x7FF0),
    *(0x2000, 0x2002, 0x2004, 0x2007, 0x3FF0, 0x4003, 0x4010, 0x4014, 0x4015, 0x4016),
    *(0x8000, 0x9FF0, 0xC123, 0xFFF0),
]


def instruction(random, opcode):
    """A branch leads over an INC, or to itself and so nowhere."""
    if opcode.access is Access.BRANCH:
        return bytes([opcode.code, random.choice([0, 2, 2]), 0xE6, 0x11])
    operand = random.choice(ADDRESSES) if opcode.size == 3 else random.getrandbits(8)
    return bytes([opcode.code, operand & 0xFF, operand >> 8])[: opcode.size]


def bytes_line(data):
    return "db " + ", ".join(map(str, data))


def test_every_opcode():
    random = Random(0)
    pieces = [bytes_line(instruction(random, each)) for each in PLAIN * 3]
    pieces += ["jsr $0600", "jmp $5000", "jmp ($02FF)", "jmp ($2002)", "rts", "rti", "brk", "lax 1"]
    source = "\n".join(f"Try{at}: jmp +\n+ {text}\njmp End" for at, text in enumerate(pieces))
    machine = on_console(f"{source}\nEnd: inc $12\njmp End", prg_ram_size=0x2000)

    def try_each(check):
        for at in range(len(pieces)):
            machine.mem[0] = random.randbytes(0x400)
            regs = machine.regs
            regs.a, regs.x, regs.y, regs.s, regs.p = random.randbytes(5)
            regs.pc = machine.symbols[f"Try{at}"]
            machine.schedule_irq(machine.cycles + 5, machine.cycles + random.choice([6, 6, 60]))
            check()

    def run():
        with contextlib.suppress(nes6502.JamError):
            machine.run(150)

    translate(machine, lambda: try_each(run))
    assert share_untranslated(machine, lambda: try_each(run)) < 0.5
    for _ in range(4):
        try_each(lambda: assert_all_ways_agree(machine, 150, random, on_the_bus))


def switching_program(random):
    """Each 8 KiB has it at each of its addresses, with its own number among the operands."""
    lines = ["Start: ldx #$FF", "txs", "cli"]
    for _ in range(16):
        lines += [f"lda #{value}\nsta {port}" for port, value in some_writes(random)]
        lines += [
            "lda #NUMBER",
            "adc $20",
            "sta $20",
            f"jsr (Visit & $1FFF) + {random.randrange(4, 8) << 13}",
        ]
    lines += [
        "inc $21",
        "lda $21",
        "and #3",
        "bne +",
        "lda $22",
        "- cmp $22",
        "beq -",
        "+ jmp Start",
    ]
    lines += ["Visit: ldy #NUMBER", "- adc $7FF8,y", "sta $6FF8,y", "dey", "bpl -", "rts"]
    lines += ["Nmi: inc $22", "pha", "lda #2", "sta $4014", "pla", "rti"]
    lines += ["Irq: sta $23", "pla", "ora #4", "pha", "lda $23", "rti"]
    text = "\n".join(["org $E020", *lines, "org $FFFA", "dw Nmi, Start, Irq"])
    banks = [bytes(0x20) + romkit.assemble(text, defines={"NUMBER": at}).data for at in (3, 9)]
    return b"".join(random.choices(banks, k=16))


PROGRAM = switching_program(Random(0))


@pytest.mark.parametrize("name", HEADERS)
def test_banks_that_move_under_running_code(name):
    random = Random(name)
    rom = Rom(PROGRAM, bytes(0x2000), **HEADERS[name])
    machine = Machine(Game("moving", rom=rom, given_region=region_named(random.choice(REGIONS))))
    machine.mem[0x4017], machine.mem[0x2001], machine.mem[0x2000] = 0x40, 0x1E, 0x88
    start = machine.save()

    def run():
        machine.restore(start)
        with contextlib.suppress(nes6502.JamError):
            machine.run_frames(4)

    translate(machine, run)
    assert any(machine.console._nes.translations)
    machine.restore(start)
    for _ in range(3):
        assert_all_ways_agree(machine, 40_000, random, on_the_bus)


def running_code(machine):
    logs = []
    with machine.console.logging(steps=logs.append), contextlib.suppress(nes6502.JamError):
        machine.run_frames(2)
    return sorted({pc for log in logs for pc in log["pc"].tolist() if pc >= 0x8000})


def go_through_an_ordeal(open_machine, turns):
    """Two machines get the same treatment, and only one of them ever leaves the bus."""
    random, (quick, slow) = Random(0), (open_machine(), open_machine())
    buttons = ["", "A", "Right", "Right+A", "Left+B"]

    def play():
        with contextlib.suppress(nes6502.JamError):
            for _ in range(20):
                quick.run_frames(10, random.choice(buttons))

    with contextlib.suppress(nes6502.JamError):
        cartridges._hold_each(quick.run_frames, cartridges._WAY_IN)
    saved = [quick.save()]
    translate(quick, play)
    running = running_code(quick) or [0x8000]

    def treat(machine, chance):
        pc, ram, byte = chance.choice(running), chance.randrange(0x400), chance.randrange(256)
        frames, hold = chance.randint(1, 3), chance.choice(buttons)
        match chance.randrange(9):
            case 0:
                machine.restore(chance.choice(saved))
            case 1:
                machine.mem[pc + chance.randrange(2)] = byte
            case 2:
                machine.freeze(ram, byte)
            case 3:
                return machine.run_until(f"[{ram}] != {machine.mem[ram]}", frames, hold)
            case 4:
                return machine.call(pc, max_cycles=3000)
            case 5:
                kind, place = chance.choice([(EXECUTE, pc), (READ, ram), (WRITE, ram)])
                with machine.console.guarded(ALWAYS, [(kind, range(place, place + 1))], ()):
                    return machine.console.run(machine.cycles + 60_000)
            case 6:
                machine.console.memory.mark_all_unwritten(range(0))
                machine.run_frames(frames, hold)
                return machine.console.memory.unwritten
        return machine.run(chance.randrange(1, 30_000 * frames), hold)

    for machine in (quick, slow):
        machine.restore(saved[0])
    for turn in range(turns):
        outcomes = []
        for machine, sink in ((quick, None), (slow, len)):
            with machine.console.logging(bus=sink):
                try:
                    outcomes.append(treat(machine, Random(turn)))
                except nes6502.Error as error:
                    outcomes.append(type(error))
            machine.console.memory.frozen, machine.console.memory.unwritten = frozenset(), b""
        assert quick.save() == slow.save() and outcomes[0] == outcomes[1], turn
        if quick.console.cpu.is_jammed or turn % 8 == 7:
            for machine in (quick, slow):
                machine.restore(saved[0])
        else:
            saved.append(quick.save())
        quick.console.translations._take_stock()  # as it does by itself from time to time
    quick.restore(saved[0])
    play()
    quick.console.translations._take_stock()
    quick.restore(saved[0])
    return share_untranslated(quick, play)


@pytest.fixture
def crowd(tmp_path):
    return cartridges._build("crowd", tmp_path / "crowd.nes", 0)


def test_pokes_traps_calls_and_rewinds(crowd):
    assert go_through_an_ordeal(lambda: nes6502.load(crowd), 400) < 0.1


def test_a_game_genie_s_codes_are_obeyed():
    machine = on_console("- inc $11\ninc $11\nlda #1\nsta $10\njmp -")
    translate(machine, machine.run_frames)
    codes = [genie_codes.code(0xE005, 7)]
    cheating = Machine(replace(machine.game, genie_codes=tuple(map(genie.decode, codes))))
    translate(cheating, cheating.run_frames)
    assert_all_ways_agree(cheating, 9000, Random(0), on_the_bus)
    assert (machine.mem[0x10], cheating.mem[0x10]) == (1, 7)


def test_real_games():
    shares = []
    for rom in cartridges.roms_in(outside("NES_GAMES", "any games, as .nes files")):
        shares.append(go_through_an_ordeal(partial(nes6502.load, rom), 300))
        (machine := nes6502.load(rom)).run_frames(300)
        loads = [pc for pc in running_code(machine) if machine.mem[pc] == LDA_IMMEDIATE]
        codes = [genie_codes.code(pc + 1, machine.mem[pc + 1] ^ 1) for pc in loads[-1:]]
        go_through_an_ordeal(partial(nes6502.load, rom, patches=codes), 30)
    assert min(shares) < 0.1


def test_the_debugger_stops_and_goes_back_in_translated_code():
    machine = on_console("- inc $10\nbne -\nCarry: inc $11\njmp -")
    translate(machine, machine.run_frames)
    debugger = Debugger(machine)
    translate(debugger.machine, lambda: debugger.run_frames(1))
    debugger.add_breakpoint("execute", "Carry")
    assert debugger.run_frames(1).breakpoint and debugger.machine.mem[0x10] == 0
    debugger.step_back()
    assert debugger.machine.regs.pc == machine.symbols["Carry"] - 2


def test_a_copy_of_a_debugger_s_machine_is_translated_and_knows_what_is_unwritten(tmp_path):
    rom, _ = cartridge("- inc $10\nbne -\ninc $11\nldx $11\nsta $0300,x\njmp -")
    (path := tmp_path / "game.nes").write_bytes(rom.to_bytes())
    machine = Debugger(path).machine
    quick, slow = machine.fork(), machine.fork()
    start = quick.snapshot()
    translate(quick, lambda: quick.run_frames(3))
    quick.go_to(start)
    assert share_untranslated(quick, quick.run_frames) < 0.1
    slow.run_frames(1)
    assert quick.snapshot() == slow.snapshot() and start.unwritten != quick.snapshot().unwritten


FLASHING = f"""
Loop:   lda #0
        sta $C000
        jsr $8000
        eor $8001       ; what the routine has loaded, against its operand
        ora $12
        sta $12
        lda $13
        bne Loop        ; it listens for A only at first
        inc $11
        bne +
        inc $13
+       lda #1
        sta $4016
        lda $4016
        lsr
        bcc Loop
        {flashing.program(0, 0x8001, 0x0F)}
        jmp Loop
"""


def on_flash(source):
    rom, _ = cartridge(source, mapper=30, battery=True, prg_kib=64, chr_kib=0)
    routine = bytes.fromhex("A9FF 8510 60")
    machine = Machine(Game("flashing", rom=replace(rom, prg=routine + rom.prg[len(routine) :])))
    start = machine.save()
    translate(machine, machine.run_frames)
    machine.restore(start)
    return machine


def test_code_that_the_game_flashes_over_and_a_rewind_brings_back():
    machine = on_flash(FLASHING)
    before = machine.save()
    machine.run_frames(1, "A")
    after = machine.save()
    for state, expected in ((after, 0x0F), (before, 0xFF)) * 2:
        machine.restore(state)
        translate(machine, machine.run_frames)
        assert (machine.mem[0x10], machine.mem[0x12]) == (expected, 0)


def test_flash_that_answers_in_place_of_the_running_code():
    machine = on_flash(f"- ldy $14\n{flashing.command('y')}inc $11\njmp -")
    machine.run(100)
    machine.mem[0x11], machine.mem[0x14] = 0, 0x90  # the command to identify itself
    assert_all_ways_agree(machine, 900, Random(0), on_the_bus)
    assert machine.mem[0x11] <= 1


def test_a_search_that_unpacks_flashed_code(monkeypatch):
    machine = on_flash(FLASHING)
    run = Stepper.run

    def run_with_translations(stepper, batch):
        stepper._console.translations.start_noting()
        stepper._console.translations._take_stock()
        return run(stepper, batch)

    monkeypatch.setattr(Stepper, "run", run_with_translations)
    found = search(machine, inputs="none,A", until="[$12] != 0", frames=5, workers=1)
    assert found.exhaustive and not found.found
