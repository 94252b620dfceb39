"""The data panels, driven with a mouse and keys in an ImGui context that has no window."""

from dataclasses import replace

import numpy as np
import orchard
import pytest
from imgui_bundle import imgui
from windowless import WindowlessSession, imgui_context

import nes6502
from nes6502.console.addresses import Address
from nes6502.debug import Debugger
from nes6502.machine import console_of
from nes6502.program.game import open_game
from nes6502.ui.debugger.panels.bus import BusPanel
from nes6502.ui.debugger.panels.events import EventsPanel
from nes6502.ui.debugger.panels.find import FindPanel
from nes6502.ui.debugger.panels.looking import character_width, fitted_apart
from nes6502.ui.debugger.panels.memory import MemoryPanel
from nes6502.ui.debugger.panels.profile import ProfilePanel
from nes6502.ui.debugger.panels.reels import ReelsPanel
from nes6502.ui.debugger.panels.screen import ScreenPanel
from nes6502.ui.debugger.panels.search import SearchPanel
from nes6502.ui.debugger.panels.source import SourcePanel
from nes6502.ui.debugger.panels.sprites import SpritesPanel
from nes6502.ui.debugger.panels.video import VideoPanel, scroll_position
from nes6502.ui.debugger.panels.watches import WatchesPanel, watch, watched
from nes6502.ui.debugger.widgets import ACCENT, packed
from nes6502.video import display

PANELS = [
    ReelsPanel,
    MemoryPanel,
    WatchesPanel,
    BusPanel,
    ProfilePanel,
    VideoPanel,
    SourcePanel,
    SearchPanel,
    FindPanel,
    EventsPanel,
    SpritesPanel,
]
WIDGETS = ["text_unformatted", "button", "menu_item_simple", "begin_tab_item"]
WHO = "Who wrote this byte?"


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


@pytest.fixture
def bench(monkeypatch):
    with imgui_context():
        yield Bench(monkeypatch)


def flat(tmp_path, source, description=None):
    (tmp_path / "game.asm").write_text(f"  org $8000\n{source}\n")
    if description is None:
        return tmp_path / "game.asm"
    (tmp_path / "game.toml").write_text(f'format = 1\nsource = "game.asm"\n{description}')
    return tmp_path / "game.toml"


def middle(picture):
    left, top, right, bottom = picture
    return (left + right) / 2, (top + bottom) / 2


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("kind", ["game", "bare ROM", "flat"])
def test_a_panel_draws_any_machine_at_any_size_and_changes_nothing(bench, tmp_path, panel, kind):
    (tmp_path / "bare.nes").write_bytes(open_game("smb2").image)
    source = {"game": "doki", "bare ROM": tmp_path / "bare.nes", "flat": nes6502.flat()}[kind]
    debugger = bench.open(panel, source)
    debugger.step()
    before = debugger.machine.save()
    for bench.size in [(16, 16), (40, 40), (150, 90), (1200, 60), (60, 700), (900, 700)]:
        for share in (0.1, 0.5, 0.9):
            bench.point(bench.size[0] * share, bench.size[1] * share)
    assert bench.shown
    assert debugger.machine.save() == before


def test_a_click_stops_and_starts_a_reel(bench):
    mem = bench.open(ReelsPanel).machine.mem
    bench.click(bench.place_of("1 spinning", 1))
    assert list(mem.read("ReelState", 3)) == [1, 0, 1]
    bench.click("0 stopped")
    assert list(mem.read("ReelState", 3)) == [1, 1, 1]


def test_a_click_on_an_icon_turns_its_reel_there(bench):
    mem = bench.open(ReelsPanel).machine.mem
    assert len(bench.pictures) == 24
    bench.click(middle(bench.pictures[2 * 8 + 5]))
    assert list(mem.read("SlotIcon", 3)) == [0, 0, 5]
    assert "5 cherry" in bench.words


def test_the_reels_say_what_a_frame_changed(bench):
    debugger = bench.open(ReelsPanel)
    debugger.run_frames(2)
    bench.draw()
    debugger.press("A")
    debugger.run_frames(1)
    bench.draw()
    assert bench.words[-1].splitlines() == [
        "Reel 1: stopped",
        "Reel 2: count 1 to 4, now veggie",
        "Reel 3: count 1 to 4, now snifit",
    ]
    debugger.frame_back()
    bench.draw()
    assert "Reel 1" not in bench.text


