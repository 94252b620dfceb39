"""How the core is compiled. No other code of ours imports numba.

It uses these private parts of numba. So `pyproject.toml` pins the release, and taking a new one
means checking each:

- `decorators`: the options `_nrt`, `no_cfunc_wrapper` and `no_cpython_wrapper`, since counting
  references slows every call, and wrappers that nothing calls slow compiling.
- `decorators`: `Dispatcher.get_call_template` and `unliteral`, to compile a function once and not
  once for each constant that it is called with.
- `linking`: `JITCodeLibrary`'s steps, the `Compiler`'s arguments and its list of passes, to
  optimise each entry point once as a whole and run no pass that the core has no use for.
- `cache`: `Dispatcher._cache` and the classes of `core.caching`, for one folder that covers the
  whole core, and for files that are checked before they are run.
- `intrinsics`, `dispatch`, `pointers` and `threaded`: `cgutils`, `RecordModel`, a compile result's
  `library` and `fndesc`, and a context's `make_array`, `call_conv`, `add_linking_libs`,
  `call_internal` and `call_internal_no_propagate`, to write LLVM code that calls jitted functions.

With `NUMBA_DISABLE_JIT=1` the core is ordinary Python, which pdb can step. Every instruction then
runs on the bus.
"""

from nes6502.core.jit.decorators import (
    IS_COMPILED,
    entry_point,
    inline,
    int64,
    jit,
    plain,
    rare,
    seldom,
    unsigned,
)
from nes6502.core.jit.dispatch import one_of
from nes6502.core.jit.intrinsics import copy_bytes, record_at, unlikely
from nes6502.core.jit.loading import load, while_compiling
from nes6502.core.jit.pointers import native_address, through_pointer
from nes6502.core.jit.threaded import STOP, threaded
from nes6502.core.jit.vectors import (
    BLOCK,
    LANES,
    differing_words,
    interleave,
    load_word,
    look_up,
    store_word,
    vector_adder,
)

__all__ = [
    "BLOCK",
    "IS_COMPILED",
    "LANES",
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
    "native_address",
    "one_of",
    "plain",
    "rare",
    "record_at",
    "seldom",
    "store_word",
    "threaded",
    "through_pointer",
    "unlikely",
    "unsigned",
    "vector_adder",
    "while_compiling",
]
