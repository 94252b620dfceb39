"""Each field of a state file: its name, its range, and where the core's record keeps it.

The names and meanings are fixed by the format's version. The places follow the core.
"""

from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct, defstruct

from nes6502.console.address_space import AddressSpace
from nes6502.console.flash import Sector, runs_in, sectors_of
from nes6502.console.hex_rows import HexRows, hex_rows
from nes6502.console.link import bytes_of
from nes6502.core import boards, kinds, mapping
from nes6502.core.chips import FETCHES_KEPT
from nes6502.core.operations import get_status, set_status
from nes6502.core.ppu.beam import FRAME_START
from nes6502.core.ppu.changes import NO_COLOUR
from nes6502.core.ppu.sprites import NO_LINE
from nes6502.core.record import Nes
from nes6502.core.sizes import CHANGES_SIZE, PRG_BANK, SCHEDULE_SIZE
from nes6502.core.timing import DENDY, NEVER, TICKS_PER_DOT
from romkit import saves
from romkit.errors import Error
from romkit.ines import Rom
from romkit.symbol_files.places import LAST_LONG

LATEST = 1 << 57  # far beyond any run, and safe to add to any count in the core
Count: TypeAlias = Annotated[int, Meta(ge=0, le=LATEST)]
Byte: TypeAlias = Annotated[int, Meta(ge=0, le=0xFF)]
Word: TypeAlias = Annotated[int, Meta(ge=0, le=0xFFFF)]
LongAddress: TypeAlias = Annotated[int, Meta(ge=0, le=LAST_LONG)]

# Every device catches up at least once a frame. A clock that lay far behind would keep the core
# busy for ever, and one far ahead would never end the frame.
_CLOCK_SLACK = 2 * int(DENDY.cycles_per_frame)
_MEMORIES = (
    "ram",
    "cartridge_ram",
    "chr_ram",
    "nametables",
    "palette",
    "sprites",
    "stack_pushed_by",
)
STACK_MARKS = {0, *range(kinds.CALL, kinds.NMI + 1), *range(kinds.FROM_BANK, 0x100)}
# The memories that cannot hold every byte.
_ALLOWED = {"palette": set(range(0x40)), "stack_pushed_by": STACK_MARKS}


def _same(value: Any) -> Any:
    return value


class Form(NamedTuple):
    """How a file holds a field of the record."""

    type: Any
    to_file: Callable[[Any], Any] = _same
    to_record: Callable[[Any], Any] = _same
    limits: Callable[[Nes], tuple[int, int]] | None = None  # given the fields before it


class Field(NamedTuple):
    place: str
    form: Form


Layout: TypeAlias = dict[str, "Field | Layout"]


def _up_to(highest: int, lowest: int = 0) -> Form:
    return Form(Annotated[int, Meta(ge=lowest, le=highest)])


def _named(*names: str) -> Form:
    return Form(Literal[names], names.__getitem__, names.index)


def _or_never(form: Form) -> Form:
    return form._replace(
        type=form.type | None,
        to_file=lambda cycle: None if cycle == NEVER else cycle,
        to_record=lambda cycle: NEVER if cycle is None else cycle,
    )


def _list_of(count: int, form: Form) -> Form:
    return Form(
        Annotated[list[form.type], Meta(min_length=count, max_length=count)],  # type: ignore[name-defined]
        lambda values: list(map(form.to_file, values)),
        lambda values: tuple(map(form.to_record, values)),
    )


def _clock(before: int, after: int, in_dots: bool = False) -> Form:
    """A moment at most so many cycles before or after the present."""

    def limits(nes: Nes) -> tuple[int, int]:
        ticks = nes.clocks.ticks_per_cycle if in_dots else TICKS_PER_DOT
        first, last = max(0, nes.regs.cycles - before), nes.regs.cycles + after
        return first * ticks // TICKS_PER_DOT, last * ticks // TICKS_PER_DOT

    return Form(int, limits=limits)


