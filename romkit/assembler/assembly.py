"""Runs passes until every symbol has settled, and gathers the result."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from romkit.assembler import header
from romkit.assembler.diagnostics import Call
from romkit.assembler.flow import run_source
from romkit.assembler.report import failure
from romkit.assembler.sources import Sources
from romkit.assembler.state import WORD_BITS, Pass, Place, Runaway
from romkit.assembler.symbols import Key, Kind, Unresolved
from romkit.assembler.syntax import Fault
from romkit.expressions import Asm6Parser, ExpressionError, evaluate

MAX_PASSES = 32
DIALECT_MARK = "_ASM6F"  # lets source tell asm6f's language from asm6's


class SourceLine(NamedTuple):
    """The bytes that one line gave. A line of a macro or rept has an entry for each use."""

    path: Path | None  # None in source that was given as text
    line: int
    address: int
    offset: int  # in `Assembly.data`
    size: int
    is_instruction: bool
    chain: tuple[Call, ...]  # the macro calls and repts that led here, outermost first


@dataclass(frozen=True)
class Assembly:
    """What a source assembles to. The local label `@loop` under `Reset` is `Reset@loop` here."""

    data: bytes = field(repr=False)
    symbols: dict[str, int] = field(repr=False)
    labels: frozenset[str] = field(repr=False)  # the symbols that are addresses
    unlisted: frozenset[str] = field(repr=False)  # those that `ignorenl` keeps from symbol files
    offsets: dict[str, int] = field(repr=False)  # in `data`, of each label outside an enum
    origin: int  # the address of the first byte
    files: tuple[Path, ...]
    lines: tuple[SourceLine, ...] = field(repr=False)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Passes make many objects and no cycles, so looking for cycles only slows them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def assemble(source: str | Path, *, defines: Mapping[str, int] | None = None) -> Assembly:
    """Assemble text, or the file at a `Path`. Raises `AssemblyError` with every error found."""
    with _without_collection():
        return _gather(_settle(Sources(source), defines or {}))


def replay(source: Path, defines: Mapping[str, int]) -> Pass:
    """The last pass over a source, with its `steps`."""
    last = _settle(Sources(source), defines)
    state = Pass(last.sources, last)
    state.steps = []
    return _run_pass(state, defines)


def _settle(sources: Sources, defines: Mapping[str, int]) -> Pass:
    state = _run_pass(Pass(sources, None), defines)
    for passes in range(2, MAX_PASSES + 1):
        two_back = state.symbols.previous
        state = _run_pass(Pass(sources, state), defines)
        values = state.symbols.values
        if values == state.symbols.previous and state.has_origin == state.awaits_origin:
            break
        if passes == MAX_PASSES or values == two_back:
            _report_unsettled(state)
            break
    if state.problems:
        raise failure(state)
    return state


def _run_pass(state: Pass, defines: Mapping[str, int]) -> Pass:
    for name, value in {DIALECT_MARK: 1, **defines}.items():
        state.symbols.define(name, Kind.VARIABLE, value, None)
    try:
        run_source(state)
    except Runaway as runaway:
        # The names below this line were never reached, so none can be called unknown.
        state.problems = [
            problem
            for problem in state.problems
            if isinstance(problem.cause, str) and problem.place.line is not state.line
        ]
        state.report(Fault(str(runaway)))
        raise failure(state) from None
    return state


def _report_unsettled(state: Pass) -> None:
    symbols = state.symbols
    changed = (
        key
        for key in (*symbols.values, *symbols.previous)
        if symbols.values.get(key, "") != symbols.previous.get(key, "")
    )
    key: Key = next(changed, "the origin")
    name = key if isinstance(key, str) else key[1]
    definition = symbols.definitions.get(key)
    line = (definition and definition.line) or state.line
    message = f"{name} never settles: each value that it takes changes the code that decides it"
    state.problems.clear()
    state.report(Fault(message), Place(line, line.statement, ()))


def _gather(state: Pass) -> Assembly:
    prefix = header.build(state.header)
    symbols, offsets, labels, unlisted = {}, {}, set(), set()
    for key, definition in state.symbols.definitions.items():
        name = definition.public_name
        is_equate = definition.kind is Kind.EQUATE and name
        value = _equate_value(state, key) if is_equate else state.symbols.values[key]
        if name and name != DIALECT_MARK and value is not None:
            symbols[name] = value
            if definition.kind is Kind.LABEL:
                labels.add(name)
            if key in state.offsets:
                offsets[name] = len(prefix) + state.offsets[key]
            if definition.unlisted:
                unlisted.add(name)
    lines = tuple(_source_map(state, len(prefix)))
    return Assembly(
        data=prefix + state.data,
        symbols=symbols,
        labels=frozenset(labels),
        unlisted=frozenset(unlisted),
        offsets=offsets,
        origin=lines[0].address if lines else state.address,
        files=tuple(dict.fromkeys(state.sources.files)),
        lines=lines,
    )


def _equate_value(state: Pass, key: Key) -> int | None:
    """The value of an equate whose text is a whole expression."""
    try:
        parser = Asm6Parser(state.symbols.expand(state.symbols.equates[key]))
        node = parser.expression()
        parser.finish()
        return evaluate(node, state.symbols.lookup, None, WORD_BITS)
    except (ExpressionError, Unresolved):
        return None


def _source_map(state: Pass, shift: int) -> Iterator[SourceLine]:
    last_chain: tuple[Call, ...] = ()
    calls = last_chain
    for line, address, offset, size, is_instruction, chain in state.emitted:
        if chain is not last_chain:
            last_chain, calls = chain, tuple(call for call in chain if call.kind != "include")
        yield SourceLine(
            line.path, line.number, address, offset + shift, size, is_instruction, calls
        )
