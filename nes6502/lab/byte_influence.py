"""Which bytes decide an outcome, found by trying other values in each and running on."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import closing, suppress
from typing import NamedTuple

from nes6502.console.addresses import Address
from nes6502.core import kinds, reasons
from nes6502.errors import option
from nes6502.lab.progress import Report, silent
from nes6502.lab.settling import NEVER_SETTLED, Question, Settler, outcomes_after
from nes6502.lab.workers import as_they_finish
from nes6502.machine import Machine
from nes6502.machine.loading import Loadable, machine_of
from nes6502.machine.playback import Playback
from nes6502.machine.pokes import parse_pokes
from nes6502.machine.snapshot import Snapshot
from nes6502.probes.watching import Trap, Watch
from nes6502.program.description import ChancesTable, InfluenceTable
from nes6502.program.presses import parse_presses
from nes6502.program.source_map import SourceMap
from nes6502.replay.script import Script
from romkit.errors import Error

_STACK = 0x100
_IDLE_FRAMES = 8
_STAR = (
    "A star marks a byte that changes even when no button is pressed. If it counts steadily,\n"
    "it is a timer or a position. If it jumps about, it is the random number."
)


class Decider(NamedTuple):
    address: int
    name: str | None
    value: int  # at the start
    outcomes: list[int]  # all that its values gave, its own included
    reader: str  # the first instruction to read it, and where that is
    is_restless: bool  # it changes on most frames with no button held, as luck does


class Influence(NamedTuple):
    """The bytes that decide an outcome. In a notebook, it shows as a table.

    >>> question = {"press": "A@8", "until": "![ReelState]", "outcome": "[SlotIcon]"}
    >>> found = nes6502.lab.influence("doki", **question)
    >>> found.outcome, found.bytes[0].name
    (6, 'SlotIcon')
    """

    outcome: int  # with nothing changed
    bytes: list[Decider]
    tried: int  # bytes

    def _repr_html_(self) -> str:
        from nes6502.lab.portraits import influence_portrait

        return influence_portrait(self)

    @property
    def summary(self) -> str:
        return (
            f"With nothing changed, the outcome is {self.outcome}.\n"
            f"Other values were tried in the {self.tried} bytes that the run reads before it writes"
            f" them.\n{len(self.bytes) or 'None'} of them can change the outcome."
        )

    @property
    def rows(self) -> list[tuple[str, ...]]:
        """The first holds the headings."""
        rows = (
            (f"${at:04X}", name or "", f"${value:02X}{'*' * star}", str(outcomes)[1:-1], reader)
            for at, name, value, outcomes, reader, star in self.bytes
        )
        return [("Byte", "Name", "Starts as", "Can give", "First read by"), *rows]

    @property
    def footnote(self) -> str:
        return _STAR if any(each.is_restless for each in self.bytes) else ""


def influence(
    machine: Loadable,
    *,
    press: str | None = None,
    pokes: Iterable[str] = (),
    until: str | None = None,
    outcome: str | None = None,
    frames: int | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    report: Report = silent,
) -> Influence:
    """Tries other values in each byte of RAM that the run reads before it writes it.

    What is left out comes from the description's [influence] table, or else its [chances].

    >>> found = nes6502.lab.influence("roulette")
    >>> [byte.name for byte in found.bytes if byte.is_restless]
    ['Random', 'Noise']
    """
    machine = machine_of(machine)
    description = machine.game.description
    own, shared = description.influence or InfluenceTable(), description.chances or ChancesTable()
    until, outcome = until or own.until or shared.until, outcome or own.outcome or shared.outcome
    presses = parse_presses(own.press if press is None else press)
    frames = (own.frames or shared.frames) if frames is None else frames
    machine.refuse_stand_ins("influence")
    typed, given, machine = parse_pokes(machine, pokes), machine, machine.at_power_on()
    machine.go_to(given.snapshot()._replace(unwritten=b""))
    Playback.of_script(machine, Script((), typed)).apply_due_events()
    script = Script(presses, [each for each in typed if each.frame])
    question, start = Question.about(machine, until, outcome, frames, script), machine.snapshot()
    settler = Settler(question)
    settler.warn_if_over_at_once(start)
    [usual] = settler.outcomes_after(start, Address(0), [b""])
    if usual is None:
        hint = NEVER_SETTLED if presses else f"No button was pressed; try {option('press', 'A@0')}."
        raise Error(
            f"{until!r} did not come true in {frames} frames, even with no byte changed. {hint}"
        )
    readers = _first_readers(settler, start)
    calls = (
        (question, address, start, Address(address), _other_values(machine.mem[address]))
        for address in readers
    )
    found: dict[int, list[int]] = {}
    with closing(as_they_finish(outcomes_after, calls, executor, workers)) as batches:
        for batch in batches:
            for address, outcomes in batch:
                found[address] = [each for each in outcomes if each is not None and each != usual]
            report(len(found), len(readers))
    ranked = sorted(found, key=lambda at: (-len(set(found[at])), -len(found[at]), at))
    restless = _restless(machine, ranked)
    deciders = [
        Decider(
            at,
            _name(machine, at),
            machine.mem[at],
            sorted({usual, *found[at]}),
            readers[at],
            at in restless,
        )
        for at in ranked
        if found[at]
    ]
    return Influence(usual, deciders, len(readers))


def _other_values(value: int) -> list[bytes]:
    others = {(value - 1) & 0xFF, (value + 1) & 0xFF, *(value ^ (1 << bit) for bit in range(8))}
    return [bytes([each]) for each in others]


def _restless(machine: Machine, addresses: list[int]) -> set[int]:
    idle, changes = machine.fork(), Counter[int]()
    with suppress(Error):  # a program that jams has no more changes to count
        for _ in range(_IDLE_FRAMES):
            before = [idle.mem[at] for at in addresses]
            idle.run_frames(1)
            changes.update(
                at for at, old in zip(addresses, before, strict=True) if idle.mem[at] != old
            )
    return {at for at, count in changes.items() if count > _IDLE_FRAMES // 2}


def _name(machine: Machine, address: int) -> str | None:
    added = (name for name, value in machine.symbols.items() if value == address)
    added = (name for name in added if name not in machine.game.symbols)
    return next(added, None) or machine.game.names.near(machine.mem.place(address)) or None


def _first_readers(settler: Settler, start: Snapshot) -> dict[int, str]:
    """By address. Return addresses are left out, since another would only derail the program."""
    machine, names = settler.machine, settler.machine.game.names
    console, readers = machine.console, dict[int, str]()
    source = SourceMap(machine.game, console)
    playback = settler.playback_from(start)
    last_frame = machine.frame + settler.question.frames
    returns = {_STACK + at for at, cause in enumerate(console.cpu.pushed_by()) if cause}
    console.memory.mark_all_unwritten(range(0))
    watch = Watch(machine, [Trap(kinds.UNWRITTEN_READ)])
    with watch.armed(), console.until_frame_end(settler.question.until):
        while playback.run(stop_frame=last_frame) == reasons.HIT:
            for _, _, address, _, pc, _ in list(watch.hits()):
                code = machine.mem.read(pc, min(3, 0x10000 - pc.cpu))
                own = source.operand(source.code_id(pc))
                text = names.instruction(code, pc.cpu, console.memory.banks, own)
                readers.setdefault(address, f"{text} at {names.describe(pc)}")
                machine.mem[address] = machine.mem[address]  # now it counts as written
            if console.reason_besides_a_hit() == reasons.CONDITION:
                break
    return {at: reader for at, reader in readers.items() if at not in returns}
