import numpy as np
import pytest

from nes6502.audio.synth import Synth
from nes6502.console.chips import Tone

RATE = 48_000
FRAME = 799
SILENT = Tone(0, 0.5, 0)


def record(*tones, frames=60):
    synth, pieces = Synth(RATE), []
    for _ in range(frames):
        synth.push(tones)
        pieces.append(synth.pull(FRAME))
    return np.concatenate(pieces)


@pytest.mark.parametrize("duty", [0.125, 0.25, 0.5, 0.75])
def test_a_tone_has_its_pitch_and_duty_and_no_offset(duty):
    samples = record(SILENT, Tone(440, duty, 15))
    assert np.abs(np.fft.rfft(samples, RATE)).argmax() == 440
    assert (samples > 0).mean() == pytest.approx(duty, abs=0.01)
    assert abs(samples.mean()) < 0.001


def test_both_channels_sound_each_at_its_volume():
    spectrum = np.abs(np.fft.rfft(record(Tone(440, 0.5, 15), Tone(700, 0.5, 5)), RATE))
    assert spectrum[440] / spectrum[700] == pytest.approx(3, rel=0.02)


def test_the_wave_is_unbroken_however_frames_and_requests_fall():
    tones = (Tone(440, 0.25, 15), SILENT)
    synth, pieces = Synth(RATE), []
    for pushes, count in [(1, 3000), (20, 17), (0, 5000), (2, 1), (1, 4000)]:
        for _ in range(pushes):
            synth.push(tones)
        pieces.append(synth.pull(count))
    samples = np.concatenate(pieces)
    assert samples == pytest.approx(record(*tones)[: len(samples)], abs=1e-6)


def test_a_note_fades_in_and_out():
    synth = Synth(RATE)
    synth.push((Tone(10, 0.5, 15), SILENT))  # So slow that the wave has no edge of its own here.
    synth.push(())
    samples = np.r_[0, synth.pull(2 * FRAME)]
    assert np.abs(np.diff(samples)).max() < samples.max() / 50
    assert samples[-1] == 0


def test_lag_does_not_grow_when_the_emulator_runs_ahead():
    synth = Synth(RATE)
    for _ in range(1000):
        synth.push(())
    synth.push((Tone(440, 0.5, 15), SILENT))
    assert synth.pull(5 * FRAME).any()


def test_the_last_tone_ends_when_the_emulator_stops():
    synth = Synth(RATE)
    synth.push((Tone(440, 0.5, 15), SILENT))
    assert synth.pull(RATE // 2).any()
    assert not synth.pull(RATE).any()
