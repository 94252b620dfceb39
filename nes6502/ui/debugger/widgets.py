"""The theme's colours, and the small parts that several panels use.

Text goes through `text` and `tooltip`, so that ImGui never takes it for a format or a label.
"""

from collections.abc import Callable

from imgui_bundle import ImVec4, imgui

from romkit.errors import Error
from romkit.expressions import ExpressionError
from romkit.files import legible


def _colour(rgb: int) -> ImVec4:
    return ImVec4((rgb >> 16) / 255, ((rgb >> 8) & 0xFF) / 255, (rgb & 0xFF) / 255, 1)


BACKGROUND = _colour(0x0E0F14)
PANEL = _colour(0x171922)
RAISED = _colour(0x252938)
HOVERED = _colour(0x363C52)
TEXT = _colour(0xE4E6EE)
FAINT = _colour(0x8A91A8)
ACCENT = _colour(0xFFC84A)  # The present moment, and what has just changed.
RED = _colour(0xFF6B72)  # Breakpoints, errors and writes.
GREEN = _colour(0x7FD98C)
BLUE = _colour(0x74B8FF)
CYAN = _colour(0x6FDCD8)
PURPLE = _colour(0xC9A0FF)
ORANGE = _colour(0xFFA66B)

_COLOUR_TEXT = imgui.Col_.text.value
_TOOLTIP_WIDTH = 30  # In font heights.


def faded(colour: ImVec4, alpha: float) -> ImVec4:
    return ImVec4(colour.x, colour.y, colour.z, alpha)


def packed(colour: ImVec4, alpha: float = 1.0) -> int:
    """A colour as draw lists take it."""
    return (imgui.color_convert_float4_to_u32(colour) & 0xFFFFFF) | (round(255 * alpha) << 24)


def number_forms(value: int) -> str:
    """A number in decimal and hex, and a byte in binary too."""
    if value < 0:
        return str(value)
    return f"{value}  ${value:02X}  %{value:08b}" if value <= 0xFF else f"{value}  ${value:04X}"


def one_line(words: str) -> str:
    return " ".join(legible(words).split())


def text(words: str, colour: ImVec4 | None = None, wrap: bool = False) -> None:
    if colour is not None:
        imgui.push_style_color(_COLOUR_TEXT, colour)
    if wrap:
        imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(legible(words))
    if wrap:
        imgui.pop_text_wrap_pos()
    if colour is not None:
        imgui.pop_style_color()


def keep_clear_of(top: float, bottom: float, words: str, left: float | None = None) -> None:
    """Puts the next tooltip beside the pointer: under this row, or over it if there is no room."""
    room, gap = imgui.get_main_viewport().size, imgui.get_font_size() / 2
    size = imgui.calc_text_size(legible(words), wrap_width=2 * gap * _TOOLTIP_WIDTH)
    padding = imgui.get_style().window_padding
    width, height = size.x + 2 * padding.x, size.y + 2 * padding.y
    x = max(min(left or imgui.get_mouse_pos().x + 2 * gap, room.x - width), 0)
    y = bottom + gap if bottom + gap + height <= room.y else top - gap - height
    imgui.set_next_window_pos((x, y))


def tooltip(words: str, row: tuple[float, float] | None = None) -> None:
    """Explains the last item, once the mouse has rested on it, clear of the row it is about."""
    if not imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip.value):
        return
    if row:
        keep_clear_of(*row, words)
    show_tooltip(words)


def show_tooltip(words: str, colour: ImVec4 | None = None) -> None:
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(imgui.get_font_size() * _TOOLTIP_WIDTH)
        text(words, colour)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def lit_button(label: str, colour: ImVec4 | None, width: float = 0) -> bool:
    """A button filled with a colour, or an ordinary one."""
    if colour is None:
        return imgui.button(label, (width, 0))
    imgui.push_style_color(_COLOUR_TEXT, BACKGROUND)
    imgui.push_style_color(imgui.Col_.button.value, colour)
    imgui.push_style_color(imgui.Col_.button_hovered.value, faded(colour, 0.85))
    imgui.push_style_color(imgui.Col_.button_active.value, faded(colour, 0.7))
    clicked = imgui.button(label, (width, 0))
    imgui.pop_style_color(4)
    return clicked


