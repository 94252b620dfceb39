"""The run loop, and `serve`, the core's only entry point."""

from nes6502.core import apu, bus, cpu, mappers, ports, state
from nes6502.core.direct import DECODED, LONGEST_INSTRUCTION, coast
from nes6502.core.evaluator import evaluate, rom_offset
from nes6502.core.intrinsics import bus_handle, record_at
from nes6502.core.jit import entry_point, inline, int64, jit
from nes6502.core.operations import get_status, set_status, wants_interrupt
from nes6502.core.state import State

_machine_at = record_at(state.MACHINE)
_KEEP_GOING = -1
_LOG_LIMIT = state.LOG_SIZE - state.HITS_SIZE


@inline
def _log_step(s: State, kind: int) -> None:
    r, entry = s.regs, s.step_log[s.job.step_count & state.LOG_SIZE - 1]
    s.job.step_count += 1
    entry.cycle, entry.pc, entry.offset, entry.kind = r.cycles, r.pc, rom_offset(s, r.pc), kind
    entry.a, entry.x, entry.y, entry.s, entry.p = r.a, r.x, r.y, r.s, get_status(r)
    for index in range(3):
        entry.code[index] = s.memory[ports.unmirror(s, r.pc + index & 0xFFFF)]
    for slot in range(4):
        entry.banks[slot] = s.cart.prg_banks[slot] >> 13


@inline
def interrupt_is_due(s: State) -> bool:
    return bool(s.lines.poll != 0 and s.job.hold_interrupts == 0)


@inline
def _step(s: State, handle: int, reset: bool) -> None:
    """One instruction or interrupt entry on the bus, with any sprite DMA that it starts."""
    job = s.job
    processor = cpu.Cpu(s.regs, s, handle)
    interrupting = reset or interrupt_is_due(s)
    job.instruction, job.instruction_offset = s.regs.pc, rom_offset(s, s.regs.pc)
    if job.log_steps and not reset:
        _log_step(s, state.IRQ if interrupting else state.EXECUTE)
    if interrupting:
        cause = cpu.interrupt(processor, reset)
        if job.log_steps and not reset:
            s.step_log[job.step_count - 1 & state.LOG_SIZE - 1].kind = cause
        if job.watch_interrupts:
            bus.note_hit(s, s.regs.pc, 0, cause)
    else:
        opcode = cpu.fetch(processor) & 0xFF
        cpu.execute(processor, DECODED[opcode, 0], DECODED[opcode, 1], DECODED[opcode, 2])


@jit
def _sample(s: State) -> None:
    job = s.job
    for index in range(job.sample_width):
        value = evaluate(s, job.sampled[index & state.MOST_SAMPLED - 1])
        s.samples[job.sample_count & state.LOG_SIZE - 1] = value
        job.sample_count += 1


@jit
def _springs_a_trap(s: State) -> bool:
    """Whether the guard holds for something that was watched, the coming instruction included."""
    job, r = s.job, s.regs
    pc = ports.unmirror(s, r.pc)
    if s.flags[pc] & state.WATCH_EXECUTE and not interrupt_is_due(s):
        bus.note_hit(s, pc, int64(s.memory[pc]), state.EXECUTE)
    for hit in range(job.hit_count):
        job.hit = hit
        if job.guard and evaluate(s, job.guard):
            if not job.search_before:
                return True
            if r.cycles < job.search_before:
                job.found = r.cycles
    job.hit_count = 0
    return False


@inline
def has_returned(s: State) -> bool:
    job, r = s.job, s.regs
    by_rts = r.pc == job.return_pc[0] and r.s == job.return_s[0]
    return bool(by_rts or (r.pc == job.return_pc[1] and r.s == job.return_s[1]))


@inline
def _reason_to_stop(s: State, stop_cycle: int, stop_frame: int) -> int:
    job, r = s.job, s.regs
    if s.lines.jammed:
        return state.JAMMED
    if (job.guard or job.hit_count) and _springs_a_trap(s):
        return state.HIT
    if has_returned(s):
        if not job.calls_left:
            return state.RETURNED
        _sample(s)
        job.calls_left -= 1
        if not job.calls_left:
            return state.RETURNED
        r.pc, r.s = job.call_entry, job.call_s  # the return address is still on the stack
    if r.cycles == s.ppu.frame_ended_at:
        if job.sample_every and (s.ppu.frame - job.sample_from) % job.sample_every == 0:
            _sample(s)
        if job.frame_until and evaluate(s, job.frame_until):
            job.frame_until_met = 1
            return state.CONDITION
    if job.until and evaluate(s, job.until):
        return state.CONDITION
    if r.cycles >= stop_cycle or s.ppu.frame >= stop_frame:
        return state.DONE
    if max(job.step_count, job.bus_count, job.sample_count) >= _LOG_LIMIT:
        return state.LOG_FULL
    return state.UNMODELLED if job.unmodelled != job.reported else _KEEP_GOING


@inline
def _can_coast(s: State) -> bool:
    job, lines = s.job, s.lines
    interrupt = lines.poll | wants_interrupt(s)
    each_step_counts = job.until | job.log_steps | job.log_bus
    return not (interrupt & ~job.hold_interrupts | lines.sample_dma | each_step_counts)


@inline
def _press_reset(s: State) -> None:
    s.lines.jammed = s.lines.nmi_pending = 0
    for slot in range(0x100):
        s.pushed_by[slot] = 0
    if not s.board.flat:
        ppu = s.ppu
        ppu.control = ppu.mask = ppu.scroll = ppu.fine_x = ppu.second_write = ppu.read_buffer = 0
        apu.write_register(s, 0x15, 0)
        apu.write_register(s, 0x17, s.apu.restart_five_step << 7 | s.apu.irq_inhibit << 6)
        s.apu.restart_at -= 4  # as if written ten or eleven cycles before the first instruction
        s.apu.frame_irq = 0


@entry_point
def serve(address: int, request: int, first: int, second: int) -> int:
    """Carries out a request on the machine whose record lies at `address`.

    RUN takes the cycle and the frame to stop at, and returns why it stopped.
    """
    s = _machine_at(address)
    r = s.regs
    if request == state.PEEK:
        return ports.peek(s, first)
    if request == state.EVALUATE:
        return evaluate(s, first)
    if request == state.POKE:
        ports.write_port(s, first, second)
        return 0
    if request == state.REMAP:
        mappers.remap(s)
        return 0
    s.job.hit_count = 0
    if request == state.ARRIVE:
        return state.HIT if _springs_a_trap(s) else state.DONE
    reset = request == state.RESET
    if reset:
        _press_reset(s)
    reason = state.JAMMED if s.lines.jammed else _KEEP_GOING
    coasting = False
    while reason == _KEEP_GOING:
        if coasting:
            start = r.cycles
            coast(s, min(first, s.lines.next_event - LONGEST_INSTRUCTION + 1))
            coasting = False
            if r.cycles == start:
                continue
        else:
            _step(s, bus_handle(bus.cycle, s), reset)
            if s.lines.sprite_dma:
                bus.run_dma(s, r.pc & 0xFFFF)
            if s.ppu.frame != s.ppu.vblanks:
                s.ppu.frame, s.ppu.frame_ended_at = s.ppu.vblanks, r.cycles
            coasting = _can_coast(s)
        reason = _reason_to_stop(s, first, second)
    # One spelling of the lazy flags and of a data bus that nobody can see, so that equal machines
    # are equal bytes.
    if r.pc < 0x2000 or not s.flags[r.pc & 0xFFFF] & state.PORT:
        r.bus = 0
    set_status(r, get_status(r))
    return reason
