"""numba's compiler, cut down to what the core needs.

numba would optimise each function together with all that it calls, and make machine code of that,
so that the deepest would be done again at every level above. Here it only makes LLVM's code.
"""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.types.misc import unliteral
from numba.extending import typeof_impl

from nes6502.core.jit.entry_points import tell_of_compiling

# The core has no closures, `with` blocks, literals or array expressions for the others to work on.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


@cache
def compiled_form(function: Callable[..., Any]) -> Any:
    """What numba sees in place of a function that has the note of `compiled_by`."""
    maker, arguments = vars(function)["compiled_by"]
    module, name = maker.split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(*arguments)


_usual_type = typeof_impl.dispatch(FunctionType)


@typeof_impl.register(FunctionType)  # type: ignore[untyped-decorator]
def _type_of(function: Callable[..., Any], context: Any) -> Any:
    if "compiled_by" not in vars(function):
        return _usual_type(function, context)
    typing = cpu_target.typing_context
    form = compiled_form(function)
    typing.refresh()
    return typing.resolve_value_type(form)


@contextmanager
def in_a_hurry() -> Iterator[None]:
    """The compiler makes millions of objects and keeps most, so none is collected meanwhile. And it
    would work out anew, thousands of times, what type the sum of two integers has."""
    typing, was_collecting = cpu_target.typing_context, gc.isenabled()
    resolve = typing.resolve_function_type
    remembered = cache(lambda function, kinds: resolve(function, kinds, {}))

    def resolve_once(function: Any, kinds: Any, keywords: Any) -> Any:
        if keywords or isinstance(function, types.Dispatcher):
            return resolve(function, kinds, keywords)
        return remembered(function, tuple(kinds))

    with global_compiler_lock:
        gc.disable()
        typing.resolve_function_type = resolve_once
        try:
            yield
        finally:
            del typing.resolve_function_type
            if not gc.get_freeze_count():  # this makes them all old, with no look at any
                gc.freeze()
                gc.unfreeze()
            if was_collecting:
                gc.enable()


def jitted(function: Callable[..., Any], *attributes: str) -> Any:
    dispatcher = numba.njit(
        function,
        error_model="numpy",
        _nrt=False,  # the core allocates nothing
        no_cfunc_wrapper=True,
        no_cpython_wrapper=True,
        pipeline_class=_compiler_for(attributes),
    )
    typed_call = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: typed_call(tuple(map(unliteral, args)), kws)
    return dispatcher


def compiled(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    """numba's result for a jitted function with arguments of these types."""
    dispatcher = compiled_form(function)
    dispatcher.compile(kinds)
    return dispatcher.overloads[kinds]


def linked(module: Any, libraries: Iterable[Any]) -> Any:
    """A module of ours together with all that it calls, each once, and for its own use only."""
    whole, needed = llvm.parse_assembly(str(module)), list(dict.fromkeys(libraries))
    for library in needed:
        needed += (each for each in library._linking_libraries if each not in needed)
        whole.link_in(library._get_module_for_linking(), preserve=True)
    # Once LLVM sees every caller, it drops the results and errors that none of them can get.
    for value in (*whole.functions, *whole.global_variables):
        if value.linkage.name in ("linkonce_odr", "common"):
            value.linkage = "internal"
    return whole


class _NeverRun:
    def set_env(self, *_: object) -> None:
        pass


@cache
def _compiler_for(attributes: tuple[str, ...]) -> type:
    class Library(JITCodeLibrary):  # type: ignore[misc]
        codegen = _NeverRun()

        def add_ir_module(self, module: Any) -> None:
            for function in module.functions:
                if not (function.is_declaration or function.linkage):  # so not its own helpers
                    function.attributes.update(attributes)
            super().add_ir_module(module)

        def _optimize_functions(self, module: Any) -> None:
            module.data_layout = self._codegen._data_layout

        def finalize(self) -> None:
            self._finalized = True

    class LinkOnly(Compiler):  # type: ignore[misc]
        def __init__(self, typing: Any, target: Any, _library: Any, *others: Any) -> None:
            tell_of_compiling()
            super().__init__(typing, target, Library(target.codegen(), "core"), *others)

        def define_pipelines(self) -> list[PassManager]:
            manager = PassManager("core")
            for each in _PASSES:
                manager.add_pass(each)
            manager.finalize()
            return [manager]

    return LinkOnly
