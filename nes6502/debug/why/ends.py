"""The sources at which a trail ends, each kept once."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cache

import numpy as np

from nes6502.console.pad import button_mask, button_names
from nes6502.core import kinds
from nes6502.core.sizes import OAM_CELLS, PORT_CELLS
from nes6502.debug.frame_log import Access, Executed
from nes6502.debug.lookback import Lookback, Poked
from nes6502.debug.why.trail import Source, Through, stronger
from nes6502.debug.why.wording import Wording, number
from romkit import bios

_STROBE = 0x4016
_SLOWEST_PAD_READ = 2  # frames from its strobe


class Ends:
    def __init__(self, lookback: Lookback, wording: Wording) -> None:
        self._lookback, self._wording = lookback, wording
        self.in_rom = cache(self._in_rom)  # since to find a label is slow
        self._kept: dict[Hashable, Source] = {}
        self._up: dict[Source, int] = {}  # for each pad's frame, the buttons that counted and were

    @property
    def all(self) -> list[Source]:
        return list(self._kept.values())

    def keep(self, source: Source, through: Through) -> Source:
        """Gives the one that stands for it."""
        key = source.kind, source.offset, source.frame, source.memory, source.address
        if not (kept := self._kept.get(key)):
            kept = self._kept[key] = replace(source, through=through)
        kept.through = stronger(kept.through, through)
        if kept.kind == "pad":
            down = button_mask(kept.buttons) | button_mask(source.buttons)
            up = self._up[kept] = self._up.get(kept, 0) | self._up.pop(source)
            kept.buttons, kept.text = button_names(down), _pad_words(kept, down, up)
        return kept

    def _in_rom(self, cell: int, address: int, value: int) -> Source | None:
        if (offset := self._wording.file_offset(cell)) is not None:
            return Source("rom", "value", self._wording.in_rom(cell, address, value), value, offset)
        if self._lookback.machine.game.disk and bios.START <= cell <= 0xFFFF:
            words = f"{number(value)} in the BIOS, at ${cell:04X}"
            return Source("rom", "value", words, value, memory="mem", address=cell)
        return None

    def unwritten(self, cell: int, cpu: int, value: int, poke: Poked | None) -> Source:
        name = self._wording.byte(cell, cpu)
        if PORT_CELLS <= cell < OAM_CELLS and not poke:
            words = f"{number(value)} from {name}, as it would answer now"
            frame = self._lookback.present.frame
            return Source(
                "port", "value", words, value, frame=frame, memory="mem", address=cell - PORT_CELLS
            )
        return self._given(name, *self._wording.memory_and_address(cell, cpu), value, poke)

    def unset(self, register: str, value: int, poke: Poked | None) -> Source:
        return self._given(register.upper(), "register", register, value, poke)

    def _given(
        self, name: str, memory: str, address: int | str, value: int, poke: Poked | None
    ) -> Source:
        if poke:
            what = (
                f"the reset, which left {number(value)} in"
                if poke.is_reset
                else f"a poke of {number(value)} to"
            )
            words = f"{what} {name}, in frame {poke.moment.frame}"
            return Source(
                "poke",
                "value",
                words,
                value,
                frame=poke.moment.frame,
                cycle=poke.cycle,
                memory=memory,
                address=address,
            )
        when = "when this run began" if self._lookback.recording.start else "at power-on"
        return Source(
            "start",
            "value",
            f"{number(value)} in {name} {when}",
            value,
            memory=memory,
            address=address,
        )

    def port(self, by: Executed, read: Access) -> Source:
        frame, address = by.log.frame, self._lookback.machine.console.memory.unmirror(read.address)
        port = self._wording.byte(PORT_CELLS + address, address)
        words = f"{number(read.value)} from {port} in frame {frame}"
        return Source(
            "port",
            "value",
            words,
            read.value,
            frame=frame,
            cycle=by.cycle,
            memory="mem",
            address=address,
        )

    def pad(self, by: Executed, read: Access) -> Source:
        """A pad gives the buttons of the last strobe, one for each read."""
        strobe = self._lookback.last_store(PORT_CELLS + _STROBE, by.moment)
        if not strobe or by.log.frame - strobe.by.log.frame > _SLOWEST_PAD_READ:
            return self.port(by, read)
        follows_the_buttons = strobe.access.value & 1
        latch = by if follows_the_buttons else strobe.by
        buses = (
            self._lookback.log_of(each).bus for each in range(latch.log.frame, by.log.frame + 1)
        )
        cycles = np.concatenate(
            [
                bus["cycle"][(bus["address"] == read.address) & (bus["kind"] < kinds.WRITE)]
                for bus in buses
            ]
        )
        cycles = cycles[(cycles > latch.cycle) & (cycles <= read.cycle)]
        button = 0x80 >> int(np.count_nonzero(np.diff(cycles) > 1))  # reads in a row are one
        if not button:
            return self.port(by, read)
        down = button * (read.value & 1)
        source = Source(
            "pad",
            "value",
            "",
            frame=latch.log.frame,
            cycle=latch.cycle,
            buttons=button_names(down),
            memory="mem",
            address=read.address,
        )
        self._up[source] = button ^ down
        return source


def _pad_words(source: Source, down: int, up: int) -> str:
    if down:
        held = f"{button_names(down)} held"
    else:
        held = "nothing held" if up == 0xFF else f"{button_names(up).replace('+', ' or ')} not held"
    return f"{held}{' on pad 2' * (source.address != _STROBE)} in frame {source.frame}"
