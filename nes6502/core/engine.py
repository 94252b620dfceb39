"""The run loop, and `serve`, the core's only entry point."""

from typing import Any

from nes6502.core import boards, bus, cpu, flags, kinds, memory_map, reasons, sizes
from nes6502.core.apu import counters, log
from nes6502.core.apu import ports as apu
from nes6502.core.direct import DECODED, LONGEST_INSTRUCTION, run_directly
from nes6502.core.evaluator import beam_position, evaluate
from nes6502.core.jit import IS_COMPILED, bus_handle, entry_point, inline, int64, jit, record_at
from nes6502.core.job import ARRIVE, CATCH_UP, EVALUATE, MAP_BANKS, PEEK, POKE, RESET
from nes6502.core.memory_map import rom_offset
from nes6502.core.operations import get_status, set_status, wants_interrupt
from nes6502.core.ppu import clock, ports, sprites
from nes6502.core.record import Nes

_nes_at = record_at(Nes)
_KEEP_GOING = -1
_LONG_AGO = -2  # a cycle
_LOG_LIMIT = sizes.LOG_SIZE - sizes.HITS_SIZE


@jit
def _log_step(nes: Nes, kind: int) -> None:
    regs, entry = nes.regs, nes.step_log[nes.job.step_count & (sizes.LOG_SIZE - 1)]
    nes.job.step_count += 1
    entry.cycle, entry.beam, entry.kind = regs.cycles, beam_position(nes), kind
    entry.pc, entry.offset = regs.pc, rom_offset(nes, regs.pc)
    entry.a, entry.x, entry.y, entry.s, entry.p = regs.a, regs.x, regs.y, regs.sp, get_status(regs)
    for index in range(3):
        entry.code[index] = nes.memory[memory_map.unmirror(nes, (regs.pc + index) & 0xFFFF)]
    for slot in range(4):
        entry.banks[slot] = nes.cart.mapping.prg_banks[slot] >> 13


@inline
def interrupt_is_due(nes: Nes) -> bool:
    return bool(nes.lines.interrupt_due != 0 and nes.job.hold_interrupts == 0)


@inline
def _forget_last_instruction(nes: Nes) -> None:
    nes.job.resumed_at = nes.job.strobe_rose_at = nes.job.frame_irq_lingers_at = _LONG_AGO


@inline
def _step(nes: Nes, handle: Any, reset: bool) -> None:
    """One instruction or interrupt entry on the bus, with any OAM DMA that it starts."""
    job = nes.job
    processor = cpu.Cpu(nes.regs, nes, handle)
    interrupting = reset or interrupt_is_due(nes)
    job.instruction, job.instruction_offset = nes.regs.pc, rom_offset(nes, nes.regs.pc)
    if job.log_steps and not reset:
        _log_step(nes, kinds.IRQ if interrupting else kinds.EXECUTE)
    if interrupting:
        cause = cpu.interrupt(processor, reset)
        if job.log_steps and not reset:
            nes.step_log[(job.step_count - 1) & (sizes.LOG_SIZE - 1)].kind = cause
        if job.watch_interrupts:
            bus.note_hit(nes, nes.regs.pc, 0, cause)
    else:
        opcode = cpu.fetch(processor) & 0xFF
        cpu.execute(processor, DECODED[opcode, 0], DECODED[opcode, 1], DECODED[opcode, 2])


@jit
def _sample(nes: Nes) -> None:
    job = nes.job
    for index in range(job.sample_width):
        value = evaluate(nes, job.sampled[index & (sizes.MOST_SAMPLED - 1)])
        nes.samples[job.sample_count & (sizes.LOG_SIZE - 1)] = value
        job.sample_count += 1


@jit
def _springs_a_trap(nes: Nes) -> bool:
    """Whether the guard holds for something that was watched, the coming instruction included."""
    job, regs = nes.job, nes.regs
    pc = memory_map.unmirror(nes, regs.pc)
    if nes.flags[pc] & flags.WATCH_EXECUTE and not interrupt_is_due(nes):
        bus.note_hit(nes, pc, int64(nes.memory[pc]), kinds.EXECUTE)
    for hit in range(job.hit_count):
        job.hit = hit
        if job.guard and evaluate(nes, job.guard):
            if not job.search_before:
                return True
            if regs.cycles < job.search_before:
                job.found_at = regs.cycles
    job.hit_count = 0
    return False


@inline
def has_returned(nes: Nes) -> bool:
    job, regs = nes.job, nes.regs
    by_rts = regs.pc == job.return_pc[0] and regs.sp == job.return_sp[0]
    return bool(by_rts or (regs.pc == job.return_pc[1] and regs.sp == job.return_sp[1]))


