"""What makes machine code of the core. A start that finds that in the cache imports none of this.

It uses these private parts of numba. So `pyproject.toml` pins the release, and taking a new one
means checking each:

- `linking`: the options `_nrt`, `no_cfunc_wrapper` and `no_cpython_wrapper`, since counting
  references slows every call, and wrappers that nothing calls slow compiling.
- `linking`: `Dispatcher.get_call_template` and `unliteral`, to compile a function once and not
  once for each constant that it is called with.
- `linking`: `JITCodeLibrary`'s steps, the `Compiler`'s arguments and its list of passes, to
  optimise each entry point once as a whole and run no pass that the core has no use for.
- `linking`: the typing context's `resolve_function_type` and the compiler's lock, to remember the
  types of operators.
- The other files: `cgutils`, `RecordModel`, a compile result's `library` and `fndesc`, and a
  context's `make_array`, `populate_array`, `add_linking_libs`, `call_internal` and
  `call_internal_no_propagate`, to write LLVM code that calls jitted functions.
"""
