"""Brings the PPU up to the present, and finds when it may next interrupt the CPU.

NESdev: PPU frame timing; NMI.
"""

from nes6502.core import boards
from nes6502.core.jit import inline, rare, seldom
from nes6502.core.ppu import a12, beam, changes, fetches, scroll, sprites
from nes6502.core.ppu.beam import DRAWING, PRE_RENDER, VBLANK
from nes6502.core.ppu.bits import RENDERING
from nes6502.core.record import Nes
from nes6502.core.timing import DOTS_PER_LINE, NEVER

_PRE_RENDER_DOTS = beam.PRE_RENDER_END - beam.VBLANK_END


@inline
def render_to(nes: Nes, place: int) -> None:
    """Does all that rendering does besides making pixels, up to and with the dot at `place`."""
    ppu, derived = nes.ppu, nes.derived
    start, line_start = ppu.rendered_to, derived.quiet_line_start
    if place >= derived.quiet_until or ppu.oam_address or not ppu.mask & RENDERING:
        _render_in_full(nes, place)
    elif place > start:
        ppu.v = scroll.tiles_right(ppu.v, ((place - line_start) >> 3) - ((start - line_start) >> 3))
        ppu.rendered_to = place


@inline
def _look_along_line(nes: Nes, place: int) -> None:
    """Finds how far from here rendering will only step `v` to the right."""
    ppu, derived = nes.ppu, nes.derived
    line_start = beam.line_of(place) * DOTS_PER_LINE
    until = line_start + beam.WIDTH
    if not ppu.sprite_overflow:
        until = min(until, derived.next_overflow)
    is_plain = line_start >= 0 and not nes.board.sees_fetches
    if is_plain and (ppu.sprite_zero_hit or not sprites.may_hit(nes, place, until)):
        derived.quiet_line_start, derived.quiet_until = line_start, until


@seldom
def _render_in_full(nes: Nes, place: int) -> None:
    if nes.board.sees_fetches:
        _render_fetch_by_fetch(nes, place)
    _render_stretch(nes, place)


@rare
def _render_fetch_by_fetch(nes: Nes, place: int) -> None:
    """In stretches that end wherever the board moves its banks."""
    ppu, end = nes.ppu, min(place, beam.PICTURE_END - 1)
    while ppu.rendered_to < end and ppu.mask & RENDERING and not nes.job.as_in_vblank:
        _render_stretch(nes, fetches.walk(nes, ppu.rendered_to, end))
        if nes.derived.chr_moved:
            changes.note_banks(nes)


@inline
def _render_stretch(nes: Nes, place: int) -> None:
    ppu = nes.ppu
    start, end = ppu.rendered_to, min(place, beam.PICTURE_END - 1)
    ppu.rendered_to = max(start, place)
    if end <= start or not ppu.mask & RENDERING:
        return
    if ppu.oam_address and not nes.job.as_in_vblank:
        sprites.use_oam_address(nes, start, end)
    if not ppu.sprite_overflow:
        ppu.sprite_overflow = sprites.overflows(nes, start, end)
    if not ppu.sprite_zero_hit and sprites.may_hit(nes, start, end):
        nes.noted.sprite_zero_hit_place = sprites.first_hit(nes, start, end)
        ppu.sprite_zero_hit = nes.noted.sprite_zero_hit_place <= end
    if nes.board.counts_rises:
        boards.count_rises(nes.board.kind, (nes, a12.count_rises(nes, start, end, NEVER)[0]))
    if not nes.job.as_in_vblank:
        ppu.v = scroll.moved(ppu.v, ppu.t, start, end)
        _look_along_line(nes, end)


@inline
def _start_frame(nes: Nes) -> None:
    ppu = nes.ppu
    ppu.vblank = nes.lines.nmi = ppu.sprite_zero_hit = ppu.sprite_overflow = 0
    ppu.rendered_to, ppu.change_count, ppu.first_v = beam.FRAME_START, 0, ppu.v
    nes.derived.quiet_until = sprites.UNKNOWN
    if ppu.offset_line != sprites.NO_LINE:
        ppu.offset_line, ppu.offset_start = sprites.NO_LINE, 0
        sprites.forget_sprites(nes)


