"""A cartridge on which all that a machine can hold shows in RAM."""

from genie_codes import code
from programs import READ_PAD

import romkit
from romkit.patches import bps

# Each new press of A adds STEP to Saved. Sum stirs in the pads, a byte of ROM and all of that.
SOURCE = f"""
ifndef STEP
STEP = 1
endif
ifndef MOVED
MOVED = 0
endif
Frames = $10
Held = $11
Last = $12
Sum = $13
Seed = $14
Presses = $20 + MOVED
Saved = $6000
        db "NES", $1A, 1, 0, 2
        dsb 9
        org $C000
Reset:  lda #$80
        sta $2000
Idle:   jmp Idle
Nmi:    inc Frames
{READ_PAD}
        lda Last
        eor #$FF
        and Held
        bpl +
        jsr Count
+       lda Held
        sta Last
        asl Sum
        adc Sum
        adc Seed
        adc Saved
        adc Spice
        sta Sum
        rti
Count:  inc Presses
        clc
        lda Saved
        adc #STEP
        sta Saved
        rts
Spice:  db 3
Spare:  db 0
        pad $FFFA
        dw Nmi, Reset, Reset
"""
DESCRIPTION = """
source = "game.asm"
ready = "[Frames] >= 3"
ready_presses = "B@1-9"
ready_pokes = ["Sum=[Frames]+40@2"]
seed = { address = "Seed", size = 1 }
"""
ASSEMBLY = romkit.assemble(SOURCE)


def spice_code(value):
    return code(ASSEMBLY.symbols["Spice"], value)


def with_spice(value):
    rom = bytearray(ASSEMBLY.data)
    rom[16 + ASSEMBLY.symbols["Spice"] - 0xC000] = value
    return bytes(rom)


def write_into(folder):
    """As `game.asm`, `game.toml` and `game.nes`, with `hack.bps`, which changes Spice."""
    (folder / "game.asm").write_text(SOURCE)
    (folder / "game.toml").write_text(DESCRIPTION)
    (folder / "game.nes").write_bytes(ASSEMBLY.data)
    (folder / "hack.bps").write_bytes(bps.make(ASSEMBLY.data, with_spice(9)))
