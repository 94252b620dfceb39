"""The vertical-blank clock to the dot, and what the video ports give back."""

import pytest
from cycles import execute, handler_entered, pushed, read, wait_until, write
from programs import on_console, write_video

FRAME = 341 * 262
SET, CLEAR, SKIP = 341 * 241 + 1, 341 * 261 + 1, 341 * 261 + 338
SECOND = 1_789_773
NOPS = "nop\n" * 8


def cycle_of(event, dots_late):
    """A cycle whose access falls this many dots after the event, in one of three frames."""
    dots = (event + dots_late + frame * FRAME for frame in range(3))
    return next(dot // 3 for dot in dots if dot % 3 == 1)


def with_nmi_enabled_before(cycle):
    machine = on_console()
    write(machine, 0x2000, 0x80, on=cycle - 100)
    return machine


def nmi_follows(machine):
    execute(machine, NOPS)
    return handler_entered(machine) == "Nmi"


@pytest.mark.parametrize(
    ("dots_late", "first", "second", "nmi"),
    [
        (-3, 0, 1, True),
        (-2, 0, 1, True),
        (-1, 0, 0, False),
        (0, 1, 0, False),
        (1, 1, 0, False),
        (2, 1, 0, True),
        (3, 1, 0, True),
    ],
)
def test_reading_the_flag_as_it_is_set(dots_late, first, second, nmi):
    cycle = cycle_of(SET, dots_late)
    machine = with_nmi_enabled_before(cycle)
    assert read(machine, 0x2002, on=cycle) >> 7 == first
    assert nmi_follows(machine) == nmi
    assert read(machine, 0x2002) >> 7 == second


@pytest.mark.parametrize("dots_late", range(-3, 3))
def test_the_flag_clears_after_twenty_lines(dots_late):
    assert read(on_console(), 0x2002, on=cycle_of(CLEAR, dots_late)) >> 7 == (dots_late < 0)


@pytest.mark.parametrize("dots_late", range(-4, 2))
def test_enabling_nmi_as_the_flag_clears(dots_late):
    machine = on_console()
    write(machine, 0x2000, 0x80, on=cycle_of(CLEAR, dots_late))
    assert nmi_follows(machine) == (dots_late < -1)


@pytest.mark.parametrize("dots_late", range(-2, 5))
def test_disabling_nmi_as_the_flag_is_set(dots_late):
    cycle = cycle_of(SET, dots_late)
    machine = with_nmi_enabled_before(cycle)
    write(machine, 0x2000, 0, on=cycle)
    assert nmi_follows(machine) == (dots_late >= 2)


@pytest.mark.parametrize(("dots_late", "nops"), [(-3, 2), (-2, 2), (-1, 1), (1, 1), (4, 1)])
def test_which_instruction_nmi_follows(dots_late, nops):
    cycle = cycle_of(SET, dots_late)
    machine = with_nmi_enabled_before(cycle)
    execute(machine, NOPS, at=cycle)
    assert (handler_entered(machine), pushed(machine)[1]) == ("Nmi", nops)


def test_each_enabling_in_vertical_blank_gives_one_nmi_after_the_next_instruction():
    machine = on_console()
    write(machine, 0x2000, 0x80, on=SET // 3 + 100)
    assert (nmi_follows(machine), pushed(machine)[1]) == (True, 1)
    for value, nmi in ((0x80, False), (0, False), (0x80, True)):
        write(machine, 0x3FF8, value)
        assert nmi_follows(machine) == nmi


def first_cycle_of_flag(machine, about):
    wait_until(machine, about - 100)
    start = machine.save()
    for cycle in range(about - 10, about + 10):
        machine.restore(start)
        if read(machine, 0x2002, on=cycle) & 0x80:
            return cycle
    return None


@pytest.mark.parametrize(("mask", "skipped"), [(0, 0), (0x08, 6), (0x10, 6), (0xE7, 0)])
def test_every_other_frame_is_a_dot_short_while_rendering(mask, skipped):
    machine = on_console()
    write(machine, 0x2001, mask)
    cycle = (SET + 12 * FRAME - skipped) // 3
    assert first_cycle_of_flag(machine, cycle) == cycle


@pytest.mark.parametrize(("dots_late", "skipped"), [(-2, 1), (-1, 1), (0, 0), (1, 0)])
def test_the_dot_that_decides_on_a_short_frame(dots_late, skipped):
    odd = next(frame for frame in (1, 3, 5) if (SKIP + frame * FRAME + dots_late) % 3 == 1)
    machine = on_console()
    write(machine, 0x2001, 0x08, on=(SKIP + odd * FRAME + dots_late) // 3)
    write(machine, 0x2001, 0, on=machine.cycles + 100)
    # In this frame one dot moves the flag to another cycle.
    dot = next(dot for dot in range(SET + 7 * FRAME, 11 * FRAME, FRAME) if dot % 3 == 2)
    assert first_cycle_of_flag(machine, dot // 3) == dot // 3 + 1 - skipped


def with_video(address, values):
    machine = on_console()
    write_video(machine, address, values)
    write_video(machine, address, [])
    return machine


def test_reads_come_through_a_buffer_that_writes_leave_alone():
    machine = with_video(0x2100, [11, 22, 33, 44, 55])
    assert [read(machine, 0x2007) for _ in range(3)] == [0, 11, 22]
    write(machine, 0x2007, 99)
    assert [read(machine, 0x2007) for _ in range(2)] == [33, 55]


def test_the_palette_answers_at_once_and_buffers_the_nametable_beneath():
    machine = with_video(0x2F01, [0x77])
    write_video(machine, 0x3F01, [0x2A])
    write_video(machine, 0x3F01, [])
    write(machine, 0x2002, 0xC0)
    assert read(machine, 0x2007) == 0xC0 | 0x2A
    write_video(machine, 0x2000, [])
    assert read(machine, 0x2007) == 0x77
    write(machine, 0x2001, 1)
    write_video(machine, 0x3F01, [])
    assert read(machine, 0x2007) == 0x20


def test_reading_the_status_resets_the_address_latch():
    machine = with_video(0x2123, [7])
    write(machine, 0x2006, 0x3F)
    read(machine, 0x2002)
    write_video(machine, 0x2123, [])
    assert [read(machine, 0x2007) for _ in range(2)] == [0, 7]


@pytest.mark.parametrize("port", [0x2000, 0x2001, 0x2003, 0x2005, 0x2006])
def test_open_bus_holds_the_last_write_and_fades_though_it_is_read(port):
    machine = on_console()
    write(machine, 0x2002, 0xB5)
    assert read(machine, port, on=SECOND // 2) == 0xB5
    assert read(machine, port, on=SECOND) == 0


def test_the_status_refreshes_only_its_own_bits():
    machine = on_console()
    write(machine, 0x2002, 0xFF)
    assert read(machine, 0x2002, on=(SET + 30 * FRAME) // 3 + 50) == 0x9F
    assert read(machine, 0x2000, on=SECOND) == 0x80


def test_sprite_attributes_have_no_bits_2_to_4():
    machine = on_console()
    execute(machine, "lda #$FF\n" + "sta $2004\n" * 4)
    for address, value in enumerate((0xFF, 0xFF, 0xE3, 0xFF)):
        write(machine, 0x2003, address)
        assert (read(machine, 0x2004), read(machine, 0x2004)) == (value, value)


def test_code_runs_from_the_video_ports():
    machine = on_console()
    write(machine, 0x2002, 0x60)
    execute(machine, "jsr $2001")
    # The RTS comes from open bus, and its dummy read reaches the status port.
    assert machine.step()[:2] == [(0x2001, 0x60, "read"), (0x2002, 0, "read")]
    assert (machine.regs.pc, machine.mem[0x2000]) == (0x0303, 0)


def test_code_runs_from_open_bus():
    machine = on_console()
    execute(machine, "jmp $4018")
    assert machine.step()[0] == (0x4018, 0x40, "read")
    assert machine.regs.s == 0  # $40 is RTI


@pytest.mark.parametrize(
    ("source", "cleared"),
    [
        ("ldx #$22\nlda $3FE0,x", True),
        ("ldx #$22\nlda $1FE0,x", True),
        ("ldx #$21\nlda $3FE0,x", False),
        ("ldx #2\nsta $2000,x", True),
        ("sta $2002", False),
    ],
)
def test_dummy_reads_reach_the_status(source, cleared):
    machine = on_console()
    execute(machine, source, at=SET // 3 + 100)
    assert read(machine, 0x2002) >> 7 == (not cleared)


def test_dummy_writes_reach_sprite_memory():
    machine = on_console()
    execute(machine, "lda #5\nsta $2004\nlda #0\nsta $2003\ninc $2004")
    for address, value in enumerate((5, 6)):
        write(machine, 0x2003, address)
        assert read(machine, 0x2004) == value
