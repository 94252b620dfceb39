"""The whole source for a file."""

import re
from collections.abc import Iterator, Sequence

from romkit import disk_layout, disks, ines
from romkit.disassembler.image import DiskImage, Entry, Image, bank_title, raw_image
from romkit.disassembler.knowledge import Knowledge
from romkit.disassembler.lines import constant_lines, data_lines, statement
from romkit.disassembler.log import Log
from romkit.disassembler.names import Names
from romkit.disassembler.placement import cartridge_image
from romkit.disassembler.remarks import as_comment, remark_lines
from romkit.disassembler.tracing import Trace
from romkit.disassembler.writer import Writer
from romkit.errors import Error
from romkit.files import MAX_TEXT_SIZE
from romkit.symbol_files import Label

MAX_INPUT = 8 << 20
_NOTHING = Knowledge()


def disassemble_rom(
    data: bytes,
    labels: Sequence[Label] = (),
    entries: Sequence[Entry] = (),
    known: Knowledge = _NOTHING,
) -> str:
    rom = ines.parse(data)
    log = Log(rom.prg, known.log, rom)
    if rom.disk:
        writer = _study(DiskImage(rom.prg, rom.disk, known.log), log, labels, entries, known)
        return _finish(writer.names, known, list(_disk_lines(data, rom.disk, writer)))
    image = cartridge_image(rom, log, labels, entries, known)
    writer = _study(image, log, labels, entries, known)
    lines = list(_header(data, rom))
    if rom.trainer:
        lines += _section("Trainer", "base $7000", data_lines(rom.trainer, 0x7000))
    for bank in image.banks:
        title = f"PRG bank {bank_title(bank.number)}{', fixed' * bank.fixed}"
        placement = "" if writer.continues(bank) else f"base ${image.address_of(bank.offset):04X}"
        lines += _section(title if image.banks[1:] else "PRG ROM", placement, writer.lines(bank))
    rest = data[ines.HEADER_SIZE + len(rom.trainer) + len(rom.prg) + len(rom.chr) :]
    for title, part in (("CHR ROM", rom.chr), ("Past the end that the header gives", rest)):
        if part:
            lines += _section(title, "base $0000", data_lines(part, 0))
    return _finish(writer.names, known, lines)


def disassemble_raw(
    data: bytes,
    origin: int,
    labels: Sequence[Label] = (),
    entries: Sequence[Entry] = (),
    known: Knowledge = _NOTHING,
) -> str:
    by_address = [label._replace(offset=None) for label in labels]
    known = known._replace(
        sizes={label._replace(offset=None): size for label, size in known.sizes.items()},
        comments=[comment._replace(offset=None) for comment in known.comments],
    )
    image = raw_image(data, origin)
    writer, (bank,) = _study(image, Log(image.program), by_address, entries, known), image.banks
    lines = list(_section("Program", f"org ${origin:04X}", writer.lines(bank)))
    if rest := data[bank.size :]:
        lines += _section("Past the end of memory", "base $0000", data_lines(rest, 0))
    return _finish(writer.names, known, lines)


def _study(
    image: Image, log: Log, labels: Sequence[Label], entries: Sequence[Entry], known: Knowledge
) -> Writer:
    trace, names = Trace(image, log), Names(image, labels, known)
    for entry in entries:
        trace.follow_entry(image.locate_entry(*entry))
    trace.follow_vectors()
    if not (image.has_header or trace.uses):
        trace.follow(0)
    trace.guess(names.may_be_code())
    trace.settle_reads()
    names.make_up(trace)
    return Writer(trace, names)


def _header(data: bytes, rom: ines.Rom) -> Iterator[str]:
    """Plain bytes, since the header directives cannot say all that a header can hold."""
    yield from ("", f"; {'NES 2.0' if rom.nes2 else 'iNES'} header", "")
    yield statement('db "NES", $1A')
    yield statement(f"db {data[4]}", f"PRG ROM: {ines.describe_size(len(rom.prg))}")
    yield statement(f"db {data[5]}", f"CHR ROM: {ines.describe_size(len(rom.chr))}")
    flags = f"mapper {ines.describe_board(rom.board)}, {rom.mirroring.name.lower()} mirroring"
    yield statement(f"db ${data[6]:02X}, ${data[7]:02X}", flags)
    yield statement(f"hex {data[8 : ines.HEADER_SIZE].hex(' ').upper()}")


def _disk_lines(data: bytes, disk: disks.Disk, writer: Writer) -> Iterator[str]:
    sides, banks = data[len(disk.header) :], {bank.number: bank for bank in writer.image.banks}
    if disk.header:
        yield from _section("Header", "base $0000", data_lines(disk.header, 0))
    for side in range(len(disk.sides)):
        start = side * disk_layout.SIDE_SIZE
        title, done = f"Side {side} ({disks.side_name(side)})", start + disk_layout.FIRST_FILE
        yield from _section(
            f"{title}: its label and count", "base $0000", data_lines(sides[start:done], 0)
        )
        for number, file in enumerate(disk.files):
            if file.side == side:
                yield from _file_header(number, file, sides[done : file.offset])
                shown, done = banks[number].size if number in banks else 0, file.blocks.stop
                if shown:
                    yield from writer.lines(banks[number])
                yield from data_lines(sides[file.offset + shown : done], file.address + shown)
        if rest := sides[done : start + disk_layout.SIDE_SIZE]:
            yield from _section(f"The rest of side {side}", "base $0000", data_lines(rest, 0))
    if rest := sides[len(disk.sides) * disk_layout.SIDE_SIZE :]:
        yield from _section("Past the end that the header gives", "base $0000", data_lines(rest, 0))


def _file_header(number: int, file: disks.File, blocks: bytes) -> Iterator[str]:
    """With the byte that begins its data block."""
    yield from ("", f"; File {number:02X}, {file.name}", "", statement("base $0000"))
    yield statement(
        f"db {blocks[0]}, {blocks[1]}, ${file.id:02X}", "a header, its number and its id"
    )
    yield statement(f"hex {blocks[3 : disk_layout.ADDRESS_AT].hex(' ').upper()}", "its name")
    yield statement(f"dw ${file.address:04X}, {file.size}", "its address and its size")
    yield statement(f"db {file.kind}, {blocks[-1]}", "its kind, and then its data")
    yield statement(f"base ${file.address:04X}")


def _section(title: str, placement: str, lines: Iterator[str]) -> Iterator[str]:
    yield from ("", f"; {title}", "")
    if placement:
        yield statement(placement)
    yield from lines


def _finish(names: Names, known: Knowledge, lines: list[str]) -> str:
    files = ", ".join(dict.fromkeys(path.name for path in known.files))
    heading = [*as_comment(remark_lines(f"Made with {files}")), ""] if files else []
    if constants := list(constant_lines(names)):
        heading += ["; RAM and ports", "", *constants]
    text = re.sub(r"\n\n\n+", "\n\n", "\n".join([*heading, *lines])).lstrip() + "\n"
    if len(text) > MAX_TEXT_SIZE:
        raise Error(f"the source would pass the assembler's limit of {MAX_TEXT_SIZE >> 20} MiB")
    return text