def test_the_odds_follow_a_poke_to_a_strip_and_a_reload(bench):
    def odds():
        bench.draw()
        bench.panel.odds.wait()
        bench.draw()
        return bench.words[0]

    debugger = bench.open(ReelsPanel)
    assert odds() == "0.4902 Lives a spin"
    debugger.poke("ReelState", [0, 0, 0])
    debugger.poke("ReelOrder", [0] * 24)
    assert odds() == "5.0000 Lives a spin, was 0.4902"
    debugger.reload()
    assert odds() == "5.0000 Lives a spin, as before, at first 0.4902"


def test_the_icons_come_from_video_memory(bench):
    machine = bench.open(ReelsPanel).machine
    tiles = machine.symbols["StarTile"] + np.arange(16).reshape(4, 4)
    expected = display.tile_block(console_of(machine).video(), tiles, 1)
    assert np.array_equal(bench.session.uploads["reel icons"][:, 32:64], expected)


def test_long_reels_without_tiles_or_counters_wrap(bench, tmp_path):
    reels = "[reels]\ncount = 2\npositions = 60\nstate = 16\nposition = 32"
    debugger = bench.open(ReelsPanel, flat(tmp_path, "Loop: jmp Loop", reels), (400, 420))
    assert bench.place_of("3B", 1)[1] > bench.place_of("00", 1)[1]
    bench.click(bench.place_of("3B", 1))
    assert list(debugger.machine.mem.read(32, 2)) == [0, 59]


def test_a_program_without_reels_is_told_how_to_get_them(bench):
    bench.open(ReelsPanel, nes6502.flat())
    assert "[reels]" in bench.text


def test_memory_is_edited_from_the_keyboard(bench):
    mem = bench.open(MemoryPanel).machine.mem
    bench.enter("Lives")
    bench.type("2a")
    bench.type("zF0")
    assert list(mem.read("Lives", 2)) == [0x2A, 0xF0]
    bench.tap(imgui.Key.up_arrow)
    bench.type("9")
    bench.tap(imgui.Key.escape)
    bench.type("7")
    bench.tap(imgui.Key.enter)
    assert mem["Lives+2-8"] == 7


def test_a_mistyped_address_is_explained(bench):
    bench.open(MemoryPanel)
    bench.enter("Livs")
    assert "unknown symbol 'Livs'" in bench.text


def test_changed_bytes_are_lit_even_if_they_were_out_of_view(bench):
    debugger = bench.open(MemoryPanel)
    debugger.poke("Lives", 0x5C)
    bench.draw()
    bench.session.show_memory(Address(debugger.machine.symbols["Lives"]))
    bench.draw()
    assert [words for words, *_, ink in bench.shown if ink == packed(ACCENT)] == ["5C"]
    assert "Lives" in bench.words
    assert bench.session.memory_request is None


def test_the_last_byte_of_memory_can_be_reached(bench):
    mem = bench.open(MemoryPanel, nes6502.flat(), (300, 200)).machine.mem
    bench.enter("$FFFF")
    bench.type("1234")
    assert mem[0xFFFF] == 0x34
    assert "FFF8" in bench.words


def test_who_wrote_this_byte_goes_to_the_writer_and_back(bench):
    debugger = bench.open(MemoryPanel)
    debugger.run_frames(5)
    frame = debugger.frame
    debugger.press("A")
    debugger.run_frames(20)
    asked_at = debugger.cycles
    bench.click(bench.place_of_byte(0x29))
    bench.click(WHO)
    assert debugger.machine.regs.pc == bench.session.code_request.cpu == 0x7DD6
    assert debugger.frame == frame
    assert "CheckStopReels" in bench.text
    assert f"frame {frame}" in bench.text
    bench.click("Return")
    assert debugger.cycles == asked_at


def test_a_byte_that_nothing_wrote_says_so(bench):
    bench.open(MemoryPanel, nes6502.flat())
    bench.click(WHO)
    assert "Nothing wrote $0000" in bench.text


@pytest.mark.parametrize("by_menu", [True, False])
def test_a_byte_is_frozen_broken_on_and_watched(bench, by_menu):
    debugger = bench.open(MemoryPanel, size=(300 if by_menu else 640, 420))
    watched(bench.session).clear()

    def choose(item):
        bench.click(bench.place_of_byte(0x2D), button=int(by_menu))
        bench.click(bench.place_of(item, -1))

    for item in ("Freeze", "Break on write", "Watch"):
        choose(item)
    assert debugger.frozen == {0x2D}
    assert [(b.kind, b.addresses) for b in debugger.breakpoints] == [("write", range(0x2D, 0x2E))]
    assert watched(bench.session) == ["[SlotCounter+1]"]
    choose("Freeze")
    choose("Break on write")
    assert not debugger.frozen
    assert not debugger.breakpoints


