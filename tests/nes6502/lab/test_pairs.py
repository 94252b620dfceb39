import pytest

from nes6502.lab import Estimate, run_experiment
from nes6502.lab.experiments.pairs import Pairs

EXPERIMENT = """
format = 1
trials = 12
frames = 1
randomize = { "$0700" = 1 }
result = { total = "[$700] + [$701]" }

[[conditions]]
name = "plain"

[[conditions]]
name = "three more"
poke = { "$0701" = 3 }
"""


def test_shared_luck_cancels_in_the_paired_difference(tmp_path):
    (tmp_path / "a.toml").write_text(EXPERIMENT)
    report = run_experiment(tmp_path / "a.toml", tmp_path / "a.sqlite")
    *key, _, welch = report.findings[1]
    assert report.paired == {tuple(key): (3, 0, 11)}
    assert welch.mean == pytest.approx(3) and welch.margin > 20


def test_only_trials_that_both_conditions_have_are_paired():
    pairs = Pairs()
    pairs.add(0, 0, {(0, 0): 1, (1, 0): 5})
    pairs.add(1, 0, {(0, 0): 2, (1, 0): 5})
    pairs.add(1, 1, {(0, 0): 99})  # the first condition's was cut short
    pairs.add(0, 2, {(0, 0): 4})
    pairs.add(1, 2, {(0, 0): 7, (1, 0): 6})
    assert pairs.estimate(0, 1, 0) == Estimate.of([1, 3]) and pairs.estimate(1, 1, 0) is None