_FLAG = Form(bool, bool)
_BYTE, _WORD, _VIDEO_ADDRESS, _COUNT = map(_up_to, (0xFF, 0xFFFF, 0x7FFF, LATEST))
_PLACE = _up_to(DENDY.vblank_start + 3, lowest=FRAME_START)
_PAST = _clock(LATEST, 0)
_PAST_OR_SOON = _clock(LATEST, _CLOCK_SLACK)
_NEAR = _clock(_CLOCK_SLACK, _CLOCK_SLACK)
_FRAME = Form(int, limits=lambda nes: (max(0, nes.ppu.vblanks - 1), nes.ppu.vblanks))


def _channel(index: int) -> Layout:
    place = f"apu.channels.{index}"
    return {
        "enabled": Field(f"{place}.enabled", _FLAG),
        "length": Field(f"{place}.length", _BYTE),
        "length_halted": Field(f"{place}.length_halted", _FLAG),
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
        "held": Field(f"pads.ports.{index}.held", _BYTE),
        "shift_register": Field(f"pads.ports.{index}.shift_register", _BYTE),
        "last_bit": Field(f"pads.ports.{index}.last_bit", _up_to(1)),
        "last_read_cycle": Field(f"pads.ports.{index}.last_read_at", _PAST),
    }


_CONSOLE: Layout = {
    "clock": {
        "cycles": Field("regs.cycles", _COUNT),
        "vertical_blanks": Field("ppu.vblanks", _PAST),
        "frame": Field("ppu.frame", _FRAME),
        "frame_end_cycle": Field("ppu.frame_ended_at", _PAST),
        "next_event_cycle": Field("lines.next_event_at", _PAST_OR_SOON),
    },
    "cpu": {
        "pc": Field("regs.pc", _WORD),
        "a": Field("regs.a", _BYTE),
        "x": Field("regs.x", _BYTE),
        "y": Field("regs.y", _BYTE),
        "s": Field("regs.sp", _BYTE),
        "p": Field("regs.p", _BYTE),
        "data_bus": Field("regs.data_bus", _BYTE),
        "jammed": Field("lines.jammed", _FLAG),
    },
    "interrupts": {
        "due": Field("lines.interrupt_due", _FLAG),
        "irq_asserted": Field("lines.irq", _FLAG),
        "nmi_asserted": Field("lines.nmi", _FLAG),
        "nmi_pending": Field("lines.nmi_pending", _FLAG),
        "scheduled": {
            "irq_asserted": Field("schedule.irq", _FLAG),
            "irq_first_cycles": Field("schedule.irq_from", _list_of(SCHEDULE_SIZE, _COUNT)),
            "irq_end_cycles": Field(
                "schedule.irq_until", _list_of(SCHEDULE_SIZE, _or_never(_COUNT))
            ),
            "nmi_deadline_cycles": Field("schedule.nmi_by", _list_of(SCHEDULE_SIZE, _COUNT)),
            "next_change_cycle": Field("schedule.next_change_at", _or_never(_COUNT)),
        },
    },
    "dma": {
        "sprites_pending": Field("lines.oam_dma", _FLAG),
        "sprite_page": Field("lines.oam_dma_page", _BYTE),
        "sample_pending": Field("lines.dmc_dma", _FLAG),
    },
    "ppu": {
        "phase": Field("ppu.phase", _named("drawing", "blanking", "preparing")),
        "phase_end_dot": Field(
            "ppu.phase_end_dot", _clock(_CLOCK_SLACK, _CLOCK_SLACK, in_dots=True)
        ),
        "odd_frame": Field("ppu.odd_frame", _FLAG),
        "vblank_flag": Field("ppu.vblank", _FLAG),
        "vblank_suppressed": Field("ppu.suppress_vblank", _FLAG),
        "movie_frames": Field("ppu.movie_frames", _COUNT),
        "sprite_zero_hit": Field("ppu.sprite_zero_hit", _FLAG),
        "sprite_overflow": Field("ppu.sprite_overflow", _FLAG),
        "rendered_to_dot": Field("ppu.rendered_to", _PLACE),
        "address_at_frame_start": Field("ppu.first_v", _VIDEO_ADDRESS),
        "offset_evaluation_line": Field("ppu.offset_line", _up_to(NO_LINE)),
        "offset_evaluation_start": Field("ppu.offset_start", _BYTE),
        "control": Field("ppu.control", _BYTE),
        "mask": Field("ppu.mask", _BYTE),
        "oam_address": Field("ppu.oam_address", _BYTE),
        "address": Field("ppu.v", _VIDEO_ADDRESS),
        "temporary_address": Field("ppu.t", _VIDEO_ADDRESS),
        "fine_x": Field("ppu.fine_x", _up_to(7)),
        "second_write": Field("ppu.w", _FLAG),
        "read_buffer": Field("ppu.read_buffer", _BYTE),
        "latch": {
            "value": Field("ppu.io_bus", _BYTE),
            "bits_6_7_driven_cycle": Field("ppu.bits_6_7_driven_at", _PAST),
            "bit_5_driven_cycle": Field("ppu.bit_5_driven_at", _PAST),
            "bits_0_4_driven_cycle": Field("ppu.bits_0_4_driven_at", _PAST),
        },
    },
    "apu": {
        "frame_counter": {
            "five_step": Field("apu.five_step", _FLAG),
            "irq_inhibited": Field("apu.irq_inhibited", _FLAG),
            "irq": Field("apu.frame_irq", _FLAG),
            "step": Field("apu.step", _up_to(5)),
            "step_cycle": Field("apu.step_at", _or_never(_NEAR)),
            "restart_cycle": Field("apu.restart_at", _or_never(_NEAR)),
            "restart_five_step": Field("apu.restart_five_step", _FLAG),
        },
        "pulse1": _channel(0),
        "pulse2": _channel(1),
        "triangle": _channel(2),
        "linear_counter": Field("apu.linear_counter", _up_to(0x7F)),
        "noise": _channel(3),
        "dmc": {
            "control": Field("dmc.control", _BYTE),
            "sample_address": Field("dmc.sample_address", _BYTE),
            "sample_length": Field("dmc.sample_length", _BYTE),
            "next_address": Field("dmc.next_address", _WORD),
            "bytes_remaining": Field("dmc.bytes_remaining", _up_to(0xFF1)),
            "buffer": Field("dmc.buffer", _BYTE),
            "shift_register": Field("dmc.shift_register", _BYTE),
            "sounding": Field("dmc.sounding", _FLAG),
            "level": Field("dmc.level", _up_to(0x7F)),
            "buffer_full": Field("dmc.buffer_full", _FLAG),
            "bits_remaining": Field("dmc.bits_remaining", _up_to(8, lowest=1)),
            "clock_cycle": Field("dmc.clock_at", _NEAR),
            "first_fetch_cycle": Field("dmc.first_fetch_at", _PAST_OR_SOON),
            "stop_cycle": Field("dmc.stop_at", _or_never(_NEAR)),
            "irq": Field("dmc.irq", _FLAG),
        },
    },
    "pads": {"strobe": Field("pads.strobe", _FLAG), "first": _pad(0), "second": _pad(1)},
}
_MIRRORINGS = {
    mapping.LOWER_SCREEN: "lower screen",
    mapping.UPPER_SCREEN: "upper screen",
    mapping.VERTICAL: "vertical",
    mapping.HORIZONTAL: "horizontal",
    mapping.FOUR_SCREEN: "four screens",
}
# Any other choice between two screens is spelt out, with a digit for each nametable.
_MIRRORINGS = {
    int(digits[::-1], 4): digits for digits in map("{:04b}".format, range(16))
} | _MIRRORINGS
_MIRRORING = Form(
    Literal[tuple(_MIRRORINGS.values())],
    _MIRRORINGS.__getitem__,
    {name: bits for bits, name in _MIRRORINGS.items()}.__getitem__,
)
# An entry of `picture_changes`. The places are within it.
_CHANGE: Layout = {
    "dot": Field("place", _PLACE),
    "address": Field("v", _VIDEO_ADDRESS),
    "temporary_address": Field("t", _VIDEO_ADDRESS),
    "fine_x": Field("fine_x", _up_to(7)),
    "control": Field("control", _BYTE),
    "mask": Field("mask", _BYTE),
    "mirroring": Field("mirroring", _MIRRORING),
    "chr_banks": Field("chr_banks", _list_of(8, _BYTE)),
    "palette_index": Field("palette_index", _up_to(NO_COLOUR)),
    "old_colour": Field("old_colour", _up_to(0x3F)),
    "new_colour": Field("new_colour", _up_to(0x3F)),
}


