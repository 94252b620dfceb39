"""Running between events, when the CPU has only memory and the odd port to deal with."""

import numpy as np

from nes6502.core import code_log, idle, tally, translations
from nes6502.core.checker.stacks import variable_under_c_stack
from nes6502.core.chips import IRQ_DISABLE, Registers
from nes6502.core.code_log import RAN_TO_ITS_JUMP
from nes6502.core.cpu import DIRECT, LONGEST_INSTRUCTION, WITH_PORTS, Cpu, NeedsBus, execute, fetch
from nes6502.core.flags import BARRIER, PORT, PRIVATE, WATCH_EXECUTE
from nes6502.core.hits import end_direct_run
from nes6502.core.jit import STOP, inline, int64, run_threaded_at, threaded, unlikely, unsigned
from nes6502.core.layout import byte_at, refuse_private_jump, shift_of
from nes6502.core.operations import Op, wants_interrupt
from nes6502.core.record import Nes
from nes6502.core.sizes import LOG_LIMIT, ROM_START
from nes6502.core.translations import FROM_AFAR, NEARBY
from romkit.opcodes import OPCODES, Access, Mode

DECODED = np.array([(Op[each.mnemonic.upper()], each.mode, each.access) for each in OPCODES])

_FETCH_TRAPS = BARRIER | PORT | WATCH_EXECUTE
_FIRST_STRETCH = 48  # cycles before the first look for an idle loop
_TRANSLATED_STRETCH = 1 << 13


@inline
def limit_before_event(nes: Nes, stop_cycle: int) -> int:
    """An instruction that starts before this cycle meets no event."""
    return min(stop_cycle, nes.lines.next_event_at - LONGEST_INSTRUCTION + 1)


@inline
def needs_engine(nes: Nes) -> int:
    """Whether something has come up that only the run loop can see to."""
    job, lines = nes.job, nes.lines
    interrupt = (lines.interrupt_due | wants_interrupt(nes)) & ~job.hold_interrupts
    others = lines.dmc_dma | lines.oam_dma | lines.jammed | nes.noted.hit_count
    return interrupt | nes.derived.until_is_stale | others | (nes.noted.sound_count >= LOG_LIMIT)


@inline
def run_off_the_bus(cpu: Cpu, op: int, mode: int, access: int) -> None:
    regs, nes = cpu.regs, cpu.nes
    if cpu.path == WITH_PORTS:
        nes.noted.instruction, nes.noted.instruction_shift = regs.pc, cpu.shift
    fetch(cpu)
    execute(cpu, op, mode, access)
    if op == Op.RTI and nes.lines.irq and not regs.modes & IRQ_DISABLE:
        nes.lines.interrupt_due = 1
        end_direct_run(nes)


@inline
def _is_news(nes: Nes, pc: int, shift: int) -> bool:
    if nes.job.code_log:
        return code_log.lacks(nes, shift + pc, RAN_TO_ITS_JUMP)
    return pc >= ROM_START


