"""Building and reading what the disassembler writes."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from romkit import assemble

needs_asm6f = pytest.mark.skipif(
    "ASM6F" not in os.environ, reason="set ASM6F to the path of an asm6f program"
)


def asm6f(source):
    """The bytes, or else its complaint."""
    with TemporaryDirectory() as folder:
        Path(folder, "a.asm").write_text(source, encoding="utf-8")
        command = [os.environ["ASM6F"], "a.asm", "a.bin"]
        ran = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        return ran.stderr.decode() if ran.returncode else Path(folder, "a.bin").read_bytes()


def builds(source):
    """The bytes that romkit makes of it, which asm6f must make too if it is at hand."""
    data = assemble(source).data
    if "ASM6F" in os.environ:
        theirs = asm6f(source)
        assert theirs == data, theirs[:200]
    return data


def code_of(source):
    """On one line, without its comments."""
    lines = (" ".join(line.partition(";")[0].split()) for line in source.splitlines())
    return " / ".join(filter(None, lines))
