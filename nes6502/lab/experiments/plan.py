"""An experiment with every name looked up: plain data that can be sent to any worker."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import product
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import nes6502
from nes6502.conditions import compile_expression
from nes6502.games.description import built_in_games, locate_game
from nes6502.games.game import Game, open_game
from nes6502.lab.experiments.definition import FORMAT, Bytes, ConditionTable, Definition
from nes6502.lab.odds import require_spinning
from nes6502.loading import start
from nes6502.machine import Machine, console_of, evaluate, game_of
from nes6502.memory import as_bytes
from nes6502.recording import Poke, Recording
from nes6502.schema import build, read_toml
from nes6502.storage.recordings import read_recording
from romkit.errors import Error
from romkit.files import legible
from romkit.suggest import did_you_mean

_PLAYERS = ("idle", "autopilot")
_SUFFIX = ".experiment.toml"


class Measure(NamedTuple):
    name: str
    expression: str
    at_end: bool  # once a trial, not every few frames


class Condition(NamedTuple):
    name: str
    series: str  # the name without the last swept value,
    swept: str  # the key that takes it,
    value: int | None  # and that value
    pokes: tuple[Poke, ...]
    frozen: frozenset[int]
    jitter: float | None  # for the autopilot
    recording: Recording


@dataclass(frozen=True)
class Plan:
    name: str
    definition: Definition
    game: Game
    measures: tuple[Measure, ...]
    conditions: tuple[Condition, ...]
    random_bytes: tuple[range, ...]

    @property
    def title(self) -> str:
        return self.definition.title or self.name

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides a trial's result, which the number of trials does not."""
        game, settings = self.game, replace(self.definition, trials=1, title="", game="")
        starts = [
            each.recording.start and astuple(each.recording.start) for each in self.conditions
        ]
        inputs = [
            (each.pokes, sorted(each.frozen), each.recording.pads, each.recording.events)
            for each in self.conditions
        ]
        parts = (game.image, game.symbols, game.description, settings, starts, inputs)
        return hashlib.sha256(repr((nes6502.__version__, parts)).encode()).hexdigest()


def built_in_experiments() -> dict[str, Path]:
    paths = {name: path.with_suffix(_SUFFIX) for name, path in built_in_games().items()}
    return {name: path for name, path in paths.items() if path.exists()}


def _find(source: str | PathLike[str]) -> Path:
    shipped = built_in_experiments()
    if str(source).lower() in shipped:
        return shipped[str(source).lower()]
    if Path(source).suffix or Path(source).exists():
        return Path(source)
    hint = did_you_mean(str(source), shipped) or f"; {', '.join(shipped)} ship with one"
    raise Error(f"there is no experiment named {str(source)!r}{hint}")


@contextmanager
def _at(where: object) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise Error(f"{where}: {error}") from None


def read_plan(source: str | PathLike[str], **overrides: int | None) -> Plan:
    """For an experiment's file, or a built-in game's name."""
    path = _find(source)
    table = read_toml(path, FORMAT) | {k: v for k, v in overrides.items() if v is not None}
    definition = build(Definition, table, path)
    with _at(path):
        with _at("game"):
            machine = start(open_game(locate_game(definition.game, path.parent)))
        measures = tuple(_measures(definition))
        expressions = {"until": definition.until, "group_by": definition.group_by}
        for key, text in (*expressions.items(), *(measure[:2] for measure in measures)):
            with _at(key):
                compile_expression(text or "0", machine.symbols)
        with _at("randomize"):
            spans = [machine.mem.span(key, size) for key, size in definition.randomize.items()]
        conditions: list[Condition] = []
        for index, each in enumerate(definition.conditions):
            with _at(f"conditions[{index}]"):
                conditions += _conditions(each, f"condition {index + 1}", machine, path.parent)
        for things in (measures, conditions):
            names = [thing.name for thing in things]
            if twice := next((name for name in names if names.count(name) > 1), None):
                raise Error(f"the name {twice!r} is used twice")
    game = game_of(machine)
    # Workers have no use for the source.
    light = Game(
        game.name,
        rom=game.rom,
        image=game.image,
        origin=game.origin,
        symbols=game.symbols,
        labels=game.labels,
        description=game.description,
    )
    name = legible(path.name.removesuffix(_SUFFIX).removesuffix(path.suffix))
    return Plan(name, definition, light, measures, tuple(conditions), tuple(spans))


def _measures(definition: Definition) -> Iterator[Measure]:
    for at_end, chosen in ((False, definition.sample), (True, definition.result)):
        named = chosen.items() if isinstance(chosen, dict) else zip(chosen, chosen, strict=True)
        yield from (Measure(name, expression, at_end) for name, expression in named)


def _pokes(table: Mapping[str, Bytes], machine: Machine) -> list[Poke]:
    pokes = []
    for key, values in table.items():
        with _at(key):
            listed = values if isinstance(values, list) else [values]
            data = as_bytes([evaluate(machine, str(value)) for value in listed])
            pokes.append(Poke(machine.mem.span(key, len(data)).start, data))
    return pokes


def _conditions(
    table: ConditionTable, unnamed: str, machine: Machine, folder: Path
) -> Iterator[Condition]:
    """One for each combination of the swept values."""
    with _at("poke"):
        pokes = _pokes(table.poke, machine)
    with _at("freeze"):
        held = _pokes(table.freeze, machine) if isinstance(table.freeze, dict) else []
        addresses = [at for address, data in held for at in range(address, address + len(data))]
        addresses = addresses or list(map(machine.mem.address, table.freeze))
        frozen = frozenset(map(console_of(machine).ram_address, addresses))
    with _at("player"):
        jitter, recording = _player(table, machine, folder)
    for values in product(*table.sweep.values()):
        with _at("sweep"):
            swept = _pokes(dict(zip(table.sweep, values, strict=True)), machine)
        parts = [table.name] if table.name else []
        parts += [f"{key}={poke.values[0]}" for key, poke in zip(table.sweep, swept, strict=True)]
        name = ", ".join(parts) or unnamed
        series, key, value = name, "", None
        if swept:
            series, key, value = ", ".join(parts[:-1]), [*table.sweep][-1], swept[-1].values[0]
        every_poke = (*pokes, *held, *swept)
        yield Condition(name, series, key, value, every_poke, frozen, jitter, recording)


def _player(
    table: ConditionTable, machine: Machine, folder: Path
) -> tuple[float | None, Recording]:
    if table.player.lower() == "autopilot":
        require_spinning(machine)
        return table.jitter, Recording()
    if table.player.lower() == "idle":
        return None, Recording()
    if not Path(table.player).suffix:
        hint = (
            did_you_mean(table.player, _PLAYERS) or "; it is idle, autopilot or a recording's file"
        )
        raise Error(f"there is no player named {table.player!r}{hint}")
    return None, read_recording(folder / table.player.replace("\\", "/"), game_of(machine))
