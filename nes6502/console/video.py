"""Copies of what the PPU holds, their pixels, and reaching its ports from outside a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from nes6502.console.link import Link, as_array, bytes_of
from nes6502.core.chips import Change
from nes6502.core.mapping import FOUR_SCREEN
from nes6502.core.ppu import beam, bits, picture
from nes6502.core.ppu.changes import NO_COLOUR
from nes6502.core.ppu.memory import vram_index
from nes6502.core.record import Nes
from nes6502.core.requests import CATCH_UP
from nes6502.core.sizes import CHR_BANK
from nes6502.core.timing import NTSC, TICKS_PER_DOT, Region

# As a `record`, an entry has attributes in plain Python too.
CHANGE: Any = np.dtype((np.record, np.dtype(cast(Any, Change))))


class Raster(NamedTuple):
    """What changed while a frame was drawn, and the memories that its banks and mirroring pick."""

    changes: NDArray[np.void]
    chr: NDArray[np.uint8]
    vram: NDArray[np.uint8]


@dataclass(frozen=True)
class Video:
    patterns: NDArray[np.uint8]  # 8,192 bytes, with banks resolved
    nametables: NDArray[np.uint8]  # (4, 1024), with mirroring resolved
    palette: NDArray[np.uint8]  # 32 bytes, of which $10, $14, $18 and $1C mean nothing
    sprites: NDArray[np.uint8]  # the 256 bytes of OAM
    control: int  # $2000
    mask: int  # $2001
    scroll: int  # `t`: fine Y, nametable, coarse Y and coarse X
    fine_x: int
    address: int = 0  # `v`, as the frame began
    raster: Raster | None = None
    region: Region = NTSC


def _present_dot(nes: Nes) -> int:
    return nes.regs.cycles * nes.clocks.ticks_per_cycle // TICKS_PER_DOT


def place_of_beam(nes: Nes) -> int:
    return beam.place_of(nes, _present_dot(nes))


@contextmanager
def with_every_fetch(link: Link) -> Iterator[None]:
    """On a board that sees fetches, the picture is whole only once rendering has made them all."""
    nes, place = link.nes, place_of_beam(link.nes)
    is_shown = nes.ppu.phase != beam.VBLANK or beam.has_begun_unseen(nes, _present_dot(nes))
    parts = (
        link.bytes_through("pushed_by", 0),
        bytes_of(nes.changes)[: nes.ppu.change_count * CHANGE.itemsize],
    )
    saved = list(map(bytes, parts))
    try:
        if is_shown:
            nes.regs.cycles += (
                max(beam.PICTURE_END - place, 0) * TICKS_PER_DOT // nes.clocks.ticks_per_cycle
            )
            link.enter_core(CATCH_UP, 0, 0)
        yield
    finally:
        parts[0][:], parts[1][:] = saved


def changes_of(nes: Nes) -> NDArray[np.void]:
    """The record's own entries, not a copy."""
    return np.frombuffer(nes.changes, CHANGE, nes.ppu.change_count)


def video_of(nes: Nes, region: Region = NTSC) -> Video:
    ppu, mapping = nes.ppu, nes.mapping
    chr, vram = as_array(nes.chr, np.uint8), as_array(nes.vram, np.uint8)
    is_new_frame = beam.has_begun_unseen(nes, _present_dot(nes))
    raster = None
    if ppu.change_count and not is_new_frame:
        raster = Raster(
            changes_of(nes).copy(), chr[: nes.board.chr_size or CHR_BANK].copy(), vram.copy()
        )
    return Video(
        patterns=chr.reshape(-1, CHR_BANK)[
            as_array(mapping.chr_banks, np.int64) // CHR_BANK
        ].ravel(),
        nametables=vram.reshape(4, -1)[
            [vram_index(mapping.mirroring, table << 10) >> 10 for table in range(4)]
        ],
        palette=as_array(nes.palette, np.uint8).copy(),
        sprites=as_array(nes.oam, np.uint8).copy(),
        control=ppu.control,
        mask=ppu.mask,
        scroll=ppu.t,
        fine_x=ppu.fine_x,
        address=ppu.v if is_new_frame else ppu.first_v,
        raster=raster,
        region=region,
    )


