"""Whatever goes in, the source assembles back to it."""

import os
import subprocess
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from romkit import assemble
from romkit.disassembler.source import disassemble_raw, disassemble_rom
from romkit.ines import MAGIC
from romkit.symbol_files import Label

AWKWARD = ["lda", "A", "x", "Db", "", "1st", "@loop", "+", "a:b", "é", "Reset", "zp_00", "N", "N_2"]
NAMES = st.sampled_from([*AWKWARD, "PPUCTRL", "_ASM6F", "_lda", "n" * 300]) | st.text(max_size=4)
ORIGINS = st.sampled_from([0, 0xF0, 0x100, 0x1FF0, 0x8000, 0xFFC0, 0xFFFF]) | st.integers(0, 0xFFFF)


def tangle(seed, size, pages):
    """Random bytes, many of which make addresses in these pages."""
    random = Random(seed)
    return bytes(
        random.choice(pages) if random.random() < 0.3 else random.randrange(256)
        for _ in range(size)
    )


@st.composite
def raw_inputs(draw):
    origin = draw(ORIGINS)
    data = draw(st.binary(min_size=1, max_size=8))
    data += tangle(draw(st.integers()), draw(st.integers(0, 300)), [0, origin >> 8])
    inside = st.integers(origin, min(origin + len(data) - 1, 0xFFFF))
    label = st.builds(Label, NAMES, inside | st.integers(0, 0x100), st.none())
    entries = st.lists(st.tuples(st.none(), inside), max_size=20)
    return data, origin, draw(st.lists(label, max_size=12)), draw(entries)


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
    return data, draw(st.lists(label, max_size=12)), entries * (size <= 0x8000)


@settings(max_examples=300, deadline=None)
@given(raw_inputs())
def test_any_raw_bytes(arguments):
    assert assemble(disassemble_raw(*arguments)).data == arguments[0]


@settings(max_examples=80, deadline=None)
@given(rom_inputs())
def test_any_rom(arguments):
    assert assemble(disassemble_rom(*arguments)).data == arguments[0]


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
@pytest.mark.skipif("ASM6F" not in os.environ, reason="set ASM6F to the path of an asm6f program")
def test_asm6f_agrees_on_every_opcode(origin, operand, tmp_path):
    data, source = every_opcode(origin, operand)
    (tmp_path / "a.asm").write_text(source)
    subprocess.run([os.environ["ASM6F"], tmp_path / "a.asm", tmp_path / "a.bin"], check=True)
    assert (tmp_path / "a.bin").read_bytes() == data
