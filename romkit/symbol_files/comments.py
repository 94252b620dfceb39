"""Comments as symbol files can hold them, and making one of the several that a place may have."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from romkit.symbol_files.banks import SLOT_SIZE
from romkit.symbol_files.model import Comment, Label

# Neither format has escapes. This character has no width, so it can stand in for them.
JOINER = "\u2060"


def tidied(text: str) -> str:
    """Without what the emulators would trim, or take for the end of a line or of the file."""
    text = text.replace(JOINER, "").replace("\0", " ").replace("\x1a", " ")
    return "\n".join(map(str.rstrip, re.split(r"\r\n?|\n", text))).strip()


def lines_of(text: str) -> list[str]:
    """Those that say something. FCEUX drops the others."""
    return [line for line in map(str.strip, text.split("\n")) if line]


def joined(texts: Iterable[str]) -> str:
    """One below another, without any that only repeats lines of the rest."""
    kept, seen = list[str](), set[str]()
    for text in texts:
        lines = set(lines_of(text))
        if lines >= seen:
            kept = [text]
        elif not lines <= seen:
            kept.append(text)
        seen |= lines
    return "\n".join(kept)


def one_for_each_place(comments: Iterable[Comment]) -> list[Comment]:
    places = defaultdict(list)
    for comment in comments:
        places[comment.place].append(comment)
    return [
        first._replace(
            text=joined(each.text for each in (first, *more)),
            size=max(each.size for each in (first, *more)),
        )
        if more
        else first
        for first, *more in places.values()
    ]


def in_their_halves(
    from_fceux: Iterable[Comment], from_mesen: Sequence[Comment], labels: Iterable[Label]
) -> Iterator[Comment]:
    """An .nl file does not say which 8 KiB a comment is in. Its label or its copy may."""
    copies = {(each.offset, line) for each in from_mesen for line in lines_of(each.text)}
    labelled = {(label.address, label.offset) for label in labels}
    for comment in from_fceux:
        if comment.offset is not None:
            signs = {
                half: (
                    (half, lines_of(comment.text)[0]) in copies,
                    (comment.address, half) in labelled,
                )
                for half in (comment.offset, comment.offset ^ SLOT_SIZE)
            }
            comment = comment._replace(offset=max(signs, key=signs.__getitem__))
        yield comment