def test_watches_start_with_what_the_description_shows(bench):
    bench.open(WatchesPanel)
    assert bench.words[:4] == ["[ReelState]", "  1", "[ReelState+1]", "  1"]
    assert bench.words[-4:] == ["[Coins]", "  9", "[Lives]", "  3"]


def test_a_watch_is_added_and_removed(bench):
    bench.open(WatchesPanel, nes6502.flat())
    bench.enter("%101 + 2")
    assert bench.words[:2] == ["%101 + 2", "  7"]
    bench.point(*bench.place_of("%101 + 2"))
    bench.click("×")
    assert watched(bench.session) == []


def test_a_click_on_a_plot_goes_to_that_frame(bench):
    debugger = bench.open(WatchesPanel)
    debugger.run_frames(200)
    end = debugger.frame
    bench.click((300, bench.place_of("[SlotIcon]")[1]))
    assert end - 120 < debugger.frame < end - 30


def test_a_reload_that_breaks_one_watch_leaves_the_others(bench, tmp_path):
    debugger = bench.open(WatchesPanel, flat(tmp_path, "Old: jmp Old"))
    for expression in ("[Old]", "[$8000]"):
        watch(bench.session, expression)
    bench.draw()
    flat(tmp_path, "Fresh: nop\n  jmp Fresh")
    debugger.reload()
    bench.draw()
    assert "unknown symbol 'Old'" in bench.text
    assert bench.words[-2:] == ["[$8000]", str(0xEA)]


def test_the_bus_marks_dummy_accesses_and_names_addresses(bench):
    debugger = bench.open(BusPanel)
    debugger.run_to("ProcessSlots+6")
    debugger.step()
    bench.draw()
    kinds = [words for words in bench.words if words.endswith(("fetch", "read", "write"))]
    assert kinds == ["fetch", "fetch", "dummy read", "read", "dummy write", "write"]
    assert bench.words[0].lower() == "dec slotcounter,x"
    assert bench.words[-2:] == ["$002E $02", "SlotCounter+2"]
    bench.click("write")
    assert bench.session.memory_request.cpu == 0x2E


def test_the_profile_shows_a_routines_cycles_and_its_code(bench):
    bench.open(ProfilePanel).run_frames(1)
    bench.draw()
    assert bench.words[bench.words.index("ProcessSlots") + 1].split() == ["1", "67", "67"]
    bench.click("ProcessSlots")
    assert bench.session.code_request.cpu == 0x7DDE


def test_tiles_are_shown_in_the_chosen_palette(bench):
    video = console_of(bench.open(VideoPanel).machine).video()
    left, top, right, bottom = bench.pictures[0]
    bench.click((left + 2.5 * 4 * imgui.get_font_size(), top - 10))
    tiles = bench.session.uploads["tiles"]
    assert np.array_equal(tiles[:, :128], display.pattern_table(video, 0, 2))
    assert np.array_equal(tiles[:, 128:], display.pattern_table(video, 1, 2))
    bench.point(right - 2, bottom - 2)
    assert "Tile $FF\ntable 1\nat $1FF0" in bench.words


def test_the_map_and_the_palette_explain_what_the_mouse_is_on(bench):
    video = console_of(bench.open(VideoPanel).machine).video()
    bench.click("Map")
    *_, right, bottom = bench.pictures[0]
    bench.point(right - 2, bottom - 2)
    assert f"tile ${video.nametables[3, 0x3BF]:02X} at $2FBF" in bench.text
    bench.click("Palette")
    bench.point(*bench.place_of(f"{video.palette[31] & 0x3F:02X}", -1))
    assert "$3F1F: sprite palette 3, entry 3" in bench.text


def test_the_scroll_rectangle_frames_what_the_screen_shows():
    video = console_of(nes6502.load("smb2")).video()
    video = replace(video, scroll=3 << 12 | 5 << 5 | 9, fine_x=6, mask=0x0A)
    x, y = scroll_position(video)
    assert np.array_equal(display.tile_map(video)[y : y + 240, x : x + 256], display.draw(video))


def test_memory_shows_and_edits_the_bank_of_the_name_that_it_was_sent_to(bench, tmp_path):
    mem = bench.open(MemoryPanel, orchard.build(tmp_path), (900, 420)).machine.mem
    bench.enter("PearTable")
    assert {"$8003 PearTable = 7", "switched out", "Pears"} <= set(bench.words)
    bench.type("63")
    assert (mem["PearTable"], mem["AppleTable"]) == (99, 1)
    bench.session.show_memory(Address(0x8003))
    bench.draw()
    assert "$8003 AppleTable = 1" in bench.words


