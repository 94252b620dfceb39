"""Operations on many bytes or numbers at once, which LLVM would not make of a loop."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types

from nes6502.core.jit.intrinsics import in_python, span

LANES = 32
BLOCK = 8  # words

_BYTES, _I32, _WORD = ir.VectorType(ir.IntType(8), LANES), ir.IntType(32), ir.IntType(64)


def _pointer(context: Any, builder: Any, start: tuple[Any, ...], count: int, kind: Any) -> Any:
    return builder.bitcast(span(context, builder, start, _WORD(count)), kind.as_pointer())


@in_python(lambda source, at: int.from_bytes(source[at : at + 8], "little"))
def load_word(_typing: Any, source: Any, _at: Any) -> Any:
    """Eight bytes of an array, the first lowest."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, (source, *args), 8, _WORD), align=1)

    return types.int64(source, types.int64), generate


def _store_word(target: Any, at: int, word: int) -> None:
    target[at : at + 8] = int(word).to_bytes(8, "little")


@in_python(_store_word)
def store_word(_typing: Any, target: Any, _at: Any, _word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[2], _pointer(context, builder, (target, *args[:2]), 8, _WORD), align=1)
        return context.get_dummy_value()

    return types.void(target, types.int64, types.int64), generate


def _differing_words(first: Any, second: Any, at: int) -> int:
    differ = first[at : at + BLOCK] != second[at : at + BLOCK]
    return int(np.packbits(differ, bitorder="little")[0])


@in_python(_differing_words)
def differing_words(_typing: Any, first: Any, second: Any, _at: Any) -> Any:
    """A bit for each of a `BLOCK` of words in which two arrays differ, the first lowest."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        block, ends = ir.VectorType(_WORD, BLOCK), ((first, args[0]), (second, args[1]))
        places = (_pointer(context, builder, (*each, args[2]), BLOCK, block) for each in ends)
        differ = builder.icmp_unsigned("!=", *(builder.load(each, align=8) for each in places))
        return builder.zext(builder.bitcast(differ, ir.IntType(BLOCK)), _WORD)

    return types.int64(first, second, types.int64), generate


def _look_up(target: Any, at: int, source: Any, start: int, tables: Any, table_at: int) -> None:
    target[at : at + LANES] = [tables[table_at + i % LANES] for i in source[start : start + LANES]]


@in_python(_look_up)
def look_up(
    _typing: Any, target: Any, _at: Any, source: Any, _start: Any, tables: Any, _table_at: Any
) -> Any:
    """Replaces `LANES` bytes by their entries in a table of as many."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        ends = (target, *args[0:2]), (source, *args[2:4]), (tables, *args[4:6])
        place, *inputs = (_pointer(context, builder, each, LANES, _BYTES) for each in ends)
        indexes, table = (builder.load(each, align=1) for each in inputs)
        indexes, values = builder.and_(indexes, _BYTES(LANES - 1)), _BYTES(None)
        for lane in map(_I32, range(LANES)):  # LLVM knows this for one shuffle, if it stands alone
            value = builder.extract_element(table, builder.extract_element(indexes, lane))
            values = builder.insert_element(values, value, lane)
        builder.store(values, place, align=1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64, tables, types.int64), generate


def _interleave(target: Any, at: int, source: Any, start: int, pitch: int) -> None:
    for plane in range(3):
        target[at + plane : at + 3 * LANES : 3] = source[start + plane * pitch :][:LANES]


@in_python(_interleave)
def interleave(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _pitch: Any) -> Any:
    """Deals `LANES` bytes from each of three planes, `pitch` apart, into threes."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        def plane(number: int) -> Any:
            start = builder.add(args[3], builder.mul(args[4], _WORD(number)))
            place = _pointer(context, builder, (source, args[2], start), LANES, _BYTES)
            return builder.load(place, align=1)

        def shuffle(first: Any, second: Any, order: list[int]) -> Any:
            return builder.shuffle_vector(first, second, ir.VectorType(_I32, len(order))(order))

        first, second, third = map(plane, range(3))
        joined = list(range(2 * LANES))
        order = [number * LANES + lane for lane in range(LANES) for number in range(3)]
        dealt = shuffle(shuffle(first, second, joined), shuffle(third, third, joined), order)
        place = _pointer(context, builder, (target, *args[:2]), 3 * LANES, dealt.type)
        builder.store(dealt, place, align=1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64, types.int64), generate


def _add_scaled(target: Any, at: int, source: Any, start: int, factor: int, count: int) -> None:
    target[at : at + count] += np.array(source[start : start + count], np.int32) * np.int32(factor)


def vector_adder(count: int) -> Callable[..., None]:
    """Builds `add(target, at, source, start, factor)`, for arrays of 32-bit integers.

    It is `target[at : at + count] += factor * source[start : start + count]` as one operation on
    vectors, which LLVM would not dare to make of a loop, since the arrays might overlap.
    """

    def add(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _factor: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            word = ir.IntType(32)
            vector = ir.VectorType(word, count)
            sums, parts = (
                builder.bitcast(
                    span(context, builder, each, args[1].type(count)), vector.as_pointer()
                )
                for each in ((target, *args[0:2]), (source, *args[2:4]))
            )
            first = builder.insert_element(vector(None), builder.trunc(args[4], word), word(0))
            factors = builder.shuffle_vector(first, first, vector(None))
            scaled = builder.mul(builder.load(parts, align=4), factors)
            builder.store(builder.add(builder.load(sums, align=4), scaled), sums, align=4)
            return context.get_dummy_value()

        return types.void(target, types.int64, source, types.int64, types.int64), generate

    return in_python(partial(_add_scaled, count=count))(add)
