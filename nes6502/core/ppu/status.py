"""How long $2002 will go on giving the same answer."""

from nes6502.core.jit import inline
from nes6502.core.ppu import beam, bits, sprites
from nes6502.core.ppu.ports import IO_BUS_FADES_AFTER
from nes6502.core.record import Nes
from nes6502.core.timing import DOTS_PER_CYCLE


@inline
def holds_until(nes: Nes) -> int:
    """Reads before this cycle give what the last one did, if nothing else touches the chip."""
    ppu = nes.ppu
    dot = ppu.phase_end_dot
    if ppu.phase == beam.DRAWING and ppu.mask & bits.RENDERING:
        start, place = ppu.rendered_to, beam.VBLANK_START
        if not ppu.sprite_overflow and sprites.overflows(nes, start, beam.PICTURE_END - 1):
            place = nes.job.next_overflow
        if not ppu.sprite_zero_hit:
            place = min(place, sprites.first_hit(nes, start, beam.PICTURE_END - 1))
        if ppu.oam_address and start < beam.PICTURE_END:  # which evaluation has yet to use
            place = start
        dot += place - beam.VBLANK_START
    cycle = dot // DOTS_PER_CYCLE - 1
    return min(cycle, ppu.bits_0_4_driven_at + IO_BUS_FADES_AFTER) if ppu.io_bus & 0x1F else cycle
