"""A trail as the rows of a short tree."""

from collections import deque
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from nes6502.debug.why.trail import Part, Source, Step, Through, Trail, weaker

USUAL_ROWS = 30  # of steps
_AT_A_GLANCE = 15  # steps
_SOURCES_A_STEP, _SOURCES_BEYOND = 4, 3
_LINKS: dict[Through, str] = {"value": "", "address": "chosen by ", "branch": "reached by "}


class Row(NamedTuple):
    text: str
    item: Step | Source | Part | None = None
    link: str = ""  # how it bears on the row that it hangs from
    result: str = ""
    where: str = ""
    when: str = ""
    lines: str = ""  # the tree's, to its left

    @property
    def columns(self) -> tuple[str, str, str, str]:
        return self.lines + self.link + self.text, self.result, self.where, self.when


def tree_rows(trail: Trail, most: int | None = USUAL_ROWS) -> list[Row]:
    """With the nearest so many steps, and what lies beyond the rest."""
    tree = _Tree(sorted(trail.steps, key=lambda step: step.distance)[:most], most is None)
    rows = [Row(trail.heading)]
    for root, part in zip_longest(trail.roots, trail.parts):
        rows += [Row(str(part), part)] * bool(part)
        rows += tree.below(root, "  ")
    return rows


def summary_rows(trail: Trail) -> list[Row]:
    """Where it all leads, if the tree is too long to see that at a glance."""
    if len(trail.steps) <= _AT_A_GLANCE:
        return []
    rows = []
    for root, part in zip_longest(trail.roots, trail.parts):
        for source in islice(_sources_of_value(root), 1 if part else _SOURCES_A_STEP):
            rows.append(Row(source.text, source, f"{part.role}: " if part else "", lines="  "))
    shown = [row.item for row in rows]
    acts = (each for each in trail.sources if _is_an_act(each) and each not in shown)
    rows += (
        Row(each.text, each, _LINKS[each.through], lines="  ")
        for each in islice(acts, _SOURCES_A_STEP)
    )
    return [Row("In short:"), *rows] if rows else []


def _sources_of_value(root: Step) -> Iterator[Source]:
    """The nearest first."""
    ahead: list[Step | Source] = [root]
    for item in ahead:
        if isinstance(item, Source):
            yield item
        else:
            causes = [
                item.operand,
                *(each for each, link in item.causes.items() if link == "value"),
            ]
            ahead += [each for each in causes if each and each not in ahead]


def _is_an_act(source: Source) -> bool:
    return bool(source.buttons) or source.kind == "poke"


def column_widths(rows: list[Row]) -> list[int]:
    """A row that is no step can run across all the columns."""
    steps = [row.columns for row in rows if isinstance(row.item, Step)]
    return [max(map(len, column)) for column in zip(*steps, strict=True)] or [0] * 4


def tree_text(trail: Trail, most: int | None = USUAL_ROWS) -> str:
    rows = tree_rows(trail, most)
    widths = column_widths(rows := rows + summary_rows(trail))
    return "\n".join("  ".join(map(str.ljust, row.columns, widths)).rstrip() for row in rows)


class _Tree:
    def __init__(self, chosen: list[Step], shows_all: bool) -> None:
        self._chosen, self._shows_all = set(chosen), shows_all
        self._shown = set[Step | Source]()

    def below(self, root: Step, indent: str) -> Iterator[Row]:
        """A step with one cause has that straight beneath it."""
        ahead = self._laid_out(root, indent)
        while ahead:
            row, step, indent = ahead.pop()
            causes = self._laid_out(step, indent) if step else []
            is_hiding = step and not self._chosen.issuperset(_steps_of(step))
            yield row._replace(text=f"{row.text} ...") if is_hiding else row
            ahead += causes

    def _laid_out(self, step: Step, indent: str) -> list[tuple[Row, Step | None, str]]:
        """The last first, each with the indent of its own causes."""
        causes = self._causes(step)
        forks = [("├ ", "│ ")] * (len(causes) - 1) + [("└ ", "  ") if causes[1:] else ("", "")]
        pairs = zip(causes, forks, strict=False)
        return [
            (row._replace(lines=indent + own), then, indent + more)
            for (row, then), (own, more) in pairs
        ][::-1]

    def _causes(self, step: Step) -> list[tuple[Row, Step | None]]:
        """Each one's row, and the step itself if its own causes are to follow."""
        sources = [each for each in step.causes if isinstance(each, Source)]
        sources.sort(key=lambda each: (not each.buttons, each not in step.own_sources))
        most = None if self._shows_all or len(sources) <= _SOURCES_A_STEP + 1 else _SOURCES_A_STEP
        ends = [
            Row(
                each.text + ", another time" * (each not in step.own_sources),
                each,
                _LINKS[step.causes[each]],
            )
            for each in sources[:most]
        ]
        ends += [Row(f"and {len(sources) - _SOURCES_A_STEP:,} more like those")] * bool(most)
        steps = _steps_of(step)
        new = [each for each in steps if each in self._chosen and each not in self._shown]
        self._shown.update(new, sources)
        last = self._beyond(step)
        last += [Row("(cut off here)")] * step.is_cut_off
        again = [each for each in steps if each in self._chosen and step.causes[each] != "branch"]
        if again and not (ends or new or last):
            last = [
                _row_of(again[0], step.causes[again[0]])._replace(where="(see elsewhere)", when="")
            ]
        followed = [(_row_of(each, step.causes[each]), each) for each in new]
        return [*((row, None) for row in ends), *followed, *((row, None) for row in last)]

    def _beyond(self, step: Step) -> list[Row]:
        """What the hidden ones lead to: presses and pokes, or else the nearest byte of a table."""
        ahead = deque(
            (each, step.causes[each]) for each in _steps_of(step) if each not in self._chosen
        )
        seen, found = {*self._chosen, *self._shown, *step.causes}, dict[Source, Through]()
        while ahead:
            hidden, so_far = ahead.popleft()
            for cause, link in hidden.causes.items():
                if cause not in seen:
                    seen.add(cause)
                    if isinstance(cause, Source):
                        found[cause] = weaker(so_far, link)
                    else:
                        ahead.append((cause, weaker(so_far, link)))
        acts = [each for each in found if _is_an_act(each)][:_SOURCES_BEYOND]
        chosen = (
            acts or [each for each in found if each.kind == "rom" and found[each] != "branch"][:1]
        )
        self._shown.update(chosen)
        return [Row(each.text, each, f"... {_LINKS[found[each]]}") for each in chosen]


def _steps_of(step: Step) -> list[Step]:
    return [each for each in step.causes if isinstance(each, Step)]


def _row_of(step: Step, link: Through) -> Row:
    frames = "-".join(map(str, dict.fromkeys((step.first_frame, step.frame))))
    when = f"frame{'s' * ('-' in frames)} {frames}" + f", {step.count:,} times" * (step.count > 1)
    result = step.result + (f", at file:{step.operand.offset:X}" if step.operand else "")
    return Row(step.statement, step, _LINKS[link], result, step.where, when)
