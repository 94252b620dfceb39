"""The names that a person has given to bytes and routines, in a `.names` file by the program."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from nes6502.console.addresses import Address
from nes6502.program.schema import Table, read_toml, validate
from romkit.errors import Error
from romkit.files import FileKind, explained
from romkit.outputs import write_whole

FORMAT = 1
_NAME = re.compile(r"[A-Za-z_]\w{0,254}", re.ASCII)

_Word = Annotated[int, Meta(ge=0, le=0xFFFF)]


class _InBank(Table, frozen=True):
    address: _Word
    rom_offset: Annotated[int, Meta(ge=0, le=0xFFFFF)]


class _File(Table, frozen=True):
    names: dict[str, _Word | _InBank] = {}

    def __post_init__(self) -> None:
        for name in self.names:
            require_name(name)


def require_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Error(f"{name!r} is not a name: use letters, digits and _, and no digit first")


def path_for_built_in(game: str) -> Path:
    import platformdirs

    return (
        platformdirs.user_data_path("nes6502", appauthor=False) / f"{game.replace('/', '-')}.names"
    )


def read(path: Path) -> dict[str, Address]:
    if not os.path.isfile(path):  # noqa: PTH113
        return {}
    return {
        name: Address(at) if isinstance(at, int) else Address(at.address, at.rom_offset)
        for name, at in validate(_File, read_toml(path, FORMAT), path).names.items()
    }


def write(path: Path, names: Mapping[str, Address]) -> None:
    lines = [f"format = {FORMAT}", "", "[names]"]
    for name, (cpu, offset) in names.items():
        in_bank = f"{{ address = 0x{cpu:04X}, rom_offset = 0x{offset or 0:05X} }}"
        lines.append(f"{name} = {f'0x{cpu:04X}' if offset is None else in_bank}")
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, "\n".join(lines) + "\n", FileKind.SYMBOLS)
