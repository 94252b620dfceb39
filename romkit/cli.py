"""The `romkit` command."""

from contextlib import suppress
from pathlib import Path

import click

from romkit import ines
from romkit.assembler.assembly import Assembly, assemble
from romkit.assembler.diagnostics import describe_place
from romkit.commandline import FILE, SETTINGS, count, define, echo, run, say
from romkit.disassembler.image import MEMORY_SIZE
from romkit.disassembler.source import MAX_INPUT, Entry, disassemble_raw, disassemble_rom
from romkit.errors import Error
from romkit.files import FileKind, encode, read_bytes
from romkit.listing import listing
from romkit.naming import check_binary_name, check_text_name
from romkit.outputs import Outputs
from romkit.patches import apply_patch, make_patch
from romkit.symbol_files import labels_of, read_symbols, symbol_files, symbols_beside
from romkit.symbol_files.replacing import write_keeping_comments


@click.group("romkit", context_settings=SETTINGS)
@click.version_option(package_name="nes6502", message="romkit %(version)s")
def app() -> None:
    """A 6502 toolchain for NES cartridges."""


@app.command()
@click.argument("source", type=FILE)
@click.option(
    "--output",
    "-o",
    type=FILE,
    metavar="FILE",
    help="Where to write. By default, beside the source: .nes for a ROM, otherwise .bin.",
)
@click.option(
    "--define",
    "-D",
    "-d",
    "definitions",
    type=define,
    multiple=True,
    metavar="NAME[=VALUE]",
    help="Define a name, as 1 unless a value is given. Can be repeated.",
)
@click.option(
    "--listing",
    "-l",
    "listing_path",
    type=FILE,
    metavar="FILE",
    help="Also write the source with addresses, bytes and cycles.",
)
@click.option("--symbols", is_flag=True, help="Also write .mlb and .nl files beside the ROM.")
@click.option("--quiet", "-q", is_flag=True, help="Print only errors and warnings.")
def asm(
    source: Path,
    output: Path | None,
    definitions: tuple[tuple[str, int], ...],
    listing_path: Path | None,
    symbols: bool,
    quiet: bool,
) -> None:
    """Assemble source in asm6's syntax."""
    defines = dict(definitions)
    with Outputs() as outputs:
        assembly = assemble(source, defines=defines)
        if not assembly.data:
            raise Error(f"{source} gives no bytes, so there is nothing to write")
        output = output or source.with_suffix(".nes" if ines.is_ines(assembly.data) else ".bin")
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


def _misfit(data: bytes, path: Path) -> str:
    """How a ROM's size disagrees with its header, if it does."""
    if not ines.is_ines(data):
        return ""
    try:
        surplus = ines.parse(data, str(path)).surplus
    except Error as error:
        return str(error)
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
        raise click.BadParameter(f"{text} is past $FFFF")
    return address


def _entry(text: str) -> Entry:
    bank, has_bank, address = text.rpartition(":")
    return count(bank) if has_bank else None, _address(address)


@app.command()
@click.argument("file", type=FILE)
@click.option(
    "--output", "-o", type=FILE, metavar="SOURCE", help="Where to write. By default, the terminal."
)
@click.option("--org", type=_address, metavar="ADDRESS", help="Read raw bytes that start here.")
@click.option(
    "--symbols",
    type=FILE,
    multiple=True,
    metavar="FILE",
    help="Take names from a .mlb, .nl, .dbg or VICE label file. Can be repeated.",
)
@click.option(
    "--entry",
    type=_entry,
    multiple=True,
    metavar="[BANK:]ADDRESS",
    help="Also follow the code from here. Can be repeated.",
)
def dis(
    file: Path,
    output: Path | None,
    org: int | None,
    symbols: tuple[Path, ...],
    entry: tuple[Entry, ...],
) -> None:
    """Disassemble a ROM or raw bytes into source that assembles back to the same file."""
    with Outputs() as outputs:
        data = read_bytes(file, MAX_INPUT)
        if not data:
            raise Error(f"{file} is empty")
        try:
            rom = ines.parse(data, str(file)) if org is None else None
        except Error as error:
            raise Error(f"{error}; --org ADDRESS reads any file as raw bytes") from None
        labels = [label for path in symbols for label in read_symbols(path, rom).labels]
        labels += symbols_beside(file, rom).labels if rom else []
        outputs.claim(output, FileKind.SOURCE)
        if rom:
            text = disassemble_rom(data, labels, entry)
        else:
            text = disassemble_raw(data, org or 0, labels, entry)
        if output:
            check_text_name(output, FileKind.SOURCE)
            outputs.keep_old(output, lambda old: old.strip() and old != encode(text))
            outputs.write(output, text)
    echo(f"Wrote {output}\n" if output else text, end="")


