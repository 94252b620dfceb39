"""The `romkit` command."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from romkit import disks, ines, tiles
from romkit.assembler.assembly import assemble
from romkit.assembler.diagnostics import describe_place
from romkit.assembler.result import Assembly
from romkit.commandline import FILE, SETTINGS, Group, command, count, define, echo, run, say
from romkit.disassembler.image import MEMORY_SIZE, Entry
from romkit.disassembler.knowledge import gather
from romkit.disassembler.source import MAX_INPUT, disassemble_raw, disassemble_rom
from romkit.errors import Error
from romkit.files import FileKind, encode, read_bytes
from romkit.listing import listing
from romkit.naming import check_binary_name, check_text_name
from romkit.outputs import Outputs
from romkit.patches import apply_patch, make_patch
from romkit.summary import summary
from romkit.symbol_files import labels_of, symbol_files
from romkit.symbol_files.replacing import write_keeping_comments

_GET_A_ROM = {"Get a ROM to try it on": "nes6502 export doki doki.nes"}
_GET_TWO_ROMS = {
    "Get a ROM": "nes6502 export doki doki.nes",
    "Get another version of it": "nes6502 export smb2 smb2.nes",
    "Make a patch from the first to the second": "romkit diff doki.nes smb2.nes -o smb2.bps",
}
_AS_IN_THE_DEBUGGER = re.compile(r"([0-9A-F]{1,3}):([0-9A-F]{4})", re.IGNORECASE)
_output_option = partial(click.option, "--output", "-o", type=FILE, metavar="FILE")


@click.group(
    "romkit",
    cls=Group,
    context_settings=SETTINGS,
    epilog="Each command has a help of its own, such as: romkit asm --help",
    examples=_GET_A_ROM | {"Turn it into source": "romkit dis doki.nes -o doki.asm"},
)
@click.version_option(package_name="nes6502", message="romkit %(version)s")
def app() -> None:
    """Build, take apart and patch NES ROMs, the files that hold a cartridge's contents."""


@command(
    {
        "Get some source": "nes6502 new lucky",
        "Turn it into a ROM": "romkit asm lucky/game.asm -o lucky.nes",
    }
)
@click.argument("source", type=FILE)
@_output_option(
    help="Write to this file. By default it goes beside the source, as .nes for a ROM, as .fds"
    " for a disk, as .chr for art and otherwise as .bin.",
)
@click.option(
    "--define",
    "-D",
    "-d",
    "definitions",
    type=define,
    multiple=True,
    metavar="NAME[=VALUE]",
    help="Give a name a value, 1 by default, for the source to use. You can repeat this.",
)
@click.option(
    "--listing",
    "-l",
    "listing_path",
    type=FILE,
    metavar="FILE",
    help="Also write the source with each line's address, bytes and time in CPU cycles.",
)
@click.option(
    "--symbols",
    is_flag=True,
    help="Also write the source's names beside the ROM, for the emulators Mesen (.mlb) and"
    " FCEUX (.nl).",
)
@click.option("--quiet", "-q", is_flag=True, help="Print only errors and warnings.")
def asm(
    source: Path,
    output: Path | None,
    definitions: tuple[tuple[str, int], ...],
    listing_path: Path | None,
    symbols: bool,
    quiet: bool,
) -> None:
    """Turn assembly source into a ROM.

    The source is written as for the assembler asm6. If it has no iNES header, the 16 bytes that
    start a .nes file, and is no disk's image, the result is just its bytes.

    SOURCE can also be art, in a .tiles file or an indexed .png. The result is then its tiles.
    """
    if tiles.is_art(source):
        if definitions or listing_path or symbols:
            raise click.UsageError(f"{source} is art, which has no names and no listing")
        _convert_art(source, output or source.with_suffix(".chr"), quiet)
        return
    defines = dict(definitions)
    with Outputs() as outputs:
        assembly = assemble(source, defines=defines)
        if not assembly.data:
            raise Error(f"{source} assembles to no bytes, so there is nothing to write")
        output = output or source.with_suffix(ines.usual_suffix(assembly.data))
        texts: dict[Path, str] = {}
        if symbols:
            rom = ines.parse(assembly.data, "--symbols needs a cartridge, and the output")
            texts = symbol_files(output, rom, labels_of(assembly, rom))
        outputs.claim(output, FileKind.ROM)
        outputs.write(output, assembly.data)
        write_keeping_comments(outputs, texts)
        if listing_path:
            outputs.claim(listing_path, FileKind.OTHER)
            outputs.write(listing_path, listing(source, defines))
        check_binary_name(output, assembly.data)
        if listing_path:
            check_text_name(listing_path, FileKind.OTHER)
    if misfit := _misfit(assembly.data, output):
        say(f"warning: {misfit}{_first_line_left_out(assembly)}")
    if not quiet:
        size = len(assembly.data)
        echo(f"Wrote {output} ({size:,} byte{'s' * (size > 1)})")
        for path in filter(None, (*texts, listing_path)):
            echo(f"Wrote {path}")


