"""Each format's version, and the steps that bring an older file's fields up to it."""

import json
import lzma
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from nes6502.storage.built_in import pack
from nes6502.storage.tables import Value, hex_rows
from romkit.errors import Error
from romkit.files import FileKind

# The programs of the built-in games when version 1 was written, which its files only name.
_PROGRAMS_OF_VERSION_1 = Path(__file__).with_name("version_1_programs.json.xz")


class Format(NamedTuple):
    name: str
    kind: FileKind
    upgrades: tuple[Callable[[Value], None], ...]  # from version 1 on; each edits `raw`

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def upgrade(self, fields: Value) -> None:
        if (version := fields["version"].number(lowest=1)) > self.version:
            raise Error(
                f"{fields.file} has version {version} of its format, from a newer nes6502;"
                f" this one reads up to version {self.version}"
            )
        for step in self.upgrades[version - 1 :]:
            step(fields)


@cache
def _programs_of_version_1() -> dict[str, Any]:
    programs: dict[str, Any] = json.loads(lzma.decompress(_PROGRAMS_OF_VERSION_1.read_bytes()))
    return programs


def _add_program(game: Value) -> None:
    identity, source = game["identity"].text(), game["source"].raw
    is_built_in = isinstance(source, str) and not Path(source).suffix
    program = _programs_of_version_1().get(identity) if is_built_in else None
    game.raw["program"] = program and pack(program)


def _state_1_to_2(state: Value) -> None:
    if not state.where:  # a recording's start has no game of its own
        _add_program(state["game"])
    state.raw.update(frozen=[], buttons=[])
    # Version 1 left its marks on return addresses that had been pulled.
    marks, free = state["memory"]["stack_pushed_by"].data(), state["cpu"]["s"].number(0xFF) + 1
    state.raw["memory"]["stack_pushed_by"] = hex_rows(bytes(len(marks[:free])) + marks[free:])


def _recording_1_to_2(recording: Value) -> None:
    _add_program(recording["game"])
    recording.raw["power_on_ram"] = []
    if isinstance(start := recording["start"].raw, dict):
        start["version"] = 1
    for event in recording["events"].each():
        new_fields = {"poke": {"rom_offset": None}, "reset": {"hides_vblank": False}}
        fields = new_fields.get(event["action"].text(), {})
        event.raw.update(fields)


STATE = Format("nes6502 state", FileKind.STATE, (_state_1_to_2,))
RECORDING = Format("nes6502 recording", FileKind.RECORDING, (_recording_1_to_2,))
