"""A cycle-accurate NES 6502 emulator."""
