"""A 6502 toolchain for NES cartridges."""

from romkit.assembler.assembly import Assembly, assemble
from romkit.assembler.diagnostics import AssemblyError
from romkit.errors import Error

__all__ = ["Assembly", "AssemblyError", "Error", "assemble"]
