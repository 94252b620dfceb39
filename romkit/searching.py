"""Finding bytes and text in a ROM."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from romkit.errors import Error
from romkit.text_tables import TextTable

LONGEST_QUERY = 256  # characters
_FEWEST_LETTERS = 3
_HIRAGANA = (
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをん"
)
_KATAKANA = "".join(chr(ord(each) + 0x60) for each in _HIRAGANA)
_ALPHABETS = ascii_uppercase, ascii_lowercase, _HIRAGANA, _KATAKANA


class Match(NamedTuple):
    offset: int
    size: int
    table: TextTable | None = None  # that a relative search has found the letters in


def _starts(pattern: bytes, data: bytes) -> Iterator[int]:
    """Matches may overlap."""
    search, at = re.compile(pattern, re.DOTALL).search, 0
    while found := search(data, at):
        yield found.start()
        at = found.start() + 1


def _require_query(query: str) -> None:
    if not isinstance(query, str) or not 0 < len(query) <= LONGEST_QUERY:
        raise Error(f"search for text of 1 to {LONGEST_QUERY} characters")


def find_bytes(data: bytes, query: str) -> Iterator[Match]:
    """Of hex such as "A9 ?? 8D", where ?? is any byte."""
    _require_query(query)
    words = re.sub(r"(?i)\$|0x|,", " ", query).split()
    if not words or not all(re.fullmatch(r"(?i)([0-9a-f]{2}|\?\?)+", word) for word in words):
        raise Error("write bytes in hex, with two digits each and ?? for any, as in A9 ?? 8D")
    pairs = re.findall("..", "".join(words))
    pattern = b"".join(b"." if pair == "??" else re.escape(bytes.fromhex(pair)) for pair in pairs)
    return (Match(start, len(pairs)) for start in _starts(pattern, data))


def find_text(data: bytes, query: str, table: TextTable) -> Iterator[Match]:
    """In any letter case, and however the table's entries are put together to spell it."""
    _require_query(query)
    text, entries = query.lower(), [(code, words.lower()) for code, words in table.items()]
    # The entries that can come at each place in the text. The last may run on beyond its end.
    fitting = [
        [
            (code, len(words))
            for code, words in entries
            if text[at:].startswith(words[: len(text) - at])
        ]
        for at in range(len(text))
    ]
    # And the first may have begun before it.
    firsts = fitting[0] + [
        (code, len(words) - cut)
        for code, words in entries
        for cut in range(1, len(words))
        if text.startswith(words[cut : cut + len(text)])
    ]
    reached = {size for _, size in firsts} | {0}
    for at in range(len(text)):
        reached |= {at + size for _, size in fitting[at] if at in reached}
    if max(reached) < len(text):
        raise Error(f"the table of characters has no {query[max(reached)]!r}")

    def end_from(start: int) -> int | None:
        ahead = [(start + len(code), size) for code, size in firsts if data.startswith(code, start)]
        for at, done in ahead:
            if done >= len(text):
                return at
            more = (
                (at + len(code), done + size)
                for code, size in fitting[done]
                if data.startswith(code, at)
            )
            ahead += [each for each in more if each not in ahead]
        return None

    starts = _starts(b"|".join(re.escape(code) for code, _ in firsts), data)
    return (Match(start, end - start) for start in starts if (end := end_from(start)))


def find_relative(data: bytes, query: str) -> Iterator[Match]:
    """With no table: bytes that differ as the letters do. Any other character is any byte.

    Capitals, small letters and the two kinds of kana are alphabets apart, so only the commonest
    of them counts.
    """
    _require_query(query)
    alphabet = max(_ALPHABETS, key=lambda each: sum(map(query.count, each)))
    places = [alphabet.find(character) for character in query]
    if len(letters := {*places} - {-1}) < _FEWEST_LETTERS:
        raise Error(f"a relative search needs {_FEWEST_LETTERS} or more different letters")
    matches = []
    for first in range(-min(letters), 0x100 - max(letters)):
        pattern = b"".join(b"." if at < 0 else re.escape(bytes([first + at])) for at in places)
        table = {
            bytes([code]): letter
            for code, letter in enumerate(alphabet, first)
            if 0 <= code <= 0xFF
        }
        matches += [Match(start, len(query), table) for start in _starts(pattern, data)]
    return iter(sorted(matches, key=lambda each: each.offset))
