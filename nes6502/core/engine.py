"""The run loop, and `enter_core`, through which Python runs the machine."""

from nes6502.core import (
    cpu,
    flags,
    genie,
    idle,
    kinds,
    marking,
    reasons,
    requests,
    sizes,
    tally,
    translations,
    until,
)
from nes6502.core.checker import entry as checker
from nes6502.core.checker.entry import to_checker
from nes6502.core.code_log import log_at
from nes6502.core.devices import to_bus
from nes6502.core.direct import DECODED, limit_before_event, needs_engine, run_directly
from nes6502.core.evaluator import REGISTERS, beam_position, evaluate
from nes6502.core.hits import note_hit
from nes6502.core.jit import IS_COMPILED, entry_point, inline, int64, jit, record_at
from nes6502.core.layout import byte_at, refuse_private_jump, rom_offset, shift_of, unmirror
from nes6502.core.mapping import RAM_PAGE, follow_pages, follow_video_mapping
from nes6502.core.noted import NO_BANK
from nes6502.core.operations import get_status, set_status
from nes6502.core.ppu.sprites import forget_sprites
from nes6502.core.record import Nes
from nes6502.core.timing import NEVER
from romkit.opcodes import Mode

_nes_at = record_at(Nes)
_KEEP_GOING = -1
_LONG_AGO = -2  # a cycle
_JSR, _JMP, _JMP_INDIRECT = 0x20, 0x4C, 0x6C
_LONGEST_TURN = 200  # cycles, of an idle loop that is found on the bus


@inline
def _operand_address(nes: Nes, mode: int, operand: int) -> int:
    regs = nes.regs
    if mode == Mode.INDIRECT_X or mode == Mode.ZERO_PAGE_X:
        operand = (operand + regs.x) & 0xFF
    elif mode < Mode.ABSOLUTE:
        operand = (operand + regs.y * (mode == Mode.ZERO_PAGE_Y)) & 0xFF
    if mode == Mode.INDIRECT_X or mode == Mode.INDIRECT_Y or mode == Mode.INDIRECT:
        high = byte_at(nes, unmirror(nes, (operand & 0xFF00) | ((operand + 1) & 0xFF)))
        operand = byte_at(nes, unmirror(nes, operand)) | (high << 8)
    by_y = mode == Mode.ABSOLUTE_Y or mode == Mode.INDIRECT_Y
    return operand + regs.y * by_y + regs.x * (mode == Mode.ABSOLUTE_X)


@jit
def _log_step(nes: Nes, kind: int) -> None:
    regs, entry = nes.regs, nes.step_log[nes.noted.step_count & (sizes.LOG_SIZE - 1)]
    nes.noted.step_count += 1
    entry.cycle, entry.beam, entry.kind = regs.cycles, beam_position(nes), kind
    entry.pc, entry.offset = regs.pc, rom_offset(nes, regs.pc)
    entry.a, entry.x, entry.y, entry.s, entry.p = regs.a, regs.x, regs.y, regs.sp, get_status(regs)
    for index in range(3):
        address = unmirror(nes, (regs.pc + index) & 0xFFFF)
        entry.code[index] = byte_at(nes, address)
        if address >= 0x8000 and nes.flags[address] & flags.PORT:
            entry.code[index] = genie.answer(nes, address, byte_at(nes, address))
    operand = int64(entry.code[1]) | (int64(entry.code[2]) << 8)
    entry.address = _operand_address(nes, DECODED[entry.code[0], 1], operand) & 0xFFFF
    for page in range(RAM_PAGE, 8):
        bank = page + ((shift_of(nes, page << 13) - sizes.PRG_START) >> 13)
        is_bank = bank >= 0 or nes.board.has_ram_banks
        entry.banks[page - RAM_PAGE] = bank & 0xFF if is_bank else NO_BANK


@inline
def interrupt_is_due(nes: Nes) -> bool:
    return bool(nes.lines.interrupt_due != 0 and nes.job.hold_interrupts == 0)


@inline
def _forget_the_last_run(nes: Nes) -> None:
    """A state may have been restored since."""
    derived = nes.derived
    derived.resumed_at = derived.strobe_rose_at = derived.frame_irq_lingers_at = _LONG_AGO
    derived.video_event_at, derived.looks_ahead_from, derived.until_holds_to = 0, 0, NEVER
    forget_sprites(nes)
    follow_pages(nes)
    follow_video_mapping(nes)
    idle.forget(nes)