@pytest.mark.parametrize("names_from", ["source", "mlb"])
def test_source_goes_to_a_bank_that_is_out_and_breaks_in_it(bench, tmp_path, names_from):
    debugger = bench.open(SourcePanel, orchard.build(tmp_path, 2, names_from), (900, 420))
    bench.click((300, 15))
    bench.type("getpear")
    bench.tap(imgui.Key.enter)
    assert "PearTable" in bench.words
    debugger.toggle_breakpoint(bench.session.cursor)
    assert {debugger.run_frames(3).message for _ in range(2)} == {"Reached $8005 (GetPear)"}


def test_the_screen_is_dim_beyond_the_beam(bench):
    debugger = bench.open(ScreenPanel)
    assert np.array_equal(bench.session.uploads["screen"], debugger.machine.screen())
    debugger.machine.run_until("scanline == 100")
    bench.draw()
    shown, whole = bench.session.uploads["screen"], debugger.machine.screen()
    assert np.array_equal(shown[:100], whole[:100])
    assert shown[101:].sum() < whole[101:].sum() / 3


def test_a_search_narrows_and_undoes(bench):
    debugger = bench.open(SearchPanel)
    debugger.poke("Lives", 200)
    bench.click("Rose")
    assert {"$04ED", "Lives", "200"} <= set(bench.words) and "1 left" in bench.text
    bench.click("$04ED", button=1)
    assert watched(bench.session)[-1] == "[Lives]"
    bench.click("Undo")
    bench.click("Equal")
    assert "type the number" in bench.session.status and "10,240 left" in bench.text


def test_find_lists_text_and_uses_and_leads_to_them(bench):
    debugger = bench.open(FindPanel, size=(900, 420))
    bench.enter("dec slotcounter")
    bench.click(next(words for words in bench.words if words.startswith("reel_routines.asm:")))
    assert bench.session.code_request.path.name == "reel_routines.asm"
    debugger.run_frames(4)
    bench.session.show_uses(Address(0x2C))
    bench.draw()
    assert "dec SlotCounter,x 4 reads, 4 writes" in bench.text


@pytest.mark.parametrize(
    ("choice", "memory", "address"),
    [("Bank 1", "prg", 0x4000), ("Video", "vram", 0), ("Sprites", "oam", 0)],
)
def test_memory_edits_what_is_chosen(bench, tmp_path, choice, memory, address):
    debugger = bench.open(MemoryPanel, orchard.build(tmp_path), (900, 420))
    bench.click((20 * bench.letter + 30, 15))
    bench.click(choice)
    bench.click(bench.place_of_byte(0x8000 * (memory == "prg")))
    bench.type("5A")
    bench.enter("$8010" if memory == "prg" else "$10")
    bench.type("5B")
    assert getattr(debugger.machine, memory).read(address, 17)[::16] == b"\x5a\x5b"


def test_names_that_start_alike_are_cut_to_what_tells_them_apart():
    names = ["byte_RAM_4", "byte_RAM_1F", "PlayerXSpeed", "EnemyArrayTimer", "EnemyArrayFlagsHigh"]
    assert [fitted_apart(name, 7, names) for name in names] == [
        *("..RAM_4", "..AM_1F", "Playe..", "..Timer", "..Fla..")
    ]


def test_a_click_on_an_event_goes_to_its_moment(bench):
    debugger = bench.open(EventsPanel, "roulette", (900, 560))
    debugger.run_frames(2)
    bench.draw()
    event = next(each for each in debugger.events() if each.kind == "irq")
    left, top, right, _ = bench.pictures[0]
    zoom = (right - left) / 256
    bench.click((left + (event.dot - 1) * zoom, top + (event.scanline + 0.5) * zoom))
    assert debugger.cycles == event.moment and debugger.interrupt_due == "irq"


def test_sprites_are_listed_and_a_ninth_on_a_line_is_marked(bench):
    debugger = bench.open(SpritesPanel)
    debugger.poke(0, [50, 1, 0x41, 7] * 9 + [0xFF] * 220, "oam")
    bench.draw()
    assert "9 of 64" in bench.text and "8    7   50   $01        1  mirrored" in bench.text
    assert bench.text.count("a ninth") == 1


def test_the_profile_of_a_run_leads_to_a_worst_frame(bench):
    debugger = bench.open(ProfilePanel, size=(520, 900))
    debugger.run_frames(20)
    bench.click("Whole run")
    bench.click("ProcessSlots")
    assert debugger.frame == 8
