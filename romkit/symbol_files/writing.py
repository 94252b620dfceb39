"""A program's labels, ranges and comments, as the files that Mesen and FCEUX look for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from romkit import ines
from romkit.assembler.result import Assembly
from romkit.symbol_files import fceux, mesen
from romkit.symbol_files.banks import is_out_of_reach, runs_in_place
from romkit.symbol_files.comments import one_for_each_place, tidied
from romkit.symbol_files.model import Comment, Entry, Label, place_at


def labels_of(assembly: Assembly, rom: ines.Rom) -> Iterator[Label]:
    """The labels of a cartridge's source that the CPU can reach, so none of its tiles'."""
    listed = assembly.labels - assembly.unlisted
    return (label for label in places_of(assembly, rom) if label.name in listed)


def places_of(assembly: Assembly, rom: ines.Rom) -> Iterator[Label]:
    """Each symbol that could be an address in the CPU's reach, label or not."""
    start, offsets = rom.prg_start, assembly.offsets | assembly._alias_offsets
    for name, address in assembly.symbols.items():
        offset = offsets.get(name, -1) - start
        if 0 <= address <= 0xFFFF and not is_out_of_reach(address, offset, rom):
            # Code that is copied to RAM is named where it runs.
            yield Label(name, address, offset if runs_in_place(address, offset, rom) else None)


def symbol_files(
    rom_path: Path,
    rom: ines.Rom,
    labels: Iterable[Label],
    sizes: Mapping[str, int] | None = None,
    comments: Iterable[Comment] = (),
) -> dict[Path, str]:
    """The text of each file, under the name by which its emulator finds it beside the ROM."""
    places = defaultdict[tuple[bool, int], list[Entry]](list)
    if rom.disk:  # neither format tells apart the files that share an address
        labels = [label._replace(offset=None) for label in labels]
        comments = [comment._replace(offset=None) for comment in comments]
    for label in labels:
        size = min((sizes or {}).get(label.name, 1), 0x10000 - label.address)
        places[place_at(label.address, label.offset)].append(Entry(label, size))
    tidy = (comment._replace(text=tidied(comment.text)) for comment in comments)
    notes = {each.place: each for each in one_for_each_place(each for each in tidy if each.text)}
    for place, comment in notes.items():
        places.setdefault(place, [Entry(Label("", comment.address, comment.offset))])
    best_first, best_last = [], []
    for place, entries in sorted(places.items(), key=lambda pair: pair[1][0].label.address):
        # Of several names for one place, FCEUX shows the first and Mesen the last.
        for_fceux, for_mesen = (sorted(entries, key=_merit, reverse=way) for way in (True, False))
        if note := notes.get(place):
            for_fceux[0], for_mesen[-1] = (
                _with(each, note) for each in (for_fceux[0], for_mesen[-1])
            )
        best_first.append(for_fceux)
        best_last.append(for_mesen)
    return mesen.write(rom_path, rom, best_last) | fceux.write(rom_path, rom, best_first)


def _merit(entry: Entry) -> tuple[int, bool]:
    """The longest range is best, and then a global name."""
    return entry.size, "@" not in entry.label.name


def _with(entry: Entry, comment: Comment) -> Entry:
    return Entry(entry.label, max(entry.size, comment.size), comment.text)