@inline
def _step(nes: Nes, reset: bool) -> None:
    """One instruction or interrupt entry on the bus."""
    job, pc = nes.job, nes.regs.pc & 0xFFFF
    processor = cpu.Cpu(nes.regs, nes, int64(cpu.ON_THE_BUS), int64(0), int64(0))
    interrupting = reset or interrupt_is_due(nes)
    nes.noted.instruction, nes.noted.instruction_shift = pc, shift_of(nes, pc)
    if job.log_steps and not reset:
        _log_step(nes, kinds.IRQ if interrupting else kinds.EXECUTE)
    sp, opcode, cause = nes.regs.sp & 0xFF, 0, 0
    if interrupting:
        if reset or not cpu.can_interrupt_directly(nes):
            cause = cpu.interrupt(processor, reset)
        else:
            directly = cpu.Cpu(nes.regs, nes, int64(cpu.DIRECT), int64(0), int64(0))
            cause = cpu.interrupt(directly, False)
        if job.log_steps and not reset:
            nes.step_log[(nes.noted.step_count - 1) & (sizes.LOG_SIZE - 1)].kind = cause
        if job.translating:
            translations.note_arrival(nes, nes.regs.pc, nes.regs.cycles, translations.FROM_AFAR)
        if job.watch_interrupts:
            note_hit(nes, nes.regs.pc, 0, cause)
    else:
        if job.tally:
            tally.count(nes, nes.regs, pc, byte_at(nes, unmirror(nes, pc)), 1)
        is_new = job.code_log != 0 and marking.is_new_code(nes, pc)
        opcode = cpu.fetch(processor) & 0xFF
        cpu.execute(processor, DECODED[opcode, 0], DECODED[opcode, 1], DECODED[opcode, 2])
        if job.code_log:
            marking.note_instruction(nes, opcode, is_new)
        is_jump = opcode == _JSR or opcode == _JMP or opcode == _JMP_INDIRECT
        if is_jump and nes.flags[nes.regs.pc & 0xFFFF] & flags.PRIVATE:
            refuse_private_jump(nes, pc, nes.regs.pc & 0xFFFF)
    if job.checking:
        event = checker.RESET if reset else checker.INTERRUPT if cause else checker.INSTRUCTION
        to_checker(nes, event, sp, opcode | cause)


@jit
def _sample(nes: Nes) -> None:
    job = nes.job
    for index in range(job.sample_width):
        value = evaluate(nes, job.sampled[index & (sizes.MOST_SAMPLED - 1)])
        nes.samples[nes.noted.sample_count & (sizes.LOG_SIZE - 1)] = value
        nes.noted.sample_count += 1


@inline
def _comes_to_new_code(nes: Nes, pc: int) -> bool:
    was_in_it = log_at(nes.job.code_log).new_code_ended_at == nes.regs.cycles
    return not (was_in_it or interrupt_is_due(nes)) and marking.is_new_code(nes, pc)


@jit
def _springs_a_trap(nes: Nes) -> bool:
    """Whether the guard holds for something that was watched, the coming instruction included."""
    job, regs = nes.job, nes.regs
    pc = unmirror(nes, regs.pc)
    if nes.flags[pc] & flags.WATCH_EXECUTE and not interrupt_is_due(nes):
        note_hit(nes, pc, byte_at(nes, pc), kinds.EXECUTE)
    if job.watch_new_code and job.code_log and _comes_to_new_code(nes, pc):
        note_hit(nes, pc, byte_at(nes, pc), kinds.NEW_CODE)
    for hit in range(nes.noted.hit_count):
        nes.noted.hit = hit
        if job.guard and evaluate(nes, job.guard):
            if not job.search_before:
                return True
            if regs.cycles < job.search_before:
                nes.noted.found_at = regs.cycles
    nes.noted.hit_count = 0
    return False


@inline
def has_returned(nes: Nes) -> bool:
    job, regs = nes.job, nes.regs
    by_rts = regs.pc == job.return_pc[0] and regs.sp == job.return_sp[0]
    return bool(by_rts or (regs.pc == job.return_pc[1] and regs.sp == job.return_sp[1]))


@inline
def _end_frame(nes: Nes) -> bool:
    """Takes any sample that is due. True if `frame_until` holds."""
    job = nes.job
    if job.sample_every and (nes.ppu.frame - job.sample_from) % job.sample_every == 0:
        _sample(nes)
    is_met = bool(job.frame_until and evaluate(nes, job.frame_until))
    nes.noted.frame_until_met |= is_met
    return is_met


@inline
def _reason_to_stop(nes: Nes, stop_cycle: int, stop_frame: int) -> int:
    job, noted, regs = nes.job, nes.noted, nes.regs
    if nes.lines.jammed:
        return reasons.JAMMED
    # First, so that a trap which springs as a frame ends does not cost that frame's sample.
    is_over = regs.cycles == nes.ppu.frame_ended_at and _end_frame(nes)
    if (job.guard or noted.hit_count) and _springs_a_trap(nes):
        return reasons.HIT
    if has_returned(nes):
        if not job.calls_left:
            return reasons.RETURNED
        _sample(nes)
        job.calls_left -= 1
        if not job.calls_left:
            return reasons.RETURNED
        regs.pc, regs.sp = job.call_entry, job.call_sp  # the return address is still on the stack
        idle.forget(nes)
    if is_over:
        return reasons.CONDITION
    if until.is_met(nes):
        return reasons.CONDITION
    if regs.cycles >= stop_cycle or nes.ppu.frame >= stop_frame:
        return reasons.DONE
    logged = max(noted.step_count, noted.bus_count, noted.sample_count, noted.sound_count)
    if logged >= sizes.LOG_LIMIT:
        return reasons.LOG_FULL
    return _KEEP_GOING


