import pytest
from hypothesis import given
from hypothesis import strategies as st

from romkit.expressions import ExpressionError, evaluate, parse, parse_number

NAMES = {"x": 2, "Reset@loop": 0x8001}


def value(text):
    return evaluate(parse(text), NAMES.__getitem__, lambda address: address + 1 & 0xFF)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3", 7),
        ("8 - 2 - 1", 5),
        ("1 << 2 + 1", 8),
        ("1 | 2 ^ 3 & 5", 3),
        ("2 & 2 == 2", 0),
        ("1 < 2 == 1", 1),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("7 %11", 7),
        ("x * %11", 6),
        ("!x + ~0", -1),
        (">Reset@loop + <Reset@loop", 0x81),
        ("'A'", 65),
        ("[x] == 3 && x > 1", 1),
        ("{$10}", 0x1211),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("0 && 1 / 0", 0),
        ("1 << 40", 1 << 40),
        ("1 << 99999999999", 0),
    ],
)
def test_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "message", "start"),
    [
        ("x = 1", "use == to compare", 2),
        ("[x", "expected ']'", 2),
        ("1 +", "expected a value", 3),
        ("1 2", "unexpected '2'", 2),
        ("x + $G", "not a number", 4),
        ("9" * 5000, "too many digits", 0),
        ("(" * 5000, "nest at most 64", 64),
        ("1+" * 5000, "at most 256 operators", 513),
        ("1 / 0", "division by zero", 0),
    ],
    ids=lambda part: str(part)[:20],
)
def test_errors(text, message, start):
    with pytest.raises(ExpressionError, match=message) as caught:
        value(text)
    assert caught.value.start == start


def test_number_forms():
    assert {parse_number(text) for text in ("41", "$29", "0x29", "%101001", " 041 ")} == {41}
    assert parse_number("-$10") == -16


@given(st.text("01$%x'\\()[]{}<>=!&|+-*/?: ²", max_size=20))
def test_any_text_gives_a_number_or_an_expression_error(text):
    try:
        result = evaluate(parse(text), len, lambda address: 0)
    except ExpressionError as error:
        assert 0 <= error.start <= len(text)
    else:
        assert type(result) is int
