"""Pokes as a recording holds them, and as they are typed: "SlotIcon=6,2,5"."""

from nes6502.console.processor import REGISTER_NAMES
from nes6502.machine import Machine, evaluate
from nes6502.machine.memory import Key, as_bytes, locate
from nes6502.replay.recording import Poke
from romkit.errors import Error


def poke_at(machine: Machine, key: Key, data: bytes) -> Poke:
    address, offset = locate(machine.mem, key, len(data))
    return Poke(address, data, offset)


def parse_poke(machine: Machine, text: str) -> Poke:
    key, _, values = map(str.strip, text.rpartition("="))
    try:
        if not key or not values:
            raise Error("a poke is written as KEY=VALUES, such as SlotIcon=6,2,5")
        data = as_bytes([evaluate(machine, each) for each in values.split(",")])
        return poke_at(machine, byte_key(machine, key), data)
    except Error as error:
        raise Error(f"--poke {text}: {error}") from None


def byte_key(machine: Machine, key: str) -> str:
    """Refuses a bare register, which would be taken for the address that it holds."""
    if key.lower() in REGISTER_NAMES and key not in machine.symbols:
        raise Error(f"{key} is a register, not a byte; ({key}) is the byte that it points to")
    return key
