"""Runs passes until every symbol has settled, and gathers the result."""

import gc
import operator
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from romkit.assembler import header
from romkit.assembler.diagnostics import Call
from romkit.assembler.doubts import doubts_of
from romkit.assembler.flow import run_source
from romkit.assembler.report import failure
from romkit.assembler.result import Assembly, SourceLine
from romkit.assembler.sources import Sources
from romkit.assembler.state import WORD_BITS, Pass, Place, Runaway
from romkit.assembler.symbols import Key, Kind, Unresolved
from romkit.assembler.syntax import Fault
from romkit.errors import Error
from romkit.expressions import Asm6Parser, ExpressionError, Node, bank_of, evaluate
from romkit.files import FileKind

MAX_PASSES = 32
DIALECT_MARK = "_ASM6F"  # lets source tell asm6f's language from asm6's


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
    """Assemble text, or the file at a `Path`. Raises `AssemblyError` with every error found.

    >>> romkit.assemble("lda #LIVES\\n rts", defines={"LIVES": 3}).data.hex(" ")
    'a9 03 60'
    """
    if isinstance(source, str) and _is_a_file_name(source):
        raise Error(f"{source!r} would be assembled as text; for the file, pass Path({source!r})")
    numbers = {name: _number(name, value) for name, value in (defines or {}).items()}
    with _without_collection():
        state = _settle(Sources(source), numbers)
        for doubt in doubts_of(state):
            warnings.warn(doubt, stacklevel=2)
        return _gather(state)


def _is_a_file_name(text: str) -> bool:
    """Of several words, such as `include game.asm`, only those that name a file that exists."""
    is_one_word = len(text.split()) == 1 and not text.startswith(";")
    return FileKind.promised_by(text) is FileKind.SOURCE and (is_one_word or os.path.isfile(text))  # noqa: PTH113


def _number(name: str, value: int) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise Error(f"the define {name} must be a whole number, not {value!r}") from None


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
    formulas: dict[str, tuple[Node, int | None]] = {}
    for key, definition in state.symbols.definitions.items():
        name = definition.public_name
        is_equate = definition.kind is Kind.EQUATE and name
        value = _equate_value(state, key) if is_equate else state.symbols.values[key]
        if name and key in state.formulas:
            formulas[name] = state.formulas[key]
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
        _alias_offsets=_alias_offsets(formulas, symbols, offsets, len(prefix)),
    )


def _alias_offsets(
    formulas: Mapping[str, tuple[Node, int | None]],
    symbols: Mapping[str, int],
    offsets: Mapping[str, int],
    shift: int,
) -> dict[str, int]:
    leads: dict[str, int | None] = {name: at - symbols[name] for name, at in offsets.items()}
    aliases = {}
    for name, (node, lead_here) in formulas.items():
        leads["$"] = None if lead_here is None else lead_here + shift
        if name in symbols and (lead := bank_of(node, leads.get)) is not None:
            leads[name], aliases[name] = lead, symbols[name] + lead
    return aliases


def _equate_value(state: Pass, key: Key) -> int | None:
    """The value of an equate whose text is a whole expression."""
    try:
        parser = Asm6Parser(state.symbols.expand(state.symbols.equates[key]))
        node = parser.expression()
        parser.finish()
        state.formulas[key] = node, None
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
