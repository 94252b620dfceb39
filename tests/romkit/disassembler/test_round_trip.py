"""Whatever goes in, the source assembles back to it."""

from random import Random

import pytest
from disassembly import asm6f, builds, needs_asm6f
from disk_images import File, side
from hypothesis import given, settings
from hypothesis import strategies as st

from romkit import assemble, ines
from romkit.disassembler.knowledge import Knowledge
from romkit.disassembler.source import disassemble_raw, disassemble_rom
from romkit.ines import MAGIC, Rom
from romkit.symbol_files import Comment, Label

AWKWARD = ["lda", "A", "x", "Db", "", "1st", "@loop", "+", "a:b", "é", "Reset", "zp_00", "N", "N_2"]
NAMES = st.sampled_from([*AWKWARD, "PPUCTRL", "_ASM6F", "_lda", "n" * 300]) | st.text(max_size=4)
AWKWARD_TEXTS = ['"', "'\\", "a\nnop", "a\rnop\r\nnop", "\0\x1a\x85\u2028nop", "\udc80", "é" * 3000]
TEXTS = st.sampled_from([*AWKWARD_TEXTS, "nop " * 900, " ", ";\n\n;"]) | st.text(max_size=8)
ORIGINS = st.sampled_from([0, 0xF0, 0x100, 0x1FF0, 0x8000, 0xFFC0, 0xFFFF]) | st.integers(0, 0xFFFF)


def tangle(seed, size, pages):
    """Random bytes, many of which make addresses in these pages."""
    random = Random(seed)
    return bytes(
        random.choice(pages) if random.random() < 0.3 else random.randrange(256)
        for _ in range(size)
    )


@st.composite
def knowledge(draw, labels, places, log=b""):
    sizes = {label: draw(st.sampled_from([1, 1, 2, 9, 300, 20_000])) for label in labels}
    comments = [Comment(draw(TEXTS), *at[1:]) for at in labels + draw(st.lists(places, max_size=6))]
    return Knowledge(set(labels[::2]), set(labels[1::3]), sizes, comments, log)