def pixels_of(link: Link, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The picture as RGB, given the 64 colours under each of the eight emphases, in a row."""
    pixels = np.empty(picture.ROOM, np.uint8)
    picture.draw.unchecked(link.address, np.ascontiguousarray(colours, np.uint8), pixels)
    return np.ndarray((beam.HEIGHT, beam.WIDTH, 3), np.uint8, pixels)


def link_showing(video: Video) -> Link:
    """A record that has only what the picture is drawn from."""
    link = Link()
    changes, chr, vram = video.raster or _unchanging(video)
    nes, link.nes.ppu.change_count = link.nes, len(changes)
    changes_of(nes)[:] = changes
    parts = (nes.chr, chr), (nes.vram, vram), (nes.oam, video.sprites), (nes.palette, video.palette)
    for part, values in parts:
        as_array(part, np.uint8)[: np.size(values)] = np.ravel(values)
    return link


def _unchanging(video: Video) -> Raster:
    registers = video.address, video.scroll, video.fine_x, video.control, video.mask
    entry = beam.FRAME_START, *registers, FOUR_SCREEN, range(8), NO_COLOUR, 0, 0
    return Raster(np.array([entry], CHANGE), video.patterns.ravel(), video.nametables.ravel())


class AsInVerticalBlank:
    """A `with` block for pokes and calls. What they change shows in the picture."""

    def __init__(self, link: Link) -> None:
        self._nes, self._enter_core = link.nes, link.enter_core
        self._job, self._noted = link.nes.job, link.nes.noted

    def __enter__(self) -> None:
        self._enter_core(CATCH_UP, 0, 0)
        self._was_in_vblank = self._job.as_in_vblank
        self._before = _settings(self._nes) if self._nes.ppu.change_count else None
        self._job.as_in_vblank, self._noted.scrolled = 1, 0

    def __exit__(self, *_: object) -> None:
        self._enter_core(CATCH_UP, 0, 0)
        self._job.as_in_vblank = self._was_in_vblank
        if self._before and self._nes.ppu.change_count:
            _rewrite_changes(self._nes, self._before)


def _settings(nes: Nes) -> dict[str, Any]:
    ppu, mapping = nes.ppu, nes.mapping
    return {
        "control": ppu.control & bits.PATTERN_CHOICES,
        "mask": ppu.mask,
        "mirroring": mapping.mirroring,
        "chr_banks": as_array(mapping.chr_banks, np.int64) // CHR_BANK,
        "palette": bytes(nes.palette),
    }


def _rewrite_changes(nes: Nes, before: dict[str, Any]) -> None:
    """New banks, masks and colours hold for the whole picture, and a scroll down to its split."""
    changes, after = changes_of(nes), _settings(nes)
    for name in ("control", "mask"):
        flipped = before[name] ^ after[name]
        changes[name] = (changes[name] & (0xFF ^ flipped)) | (after[name] & flipped)
    for name in ("mirroring", "chr_banks"):
        changes[name] = np.where(before[name] == after[name], changes[name], after[name])
    for index, (old, new) in enumerate(zip(before["palette"], after["palette"], strict=True)):
        if old != new:
            changes["palette_index"][changes["palette_index"] == index] = NO_COLOUR
    if nes.noted.scrolled:
        _scroll_the_top(changes, nes.ppu.t, nes.ppu.fine_x)


def _scroll_the_top(changes: NDArray[np.void], t: int, fine_x: int) -> None:
    old_t, old_fine_x = changes[0]["t"].item(), changes[0]["fine_x"].item()
    for change in changes:
        if (change["t"], change["fine_x"]) != (old_t, old_fine_x):
            break
        change["t"], change["fine_x"] = t, fine_x
        if change["mask"] & bits.RENDERING:
            change["v"] = picture.address_at(t, min(int(change["place"]), beam.PICTURE_END - 1))
