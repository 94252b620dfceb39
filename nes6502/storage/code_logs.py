"""Adding a run's code/data log to a file."""

import os
from pathlib import Path

from nes6502.console.code_log import CodeLog
from nes6502.program.advice import no_cartridge
from nes6502.program.game import Game
from romkit.code_log import is_mesens, read_log
from romkit.errors import Error
from romkit.files import FileKind, note_reads
from romkit.outputs import Outputs


def log_in(path: Path, game: Game) -> CodeLog:
    """An empty one if there is no such file."""
    if not game.rom:
        raise Error(f"{no_cartridge(game)}, so it has no ROM to keep a code/data log of")
    log = CodeLog(game.rom)
    if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113
        log.add(read_log(path, game.rom))
        note_reads({path: FileKind.CODE_LOG})
    return log


def add_to_file(outputs: Outputs, path: Path, game: Game, marks: bytes) -> None:
    """To what it holds now, since another program may have added to it too. `path` is claimed."""
    log = log_in(path, game)
    log.add(marks)
    outputs.keep_old(path, is_mesens)
    outputs.write(path, bytes(log))
