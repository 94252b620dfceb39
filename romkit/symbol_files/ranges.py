"""The names that stand for several bytes in a row."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from romkit.symbol_files.places import Named, Place, byte_id, byte_ids, settled


class _Range(NamedTuple):
    start: int
    stop: int
    name: str


class Ranges:
    def __init__(self, scope: Named, sizes: Mapping[str, int]) -> None:
        self._rom = scope.rom
        self.sizes = {
            name: size for name, size in sizes.items() if size > 1 and name in scope.symbols
        }
        ranges = []
        for name, size in self.sizes.items():
            start = byte_id(settled(scope.locate(name), scope.rom), scope.rom)
            ranges.append(_Range(start, start + size, name))
        self._ranges = sorted(ranges, key=lambda each: (each.start, -each.stop))
        self._starts = [each.start for each in self._ranges]
        self._furthest_stops = list(accumulate((each.stop for each in self._ranges), max))

    def holding(self, place: Place) -> tuple[str, int] | None:
        """The innermost range that has this byte, and how far into it that lies."""
        for byte in byte_ids(place, self._rom):
            index = bisect_right(self._starts, byte) - 1
            while index >= 0 and self._furthest_stops[index] > byte:
                start, stop, name = self._ranges[index]
                if stop > byte:
                    return name, byte - start
                index -= 1
        return None

    def reach_from(self, place: Place, most: int) -> int:
        """How many bytes, counting back from one that is in no range, are in none."""
        for byte in byte_ids(place, self._rom):
            if index := bisect_right(self._starts, byte):
                most = min(most, byte - self._furthest_stops[index - 1] + 1)
        return most
