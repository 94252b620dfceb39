"""Cuts a cartridge into banks, and puts each at the address where it runs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from romkit.code_log import address_in
from romkit.disassembler.image import MEMORY_SIZE, Bank, Entry, Image
from romkit.disassembler.knowledge import Knowledge
from romkit.disassembler.log import Log
from romkit.ines import Rom
from romkit.log_marks import DATA, SAMPLE
from romkit.symbol_files import Comment, Label
from romkit.symbol_files.banks import (
    ROM_START,
    SLOT_SIZE,
    address_of,
    bank_size,
    fixed_from,
    offset_of,
)
from romkit.symbol_files.placing import addresses_of

_WINDOW = MEMORY_SIZE - ROM_START
_SAMPLES_FROM = 0xC000


class _Record(NamedTuple):
    """What the log says of a bank. Each address is that of the bank's first byte."""

    ran: list[tuple[int, int]]  # each instruction's offset, with an address
    used: Counter[int]  # how many of its bytes were met at each
    is_vague: bool  # it was also somewhere that the log does not tell


def cartridge_image(
    rom: Rom, log: Log, labels: Sequence[Label], entries: Sequence[Entry], known: Knowledge
) -> Image:
    total, size = len(rom.prg), bank_size(rom)
    windows = range(rom.board.rom_from, fixed_from(rom), size)
    usual = [_usual_bank(number, rom) for number in range(-(-total // size))]
    records = [_record_of(bank, log, {bank.address, *windows}) for bank in usual]
    if total < _WINDOW or (total == _WINDOW and all(map(_kept_its_place, usual, records))):
        return _in_one_piece(rom, log)
    signs = [_tally(each, windows) for each in _signs(rom, log, labels, entries, known)]
    hints = _tally((*labels, *known.comments), windows)
    banks, seen_at = [], []
    for bank, record in zip(usual, records, strict=True):
        ran_at = Counter(address for _, address in record.ran)
        votes = [ran_at, record.used, *(each.get(bank.number) for each in signs)]
        best = next(filter(None, votes), Counter())
        seen_at.append({*record.used, *(address for address, _ in best.most_common(1))})
        if (best := best or hints.get(bank.number, best)) and not _stays_put(bank, rom):
            bank = bank._replace(address=best.most_common(1)[0][0])
        banks.append(bank)
    banks = _with_fixed_banks_settled(banks, usual, seen_at, rom)
    parts, guests = dict[int, Bank](), list[Bank]()
    for bank, at_first, record in zip(banks, usual, records, strict=True):
        parts |= _parts(bank, record.ran, log, _stays_put(at_first, rom))
        anywhere = [bank.address, *(windows if rom.board.is_movable else ())]
        visited = {*record.used, *(anywhere if record.is_vague else ())}
        guests += [bank._replace(address=address) for address in visited]
    return Image(rom.prg, banks, parts=parts, guests=guests)


def _in_one_piece(rom: Rom, log: Log) -> Image:
    total = len(rom.prg)
    mirrored = _WINDOW % total == 0
    reset = int.from_bytes(rom.prg[-4:-2], "little")
    address = reset - reset % total if mirrored and reset >= ROM_START else MEMORY_SIZE - total
    bank = Bank(0, 0, total, address, fixed=True)
    copies = set(range(ROM_START, MEMORY_SIZE, total)) if mirrored and total >= SLOT_SIZE else set()
    parts = _parts(bank, _record_of(bank, log, copies).ran, log, stays_put=True)
    return Image(rom.prg, [bank], mirrored=mirrored, parts=parts)


def _usual_bank(number: int, rom: Rom) -> Bank:
    offset = number * bank_size(rom)
    address, size = address_of(offset, rom), min(bank_size(rom), len(rom.prg) - offset)
    return Bank(number, offset, size, address, fixed=offset_of(address, rom) == offset)


def _stays_put(usual: Bank, rom: Rom) -> bool:
    """Its board holds it there, or it has the vectors that start the game."""
    return usual.fixed and (usual.address >= fixed_from(rom) or usual.end == MEMORY_SIZE)


def _kept_its_place(usual: Bank, record: _Record) -> bool:
    return record.used.keys() <= {usual.address}


def _record_of(bank: Bank, log: Log, possible: set[int]) -> _Record:
    """FCEUX merges the bits of a byte's addresses, which can make one that is not `possible`."""
    ran, also_read = list[tuple[int, int]](), list[tuple[int, int]]()
    used, is_vague = Counter[int](), False
    for offset, marks in enumerate(log.marks[bank.offset : bank.stop], bank.offset):
        if not marks:
            continue
        address = address_in(marks, offset) or 0
        start = address - (offset - bank.offset)
        # FCEUX gives a sample no address, which reads as $8000.
        if start not in possible or (marks & SAMPLE and address < _SAMPLES_FROM):
            is_vague = True
            continue
        used[start] += 1
        if offset in log.instructions:
            (also_read if marks & DATA else ran).append((offset, start))
    return _Record(ran or also_read, used, is_vague)


def _signs(
    rom: Rom, log: Log, labels: Sequence[Label], entries: Sequence[Entry], known: Knowledge
) -> list[list[Label]]:
    """Places that tell where a bank runs if the log does not, the weightiest kind first."""
    size = bank_size(rom)
    asked = [Label("", at, bank * size + at % size) for bank, at in entries if bank is not None]
    jumped_to = addresses_of(log.entries, rom) if log.entries else {}
    return [
        asked,
        [label for label in labels if label in known.given],
        [label for label in labels if label not in known.guessed],
        [Label("", at.value, offset) for offset, at in jumped_to.items() if not at.is_guess],
    ]


def _tally(places: Iterable[Label | Comment], windows: range) -> dict[int, Counter[int]]:
    """For each bank's number, how many of the places put it at each address."""
    votes: dict[int, Counter[int]] = {}
    for place in places:
        if place.offset is not None:
            number, inside = divmod(place.offset, windows.step)
            if place.address - inside in windows:
                votes.setdefault(number, Counter())[place.address - inside] += 1
    return votes


def _with_fixed_banks_settled(
    banks: list[Bank], usual: list[Bank], seen_at: list[set[int]], rom: Rom
) -> list[Bank]:
    """Some boards let the game choose where a bank is fixed, or whether any is."""
    banks = list(banks)
    for number, bank in enumerate(banks):
        if not bank.fixed or bank.address >= fixed_from(rom):
            continue
        if any(bank.address in seen for other, seen in enumerate(seen_at) if other != number):
            banks[number] = bank._replace(fixed=False)
        elif bank.address != usual[number].address:
            # The banks that nothing has placed cannot be where it is, so they get where it was.
            for other in banks:
                if not other.fixed and other.address == bank.address:
                    banks[other.number] = other._replace(address=usual[number].address)
    return banks


def _parts(bank: Bank, ran: list[tuple[int, int]], log: Log, stays_put: bool) -> dict[int, Bank]:
    """The offsets from which the bank is at another address than before, with it there."""
    parts: dict[int, Bank] = {}
    for address, group in groupby(ran, key=lambda each: each[1]):
        offsets = [offset for offset, _ in group]
        parts[offsets[0] if parts or stays_put else bank.offset] = bank._replace(address=address)
        # What did not run goes with the code before it, unless the bank has a better place.
        stop = offsets[-1] + log.instructions[offsets[-1]].size
        if stays_put and address != bank.address and stop < bank.stop:
            parts[stop] = bank
    return parts
