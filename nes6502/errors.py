"""The ways in which a run can fail, and how a message is worded."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from romkit.errors import Error

HOW_TO_BUILD = (
    "compile with cc65's -g, and link with --dbgfile, so that a .dbg file lies beside the ROM"
)
_is_a_command = False


class JamError(Error):
    """The CPU met one of the twelve opcodes that halt it.

    >>> try:
    ...     nes6502.flat([0x02], at=0x600).step()
    ... except nes6502.JamError as jam:
    ...     hex(jam.address)
    '0x600'
    """

    def __init__(self, message: str, address: int = 0) -> None:
        super().__init__(message)
        self.address = address


class Finished(JamError):
    """A flat program has come to its end, so there is nothing more to run."""


class TimeLimitError(Error):
    """A condition never held, or a routine never returned.

    >>> try:
    ...     nes6502.load("doki").run_until("[Lives] == 99", frames=10)
    ... except nes6502.TimeLimitError:
    ...     print("not yet")
    not yet
    """


class NotModelledWarning(UserWarning):
    """A ROM or a movie relies on hardware that is not emulated, so it may not run right.

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=nes6502.NotModelledWarning):
    ...     game = nes6502.load("doki")  # it would raise, if there were any doubt
    """


def option(name: str, value: object = None) -> str:
    """As its reader would type it: `--any-rom` for a command, and `any_rom=True` in Python."""
    if not _is_a_command:
        return f"the argument {name}" if value is None else f"{name}={value!r}"
    flag = "--" + name.replace("_", "-")
    return flag if value is None or value is True else f"{flag} {shlex.quote(str(value))}"


def as_typed(in_python: str, in_a_command: str) -> str:
    return in_a_command if _is_a_command else in_python


def suggestion(purpose: str, arguments: Sequence[object], call: str) -> str:
    """Ends a message with what to type, on a line of its own: a command, or the call in Python."""
    if not _is_a_command:
        return f"{purpose}, call:\n  {call}"
    return f"{purpose}, run:\n  {shlex.join(['nes6502', *map(str, arguments)])}"


@contextmanager
def speaking_of_flags() -> Iterator[None]:
    global _is_a_command
    _is_a_command = True
    try:
        yield
    finally:
        _is_a_command = False


def count_of_frames(count: int) -> str:
    return f"{count:,} frame{'s' * (count != 1)}"


def capitalized(words: str) -> str:
    """So that an error's words, or any others, can begin a sentence."""
    return words[:1].upper() + words[1:]
