"""Measurements of samples."""

import numpy as np

RATE = 48_000


def spectrum(samples, rate=RATE):
    """Frequencies, and the amplitude at each."""
    window, size = np.kaiser(len(samples), 12), 8 * len(samples)
    amplitudes = abs(np.fft.rfft(samples * window, size)) * 2 / window.sum()
    return np.fft.rfftfreq(size, 1 / rate), amplitudes


def pitch(samples, rate=RATE):
    """Of the lowest strong partial."""
    hertz, amplitudes = spectrum(samples, rate)
    first = np.flatnonzero(amplitudes > amplitudes.max() / 3)[0]
    return hertz[first + amplitudes[first : first + 40].argmax()]


def amplitude_at(samples, frequency):
    hertz, amplitudes = spectrum(samples)
    return amplitudes[abs(hertz - frequency) < 3].max()


def loudness(samples, seconds):
    """Of each stretch of that length."""
    size = round(seconds * RATE)
    return samples[: len(samples) // size * size].reshape(-1, size).std(axis=1)


def without_high_passes(samples):
    """The levels at the chip's pins, less the one that they started at."""
    levels = samples.astype(float)
    for hertz in (440, 90):
        pole = np.exp(-2 * np.pi * hertz / RATE)
        levels = np.cumsum(levels - pole * np.append(0, levels[:-1])) * 2 / (1 + pole)
    return levels
