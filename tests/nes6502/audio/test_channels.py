"""Each channel, measured from its samples alone."""

import numpy as np
import pytest
from programs import on_console
from sounds import RATE, amplitude_at, loudness, pitch, spectrum, without_high_passes

CLOCK = 1_789_773
QUARTER_FRAME = 7457.5 / CLOCK  # seconds
PULSES, TRIANGLE, NOISE = (0x4000, 0x4004), 0x4008, 0x400C
FULL, TEN_HALF_FRAMES = 0x3F, 0x00  # a steady volume of 15; a length


def playing(channel, control, period, length=TEN_HALF_FRAMES, sweep=0x08):
    machine = on_console()
    machine.mem[0x4017], machine.mem[0x4015] = 0x40, 0x0F
    machine.mem[channel] = [control, sweep, period & 0xFF, (period >> 8) | length]
    return machine


def steady(machine, frames=30, **options):
    machine.listen(3, **options)  # the filters settle
    return machine.listen(frames, **options)


def seconds_heard(samples):
    levels = loudness(np.diff(samples), 0.001)
    return (np.flatnonzero(levels > levels.max() / 10)[-1] + 1) / 1000


@pytest.mark.parametrize("pulse", PULSES)
@pytest.mark.parametrize("period", [8, 253, 0x7FF])
def test_a_pulse_s_pitch(pulse, period):
    heard = pitch(steady(playing(pulse, 0x80 | FULL, period), 60))
    assert heard == pytest.approx(CLOCK / 16 / (period + 1), rel=0.002)


@pytest.mark.parametrize("pulse", PULSES)
@pytest.mark.parametrize(("duty", "share"), list(enumerate((0.125, 0.25, 0.5, 0.75))))
def test_a_pulse_s_duty_and_height(pulse, duty, share):
    levels = without_high_passes(playing(pulse, (duty << 6) | FULL, 253).listen(30))
    low, high = np.percentile(levels, [6, 94])
    assert (levels > (low + high) / 2).mean() == pytest.approx(share, abs=0.01)
    assert high - low == pytest.approx(95.88 / (8128 / 15 + 100), rel=0.01)


@pytest.mark.parametrize(("period", "sweep"), [(7, 0x08), (0x400, 0x00)])
def test_the_sweep_mutes_a_period_that_is_too_short_or_too_long(period, sweep):
    assert steady(playing(0x4000, 0x80 | FULL, period, sweep=sweep)).std() < 1e-6


@pytest.mark.parametrize(("channel", "period"), [(0x4000, 40), (0x4004, 40), (NOISE, 2)])
@pytest.mark.parametrize("loops", [False, True])
def test_an_envelope_falls_in_fifteen_steps(channel, period, loops):
    samples = playing(channel, 0x87 | (loops << 5), period, length=0x08).listen(40)
    levels = loudness(samples[round(QUARTER_FRAME * RATE) :], 8 * QUARTER_FRAME)[:18]
    volumes = [*range(15, -1, -1), 15 * loops, 14 * loops]
    assert 15 * levels / levels[0] == pytest.approx(volumes, abs=1.1)  # the mixer is not linear
    assert (np.diff(levels[1:16]) < 0).all()


@pytest.mark.parametrize(
    ("pulse", "sweep", "periods"),
    [
        (0x4000, 0xF2, [125, 156, 195]),
        (0x4000, 0xFA, [74, 55, 41]),
        (0x4004, 0xFA, [75, 57, 43]),
    ],
)
def test_a_sweep_moves_the_pitch(pulse, sweep, periods):
    samples, step = playing(pulse, 0x80 | FULL, 100, sweep=sweep).listen(14), 16 * QUARTER_FRAME
    starts = (round((2 * QUARTER_FRAME + count * step) * RATE) for count in range(3))
    heard = [pitch(samples[start + 100 : start + 3000]) for start in starts]
    assert [round(CLOCK / 16 / each - 1) for each in heard] == periods


@pytest.mark.parametrize(
    ("channel", "control", "period"),
    [(0x4000, 0x9F, 40), (0x4004, 0x9F, 40), (TRIANGLE, 0x7F, 40), (NOISE, 0x1F, 2)],
)
@pytest.mark.parametrize(("length", "half_frames"), [(0x00, 10), (0x20, 40)])
def test_a_note_lasts_its_length(channel, control, period, length, half_frames):
    heard = seconds_heard(playing(channel, control, period, length).listen(30))
    assert heard == pytest.approx(2 * half_frames * QUARTER_FRAME, abs=0.002)


def test_the_linear_counter_ends_the_triangle_sooner():
    heard = seconds_heard(playing(TRIANGLE, 20, 40, length=0x08).listen(30))
    assert heard == pytest.approx(21 * QUARTER_FRAME, abs=0.002)