def _convert_art(source: Path, output: Path, quiet: bool) -> None:
    with Outputs() as outputs:
        if not (data := tiles.read(source)):
            raise Error(f"{source} has no pictures, so there is nothing to write")
        outputs.claim(output, FileKind.ROM)
        check_binary_name(output, data)
        outputs.write(output, data)
    if not quiet:
        echo(f"Wrote {output} ({len(data):,} bytes)")


def _misfit(data: bytes, path: Path) -> str:
    """How a ROM's size disagrees with its header, if it does."""
    if not ines.is_image(data):
        return ""
    try:
        surplus = ines.parse(data, str(path)).surplus
    except Error as error:
        return str(error)
    if surplus and disks.is_disk(data):
        return f"{path} has {surplus:,} bytes more than the sides that its header gives"
    return f"{path} is too long: {ines.layout(data).against(len(data))}" if surplus else ""


def _first_line_left_out(assembly: Assembly) -> str:
    with suppress(Error):
        end = ines.layout(assembly.data).end
        for line in assembly.lines:
            if line.offset + line.size > end:
                return f". The first byte too many is from {describe_place(line.path, line.line)}"
    return ""


def _address(text: str) -> int:
    if (address := count(text)) >= MEMORY_SIZE:
        raise click.BadParameter(f"{text} is past $FFFF, the last address")
    return address


def _entry(text: str) -> Entry:
    bank, has_bank, address = text.rpartition(":")
    # Only raw bytes can lie as low as four decimal digits reach.
    is_raw = isinstance(click.get_current_context().params.get("org"), int)
    if _AS_IN_THE_DEBUGGER.fullmatch(text) and not (is_raw and address.isdecimal()):
        return int(bank, 16), int(address, 16)
    return count(bank) if has_bank else None, _address(address)


