import pytest
from hypothesis import given
from hypothesis import strategies as st

from nes6502.ui.play.layout import CAPTION_HEIGHT, LEGEND_WIDTH, Layout, first_size, fit


@given(st.integers(256, 8000), st.integers(256, 5000), st.booleans())
def test_everything_fits_at_the_largest_whole_scale(width, height, has_caption):
    layout = fit(width, height, has_caption)
    wide, high = 256 + LEGEND_WIDTH * layout.has_legend, 240 + CAPTION_HEIGHT * has_caption
    assert 0 <= layout.left <= width - layout.scale * wide
    assert 0 <= layout.top <= height - layout.scale * high
    assert (layout.scale + 1) * wide > width or (layout.scale + 1) * high > height


@pytest.mark.parametrize(
    ("screen", "scale"), [((1366, 768), 2), ((1440, 900), 3), ((1920, 1080), 3), ((3840, 2160), 4)]
)
def test_the_window_opens_with_its_keys_and_no_border(screen, scale):
    assert fit(*first_size(*screen, False), False) == Layout(0, 0, scale, has_legend=True)


def test_a_small_window_is_all_picture():
    assert fit(512, 480, False) == Layout(0, 0, 2, has_legend=False)