def test_the_triangle_has_32_steps_and_odd_partials():
    samples, hertz = steady(playing(TRIANGLE, 0xFF, 126)), CLOCK / 32 / 127
    assert pitch(samples) == pytest.approx(hertz, rel=0.002)
    first, second, third = (amplitude_at(samples, hertz * count) for count in (1, 2, 3))
    high_pass = [count / np.hypot(count, 1) for count in (1, 3)]  # the note is at its corner
    assert third / first == pytest.approx(high_pass[1] / high_pass[0] / 9, rel=0.05)
    assert second < first / 15
    assert amplitude_at(samples, 31 * hertz) > 4 * amplitude_at(samples, 27 * hertz)


def test_a_triangle_above_hearing_is_silent():
    assert steady(playing(TRIANGLE, 0xFF, 0)).std() < 1e-6


@pytest.mark.parametrize(("setting", "cycles"), [(0x00, 4 * 32767), (0x88, 202 * 93)])
def test_the_noise_repeats_after_its_sequence(setting, cycles):
    samples, lag = steady(playing(NOISE, FULL, setting), 60), cycles / CLOCK * RATE
    likeness = np.fft.irfft(abs(np.fft.rfft(samples, 2 * len(samples))) ** 2)
    assert 50 + likeness[50 : round(1.5 * lag)].argmax() == pytest.approx(lag, abs=1)


@pytest.mark.parametrize(("rate", "cycles"), [(0, 428), (15, 54)])
def test_a_sample_is_played_bit_by_bit_at_its_rate(rate, cycles):
    machine = on_console()
    machine.mem[0xC000] = [0x0F] * 17
    machine.mem[0x4010] = [0x40 | rate, 64, 0, 1]
    machine.mem[0x4015] = 0x10
    assert pitch(steady(machine)) == pytest.approx(CLOCK / cycles / 8, rel=0.002)


def test_a_sample_ends_and_its_level_stays_in_range():
    machine = on_console()
    machine.mem[0xC000] = [0xFF] * 16 + [0x00] * 17
    machine.mem[0x4010] = [0, 0, 0, 2]
    machine.mem[0x4015] = 0x10
    levels = without_high_passes(machine.listen(10))
    drive = 15 / 8227  # of the triangle, at rest
    top, bottom = (159.79 / (1 / (drive + level / 22638) + 100) for level in (126, 0))
    assert levels.max() == pytest.approx(top - bottom, rel=0.01)
    falls = np.flatnonzero(levels > levels.max() * 0.99)[-1]
    assert np.flatnonzero(levels > 0.003)[-1] - falls == pytest.approx(
        62 * 428 / CLOCK * RATE, abs=15
    )


def test_direct_writes_are_heard_on_their_own_cycles():
    wait = "ldx #20\n- dex\nbne -\n"  # 101 cycles
    machine = on_console(f"Loop: eor #$7F\nsta $4011\n{wait}jmp Loop")
    assert pitch(steady(machine)) == pytest.approx(CLOCK / 2 / 110, rel=0.0005)


def test_the_mixer_is_not_linear():
    def triangle_beside(level):
        machine = playing(TRIANGLE, 0xFF, 126)
        machine.mem[0x4011] = level
        return steady(machine).std()

    assert triangle_beside(127) / triangle_beside(0) == pytest.approx(0.44, abs=0.01)


@pytest.mark.parametrize("rate", [22_050, 44_100, 48_000, 96_000])
@pytest.mark.parametrize(("channel", "period", "steps"), [(0x4000, 12, 16), (TRIANGLE, 6, 32)])
def test_a_high_note_has_no_aliases(rate, channel, period, steps):
    control = 0xFF if channel == TRIANGLE else FULL
    hertz, amplitudes = spectrum(steady(playing(channel, control, period), rate=rate), rate)
    partial = hertz / (CLOCK / steps / (period + 1))
    strays = amplitudes[(abs(partial - partial.round()) > 0.01) | (partial < 0.5)]
    assert strays.max() < amplitudes.max() / 1000


def test_the_filters_have_the_console_s_corners():
    def gain(period):
        hertz = CLOCK / 16 / (period + 1)
        heard = amplitude_at(steady(playing(0x4000, 0x80 | FULL, period), 60), hertz)
        poles = np.hypot(1, 90 / hertz) * np.hypot(1, 440 / hertz) * np.hypot(1, hertz / 14_000)
        return heard * poles / (2 / np.pi * 95.88 / (8128 / 15 + 100))

    assert [gain(period) for period in (1242, 253, 40, 9)] == pytest.approx([1] * 4, rel=0.12)
