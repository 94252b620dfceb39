"""When the console takes an interrupt, and what the reset button does."""

import pytest
from cycles import execute, handler_entered, pushed, read, wait_until, write
from programs import on_console

NOPS = "nop\n" * 6
START = 101


def with_irq_from(cycle, end=None):
    machine = on_console()
    wait_until(machine, START)
    machine.schedule_irq(START + cycle, end and START + end)
    machine.regs.p = 0x20
    return machine


def interrupted_at(machine, source, at=None):
    execute(machine, source, at)
    return pushed(machine)[1] if handler_entered(machine) else None


@pytest.mark.parametrize(
    ("source", "offset", "disabled"),
    [
        ("cli\nnop\nnop", 2, 0),
        ("cli\nsei\nnop", 2, 4),
        ("lda #0\npha\nplp\nnop\nnop", 5, 0),
        ("lda #3\npha\nlda #10\npha\nlda #0\npha\nrti\nnop", 10, 0),
    ],
)
def test_cli_sei_and_plp_act_late_and_rti_at_once(source, offset, disabled):
    machine = with_irq_from(0)
    machine.regs.p = 0x24
    assert interrupted_at(machine, source) == offset
    assert pushed(machine)[0] & 0x14 == disabled


@pytest.mark.parametrize(
    ("source", "offsets"),
    [
        ("lda $00", [2, 2, 3, 3]),
        ("bcs +\n+", [2, 3, 3, 4]),
        ("bcc +\n+", [2, 3, 3, 3]),
    ],
)
def test_a_taken_branch_delays_an_irq(source, offsets):
    seen = [interrupted_at(with_irq_from(cycle), f"{source}\n{NOPS}") for cycle in range(4)]
    assert seen == offsets


def test_an_irq_that_ends_before_it_is_polled_is_lost():
    assert interrupted_at(with_irq_from(0, 2), f"lda $0400\n{NOPS}") is None


@pytest.mark.parametrize("cycle", range(7))
@pytest.mark.parametrize(("source", "entry", "flag"), [("brk", 0, 0x10), (NOPS, 2, 0)])
def test_nmi_takes_over_the_vector_of_brk_and_irq(source, entry, flag, cycle):
    machine = with_irq_from(0)
    machine.schedule_nmi(START + entry + cycle)
    execute(machine, source)
    assert handler_entered(machine) == ("Nmi" if cycle <= 3 else "Irq")
    assert pushed(machine)[0] & 0x10 == flag
    if cycle > 3:
        assert machine.step()[0][0] == machine.symbols["Irq"]
        machine.step()
        assert handler_entered(machine) == "Nmi"


@pytest.mark.parametrize(("cycle", "offset"), [(2, 3), (3, 4), (300, 4), (517, 4), (518, 5)])
def test_an_irq_during_sprite_dma_waits_for_the_next_instruction(cycle, offset):
    machine = with_irq_from(cycle)
    assert interrupted_at(machine, f"sta $4014\n{NOPS}") == offset


@pytest.mark.parametrize(("start", "nops"), [(29828, 3), (29829, 2), (29830, 2), (29831, 1)])
def test_the_frame_counter_interrupts(start, nops):
    machine = on_console()
    write(machine, 0x4017, 0, on=START)
    machine.regs.p = 0x20
    assert interrupted_at(machine, NOPS, at=START + start) == nops


def test_the_dmc_interrupts_once_it_has_its_last_byte():
    machine = on_console()
    machine.mem[0x4010] = 0x80
    machine.regs.p = 0x20
    write(machine, 0x4015, 0x10, on=START)
    assert interrupted_at(machine, NOPS) == 2


def test_reset_takes_seven_cycles_and_writes_nothing():
    machine = on_console()
    execute(machine, "lda #1\nldx #2\nldy #3\nsta $6000\nsec\nsed\ncli")
    cycles, ram = machine.cycles, machine.mem.read(0, 0x800)
    machine.reset()
    assert repr(machine.regs) == "PC:E000 A:01 X:02 Y:03 P:2D SP:FA"
    assert (machine.cycles, machine.mem.read(0, 0x800), machine.mem[0x6000]) == (cycles + 7, ram, 1)


@pytest.mark.parametrize(("mode", "flag"), [(0, 0x40), (0x80, 0)])
def test_reset_silences_the_chips_and_restarts_the_frame_counter(mode, flag):
    machine = on_console(nmi="inc $10\nrti")
    write(machine, 0x4017, mode, on=40_000)
    execute(machine, "lda #$0F\nsta $4015\nsta $4003\nlda #$80\nsta $2000")
    assert machine.mem[0x4015] & 0x5F == 0x41
    machine.reset()
    start = machine.cycles
    assert read(machine, 0x4015, on=start + 29_810) == 0
    assert read(machine, 0x4015, on=start + 29_830) == flag
    assert machine.mem[0x10] == 0
