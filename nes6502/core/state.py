"""The layout of the one record that holds a whole machine. Importing this needs no numba."""

from typing import Any, TypeAlias

import numpy as np

# Jitted code reaches these records by attribute, which no static type describes.
State: TypeAlias = Any
Record: TypeAlias = Any

NEVER = 1 << 60

# Bits of `flags`, which has a byte for each address. A set bit can send an access to the bus.
PORT = 0x01  # not plain memory: a device, a mirror or nothing
ROM = 0x02
BARRIER = 0x04  # an instruction that starts here is not run directly
WATCH_READ = 0x08
WATCH_WRITE = 0x10
WATCH_EXECUTE = 0x20
FROZEN = 0x40  # writes are dropped
UNWRITTEN = 0x80  # reads are reported until the first write

# Kinds of bus cycle. The kinds from WRITE on are writes.
FETCH = 0  # an opcode or its operand
READ = 1
IDLE_READ = 2  # a dummy read of the zero page, the stack or the instruction's own bytes
DUMMY_READ = 3
WRITE = 4
DUMMY_WRITE = 5
# Further kinds of watched event, which are not bus cycles.
EXECUTE = 6
UNWRITTEN_READ = 7
# What moved the program counter. `pushed_by` holds these at the low byte of a return address.
CALL = 8
BREAK = 9
IRQ = 10
NMI = 11
FROM_BANK = 0x80  # at the high byte it holds this, plus the 8 KiB bank that the address lay in

# Requests to the core.
RUN, RESET, PEEK, POKE, REMAP, EVALUATE, ARRIVE = range(7)
# Why a run stopped.
DONE, JAMMED, HIT, CONDITION, RETURNED, LOG_FULL, UNMODELLED = range(7)
FINAL_REASONS = (JAMMED, HIT, CONDITION, RETURNED)
# Bits of `job.unmodelled`: what the program relies on and the console lacks.
SPRITE_ZERO = 1
SCANLINE_IRQ = 2

# Values of `cart.mirroring`.
LOWER_SCREEN, UPPER_SCREEN, VERTICAL, HORIZONTAL, FOUR_SCREEN = range(5)
# The kilobyte of video RAM behind each of the four nametables.
NAMETABLES = np.array([[0, 0, 0, 0], [1, 1, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 2, 3]])

PRG_BANK = 0x2000
CHR_BANK = 0x400
PRG_SIZE = 0x100000
CHR_SIZE = 0x40000
SCHEDULE_SIZE = 16
LOG_SIZE = 0x4000
# Room for the longest instruction: a write that starts sprite DMA, with samples cutting in.
HITS_SIZE = 0x400
PROGRAM_SIZE = 0x8000
MOST_SAMPLED = 0x40  # expressions at a time
STACK_SIZE = 0x100


def _record(names: str, **others: Any) -> np.dtype[np.void]:
    """A record of 64-bit integers, one type so that numba never mixes signs, then `others`."""
    return np.dtype([*((name, "i8") for name in names.split()), *others.items()], align=True)


IRQ_DISABLE, DECIMAL = 0x04, 0x08
# N and Z are kept lazily: Z is set when `nz` has a low byte of 0, N when bit 7 or 15 is set.
# `modes` has the I and D flags where P has them.
# `bus` is the last value on the data bus, which an unanswered read gets back.
REGISTERS = _record("cycles pc a x y s nz carry overflow modes bus")

# `poll` says whether an interrupt would follow if the current cycle were an instruction's last.
LINES = _record(
    "next_event poll irq nmi_line nmi_pending jammed sprite_dma sprite_page sample_dma"
    " scheduled_irq next_scheduled",
    irq_from=("i8", SCHEDULE_SIZE),
    irq_until=("i8", SCHEDULE_SIZE),
    nmi_by=("i8", SCHEDULE_SIZE),  # the cycle after the edge
)

