"""One cycle on the bus: the access, the devices' events, the interrupt lines and DMA."""

from nes6502.core import apu, ppu, state
from nes6502.core.intrinsics import copy_bytes
from nes6502.core.jit import inline, int64, jit
from nes6502.core.operations import wants_interrupt
from nes6502.core.ports import read_port, unmirror, write_port
from nes6502.core.state import DUMMY_READ, NEVER, READ, WRITE, Record, State

_WATCHES = state.WATCH_READ | state.WATCH_WRITE | state.UNWRITTEN
_OAM_DATA = 0x2004


@inline
def _follow_schedule(lines: Record, now: int) -> None:
    """Moves the lines as the user has scheduled. A slot of zeros is free."""
    lines.scheduled_irq, lines.next_scheduled = 0, NEVER
    for slot in range(state.SCHEDULE_SIZE):
        if now < lines.irq_until[slot]:
            low = lines.irq_from[slot] <= now
            lines.scheduled_irq |= low
            change = lines.irq_until[slot] if low else lines.irq_from[slot]
            lines.next_scheduled = min(lines.next_scheduled, change)
        if lines.nmi_by[slot] > now + 1:
            lines.next_scheduled = min(lines.next_scheduled, lines.nmi_by[slot] - 1)
        elif lines.nmi_by[slot]:
            lines.nmi_by[slot], lines.nmi_pending = 0, 1


@jit
def _handle_events(s: State) -> None:
    """Brings every device to the end of this cycle, and finds when that is next needed."""
    lines = s.lines
    ppu.catch_up(s, ppu.LAST_DOT)
    apu.catch_up(s)
    if s.regs.cycles >= lines.next_scheduled:
        _follow_schedule(lines, s.regs.cycles)
    nmi_line = s.ppu.vblank & s.ppu.control >> 7
    lines.nmi_pending |= nmi_line & ~lines.nmi_line
    lines.nmi_line = nmi_line
    lines.irq = lines.scheduled_irq | s.apu.frame_irq | s.dmc.irq
    lines.next_event = min(ppu.next_vblank(s), apu.next_event(s), lines.next_scheduled)


@jit
def _note(entry: Record, s: State, address: int, value: int, kind: int) -> None:
    entry.cycle, entry.pc = s.regs.cycles, s.job.instruction
    entry.address, entry.value, entry.kind = address, value, kind


@jit
def note_hit(s: State, address: int, value: int, kind: int) -> None:
    _note(s.hits[s.job.hit_count & state.HITS_SIZE - 1], s, address, value, kind)
    s.job.hit_count += 1


@jit
def _observe(s: State, address: int, value: int, kind: int) -> None:
    """Logs a cycle and reports it to watches, which do not see dummy accesses."""
    if s.job.log_bus:
        _note(s.bus_log[s.job.bus_count & state.LOG_SIZE - 1], s, address, value, kind)
        s.job.bus_count += 1
    address = unmirror(s, address)
    flags = s.flags[address]
    if kind == READ and flags & state.UNWRITTEN:
        note_hit(s, address, value, state.UNWRITTEN_READ)
    if (kind == READ and flags & state.WATCH_READ) or (kind == WRITE and flags & state.WATCH_WRITE):
        note_hit(s, address, value, kind)
    if kind == WRITE and flags & state.UNWRITTEN:
        s.flags[address] = flags ^ state.UNWRITTEN


@jit
def _transfer(s: State, address: int, value: int, kind: int) -> int:
    r = s.regs
    target = unmirror(s, address)
    flags = s.flags[target]
    if kind < WRITE:
        value = read_port(s, target) if flags & state.PORT else int64(s.memory[target])
    elif flags & (state.PORT | state.ROM):
        write_port(s, target, value)
    elif not flags & state.FROZEN:
        s.memory[target] = value
    # $4015 is inside the CPU's chip, so reading it leaves the outer bus alone.
    if target != 0x4015 or kind >= WRITE or not flags & state.PORT:
        r.bus = value
    if flags & _WATCHES or s.job.log_bus:
        _observe(s, address, value, kind)
    if r.cycles >= s.lines.next_event:
        _handle_events(s)
    r.cycles += 1
    return value


@inline
def _copy_sprites_at_once(s: State, halted_at: int) -> bool:
    """Does a sprite DMA in one go if nothing could tell the difference."""
    r, lines = s.regs, s.lines
    source = (lines.sprite_page & 0xFF) << 8
    traps = s.flags[halted_at] & state.PORT | s.flags[_OAM_DATA] & state.WATCH_WRITE
    for index in range(0x100):
        traps |= s.flags[source + index] & (state.PORT | state.WATCH_READ | state.UNWRITTEN)
    end = r.cycles + 513 + (r.cycles & 1 == apu.GET_CYCLE)
    if traps or s.job.log_bus or s.ppu.oam_address or lines.sample_dma or end > lines.next_event:
        return False
    copy_bytes(s.sprites, 0, s.memory, source, 0xFF)
    r.cycles, s.ppu.oam_address = end - 1, 0xFF
    _transfer(s, _OAM_DATA, int64(s.memory[source + 0xFF]), WRITE)
    return True


@jit
def run_dma(s: State, halted_at: int) -> None:
    """Halts the CPU on a read of `halted_at`, which it repeats while DMA has no use for the bus."""
    lines = s.lines
    sprite_cycles = 0x200 * lines.sprite_dma
    lines.sprite_dma = 0
    if sprite_cycles and _copy_sprites_at_once(s, halted_at):
        return
    halted, sample_wait, value = False, 0, 0
    while sprite_cycles or lines.sample_dma:
        getting = s.regs.cycles & 1 == apu.GET_CYCLE
        # A sample waits out a halt cycle and a dummy cycle, even if sprite DMA fills them.
        sample_wait = sample_wait + 1 if lines.sample_dma else 0
        address, kind = halted_at, DUMMY_READ
        sampling = getting and sample_wait > 2
        if sampling:
            address, kind = s.dmc.address & 0xFFFF, READ
            apu.sample_fetched(s)
        elif halted and sprite_cycles and getting != sprite_cycles & 1:
            address = (lines.sprite_page << 8) + (0x200 - sprite_cycles >> 1) & 0xFFFF
            address, kind = (address, READ) if getting else (_OAM_DATA, WRITE)
            sprite_cycles -= 1
        value = _transfer(s, address, value, kind)
        halted = True


@jit
def cycle(s: State, address: int, value: int, kind: int) -> int:
    """One of the CPU's own cycles."""
    r, lines = s.regs, s.lines
    if lines.sample_dma and kind < WRITE:
        run_dma(s, address)
    lines.poll = wants_interrupt(s)
    address &= 0xFFFF
    traps = _WATCHES | state.PORT if kind < WRITE else 0xFF ^ state.BARRIER
    if s.flags[address] & traps or s.job.log_bus or r.cycles >= lines.next_event:
        return _transfer(s, address, value, kind)
    # Most cycles of a port's instruction are plain ones too.
    if kind >= WRITE:
        s.memory[address] = value
    r.bus = int64(s.memory[address])
    r.cycles += 1
    return r.bus
