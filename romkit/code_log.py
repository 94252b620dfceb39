"""Code/data logs: what a game has done with each byte of its ROM, in FCEUX's format.

A log has a byte of marks for each byte of PRG ROM, and then for each byte of CHR ROM. For a disk,
it has one for each byte of the sides.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from romkit.errors import Error
from romkit.files import read_bytes
from romkit.ines import MAX_FILE_SIZE, Rom
from romkit.log_marks import CODE, DATA, JUMPED_TO, NO_SLOT, SAMPLE, SLOT_BITS
from romkit.opcodes import OPCODES, Opcode
from romkit.symbol_files.banks import SLOT_SIZE

_MESEN_MARK, _MESEN_HEADER_SIZE = b"CDLv2", 9
_MESEN_ENTRY, _MESEN_SAMPLE = 0x0C, 0x80
_IS_CODE = bytes(marks & CODE for marks in range(0x100))
_MISFITS_IN_A_ROW = 3
# Unofficial opcodes that programs use on purpose, a few kinds at a time.
_TRICKS, _MOST_NEW_TRICKS = ("lax", "sax", "dcp", "isc", "axs", "alr", "anc"), 3


def log_size(rom: Rom) -> int:
    return len(rom.prg) + len(rom.chr)


def address_in(marks: int, offset: int) -> int | None:
    """Where the CPU found the byte of a cartridge that has these marks, if they say."""
    if not marks & (CODE | DATA) or marks & SLOT_BITS == NO_SLOT:
        return None
    return (~marks & 0x80) << 8 | (marks & 0x0C) << 11 | offset % SLOT_SIZE


def code_runs(log: bytes, rom: Rom) -> Iterator[range]:
    """The offsets of each stretch of code. Its first byte is an opcode."""
    runs = re.finditer(b"\x01+", log[: len(rom.prg)].translate(_IS_CODE))
    return (range(*run.span()) for run in runs)


def log_beside(rom_path: Path) -> Path:
    return rom_path.with_suffix(".cdl")


def is_mesens(data: bytes) -> bool:
    return data.startswith(_MESEN_MARK)


def read_log(path: Path, rom: Rom) -> bytes:
    """FCEUX's or Mesen's. One that is not of this ROM is refused."""
    data = read_bytes(path, MAX_FILE_SIZE)
    log = data[_MESEN_HEADER_SIZE:] if is_mesens(data) else data
    if len(log) not in (len(rom.prg), log_size(rom)):
        hint = "; other emulators log a disk's RAM, which cannot tell its files apart"
        raise Error(
            f"{path} is not a code/data log of this game: it covers {len(log):,} bytes, and the"
            f" game has {log_size(rom):,}{hint * bool(rom.disk)}"
        )
    prg, tiles = log[: len(rom.prg)], log[len(rom.prg) :].ljust(len(rom.chr), b"\0")
    if is_mesens(data):
        prg = prg.translate(bytes(map(_from_mesen, range(0x100))))
    elif not any(marks & 0x0C for marks in set(prg)):  # the first Mesen's, which has no addresses
        prg = prg.translate(bytes(marks and marks | NO_SLOT for marks in range(0x100)))
    if not _fits(prg, rom):
        raise Error(
            f"{path} is the code/data log of another game or another build: what it marks as code"
            " is not code here"
        )
    return prg + tiles


def _from_mesen(marks: int) -> int:
    if not marks & (CODE | DATA):
        return 0
    extras = JUMPED_TO * bool(marks & _MESEN_ENTRY) | SAMPLE * bool(marks & _MESEN_SAMPLE)
    return marks & (CODE | DATA) | extras | NO_SLOT


def _fits(log: bytes, rom: Rom) -> bool:
    """No checksum is asked for, since a log still serves a ROM that has been hacked a little.

    Code that has run ends with a jump or a branch, but for the odd stretch in which a run stopped.
    Where code has moved, one stretch after another does not.
    """
    misfits = {run: not _ends_in_a_jump(run, rom.prg) for run in code_runs(log, rom)}
    # Filler is marked where a person has run routines of their own in free space.
    in_code = bytes(misfits[run] for run in misfits if len(set(rom.prg[run.start : run.stop])) > 1)
    has_moved = b"\1" * _MISFITS_IN_A_ROW in in_code
    return not has_moved and sum(misfits.values()) <= 3 + len(misfits) // 10


def _instructions(run: range, prg: bytes) -> Iterator[tuple[int, Opcode]]:
    at = run.start
    while at < run.stop:
        yield at, OPCODES[prg[at]]
        at += OPCODES[prg[at]].size


def _ends_in_a_jump(run: range, prg: bytes) -> bool:
    *_, (at, opcode) = _instructions(run, prg)
    return at + opcode.size == run.stop and opcode.may_jump


def shows_a_crash(before: bytes, after: bytes, prg: bytes, rom: Rom) -> bool:
    """Whether a log has gained code that no sound run has: odd opcodes, or bytes that were data.

    `prg` is what ran. Opcodes that the game used before are not odd for it, and one that reads
    all of itself, as for a checksum, can run what it has read.
    """
    new_runs = (
        run
        for run in code_runs(after, rom)
        if before[run.start : run.stop] != after[run.start : run.stop]
    )
    new = [
        each for run in new_runs for each in _instructions(run, prg) if not before[each[0]] & CODE
    ]
    if odd := {opcode for _, opcode in new if opcode.is_odd}:
        odd -= {each for run in code_runs(before, rom) for _, each in _instructions(run, prg)}
    if len(odd) > _MOST_NEW_TRICKS or any(each.mnemonic not in _TRICKS for each in odd):
        return True
    return any(before[at] & DATA for at, _ in new) and 0 in before[: len(prg)]
