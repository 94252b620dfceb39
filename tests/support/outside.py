"""Files that are not the project's own, found through environment variables."""

import os
from pathlib import Path

import pytest


def outside(variable, what):
    folder = os.environ.get(variable)
    if not folder:
        pytest.skip(f"set {variable} to the folder of {what}")
    return Path(folder)
