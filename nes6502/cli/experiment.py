"""`nes6502 experiment`."""

import json
import math
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nes6502.cli.common import json_option, load_core, picture, progress, say
from nes6502.cli.stored import check_outputs
from nes6502.cli.tables import print_table
from romkit.commandline import FILE, count

if TYPE_CHECKING:
    from nes6502.lab import Estimate, ExperimentReport

_DATABASE_SUFFIXES = (".sqlite", ".sqlite3", ".db")


@click.command()
@click.argument("source", metavar="FILE.toml")
@click.option(
    "--database", type=FILE, metavar="FILE", help="Where samples go; by default, the cache folder."
)
@click.option("--csv", type=FILE, metavar="FILE", help="Write the samples as CSV too.")
@click.option("--plot", type=picture, metavar="FILE.png", help="By default, beside the database.")
@click.option(
    "--trials", type=count, metavar="N", help="Trials a condition, in place of the file's."
)
@click.option("--seed", type=count, metavar="N", help="The seed, in place of the file's.")
@click.option("--workers", type=count, metavar="N", help="Threads; by default, one a core.")
@json_option
def experiment(
    source: str,
    database: Path | None,
    csv: Path | None,
    plot: Path | None,
    trials: int | None,
    seed: int | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Run an experiment, and compare its conditions.

    In place of the file, give a built-in game's name for the one that ships with it, or a database
    (.sqlite) to report on it again. An interrupted run carries on from its finished trials.
    """
    check_outputs([csv, plot], [Path(source), *filter(None, [database])])
    if 0 in (trials, workers):
        raise click.UsageError("--trials and --workers are at least 1")
    load_core()
    from nes6502.lab import read_report, run_experiment

    if Path(source).suffix.lower() in _DATABASE_SUFFIXES:
        found = read_report(source)
    else:
        with progress("Trials") as report:
            found = run_experiment(
                source, database, workers=workers, trials=trials, seed=seed, report=report
            )
        plot = plot or (None if as_json else found.database.with_suffix(".png"))
    if as_json:
        print(json.dumps(_as_data(found)))
    else:
        _print_report(found)
    say(f"Samples: {found.database}")
    for name, path, write in (("CSV", csv, found.write_csv), ("Plot", plot, found.plot)):
        if path:
            write(path)
            say(f"{name}: {path}")


def _as_data(found: "ExperimentReport") -> dict[str, Any]:
    def interval(estimate: "Estimate") -> dict[str, float | None]:
        margin = None if math.isnan(estimate.margin) else estimate.margin
        return {"mean": estimate.mean, "margin": margin}

    findings = [
        {"group": group, "condition": condition, "measure": measure, "trials": estimate.freedom + 1}
        | interval(estimate)
        | {"difference": difference and interval(difference)}
        for group, condition, measure, estimate, difference in found.findings
    ]
    return {"title": found.title, "database": str(found.database), "findings": findings}


def _print_report(found: "ExperimentReport") -> None:
    def cell(estimate: "Estimate | None", sign: str = "") -> str:
        if not estimate:
            return ""
        margin = "" if math.isnan(estimate.margin) else f" +/- {estimate.margin:.3f}"
        return f"{estimate.mean:{sign}.3f}{margin}"

    rows = []
    for (group, condition), findings in groupby(found.findings, key=lambda each: each[:2]):
        by_measure = {each.measure: each for each in findings}
        trials = max(each.estimate.freedom for each in by_measure.values()) + 1
        row: list[object] = [group, condition, trials]
        for each in map(by_measure.get, found.measures):
            row += [cell(each.estimate), cell(each.difference, "+")] if each else ["", ""]
        rows.append(row)
    headings = [found.group_by, "Condition", "Trials"]
    headings += [heading for measure in found.measures for heading in (measure, "Difference")]
    first = 0 if found.group_by else 1
    print(f"{found.title} ({found.game})\n")
    print_table(headings[first:], (row[first:] for row in rows), left=2 - first)
    print("\nMeans over trials, with 95% intervals. Differences are from the first condition.")