@inline
def _run_directly(nes: Nes, stop_cycle: int) -> None:
    """`until` can change only with the bytes that it read, so writes there go to the bus."""
    derived, marked = nes.derived, 0
    for index in range(derived.byte_count):
        address = derived.bytes_read[index & (sizes.MOST_TRACKED - 1)]
        marked |= (not nes.flags[address] & flags.BARRIER) << index
        nes.flags[address] |= flags.BARRIER
    run_directly(nes, stop_cycle)
    for index in range(derived.byte_count):
        address = derived.bytes_read[index & (sizes.MOST_TRACKED - 1)]
        nes.flags[address] ^= flags.BARRIER * ((marked >> index) & 1)


@inline
def _look_for_idle_loop(nes: Nes, stop_cycle: int) -> None:
    job, turn, regs = nes.job, nes.derived.turn, nes.regs
    may_skip = job.skip_idle and (job.logs_may_skip or not (job.log_steps | job.log_bus))
    if may_skip and (regs.pc == turn.pc or regs.cycles > turn.began_at + _LONGEST_TURN):
        idle.come_round(nes, limit_before_event(nes, stop_cycle))


@inline
def _run(nes: Nes, stop_cycle: int, stop_frame: int, reset: bool) -> int:
    job, regs = nes.job, nes.regs
    # Nothing is known of `until` before it has been tested.
    nes.derived.depends_on, nes.derived.byte_count = REGISTERS * (job.until != 0), 0
    reason, was_direct = reasons.JAMMED if nes.lines.jammed else _KEEP_GOING, reset
    while reason == _KEEP_GOING:
        each_step_counts = nes.derived.depends_on | job.log_steps | job.log_bus
        was_direct = IS_COMPILED and not (was_direct or each_step_counts or needs_engine(nes))
        pause_cycle = min(stop_cycle, nes.derived.until_holds_to)
        if was_direct:
            start = regs.cycles
            _run_directly(nes, pause_cycle)
            if regs.cycles == start:
                continue
            if job.checking:
                to_checker(nes, checker.DIRECT_RUN, 0, 0)
        else:
            _look_for_idle_loop(nes, pause_cycle)
            _step(nes, reset)
        if nes.lines.oam_dma:
            to_bus(nes, requests.RUN_DMA, regs.pc & 0xFFFF, 0)
        if nes.ppu.frame != nes.ppu.vblanks:
            if job.checking:
                to_checker(nes, checker.FRAME_END, 0, 0)
            nes.ppu.frame, nes.ppu.frame_ended_at = nes.ppu.vblanks, regs.cycles
        reason = _reason_to_stop(nes, stop_cycle, stop_frame)
    return reason


@inline
def _press_reset(nes: Nes) -> None:
    nes.lines.jammed = nes.lines.nmi_pending = 0
    for slot in range(0x100):
        nes.pushed_by[slot] = 0
    if not nes.board.flat:
        to_bus(nes, requests.PRESS_RESET, 0, 0)


@entry_point
def enter_core(address: int, request: int, first: int, second: int) -> int:
    """Carries out one of `requests` on the machine whose record lies at `address`.

    RUN takes the cycle and the frame to stop at, and returns why it stopped. PEEK takes an address,
    POKE a port and a value, and EVALUATE where an expression starts. SPRING_TRAPS tests those on
    the instruction at PC without running it, and CATCH_UP brings the PPU to the present.
    """
    nes = _nes_at(address)
    regs = nes.regs
    _forget_the_last_run(nes)
    if request < requests.RUN:
        return to_bus(nes, request, first, second)
    if request == requests.EVALUATE:
        return evaluate(nes, first)
    nes.noted.hit_count = 0
    if request == requests.SPRING_TRAPS:
        return reasons.HIT if _springs_a_trap(nes) else reasons.DONE
    nes.noted.sound_count = 0
    if nes.job.listening:
        to_bus(nes, requests.BEGIN_RUN, 0, 0)
    if request == requests.RESET:
        _press_reset(nes)
    translations.begin_run(nes)
    reason = _run(nes, first, second, request == requests.RESET)
    translations.end_run(nes)
    to_bus(nes, requests.END_RUN, 0, 0)
    # Equal machines have to be equal bytes. So `nz` gets one form for each pair of flags, and the
    # data bus is cleared unless the next opcode will be fetched from it.
    if regs.pc < 0x2000 or not nes.flags[regs.pc & 0xFFFF] & flags.PORT:
        regs.data_bus = 0
    set_status(regs, get_status(regs))
    return reason