def choice(words: str, chosen: bool = False, colour: ImVec4 | None = None) -> bool:
    """A row of any text that can be clicked. Push an id of its own first."""
    left = imgui.get_cursor_pos_x()
    clicked, _ = imgui.selectable("##choice", chosen)
    imgui.same_line()
    imgui.set_cursor_pos_x(left)
    text(words, colour)
    return clicked


def begin_dialog(title: str, width: float) -> bool:
    """Opens it in the middle of the window. If this is true, `imgui.end_popup` must follow."""
    if not imgui.is_popup_open(title):
        imgui.open_popup(title)
    imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), 0, (0.5, 0.5))
    imgui.set_next_window_size((min(width, imgui.get_main_viewport().size.x), 0))
    flags = imgui.WindowFlags_.no_resize.value | imgui.WindowFlags_.no_saved_settings.value
    return imgui.begin_popup_modal(title, None, flags)[0]


def close_on_escape() -> None:
    if imgui.is_key_pressed(imgui.Key.escape):
        imgui.close_current_popup()


def same_line_if_room(label: str) -> bool:
    """Before a button, which otherwise starts a new row."""
    style = imgui.get_style()
    needed = imgui.calc_text_size(label).x + 2 * style.frame_padding.x + style.item_spacing.x
    right = imgui.get_cursor_screen_pos().x + imgui.get_content_region_avail().x
    if has_room := imgui.get_item_rect_max().x + needed <= right:
        imgui.same_line()
    return has_room


def expression_input(
    label: str, typed: str, check: Callable[[str], object], hint: str = ""
) -> tuple[bool, str]:
    """A text field. Returns whether Enter was pressed on text that is sound, and the text.

    What `check` raises is underlined in the field and explained under it. Blank text is sound.
    """
    flags = imgui.InputTextFlags_.enter_returns_true.value
    width = imgui.calc_item_width()
    entered, typed = imgui.input_text_with_hint(label, hint, typed, flags)
    try:
        if typed.strip():
            check(typed)
    except Error as error:
        _mark(typed, error, width)
        if entered:
            imgui.set_keyboard_focus_here(-1)
        return False, typed
    return entered, typed


def _mark(typed: str, error: Error, width: float) -> None:
    start, end = (error.start, error.end) if isinstance(error, ExpressionError) else (0, 0)
    if not end:
        start, end = 0, len(typed)
    corner, bottom = imgui.get_item_rect_min(), imgui.get_item_rect_max().y
    right_edge = corner.x + width
    origin = corner.x + imgui.get_style().frame_padding.x
    if imgui.is_item_active() and (state := _input_state()):
        origin -= state.scroll.x
    left = origin + imgui.calc_text_size(typed[:start]).x
    right = left + imgui.calc_text_size(typed[start:end] or " ").x
    left, right = (min(max(edge, corner.x), right_edge) for edge in (left, right))
    canvas = imgui.get_window_draw_list()
    canvas.add_rect_filled((left, corner.y), (right, bottom), packed(RED, 0.25))
    canvas.add_rect_filled((left, bottom - 2), (right, bottom), packed(RED))
    canvas.add_rect(
        corner, (right_edge, bottom), packed(RED, 0.6), imgui.get_style().frame_rounding
    )
    if imgui.is_item_active() or imgui.is_item_hovered():
        keep_clear_of(corner.y, bottom, str(error), corner.x)
        show_tooltip(str(error), RED)


def _input_state() -> imgui.internal.InputTextState | None:
    return imgui.internal.get_input_text_state(imgui.get_item_id())
