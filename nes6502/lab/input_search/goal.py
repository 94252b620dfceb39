"""What a search is asked, checked."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from nes6502.console.addresses import Scope
from nes6502.console.conditions import compile_condition, compile_expression
from nes6502.console.pad import Buttons, button_mask
from nes6502.console.stepper import Rules
from nes6502.errors import option
from nes6502.machine import Machine
from nes6502.machine.memory import checked
from nes6502.program.advice import EXAMPLE_UNTIL, no_cartridge
from nes6502.program.description import MOST_FRAMES
from nes6502.program.search_defaults import USUAL_FRAMES, USUAL_MEMORY, USUAL_WIDTH
from romkit.errors import Error

Inputs: TypeAlias = str | Iterable[Buttons]

LONGEST_STEP = 3600  # frames. The core cannot be stopped within one.
_MOST_MEMORY = 256 << 30  # its machines can still be numbered in 32 bits
_SIZE = re.compile(r"(\d{1,12}(?:\.\d+)?) *([kmg])(i?b)?", re.IGNORECASE | re.ASCII)


class Goal(NamedTuple):
    until: str
    avoid: str
    maximize: str
    rules: Rules
    every: int
    frames: int
    width: int | None  # it counts only with `maximize`
    memory: int  # bytes

    @staticmethod
    def of(
        machine: Machine,
        inputs: Inputs | None,
        until: str | None = None,
        avoid: str | None = None,
        maximize: str | None = None,
        every: int = 1,
        frames: int = USUAL_FRAMES,
        width: int | None = None,
        memory: int | str = USUAL_MEMORY,
    ) -> "Goal":
        if not machine.game.rom:
            raise Error(
                f"{no_cartridge(machine.game)}, so it has no pad whose input could be tried"
            )
        machine.refuse_stand_ins("a search")
        masks = _masks(inputs)
        if not (until or maximize):
            raise Error(
                f"say what to look for: {option('until', EXAMPLE_UNTIL)} looks for a 5 in the byte"
                f" at $41, and {option('maximize', '[$41]')} for the highest value there"
            )
        rules = Rules(
            masks,
            _compiled("until", until, _at_a_frame_s_end, machine.scope),
            _compiled("avoid", avoid, _at_a_frame_s_end, machine.scope),
            _compiled("maximize", maximize, compile_expression, machine.scope),
        )
        if width is None and maximize:
            width = USUAL_WIDTH
        return Goal(
            _on_one_line(until),
            _on_one_line(avoid),
            _on_one_line(maximize),
            rules,
            checked(every, option("every"), LONGEST_STEP, 1),
            checked(frames, option("frames"), MOST_FRAMES, 1),
            None if width is None else checked(width, option("width"), lowest=1),
            _bytes(memory),
        )


def _on_one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _at_a_frame_s_end(text: str, scope: Scope) -> list[int]:
    words = compile_condition(text, scope)
    try:
        compile_expression(text, scope)  # which does not wait for a function of C to run
    except Error as error:
        raise Error(f"{error}, and a search looks only at the ends of frames") from None
    return words


def _compiled(
    name: str, text: str | None, compiler: Callable[[str, Scope], list[int]], scope: Scope
) -> list[int] | None:
    try:
        return None if text in (None, "") else compiler(text, scope)
    except Error as error:
        raise Error(f"{option(name)}: {error}") from None


def _masks(inputs: Inputs | None) -> tuple[int, ...]:
    """Each once. No button comes first, since of two equal runs the search keeps the first."""
    if isinstance(inputs, str):
        inputs = list(filter(None, map(str.strip, inputs.split(","))))
    if not isinstance(inputs, Iterable) or not (listed := list(inputs)):
        raise Error(
            f"{option('inputs')} has to list what the player may hold on each step. For example,"
            f" {option('inputs', 'none,A,Right+B')} tries no button, A, and Right with B"
        )
    masks: list[int] = []
    for each in listed:
        word = each.strip().lower() if isinstance(each, str) else None
        try:
            masks += range(0x100) if word == "all" else [0 if word == "none" else button_mask(each)]
        except Error as error:
            raise Error(
                f"{option('inputs')}: {error}\nFor no button, write none by itself."
            ) from None
    return tuple(sorted(dict.fromkeys(masks), key=bool))


def _bytes(memory: int | str) -> int:
    if not isinstance(memory, str):
        return checked(memory, option("memory"), _MOST_MEMORY, 1)
    if not (size := _SIZE.fullmatch(memory.strip())):
        raise Error(f"{option('memory')} is a size such as 500MB or 4GiB, not {memory!r}")
    number, prefix, unit = size.groups("")
    kilo = 1000 if unit.lower() == "b" else 1024
    if not 0 < (count := int(float(number) * kilo ** " kmg".index(prefix.lower()))) <= _MOST_MEMORY:
        raise Error(f"{option('memory')} must be more than 0 and at most 256GiB, not {memory}")
    return count
