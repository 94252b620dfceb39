"""The ways in which a run can fail."""

from romkit.errors import Error


class JamError(Error):
    """The CPU met one of the twelve opcodes that halt it."""

    def __init__(self, message: str, address: int = 0) -> None:
        super().__init__(message)
        self.address = address


class TimeLimitError(Error):
    """A condition never held, or a routine never returned."""


class NotModelledWarning(UserWarning):
    """The program relies on something that needs a pixel pipeline."""