def scribbled_log(seed, size):
    """Stretches of any marks at all, most of them at the edges of banks."""
    random, log = Random(seed), bytearray(size)
    for _ in range(random.choice([0, 3, 30])):
        start = random.randrange(size)
        start = random.choice([start, max(start // 0x2000 * 0x2000 - random.randrange(9), 0)])
        marks = random.choice([1, 1, 2, 0x42, random.randrange(256)]) | random.randrange(4) << 2
        stop = min(start + random.choice([1, 5, 40, 200]), size)
        log[start:stop] = bytes([marks]) * (stop - start)
    return bytes(log)


def with_filler(seed, data):
    random, data = Random(seed), bytearray(data)
    for _ in range(12):
        stop = random.randrange(len(data) + 1)
        stop = random.choice([stop, stop & ~63, stop & ~0x1FFF, max(len(data) - 6, 0)])
        start = max(stop - random.choice([15, 16, 70, 600]), 0)
        data[start:stop] = bytes([random.choice([0, 0xFF, 0xEA, 0x60])]) * (stop - start)
    return bytes(data)


@st.composite
def logged_inputs(draw):
    seed, pages = draw(st.integers()), [0, 3, 0x60, 0x80, 0x9F, 0xA0, 0xC0, 0xDF, 0xE0, 0xFF]
    kib = draw(st.sampled_from([16, 32, 48, 64]))
    prg = with_filler(seed, (tangle(seed, 1021, pages) * 65)[: kib * 1024])
    if mapper := draw(st.sampled_from([1, 2, 3, 4, 4, 5, 7, 9, 69, 180, None])):
        data = Rom(prg, mapper=mapper).to_bytes()
    else:
        starts = (0x6000, 0xA000, 0xA000, 0xD800, 0x0000)
        data = side([File(n, at, prg[n * 3000 :][:3000]) for n, at in enumerate(starts)])
    size = len(ines.parse(data).prg)
    in_a_bank = st.builds(
        lambda name, offset, slot: Label(name, slot * 0x2000 + offset % 0x2000, offset),
        NAMES,
        st.integers(0, size - 1),
        st.integers(3, 7),
    )
    label = in_a_bank | st.builds(Label, NAMES, st.integers(0, 0xFFFF), st.none())
    labels = draw(st.lists(label, max_size=12))
    return data, labels, (), draw(knowledge(labels, label, scribbled_log(seed, size)))


@st.composite
def raw_inputs(draw):
    origin = draw(ORIGINS)
    data = draw(st.binary(min_size=1, max_size=8))
    data += tangle(draw(st.integers()), draw(st.integers(0, 300)), [0, origin >> 8])
    inside = st.integers(origin, min(origin + len(data) - 1, 0xFFFF))
    label = st.builds(Label, NAMES, inside | st.integers(0, 0x100), st.none())
    entries = st.lists(st.tuples(st.none(), inside), max_size=20)
    labels = draw(st.lists(label, max_size=12))
    return data, origin, labels, draw(entries), draw(knowledge(labels, label))


@st.composite
def rom_inputs(draw):
    # NES 2.0 can state odd sizes, which also keeps most of these small.
    exponent, factor = draw(st.sampled_from([0, 2, 6, 8, 10, 13, 14])), draw(st.integers(0, 2))
    header = bytearray(MAGIC + draw(st.binary(min_size=12, max_size=12)))
    header[5], header[6] = draw(st.integers(0, 1)), draw(st.integers(0, 0x7F))
    if factor or exponent < 14:
        header[4], header[7], header[8], header[9] = exponent << 2 | factor, 8, 0, 0x0F
    else:
        header[4], header[7] = 1, header[7] & ~8
    size = (2 * factor + 1) << exponent
    tile = tangle(draw(st.integers()), 701, [0, 0x20, 0x80, 0xC0, 0xFF])
    body = (tile * 120)[: size + 512 * bool(header[6] & 4)]
    data = bytes(header) + body + bytes(8192 * header[5]) + draw(st.binary(max_size=40))
    label = st.builds(Label, NAMES, st.integers(0, 0xFFFF), st.none() | st.integers(0, size + 1))
    entries = [(None, 0xFFFF - back % min(size, 0x100)) for back in (0, 9, 77)]
    labels, log = draw(st.lists(label, max_size=12)), scribbled_log(draw(st.integers()), size)
    return data, labels, entries * (size <= 0x8000), draw(knowledge(labels, label, log))


@settings(max_examples=300, deadline=None)
@given(raw_inputs())
def test_any_raw_bytes(arguments):
    assert builds(disassemble_raw(*arguments)) == arguments[0]


@settings(max_examples=80, deadline=None)
@given(rom_inputs())
def test_any_rom(arguments):
    assert builds(disassemble_rom(*arguments)) == arguments[0]


@settings(max_examples=50, deadline=None)
@given(logged_inputs())
def test_any_log_and_names(arguments):
    assert builds(disassemble_rom(*arguments)) == arguments[0]


def every_opcode(origin, operand):
    data = b"".join(bytes([code]) + operand for code in range(256))
    return data, disassemble_raw(data, origin, (), [(None, origin + 3 * n) for n in range(256)])


EDGES = pytest.mark.parametrize(
    ("origin", "operand"),
    [(0, b"\x80\0"), (0, b"\x01\x01"), (0x8000, b"\x10\0"), (0xFD00, b"\x7f\xff")],
)


@EDGES
def test_every_opcode(origin, operand):
    data, source = every_opcode(origin, operand)
    assert assemble(source).data == data


@EDGES
@needs_asm6f
def test_asm6f_agrees_on_every_opcode(origin, operand):
    data, source = every_opcode(origin, operand)
    assert asm6f(source) == data
