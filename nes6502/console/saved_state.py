"""What `Machine.save` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(slots=True, unsafe_hash=True, repr=False)
class State:
    """A whole machine at one moment. Only `Machine.restore` looks inside."""

    _identity: str
    _chips: bytes
    _cartridge_ram: bytes
    _chr_ram: bytes
    _patches: Mapping[int, int] = field(hash=False)
    _changes: bytes = b""
