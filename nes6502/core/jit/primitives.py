"""What the core needs and numba's Python cannot say: its meaning here, its code in `compiler/`."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from nes6502.core.jit.decorators import compiled_by

LANES = 32  # bytes
BLOCK = 8  # words
STOP = REFUSED = -1
# How threaded code passes the 6502's registers: every argument in a register, and none saved.
CONVENTION = "preserve_nonecc"
IN_ARGUMENTS = ("cycles", "pc", "a", "x", "y", "sp", "nz", "carry")

Cases: TypeAlias = Mapping[int, Sequence[int]]


@cache
def record_at(struct: Any) -> Callable[[int], Any]:
    """Builds a function that sees the record at an address."""
    return compiled_by("intrinsics.record_at", struct)(lambda at: struct.from_address(at))


def maker_of(struct: Any) -> Callable[[], Any]:
    """Builds a function that gives a record of zeros, which LLVM can keep in registers."""
    return compiled_by("intrinsics.maker_of", struct)(lambda: struct())


@compiled_by("intrinsics.copy_bytes")
def copy_bytes(target: Any, at: int, source: Any, start: int, count: int) -> None:
    """`target[at : at + count] = source[start : start + count]`, which numba cannot do without
    allocating. A record counts as its bytes."""
    ctypes.memmove(ctypes.addressof(target) + at, ctypes.addressof(source) + start, count)


@compiled_by("intrinsics.unlikely")
def unlikely(truth: bool) -> bool:
    """Has the way for a false condition laid out straight on."""
    return truth


def one_of(functions: Sequence[Any]) -> Callable[[int, tuple[Any, ...]], int]:
    """Builds `call(index, arguments)`, which is `functions[index](*arguments)` or 0 for None."""

    @compiled_by("dispatch.one_of", functions)
    def call(index: int, arguments: tuple[Any, ...]) -> int:
        return int(functions[index](*arguments) or 0) if functions[index] else 0

    return call


def through_pointer(entry: Callable[..., int], field: str) -> Callable[..., int]:
    """Builds `call(record, a, b, c)`, which is `entry(the record's address, a, b, c)`.

    That field of the record has to hold the entry point's `address`. So the two entry points can be
    compiled apart, and at the same time.
    """

    @compiled_by("pointers.through_pointer", field)
    def call(record: Any, *rest: int) -> int:
        return entry(ctypes.addressof(record), *rest)

    return call


def threaded(instruction: Any, pause: Any, cases: Cases, retries: Cases) -> Callable[..., bool]:
    """Builds `run(nes, opcode, extra)`, which starts with that opcode.

    `instruction(nes, registers, extra, *cases[opcode])` is inlined with those constants. It returns
    the next opcode or STOP, and `extra` for the next. After a STOP, `pause(nes, registers, extra)`
    has the last word, in the same form. An instruction that raises has its changes to the
    registers dropped, and is tried with its `retries`. The run is false if it ended for want of
    a case or a retry, as it does at once in plain Python.
    """
    return compiled_by("threaded.threaded", instruction, pause, cases, retries)(lambda *_: False)


@compiled_by("threaded.run_threaded_at")
def run_threaded_at(nes: Any, address: int) -> bool:
    """Calls machine code that takes its arguments as an opcode's function does."""
    raise TypeError("plain Python cannot run machine code")


@compiled_by("vectors.load_word")
def load_word(source: Any, at: int) -> int:
    """Eight bytes of an array, the first lowest."""
    return int.from_bytes(source[at : at + 8], "little")


@compiled_by("vectors.store_word")
def store_word(target: Any, at: int, word: int) -> None:
    target[at : at + 8] = int(word).to_bytes(8, "little")


@compiled_by("vectors.differing_words")
def differing_words(first: Any, second: Any, at: int) -> int:
    """A bit for each of a `BLOCK` of words in which two arrays differ, the first lowest."""
    differ = first[at : at + BLOCK] != second[at : at + BLOCK]
    return int(np.packbits(differ, bitorder="little")[0])


@compiled_by("vectors.look_up")
def look_up(target: Any, at: int, source: Any, start: int, tables: Any, table_at: int) -> None:
    """Replaces `LANES` bytes by their entries in a table of as many."""
    target[at : at + LANES] = [tables[table_at + i % LANES] for i in source[start : start + LANES]]


@compiled_by("vectors.interleave")
def interleave(target: Any, at: int, source: Any, start: int, pitch: int) -> None:
    """Deals `LANES` bytes from each of three planes, `pitch` apart, into threes."""
    for plane in range(3):
        target[at + plane : at + 3 * LANES : 3] = source[start + plane * pitch :][:LANES]


def vector_adder(count: int) -> Callable[..., None]:
    """Builds a function that adds so many 32-bit integers as one operation on vectors.

    LLVM would not dare to make that of a loop, since the arrays might overlap.
    """

    @compiled_by("vectors.vector_adder", count)
    def add(target: Any, at: int, source: Any, start: int, factor: int) -> None:
        target[at : at + count] += np.int32(factor) * np.array(source[start:][:count], np.int32)

    return add
