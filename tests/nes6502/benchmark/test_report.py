import re

import pytest
from commands import in_this_process


def test_the_benchmark_prints_ratios(capsys):
    pytest.importorskip("cynes")
    status, out, _ = in_this_process(capsys, "bench", "states", "--rounds", "1")
    assert status == 0 and len(re.findall(r"mapper \d +[\d.]+ µs +cynes: [\d.]+ +[\d.]+", out)) == 5
