"""The bounds of an expression."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nes6502
from nes6502.console.addresses import Scope
from nes6502.console.conditions import OPERATORS, compile_expression
from nes6502.console.value_range import range_of

LEAVES = st.sampled_from(["[0]", "[1]", "{0}", "x", "pc", "1", "8", "255", "256", str(1 << 62)])
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda part: (
        st.builds("({} {} {})".format, part, st.sampled_from([*OPERATORS, "&&", "||"]), part)
        | st.builds("({}{})".format, st.sampled_from("-~!<>"), part)
        | st.builds("({} ? {} : {})".format, part, part, part)
    ),
    max_leaves=6,
)


@given(EXPRESSIONS, st.lists(st.sampled_from([0, 1, 8, 254, 255]), min_size=2, max_size=2))
def test_the_core_never_gives_a_value_outside_them(text, memory):
    least, most = range_of(compile_expression(text, Scope()))
    assert least <= nes6502.flat(memory).evaluate(text) <= most


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("[0] * 256 + [1]", (0, 65535)),
        ("[0] - [1]", (-255, 255)),
        ("[0] > 254", (0, 1)),
        ("[0] > 255", (0, 0)),
        ("[1] && [0] < 0 || $41 == 4", (0, 0)),
        ("([0] & 3) != 4", (1, 1)),
        ("x ? 3 : {0}", (0, 65535)),
    ],
)
def test_examples(text, bounds):
    assert range_of(compile_expression(text, Scope())) == bounds
