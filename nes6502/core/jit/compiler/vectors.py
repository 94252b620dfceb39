"""Operations on many bytes or numbers at once, which LLVM would not make of a loop."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from nes6502.core.jit.compiler.intrinsics import WORD, fixed, span
from nes6502.core.jit.primitives import BLOCK, LANES

_BYTES, _I32 = ir.VectorType(ir.IntType(8), LANES), ir.IntType(32)


def _pointer(context: Any, builder: Any, start: tuple[Any, ...], count: int, kind: Any) -> Any:
    return builder.bitcast(span(context, builder, start, WORD(count)), kind.as_pointer())


@fixed
def load_word(_typing: Any, source: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, (source, *args), 8, WORD), align=1)

    return types.int64(source, types.int64), generate


@fixed
def store_word(_typing: Any, target: Any, _at: Any, _word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[2], _pointer(context, builder, (target, *args[:2]), 8, WORD), align=1)
        return context.get_dummy_value()

    return types.void(target, types.int64, types.int64), generate


@fixed
def differing_words(_typing: Any, first: Any, second: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        block, ends = ir.VectorType(WORD, BLOCK), ((first, args[0]), (second, args[1]))
        places = (_pointer(context, builder, (*each, args[2]), BLOCK, block) for each in ends)
        differ = builder.icmp_unsigned("!=", *(builder.load(each, align=8) for each in places))
        return builder.zext(builder.bitcast(differ, ir.IntType(BLOCK)), WORD)

    return types.int64(first, second, types.int64), generate


@fixed
def look_up(
    _typing: Any, target: Any, _at: Any, source: Any, _start: Any, tables: Any, _table_at: Any
) -> Any:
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


@fixed
def interleave(_typing: Any, target: Any, _at: Any, source: Any, _start: Any, _pitch: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        def plane(number: int) -> Any:
            start = builder.add(args[3], builder.mul(args[4], WORD(number)))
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


def vector_adder(count: int) -> Any:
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

    return intrinsic(add)
