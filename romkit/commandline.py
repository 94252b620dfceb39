"""What the commands share: how errors, Ctrl-C and a closed pipe end a run."""

import contextlib
import io
import sys
from collections.abc import Callable

from romkit.errors import Error

FAILED = 1
INTERRUPTED = 130


def run(app: Callable[[], object]) -> None:
    """Run a typer app. A user's mistake ends in a message and status 1, with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may not fit the console's code
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except Error as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"error: {error}", file=sys.stderr)
        _abandon_stuck_output()
        sys.exit(FAILED)


def _abandon_stuck_output() -> None:
    """Python flushes once more as it exits, and would print its own failure."""
    try:
        sys.stdout.flush()
    except OSError:
        with contextlib.suppress(OSError):
            sys.stdout.close()
