"""Each field of a state file: its name, its range, and where the core's record keeps it.

The names and meanings are fixed by the format's version. The places follow the core.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from nes6502.core.state import NEVER
from nes6502.storage.tables import LATEST, Value
from nes6502.timing import DOTS_PER_CYCLE, DOTS_PER_FRAME

# Every device catches up at least once a frame. A clock that lay far behind would keep the core
# busy for ever, and one far ahead would never end the frame.
_CLOCK_SLACK = 2 * DOTS_PER_FRAME // DOTS_PER_CYCLE


class Kind(NamedTuple):
    read: Callable[[Value, Any], int]  # also takes the record, with the fields before this one
    write: Callable[[int], Any] = int


class Field(NamedTuple):
    place: str
    kind: Kind  # of each element, where the place is an array


Layout: TypeAlias = dict[str, "Field | Layout"]


def _up_to(highest: int, lowest: int = 0) -> Kind:
    return Kind(lambda value, _: value.number(highest, lowest))


def _named(*names: str) -> Kind:
    return Kind(lambda value, _: names.index(value.choice(names)), names.__getitem__)


def _or_never(kind: Kind) -> Kind:
    return Kind(
        lambda value, record: NEVER if value.raw is None else kind.read(value, record),
        lambda cycle: None if cycle == NEVER else cycle,
    )


def _clock(before: int, after: int, per_cycle: int = 1) -> Kind:
    """A moment at most so many cycles before or after the present."""

    def read(value: Value, record: Any) -> int:
        now = int(record["regs"]["cycles"])
        return value.number((now + after) * per_cycle, max(0, now - before) * per_cycle)

    return Kind(read)


def _read_frame(value: Value, record: Any) -> int:
    vblanks = int(record["ppu"]["vblanks"])
    return value.number(vblanks, max(0, vblanks - 1))


_FLAG = Kind(lambda value, _: value.flag(), bool)
_BYTE, _WORD, _VIDEO_ADDRESS, _COUNT = map(_up_to, (0xFF, 0xFFFF, 0x7FFF, LATEST))
_PAST = _clock(LATEST, 0)
_PAST_OR_SOON = _clock(LATEST, _CLOCK_SLACK)
_NEAR = _clock(_CLOCK_SLACK, _CLOCK_SLACK)


def _channel(index: int) -> Layout:
    place = f"apu.channels.{index}"
    return {
        "enabled": Field(f"{place}.enabled", _FLAG),
        "length": Field(f"{place}.length", _BYTE),
        "length_halted": Field(f"{place}.halt", _FLAG),
        "control": Field(f"{place}.control", _BYTE),
        "period": Field(f"{place}.period", _up_to(0x7FF)),
        "sweep": Field(f"{place}.sweep", _BYTE),
        "sweep_reload": Field(f"{place}.sweep_reload", _FLAG),
        "sweep_divider": Field(f"{place}.sweep_divider", _up_to(7)),
        "envelope": Field(f"{place}.envelope", _up_to(15)),
        "envelope_start": Field(f"{place}.envelope_start", _FLAG),
        "envelope_divider": Field(f"{place}.envelope_divider", _up_to(15)),
    }


def _pad(index: int) -> Layout:
    return {
        "held": Field(f"pads.held.{index}", _BYTE),
        "shift_register": Field(f"pads.shift.{index}", _BYTE),
        "last_bit": Field(f"pads.last_bit.{index}", _up_to(1)),
        "last_read_cycle": Field(f"pads.last_read_at.{index}", _PAST),
    }


# `cpu.p` and the memories are not plain fields of the record; `states` adds them.
LAYOUT: Layout = {
    "clock": {
        "cycles": Field("regs.cycles", _COUNT),
        "vertical_blanks": Field("ppu.vblanks", _PAST),
        "frame": Field("ppu.frame", Kind(_read_frame)),
        "frame_end_cycle": Field("ppu.frame_ended_at", _PAST),
        "next_event_cycle": Field("lines.next_event", _PAST_OR_SOON),
    },
    "cpu": {
        "pc": Field("regs.pc", _WORD),
        "a": Field("regs.a", _BYTE),
        "x": Field("regs.x", _BYTE),
        "y": Field("regs.y", _BYTE),
        "s": Field("regs.s", _BYTE),
        "data_bus": Field("regs.bus", _BYTE),
        "jammed": Field("lines.jammed", _FLAG),
    },
    "interrupts": {
        "due": Field("lines.poll", _FLAG),
        "irq_asserted": Field("lines.irq", _FLAG),
        "nmi_asserted": Field("lines.nmi_line", _FLAG),
        "nmi_pending": Field("lines.nmi_pending", _FLAG),
        "scheduled": {
            "irq_asserted": Field("lines.scheduled_irq", _FLAG),
            "irq_first_cycles": Field("lines.irq_from", _COUNT),
            "irq_end_cycles": Field("lines.irq_until", _or_never(_COUNT)),
            "nmi_deadline_cycles": Field("lines.nmi_by", _COUNT),
            "next_change_cycle": Field("lines.next_scheduled", _or_never(_COUNT)),
        },
    },
    "dma": {
        "sprites_pending": Field("lines.sprite_dma", _FLAG),
        "sprite_page": Field("lines.sprite_page", _BYTE),
        "sample_pending": Field("lines.sample_dma", _FLAG),
    },
    "ppu": {
        "phase": Field("ppu.phase", _named("drawing", "blanking", "preparing")),
        "phase_end_dot": Field("ppu.phase_end", _clock(_CLOCK_SLACK, _CLOCK_SLACK, DOTS_PER_CYCLE)),
        "odd_frame": Field("ppu.odd_frame", _FLAG),
        "vblank_flag": Field("ppu.vblank", _FLAG),
        "vblank_suppressed": Field("ppu.suppress_vblank", _FLAG),
        "control": Field("ppu.control", _BYTE),
        "mask": Field("ppu.mask", _BYTE),
        "oam_address": Field("ppu.oam_address", _BYTE),
        "address": Field("ppu.address", _VIDEO_ADDRESS),
        "temporary_address": Field("ppu.scroll", _VIDEO_ADDRESS),
        "fine_x": Field("ppu.fine_x", _up_to(7)),
        "second_write": Field("ppu.second_write", _FLAG),
        "read_buffer": Field("ppu.read_buffer", _BYTE),
        "latch": {
            "value": Field("ppu.latch", _BYTE),
            "bits_6_7_driven_cycle": Field("ppu.latch_high_at", _PAST),
            "bit_5_driven_cycle": Field("ppu.latch_bit5_at", _PAST),
            "bits_0_4_driven_cycle": Field("ppu.latch_low_at", _PAST),
        },
    },
    "apu": {
        "frame_counter": {
            "five_step": Field("apu.five_step", _FLAG),
            "irq_inhibited": Field("apu.irq_inhibit", _FLAG),
            "irq": Field("apu.frame_irq", _FLAG),
            "step": Field("apu.step", _up_to(5)),
            "step_cycle": Field("apu.step_at", _or_never(_NEAR)),
            "restart_cycle": Field("apu.restart_at", _or_never(_NEAR)),
            "restart_five_step": Field("apu.restart_five_step", _FLAG),
        },
        "pulse1": _channel(0),
        "pulse2": _channel(1),
        "triangle": _channel(2),
        "noise": _channel(3),
        "dmc": {
            "control": Field("dmc.control", _BYTE),
            "sample_address": Field("dmc.start", _BYTE),
            "sample_length": Field("dmc.size", _BYTE),
            "next_address": Field("dmc.address", _WORD),
            "bytes_remaining": Field("dmc.remaining", _up_to(0xFF1)),
            "buffer_full": Field("dmc.buffer_full", _FLAG),
            "bits_remaining": Field("dmc.bits", _up_to(8, lowest=1)),
            "clock_cycle": Field("dmc.clock_at", _NEAR),
            "first_fetch_cycle": Field("dmc.fetch_from", _PAST_OR_SOON),
            "irq": Field("dmc.irq", _FLAG),
        },
    },
    "pads": {"strobe": Field("pads.strobe", _FLAG), "first": _pad(0), "second": _pad(1)},
    "mapper": {
        "mirroring": Field(
            "cart.mirroring",
            _named("lower screen", "upper screen", "vertical", "horizontal", "four screens"),
        ),
        "registers": Field("cart.registers", _BYTE),
        "select": Field("cart.select", _BYTE),
        "shift_register": Field("cart.shift", _up_to(0x1F)),
        "last_write_cycle": Field("cart.last_write_at", _PAST),
    },
}