class _Patch(Struct):
    offset: Count
    value: Byte


class _Flashed(Struct):
    offset: Count
    bytes: HexRows


def _registers(name: str, struct: Any) -> Layout:
    """A board's, by what its fields say that they can hold. An array that does not is of bytes."""
    table: Layout = {}
    for field, kind in struct._fields_:
        place, hint = f"cart.{name}.{field}", struct.__annotations__[field]
        if hasattr(kind, "_fields_"):
            table[field] = _registers(f"{name}.{field}", kind)
        elif hasattr(kind, "_length_"):
            item = _BYTE if hint is Any else _up_to(hint.__metadata__[0])
            table[field] = Field(place, _list_of(kind._length_, item))
        elif (highest := hint.__metadata__[0]) is None:
            table[f"{field.removesuffix('_at')}_cycle"] = Field(place, _PAST)
        else:
            table[field] = Field(place, _FLAG if highest == 1 else _up_to(highest))
    return table


@cache
def layout(board: str) -> Layout:
    """For the name of a board's file. A flat machine has none."""
    own: Layout = {"mirroring": Field("mapping.mirroring", _MIRRORING)}
    files = boards.lineage(boards.FILES[board]) if board else []
    for name, file in boards.FILES.items():
        if file in files and hasattr(file, "Registers"):
            own[name] = _registers(name, file.Registers)
    if board and boards.look_up(files[0], "SEES_FETCHES"):
        own["fetched_from"] = Field("ppu.fetched_from", _list_of(FETCHES_KEPT, _BYTE))
    return _CONSOLE | {"mapper": own}


