"""Keys reach a text field as they were pressed, wherever the draws fall between them."""

from itertools import product
from unittest.mock import Mock

import pytest
from imgui_bundle import imgui
from windowless import imgui_context

import nes6502.ui.window  # noqa: F401  (It lets pyglet be imported with no display.)

try:
    from pyglet.window import key

    from nes6502.ui.debugger.events import Events
except ImportError as error:
    pytest.skip(f"pyglet's keys need OpenGL's libraries: {error}", allow_module_level=True)

CTRL, SHIFT = key.MOD_CTRL, key.MOD_SHIFT
DOWN, UP = "on_key_press", "on_key_release"
SELECT_ALL = [(DOWN, key.LCTRL, 0), (DOWN, key.A, CTRL), (UP, key.LCTRL, CTRL), (UP, key.A, 0)]
LEFT_THEN_SHIFT = [
    (DOWN, key.LEFT, 0),
    (DOWN, key.LSHIFT, 0),
    (UP, key.LEFT, SHIFT),
    (UP, key.LSHIFT, SHIFT),
]


def field_after(strokes, draws):
    """A field of "abc" after the strokes and a typed z, with these draws after each stroke."""
    text = ""

    def draw(count):
        nonlocal text
        for _ in range(count):
            events.begin_frame()
            if imgui.get_frame_count() == 2:
                imgui.set_keyboard_focus_here()
            _, text = imgui.input_text("field", text)
            imgui.render()

    with imgui_context():
        imgui.get_io().config_mac_osx_behaviors = False
        events = Events(Mock(get_framebuffer_size=lambda: (640, 480)))
        draw(4)
        events.on_text("abc")
        draw(2)
        for (handler, *arguments), count in zip(strokes, draws, strict=True):
            getattr(events, handler)(*arguments)
            draw(count)
        events.on_text("z")
        draw(10)
        events.close()
    return text


@pytest.mark.parametrize(("strokes", "text"), [(SELECT_ALL, "z"), (LEFT_THEN_SHIFT, "abzc")])
def test_a_key_keeps_the_modifiers_that_it_was_pressed_with(strokes, text):
    results = {field_after(strokes, draws) for draws in product((0, 1, 2), repeat=len(strokes))}
    assert results == {text}
