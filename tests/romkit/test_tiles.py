import pytest

from romkit import Error, tiles


def test_colours_split_into_two_planes():
    assert tiles.parse(".123 ...3\n" + "........\n" * 7).hex() == f"51{'00' * 7}31{'00' * 7}"


def test_pictures_are_cut_across_then_down():
    square = "........ 11111111\n" * 8 + "22222222\t33333333\n" * 8
    clear, solid = bytes(8), b"\xff" * 8
    expected = [clear, clear, solid, clear, clear, solid, solid, solid, solid, clear]
    assert tiles.parse(f"; first\n{square}; second\n" + "11111111\r\n" * 8) == b"".join(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n...x....", "art:2: 'x' is not a pixel"),
        ("........\n.......", "art:2: this row is 7 pixels wide"),
        ("........\n" * 7, "art:1: this picture is 8 wide and 7 high"),
    ],
)
def test_errors(text, message):
    with pytest.raises(Error, match=message):
        tiles.parse(text, "art")
