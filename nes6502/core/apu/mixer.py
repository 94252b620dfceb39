"""From the log to samples. The waves' phases live here, and are no part of the machine's state.

The console's output only ever steps from one level to another. Each step is added to the samples
around it as a band-limited one, so nothing above half the sample rate folds back.

NESdev: APU Mixer.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nes6502.core.apu.channels import BOARD, DMC, NOISE, PULSE_1, PULSE_2, TRIANGLE
from nes6502.core.jit import entry_point, inline, int64, jit, maker_of, record_at, vector_adder
from nes6502.core.record import Nes
from nes6502.core.structs import I32, array, struct

TAPS, PHASES = 32, 512  # the samples that a step touches, and its places between two of them
# Steps are summed as whole numbers, so that it makes no difference where a run is cut.
LEVEL_BITS, STEP_BITS = 15, 15
TIME_BITS, STRETCH_BITS = 32, 16

_DUTIES = np.array([0b01000000, 0b01100000, 0b01111000, 0b10011111])
_SHORTEST_TRIANGLE = 3  # cycles a step; a quicker one is far above hearing, and gives its mean
# The Disk System's channel against a pulse, both at their loudest. Consoles differ in this.
_BOARD_SCALE = 1.8 * 95.88 / (8128 / 15 + 100) / (63 * 32 * 30) * (1 << LEVEL_BITS)
_INAUDIBLE = 1e-12  # a filter that fades further meets slow, denormal numbers


@struct
class Voice:
    period: int  # these three are as in the log
    volume: int
    shape: int
    next_step_at: int  # in cycles from the start of the run
    step: int  # the sequencer's place or, for the noise, its shift register


@struct
class MixerState:
    samples_per_cycle: int  # with TIME_BITS after the point
    stretch: int  # with STRETCH_BITS; it makes notes longer or shorter, and keeps their pitch
    start: int  # how far past a sample the run starts, with TIME_BITS
    ended_at: int  # the cycle on which the last run did
    voices: Any = array(Voice, 8)
    levels: Any = array(int, 3)  # of the two output pins (the pulses, and the rest), and a board's
    # First-order filters: two high-pass ones, and a low-pass one for the board alone.
    poles: Any = array(float, 3)
    filtered: Any = array(float, 3)
    step_shapes: Any = array(I32, PHASES * TAPS)


@struct
class Sums:
    taps: Any = array(I32, TAPS)


_mixer_at, _nes_at = record_at(MixerState), record_at(Nes)
_add_step, _no_sums = vector_adder(TAPS), maker_of(Sums)


@inline
def _is_moving(voice: Voice, index: int) -> bool:
    return voice.volume != 0 and (index != TRIANGLE or voice.period >= _SHORTEST_TRIANGLE)


@inline
def _pulse(voice: Voice) -> int:
    return voice.volume * ((_DUTIES[voice.shape & 3] >> (7 - voice.step)) & 1)


@inline
def _level(mixer: MixerState, first: int) -> int:
    """Of the pin with this channel. The resistors behind each make it rise less and less."""
    voices = mixer.voices
    if first == PULSE_1:
        drive, most = (_pulse(voices[PULSE_1]) + _pulse(voices[PULSE_2])) * (1 / 8128), 95.88
    else:
        triangle, noise = voices[TRIANGLE], voices[NOISE]
        is_mean = triangle.volume and not _is_moving(triangle, TRIANGLE)
        drive = (7.5 if is_mean else abs(triangle.step - 15.5) - 0.5) * (1 / 8227)
        drive += noise.volume * (~noise.step & 1) * (1 / 12241)
        drive, most = drive + voices[DMC].volume * (1 / 22638), 159.79
    return int64(most * (1 << LEVEL_BITS) * drive / (1 + 100 * drive))


@inline
def _follow_level(mixer: MixerState, steps: Any, first: int, cycle: int) -> None:
    _step_to(mixer, steps, first >> 1, _level(mixer, first), cycle)


@inline
def _shape_at(time: int) -> int:
    """Where it starts in `step_shapes`."""
    return (((time & ((1 << TIME_BITS) - 1)) * PHASES) >> TIME_BITS) * TAPS


@inline
def _step_to(mixer: MixerState, steps: Any, pin: int, level: int, cycle: int) -> None:
    change = level - mixer.levels[pin]
    if change:
        mixer.levels[pin] = level
        time = mixer.start + cycle * mixer.samples_per_cycle
        _add_step(steps, time >> TIME_BITS, mixer.step_shapes, _shape_at(time), change)


@inline
def _skip(voice: Voice, index: int, until: int) -> None:
    """Passes over steps that cannot be heard. The noise's register waits, which nobody can tell."""
    if voice.next_step_at < until and not _is_moving(voice, index):
        count = (until - 1 - voice.next_step_at) // voice.period + 1
        voice.next_step_at += count * voice.period
        if index < TRIANGLE:
            voice.step = (voice.step + count) & 7
        elif index == TRIANGLE and voice.volume:
            voice.step = (voice.step + count) & 31


@inline
def _play_pulses(mixer: MixerState, steps: Any, until: int) -> None:
    one, other = mixer.voices[PULSE_1], mixer.voices[PULSE_2]
    while min(one.next_step_at, other.next_step_at) < until:
        cycle = min(one.next_step_at, other.next_step_at)
        pulse = one if one.next_step_at == cycle else other
        pulse.next_step_at, pulse.step = cycle + pulse.period, (pulse.step + 1) & 7
        _follow_level(mixer, steps, PULSE_1, cycle)


