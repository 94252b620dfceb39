"""A 6502 toolchain for NES cartridges."""