def board_in(rom: Rom | None) -> str:
    return rom.board.file if rom else ""


def add_board_fields(table: dict[str, Any], version: int) -> None:
    """Brings a file's `mapper` up to a version. It gets every board's, and each reads its own."""
    for name, file in boards.FILES.items():
        added = vars(file).get("ADDED_IN", {}).get(version)
        if added and isinstance(own := table.get(name, {}), dict):
            table[name] = own | added(table)


def memories(nes: Nes, rom: Rom | None) -> dict[str, memoryview]:
    memory, board = bytes_of(nes.memory), nes.board
    parts = (
        memory[: 0x800 if rom else 0x10000],
        memory[board.ram_from : board.ram_from + board.ram_size],
        bytes_of(nes.chr)[board.chr_rom_size : board.chr_size],
        *map(bytes_of, (nes.vram, nes.palette, nes.oam, nes.pushed_by)),
    )
    return dict(zip(_MEMORIES, parts, strict=True))


def _types(table: Layout) -> list[tuple[str, Any]]:
    return [
        (name, each.form.type if isinstance(each, Field) else defstruct(name, _types(each)))
        for name, each in table.items()
    ]


@cache
def changes_schema() -> Any:
    change = defstruct("change", _types(_CHANGE))
    return Annotated[list[change], Meta(max_length=CHANGES_SIZE)]  # type: ignore[valid-type]


@cache
def schema(board: str) -> type[Struct]:
    """What a file's fields have to be, as far as each can be judged alone."""
    memory = defstruct("memory", [(name, HexRows) for name in _MEMORIES])
    others = [
        ("rom_patches", list[_Patch]),
        ("flashed", list[_Flashed]),
        ("picture_changes", changes_schema()),
        ("memory", memory),
    ]
    return defstruct("machine", [*_types(layout(board)), *others])


def _values(table: Layout, part: Any) -> dict[str, Any]:
    return {
        name: each.form.to_file(value_at(part, each.place))
        if isinstance(each, Field)
        else _values(each, part)
        for name, each in table.items()
    }


def describe_changes(nes: Nes) -> list[dict[str, Any]]:
    return [_values(_CHANGE, each) for each in nes.changes[: nes.ppu.change_count]]


