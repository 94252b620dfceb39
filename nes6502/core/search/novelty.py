"""How unlike the better machines each one is, going only by the values of RAM's bytes."""

from typing import Any

from nes6502.core.jit import BLOCK, entry_point, inline, int64, jit, record_at, unsigned
from nes6502.core.record import word_of
from nes6502.core.search.packing import Words
from nes6502.core.sizes import PRG_START
from nes6502.core.structs import U16, array, byte_array, struct

_RAM, _WORDS = word_of("memory"), PRG_START // 8  # with the cartridge's, and the gaps
_WHOLE = 1 << 40


@struct
class Seen:
    """What the machines so far have had in RAM. It starts as zeros, and most is never touched."""

    values: Any = byte_array(PRG_START * 0x100 // 8)  # for each byte, a bit for each value
    counts: Any = array(U16, PRG_START)  # of those bits
    last: Any = array(int, _WORDS)  # each word's latest value
    owner: Any = array(int, _WORDS)  # the last machine in which it was not the base's, from 1
    # The words in which no machine has yet been like the base.
    unlike: Any = array(U16, _WORDS)


_seen_at = record_at(Seen)


@jit
def _see_word(seen: Seen, place: int, word: int) -> int:
    novelty, seen.last[unsigned(place)] = 0, word
    for byte in range(8 * place, 8 * place + 8):
        value, word = word & 0xFF, word >> 8
        at, bit = unsigned((byte << 8 | value) >> 3), 1 << (value & 7)
        if not seen.values[at] & bit:
            seen.values[at] |= bit
            seen.counts[unsigned(byte)] += 1
            novelty += _WHOLE // int64(seen.counts[unsigned(byte)])
    return novelty


@inline
def _see_machine(seen: Seen, base: Words, number: int, packed: Words, at: int, end: int) -> int:
    """In the words that it has packed."""
    novelty = 0
    while at < end:
        header = int64(packed[unsigned(at)])
        at += 1
        for lane in range(BLOCK):
            place = (header >> BLOCK) + lane - _RAM
            if (header >> lane) & 1 and 0 <= place < _WORDS:
                word, owner = int64(packed[unsigned(at)]), seen.owner[unsigned(place)]
                if not owner and number > 1:  # so all the others have been like the base here
                    _see_word(seen, place, int64(base[unsigned(_RAM + place)]))
                if not owner or word != seen.last[unsigned(place)]:
                    novelty += _see_word(seen, place, word)
                seen.owner[unsigned(place)] = number
            at += (header >> lane) & 1
    return novelty


@entry_point
def rate_novelty(
    seen_address: int, base: Words, machines: Words, starts: Words, order: Words, novelties: Words
) -> int:
    """Goes through the machines in `order`, and rates each for the values that it is first to have.

    A byte's nth value is worth 1/n, so that a flag outweighs a byte of noise. The first machine
    has all of its values to itself.
    """
    seen, unlike = _seen_at(seen_address), 0
    for index in range(len(order)):
        start, end = starts[order[index]], starts[order[index] + 1]
        novelty, still = _see_machine(seen, base, index + 1, machines, start, end), 0
        for each in range(unlike if index else _WORDS):
            place = int64(seen.unlike[each]) if index else each
            if seen.owner[place] == index + 1:
                seen.unlike[still] = place
                still += 1
            elif index:
                novelty += _see_word(seen, place, int64(base[_RAM + place]))
        novelties[index], unlike = novelty if index else 2 * PRG_START * _WHOLE, still
    return 0
