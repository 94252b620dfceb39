"""What the first release's `Console` had under other names, for programs that use them."""

from collections.abc import Mapping
from typing import NamedTuple

from nes6502.console.address_space import AddressSpace
from nes6502.console.processor import Processor
from nes6502.core.apu.channels import envelope_volume, sweep_mutes
from nes6502.core.jit import plain
from nes6502.core.record import Nes
from nes6502.core.timing import CYCLES_PER_SECOND


class Tone(NamedTuple):
    hertz: float
    duty: float
    volume: int


class FirstReleaseNames:
    cpu: Processor
    memory: AddressSpace
    _nes: Nes

    def interrupt_is_due(self) -> bool:
        return self.cpu.interrupt_due is not None

    def unmirror(self, address: int) -> int:
        return self.memory.unmirror(address)

    def rom_offset(self, address: int) -> int:
        offset = self.memory.locate(address).offset
        return -1 if offset is None else offset

    def code_id(self, address: int) -> int:
        return self.memory.code_id(address)

    def ram_address(self, address: int) -> int:
        return self.memory.ram_address(address)

    def set_frozen(self, address: int, frozen: bool) -> None:
        self.memory.set_frozen(address, frozen)

    def peek(self, address: int) -> int:
        return self.memory.peek(address)

    def poke(self, address: int, values: bytes) -> None:
        self.memory.poke(address, values)

    def patch(self, patches: Mapping[int, int]) -> None:
        self.memory.patch(patches)

    @property
    def patches(self) -> Mapping[int, int]:
        return self.memory.patches

    def tones(self) -> tuple[Tone, ...]:
        return tuple(
            Tone(
                CYCLES_PER_SECOND / (16 * (pulse.period + 1)),
                (0.125, 0.25, 0.5, 0.75)[pulse.control >> 6],
                0 if plain(sweep_mutes)(pulse) else plain(envelope_volume)(pulse),
            )
            for pulse in self._nes.apu.channels[:2]
        )