def _rom_bytes(path: Path) -> bytes:
    is_zipped = path.suffix.lower() == ".zip"
    return ines.read_file(path) if is_zipped else read_bytes(path, ines.MAX_FILE_SIZE)


@app.command()
@click.argument("rom", type=FILE)
@click.argument("patch_path", metavar="PATCH", type=FILE)
@click.option("--output", "-o", type=FILE, required=True, metavar="FILE", help="Where to write.")
@click.option("--headerless", is_flag=True, help="The IPS patch does not count the ROM's header.")
def patch(rom: Path, patch_path: Path, output: Path, headerless: bool) -> None:
    """Apply an IPS or BPS patch."""
    with Outputs() as outputs:
        result = apply_patch(patch_path, original := _rom_bytes(rom), headerless)
        outputs.claim(output, FileKind.ROM)
        # Any kind of file can be patched, and it stays that kind.
        if ines.is_ines(result) or output.suffix.lower() != rom.suffix.lower():
            check_binary_name(output, result)
        outputs.write(output, result)
    if (misfit := _misfit(result, output)) and not _misfit(original, rom):
        say(f"warning: {misfit}")
    echo(f"Wrote {output} ({len(result):,} bytes)")


@app.command()
@click.argument("old", type=FILE)
@click.argument("new", type=FILE)
@click.option(
    "--output", "-o", type=FILE, required=True, metavar="FILE", help="Ends in .ips or .bps."
)
def diff(old: Path, new: Path, output: Path) -> None:
    """Make the patch that turns one file into another."""
    with Outputs() as outputs:
        before, after = _rom_bytes(old), _rom_bytes(new)
        outputs.claim(output, FileKind.PATCH)
        outputs.write(output, made := make_patch(output, before, after))
    if before == after:
        say(f"warning: {old} and {new} are the same, so the patch changes nothing")
    echo(f"Wrote {output} ({len(made):,} bytes)")


@app.command()
@click.argument("rom", type=FILE)
def info(rom: Path) -> None:
    """Say what a ROM's header holds and whether the emulator can run it."""
    for heading, text in _describe(ines.read(rom)).items():
        echo(f"{heading:<11}{text}")


def _describe(rom: ines.Rom) -> dict[str, str]:
    sizes = {
        "PRG ROM": len(rom.prg),
        "CHR ROM": len(rom.chr),
        "PRG RAM": rom.prg_ram_size,
        "CHR RAM": rom.chr_ram_size,
        "Trainer": len(rom.trainer),
    }
    submapper = f", submapper {rom.submapper}" if rom.submapper else ""
    obstacle, doubt = ines.why_unsupported(rom), ines.why_doubtful(rom)
    return {
        "Format": "NES 2.0" if rom.nes2 else "iNES",
        "Mapper": ines.describe_mapper(rom.mapper) + submapper,
        **{part: ines.describe_size(size) if size else "none" for part, size in sizes.items()},
        "Mirroring": rom.mirroring.name.lower().replace("_", "-"),
        "Battery": "yes" if rom.battery else "no",
        "Timing": rom.timing.label,
        "Runs": f"no: {obstacle}" if obstacle else f"yes, but {doubt}" if doubt else "yes",
    }


def main() -> None:
    run(app)
