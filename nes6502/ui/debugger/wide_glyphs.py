"""Japanese, which the window's own fonts lack, from a font of the system's once it is needed."""

from imgui_bundle import imgui

from nes6502.ui.debugger.theme import Fonts

FIRST_WIDE = "\u2e80"
_FAMILIES = (
    *("Noto Sans CJK JP", "IPAGothic", "TakaoGothic", "Droid Sans Fallback"),  # Linux
    *("Yu Gothic", "MS Gothic", "Hiragino Sans", "Arial Unicode MS"),  # Windows and macOS
)
_SIZE = 11  # Small, so that a row of them is not much wider than its bytes' letters would be.


def add_wide_glyphs(fonts: Fonts) -> bool:
    """False if the system has no such font."""
    from matplotlib import font_manager  # which is slow to import

    try:
        wanted = font_manager.FontProperties(list(_FAMILIES))
        path = font_manager.FontManager().findfont(wanted, fallback_to_default=False)
    except ValueError:
        return False
    for font in fonts:
        merged = imgui.ImFontConfig()
        merged.merge_mode, merged.dst_font = True, font
        imgui.get_io().fonts.add_font_from_file_ttf(str(path), _SIZE, merged)
    return True
