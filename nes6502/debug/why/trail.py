"""The answer to "why?": the instructions that made a value, and where their trail ends."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from nes6502.console.addresses import Address

Through: TypeAlias = Literal["value", "address", "branch"]

BY_STRENGTH = get_args(Through)
USUAL_LIMIT = 300  # steps


def in_memory(memory: str, address: int) -> str:
    return f"{memory} ${address:0{2 if memory == 'oam' else 4}X}"


def stronger(one: Through, other: Through) -> Through:
    return min(one, other, key=BY_STRENGTH.index)


def weaker(one: Through, other: Through) -> Through:
    return max(one, other, key=BY_STRENGTH.index)


@dataclass(eq=False)
class Source:
    """Where a trail ends: in "rom", or at a "pad", a "poke", a "port" or the "start".

    >>> [source] = nes6502.debug.Debugger("doki").why("Lives").sources
    >>> source.kind, source.through, source.value
    ('rom', 'value', 3)
    """

    kind: str
    through: Through
    text: str = field(repr=False)
    value: int | None = None
    offset: int | None = None  # in the ROM's file
    frame: int | None = None
    cycle: int | None = None
    buttons: str | None = None  # those that counted and were down
    memory: str | None = None
    address: int | str | None = None  # or a register's name

    def as_json(self) -> dict[str, Any]:
        own = {
            "rom": ("offset",),
            "pad": ("frame", "buttons"),
            "port": ("frame", "address"),
            "poke": ("frame", "memory", "address"),
            "start": ("memory", "address"),
        }[self.kind]
        return {name: getattr(self, name) for name in ("kind", *own, "through")}


@dataclass(eq=False)
class Step:
    """An instruction on a trail. One that is on it `count` times has the facts of the nearest.

    >>> step = nes6502.debug.Debugger("doki").why("Lives").steps[0]
    >>> step.instruction, step.value, step.count
    ('sta Lives', 3, 1)
    """

    frame: int
    cycle: int  # on which it began, for `Debugger.seek`
    pc: int
    instruction: str
    value: int
    through: Through
    count: int = 1
    is_cut_off: bool = False  # something that it used has not been followed
    first_frame: int = field(default=0, repr=False)
    place: Address = field(default=Address(0), repr=False)
    statement: str = field(default="", repr=False)  # as the source has it
    result: str = field(default="", repr=False)
    where: str = field(default="", repr=False)
    distance: int = field(default=0, repr=False)  # from the question; the near ones show first
    operand: Source | None = field(default=None, repr=False)  # an immediate one, in ROM
    causes: dict["Step | Source", Through] = field(default_factory=dict, repr=False)
    own_sources: set[Source] = field(default_factory=set, repr=False)  # as against its repeats'

    def add_runs(self, count: int, frame: int) -> None:
        self.count, self.first_frame = self.count + count, min(self.first_frame, frame)

    def as_json(self) -> dict[str, Any]:
        names = "frame", "cycle", "pc", "instruction", "value"
        return {name: getattr(self, name) for name in names} | (
            {"count": self.count} if self.count > 1 else {}
        )


class Part(NamedTuple):
    """A byte that a pixel was drawn from.

    >>> print(nes6502.debug.Debugger("doki").why_pixel(0, 0).parts[-1])
    its colour: vram $3F09 = $1A
    """

    role: str  # "tile", "pattern", "attributes", "colour", or a sprite's "x" and "y"
    memory: str
    address: int
    value: int

    def __str__(self) -> str:
        return f"its {self.role}: {in_memory(self.memory, self.address)} = ${self.value:02X}"


@dataclass(repr=False)
class Trail:
    """`steps` has the latest first. It prints as a tree.

    >>> trail = nes6502.debug.Debugger("doki").why("Lives")
    >>> trail.value, [step.instruction for step in trail.steps], trail.complete
    (3, ['sta Lives', 'lda #$03'], True)
    """

    value: int
    steps: list[Step]
    sources: list[Source]
    complete: bool
    heading: str
    roots: list[Step]  # no instructions, but what was asked: a byte, or each part of a pixel
    parts: list[Part] = field(default_factory=list)

    def __repr__(self) -> str:
        from nes6502.debug.why.tree import tree_text

        return tree_text(self)

    def as_json(self) -> dict[str, Any]:
        return {
            "value": self.value,
            "steps": [each.as_json() for each in self.steps],
            "sources": [each.as_json() for each in self.sources],
            "complete": self.complete,
        } | ({"parts": [each._asdict() for each in self.parts]} if self.parts else {})