@inline
def _play_noise(mixer: MixerState, steps: Any, until: int) -> None:
    """It can step nine times a sample, at random. So those are summed first, with no branch."""
    noise = mixer.voices[NOISE]
    register, tap = noise.step, 6 if noise.shape else 1
    noise.step = 0
    high, noise.step = _level(mixer, TRIANGLE), 1
    low, level = _level(mixer, TRIANGLE), mixer.levels[1]
    cycle, period, pace = noise.next_step_at, noise.period, mixer.samples_per_cycle
    time = mixer.start + cycle * pace
    while cycle < until:
        sums, sample = _no_sums(), time >> TIME_BITS
        while cycle < until and time >> TIME_BITS == sample:
            register = (register >> 1) | (((register ^ (register >> tap)) & 1) << 14)
            before, level = level, high + (low - high) * (register & 1)
            _add_step(sums.taps, 0, mixer.step_shapes, _shape_at(time), level - before)
            cycle, time = cycle + period, time + period * pace
        _add_step(steps, sample, sums.taps, 0, 1)
    noise.step, noise.next_step_at, mixer.levels[1] = register, cycle, level


@inline
def _play_triangle_and_noise(mixer: MixerState, steps: Any, until: int) -> None:
    triangle = mixer.voices[TRIANGLE]
    while True:
        cycle = min(triangle.next_step_at, until)
        if mixer.voices[NOISE].next_step_at < cycle:
            _play_noise(mixer, steps, cycle)
        if cycle == until:
            return
        triangle.next_step_at, triangle.step = cycle + triangle.period, (triangle.step + 1) & 31
        _follow_level(mixer, steps, TRIANGLE, cycle)


@jit
def _change(mixer: MixerState, steps: Any, entry: Any, cycle: int, is_heard: bool) -> None:
    index = entry.channel & 7
    first, voice = PULSE_1 if index < TRIANGLE else TRIANGLE, mixer.voices[index]
    _play_pin(mixer, steps, first, cycle)
    voice.period, voice.volume, voice.shape = entry.period, entry.volume, entry.shape
    if entry.restarts:
        voice.step = 0
    if is_heard:
        _follow_level(mixer, steps, first, cycle)
    else:
        mixer.levels[first >> 1] = _level(mixer, first)


@jit
def _play_pin(mixer: MixerState, steps: Any, first: int, until: int) -> None:
    """Runs the two waves that share a pin, up to but not including a cycle."""
    for index in range(first, first + 2):
        _skip(mixer.voices[index], index, until)
    if first == PULSE_1:
        _play_pulses(mixer, steps, until)
    else:
        _play_triangle_and_noise(mixer, steps, until)


@jit
def _mix_board(mixer: MixerState, board_steps: Any, steps: Any, count: int) -> None:
    """Adds its steps to the others, through its own filter."""
    pole, smooth = mixer.poles[2], mixer.filtered[2]
    for index in range(count):
        smooth = smooth * pole + (board_steps[index] * (1 - pole) + _INAUDIBLE)
        steps[index] += int64(np.rint(smooth))
    mixer.filtered[2] = smooth
    _carry_over(board_steps, count)


@inline
def _carry_over(steps: Any, count: int) -> None:
    for index in range(TAPS):
        steps[index] = steps[count + index]
    for index in range(count):
        steps[TAPS + index] = 0


@inline
def _filter(mixer: MixerState, steps: Any, samples: Any, count: int) -> None:
    """A high-pass filter works on differences, which is what the steps are."""
    pole, next_pole = mixer.poles[0], mixer.poles[1]
    gain = (1 + pole) / 2 / (1 << (LEVEL_BITS + STEP_BITS))
    once, twice = mixer.filtered[0], mixer.filtered[1]
    for index in range(count):
        before, once = once, once * pole + (steps[index] * gain + _INAUDIBLE)
        twice = twice * next_pole + ((once - before) * ((1 + next_pole) / 2) + _INAUDIBLE)
        samples[index] = min(max(twice, -1.0), 1.0)
    mixer.filtered[0], mixer.filtered[1] = once, twice


@entry_point
def mix(
    mixer_address: int,
    nes_address: int,
    steps: NDArray[np.int32],
    board_steps: NDArray[np.int32],
    samples: NDArray[np.float32],
) -> int:
    """Makes the samples of the run that has just ended, and returns how many they are.

    The steps are zero but for what the last run left at their start. If an array is too short,
    nothing is done, and the result is minus the length that they need.
    """
    mixer, nes = _mixer_at(mixer_address), _nes_at(nes_address)
    began_at = nes.noted.sound_from
    length = ((nes.regs.cycles - began_at) * mixer.stretch) >> STRETCH_BITS
    end = mixer.start + length * mixer.samples_per_cycle
    count = end >> TIME_BITS
    if count + TAPS > min(len(steps), len(board_steps), len(samples)):
        return -(count + TAPS)
    has_board = False
    for index in range(nes.noted.sound_count):
        entry = nes.sound_log[index]
        cycle = ((entry.cycle - began_at) * mixer.stretch) >> STRETCH_BITS
        # After a jump in time, the levels that the log begins with would be a thump.
        cycle, goes_on = min(max(cycle, 0), length), began_at == mixer.ended_at
        if entry.channel != BOARD:
            _change(mixer, steps, entry, cycle, index > DMC or goes_on)
            continue
        level, has_board = int64(entry.volume * _BOARD_SCALE), True
        if entry.restarts and not goes_on:
            mixer.levels[2] = level
        _step_to(mixer, board_steps, 2, level, cycle)
    for index in range(DMC):
        if not index & 1:
            _play_pin(mixer, steps, index, length)
        mixer.voices[index].next_step_at -= length
    if has_board:
        _mix_board(mixer, board_steps, steps, count)
    _filter(mixer, steps, samples, count)
    _carry_over(steps, count)
    mixer.start, mixer.ended_at = end - (count << TIME_BITS), nes.regs.cycles
    return count
