"""Makes steps of the instructions that a walk meets, and folds those that repeat."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nes6502.debug.frame_log import Executed
from nes6502.debug.why.trail import BY_STRENGTH, Step, Through, stronger, weaker
from nes6502.debug.why.wording import Wording

_DISTANCES: dict[Through, int] = {"value": 1, "address": 8, "branch": 10}


@dataclass(eq=False)
class Node:
    step: Step
    site: Hashable  # its instruction
    parent: "Node | None"

    def ancestry(self) -> Iterator["Node"]:
        node: Node | None = self
        while node:
            yield node
            node = node.parent


class Lead(NamedTuple):
    """How a walk has come to something."""

    node: Node  # that used it
    link: Through = "value"
    through: Through = "value"  # the weakest link on the way
    distance: int = 0
    branches: int = 0  # on the way
    is_repeat: bool = False  # it was used by another run than the one that the node shows

    def on(self, link: Through) -> "Lead":
        branches = self.branches + (link == "branch")
        distance = self.distance + _DISTANCES[link] * (branches if link == "branch" else 1)
        return Lead(self.node, link, weaker(self.through, link), distance, branches, self.is_repeat)


class Result(NamedTuple):
    """What a walk wants of an instruction."""

    place: str | int  # a register, a flag or a cell
    bits: int
    value: int
    words: Callable[[], str]  # called only for a new step

    @property
    def cell(self) -> int | None:
        return self.place if isinstance(self.place, int) else None


class Folding:
    def __init__(self, wording: Wording, limit: int) -> None:
        self._wording, self._limit = wording, limit
        self._children: dict[Hashable, Node] = {}
        self._runs: dict[Hashable, Node] = {}
        self._followed: dict[Hashable, int] = {}  # the bits of each result of a run
        self.steps: list[Step] = []
        self.roots: list[Step] = []

    def add_root(self) -> Lead:
        """Of a pixel's parts, the first matters most."""
        distance = _DISTANCES["address"] // 2 * bool(self.roots)
        self.roots.append(root := Step(0, 0, 0, "", 0, "value"))
        return Lead(Node(root, None, None), distance=distance)

    def visit(self, lead: Lead, by: Executed, result: Result) -> Lead | None:
        """Puts it on the trail. Gives the lead for its inputs, unless those are known."""
        node = self._runs.get((by.cycle, result.cell)) or self._node_for(lead, by, result)
        if not node:
            lead.node.step.is_cut_off = True
            return None
        self._runs[by.cycle, result.cell] = node
        if node not in lead.node.ancestry():
            lead.node.step.causes.setdefault(node.step, lead.link)
        node.step.through = stronger(node.step.through, lead.through)
        known = 0
        # What has been followed as a value need not be followed as an address.
        for through in BY_STRENGTH[: BY_STRENGTH.index(lead.through) + 1]:
            known |= self._followed.get((by.cycle, result.place, through), 0)
        self._followed[by.cycle, result.place, lead.through] = known | result.bits
        own = lead._replace(node=node, is_repeat=by.cycle != node.step.cycle)
        return own if result.bits & ~known else None

    def _node_for(self, lead: Lead, by: Executed, result: Result) -> Node | None:
        """A repeat joins the step that it has led to, or its twin under the same step."""
        site = by.place, by.kind, by.code[:1]
        later_run = next((each for each in lead.node.ancestry() if each.site == site), None)
        if node := later_run or self._children.get(key := (lead.node, site, result.cell)):
            node.step.add_runs(1, by.log.frame)
            return node
        if len(self.steps) == self._limit:
            return None
        statement, where = self._wording.statement_and_place(by)
        step = Step(
            by.log.frame,
            by.cycle,
            by.place.cpu,
            self._wording.instruction(by),
            result.value,
            lead.through,
            first_frame=by.log.frame,
            place=by.place,
            statement=statement,
            result=result.words(),
            where=where,
            distance=lead.distance,
        )
        self.steps.append(step)
        node = self._children[key] = Node(step, site, lead.node)
        return node
