"""Where two runs part: of two builds, or with two inputs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nes6502.console.addresses import Address
from nes6502.console.console import Hit
from nes6502.core import kinds
from nes6502.core.timing import NEVER
from nes6502.debug.disassembly import disassemble
from nes6502.debug.history import History
from nes6502.debug.naming import NamesInUse
from nes6502.debug.profile import profile_frame
from nes6502.debug.uses import hits_until
from nes6502.errors import Finished, JamError, option
from nes6502.machine import Machine
from nes6502.machine.pokes import byte_key
from nes6502.probes.watching import Trap, Watch
from nes6502.program.description import split_count
from nes6502.program.names import Names
from nes6502.program.source_map import SourceMap
from romkit.errors import Error

_STACK = range(0x100, 0x200)

Pair: TypeAlias = tuple[int, int]  # a byte's `Address.ram_id` in each build


class Side(NamedTuple):
    """The first byte to part, in one build."""

    address: int
    value: int  # at the frame's end
    write: Hit | None  # on which it parted
    writer: str
    names: Names


class Difference(NamedTuple):
    frame: int
    addresses: list[Pair]  # all that differ at its end, the first to part first
    sides: list[Side]


def bytes_to_compare(
    machines: Sequence[Machine], only: Sequence[str], ignore: Sequence[str]
) -> list[Pair]:
    """A key is looked up in each build. With no `only`, it is all the RAM that holds variables."""
    ram = reduce(np.intersect1d, (each.console.memory.ram_ids() for each in machines))
    everything = [
        (at, at) for at in np.setdiff1d(ram, [*_STACK, *_changed_files(machines)]).tolist()
    ]
    chosen, ignored = (
        _bytes_of(machines, "only", only) or everything,
        _bytes_of(machines, "ignore", ignore),
    )
    in_first, in_second = ({pair[side] for pair in ignored} for side in (0, 1))
    kept = {(one, other) for one, other in chosen if one not in in_first and other not in in_second}
    # Where an ignored variable has moved, each build may keep another in its other place.
    left_in_first = sorted({one for one, other in chosen if other in in_second} - in_first)
    left_in_second = sorted({other for one, other in chosen if one in in_first} - in_second)
    return sorted(kept.union(zip(left_in_first, left_in_second, strict=False)))


def _changed_files(machines: Sequence[Machine]) -> set[int]:
    """The addresses at which two disks load other bytes. Those are the change, not its effect."""

    def loaded(machine: Machine) -> set[tuple[int, int, int]]:
        rom = machine.game.rom
        return {
            (number, address, value)
            for number, file in enumerate(rom.disk.files if rom and rom.disk else ())
            if rom and file.is_in_ram
            for address, value in enumerate(rom.prg[file.offset : file.blocks.stop], file.address)
        }

    one, other = map(loaded, machines)
    return {address for _, address, _ in one ^ other}


def _bytes_of(machines: Sequence[Machine], name: str, keys: Sequence[str]) -> list[Pair]:
    pairs: list[Pair] = []
    for text in keys:
        key, size = split_count(text)
        try:
            first, second = (
                each.mem.ram_ids(byte_key(each, key), each.evaluate(size or "1"))
                for each in machines
            )
            if len(first) != len(second):
                raise Error(
                    f"it has {len(first)} bytes in one game, and {len(second)} in the other"
                )
        except Error as error:
            raise Error(f"{option(name, text)}: {error}") from None
        pairs += zip(first, second, strict=True)
    return pairs


def first_difference(
    builds: Sequence[History],
    compared: Sequence[Pair],
    last_frame: int,
    report: Callable[[int, int], None],
) -> Difference | None:
    """Both histories stand in the same frame."""
    first, pairs = builds[0].machine.frame, np.array(compared).T
    for frame in range(first + 1, last_frame + 1):
        one, other = (_ram_after_a_frame(build) for build in builds)
        if len(differing := np.flatnonzero(one[pairs[0]] != other[pairs[1]])):
            return _explain(builds, frame, [compared[at] for at in differing.tolist()])
        report(frame - first, last_frame - first)
    return None


def _ram_after_a_frame(build: History) -> NDArray[np.uint8]:
    try:
        with suppress(Finished):
            build.run_frames(1)
    except JamError as error:
        where = f"{build.machine.game.path}, after frame {build.machine.frame}"
        raise JamError(f"{where}: {error}", error.address) from None
    return build.console.memory.ram()


def _explain(builds: Sequence[History], frame: int, addresses: list[Pair]) -> Difference:
    own = zip(builds, zip(*addresses, strict=True), strict=True)
    writes = [_writes_in(build, frame, its) for build, its in own]

    def parting(pair: Pair) -> list[Hit | None]:
        """The first writes that are not alike, after which the byte never agreed again."""
        pairs = list(zip_longest(*(each[at] for each, at in zip(writes, pair, strict=True))))
        while len(pairs) > 1 and len({hit and hit.value for hit in pairs[-2]}) > 1:
            pairs.pop()
        return list(pairs[-1]) if pairs else [None, None]

    def time_of(pair: Pair) -> int:
        return min((hit.cycle for hit in parting(pair) if hit), default=-NEVER)

    first, *_ = addresses = sorted(addresses, key=time_of)
    causes = (  # a build that made fewer writes has its value from the last of them
        hit or next(reversed(each[at]), None)
        for hit, each, at in zip(parting(first), writes, first, strict=True)
    )
    return Difference(frame, addresses, list(map(_side, builds, first, causes)))


def _side(build: History, address: int, write: Hit | None) -> Side:
    machine, source = build.machine, SourceMap(build.machine.game, build.console)
    in_use, writer = NamesInUse(machine.game, source), ""
    in_use.learn_from_profile(profile_frame(build).ran)
    if write:
        with build.excursion():  # its operand's name goes by the banks of that moment
            build.seek(write.cycle)
            text, line = disassemble(machine, in_use, write.pc, 0, 1)[0][2], source.place(write.pc)
        writer = f"{text} at {machine.describe(write.pc)}" + (f", {line}" if line else "")
    return Side(address, int(build.console.memory.ram()[address]), write, writer, in_use.names)


def _writes_in(build: History, frame: int, addresses: Sequence[int]) -> dict[int, list[Hit]]:
    writes: dict[int, list[Hit]] = {address: [] for address in addresses}
    memory = build.console.memory
    watch = Watch(build.machine, [Trap(kinds.WRITE, [Address.of(at).cpu for at in addresses])])
    build.seek(frame=frame - 1)
    for hit in hits_until(build, watch, frame=frame):
        writes.get(memory.locate(hit.address).ram_id, []).append(hit)
    return writes
