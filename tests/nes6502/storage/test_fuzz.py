"""A damaged file is refused with the project's own error, or else it runs."""

import json
import random

import pytest
from samples import COUNTER, MOVIE, RECORDING, STATE, read_recording, read_state, replayed

import nes6502
from nes6502.replay.recording import Recording

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROUNDS = 300
NUMBERS = [-1, 0, 1, 5, 7, 8, 15, 31, 255, 256, 0x7FFF, 0xFFFF, 100_000, 1 << 56, 1 << 60, 1 << 64]
OTHERS = [None, True, False, 1.5, float("nan"), "", "A", "blanking", "\ud800", [], ["ff"], {}]


def slots(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value[:6]):
        yield value, key
        if isinstance(item, dict | list):
            yield from slots(item)


def with_other_values(data, chance):
    document = json.loads(data)
    for holder, key in chance.sample(list(slots(document)), chance.randint(1, 2)):
        keeps_type = type(holder[key]) is int and chance.random() < 0.8
        holder[key] = chance.choice(NUMBERS if keeps_type else OTHERS)
    return json.dumps(document).encode()


def with_other_bytes(data, chance):
    at = chance.randrange(min(len(data), 4000))
    junk = chance.choice([chance.randbytes(1), b"9", b"-", b"\n", b"|", b"\nbinary 1\n|", b""])
    return data[:at] + junk + data[at + chance.choice([0, 1, 1, 20, len(data)]) :]


@pytest.mark.parametrize(
    ("sample", "damage"),
    [
        (STATE, with_other_values),
        (STATE, with_other_bytes),
        (RECORDING, with_other_values),
        (RECORDING, with_other_bytes),
        (MOVIE, with_other_bytes),
    ],
)
def test_damage_is_refused_or_harmless(tmp_path, sample, damage):
    path, data, chance, ran = tmp_path / sample.name, sample.read_bytes(), random.Random(6502), 0
    for _ in range(ROUNDS):
        path.write_bytes(damage(data, chance))
        try:
            if sample == STATE:
                recording = Recording(read_state(path, COUNTER), last_frame=8)
            else:
                recording = read_recording(path, COUNTER)
        except nes6502.Error as error:
            assert sample.name in str(error)
            continue
        recording.last_frame = min(recording.last_frame, 10)
        machine = replayed(recording)
        machine.screen()
        assert machine.cycles < 500_000
        ran += 1
    assert 0 < ran < ROUNDS
