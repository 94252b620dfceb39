"""People's comments, as lines that no assembler can take for anything else."""

from textwrap import wrap

from romkit.files import legible

_WIDTH = 90  # asm6f takes what follows a line's first 2,047 bytes for another line
_BESIDE = 60


def remark_lines(text: str) -> list[str]:
    """Without their semicolons."""
    lines = (
        "".join(map(_shown, line.expandtabs(4))) for line in legible(text).strip().splitlines()
    )
    return [part for line in lines for part in wrap(line, _WIDTH, break_on_hyphens=False) or [""]]


def placed(text: str, indent: str = "") -> tuple[list[str], str]:
    """The lines that go above a statement or, for a short comment, the text that goes beside it."""
    lines = remark_lines(text) if text else []
    if len(lines) == 1 and len(lines[0]) <= _BESIDE:
        return [], lines[0]
    return as_comment(lines, indent), ""


def as_comment(lines: list[str], indent: str = "") -> list[str]:
    return [f"{indent}; {line}".rstrip() for line in lines]


def _shown(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else character.encode("unicode_escape").decode()
