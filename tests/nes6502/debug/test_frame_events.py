"""A frame's events, and the profile of a run."""

from programs import on_console

from nes6502.debug import Debugger


def test_each_event_is_where_the_beam_was():
    debugger = Debugger("roulette")
    debugger.run_frames(3)
    events = debugger.events()
    assert events[0].kind == "nmi" and events[0].scanline == 241
    assert sum(event.kind == "irq" for event in events) >= 3
    for event in events:
        debugger.seek(cycle=event.moment)
        machine = debugger.machine
        later = (event.scanline - machine.scanline) * 341 + event.dot - machine.dot
        assert machine.regs.pc == event.pc and (0 <= later <= 15 or event.address == 0x2004)
    assert debugger.events() == events  # the whole frame, from within it


def test_sprite_zero_and_dma():
    machine = on_console(
        "lda #$80\nsta $2000\nlda #$1E\nsta $2001\n- jmp -", nmi="lda #2\nsta $4014\nrti"
    )
    machine.chr[0] = [0xFF] * 8
    machine.mem[0x200] = [99, 0, 0, 40] + [0xFF] * 252
    debugger = Debugger(machine)
    debugger.run_frames(4)
    *_, start, end, hit = debugger.events()
    assert (start.address, end.address, end.scanline) == (0x4014, 0x2004, 245)
    assert hit[:3] == ("sprite-zero", 100, 41)


def test_a_run_s_profile_has_each_routine_s_worst_frame():
    debugger = Debugger("doki")
    start = debugger.frame
    debugger.run_frames(9)
    (routine,) = (
        each for each in debugger.profile_run(start).routines if each.name == "ProcessSlots"
    )
    assert (routine.calls, routine.worst_cycles, routine.worst_frame) == (9, 124, start + 3)
    assert routine.total_cycles == 7 * 67 + 124 + 109 and debugger.frame == start + 9