@seldom
def _pass_phases(nes: Nes, now: int) -> None:
    ppu, clocks = nes.ppu, nes.clocks
    while now >= ppu.phase_end_dot:
        if ppu.phase == DRAWING:
            _render_in_full(nes, clocks.vblank_start)
            ppu.phase = VBLANK
            ppu.phase_end_dot += clocks.dots_per_frame + beam.VBLANK_END - clocks.vblank_start
            ppu.vblank, ppu.suppress_vblank = not ppu.suppress_vblank, 0
            ppu.vblanks += 1
        elif ppu.phase == VBLANK:
            _start_frame(nes)
            ppu.phase = PRE_RENDER
            ppu.phase_end_dot += _PRE_RENDER_DOTS
        else:
            is_short = ppu.odd_frame != 0 and (ppu.mask & RENDERING) != 0
            ppu.phase = DRAWING
            ppu.phase_end_dot += clocks.vblank_start - beam.PRE_RENDER_END - is_short
            ppu.odd_frame ^= clocks.has_short_frames


@inline
def catch_up(nes: Nes, tick: int, ahead: int) -> None:
    """To a tick of this cycle. Rendering goes so many dots further still."""
    ppu, now, nes.derived.video_event_at = nes.ppu, beam.dot_at(nes, tick), 0
    if now >= ppu.phase_end_dot:
        _pass_phases(nes, now)
    if ppu.phase != VBLANK:
        render_to(nes, beam.place_of(nes, now) + ahead)


@inline
def rises_until_irq(nes: Nes) -> int:
    return boards.rises_until_irq(nes.board.kind, (nes,)) if nes.board.counts_rises else 0


@inline
def catch_up_for_events(nes: Nes) -> int:
    """To the end of this cycle, if NMI or IRQ could show it. Gives when they next could."""
    derived, is_due = nes.derived, beam.dot_at(nes, beam.LAST_TICK) >= nes.ppu.phase_end_dot
    for catches_up in range(is_due, 2):  # first without, unless a phase has ended
        if catches_up:
            catch_up(nes, beam.LAST_TICK, 0)
        if not derived.video_event_at:
            derived.video_event_at = _next_event_at(nes)
        if nes.regs.cycles < derived.video_event_at or not rises_until_irq(nes):
            break
    return derived.video_event_at


@inline
def is_rendering(nes: Nes) -> bool:
    """Whether the chip, once caught up, is using its memory and addresses itself."""
    ppu = nes.ppu
    is_on_a_line = ppu.rendered_to < beam.PICTURE_END and ppu.phase != VBLANK
    return is_on_a_line and (ppu.mask & RENDERING) != 0 and not nes.job.as_in_vblank


@inline
def is_oam_busy(nes: Nes) -> bool:
    if nes.clocks.is_pal and nes.ppu.phase == VBLANK and not nes.job.as_in_vblank:
        return (nes.ppu.mask & RENDERING) != 0 and nes.regs.cycles > beam.last_cycle_for_oam(nes)
    return is_rendering(nes)


@inline
def _next_event_at(nes: Nes) -> int:
    """The earliest cycle on which vertical blank can start, or a mapper's line counter run out."""
    ppu, place, rises = nes.ppu, nes.clocks.vblank_start, rises_until_irq(nes)
    if rises and ppu.mask & RENDERING:
        start = beam.FRAME_START if ppu.phase == VBLANK else ppu.rendered_to
        count, rise = a12.count_rises(nes, start, beam.PICTURE_END, rises)
        place = rise if count == rises else place
    if ppu.phase == DRAWING:
        return beam.cycle_of(nes, ppu.phase_end_dot + place - nes.clocks.vblank_start)
    phase_end = beam.VBLANK_END if ppu.phase == VBLANK else beam.PRE_RENDER_END
    return beam.cycle_of(nes, ppu.phase_end_dot + place - phase_end - 1)  # the frame may be short
