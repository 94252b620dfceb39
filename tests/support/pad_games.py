"""Cartridges of a few lines, which run them once a frame with the buttons in Held."""

from programs import READ_PAD, cartridge

from nes6502.machine import Machine
from nes6502.program.game import Game

_MAIN = """
Held = $10
Frame = $11
V0 = $20
V1 = $21
V2 = $22
        lda #$40
        sta $4017
        ldx #3
-       bit $2002
        bpl -
        dex
        bne -
        lda #$80
        sta $2000
-       jmp -
"""


def pad_game(each_frame, **board):
    """It stands just before the first of those frames."""
    rom, symbols = cartridge(_MAIN, f"{READ_PAD}\ninc Frame\n{each_frame}\nrti", **board)
    machine = Machine(Game("test", rom=rom, symbols=symbols))
    machine.run_frames(4)
    assert machine.mem["Frame"] == 0
    return machine


def write_pad_game(path, each_frame):
    """Its variables are $20 and on."""
    path.write_bytes(pad_game(each_frame).game.rom.to_bytes())
    return path
