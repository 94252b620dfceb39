"""The comment on each byte: a person's own, or else the one from a symbol file."""

from collections.abc import Iterable, Iterator, Mapping

from romkit.files import legible
from romkit.symbol_files.anchors import anchored_at
from romkit.symbol_files.comments import joined
from romkit.symbol_files.model import Comment
from romkit.symbol_files.places import Named, Place, byte_id, byte_ids


class Comments:
    def __init__(self, scope: Named, imported: Iterable[Comment], own: Mapping[str, str]) -> None:
        """`own` has the text for each anchor. An empty one hides what was imported."""
        self._rom = scope.rom
        self._by_byte = self._gathered(imported)
        places = ((text, anchored_at(anchor, scope)) for anchor, text in own.items())
        placed = (Comment(text, *place) for text, place in places if place)
        for byte, comment in self._gathered(placed).items():
            self._by_byte[byte] = self._by_byte.get(byte, comment)._replace(text=comment.text)

    def _gathered(self, comments: Iterable[Comment]) -> dict[int, Comment]:
        """Mirrors, or a rebuild, can bring several to one byte."""
        by_byte: dict[int, Comment] = {}
        for comment in comments:
            byte = byte_id((comment.address, comment.offset), self._rom)
            if earlier := by_byte.get(byte):
                comment = earlier._replace(text=joined((earlier.text, comment.text)))
            by_byte[byte] = comment
        return by_byte

    def __iter__(self) -> Iterator[Comment]:
        return (comment for comment in self._by_byte.values() if comment.text)

    def at(self, place: Place) -> str:
        if self._by_byte:
            for byte in byte_ids(place, self._rom):
                if comment := self._by_byte.get(byte):
                    return comment.text if comment.text.isascii() else legible(comment.text)
        return ""
