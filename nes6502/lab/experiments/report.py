"""What an experiment found. The trial is the unit: each gives one mean, whatever its length."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sized
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, Self

from nes6502.lab.experiments.database import connect, damaged, stored_path, write_csv
from nes6502.lab.experiments.definition import PathTable
from nes6502.lab.experiments.pairs import Pairs
from nes6502.lab.statistics import Estimate, RunningMean
from nes6502.machine.memory import checked
from romkit.errors import Error
from romkit.files import FileKind
from romkit.outputs import Outputs
from romkit.schema import as_table, validate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_GROUPS = 1024
_FINDINGS_IN_REPR = 6
_ALL_TRIALS = 1 << 62
_TRIALS = "SELECT condition, trial FROM trials WHERE trial < ? ORDER BY trial, condition"
# One trial at a time, so that nothing large is ever sorted.
_MEANS = """
    SELECT grouping, measure, avg(value) FROM samples
    WHERE condition = ? AND trial = ? GROUP BY measure, grouping
"""


class Summary(NamedTuple):
    """One finding: a measure's mean, in one condition and one group of samples.

    >>> report = nes6502.lab.run_experiment("band", "band.sqlite", trials=1)
    >>> group, condition, measure, estimate, difference = report.findings[1]
    >>> group, condition, measure, estimate.mean, difference.mean
    (0, 'behind (2 lives)', '[FramesPerIcon]', 5.0, 2.0)
    """

    group: int | None
    condition: str
    measure: str
    estimate: Estimate
    difference: Estimate | None  # from the first condition, in the same group


class Series(NamedTuple):
    """Where a condition that comes from a sweep lies on a chart."""

    name: str
    swept: str
    value: int | None


@dataclass(frozen=True, repr=False)
class ExperimentReport:
    """What `run_experiment` found. In a notebook, it shows as a chart.

    >>> report = nes6502.lab.run_experiment("band", "band.sqlite", trials=1)
    >>> report.title, report.database.name
    ('Does the house slow the reels for a player who is behind?', 'band.sqlite')
    >>> {each.condition: each.estimate.mean for each in report.findings if each.group == 5}
    {'ahead (9 lives)': 3.0, 'behind (2 lives)': 5.0}
    >>> report.paired[5, "behind (2 lives)", "[FramesPerIcon]"].mean
    2.0
    """

    title: str
    game: str
    group_by: str
    measures: list[str]
    findings: list[Summary]
    database: Path = field(compare=False)
    _series: dict[str, Series]
    _trials: int = field(compare=False)
    _inputs: Mapping[Path, FileKind] = field(compare=False, default_factory=dict)
    # Each difference from the first condition, trial by trial, by a finding's first three fields.
    paired: Mapping[tuple[int | None, str, str], Estimate] = field(default_factory=dict)
    _path: PathTable | None = field(compare=False, default=None)

    def __repr__(self) -> str:
        lines = [self._in_words(each) for each in self.findings[:_FINDINGS_IN_REPR]]
        if more := len(self.findings) - len(lines):
            lines.append(f"... and {more:,} more in .findings")
        return "\n  ".join([f"<ExperimentReport {self.title!r}", *lines]) + ">"

    def _repr_png_(self) -> bytes:
        from nes6502.lab.experiments.plot import draw_report

        return draw_report(self)._repr_png_()

    def _in_words(self, finding: Summary) -> str:
        group, condition, measure, estimate, _ = finding
        where = f", when {self.group_by} is {group}" if self.group_by else ""
        margin = "" if math.isnan(estimate.margin) else f" +/- {estimate.margin:.3f}"
        return f"{condition}{where}: {measure} = {estimate.mean:.3f}{margin}"

    def write_csv(self, path: str | PathLike[str]) -> None:
        """Every sample, a row each.

        >>> from pathlib import Path
        >>> report = nes6502.lab.run_experiment("band", "band.sqlite", trials=1)
        >>> report.write_csv("band.csv")
        >>> Path("band.csv").read_text().splitlines()[0]
        'condition,trial,frame,group,measure,value'
        """
        self._write(Path(path), FileKind.OTHER, write_samples)

    def plot(self, path: str | PathLike[str], **keys: object) -> None:
        """Writes the chart as a PNG file. It takes the same keywords as `chart`.

        >>> nes6502.lab.run_experiment("band", "band.sqlite", trials=1).plot("band.png")
        """
        from nes6502.lab.experiments.plot import plot_report

        self._with_path(keys)._write(Path(path), FileKind.PICTURE, plot_report)

    def chart(self, **keys: object) -> "Figure":
        """Gives the chart as a matplotlib figure, and writes no file.

        The keywords are those of an experiment's `[path]` table, and take the place of the file's:
        `x`, `y`, `colour`, `jump` and `y_up`.

        >>> figure = nes6502.lab.run_experiment("band", "band.sqlite", trials=1).chart()
        >>> figure.axes[0].get_xlabel()
        '[Coins]'
        """
        from nes6502.lab.experiments.plot import draw_report

        return draw_report(self._with_path(keys))

    def _with_path(self, keys: dict[str, object]) -> Self:
        if not keys:
            return self
        table = (as_table(self._path) or {}) | keys
        return replace(self, _path=validate(PathTable, table, "cannot draw the path"))

    def _write(self, path: Path, kind: FileKind, writer: Callable[[BinaryIO, Self], None]) -> None:
        with Outputs({**self._inputs, self.database: FileKind.DATABASE}) as outputs:
            outputs.claim(path, kind)
            with outputs.open(path) as file:
                writer(file, self)


def write_samples(file: BinaryIO, report: ExperimentReport) -> None:
    write_csv(report.database, file, report._trials)


def check_groups(groups: Sized, group_by: str) -> None:
    if len(groups) > MAX_GROUPS:
        raise Error(
            f"{group_by} takes over {MAX_GROUPS:,} different values, which is too many to group by;"
            f' divide it to get fewer, as in group_by = "({group_by}) / 100"'
        )


def read_report(database: str | PathLike[str], trials: int = _ALL_TRIALS) -> ExperimentReport:
    """Sums up the first `trials` of each condition in a database.

    >>> _ = nes6502.lab.run_experiment("band", "band.sqlite", trials=1)
    >>> nes6502.lab.read_report("band.sqlite").game
    'band'
    """
    path, trials = Path(database), checked(trials, "trials", _ALL_TRIALS)
    tallies: dict[tuple[int, int, int], RunningMean] = defaultdict(RunningMean)
    pairs, groups = Pairs(), set()
    with connect(path) as db:
        title, game, group_by = db.execute(
            "SELECT title, game, group_by FROM experiment"
        ).fetchone()
        rows = db.execute("SELECT name, series, swept, value FROM conditions ORDER BY id")
        series = {name: Series(*place) for name, *place in rows}
        conditions = dict(db.execute("SELECT id, name FROM conditions"))
        measures = dict(db.execute("SELECT id, name FROM measures ORDER BY id"))
        drawn = stored_path(db, path)
        texts = (title, game, group_by, *series, *measures.values())
        if not all(isinstance(text, str) for text in texts):
            raise damaged(path)
        for condition, trial in db.execute(_TRIALS, (trials,)):
            means = {}
            for group, measure, mean in db.execute(_MEANS, (condition, trial)):
                is_known = condition in conditions and measure in measures
                if not is_known or not isinstance(group, int) or mean is None:
                    raise damaged(path)
                groups.add(group)
                check_groups(groups, group_by)
                tallies[group, condition, measure].add(mean)
                means[group, measure] = mean
            pairs.add(condition, trial, means)
    findings, paired = [], {}
    for group, condition, measure in sorted(tallies):
        estimate = tallies[group, condition, measure].estimate()
        first = tallies.get((group, 0, measure))
        difference = estimate.minus(first.estimate()) if first and condition else None
        names = conditions[condition], measures[measure]
        findings.append(Summary(group if group_by else None, *names, estimate, difference))
        if trial_by_trial := pairs.estimate(group, condition, measure):
            paired[findings[-1][:3]] = trial_by_trial
    return ExperimentReport(
        title,
        game,
        group_by,
        list(measures.values()),
        findings,
        path,
        series,
        trials,
        paired=paired,
        _path=drawn,
    )
