"""Adding a run's code/data log to a file."""

import os
from pathlib import Path

from nes6502.console.code_log import CodeLog
from nes6502.program.advice import no_cartridge
from nes6502.program.game import Game
from nes6502.replay.recording import Insert, Recording, Reset
from romkit.code_log import is_mesens, read_log, shows_a_crash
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


def is_tampered_with(game: Game, recording: Recording) -> bool:
    changes = (each for each in recording.events if not isinstance(each.action, Reset | Insert))
    return bool(game.genie_codes or game.patched != game.unpatched or any(changes))


def has_crashed(game: Game, prg: bytes, before: bytes, after: bytes) -> bool:
    """Going by what its log has gained."""
    return bool(game.rom and shows_a_crash(before, after, prg[: len(game.rom.prg)], game.rom))


def add_to_file(outputs: Outputs, path: Path, game: Game, marks: bytes) -> None:
    """To what it holds now, since another program may have added to it too. `path` is claimed."""
    log = log_in(path, game)
    log.add(marks)
    outputs.keep_old(path, is_mesens)
    outputs.write(path, bytes(log))
