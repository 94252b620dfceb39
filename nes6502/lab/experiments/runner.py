"""Hands the trials that are not done yet to an executor, and stores them as they finish."""

import os
import sqlite3
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

import platformdirs

from nes6502.lab.experiments.database import connect, is_done, store
from nes6502.lab.experiments.fingerprint import fingerprint, release_fingerprint
from nes6502.lab.experiments.plan import Plan, read_plan
from nes6502.lab.experiments.report import ExperimentReport, check_groups, read_report
from nes6502.lab.experiments.trials import Outcome, run_trial
from nes6502.lab.progress import Report, silent
from nes6502.machine.memory import checked
from romkit.files import FileKind
from romkit.outputs import Outputs

_SECONDS_BETWEEN_COMMITS = 0.25


def run_experiment(
    source: str | PathLike[str],
    database: str | PathLike[str] | None = None,
    *,
    executor: Executor | None = None,
    workers: int | None = None,
    trials: int | None = None,
    seed: int | None = None,
    report: Report = silent,
) -> ExperimentReport:
    """Runs an experiment's file, or the one that ships with a built-in game.

    Trials that `database` already holds are kept. Without an executor they run on `workers`
    threads; with one, `workers` is about how many it can run at a time.
    """
    with Outputs() as outputs:
        plan = read_plan(source, trials=trials, seed=seed)
        path = Path(database) if database else default_database(plan)
        outputs.claim(path, FileKind.DATABASE)
    return replace(run_plan(plan, path, executor, workers, report), _inputs=outputs.inputs)


def run_plan(
    plan: Plan, database: Path, executor: Executor | None, workers: int | None, report: Report
) -> ExperimentReport:
    workers = (os.cpu_count() or 1) if workers is None else checked(workers, "workers", 4096, 1)
    with ExitStack() as stack:
        db, stop = stack.enter_context(connect(database, plan)), None
        if executor is None:
            executor, stop = stack.enter_context(ThreadPoolExecutor(workers)), threading.Event()
            stack.callback(stop.set)
        _run_trials(plan, db, executor, 4 * workers, stop, report)
    return read_report(database, plan.definition.trials)


def default_database(plan: Plan) -> Path:
    """In the cache, under a name that changes with the experiment and with nes6502 itself."""
    folder = platformdirs.user_cache_path("nes6502", appauthor=False) / "experiments"
    with suppress(OSError):  # claiming the file then says so
        folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{plan.name}-{fingerprint(plan)[:12]}-{release_fingerprint()[:6]}.sqlite"


def _run_trials(
    plan: Plan,
    db: sqlite3.Connection,
    executor: Executor,
    at_a_time: int,
    stop: threading.Event | None,
    report: Report,
) -> None:
    """Only a few trials are ever in memory."""
    count = plan.definition.trials
    total = count * len(plan.conditions)
    done = db.execute("SELECT count(*) FROM trials WHERE trial < ?", (count,)).fetchone()[0]
    every_trial = (divmod(number, count) for number in range(total))
    waiting = (each for each in every_trial if not is_done(db, *each))
    running: set[Future[Outcome]] = set()
    groups: set[int] = set()
    committed = time.monotonic()
    try:
        while True:
            for each in islice(waiting, at_a_time - len(running)):
                running.add(executor.submit(run_trial, plan, *each, stop))
            if not running:
                return
            finished, running = wait(running, _SECONDS_BETWEEN_COMMITS, FIRST_COMPLETED)
            for future in finished:
                outcome = future.result()
                groups |= outcome.groups()
                check_groups(groups, plan.definition.group_by)
                store(db, plan, outcome)
                done += 1
            if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
                db.commit()
                committed = time.monotonic()
            report(done, total)
    finally:
        for future in running:
            future.cancel()
        # A trial counts only once its own row is in, so one cut short here is simply run again.
        db.commit()
