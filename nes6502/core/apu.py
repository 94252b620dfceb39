"""The APU's timers: the frame counter, lengths, pulse envelopes and sweeps, and the DMC.

No samples are made here. The counters catch up when a port is touched or an event is due.
"""

import numpy as np

from nes6502.core.chips import Channel, Dmc
from nes6502.core.jit import inline, jit
from nes6502.core.record import Nes
from nes6502.core.timing import NEVER

# The frame counter's six steps in each mode, as cycles since the step before.
_STEP_CYCLES = np.array([[7457, 7456, 7458, 7457, 1, 1], [7457, 7456, 7458, 7458, 7452, 1]])
# Which of the steps clock the envelopes, and which the lengths and sweeps too: a bit each.
_QUARTER_FRAME_STEPS = 0b010111
_HALF_FRAME_STEPS = 0b010010
_FIRST_IRQ_STEP = 3  # the four-step mode sets its IRQ flag on three cycles running

_LENGTHS = np.array([
    10, 254, 20, 2, 40, 4, 80, 6, 160, 8, 60, 10, 14, 12, 26, 14,
    12, 16, 24, 18, 48, 20, 96, 22, 192, 24, 72, 26, 16, 28, 32, 30,
])  # fmt: skip
_DMC_PERIODS = np.array([
    428, 380, 340, 320, 286, 254, 226, 214, 190, 160, 142, 128, 106, 84, 72, 54,
])  # fmt: skip
_TRIANGLE = 2
_DMC_LOOP, _DMC_IRQ_ENABLED = 0x40, 0x80

# An APU cycle is two of the CPU's: a get cycle, on which DMA reads, and a put, on which it writes.
GET_CYCLE = 0


@inline
def _clock_pulse(pulse: Channel, index: int, half_frame: bool) -> None:
    if pulse.envelope_start:
        pulse.envelope_start, pulse.envelope, pulse.envelope_divider = 0, 15, pulse.control & 15
    elif pulse.envelope_divider:
        pulse.envelope_divider -= 1
    else:
        pulse.envelope_divider = pulse.control & 15
        if pulse.envelope or pulse.length_halted:
            pulse.envelope = (pulse.envelope - 1) & 15
    if not half_frame:
        return
    change = pulse.period >> (pulse.sweep & 7)
    # The first channel subtracts one more than the second.
    target = pulse.period - change - 1 + index if pulse.sweep & 8 else pulse.period + change
    sweeping = pulse.sweep & 0x80 and pulse.sweep & 7
    if sweeping and pulse.sweep_divider == 0 and pulse.period >= 8 and target < 0x800:
        pulse.period = target
    if pulse.sweep_divider == 0 or pulse.sweep_reload:
        pulse.sweep_divider, pulse.sweep_reload = (pulse.sweep >> 4) & 7, 0
    else:
        pulse.sweep_divider -= 1


@jit
def _clock_channels(nes: Nes, half_frame: bool) -> None:
    for index in range(4):
        channel = nes.apu.channels[index]
        if index < _TRIANGLE and (channel.length or channel.sweep & 0x80):
            _clock_pulse(channel, index, half_frame)
        if half_frame and channel.length and not channel.length_halted:
            channel.length -= 1


@jit
def catch_up(nes: Nes) -> None:
    """Clocks the frame counter and the DMC's timer up to this cycle."""
    apu, dmc, now = nes.apu, nes.dmc, nes.regs.cycles
    while min(apu.step_at, apu.restart_at) <= now:
        if apu.restart_at <= apu.step_at:
            apu.five_step = apu.restart_five_step
            apu.step, apu.step_at = 0, apu.restart_at + _STEP_CYCLES[0, 0]
            apu.restart_at = NEVER
            quarter = half = apu.five_step
        else:
            quarter, half = (
                (_QUARTER_FRAME_STEPS >> apu.step) & 1,
                (_HALF_FRAME_STEPS >> apu.step) & 1,
            )
            if apu.step >= _FIRST_IRQ_STEP and not apu.five_step and not apu.irq_inhibited:
                apu.frame_irq = 1
            apu.step = (apu.step + 1) % 6
            apu.step_at += _STEP_CYCLES[apu.five_step & 1, apu.step]
        if quarter:
            _clock_channels(nes, half != 0)
    if dmc.clock_at <= now:
        # Only the output unit's bit count matters here: each time it runs out, the buffer empties.
        period = _DMC_PERIODS[dmc.control & 15]
        clocks = (now - dmc.clock_at) // period + 1
        if clocks >= dmc.bits_remaining:
            dmc.buffer_full = 0
        dmc.bits_remaining = ((dmc.bits_remaining - clocks - 1) & 7) + 1
        dmc.clock_at += clocks * period
    if dmc.stop_at <= now:
        dmc.bytes_remaining, dmc.stop_at = 0, NEVER
    nes.lines.dmc_dma = (
        dmc.bytes_remaining != 0 and dmc.buffer_full == 0 and dmc.first_fetch_at <= now
    )


