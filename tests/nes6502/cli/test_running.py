"""What `--until` says when its condition has never held."""

import pytest
from commands import in_this_process


@pytest.mark.parametrize(
    ("condition", "ending"),
    [
        ("$4ED == 4", "with brackets, as in [Lives] == 4"),
        ("cycles == 1", "so try >= in place of =="),
        ("scanline == 262", "within 2 frames"),
    ],
)
def test_the_hint_fits_the_slip(condition, ending, capsys):
    status, _, err = in_this_process(capsys, "run", "doki", "--until", condition, "--frames", "2")
    assert status == 1 and err.rstrip().endswith(ending)
