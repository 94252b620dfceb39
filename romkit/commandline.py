"""What the commands share: types of option, and how errors and Ctrl-C end a run."""

import contextlib
import io
import sys
from pathlib import Path

import click

from romkit.errors import Error
from romkit.expressions import parse_number
from romkit.signals import STOPPING_SIGNALS, Stopped, handling, stop

FAILED = 1
INTERRUPTED = 130
SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
# Whether a file can be read or written is for the command to say, with status 1.
FILE = click.Path(readable=False, path_type=Path)


def count(text: str | int) -> int:
    """The type of an option that takes a number in any of its forms."""
    try:
        number = parse_number(str(text))
    except Error as error:
        raise click.BadParameter(str(error)) from None
    if number < 0:
        raise click.BadParameter(f"{text} is negative")
    return number


def run(app: click.Command) -> None:
    """Run a command. A user's mistake ends in a message and status 1, with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may not fit the console's code
    try:
        try:
            with handling(STOPPING_SIGNALS, stop):
                sys.exit(app.main(standalone_mode=False) or 0)
        finally:
            sys.stdout.flush()
    except Error as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(FAILED)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (KeyboardInterrupt, click.Abort) as ending:
        cause = ending.__cause__ or ending
        if isinstance(cause, EOFError):  # click takes it for Ctrl-D at a prompt, and we have none
            raise cause from None
        sys.exit(cause.status if isinstance(cause, Stopped) else INTERRUPTED)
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
