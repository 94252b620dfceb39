"""Whole cartridges, beside an emulator that is a libretro core."""

import random
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TypeAlias

import romkit
from nes6502 import JamError, State, load
from nes6502.benchmark.comparison import Comparison, Ranked, seconds
from nes6502.benchmark.libretro import Core, debian_nestopia
from nes6502.console.pad import button_mask
from nes6502.machine import Machine
from romkit.errors import Error

_PROGRAMS = Path(__file__).parent / "programs"
_SWITCHING_MAPPERS = (1, 2, 4, 7, 11, 30, 34, 66, 71)
# Each is held for half a second. The first lot gets most games past their menus, and is not timed.
_WAY_IN = ["", "", "", "Start", "", "A"] * 4
_IN_PLAY = ["Right", "Right+A", "Right+B", "", "Left", "Left+A", "A", "B", "Down", "Up"]
_HOLDS, _FRAMES_A_HOLD = 32, 30
_TIMED, _PRACTICE = 0, range(1, 9)  # seeds of the random input

RunFrames: TypeAlias = Callable[[int, int], object]


def _hold_each(run_frames: RunFrames, buttons: list[str]) -> None:
    for held in buttons:
        run_frames(_FRAMES_A_HOLD, button_mask(held))


def _way_into_play(machine: Machine) -> list[str]:
    """One press of Start too many leaves a game paused, so then it gets another."""
    start = machine.save()
    for way in (_WAY_IN, [*_WAY_IN, "Start", ""]):
        pictures = set()
        for held in ("Left", "Right"):
            machine.restore(start)
            _hold_each(machine.run_frames, [*way, held])
            pictures.add(machine.screen().tobytes())
        if len(pictures) > 1:
            return way
    return _WAY_IN


def _frames_a_second(run_frames: RunFrames, seed: int = _TIMED) -> float:
    buttons = random.Random(seed).choices(_IN_PLAY, k=_HOLDS)
    return _HOLDS * _FRAMES_A_HOLD / seconds(lambda: _hold_each(run_frames, buttons))


class _Ours:
    """A game as it runs at first or, translated, as it does some seconds into a long run."""

    def __init__(self, rom: Path, is_translated: bool = False) -> None:
        self.rom, self.is_translated, self._machine = rom, is_translated, load(rom)
        self.way_in = _way_into_play(self._machine.fork())

    @cached_property
    def _start(self) -> State:
        """In play. The input that a translation is made from is not the one that is timed."""
        machine = self._machine
        _hold_each(machine.run_frames, self.way_in)
        start = machine.save()
        if self.is_translated:
            machine.console.translations.start_noting()
            for seed in _PRACTICE:
                machine.restore(start)
                with suppress(JamError):
                    _frames_a_second(machine.run_frames, seed)
            machine.console.translations.translate_now()
        return start

    def unwatched(self) -> float:
        self._machine.restore(self._start)
        return _frames_a_second(self._machine.run_frames)

    def watched(self) -> float:
        self._machine.restore(self._start)
        return _frames_a_second(self._watch)

    def _watch(self, frames: int, hold: int) -> None:
        for _ in range(frames):
            self._machine.listen(1, hold)
            self._machine.screen()


def _on_core(core: Core, rom: Path, is_watched: bool, way_in: list[str] = _WAY_IN) -> float:
    with core.playing(rom, is_watched):
        _hold_each(core.run_frames, way_in)
        return _frames_a_second(core.run_frames)


def _build(name: str, path: Path, mapper: int) -> Path:
    """Each 8 KiB bank holds the same program, after a byte with its own number."""
    bank = romkit.assemble(_PROGRAMS / f"{name}.asm", defines={"MAPPER": mapper}).data
    banks = 16 if mapper else 2
    header = bytes([*b"NES\x1a", banks // 2, 0, ((mapper & 15) << 4) | 1, mapper & 0xF0])
    prg = b"".join(bytes([number]) + bank[1:] for number in range(banks))
    path.write_bytes(header.ljust(16, b"\0") + prg)
    return path


def _try_apart(core: Core, rom: Path) -> None:
    """A core that crashes takes its process with it."""
    try:
        with ProcessPoolExecutor(1) as pool:
            pool.submit(_on_core, core, rom, True).result()
    except BrokenExecutor:
        raise Error(f"{core.name} crashes on it") from None


def _both_run(rom: Path, core: Core | None) -> bool:
    try:
        _Ours(rom).unwatched()
        if core:
            _try_apart(core, rom)
    except Error as error:
        warnings.warn(f"leaving out {rom.name}: {error}", RuntimeWarning, stacklevel=1)
        return False
    return True


def roms_in(folder: Path, core: Core | None = None) -> list[Path]:
    roms = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".nes")
    if not (roms := [rom for rom in roms if _both_run(rom, core)]):
        raise Error(f"{folder} has no .nes file that both emulators run")
    return roms


def cartridges(
    scratch: Path, core_file: Path | None = None, folder: Path | None = None
) -> Iterator[Comparison | Ranked]:
    core_file = core_file or debian_nestopia()
    core = Core(core_file, scratch) if core_file else None

    def compare(game: _Ours, is_watched: bool) -> Comparison:
        name = (
            game.rom.stem + ", watched" * is_watched + ", untranslated" * (not game.is_translated)
        )
        ours = game.watched if is_watched else game.unwatched
        if not core:
            return Comparison(name, "frames/s", ours, "libretro-nestopia", None)
        peer = core.name if is_watched or core.can_skip else f"{core.name}, which draws"
        theirs = partial(_on_core, core, game.rom, is_watched, game.way_in)
        return Comparison(name, "frames/s", ours, peer, theirs)

    own = (("crowd", 0), ("polling", 0), ("splitting", 4), ("switching", 2))
    roms = (
        roms_in(folder, core)
        if folder
        else [_build(name, scratch / f"{name}.nes", mapper) for name, mapper in own]
    )
    if core:
        _on_core(core, roms[0], False)  # to learn whether it can skip
    later, at_first = [_Ours(rom, True) for rom in roms], [_Ours(rom) for rom in roms]
    loops = (
        _build("switching", scratch / f"mapper {each} switching.nes", each)
        for each in _SWITCHING_MAPPERS
    )
    switching = [_Ours(rom, True) for rom in loops if _both_run(rom, core)]
    ranked = []
    # With the least that the worst and the median should reach.
    for games, is_watched, worst, median in (
        (later, False, None, 2.5),
        (at_first, False, None, 1),
        (later, True, 1, 1.5),
        (at_first, True, None, 1),
        (switching, False, 0.5, None),
    ):
        rows = [compare(game, is_watched) for game in games]
        yield from rows
        if rows:
            ranked += [Ranked("worst", rows, 0, worst), Ranked("median", rows, 0.5, median)]
    yield from ranked
