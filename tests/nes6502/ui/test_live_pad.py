from hypothesis import given
from hypothesis import strategies as st

from nes6502.console.pad import BUTTONS
from nes6502.ui.live_pad import LivePad

A, START = BUTTONS["A"], BUTTONS["Start"]


def frames(pad, count):
    return [pad.next_frame() for _ in range(count)]


def tap(pad):
    pad.hold("space", ["A"])
    pad.hold("space")


def test_two_taps_within_a_frame_are_two_presses():
    pad = LivePad()
    tap(pad)
    tap(pad)
    assert frames(pad, 5) == [A, 0, A, 0, 0]


def test_a_repeating_key_is_one_press():
    pad = LivePad()
    for _ in range(5):
        pad.hold("space", ["A"])
        assert pad.next_frame() == A


def test_buttons_do_not_wait_for_each_other():
    pad = LivePad()
    tap(pad)
    pad.hold("enter", ["Start"])
    assert frames(pad, 2) == [A | START, START]


def test_rolling_between_keys_is_two_presses_and_lasts_until_both_are_up():
    pad = LivePad()
    pad.hold("space", ["A"])
    pad.hold("x", ["A"])
    pad.hold("space")
    assert frames(pad, 5) == [A, 0, A, A, A]
    pad.hold("x")
    assert frames(pad, 1) == [0]


def test_forgetting_taps_keeps_what_is_held():
    pad = LivePad()
    tap(pad)
    pad.hold("enter", ["Start"])
    pad.forget_taps()
    assert frames(pad, 2) == [START, START]


def test_a_flood_of_taps_is_soon_over():
    pad = LivePad()
    for _ in range(1000):
        tap(pad)
    assert not any(frames(pad, 40)[16:])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=8))
def test_every_tap_is_seen_once(timings):
    pad, seen = LivePad(), [0]
    for frames_down, frames_up in timings:
        pad.hold("space", ["A"])
        seen += frames(pad, frames_down)
        pad.hold("space")
        seen += frames(pad, frames_up)
    seen += frames(pad, 17)
    assert sum(seen[i] > seen[i - 1] for i in range(1, len(seen))) == len(timings)
    assert seen[-1] == 0