# `frame` catches up with `vblanks` at the end of an instruction, on cycle `frame_ended_at`.
PPU = _record(
    "frame frame_ended_at vblanks"
    " phase phase_end odd_frame vblank suppress_vblank control mask oam_address address"
    " scroll fine_x second_write read_buffer latch latch_high_at latch_bit5_at latch_low_at"
)

CHANNEL = _record("enabled length halt control period sweep sweep_reload sweep_divider"
                  " envelope_start envelope_divider envelope")  # fmt: skip
APU = _record(
    "five_step irq_inhibit frame_irq step step_at restart_at restart_five_step",
    channels=(CHANNEL, 4),
)
DMC = _record("control start size address remaining buffer_full bits clock_at fetch_from irq")

PADS = _record(
    "strobe", held=("i8", 2), shift=("i8", 2), last_read_at=("i8", 2), last_bit=("i8", 2)
)

# `prg_banks` and `chr_banks` are offsets into the ROM, derived from the mapper's `registers`.
CART = _record(
    "mirroring select shift last_write_at",
    registers=("i8", 8),
    prg_banks=("i8", 4),
    chr_banks=("i8", 8),
)

# What kind of machine this is. It never changes.
BOARD = _record("flat decimal mapper prg_size chr_size chr_is_ram")

# What the caller asks of a run, and the core's working notes. None of it is the machine's state.
# With `search_before` set, hits do not stop a run: the last one before that cycle is `found`.
# Expressions that start at `sampled` are logged on frame ends, or after each of `calls_left`.
JOB = _record(
    "skip_idle hold_interrupts until guard watch_interrupts log_steps log_bus"
    " step_count bus_count hit_count hit instruction instruction_offset limit wrote"
    " unmodelled reported sprite_zero_polls search_before found"
    " sample_width sample_every sample_from sample_count frame_until frame_until_met"
    " calls_left call_entry call_s",
    # Where a call is over, if it ends with an RTS and if with an RTI.
    return_pc=("i8", 2),
    return_s=("i8", 2),
    sampled=("i8", MOST_SAMPLED),
    loaded_banks=("i8", 4),
)

BUS_CYCLE = np.dtype(
    [("cycle", "i8"), ("address", "u2"), ("value", "u1"), ("kind", "u1"), ("pc", "u2")], align=True
)
# An instruction or an interrupt entry (`kind`), with the registers before it.
STEP = np.dtype(
    [
        ("cycle", "i8"),
        ("offset", "i4"),  # into PRG ROM, or -1
        ("pc", "u2"),
        *((name, "u1") for name in ("a", "x", "y", "s", "p", "kind")),
        ("code", "u1", 3),
        ("banks", "u1", 4),  # the 8 KiB bank in each slot
    ],
    align=True,
)

CHIPS = {"regs": REGISTERS, "lines": LINES, "ppu": PPU, "apu": APU, "dmc": DMC, "pads": PADS}

# A saved state is everything up to the end of RAM in `memory`, then cartridge RAM.
MACHINE = _record(
    "",
    **CHIPS,
    cart=CART,
    pushed_by=("u1", 0x100),
    palette=("u1", 0x20),
    sprites=("u1", 0x100),
    video_ram=("u1", 0x1000),
    # What the CPU sees: mappers copy banks in, so that plain memory needs no page table.
    memory=("u1", 0x10000),
    flags=("u1", 0x10000),
    board=BOARD,
    job=JOB,
    spare=("u1", sum(chip.itemsize for chip in CHIPS.values())),  # holds the chips during a peek
    program=("i8", PROGRAM_SIZE),
    stack=("i8", STACK_SIZE),
    hits=(BUS_CYCLE, HITS_SIZE),
    samples=("i8", LOG_SIZE),
    bus_log=(BUS_CYCLE, LOG_SIZE),
    step_log=(STEP, LOG_SIZE),
    chr=("u1", CHR_SIZE),
    prg=("u1", PRG_SIZE),
)
