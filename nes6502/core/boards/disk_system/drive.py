"""The drive. While its motor runs, the side passes the head once, a byte at a time.

An image has only the blocks. The gap before each, the mark that ends the gap and the CRC after the
block are made up as the head meets them, and are dropped as they are written.

NESdev: FDS disk format; FDS RAM adaptor cable pinout.
"""

from typing import TYPE_CHECKING, Annotated

from nes6502.core import flash
from nes6502.core.jit import inline, int64, jit
from nes6502.core.sizes import NO_CELL, PRG_SIZE, PRG_START
from nes6502.core.structs import Byte, Flag, PastCycle, Word, struct
from nes6502.core.timing import NEVER, SWAP_FRAMES
from romkit.disk_layout import (
    COUNT,
    COUNT_SIZE,
    FILE_DATA,
    FILE_HEADER,
    FILE_HEADER_SIZE,
    LABEL,
    LABEL_SIZE,
    MOST_SIDES,
    SIDE_SIZE,
    SIZE_AT,
)

if TYPE_CHECKING:
    from nes6502.core.record import Nes

BYTE_CYCLES = 149  # 96.4 kilobits a second
# In bytes.
_SPIN_UP, _FIRST_GAP, _GAP, _CRC_SIZE = 335, 3537, 122, 2
_MARK, _CRC_POLYNOMIAL = 0x80, 0x8408

# The bits of $4025.
SCAN, STOP, READ, SEND_CRC, TRANSFER, IRQ = 0x01, 0x02, 0x04, 0x10, 0x40, 0x80
# What the head is over.
STOPPED, AT_END, SPINNING_UP, IN_GAP, IN_BLOCK, IN_CRC, IN_BLANK = range(7)


@struct
class Drive:
    side: Annotated[int, MOST_SIDES - 1]
    is_empty: Flag
    is_out_until_frame: Annotated[int, 1 << 57]  # while the disk is being turned over
    control: Byte  # $4025
    byte_read: Byte
    byte_to_write: Byte
    has_moved_a_byte: Flag
    is_in_step: Flag  # it has met a mark since the transfer was switched on
    crc: Word
    has_written: Flag  # since the motor started
    is_byte_due: Flag  # for `movie_pace`

    phase: Annotated[int, IN_BLANK]
    bytes_left: Annotated[int, 0x10000]  # in that phase
    moved_at: PastCycle  # when the last one passed
    head: Annotated[int, SIDE_SIZE]  # the next byte of the image
    block: Annotated[int, SIDE_SIZE]  # where the last block began
    file_header: Annotated[int, SIDE_SIZE]  # and the last of that kind
    has_passed_a_file: Flag  # since `loaded` last looked


@inline
def byte_on_side(nes: "Nes", at: int) -> int:
    return int64(nes.memory[PRG_START + offset_of(nes.cart.disk_system.drive, at)])


@inline
def word_on_side(nes: "Nes", at: int) -> int:
    return byte_on_side(nes, at) | (byte_on_side(nes, at + 1) << 8)


@inline
def offset_of(drive: Drive, at: int) -> int:
    return (drive.side * SIDE_SIZE + at) & (PRG_SIZE - 1)


@inline
def _has_a_disk(nes: "Nes") -> bool:
    drive = nes.cart.disk_system.drive
    is_a_side = drive.side * SIDE_SIZE < nes.board.prg_size
    return bool(is_a_side and not drive.is_empty and nes.ppu.frame >= drive.is_out_until_frame)


@inline
def _add_to_crc(drive: Drive, value: int) -> None:
    crc = drive.crc ^ value
    for _ in range(8):
        crc = (crc >> 1) ^ (_CRC_POLYNOMIAL * (crc & 1))
    drive.crc = crc


