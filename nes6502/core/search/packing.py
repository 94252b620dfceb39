"""A machine as its differences from the base. Equal machines give equal words.

The record is taken in blocks of eight words. A block that differs gives a header, with its place
and a bit for each word that differs, and then those words. Between steps the record is the base.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nes6502.core import sizes
from nes6502.core.jit import BLOCK, differing_words, inline, int64, jit, unsigned
from nes6502.core.record import Nes, word_of
from nes6502.core.search.plan import SPANS, Plan

Words: TypeAlias = NDArray[np.int64]

CHANGE_WORDS, SECTOR_WORDS = 3, sizes.FLASH_SECTOR // 8
_CHANGES, _MARKS, _FLASHED = word_of("changes"), word_of("flashed"), word_of("flashed_bytes")
_MARK_WORDS = sizes.PRG_SIZE // sizes.FLASH_SECTOR // 8
_PRG = word_of("memory") + sizes.PRG_START // 8
# Unsigned, since LLVM may assume that a signed product never overflows.
_STIRRER, _WORD, _FOLD, _DROPPED = map(unsigned, (0x5851F42D4C957F2D, (1 << 64) - 1, 29, 33))


def most_words(plan: Plan) -> int:
    """That one machine can take."""
    spans = sum(plan.spans[1::2]) - sum(plan.spans[::2])
    flash = 2 * plan.flash_sectors * SECTOR_WORDS + _MARK_WORDS
    return (spans + flash + sizes.CHANGES_SIZE * CHANGE_WORDS) * (BLOCK + 1) // BLOCK


@inline
def unpack(record: Words, packed: Words, at: int, end: int) -> None:
    while at < end:
        header = int64(packed[unsigned(at)])
        at += 1
        for lane in range(BLOCK):
            if (header >> lane) & 1:
                record[unsigned((header >> BLOCK) + lane)] = packed[unsigned(at)]
                at += 1


@jit
def _pack_span(record: Words, base: Words, first: int, end: int, packed: Words, at: int) -> int:
    for block in range(first, end, BLOCK):
        lanes = differing_words(record, base, block)
        if lanes:
            packed[unsigned(at)] = (block << BLOCK) | lanes
            at += 1
            for lane in range(BLOCK):
                if (lanes >> lane) & 1:
                    word = unsigned(block + lane)
                    packed[unsigned(at)], record[word] = record[word], base[word]
                    at += 1
    return at


@inline
def _pack_changes(record: Words, count: int, packed: Words, at: int) -> int:
    """All of them, since a run leaves scraps after the last, where the base has none."""
    for word in range(_CHANGES, _CHANGES + count * CHANGE_WORDS):
        if (word - _CHANGES) % BLOCK == 0:
            lanes = min(_CHANGES + count * CHANGE_WORDS - word, BLOCK)
            packed[unsigned(at)] = (word << BLOCK) | ((1 << lanes) - 1)
            at += 1
        packed[unsigned(at)] = record[unsigned(word)]
        at += 1
    return at


@inline
def pack(nes: Nes, plan: Plan, record: Words, base: Words, packed: Words, at: int) -> int:
    """Packs the machine from `at` on, and gives where it ends. The record is then the base."""
    at = _pack_changes(record, nes.ppu.change_count, packed, at)
    if plan.flash_sectors:
        for sector in range(plan.flash_sectors):
            for part in range(2 * nes.flashed[sector]):
                first = (_FLASHED if part else _PRG) + sector * SECTOR_WORDS
                at = _pack_span(record, base, first, first + SECTOR_WORDS, packed, at)
        at = _pack_span(record, base, _MARKS, _MARKS + _MARK_WORDS, packed, at)
    for span in range(SPANS):
        at = _pack_span(record, base, plan.spans[2 * span], plan.spans[2 * span + 1], packed, at)
    return at


@inline
def hash_of(packed: Words, start: int, end: int) -> int:
    """It has 31 bits."""
    value = unsigned(0)
    for at in range(start, end):
        value = ((value ^ (value >> _FOLD) ^ unsigned(packed[unsigned(at)])) * _STIRRER) & _WORD
    return int64(value >> _DROPPED)
