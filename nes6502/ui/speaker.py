"""Plays a `Synth` on the sound device, if there is one."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nes6502.audio.synth import Synth
from nes6502.console.chips import Tone

# pyglet buffers at least 32 KiB, so more bytes a second mean less lag: this makes it 85 ms.
_SAMPLE_RATE = 96_000
_STEREO = 2


class Speaker:
    """Call `play` once for each emulated frame, and `close` at the end."""

    def __init__(self) -> None:
        self.muted = False
        self._synth = Synth(_SAMPLE_RATE)
        self._player: Any = None
        # Each driver fails in its own way, and none is a reason not to play the game.
        with _stderr_hidden(), contextlib.suppress(Exception):
            self._player = _start_player(self._synth)

    @property
    def available(self) -> bool:
        """Whether a sound device was found."""
        return self._player is not None

    def play(self, tones: Sequence[Tone]) -> None:
        self._synth.push(() if self.muted else tones)

    def hush(self) -> None:
        """Ends the last frame's tones, which would otherwise ring on for a moment."""
        self._synth.push(())

    def close(self) -> None:
        if self._player is not None:
            self._player.delete()
            self._player = None


def _start_player(synth: Synth) -> Any:
    """A running pyglet player, or None. Importing `pyglet.media` is what opens the device."""
    from pyglet import media
    from pyglet.media.codecs import AudioData, AudioFormat
    from pyglet.media.drivers.base import AbstractAudioPlayer
    from pyglet.media.drivers.silent.adaptation import SilentDriver

    if isinstance(media.get_audio_driver(), SilentDriver):  # type: ignore[no-untyped-call]
        return None

    class Stream(media.StreamingSource):
        audio_format: Any = AudioFormat(_STEREO, 16, _SAMPLE_RATE)

        def is_precise(self) -> bool:
            return True

        def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData:
            samples = synth.pull(int(num_bytes) // (2 * _STEREO))
            data = (samples * 32767).astype(np.int16).repeat(_STEREO).tobytes()
            return AudioData(data, len(data))

    # The defaults suit films: most of a second in hand, and samples cut to follow the wall clock.
    AbstractAudioPlayer.audio_buffer_length = 0
    AbstractAudioPlayer.audio_desync_time_minor = 1e9
    AbstractAudioPlayer.audio_desync_time_critical = 1e9
    player = media.Player()
    player.queue(Stream())
    player.play()
    return player


@contextlib.contextmanager
def _stderr_hidden() -> Iterator[None]:
    """ALSA and OpenAL complain of a missing device straight to the file descriptor."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
