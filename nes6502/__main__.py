"""Where the `nes6502` command starts."""

import sys


def main() -> None:
    try:
        from nes6502 import cli
    except KeyboardInterrupt:  # before the command can handle it
        sys.exit(130)
    cli.main()


if __name__ == "__main__":
    main()
