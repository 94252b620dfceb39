"""One cycle on the bus: the access, the devices' events, the interrupt lines and DMA.

NESdev: CPU interrupts; DMA.
"""

from nes6502.core import boards, code_log, flags, kinds, marking, polls, sizes
from nes6502.core.apu import counters, dmc
from nes6502.core.cells import note_written
from nes6502.core.checker import entry as checker
from nes6502.core.checker.entry import to_checker
from nes6502.core.checker.state import DISABLED_RAM, SPOILT_PAD_READ
from nes6502.core.hits import end_direct_run, note_cycle, note_hit, note_store
from nes6502.core.jit import copy_bytes, inline, rare, seldom
from nes6502.core.kinds import DUMMY_READ, FETCH, IDLE_READ, READ, WRITE
from nes6502.core.layout import byte_at, is_frozen, shift_of, unmirror
from nes6502.core.mapping import ROM, is_cartridge_ram
from nes6502.core.memory_map import read_for_dma, read_port, write_port
from nes6502.core.operations import wants_interrupt
from nes6502.core.ppu import beam, bits, clock
from nes6502.core.ppu.sprites import forget_sprites
from nes6502.core.record import Nes
from nes6502.core.timing import GET_CYCLE, NEVER
from romkit.log_marks import SAMPLE

_WATCHES = flags.WATCH_READ | flags.WATCH_WRITE | flags.UNWRITTEN
_OAM_DATA = 0x2004
_LONGEST_OAM_DMA = 524  # cycles, with the DMC cutting in


@inline
def _follow_schedule(nes: Nes, now: int) -> None:
    """Moves the lines as the user has scheduled."""
    schedule = nes.schedule
    schedule.irq, schedule.next_change_at = 0, NEVER
    for slot in range(sizes.SCHEDULE_SIZE):
        if now < schedule.irq_until[slot]:
            low = schedule.irq_from[slot] <= now
            schedule.irq |= low
            change = schedule.irq_until[slot] if low else schedule.irq_from[slot]
            schedule.next_change_at = min(schedule.next_change_at, change)
        if schedule.nmi_by[slot] > now + 1:
            schedule.next_change_at = min(schedule.next_change_at, schedule.nmi_by[slot] - 1)
        elif schedule.nmi_by[slot]:
            schedule.nmi_by[slot], nes.lines.nmi_pending = 0, 1


@seldom
def _handle_events(nes: Nes) -> None:
    """Brings every device to the end of this cycle, and finds when that is next needed."""
    lines, nes.derived.turn.changed = nes.lines, 1
    end_direct_run(nes)
    video_event_at = clock.catch_up_for_events(nes)
    counters.catch_up(nes)
    if nes.regs.cycles >= nes.schedule.next_change_at:
        _follow_schedule(nes, nes.regs.cycles)
    nmi_line = nes.ppu.vblank & (nes.ppu.control >> 7)
    lines.nmi_pending |= nmi_line & ~lines.nmi
    lines.nmi = nmi_line
    boards.catch_up(nes.board.kind, (nes, nes.regs.cycles))
    board_irq_from = boards.irq_from(nes.board.kind, (nes,))
    board_irq = board_irq_from <= nes.regs.cycles
    lines.irq = nes.schedule.irq | nes.apu.frame_irq | nes.dmc.irq | board_irq
    lines.next_event_at = min(
        video_event_at,
        counters.next_event_at(nes),
        nes.schedule.next_change_at,
        NEVER if board_irq else board_irq_from,
    )


