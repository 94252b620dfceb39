"""One of the debugger's panels, driven with a mouse and keys in a context that has no window."""

from imgui_bundle import imgui
from windowless import WindowlessSession

from nes6502.debug import Debugger
from nes6502.ui.debugger.panels.looking import character_width

WIDGETS = ["text_unformatted", "button", "small_button", "menu_item_simple", "begin_tab_item"]


class Canvas:
    """A draw list that tells a `Bench` of its text and pictures."""

    def __init__(self, canvas, bench):
        self._canvas, self._bench = canvas, bench

    def __getattr__(self, name):
        return getattr(self._canvas, name)

    def add_text(self, place, ink, words):
        self._bench.shown.append((words, place[0], place[1], ink))

    def add_image(self, _, start, end, *rest):
        self._bench.pictures.append((start[0], start[1], end[0], end[1]))


class Bench:
    """One panel, with the text and pictures that it last drew and their places."""

    def __init__(self, monkeypatch):
        self.letter = 0
        draw_list = imgui.get_window_draw_list
        monkeypatch.setattr(imgui, "get_window_draw_list", lambda: Canvas(draw_list(), self))
        for name in WIDGETS:
            monkeypatch.setattr(imgui, name, self._noting(getattr(imgui, name)))

    def _noting(self, widget):
        def noted(words, *rest):
            result, corner = widget(words, *rest), imgui.get_item_rect_min()
            self.shown.append((words, corner.x, corner.y, None))
            return result

        return noted

    def open(self, panel, source="doki", size=(520, 420)):
        self.debugger = source if isinstance(source, Debugger) else Debugger(source)
        self.session = WindowlessSession(self.debugger)
        self.panel, self.size = panel(self.session), size
        self.draw()
        return self.debugger

    def draw(self, frames=3):
        for _ in range(frames):
            self.shown, self.pictures = [], []
            self.session.finish_tasks()
            imgui.new_frame()
            imgui.set_next_window_pos((0, 0))
            imgui.set_next_window_size(self.size)
            imgui.begin("panel", flags=imgui.WindowFlags_.no_title_bar.value)
            self.letter = character_width()
            self.panel.draw()
            imgui.end()
            imgui.render()

    @property
    def words(self):
        return [words for words, *_ in self.shown]

    @property
    def text(self):
        return "\n".join(self.words)

    def place_of(self, wanted, which=0):
        return [(x + 3, y + 5) for words, x, y, _ in self.shown if words == wanted][which]

    def place_of_byte(self, address):
        x, y = self.place_of(f"{address & ~7:04X}")
        return x + (5 + 3 * (address & 7)) * self.letter, y

    def point(self, x, y):
        imgui.get_io().add_mouse_pos_event(x, y)
        self.draw()

    def click(self, place, button=0):
        self.point(*(self.place_of(place) if isinstance(place, str) else place))
        for down in (True, False):
            imgui.get_io().add_mouse_button_event(button, down)
            self.draw()

    def tap(self, key):
        for down in (True, False):
            imgui.get_io().add_key_event(key, down)
            self.draw(2)

    def type(self, words):
        imgui.get_io().add_input_characters_utf8(words)
        self.draw()

    def enter(self, words):
        """Types into the field at the panel's top left."""
        self.click((30, 15))
        self.type(words)
        self.tap(imgui.Key.enter)


def flat(tmp_path, source, description=None):
    (tmp_path / "game.asm").write_text(f"  org $8000\n{source}\n")
    if description is None:
        return tmp_path / "game.asm"
    (tmp_path / "game.toml").write_text(f'format = 1\nsource = "game.asm"\n{description}')
    return tmp_path / "game.toml"
