"""A 6502 toolchain for NES cartridges."""

from typing import TYPE_CHECKING

from romkit.errors import Error
from romkit.lazy import lazy_attributes

__all__ = ["Assembly", "AssemblyError", "Error", "assemble"]

if TYPE_CHECKING:
    from romkit.assembler.assembly import assemble
    from romkit.assembler.diagnostics import AssemblyError
    from romkit.assembler.result import Assembly
else:
    __getattr__, __dir__ = lazy_attributes(
        __name__,
        {
            "Assembly": "assembler.result",
            "AssemblyError": "assembler.diagnostics",
            "assemble": "assembler.assembly",
        },
    )
