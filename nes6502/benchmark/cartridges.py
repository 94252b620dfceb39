"""Whole cartridges, beside an emulator that is a libretro core."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeAlias

import romkit
from nes6502 import load
from nes6502.benchmark.comparison import Comparison, Ranked, Trial, seconds
from nes6502.benchmark.libretro import Core, debian_nestopia
from nes6502.console.pad import button_mask
from nes6502.machine import Machine
from romkit.errors import Error

_PROGRAMS = Path(__file__).parent / "programs"
_SWITCHING_MAPPERS = (1, 2, 4, 7, 11, 30, 34, 66, 71)
# Each is held for half a second. The first lot gets most games past their menus, and is not timed.
_WAY_IN = ["", "", "", "Start", "", "A"] * 4
_PLAY = ["Right", "Right+A", "", "Left", "Left+B", "A", "Down", "Up"] * 4
_FRAMES_A_HOLD = 30

RunFrames: TypeAlias = Callable[[int, int], object]


def _frames_a_second(run_frames: RunFrames) -> float:
    def hold_each(buttons: list[str]) -> None:
        for held in buttons:
            run_frames(_FRAMES_A_HOLD, button_mask(held))

    hold_each(_WAY_IN)
    return len(_PLAY) * _FRAMES_A_HOLD / seconds(lambda: hold_each(_PLAY))


def _unwatched(rom: Path) -> float:
    return _frames_a_second(load(rom).run_frames)


def _watched(rom: Path) -> float:
    return _frames_a_second(partial(_watch, load(rom)))


def _watch(machine: Machine, frames: int, hold: int) -> None:
    for _ in range(frames):
        machine.listen(1, hold)
        machine.screen()


def _on_core(core: Core, rom: Path) -> float:
    with core.playing(rom):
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
            pool.submit(_on_core, core, rom).result()
    except BrokenExecutor:
        raise Error(f"{core.name} crashes on it") from None


def _both_run(rom: Path, core: Core | None) -> bool:
    try:
        _unwatched(rom)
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
    peer = core.name if core else "libretro-nestopia"

    def beside_core(rom: Path) -> Trial | None:
        return partial(_on_core, core, rom) if core else None

    def compare(how: Callable[[Path], float], rom: Path, theirs: Trial | None) -> Comparison:
        name = f"{rom.stem}, watched" if how is _watched else rom.stem
        return Comparison(name, "frames/s", partial(how, rom), peer, theirs)

    own = (("polling", 0), ("splitting", 4), ("switching", 2))
    roms = (
        roms_in(folder, core)
        if folder
        else [_build(name, scratch / f"{name}.nes", mapper) for name, mapper in own]
    )
    peers = list(map(beside_core, roms))
    unwatched = list(map(partial(compare, _unwatched), roms, peers))
    watched = list(map(partial(compare, _watched), roms, peers))
    loops = (
        _build("switching", scratch / f"mapper {each} switching.nes", each)
        for each in _SWITCHING_MAPPERS
    )
    switching = [
        compare(_unwatched, rom, beside_core(rom)) for rom in loops if _both_run(rom, core)
    ]
    yield from (*unwatched, *watched, *switching)
    yield Ranked("worst", unwatched, 0, at_least=1.5)
    yield Ranked("median", unwatched, 0.5, at_least=5)
    yield Ranked("worst", watched, 0)
    yield Ranked("median", watched, 0.5, at_least=0.5)
    if switching:
        yield Ranked("worst", switching, 0, at_least=0.5)