@rare
def _observe(nes: Nes, address: int, value: int, kind: int) -> None:
    """Logs a cycle and reports it to watches, which do not see dummy accesses."""
    as_given, address = address, unmirror(nes, address)
    traps = nes.flags[address]
    is_rom = nes.mapping.kinds[(address >> 13) & 7] == ROM
    if kind < WRITE and (is_rom or not traps & flags.PORT or is_cartridge_ram(nes, address)):
        nes.noted.cell = address + shift_of(nes, address)
    if nes.job.log_bus:
        entry = nes.bus_log[nes.noted.bus_count & (sizes.LOG_SIZE - 1)]
        note_cycle(entry, nes, as_given, value, kind)
        nes.noted.bus_count += 1
    if nes.derived.ram_refused and nes.job.checking and (kind <= READ or kind == WRITE):
        to_checker(nes, checker.FINDING, DISABLED_RAM, address)
    nes.derived.ram_refused = 0
    if (
        kind == READ
        and traps & flags.UNWRITTEN
        and address + shift_of(nes, address) < sizes.PRG_START
    ):
        note_hit(nes, address, value, kinds.UNWRITTEN_READ)
        if nes.job.checking and not nes.derived.dma_halted_at:
            to_checker(nes, checker.UNWRITTEN_READ, address, 0)
    if (kind == READ and traps & flags.WATCH_READ) or (kind == WRITE and traps & flags.WATCH_WRITE):
        note_hit(nes, address, value, kind)
    if kind == WRITE and traps & flags.UNWRITTEN:
        nes.flags[address] = traps ^ flags.UNWRITTEN


@inline
def _transfer(nes: Nes, address: int, value: int, kind: int) -> int:
    """A cycle of the CPU's or of DMA's, in full."""
    regs = nes.regs
    target = unmirror(nes, address)
    traps, nes.noted.cell = nes.flags[target], sizes.NO_CELL
    if nes.derived.dma_halted_at:
        value = read_for_dma(nes, target, nes.derived.dma_halted_at - 1)
    elif kind < WRITE:
        value = read_port(nes, target) if traps & flags.PORT else byte_at(nes, target)
        # $4015 is inside the CPU's chip, so reading it leaves the outer bus alone.
        if target != 0x4015 or not traps & flags.PORT:
            regs.data_bus = value
    else:
        if traps & (flags.PORT | flags.ROM):
            write_port(nes, target, value)
        elif not is_frozen(nes, target):
            nes.memory[target] = value
            note_written(nes, target)
        regs.data_bus = value
        if not traps & flags.PORT or traps & flags.ROM:
            note_store(nes)
    if kind < WRITE and (target == polls.PPU_STATUS or target == polls.APU_STATUS):
        polls.note(nes, target, value)
    elif traps & flags.PORT or kind >= WRITE:
        nes.derived.turn.changed = 1
        if kind == READ and nes.job.checking:
            to_checker(nes, checker.READ, target, 0)
    is_observed = (traps & _WATCHES) | nes.job.log_bus | nes.derived.ram_refused
    if is_observed | nes.job.code_log:
        if code_log.lacks_access(nes, target, kind):
            marking.note_access(nes, target, kind)
        if is_observed:
            _observe(nes, address, value, kind)
    if regs.cycles >= nes.lines.next_event_at:
        _handle_events(nes)
    regs.cycles += 1
    return value


@seldom
def _transfer_for_dma(nes: Nes, address: int, value: int, kind: int) -> int:
    return _transfer(nes, address, value, kind)


@inline
def _oam_dma_goes_unseen(nes: Nes, halted_at: int) -> bool:
    """Whether it only moves plain memory into sprite memory, with nothing watching."""
    source = (nes.lines.oam_dma_page & 0xFF) << 8
    traps = (nes.flags[halted_at] & flags.PORT) | (nes.flags[_OAM_DATA] & flags.WATCH_WRITE)
    unwritten = 0 if nes.job.checking and not nes.job.guard else flags.UNWRITTEN  # it has looked
    for index in range(0x100):
        traps |= nes.flags[source + index] & (flags.PORT | flags.WATCH_READ | unwritten)
    traps |= nes.job.log_bus | code_log.lacks_access(nes, source, READ) | nes.ppu.oam_address
    end = nes.regs.cycles + _LONGEST_OAM_DMA
    blank_lasts = nes.ppu.phase == beam.VBLANK and end <= beam.last_cycle_for_oam(nes)
    return not traps and (blank_lasts or not nes.ppu.mask & bits.RENDERING)


@inline
def _copy_oam_at_once(nes: Nes, done: int) -> int:
    """The bytes that come before the next event, but never the last. Gives how many."""
    regs, source = nes.regs, ((nes.lines.oam_dma_page & 0xFF) << 8) + done
    count = min(0xFF - done, (nes.lines.next_event_at - regs.cycles) >> 1)
    if count <= 0:
        return 0
    copy_bytes(nes.oam, done, nes.memory, source + shift_of(nes, source), count)
    regs.cycles, nes.ppu.oam_address = regs.cycles + 2 * count, done + count
    regs.data_bus = byte_at(nes, source + count - 1)
    forget_sprites(nes)
    return count


