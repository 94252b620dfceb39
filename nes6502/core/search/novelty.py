"""How unlike the better machines each one is, going only by the values of RAM's bytes."""

import numpy as np
from numpy.typing import NDArray

from nes6502.core.jit import BLOCK, differing_words, entry_point, inline, int64, record_at, unsigned
from nes6502.core.record import Nes, word_of
from nes6502.core.search.packing import Words, pack, unpack
from nes6502.core.search.plan import Plan

RAM = word_of("memory")
RAM_BYTES = 0x10000  # with the cartridge's, and the gaps
SEEN_BYTES = 0x100 // 8  # for each of them: a bit for each value
_WHOLE = 1 << 40

_nes_at, _plan_at = record_at(Nes), record_at(Plan)


@inline
def _see_word(word: int, first_byte: int, seen: NDArray[np.uint8], counts: Words) -> int:
    novelty = 0
    for byte in range(first_byte, first_byte + 8):
        value, word = word & 0xFF, word >> 8
        at, bit = unsigned(byte * SEEN_BYTES + (value >> 3)), 1 << (value & 7)
        if not seen[at] & bit:
            seen[at] |= bit
            counts[unsigned(byte)] += 1
            novelty += _WHOLE // int64(counts[unsigned(byte)])
    return novelty


@entry_point
def rate_novelty(
    plan_address: int,
    nes_address: int,
    record: Words,
    base: Words,
    machines: Words,
    starts: Words,
    order: Words,
    last: Words,
    seen: NDArray[np.uint8],
    counts: Words,
    packed: Words,
    novelties: Words,
) -> int:
    """Goes through the machines in `order`, and rates each for the values that it is first to have.

    A byte's nth value is worth 1/n, so that a flag outweighs a byte of noise. `last` is for
    the RAM of the machine before, `seen` and `counts` for each byte's values so far.
    """
    nes, plan = _nes_at(nes_address), _plan_at(plan_address)
    for index in range(len(order)):
        unpack(record, machines, starts[order[index]], starts[order[index] + 1])
        novelty = 0
        for span in range(2):
            for block in range(max(plan.spans[2 * span], RAM), plan.spans[2 * span + 1], BLOCK):
                lanes = differing_words(record, last, block) if index else 0xFF
                for lane in range(BLOCK if lanes else 0):
                    if (lanes >> lane) & 1:
                        word = last[unsigned(block + lane)] = int64(record[unsigned(block + lane)])
                        novelty += _see_word(word, 8 * (block + lane - RAM), seen, counts)
        novelties[index] = novelty
        pack(nes, plan, record, base, packed, 0)
    return 0