@command(_GET_A_ROM | {"Turn it into source": "romkit dis doki.nes -o doki.asm"})
@click.argument("file", type=FILE)
@_output_option(metavar="SOURCE", help="Write to this file, not the terminal.")
@click.option(
    "--org",
    type=_address,
    is_eager=True,  # for `_entry`
    metavar="ADDRESS",
    help="Read FILE as plain code and not as a ROM, with its first byte at this address, such"
    " as '$8000'.",
)
@click.option(
    "--symbols",
    type=FILE,
    multiple=True,
    metavar="FILE",
    help="Take names and comments from a .mlb, .nl, .dbg or VICE label file. You can repeat this.",
)
@click.option(
    "--cdl",
    "log_path",
    type=FILE,
    metavar="FILE",
    help="Take what is code, and where each bank runs, from this code/data log, and not from the"
    " .cdl file beside the ROM.",
)
@click.option(
    "--entry",
    type=_entry,
    multiple=True,
    metavar="[BANK:]ADDRESS",
    help="Say that code starts at this address, if it came out as data. BANK says which part"
    " of a large ROM, or which file of a disk, is meant, as in 05:A000. You can repeat this.",
)
def dis(
    file: Path,
    output: Path | None,
    org: int | None,
    symbols: tuple[Path, ...],
    log_path: Path | None,
    entry: tuple[Entry, ...],
) -> None:
    """Turn a ROM or a disk into assembly source.

    `romkit asm` turns that source back into the same file, byte for byte. The names, comments
    and code/data log in the files beside the ROM are used without asking.
    """
    if log_path and org is not None:
        raise click.UsageError("--cdl is for a ROM or a disk, so it cannot go with --org")
    with Outputs() as outputs:
        data = read_bytes(file, MAX_INPUT)
        if not data:
            raise Error(f"{file} is empty")
        try:
            rom = ines.parse(data, str(file)) if org is None else None
        except Error as error:
            raise Error(f"{error}; --org ADDRESS reads any file as raw bytes") from None
        labels, known = gather(file, rom, symbols, log_path)
        outputs.claim(output, FileKind.SOURCE)
        if rom:
            text = disassemble_rom(data, labels, entry, known)
        else:
            text = disassemble_raw(data, org or 0, labels, entry, known)
        if output:
            check_text_name(output, FileKind.SOURCE)
            outputs.keep_old(output, lambda old: old.strip() and old != encode(text))
            outputs.write(output, text)
    echo(f"Wrote {output}\n" if output else text, end="")


def _rom_bytes(path: Path) -> bytes:
    is_zipped = path.suffix.lower() == ".zip"
    return ines.read_file(path) if is_zipped else read_bytes(path, ines.MAX_FILE_SIZE)


@command(_GET_TWO_ROMS | {"Apply it": "romkit patch doki.nes smb2.bps -o patched.nes"})
@click.argument("rom", type=FILE)
@click.argument("patch_path", metavar="PATCH", type=FILE)
@_output_option(
    required=True,
    help="Write the patched ROM to this file.",
)
@click.option(
    "--headerless/--headered",
    default=None,
    help="Say that an IPS patch was made for a file without its 16-byte header or, if yours is a"
    " disk that has none, for one with it.",
)
def patch(rom: Path, patch_path: Path, output: Path, headerless: bool | None) -> None:
    """Apply a patch, a file of changes (.ips or .bps), to a ROM."""
    with Outputs() as outputs:
        result = apply_patch(patch_path, original := _rom_bytes(rom), headerless)
        outputs.claim(output, FileKind.ROM)
        # Any kind of file can be patched, and it stays that kind.
        if ines.is_image(result) or output.suffix.lower() != rom.suffix.lower():
            check_binary_name(output, result)
        outputs.write(output, result)
    if (misfit := _misfit(result, output)) and not _misfit(original, rom):
        say(f"warning: {misfit}")
    echo(f"Wrote {output} ({len(result):,} bytes)")


@command(_GET_TWO_ROMS)
@click.argument("old", type=FILE)
@click.argument("new", type=FILE)
@_output_option(
    required=True,
    help="Write the patch to this file, whose name ends in .ips or .bps.",
)
def diff(old: Path, new: Path, output: Path) -> None:
    """Make the patch that turns the file OLD into the file NEW."""
    with Outputs() as outputs:
        before, after = _rom_bytes(old), _rom_bytes(new)
        outputs.claim(output, FileKind.PATCH)
        outputs.write(output, made := make_patch(output, before, after))
    if before == after:
        say(f"warning: {old} and {new} are the same, so the patch changes nothing")
    echo(f"Wrote {output} ({len(made):,} bytes)")


@command(_GET_A_ROM | {"See what it is": "romkit info doki.nes"})
@click.argument("rom", type=FILE)
def info(rom: Path) -> None:
    """Say what kind of cartridge a ROM is, or list a disk's files, and whether nes6502 runs it."""
    for line in summary(ines.read(rom), ines.name_of(rom)):
        echo(line)


for _each in (info, dis, asm, diff, patch):  # in the order of the help
    app.add_command(_each)


def main() -> None:
    run(app)