@inline
def _wait_quietly(nes: Nes, halted_at: int, least: int) -> int:
    """Passes the cycles up to DMA's first read, if nothing could notice them. Gives how many."""
    regs = nes.regs
    wait = least + (((regs.cycles + least) & 1) != GET_CYCLE)
    if nes.flags[halted_at] & flags.PORT or nes.job.log_bus:
        return 0
    if regs.cycles + wait > nes.lines.next_event_at:
        return 0
    regs.cycles, regs.data_bus = regs.cycles + wait, byte_at(nes, halted_at)
    return wait


@seldom
def run_dma(nes: Nes, halted_at: int) -> None:
    """Halts the CPU on a read of `halted_at`, which it repeats while DMA has no use for the bus."""
    lines, nes.derived.turn.changed = nes.lines, 1
    oam_cycles = 0x200 * lines.oam_dma
    lines.oam_dma = 0
    is_unseen = oam_cycles != 0 and _oam_dma_goes_unseen(nes, halted_at)
    for index in range(0x100 * is_unseen):
        nes.written[sizes.OAM_CELLS + index] = 1
    halted, dmc_wait, value = False, 0, 0
    nes.derived.bus_before_dma = nes.regs.data_bus
    if lines.dmc_dma and not oam_cycles:
        dmc_wait = _wait_quietly(nes, halted_at, 2)
    elif is_unseen and not lines.dmc_dma:
        halted = _wait_quietly(nes, halted_at, 1) != 0
    while oam_cycles or lines.dmc_dma or dmc_wait > 1:
        is_get_cycle = (nes.regs.cycles & 1) == GET_CYCLE
        is_reads_turn = halted and is_get_cycle and oam_cycles != 0 and not oam_cycles & 1
        if is_unseen and is_reads_turn and not lines.dmc_dma | dmc_wait:
            oam_cycles -= 2 * _copy_oam_at_once(nes, (0x200 - oam_cycles) >> 1)
        # The DMC waits out a halt cycle and a dummy cycle, even if OAM DMA fills them. After
        # both, it fetches even a sample that has been stopped.
        dmc_wait = dmc_wait + 1 if lines.dmc_dma or dmc_wait > 1 else 0
        address, kind = halted_at, DUMMY_READ
        dmc_gets = is_get_cycle and dmc_wait > 2
        if dmc_gets:
            address, kind, dmc_wait = nes.dmc.next_address & 0xFFFF, READ, 0
            counters.catch_up(nes)
            dmc.take_byte(nes)
            if code_log.lacks_access(nes, address, READ):
                marking.mark(nes, address, SAMPLE)
            if nes.job.checking and (halted_at | 1) == 0x4017:
                to_checker(nes, checker.FINDING, SPOILT_PAD_READ, halted_at)
        elif halted and oam_cycles and is_get_cycle != (oam_cycles & 1):
            # An even count is a read's turn and an odd one a write's. Each waits for its own half.
            address = ((lines.oam_dma_page << 8) + ((0x200 - oam_cycles) >> 1)) & 0xFFFF
            address, kind = (address, READ) if is_get_cycle else (_OAM_DATA, WRITE)
            oam_cycles -= 1
        nes.derived.dma_halted_at = halted_at + 1 if kind == READ else 0
        value = _transfer_for_dma(nes, address, value, kind)
        if dmc_gets:
            nes.dmc.buffer = value
        halted = True
    nes.derived.dma_halted_at, nes.derived.resumed_at = 0, nes.regs.cycles


@inline
def _can_halt(nes: Nes, address: int, kind: int) -> bool:
    """PAL's CPU stops for DMA only as an instruction begins, so no read of a port is repeated."""
    is_first = address == nes.noted.instruction and (kind == FETCH or kind == IDLE_READ)
    return is_first or not nes.clocks.is_pal


@inline
def cycle(nes: Nes, address: int, value: int, kind: int) -> int:
    """One of the CPU's own cycles."""
    if nes.lines.dmc_dma and kind < WRITE and _can_halt(nes, address, kind):
        run_dma(nes, address)
    nes.lines.interrupt_due = wants_interrupt(nes)
    return _transfer(nes, address, value, kind)
