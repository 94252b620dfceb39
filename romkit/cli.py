"""The `romkit` command."""

import os
import re
from pathlib import Path

import click

from romkit import ines
from romkit.assembler.assembly import assemble
from romkit.commandline import FILE, SETTINGS, run
from romkit.errors import Error
from romkit.expressions import ASM6_NAME, ExpressionError, parse_number
from romkit.files import write_whole


@click.group("romkit", context_settings=SETTINGS)
def app() -> None:
    """A 6502 toolchain for NES cartridges."""


def _define(text: str) -> tuple[str, int]:
    name, has_value, value = text.partition("=")
    if not re.fullmatch(ASM6_NAME, name):
        raise click.BadParameter(f"{name!r} is not a name", param_hint="-D")
    try:
        return name, parse_number(value) if has_value else 1
    except ExpressionError as error:
        raise click.BadParameter(str(error), param_hint="-D") from None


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
    multiple=True,
    metavar="NAME[=VALUE]",
    help="Define a name, as 1 unless a value is given. Can be repeated.",
)
@click.option("--quiet", "-q", is_flag=True, help="Print only errors.")
def asm(source: Path, output: Path | None, define: tuple[str, ...], quiet: bool) -> None:
    """Assemble source in asm6's syntax."""
    assembly = assemble(source, defines=dict(map(_define, define)))
    if not assembly.data:
        raise Error(f"{source} gives no bytes, so there is nothing to write")
    output = output or source.with_suffix(".nes" if ines.is_ines(assembly.data) else ".bin")
    if os.path.exists(output) and any(map(output.samefile, assembly.files)):  # noqa: PTH110
        raise Error(f"{output} is one of the source's own files; choose another with -o")
    write_whole(output, assembly.data)
    if not quiet:
        size = len(assembly.data)
        print(f"Wrote {output} ({size:,} byte{'s' * (size > 1)})")


@app.command()
@click.argument("rom", type=FILE)
def info(rom: Path) -> None:
    """Say what a ROM's header holds and whether the emulator can run it."""
    for heading, text in _describe(ines.read(rom)).items():
        print(f"{heading:<11}{text}")


def _describe(rom: ines.Rom) -> dict[str, str]:
    sizes = {
        "PRG ROM": len(rom.prg),
        "CHR ROM": len(rom.chr),
        "PRG RAM": rom.prg_ram_size,
        "CHR RAM": rom.chr_ram_size,
        "Trainer": len(rom.trainer),
    }
    submapper = f", submapper {rom.submapper}" if rom.submapper else ""
    obstacle = ines.why_unsupported(rom)
    return {
        "Format": "NES 2.0" if rom.nes2 else "iNES",
        "Mapper": ines.describe_mapper(rom.mapper) + submapper,
        **{part: ines.describe_size(size) if size else "none" for part, size in sizes.items()},
        "Mirroring": rom.mirroring.name.lower().replace("_", "-"),
        "Battery": "yes" if rom.battery else "no",
        "Timing": rom.timing.label,
        "Runs": f"no: {obstacle}" if obstacle else "yes",
    }


def main() -> None:
    run(app)