@inline
def _reason_to_stop(nes: Nes, stop_cycle: int, stop_frame: int) -> int:
    job, regs = nes.job, nes.regs
    if nes.lines.jammed:
        return reasons.JAMMED
    if (job.guard or job.hit_count) and _springs_a_trap(nes):
        return reasons.HIT
    if has_returned(nes):
        if not job.calls_left:
            return reasons.RETURNED
        _sample(nes)
        job.calls_left -= 1
        if not job.calls_left:
            return reasons.RETURNED
        regs.pc, regs.sp = job.call_entry, job.call_sp  # the return address is still on the stack
    if regs.cycles == nes.ppu.frame_ended_at:
        if job.sample_every and (nes.ppu.frame - job.sample_from) % job.sample_every == 0:
            _sample(nes)
        if job.frame_until and evaluate(nes, job.frame_until):
            job.frame_until_met = 1
            return reasons.CONDITION
    if job.until and evaluate(nes, job.until):
        return reasons.CONDITION
    if regs.cycles >= stop_cycle or nes.ppu.frame >= stop_frame:
        return reasons.DONE
    if max(job.step_count, job.bus_count, job.sample_count, job.sound_count) >= _LOG_LIMIT:
        return reasons.LOG_FULL
    return _KEEP_GOING


@inline
def _can_run_directly(nes: Nes) -> bool:
    job, lines = nes.job, nes.lines
    interrupt = lines.interrupt_due | wants_interrupt(nes)
    each_step_counts = job.until | job.log_steps | job.log_bus
    return IS_COMPILED and not (
        (interrupt & ~job.hold_interrupts) | lines.dmc_dma | each_step_counts
    )


@jit
def _press_reset(nes: Nes) -> None:
    nes.lines.jammed = nes.lines.nmi_pending = 0
    for slot in range(0x100):
        nes.pushed_by[slot] = 0
    if not nes.board.flat:
        ports.reset(nes)
        apu.reset(nes)


@entry_point
def serve(address: int, request: int, first: int, second: int) -> int:
    """Carries out a request on the machine whose record lies at `address`.

    RUN takes the cycle and the frame to stop at, and returns why it stopped. PEEK takes an address,
    POKE a port and a value, and EVALUATE where an expression starts. ARRIVE tests the breakpoints
    on the instruction at PC without running it, and CATCH_UP brings the PPU to the present.
    """
    nes = _nes_at(address)
    regs = nes.regs
    sprites.forget_overflow(nes)  # a state may have been restored
    _forget_last_instruction(nes)
    if request == PEEK:
        return memory_map.peek(nes, first)
    if request == EVALUATE:
        return evaluate(nes, first)
    if request == POKE:
        memory_map.write_port(nes, first, second)
        return 0
    if request == CATCH_UP:
        clock.catch_up(nes, 0)
        return 0
    if request == MAP_BANKS:
        boards.map_banks(nes)
        return 0
    nes.job.hit_count = 0
    if request == ARRIVE:
        return reasons.HIT if _springs_a_trap(nes) else reasons.DONE
    nes.job.sound_count = 0
    if nes.job.listening:
        log.start(nes)
    reset = request == RESET
    if reset:
        _press_reset(nes)
    reason = reasons.JAMMED if nes.lines.jammed else _KEEP_GOING
    direct = not reset and _can_run_directly(nes)
    while reason == _KEEP_GOING:
        if direct:
            start = regs.cycles
            run_directly(nes, min(first, nes.lines.next_event_at - LONGEST_INSTRUCTION + 1))
            direct = False
            if regs.cycles == start:
                continue
        else:
            _step(nes, bus_handle(bus.cycle, nes), reset)
            if nes.lines.oam_dma:
                bus.run_dma(nes, regs.pc & 0xFFFF)
            if nes.ppu.frame != nes.ppu.vblanks:
                nes.ppu.frame, nes.ppu.frame_ended_at = nes.ppu.vblanks, regs.cycles
            direct = _can_run_directly(nes)
        reason = _reason_to_stop(nes, first, second)
    counters.run(nes, regs.cycles - 1)  # heard or not, so that listening changes nothing
    # Equal machines have to be equal bytes. So `nz` gets one form for each pair of flags, and the
    # data bus is cleared unless the next opcode will be fetched from it.
    if regs.pc < 0x2000 or not nes.flags[regs.pc & 0xFFFF] & flags.PORT:
        regs.data_bus = 0
    set_status(regs, get_status(regs))
    return reason
