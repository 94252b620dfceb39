"""What one of Mesen's or FCEUX's files has that another lacks."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from romkit.files import FileKind
from romkit.outputs import Outputs
from romkit.symbol_files import fceux, mesen
from romkit.symbol_files.comments import lines_of, tidied


class Contents:
    """Without the places, since a rebuild moves those."""

    def __init__(self, path: Path, text: str) -> None:
        self.unread: dict[int, str] = {}
        read_rows = mesen.rows if path.suffix == ".mlb" else fceux.rows
        rows = read_rows(text, self.unread)
        self.sizes = {row.name: row.size for row in sorted(rows, key=lambda row: row.size)}
        self.comment_lines = Counter(line for row in rows for line in lines_of(row.comment))

    def names_beyond(self, other: "Contents", names: Iterable[str]) -> list[str]:
        """Those of these that the other lacks, or has with another size."""
        return [
            name
            for name in names
            if name in self.sizes and self.sizes[name] != other.sizes.get(name)
        ]

    def comments_beyond(self, other: "Contents", comments: Iterable[str]) -> list[str]:
        """Those of these that the other lacks."""
        more = self.comment_lines - other.comment_lines
        return [text for text in comments if any(map(more.get, lines_of(tidied(text))))]


def write_keeping_comments(outputs: Outputs, texts: Mapping[Path, str]) -> None:
    """A file is first copied aside if it has a comment that the new ones of its kind lack."""
    for path, text in texts.items():
        # A rebuild can move a comment to another bank's file.
        of_its_kind = "".join(texts[each] for each in texts if each.suffix == path.suffix)
        outputs.claim(path, FileKind.SYMBOLS)
        outputs.keep_old(path, partial(_loses_text, path, of_its_kind))
        outputs.write(path, text)


def _loses_text(path: Path, new: str, old: bytes) -> bool:
    text = old.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    held = Contents(path, text)
    if held.unread:  # such a line is not ours, and may hold anything
        return True
    return bool(held.comment_lines and held.comment_lines - Contents(path, new).comment_lines)
