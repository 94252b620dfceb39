"""How the core is compiled, cached and loaded. Only `compiler/` imports numba.

With `NUMBA_DISABLE_JIT=1` the core is ordinary Python, which pdb can step. Every instruction then
runs on the bus.
"""

from nes6502.core.jit.decorators import IS_COMPILED, inline, int64, jit, rare, seldom, unsigned
from nes6502.core.jit.entry_points import entry_point, while_compiling
from nes6502.core.jit.loading import load
from nes6502.core.jit.primitives import (
    BLOCK,
    CONVENTION,
    IN_ARGUMENTS,
    LANES,
    REFUSED,
    STOP,
    copy_bytes,
    differing_words,
    interleave,
    load_word,
    look_up,
    maker_of,
    one_of,
    record_at,
    run_threaded_at,
    store_word,
    threaded,
    through_pointer,
    unlikely,
    vector_adder,
)

__all__ = [
    "BLOCK",
    "CONVENTION",
    "IN_ARGUMENTS",
    "IS_COMPILED",
    "LANES",
    "REFUSED",
    "STOP",
    "copy_bytes",
    "differing_words",
    "entry_point",
    "inline",
    "int64",
    "interleave",
    "jit",
    "load",
    "load_word",
    "look_up",
    "maker_of",
    "one_of",
    "rare",
    "record_at",
    "run_threaded_at",
    "seldom",
    "store_word",
    "threaded",
    "through_pointer",
    "unlikely",
    "unsigned",
    "vector_adder",
    "while_compiling",
]
