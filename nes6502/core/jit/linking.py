"""Compiles a function only as far as LLVM code, for the entry points to link in.

numba would optimise each function together with all that it calls, and make machine code of that,
so that the deepest would be done again at every level above.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _NeverRun:
    def set_env(self, *_: object) -> None:
        pass


class _Library(JITCodeLibrary):  # type: ignore[misc]
    codegen = _NeverRun()

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkOnly(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: Any, *others: Any) -> None:
        super().__init__(typing, target, _Library(target.codegen(), "linked"), *others)