@inline
def _instruction(
    nes: Nes, regs: Registers, shift: int, path: int, op: int, mode: int, access: int
) -> tuple[int, int]:
    """Runs one. Gives the next one's opcode or STOP, and the `shift_of` its address."""
    cpu, noted, origin = Cpu(regs, nes, path, shift, int64(0)), nes.noted, regs.pc
    # A check has to see these two, and it sees only the bus.
    if op == Op.RTI and nes.job.checking:
        raise NeedsBus
    may_be_c = op == Op.STA and mode == Mode.INDIRECT_Y and unlikely(nes.job.c_stack != 0)
    if may_be_c and variable_under_c_stack(nes, shift + origin, regs.y) >= 0:
        raise NeedsBus
    run_off_the_bus(cpu, op, mode, access)
    pc = regs.pc
    if path == WITH_PORTS or access == Access.CONTROL:
        shift = shift_of(nes, pc)  # nothing else gets past the barrier at a slot's end
    private = PRIVATE if op == Op.JMP or op == Op.JSR else 0
    may_have_jumped = path == WITH_PORTS or access >= Access.BRANCH
    pause_at = nes.derived.jump_pause_at if may_have_jumped else nes.derived.pause_at
    traps = nes.flags[unsigned(pc)] & (_FETCH_TRAPS | private)
    if unlikely(regs.cycles >= pause_at or traps != 0):
        if traps & private:
            refuse_private_jump(nes, origin, pc)
        # Every jump comes here while there is a log, or else while arrivals in ROM are noted.
        is_only_a_jump = may_have_jumped and not traps and regs.cycles < nes.derived.pause_at
        if not is_only_a_jump or _is_news(nes, pc, shift):
            if access >= Access.BRANCH and nes.job.checking:  # which may have gone astray
                noted.instruction, noted.instruction_shift = origin, cpu.shift
            if may_have_jumped and op != Op.RTI:  # which can lead to any instruction at all
                is_near = access != Access.CONTROL or (op == Op.JMP and mode == Mode.ABSOLUTE)
                nes.derived.arrived = NEARBY if is_near and origin >> 13 == pc >> 13 else FROM_AFAR
            return STOP, shift
    return int64(nes.memory[unsigned(shift + pc)]), shift


@inline
def _pause(nes: Nes, regs: Registers, shift: int) -> tuple[int, int]:
    """Stops the run or, where instructions pause to be counted or noted, goes on."""
    pc, derived = regs.pc & 0xFFFF, nes.derived
    if derived.notes_arrivals:
        if derived.arrived:
            translations.note_arrival(nes, pc, regs.cycles, derived.arrived)
        derived.arrived = 0
        if derived.seeks_entry and _entry_for(nes, pc, regs.cycles):
            return STOP, shift
    if regs.cycles >= derived.direct_until or nes.flags[pc] & _FETCH_TRAPS or nes.lines.jammed:
        return STOP, shift
    if code_log.lacks(nes, pc + shift, RAN_TO_ITS_JUMP):
        return STOP, shift
    opcode = int64(nes.memory[unsigned(pc + shift)])
    if nes.job.tally:
        tally.count(nes, regs, pc, opcode, 1)
    return opcode, shift


@inline
def _entry_for(nes: Nes, pc: int, cycle: int) -> int:
    """None in the turn that follows a skip, which shows the translator what to leave out."""
    return 0 if translations.is_in_idle_turn(nes, cycle) else translations.entry_at(nes, pc)


# Programs hardly use the unofficial opcodes, nor others than these on ports. So the rest stay on
# the bus, and the code stays small.
_OFFICIAL = [each for each in OPCODES if each.official and each.mnemonic != "brk"]
_INDEXED = (Mode.ABSOLUTE_X, Mode.ABSOLUTE_Y, Mode.INDIRECT_Y)
_ON_PORTS = ("lda", "ldx", "ldy", "sta", "stx", "sty", "bit", "and", "ora", "cmp")
_FOR_PORTS = [
    each
    for each in _OFFICIAL
    if (each.mode == Mode.ABSOLUTE and each.mnemonic in _ON_PORTS)
    or (each.mode in _INDEXED and each.mnemonic in ("lda", "sta"))
]
DIRECT_CASES = {each.code: (DIRECT, *DECODED[each.code].tolist()) for each in _OFFICIAL}
PORT_CASES = {each.code: (WITH_PORTS, *DECODED[each.code].tolist()) for each in _FOR_PORTS}
_run_threaded = threaded(_instruction, _pause, DIRECT_CASES, PORT_CASES)


