"""What FCEUX puts in RAM at power-on, for a `RAMInitOption` and a `RAMInitSeed`, and back."""

from collections.abc import Iterator

_RAM_SIZE = 0x800
# By option, what RAM is filled with. Any other but the random one is the first.
_PATTERNS = {0: bytes(4) + b"\xff" * 4, 1: b"\xff", 2: b""}
_RANDOM = 3

_WORD = (1 << 64) - 1
_STATE_BITS = 128
_SPLITMIX_STEP = 0x9E3779B97F4A7C15
_SPLITMIX_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def ram_for(option: int, seed: int) -> bytes:
    """Empty for zeros."""
    if option == _RANDOM:
        return _random_bytes(_splitmix(seed, 1), _splitmix(seed, 2), _RAM_SIZE)
    return (_PATTERNS.get(option, _PATTERNS[0]) * _RAM_SIZE)[:_RAM_SIZE]


def option_and_seed(ram: bytes) -> tuple[int, int] | None:
    """None if FCEUX cannot start with this RAM."""
    ram = ram.ljust(_RAM_SIZE, b"\0")
    fitting = (each for each in _guesses(ram) if ram_for(*each).ljust(_RAM_SIZE, b"\0") == ram)
    return next(fitting, None)


def _guesses(ram: bytes) -> Iterator[tuple[int, int]]:
    yield from ((option, 0) for option in _PATTERNS)
    yield _RANDOM, _seed_of(_state_behind(ram) & _WORD)


def _splitmix(seed: int, step: int) -> int:
    value = ((seed & 0xFFFFFFFF) + step * _SPLITMIX_STEP) & _WORD
    for shift, factor in _SPLITMIX_ROUNDS:
        value = ((value ^ (value >> shift)) * factor) & _WORD
    return value


def _seed_of(value: int) -> int:
    """Undoes SplitMix64's first step. FCEUX reads a seed as a signed number."""
    for shift, factor in reversed(_SPLITMIX_ROUNDS):
        value = (value * pow(factor, -1, _WORD + 1)) & _WORD
        value ^= (value >> shift) ^ (value >> 2 * shift)
    return int.from_bytes(((value - _SPLITMIX_STEP) & 0xFFFFFFFF).to_bytes(4), signed=True)


def _random_bytes(first: int, second: int, count: int) -> bytes:
    """The low bytes of xoroshiro128+ (55, 14, 36)."""

    def turned(value: int, bits: int) -> int:
        return ((value << bits) | (value >> (64 - bits))) & _WORD

    values = bytearray()
    for _ in range(count):
        values.append((first + second) & 0xFF)
        second ^= first
        first, second = turned(first, 55) ^ second ^ ((second << 14) & _WORD), turned(second, 36)
    return bytes(values)


def _state_behind(ram: bytes) -> int:
    """Each byte's lowest bit is an XOR of bits of the generator's state, so elimination finds it.

    A row has those lowest bits in its upper half, and the state that gives them in its lower.
    """
    rows: dict[int, int] = {}  # by their highest bit

    def reduced(values: bytes, state: int) -> int:
        row = sum((values[at] & 1) << (_STATE_BITS + at) for at in range(_STATE_BITS)) | state
        while row.bit_length() in rows:
            row ^= rows[row.bit_length()]
        return row

    for state in (1 << bit for bit in range(_STATE_BITS)):
        row = reduced(_random_bytes(state & _WORD, state >> 64, _STATE_BITS), state)
        rows[row.bit_length()] = row
    return reduced(ram, 0)
