"""Taking a patch apart, from first byte to last."""

from romkit.errors import Error
from romkit.ines import MAX_FILE_SIZE


class Reader:
    def __init__(self, data: bytes, at: int) -> None:
        self._data, self.at = data, at

    @property
    def left(self) -> int:
        return len(self._data) - self.at

    def take(self, count: int) -> bytes:
        if count > self.left:
            raise Error(f"it is cut short at byte {len(self._data):,}")
        self.at += count
        return self._data[self.at - count : self.at]


def require_room(size: int) -> None:
    if size > MAX_FILE_SIZE:
        raise Error(f"it asks for {size:,} bytes, and the limit is {MAX_FILE_SIZE:,}")
