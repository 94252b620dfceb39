"""Runs another emulator that is built as a libretro core."""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_int, c_int16, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

from romkit.errors import Error

# The questions of a core's that get a yes. It keeps its defaults for all else.
_CAN_REPEAT_FRAMES, _SYSTEM_FOLDER, _PIXEL_FORMAT, _BUTTON_MASKS = 3, 9, 10, 0x10033
_WHAT_TO_MAKE = 0x1002F  # RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE
_PICTURE_AND_SOUND, _NOTHING = 0b0011, 0b1000  # the last bit: no sound will ever be wanted
_JOYPAD, _ALL_BUTTONS = 1, 256
_BUTTON_IDS = (8, 0, 2, 3, 4, 5, 6, 7)  # from A to Right


class _About(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("others", c_void_p * 3))


class _Game(ctypes.Structure):
    _fields_ = (("path", c_char_p), ("data", c_char_p), ("size", c_size_t), ("meta", c_char_p))


def debian_nestopia() -> Path | None:
    return next(Path("/usr/lib").glob("*/libretro/nestopia_libretro.so"), None)


class Core:
    """It holds one game at a time. Any pictures and sound that it makes are dropped."""

    def __init__(self, path: Path, folder: Path) -> None:
        self._paths, about = (path, folder), _About()
        try:
            self._library = ctypes.CDLL(str(path.resolve()))
            self._library.retro_get_system_info(ctypes.byref(about))
        except (OSError, AttributeError) as error:
            raise Error(f"{path} is not a libretro core: {error}") from None
        self.name: str = about.name.decode(errors="replace")
        self._library.retro_load_game.restype = c_bool
        self._folder, self._held = c_char_p(bytes(folder)), 0
        self._to_make, self.can_skip = _NOTHING, False  # known once it has run a frame
        self._callbacks = {
            "environment": CFUNCTYPE(c_bool, c_uint, c_void_p)(self._answer),
            "video_refresh": CFUNCTYPE(None)(lambda: None),
            "audio_sample": CFUNCTYPE(None)(lambda: None),
            "audio_sample_batch": CFUNCTYPE(c_size_t, c_void_p, c_size_t)(lambda _, count: count),
            "input_poll": CFUNCTYPE(None)(lambda: None),
            "input_state": CFUNCTYPE(c_int16, c_uint, c_uint, c_uint, c_uint)(self._buttons),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Core, self._paths

    def _answer(self, question: int, answer: Any) -> bool:
        if question == _WHAT_TO_MAKE:
            c_int.from_address(answer).value, self.can_skip = self._to_make, True
            return True
        if question == _CAN_REPEAT_FRAMES:
            ctypes.cast(answer, POINTER(c_bool))[0] = True
        elif question == _SYSTEM_FOLDER:
            ctypes.cast(answer, POINTER(c_char_p))[0] = self._folder
        return question in (_CAN_REPEAT_FRAMES, _SYSTEM_FOLDER, _PIXEL_FORMAT, _BUTTON_MASKS)

    def _buttons(self, port: int, _device: int, _index: int, id: int) -> int:
        return 0 if port else self._held if id == _ALL_BUTTONS else (self._held >> id) & 1

    @contextmanager
    def playing(self, rom: Path, is_watched: bool = True) -> Iterator[None]:
        """Powers on."""
        library, data = self._library, rom.read_bytes()
        self._to_make = _PICTURE_AND_SOUND if is_watched else _NOTHING
        for name, callback in self._callbacks.items():
            getattr(library, f"retro_set_{name}")(callback)
        library.retro_init()
        with ExitStack() as stack:
            stack.callback(library.retro_deinit)
            if not library.retro_load_game(ctypes.byref(_Game(bytes(rom), data, len(data)))):
                raise Error(f"{self.name} does not load it")
            stack.callback(library.retro_unload_game)
            library.retro_set_controller_port_device(0, _JOYPAD)
            yield

    def run_frames(self, frames: int, hold: int) -> None:
        self._held = sum(1 << id for bit, id in enumerate(_BUTTON_IDS) if hold & (0x80 >> bit))
        for _ in range(frames):
            self._library.retro_run()
