"""Small programs for tests, assembled on the spot."""

import nes6502
import romkit
from nes6502.core.timing import REGIONS
from nes6502.machine import Machine
from nes6502.program.game import Game
from romkit.ines import Rom

READ_PAD = """\
        ldx #1
        stx $4016
        dex
        stx $4016
        ldx #8
-       lda $4016
        lsr
        rol Held
        dex
        bne -"""


def on_flat(source, decimal=False):
    assembly = romkit.assemble(f"org $0200\n{source}")
    machine = nes6502.flat(assembly.data, 0x200, decimal)
    machine.symbols.update(assembly.symbols)
    return machine


def cartridge(source, nmi="rti", irq="rti", **board):
    """A ROM with the code at $E000. Each other PRG bank and each CHR bank holds its number."""
    text = f"org $E000\nReset:\n{source}\nNmi:\n{nmi}\nIrq:\n{irq}\norg $FFFA\ndw Nmi, Reset, Irq"
    assembly = romkit.assemble(text)
    prg_kib, chr_kib = board.pop("prg_kib", 32), board.pop("chr_kib", 8)
    prg = b"".join(bytes([bank]) * 0x2000 for bank in range(prg_kib // 8 - 1)) + assembly.data
    chr = b"".join(bytes([bank]) * 0x400 for bank in range(chr_kib))
    return Rom(prg, chr, **board), assembly.symbols


def on_console(source="- jmp -", region="ntsc", **options):
    rom, symbols = cartridge(source, **options)
    return Machine(Game("test", rom=rom, symbols=symbols, given_region=REGIONS[region]))


def steps(machine, count):
    return [machine.step() for _ in range(count)]


def write_video(machine, address, values):
    machine.mem[0x2006] = address >> 8
    machine.mem[0x2006] = address & 0xFF
    for value in values:
        machine.mem[0x2007] = value
