import errno
from pathlib import Path

import pytest

from romkit import Error
from romkit.files import read_bytes, read_text
from romkit.outputs import write_whole


def test_errors_name_the_path_and_cause(tmp_path):
    with pytest.raises(Error, match=r"cannot read .*: it is a folder"):
        read_text(tmp_path)
    with pytest.raises(Error, match=r"cannot write .*out: No such file"):
        write_whole(tmp_path / "missing" / "out", b"")


def test_size_limit(tmp_path):
    write_whole(tmp_path / "five", "12345")
    assert read_bytes(tmp_path / "five", 5) == b"12345"
    with pytest.raises(Error, match="limit of 4 bytes"):
        read_bytes(tmp_path / "five", 4)


def test_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def fill_up(draft, target):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(Path, "replace", fill_up)
    with pytest.raises(Error, match="No space left"):
        write_whole(tmp_path / "out", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
