"""What a sample's fetch does to the instruction that it halts, and other races of one cycle."""

import pytest
from cycles import execute, read, wait_until, write
from programs import on_console
from record import record_of

GET, PUT = 1000, 1001  # cycles
SHX = "db $9E, $00, $05"  # $0500,Y


def halted_in(source, cycle, address=0xC000, byte=0):
    """A sample's fetch from `address` halts the source on its cycle of this number."""
    machine = on_console()
    machine.mem[address], machine.regs.x = byte, 0xFF
    wait_until(machine, PUT - cycle)
    record = record_of(machine)
    record.dmc.next_address, record.dmc.bytes_remaining = address, 1
    record.dmc.first_fetch_at = record.lines.next_event_at = PUT - 1
    execute(machine, source)
    return machine


@pytest.mark.parametrize(("cycle", "stored"), [(2, 0x06), (3, 0xFF)])
def test_a_fetch_just_before_its_write_spares_an_sh_store_the_mask(cycle, stored):
    assert halted_in(SHX, cycle).mem[0x500] == stored


def test_a_fetch_drives_the_outer_bus_and_not_the_inner():
    assert halted_in("lda $4000", 3, byte=0x20).regs.a == 0x20
    assert halted_in("lda $4015", 3, byte=0x20).regs.a == 0


@pytest.mark.parametrize(("address", "value"), [(0xC014, 0xFF), (0xC016, 0xE0)])
def test_a_fetch_collides_with_a_pad_while_the_cpu_is_on_a_port(address, value):
    assert halted_in("lda $4000", 3, address, byte=0xFF).regs.a == value


def test_sprite_dma_does_not_reach_the_cpu_s_ports_from_elsewhere():
    machine = on_console()
    machine.run(cycles=30_000)
    write(machine, 0x4014, 0x40)
    assert read(machine, 0x4015) & 0x40


def about_to_fetch():
    """A machine with a sample playing, and the cycle on which its buffer next empties."""
    machine = on_console()
    execute(machine, "lda #$4F\nsta $4010\nlda #$10\nsta $4015")
    wait_until(machine, 3000)
    read(machine, 0x4015)
    dmc = record_of(machine).dmc
    return machine, dmc.clock_at + 54 * (dmc.bits_remaining - 1)


def stolen_after_a_write(machine, value, cycle):
    write(machine, 0x4015, value, on=cycle)
    return len(execute(machine, "nop\n" * 8)) - 16


@pytest.mark.parametrize(("early", "stolen"), [(4, 0), (3, 0), (2, 1), (1, 1), (0, 4), (-1, 3)])
def test_stopping_a_sample_as_it_is_fetched(early, stolen):
    machine, empties = about_to_fetch()
    assert stolen_after_a_write(machine, 0, empties - early) == stolen


@pytest.mark.parametrize(("early", "stolen"), [(9, 3), (7, 3 + 1)])
def test_a_sample_that_ends_as_its_buffer_empties_starts_a_fetch_in_vain(early, stolen):
    machine, empties = about_to_fetch()
    execute(machine, "lda #$0F\nsta $4010\nlda #0\nsta $4015")
    assert stolen_after_a_write(machine, 0x10, empties + 8 * 54 - early) == stolen


@pytest.mark.parametrize(("start", "is_strobed"), [(GET, True), (PUT, False)])
def test_a_strobe_of_one_cycle_is_seen_only_on_a_get_cycle(start, is_strobed):
    machine = on_console()
    execute(machine, "lda $4016\n" * 8)
    execute(machine, "dec $4016", at=start)
    assert read(machine, 0x4016) & 1 != is_strobed


@pytest.mark.parametrize(("start", "second_read"), [(30_000, 0), (30_001, 0x40)])
def test_the_frame_irq_flag_clears_as_a_put_cycle_ends(start, second_read):
    bus = execute(on_console(), "db $1F, $15, $40", at=start)  # SLO $4015,X reads twice
    assert [value & 0x40 for _, value, _ in bus[3:5]] == [0x40, second_read]


def test_an_inhibited_frame_irq_still_shows_for_two_cycles():
    def flag_after(cycles):
        machine = on_console()
        write(machine, 0x4017, 0x40, on=GET)
        return read(machine, 0x4015, on=GET + cycles) >> 6

    assert [flag_after(cycles) for cycles in range(29_831, 29_835)] == [0, 1, 1, 0]