@inline
def _run_stretch(nes: Nes, until: int, is_probing: bool) -> bool:
    """False if it ended on an instruction that needs the bus.

    A probe ends where it began. Any other stretch ends at the last loop that was idle.
    """
    regs, job = nes.regs, nes.job
    pc = regs.pc = regs.pc & 0xFFFF
    opcode, shift = byte_at(nes, pc), shift_of(nes, pc)
    if code_log.lacks(nes, pc + shift, RAN_TO_ITS_JUMP):
        return False
    nes.derived.direct_until, nes.derived.pause_at = until, 0 if job.tally else until
    pauses_at_jumps = job.tally | job.code_log | nes.derived.notes_arrivals
    nes.derived.jump_pause_at = 0 if pauses_at_jumps else until
    nes.derived.arrived, start = 0, regs.cycles
    if job.tally:
        tally.count(nes, regs, pc, opcode, 1)
    loop = pc if is_probing else idle.last_loop(nes) & 0xFFFF
    barrier = BARRIER & ~nes.flags[loop] if is_probing or (loop != 0 and loop != pc) else 0
    nes.flags[loop] ^= barrier
    is_direct = _run_threaded(nes, opcode, shift)
    nes.flags[loop] ^= barrier
    nes.noted.untranslated += regs.cycles - start
    if job.tally and not is_direct:  # the bus will count it again
        pc = regs.pc & 0xFFFF
        tally.count(nes, regs, pc, byte_at(nes, pc), -1)
    return is_direct


@inline
def _run_translation(nes: Nes, entry: int, until: int) -> bool:
    """False if it came to code that has none."""
    regs, derived = nes.regs, nes.derived
    derived.direct_until, derived.turn.changed = until, 1
    is_lost = run_threaded_at(nes, entry)
    if is_lost:
        translations.note_arrival(nes, regs.pc, regs.cycles, FROM_AFAR)
    return not is_lost


@inline
def run_directly(nes: Nes, stop_cycle: int) -> None:
    """Runs the instructions that start before `stop_cycle`, for as long as they need no bus.

    Between ever longer stretches it runs one turn of the loop that it is in, which may be idle.
    It also does so where a translation leaves off, and where the last such loop was.
    """
    regs, job, derived = nes.regs, nes.job, nes.derived
    may_translate, limit = translations.may_run(nes), limit_before_event(nes, stop_cycle)
    stretch = _FIRST_STRETCH if job.skip_idle else stop_cycle - regs.cycles
    is_probing, is_held_up = idle.was_near(nes), False
    while regs.cycles < limit and not nes.flags[regs.pc & 0xFFFF] & _FETCH_TRAPS:
        derived.notes_arrivals = may_translate and not is_held_up
        derived.seeks_entry = derived.notes_arrivals and not is_probing
        entry = _entry_for(nes, regs.pc & 0xFFFF, regs.cycles) if derived.seeks_entry else 0
        if is_probing:
            # The stretch before would make a long turn, of which the last two are not skipped.
            derived.turn.changed |= not job.checking
            idle.come_round(nes, limit)
        if entry:
            until = min(limit, regs.cycles + _TRANSLATED_STRETCH)
            is_whole = _run_translation(nes, entry, until)
            # Short of time or in need of the bus, unless a port has ended it.
            is_held_up, stretch = is_whole and derived.direct_until != 0, _FIRST_STRETCH
            is_due = not is_whole or (is_held_up and until < limit)
            may_translate = not nes.mapping.answered
        elif _run_stretch(nes, min(limit, regs.cycles + stretch), is_probing):
            has_entry = derived.seeks_entry and _entry_for(nes, regs.pc & 0xFFFF, regs.cycles) != 0
            is_due, is_held_up = not (is_probing or is_held_up or has_entry), False
            may_translate &= not nes.mapping.answered
        else:
            return
        if needs_engine(nes):
            return
        limit = limit_before_event(nes, stop_cycle)
        if is_probing:
            was_last_loop = regs.pc == derived.turn.pc == derived.turn.waited_at
            has_skipped = idle.come_round(nes, limit)
            if was_last_loop and not has_skipped and limit - regs.cycles > _FIRST_STRETCH:
                # A first turn may settle the registers. If a second fails, the loop is busy now.
                derived.turn.waited_at, is_due = 0, True
            # A check has to know when the waiting began, so it keeps looking often.
            looks_soon = has_skipped or job.checking != 0
            stretch = _FIRST_STRETCH if looks_soon else stretch + (stretch >> 1)
        is_probing = job.skip_idle != 0 and is_due