@jit
def _begin_block(nes: "Nes", kind: int) -> None:
    """One of no known kind goes on to the end of the side."""
    drive, size = nes.cart.disk_system.drive, SIDE_SIZE
    if kind == LABEL or kind == COUNT:
        size = LABEL_SIZE if kind == LABEL else COUNT_SIZE
    elif kind == FILE_HEADER:
        size, drive.file_header = FILE_HEADER_SIZE, drive.head
    elif kind == FILE_DATA:
        size = 1 + word_on_side(nes, drive.file_header + SIZE_AT)
    drive.phase, drive.bytes_left, drive.block = IN_BLOCK, size, drive.head


@inline
def _pass_in_block(nes: "Nes") -> None:
    drive = nes.cart.disk_system.drive
    drive.head += 1
    if not drive.bytes_left:
        drive.phase, drive.bytes_left = IN_CRC, _CRC_SIZE
        drive.has_passed_a_file = byte_on_side(nes, drive.block) == FILE_DATA
    elif drive.head >= SIDE_SIZE:
        drive.phase = AT_END


@inline
def _is_blank(nes: "Nes") -> bool:
    """From the head on. A disk that is protected against copying may have a block of kind 0."""
    head, bits = nes.cart.disk_system.drive.head, 0
    for at in range(head, min(head + _GAP, SIDE_SIZE)):
        bits |= byte_on_side(nes, at)
    return not bits


@jit
def read_a_byte(nes: "Nes") -> None:
    drive, value, is_mark = nes.cart.disk_system.drive, 0, False
    if drive.phase == IN_BLOCK:
        value = byte_on_side(nes, drive.head)
        _pass_in_block(nes)
    elif drive.phase == IN_CRC:
        value = drive.crc & 0xFF
        if not drive.bytes_left:
            drive.phase, drive.bytes_left = IN_GAP, _GAP
    elif not drive.bytes_left and drive.phase == IN_BLANK:
        drive.phase = AT_END
    elif not drive.bytes_left and _is_blank(nes):
        drive.phase, drive.bytes_left = IN_BLANK, SIDE_SIZE - drive.head
    elif not drive.bytes_left:
        value, is_mark = _MARK, True
        _begin_block(nes, byte_on_side(nes, drive.head))
    if drive.is_in_step:
        drive.byte_read, drive.has_moved_a_byte = value, 1
    drive.is_in_step |= is_mark and drive.control & TRANSFER != 0
    if drive.is_in_step:
        _add_to_crc(drive, value)


@inline
def cell_read(nes: "Nes") -> int:
    """The byte of the disk that `byte_read` came from, unless that is a mark or a CRC."""
    drive = nes.cart.disk_system.drive
    is_in_block = drive.phase == IN_BLOCK or (
        drive.phase == IN_CRC and drive.bytes_left == _CRC_SIZE
    )
    has_a_byte = is_in_block and drive.head > drive.block
    return PRG_START + offset_of(drive, drive.head - 1) if has_a_byte else NO_CELL


@jit
def write_a_byte(nes: "Nes") -> None:
    """A gap lasts until the program writes a mark, and a block until its size or its CRC."""
    drive = nes.cart.disk_system.drive
    is_sending = drive.control & (TRANSFER | SEND_CRC) == TRANSFER
    drive.has_moved_a_byte |= is_sending
    if drive.phase == IN_BLOCK and is_sending and drive.head < SIDE_SIZE:
        if drive.head == drive.block:
            _begin_block(nes, drive.byte_to_write)
            drive.bytes_left -= 1
        if not nes.derived.peeking:
            flash.store(nes, offset_of(drive, drive.head), drive.byte_to_write)
        drive.has_written = 1
        _pass_in_block(nes)
    elif drive.phase == IN_GAP and is_sending and drive.byte_to_write:
        drive.phase, drive.bytes_left, drive.block = IN_BLOCK, 1, drive.head
    elif drive.head >= SIDE_SIZE and drive.phase == IN_BLOCK:
        drive.phase = AT_END
    elif drive.phase != IN_CRC or not drive.bytes_left:
        drive.phase, drive.bytes_left = IN_GAP, _GAP


