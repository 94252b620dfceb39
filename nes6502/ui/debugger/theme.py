"""Fonts, spacing and colours."""

from pathlib import Path
from typing import NamedTuple

import imgui_bundle
from imgui_bundle import ImVec2, imgui

from nes6502.ui.debugger.widgets import (
    ACCENT,
    BACKGROUND,
    BLUE,
    FAINT,
    HOVERED,
    PANEL,
    RAISED,
    TEXT,
    faded,
)

_FONT_FOLDER = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
_FONT_SIZE = 15
_ICON_SIZE = 12
_CLEAR = faded(PANEL, 0)
_COLOURS = (
    (TEXT, "text input_text_cursor"),
    (FAINT, "text_disabled scrollbar_grab_active"),
    (PANEL, "window_bg tab_selected tab_dimmed_selected"),
    (BACKGROUND, "title_bg title_bg_active title_bg_collapsed menu_bar_bg tab tab_dimmed"),
    (BACKGROUND, "docking_empty_bg border"),
    (RAISED, "frame_bg button header tab_hovered separator table_border_light table_border_strong"),
    (faded(RAISED, 0.6), "table_header_bg"),
    (faded(RAISED, 0.3), "table_row_bg_alt"),
    (imgui.ImVec4(0.115, 0.125, 0.175, 1), "popup_bg"),
    (HOVERED, "frame_bg_hovered frame_bg_active button_hovered header_hovered header_active"),
    (HOVERED, "scrollbar_grab scrollbar_grab_hovered resize_grip"),
    (ACCENT, "check_mark slider_grab slider_grab_active tab_selected_overline plot_lines_hovered"),
    (ACCENT, "separator_active resize_grip_active plot_histogram_hovered nav_cursor"),
    (faded(ACCENT, 0.45), "button_active separator_hovered resize_grip_hovered docking_preview"),
    (BLUE, "plot_lines plot_histogram text_link"),
    (faded(BLUE, 0.35), "text_selected_bg"),
    (faded(BACKGROUND, 0.6), "modal_window_dim_bg"),
    (_CLEAR, "scrollbar_bg tab_dimmed_selected_overline"),
)


class Fonts(NamedTuple):
    code: imgui.ImFont  # Inside panels. It is the default.
    prose: imgui.ImFont  # Around them.


def apply_theme(scale: float) -> Fonts:
    style = imgui.get_style()
    for colour, names in _COLOURS:
        for name in names.split():
            style.set_color_(imgui.Col_[name].value, colour)
    style.window_padding = ImVec2(8, 6)
    style.frame_padding = ImVec2(6, 3)
    style.item_spacing = ImVec2(6, 4)
    style.cell_padding = ImVec2(4, 1)
    style.frame_rounding = style.grab_rounding = style.tab_rounding = 4
    style.popup_rounding = style.window_rounding = 6
    style.scrollbar_size = 11
    style.docking_separator_size = 3
    style.tab_bar_border_size = 0
    style.separator_text_border_size = 1
    style.window_menu_button_position = imgui.Dir.none
    style.docking_node_has_close_button = False
    style.tab_close_button_min_width_selected = 0
    style.scale_all_sizes(scale)
    style.font_size_base = _FONT_SIZE
    style.font_scale_dpi = scale
    return Fonts(_font("Inconsolata-Medium.ttf"), _font("Roboto/Roboto-Regular.ttf"))


def _font(name: str) -> imgui.ImFont:
    atlas = imgui.get_io().fonts
    font = atlas.add_font_from_file_ttf(str(_FONT_FOLDER / name), _FONT_SIZE)
    # Further fonts fill the first one's gaps: icons, then Greek and Cyrillic.
    for extra, size in (("Font_Awesome_6_Free-Solid-900.otf", _ICON_SIZE), ("DroidSans.ttf", 14)):
        merged = imgui.ImFontConfig()
        merged.merge_mode = True
        atlas.add_font_from_file_ttf(str(_FONT_FOLDER / extra), size, merged)
    return font
