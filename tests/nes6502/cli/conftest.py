from functools import partial

import pytest
from commands import in_this_process


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(in_this_process, capsys)
