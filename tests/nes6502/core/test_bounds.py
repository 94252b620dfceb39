from pathlib import Path

from commands import python

PROGRAM = Path(__file__).parents[2] / "support" / "bounds.py"


def test_nothing_makes_the_core_index_outside_its_arrays(tmp_path):
    # An empty cache, so that no unchecked code is loaded.
    status, out, err = python(PROGRAM, NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=str(tmp_path))
    assert status == 0, err
    cycles, caught = out.splitlines()
    assert int(cycles.split()[0]) > 5_000_000 and caught == "the planted overrun was caught"
