"""The assembler on a source as large as a whole commercial game's."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from nes6502.benchmark.comparison import Comparison, Trial, seconds
from nes6502.benchmark.startup import numba_line
from romkit import assemble

_LINES = 60_000
_VARIABLES = 200
_ROUTINES_IN_BANK = 200
_PRELUDE = """
macro store value, address
        lda #value
        sta address
endm
"""
_ROUTINE = """
; Routine {n} copies its table and moves on.
Routine{n}:
        ldx #{small}
@next:  lda Table{n},x          ; from the end
        sta Variable{variable}+{small},x
        dex
        bpl @next
        lda (Variable{pointer}),y
        cmp #${byte:02X}
        beq +
        store {small}, Variable{variable}
        jsr Routine{callee}
+       inc ${address:04X}
        lda #<Table{callee}
        rts
Table{n}:
        db {table}
        dw Routine{callee}, Table{n}+{small}
"""


def source_of(lines: int) -> str:
    """About that many lines, in banks, with forward references, local labels and macros."""
    pick = Random(0).randrange
    routines = lines // _ROUTINE.count("\n")
    parts = [_PRELUDE, *(f"Variable{n} = ${n:02X}\n" for n in range(_VARIABLES))]
    for n in range(routines):
        if n % _ROUTINES_IN_BANK == 0:
            parts.append("        base $8000\n")
        parts.append(
            _ROUTINE.format(
                n=n,
                small=pick(8),
                byte=pick(256),
                variable=pick(_VARIABLES),
                pointer=pick(_VARIABLES),
                address=pick(0x200, 0x800),
                callee=pick(routines),
                table=", ".join(f"${pick(256):02X}" for _ in range(8)),
            )
        )
    return "".join(parts)


def assembler(folder: Path) -> Iterator[Comparison]:
    def in_process(lines: int) -> Trial:
        return partial(seconds, partial(assemble, source_of(lines)), _LINES // lines)

    path = folder / "large.asm"
    path.write_text(source_of(_LINES))
    arguments = [sys.executable, "-P", "-m", "romkit", "asm", "--quiet", str(path)]
    command = partial(seconds, partial(subprocess.run, arguments, check=True))
    yield Comparison("romkit asm, 60,000 lines", "s", command, *numba_line(folder), at_most=4)
    large, small = in_process(_LINES), in_process(_LINES // 10)
    yield Comparison("assemble, 60,000 lines", "s", large, "6,000 lines", small, at_most=13)