@inline
def catch_up(nes: "Nes", until: int) -> None:
    drive = nes.cart.disk_system.drive
    # Every frame catches up, so only a state that has been edited is further behind.
    drive.moved_at = max(drive.moved_at, until - SIDE_SIZE * BYTE_CYCLES)
    while drive.phase > AT_END and drive.moved_at + BYTE_CYCLES <= until:
        drive.moved_at += BYTE_CYCLES
        drive.bytes_left = max(drive.bytes_left - 1, 0)
        if drive.phase == SPINNING_UP:
            if not drive.bytes_left:
                drive.phase, drive.bytes_left = IN_GAP, _FIRST_GAP
        elif drive.control & READ:
            read_a_byte(nes)
        else:
            write_a_byte(nes)
    if drive.phase <= AT_END:
        drive.moved_at = max(drive.moved_at, until)


@inline
def irq_from(drive: Drive) -> int:
    """Or, if that is later, the next cycle on which it has to be asked again."""
    if not drive.control & IRQ:
        return NEVER
    if drive.has_moved_a_byte:
        return 0
    return drive.moved_at + BYTE_CYCLES if drive.phase > AT_END else NEVER


@inline
def write_control(nes: "Nes", value: int) -> None:
    drive = nes.cart.disk_system.drive
    was_running = drive.control & (SCAN | STOP) == SCAN
    drive.control, drive.has_moved_a_byte = value, 0
    if not value & TRANSFER:
        drive.is_in_step = drive.crc = 0
    if value & (SCAN | STOP) != SCAN:
        drive.phase, drive.has_written = STOPPED, 0
    elif not was_running:
        drive.is_out_until_frame = 0  # a program that goes ahead is not waiting to see it out
        _start(nes)


@inline
def _start(nes: "Nes") -> None:
    drive = nes.cart.disk_system.drive
    drive.phase = SPINNING_UP if _has_a_disk(nes) else STOPPED
    drive.bytes_left, drive.moved_at = _SPIN_UP, nes.regs.cycles
    drive.head = drive.block = drive.file_header = 0


@inline
def transfer_status(drive: Drive) -> int:
    """Its bits of $4030."""
    is_wrong = drive.control & SEND_CRC != 0 and drive.crc != 0
    return (drive.has_moved_a_byte << 7) | ((drive.phase == AT_END) << 6) | (is_wrong << 4)


@inline
def status(nes: "Nes", is_ready_at_once: bool) -> int:
    """Those of $4032. A motor that was started on an empty drive takes up a disk that has come."""
    drive = nes.cart.disk_system.drive
    if not _has_a_disk(nes):
        return 7
    if drive.phase == STOPPED and drive.control & (SCAN | STOP) == SCAN:
        nes.lines.next_event_at = 0
        _start(nes)
        drive.phase = IN_GAP if is_ready_at_once else SPINNING_UP
    return (drive.phase <= SPINNING_UP) << 1


@inline
def has_power(drive: Drive) -> bool:
    return not drive.control & STOP


def insert(nes: "Nes", side: int | None) -> None:
    drive = nes.cart.disk_system.drive
    if side is None:
        drive.is_out_until_frame = 0
    elif side_in(nes) is not None and nes.ppu.frame >= max(drive.is_out_until_frame, 1):
        drive.is_out_until_frame = nes.ppu.frame + SWAP_FRAMES
    drive.side, drive.is_empty = drive.side if side is None else side, side is None
    drive.phase, drive.has_written, drive.has_passed_a_file = STOPPED, 0, 0


def side_in(nes: "Nes") -> int | None:
    drive = nes.cart.disk_system.drive
    return None if drive.is_empty else int(drive.side)


def is_writing(nes: "Nes") -> bool:
    drive = nes.cart.disk_system.drive
    return bool(drive.has_written and drive.phase > AT_END)
