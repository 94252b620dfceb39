"""Turns each frame's pulse tones into samples."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nes6502.console import FRAMES_PER_SECOND
from nes6502.console.chips import Tone

_CHANNELS = 2
_LOUDNESS = 0.2  # Of full scale, peak to peak, for one channel at volume 15.
_FADE_SECONDS = 0.002
_MOST_FRAMES_WAITING = 5
_LONGEST_HOLD = 15  # Frames


class Synth:
    """The emulator pushes frames, and the sound device pulls samples from another thread.

    Their clocks differ. When frames run short the last one is held, and when they pile up the
    oldest is dropped. The wave itself is never cut, so neither makes a click or a growing lag.
    """

    def __init__(self, sample_rate: int) -> None:
        self._frame_length = round(sample_rate / FRAMES_PER_SECOND)
        self._voices = [_Voice(sample_rate) for _ in range(_CHANNELS)]
        self._frames: deque[Sequence[Tone]] = deque(maxlen=_MOST_FRAMES_WAITING)
        self._frames_held = 0
        self._left_in_frame = 0

    def push(self, tones: Sequence[Tone]) -> None:
        """Adds one frame of sound. No tones at all is silence."""
        self._frames.append(tones)

    def pull(self, count: int) -> NDArray[np.float64]:
        """The next `count` samples, between -1 and 1."""
        samples = np.zeros(count)
        done = 0
        while done < count:
            if not self._left_in_frame:
                self._begin_frame()
            length = min(count - done, self._left_in_frame)
            for voice in self._voices:
                samples[done : done + length] += voice.render(length)
            done += length
            self._left_in_frame -= length
        return samples

    def _begin_frame(self) -> None:
        self._left_in_frame = self._frame_length
        tones: Sequence[Tone] = ()
        if self._frames:
            tones, self._frames_held = self._frames.popleft(), 0
        elif self._frames_held < _LONGEST_HOLD:
            self._frames_held += 1
            return
        for channel, voice in enumerate(self._voices):
            voice.play(tones[channel] if tones else None)


class _Voice:
    """A pulse wave that keeps its phase from note to note, and fades from level to level."""

    def __init__(self, sample_rate: int) -> None:
        self._sample_rate = sample_rate
        self._fade_step = _LOUDNESS / (_FADE_SECONDS * sample_rate)
        self._phase = self._level = self._target = 0.0
        self._phase_step, self._duty = 0.01, 0.5

    def play(self, tone: Tone | None) -> None:
        self._target = 0.0
        if tone is not None and tone.volume and 0 < tone.hertz < self._sample_rate / 2:
            self._target = _LOUDNESS * tone.volume / 15
            self._phase_step, self._duty = tone.hertz / self._sample_rate, tone.duty

    def render(self, count: int) -> NDArray[np.float64]:
        if self._level == self._target == 0:
            return np.zeros(count)
        steps = np.arange(count + 1)
        phase = self._phase + self._phase_step * steps
        # A sample is the wave's mean over its span. That softens the aliasing of high notes.
        time_high = np.floor(phase) * self._duty + np.minimum(phase % 1, self._duty)
        wave = np.diff(time_high) / self._phase_step - self._duty
        reach = self._fade_step * steps[1:]
        levels = np.clip(self._target, self._level - reach, self._level + reach)
        self._phase, self._level = float(phase[-1] % 1), float(levels[-1])
        return np.asarray(wave * levels)