def describe(nes: Nes, rom: Rom | None, memory: AddressSpace) -> dict[str, Any]:
    return _values(layout(board_in(rom)), nes) | {
        "rom_patches": [
            {"offset": at, "value": value} for at, value in sorted(memory.patches.items())
        ],
        "flashed": [
            {"offset": at, "bytes": hex_rows(data)} for at, data in runs_in(memory.flash.sectors())
        ],
        "picture_changes": describe_changes(nes),
        "memory": {name: hex_rows(bytes(data)) for name, data in memories(nes, rom).items()},
    }


def fill_field(part: Any, name: str, field: Field, value: Any) -> None:
    place, form = field
    if form.limits and value is not None:
        lowest, highest = form.limits(part)
        if not lowest <= value <= highest:
            raise out_of_range(name, value, lowest, highest)
    _set(part, place, form.to_record(value))


def _fill_table(part: Any, table: Layout, fields: Any) -> None:
    for name, field in leaves(table):
        fill_field(part, name, field, attrgetter(name)(fields))


def fill_changes(nes: Nes, changes: list[Any]) -> None:
    nes.ppu.change_count = len(changes)
    for index, change in enumerate(changes):
        _fill_table(nes.changes[index], _CHANGE, change)


def fill(nes: Nes, rom: Rom | None, fields: Any) -> tuple[dict[int, int], tuple[Sector, ...]]:
    """Puts an instance of `schema` into the record, all but the changes to ROM, which it gives."""
    _fill_table(nes, layout(board_in(rom)), fields)
    fill_changes(nes, fields.picture_changes)
    for name, memory in memories(nes, rom).items():
        data = getattr(fields.memory, name)
        if rom and name == "cartridge_ram":
            data = _refitted(rom, data)
        if len(data) != len(memory):
            raise Error(f"memory.{name} has {len(data):,} bytes, not {len(memory):,}")
        if name in _ALLOWED and (strays := set(data) - _ALLOWED[name]):
            raise Error(f"memory.{name} cannot hold ${min(strays):02X}")
        memory[:] = data
    for index, patch in enumerate(fields.rom_patches if rom else ()):
        size = nes.board.prg_size + nes.board.chr_rom_size
        if patch.offset >= size:
            where = f"rom_patches[{index}].offset"
            raise out_of_range(where, patch.offset, 0, size - 1)
    flash_size = nes.board.prg_size if rom and rom.board.has_flash else 0
    for index, run in enumerate(fields.flashed):
        if run.offset + len(run.bytes) > flash_size:
            raise Error(f"flashed[{index}] is not within this game's flash or disk")
    sectors = sectors_of(((run.offset, bytes(run.bytes)) for run in fields.flashed), flash_size)
    return {patch.offset: patch.value for patch in fields.rom_patches}, sectors


def _refitted(rom: Rom, ram: bytes) -> bytes:
    """Until version 4, a state had 8 KiB wherever its header asked for any."""
    was_one_bank = len(ram) == PRG_BANK * bool(rom.prg_ram_size)
    return saves.from_one_bank(rom, ram.ljust(PRG_BANK, b"\0")) if was_one_bank else ram


def out_of_range(where: str, value: int, lowest: int, highest: int = LATEST) -> Error:
    return Error(f"{where} must be a whole number from {lowest:,} to {highest:,}, not {value}")


def leaves(table: Layout, prefix: str = "") -> Iterator[tuple[str, Field]]:
    for name, each in table.items():
        if isinstance(each, Field):
            yield prefix + name, each
        else:
            yield from leaves(each, f"{prefix}{name}.")


def holder_of(nes: Nes, place: str) -> tuple[Any, str]:
    """The part of the record that has a place such as "pads.ports.0.held", and its name there."""
    *parents, last = place.split(".")
    holder: Any = nes
    for key in parents:
        holder = holder[int(key)] if key.isdigit() else getattr(holder, key)
    return holder, last


def value_at(nes: Nes, place: str) -> Any:
    return get_status(nes.regs) if place == "regs.p" else getattr(*holder_of(nes, place))


def _set(nes: Nes, place: str, value: Any) -> None:
    if place == "regs.p":  # the record keeps it in pieces
        set_status(nes.regs, value)
    else:
        setattr(*holder_of(nes, place), value)
