"""Names and comments for the places in a program, and for the ports and RAM that it uses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from romkit.assembler.assembly import DIALECT_MARK
from romkit.assembler.syntax import KEYWORDS
from romkit.disassembler.image import Image
from romkit.disassembler.knowledge import Knowledge, Scope
from romkit.disassembler.references import Use
from romkit.disassembler.tracing import Trace
from romkit.ports import PORT_NAMES
from romkit.symbol_files import Comment, Label
from romkit.symbol_files.anchors import past_label
from romkit.symbol_files.banks import if_in_rom
from romkit.symbol_files.comments import joined
from romkit.symbol_files.places import Place
from romkit.symbol_files.ranges import Ranges

_LONGEST = 80  # asm6f cuts a word off at 128 characters
_RESERVED = {*KEYWORDS, "a", "x", "y", DIALECT_MARK.lower()}
_PREFIXES = {Use.DATA: "data", Use.JUMP: "loc", Use.CALL: "sub"}


class Names:
    """Every name is legal and is given once. Those from files have first choice.

    `places` and `comments` go by offset, and `outside` and `outside_comments` by address. Where a
    place has several names, operands use the first.
    """

    def __init__(self, image: Image, labels: Sequence[Label], known: Knowledge) -> None:
        self._image = image
        self._taken: Counter[str] = Counter()
        self.places: dict[int, list[str]] = {}
        self.outside: dict[int, list[str]] = {}
        self._starts: dict[str, Place] = {}
        self.sizes: dict[str, int] = {}
        self._add_labels(labels, known)
        self._ranges = Ranges(Scope(self._starts), self.sizes)
        self.comments: dict[int, str] = {}
        self.outside_comments: dict[int, str] = {}
        for comment in known.comments:
            offset = self._offset_of(comment)
            texts = self.outside_comments if offset is None else self.comments
            key = comment.address if offset is None else offset
            texts[key] = joined((texts[key], comment.text)) if key in texts else comment.text

    def may_be_code(self) -> list[int]:
        """The named places that are in no range."""
        return [offset for offset in sorted(self.places) if not self._in_range(offset)]

    def spans(self) -> Iterator[range]:
        """The bytes of the program that have a name or a comment."""
        for offset, names in self.places.items():
            yield range(offset, offset + max(self.sizes.get(name, 1) for name in names))
        yield from (range(offset, offset + 1) for offset in self.comments)

    def make_up(self, trace: Trace) -> None:
        """For the places that the code uses, and that have no name yet."""
        for offset, use in trace.uses.items():
            if offset not in self.places and not (use is Use.DATA and self._in_range(offset)):
                bank = self._image.bank_at(offset)
                mark = "" if self._image.is_alone(offset) else f"_b{bank.number}"
                plain = f"{_PREFIXES[use]}_{bank.address_of(offset):04X}"
                self.places[offset] = [self._unique(trace.vector_names.get(offset, plain) + mark)]

    def inside(self, offset: int, address: int) -> str:
        """A place in the program, as `address` reaches it: perhaps through a mirror."""
        name = self.places[offset][0] if offset in self.places else self._in_range(offset)
        shift = address - self._image.address_of(offset)
        return name + (f"{'+-'[shift < 0]}${abs(shift):X}" if shift else "")

    def elsewhere(self, address: int) -> str | None:
        """The name of a port or of RAM. Asking for it may add it to `outside`."""
        if address not in self.outside:
            if holder := self._ranges.holding((address, None)):
                return past_label(*holder)
            if not (name := self._image.calls.get(address) or _standard_name(address)):
                return None
            self.outside[address] = [self._unique(name)]
        return self.outside[address][0]

    def _add_labels(self, labels: Sequence[Label], known: Knowledge) -> None:
        """A place's further names are kept only if they are ranges, or a person's own."""
        spellings: dict[tuple[str, int | None, int], str] = {}
        for label in labels:
            offset, size = self._offset_of(label), known.sizes.get(label, 1)
            if offset is not None and not self._image.holds(offset):
                continue
            names, key = (self.outside, label.address) if offset is None else (self.places, offset)
            if key in names and size == 1 and label not in known.given:
                continue
            if not (name := spellings.get((label.name, offset, key))):
                name = spellings[label.name, offset, key] = self._unique(label.name)
                names.setdefault(key, []).append(name)
            if size > 1:
                self.sizes.setdefault(name, size)
                self._starts[name] = label.address, offset

    def _offset_of(self, note: Label | Comment) -> int | None:
        if (offset := if_in_rom(note.offset)) is not None:
            return offset
        # A zero-page operand names a constant: a label further down might not get that mode.
        return None if note.address < 0x100 else self._image.locate(note.address)

    def _in_range(self, offset: int) -> str:
        """Such as "Table+3", or nothing."""
        if holder := self._ranges.holding((self._image.address_of(offset), offset)):
            start = self._starts[holder[0]][1]
            if start is not None and self._image.is_unbroken(start, holder[1] + 1):
                return past_label(*holder)
        return ""

    def _unique(self, wanted: str) -> str:
        stem = re.sub(r"\W", "_", wanted, flags=re.ASCII)[:_LONGEST]
        if not stem or stem[0].isdigit() or stem.lower() in _RESERVED:
            stem = f"_{stem}"
        name = stem
        while name in self._taken:
            self._taken[stem] += 1
            name = f"{stem}_{self._taken[stem]}"
        self._taken[name] = 1
        return name


def _standard_name(address: int) -> str | None:
    if address < 0x100:
        return f"zp_{address:02X}"
    if address < 0x800:
        return f"ram_{address:04X}"
    if 0x6000 <= address < 0x8000:
        return f"wram_{address:04X}"
    return PORT_NAMES.get(address)
