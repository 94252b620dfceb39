"""A console with a known picture, and accesses at chosen places of the beam."""

import numpy as np
from cycles import read, write
from programs import on_console, write_video

from nes6502.video.colours import colours

BLACK, WHITE, RED, GREEN = 0x0F, 0x30, 0x16, 0x1A
SOLID, CORNER = 1, 2  # tiles; the second has only its top left pixel
SHOW_ALL = 0x1E


def stage(*sprites, tiles=(), control=0, mask=SHOW_ALL, **board):
    """Black, with solid white tiles at these nametable addresses. It stands in its first blank."""
    machine = on_console(**{"chr_kib": 0} | board)
    machine.run_frames(1)
    write_video(machine, 16 * SOLID, [0xFF] * 8)
    write_video(machine, 16 * CORNER, [0x80])
    for address in tiles:
        write_video(machine, address, [SOLID])
    write_video(machine, 0x3F00, [BLACK, WHITE])
    write_video(machine, 0x3F11, [RED])
    machine.mem[0x200] = bytes(byte for sprite in sprites for byte in sprite).ljust(256, b"\xff")
    write_video(machine, 0, [])
    for port, value in ((0x4014, 2), (0x2000, control), (0x2001, mask)):
        machine.mem[port] = value
    return machine


def cycle_at(machine, line, dot):
    """The first cycle of the coming picture whose access sees this dot."""
    if machine.scanline >= 240:
        machine.run_until("scanline == 0")
    dots = 341 * (line - machine.scanline) + dot - machine.dot
    return machine.cycles + (dots + 1) // 3


def read_at(machine, line, dot, address):
    return read(machine, address, on=cycle_at(machine, line, dot))


def write_at(machine, line, dot, address, value):
    write(machine, address, value, on=cycle_at(machine, line, dot))


def finish_frame(machine):
    machine.regs.pc = machine.symbols["Reset"]
    machine.run_frames(1)
    return machine.screen()


def box(picture, colour, emphasis=0):
    """The first and last line, then the first and last column, that have the colour."""
    lines, columns = np.nonzero((picture == colours(emphasis)[colour]).all(axis=2))
    return (lines.min(), lines.max(), columns.min(), columns.max()) if len(lines) else None
