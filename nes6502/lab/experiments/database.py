"""An experiment's SQLite file. Each trial goes in whole or not at all."""

import csv
import io
import os
import shlex
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from nes6502.lab.experiments.definition import PathTable
from nes6502.lab.experiments.fingerprint import fingerprint
from nes6502.lab.experiments.first_fingerprint import first_fingerprint
from nes6502.lab.experiments.plan import Plan
from nes6502.lab.experiments.trials import Outcome
from romkit.errors import Error
from romkit.files import FileKind, note_reads

VERSION = 1
_APPLICATION_ID = 0x6E657336  # "nes6"
_LONGEST_WAIT = 30  # seconds, for another run that is using the file
_TABLES = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE experiment (title TEXT, game TEXT, group_by TEXT, fingerprint TEXT);
CREATE TABLE conditions (id INTEGER PRIMARY KEY, name TEXT, series TEXT, swept TEXT, value INTEGER);
CREATE TABLE measures (id INTEGER PRIMARY KEY, name TEXT, expression TEXT, at_end INTEGER);
CREATE TABLE trials (
    condition INTEGER, trial INTEGER, frames INTEGER, ended INTEGER,
    PRIMARY KEY (condition, trial)
) WITHOUT ROWID;
CREATE TABLE samples (
    condition INTEGER, trial INTEGER, measure INTEGER, frame INTEGER,
    grouping INTEGER, value INTEGER,
    PRIMARY KEY (condition, trial, measure, frame)
) WITHOUT ROWID;
"""
# Made when it is first needed. An earlier release ignores it, so the version stays.
_PATH = "CREATE TABLE IF NOT EXISTS path (x TEXT, y TEXT, colour TEXT, jump REAL, y_up INTEGER)"


@contextmanager
def connect(path: Path, plan: Plan | None = None) -> Iterator[sqlite3.Connection]:
    """Opens a database to read it or, given a plan, to carry it on or start it."""
    try:
        if not plan and not os.path.exists(path):  # noqa: PTH110 (Path's raises on a long name)
            raise Error(f"cannot use the database {path}: there is no such file")
        with closing(sqlite3.connect(path.absolute(), timeout=_LONGEST_WAIT)) as db:
            # A trial that a power cut loses is only run again.
            db.execute("PRAGMA synchronous = NORMAL")
            if plan and _is_empty(db):
                _create(db, plan)
            _check(db, path, plan)
            note_reads({path: FileKind.DATABASE})
            if plan:
                _store_looks(db, path, plan)
            yield db
    except UnicodeDecodeError:  # SQLite's own message, which quotes the damage
        raise damaged(path) from None
    except sqlite3.Error as error:
        cause = "it is a folder" if path.is_dir() else error
        raise Error(f"cannot use the database {path}: {cause}") from None


def damaged(path: Path) -> Error:
    return Error(f"the database {path} is damaged; choose another file")


def _is_empty(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT 1 FROM sqlite_master").fetchone()


def _create(db: sqlite3.Connection, plan: Plan) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        if not _is_empty(db):  # another run was first
            return
        for statement in _TABLES.split(";"):  # `executescript` would end the transaction
            db.execute(statement)
        about = (plan.title, plan.game.name, plan.definition.group_by, fingerprint(plan))
        db.execute("INSERT INTO experiment VALUES (?, ?, ?, ?)", about)
        conditions = [(id, *each[:4]) for id, each in enumerate(plan.conditions)]
        db.executemany("INSERT INTO conditions VALUES (?, ?, ?, ?, ?)", conditions)
        measures = [(id, *each) for id, each in enumerate(plan.measures)]
        db.executemany("INSERT INTO measures VALUES (?, ?, ?, ?)", measures)


def _store_looks(db: sqlite3.Connection, path: Path, plan: Plan) -> None:
    """The title and the chart, which the fingerprint leaves free to change."""
    with db:
        db.execute("UPDATE experiment SET title = ?1 WHERE title != ?1", (plan.title,))
        if stored_path(db, path) != plan.path:
            db.execute(_PATH)
            db.execute("DELETE FROM path")
            if plan.path:
                row = msgspec.structs.astuple(plan.path)
                db.execute("INSERT INTO path VALUES (?, ?, ?, ?, ?)", row)


def stored_path(db: sqlite3.Connection, path: Path) -> PathTable | None:
    keys = PathTable.__struct_fields__
    has_table = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'path'").fetchone()
    if not (row := has_table and db.execute(f"SELECT {', '.join(keys)} FROM path").fetchone()):
        return None
    try:
        return msgspec.convert(dict(zip(keys, row, strict=True)), PathTable, strict=False)
    except msgspec.ValidationError:
        raise damaged(path) from None


def _check(db: sqlite3.Connection, path: Path, plan: Plan | None) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise Error(f"{path} is a database, but no experiment made it; choose another file")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise Error(
            f"{path} has format {version}; this version reads up to {VERSION}, so upgrade nes6502"
        )
    if not (row := db.execute("SELECT fingerprint FROM experiment").fetchone()):
        raise damaged(path)
    if plan and not holds(db, plan):
        raise Error(
            f"{path} holds another experiment's trials, or else the experiment's file, its seed,"
            " its region, its RAM or its game has changed since they ran; choose another database,"
            " or delete this one. To see its results, type:"
            f" nes6502 experiment {shlex.quote(str(path))}"
        )
    if plan and (rom := plan.game.rom) and rom.was_simpler and row[0] != fingerprint(plan):
        warnings.warn(
            f"{path} was begun by an earlier nes6502, which modelled less of this cartridge's board"
            f" ({rom.board.name}); to have no trials from then, choose another database",
            stacklevel=2,
        )


def holds(db: sqlite3.Connection, plan: Plan) -> bool:
    """Whether its trials are of this plan."""
    [stored] = db.execute("SELECT fingerprint FROM experiment").fetchone()
    if stored in (fingerprint(plan), fingerprint(plan, on_a_simpler_board=True)):
        return True
    return bool(stored == (first_fingerprint(plan) or ""))


def is_done(db: sqlite3.Connection, condition: int, trial: int) -> bool:
    query = "SELECT 1 FROM trials WHERE condition = ? AND trial = ?"
    return bool(db.execute(query, (condition, trial)).fetchone())


def store(db: sqlite3.Connection, plan: Plan, outcome: Outcome) -> None:
    """Adds a trial to the open transaction."""
    condition, trial, frames, ended, samples, (last_group, *results) = outcome
    groups, *columns = samples.T.tolist()
    every = plan.definition.every
    rows = (
        (condition, trial, measure, (row + 1) * every, groups[row], value)
        for measure, column in enumerate(columns)
        for row, value in enumerate(column)
    )
    ends = (
        (condition, trial, measure, frames, last_group, value)
        for measure, value in enumerate(results, len(columns))
    )
    for batch in (rows, ends):
        db.executemany("INSERT OR REPLACE INTO samples VALUES (?, ?, ?, ?, ?, ?)", batch)
    db.execute(
        "INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?)", (condition, trial, frames, ended)
    )


def write_csv(database: Path, file: BinaryIO, trials: int) -> None:
    query = """
        SELECT conditions.name, trial + 1, frame, grouping, measures.name, samples.value
        FROM samples JOIN trials USING (condition, trial)
        JOIN conditions ON conditions.id = condition JOIN measures ON measures.id = measure
        WHERE trial < ? ORDER BY condition, trial, measure, frame
    """
    with connect(database) as db:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        writer = csv.writer(text)
        writer.writerow(["condition", "trial", "frame", "group", "measure", "value"])
        writer.writerows(map(_as_text, row) for row in db.execute(query, (trials,)))
        text.detach()


def _as_text(cell: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