@inline
def next_event_at(nes: Nes) -> int:
    """The earliest cycle on which the chip may pull IRQ low or want a sample."""
    apu, dmc = nes.apu, nes.dmc
    cycle = NEVER
    if not apu.irq_inhibited and not apu.frame_irq:
        cycle = apu.restart_at if apu.five_step else min(apu.restart_at, apu.step_at)
    if dmc.bytes_remaining and dmc.buffer_full:
        cycle = min(cycle, dmc.clock_at + (dmc.bits_remaining - 1) * _DMC_PERIODS[dmc.control & 15])
    elif dmc.bytes_remaining and not nes.lines.dmc_dma:
        cycle = min(cycle, dmc.first_fetch_at)
    return min(cycle, dmc.stop_at)


@inline
def _start_sample(dmc: Dmc) -> None:
    dmc.next_address, dmc.bytes_remaining = (
        0xC000 + dmc.sample_address * 64,
        dmc.sample_length * 16 + 1,
    )


@jit
def sample_fetched(nes: Nes) -> None:
    """DMA has filled the sample buffer."""
    dmc = nes.dmc
    catch_up(nes)
    dmc.buffer_full = 1
    nes.lines.dmc_dma = nes.lines.next_event_at = 0
    if dmc.bytes_remaining == 0:  # it was stopped too late to call off the fetch
        return
    dmc.next_address = ((dmc.next_address + 1) & 0xFFFF) | 0x8000
    dmc.bytes_remaining -= 1
    if dmc.bytes_remaining == 0 and dmc.control & _DMC_LOOP:
        _start_sample(dmc)
    elif dmc.bytes_remaining == 0:
        dmc.irq |= (dmc.control & _DMC_IRQ_ENABLED) != 0
        if dmc.bits_remaining == 1 and dmc.clock_at == nes.regs.cycles + 2:
            # The buffer empties before the end has taken effect, which starts a fetch in vain.
            dmc.bytes_remaining, dmc.stop_at = 1, dmc.clock_at + 1


@jit
def read_status(nes: Nes) -> int:
    catch_up(nes)
    apu, dmc, now = nes.apu, nes.dmc, nes.regs.cycles
    # The flag shows for its first two cycles even when inhibited, and clears as a put cycle ends.
    is_being_set = apu.step > _FIRST_IRQ_STEP and not apu.five_step
    frame_irq = apu.frame_irq | is_being_set | (now == nes.job.frame_irq_lingers_at)
    if apu.frame_irq and (now & 1) == GET_CYCLE:
        nes.job.frame_irq_lingers_at = now + 1
    is_playing = dmc.bytes_remaining != 0 and dmc.stop_at == NEVER
    status = (is_playing << 4) | (frame_irq << 6) | (dmc.irq << 7)
    for index in range(4):
        status |= (apu.channels[index].length != 0) << index
    apu.frame_irq = nes.lines.next_event_at = 0
    return status


@inline
def _write_channel(channel: Channel, register: int, value: int) -> None:
    if (register & 3) == 0:
        channel.control = value
        channel.length_halted = (value >> (7 if (register >> 2) == _TRIANGLE else 5)) & 1
    elif (register & 3) == 1:
        channel.sweep, channel.sweep_reload = value, 1
    elif (register & 3) == 2:
        channel.period = (channel.period & 0x700) | value
    else:
        channel.period = (channel.period & 0xFF) | ((value & 7) << 8)
        channel.length = _LENGTHS[(value >> 3) & 31] * channel.enabled
        channel.envelope_start = 1


@jit
def write_register(nes: Nes, register: int, value: int) -> None:
    """A write to $4000 + `register`."""
    apu, dmc, now = nes.apu, nes.dmc, nes.regs.cycles
    catch_up(nes)
    if register < 0x10:
        channel = apu.channels[(register >> 2) & 3]
        length, counting = channel.length, channel.length != 0 and channel.length_halted == 0
        _write_channel(channel, register, value)
        if apu.step_at == now + 1 < apu.restart_at and (_HALF_FRAME_STEPS >> apu.step) & 1:
            # The half-frame clock that is due on the next cycle really comes before this write:
            # it sees the old halt flag, and a counter that it clocks ignores a reload. One is
            # added for that clock to take away.
            length = length - 1 if counting else channel.length
            channel.length = length + (length != 0 and channel.length_halted == 0)
        return
    nes.lines.next_event_at = 0
    on_get_cycle = (now & 1) == GET_CYCLE
    if register == 0x10:
        dmc.control = value
        dmc.irq &= value >> 7
    elif register == 0x12:
        dmc.sample_address = value
    elif register == 0x13:
        dmc.sample_length = value
    elif register == 0x15:
        for index in range(4):
            channel = apu.channels[index]
            channel.enabled = (value >> index) & 1
            channel.length *= channel.enabled
        dmc.irq = 0
        if not value & 0x10:
            if dmc.bytes_remaining:
                dmc.stop_at = min(dmc.stop_at, now + 2 + on_get_cycle)
        elif dmc.bytes_remaining == 0 or dmc.stop_at != NEVER:
            _start_sample(dmc)
            dmc.first_fetch_at, dmc.stop_at = now + 2 + on_get_cycle, NEVER
    elif register == 0x17:
        apu.restart_five_step, apu.irq_inhibited = value >> 7, (value >> 6) & 1
        apu.frame_irq &= 1 - apu.irq_inhibited
        apu.restart_at = now + 3 + on_get_cycle
