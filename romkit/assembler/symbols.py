"""The names that one pass defines, and the rules for which of them a line can see."""

from enum import Enum
from typing import NamedTuple

from romkit.assembler.sources import Line
from romkit.assembler.syntax import WORD, Fault

MAX_EXPANDED_LINE = 1 << 16
MAX_EQUATE_DEPTH = 64

GLOBAL = 0
LOCAL_MARKS = "@."
NAMELESS_MARKS = "+-"

# A global's name; or a scope and a name; or, for a nameless label, also which of them it is.
Key = str | tuple[int, str] | tuple[int, str, int]


class Kind(Enum):
    LABEL = "label"
    VARIABLE = "variable"
    EQUATE = "equ"
    MACRO = "macro"


class Definition(NamedTuple):
    kind: Kind
    line: Line | None  # None for what was defined before the first line
    public_name: str  # empty for what has no name outside the source
    unlisted: bool


class Unresolved(Exception):
    """A name has no value. That is an error only if the last pass still finds it so."""

    def __init__(self, name: str, key: Key | None = None) -> None:
        self.name = name
        self.key = key  # None if nothing of that name is in sight


class Symbols:
    """A forward reference reads `previous`, the values that the last pass ended with."""

    def __init__(self, last: "Symbols | None") -> None:
        self.values: dict[Key, int | None] = {}
        self.definitions: dict[Key, Definition] = {}
        self.previous: dict[Key, int | None] = last.values if last else {}
        self.equates: dict[Key, str] = {}
        self.equate_names: set[str] = set()
        self.guards: set[str] = last.guards if last else set()
        self.unlisted = False
        self._scope = self._last_scope = 1
        self._owner = ""
        # The scopes around the macro or rept being expanded, innermost first,
        # each with whether it was a rept that was entered from it.
        self._enclosing: list[tuple[int, bool]] = []
        self._nameless_counts: dict[tuple[int, str], int] = {}

    def enter(self, is_rept: bool) -> None:
        self._enclosing.insert(0, (self._scope, is_rept))
        self._scope = self._last_scope = self._last_scope + 1

    def leave(self) -> None:
        self._scope = self._enclosing.pop(0)[0]

    def begin_scope(self, owner: str) -> None:
        """Put the local labels so far out of sight, as any global definition does."""
        if not self._enclosing:
            self._scope = self._last_scope = self._last_scope + 1
            self._owner = owner

    def key_for(self, name: str, kind: Kind) -> Key:
        """Where a definition of `name` on this line belongs."""
        if name[0] in NAMELESS_MARKS:
            series = (self._scope if self._enclosing else GLOBAL, name)
            index = self._nameless_counts.get(series, 0)
            self._nameless_counts[series] = index + 1
            return (*series, index)
        if kind is Kind.MACRO or not (self._enclosing or name[0] in LOCAL_MARKS):
            self.begin_scope(name)
            return name
        local = (self._scope, name)
        if kind is Kind.VARIABLE and local not in self.values:
            for key in (name, *self._around_repts(name)):
                if key in self.definitions and self.definitions[key].kind is Kind.VARIABLE:
                    return key
        return local

    def define(self, key: Key, kind: Kind, value: int | None, line: Line | None) -> None:
        if isinstance(key, str):
            public_name = key
        else:
            public_name = "" if self._enclosing or len(key) == 3 else self._owner + key[1]
        self.values[key] = value
        if key not in self.definitions:
            self.definitions[key] = Definition(kind, line, public_name, self.unlisted)

    def set_equate(self, key: Key, name: str, text: str) -> None:
        self.equates[key] = text
        self.equate_names.add(name)

    def set_argument(self, name: str, text: str) -> None:
        self.set_equate((self._scope, name), name, text)

    def is_defined(self, name: str) -> bool:
        """As in asm6, a definition further down counts, unless `ifndef name` guards it."""
        keys = ((self._scope, name), name, *self._around_repts(name))
        ahead = () if name in self.guards else self.previous
        return any(key in self.values or key in self.equates or key in ahead for key in keys)

    def lookup(self, name: str) -> int:
        if not self._enclosing:  # the usual case: a global, with nothing to hide it
            value = (self.values if name in self.values else self.previous).get(name)
            if value is not None:
                return value
        for key in self._candidates(name):
            table = self.values if key in self.values else self.previous
            if key in table:
                if (value := table[key]) is None:
                    raise Unresolved(name, key)
                return value
        if name[0] in NAMELESS_MARKS and name.strip(NAMELESS_MARKS):  # a sign after all
            return self.lookup(name[1:]) * (-1 if name[0] == "-" else 1)
        raise Unresolved(name)

    def _candidates(self, name: str) -> list[Key]:
        if name[0] in NAMELESS_MARKS:
            back, counts = name[0] == "-", self._nameless_counts
            if not self._enclosing:
                return [(GLOBAL, name, counts.get((GLOBAL, name), 0) - back)]
            return [
                (scope, name, counts.get((scope, name), 0) - back)
                for scope in (self._scope, GLOBAL, *(scope for scope, _ in self._enclosing))
            ]
        if not self._enclosing:
            return [(self._scope, name), name]
        return [(self._scope, name), name, *((scope, name) for scope, _ in self._enclosing)]

    def _around_repts(self, name: str) -> list[Key]:
        keys: list[Key] = []
        for scope, is_rept in self._enclosing:
            if not is_rept:
                break
            keys.append((scope, name))
        return keys

    def expand(self, code: str, active: tuple[str, ...] = ()) -> str:
        """`code` with every equate and macro argument replaced by its text."""
        if len(active) > MAX_EQUATE_DEPTH:
            raise Fault(f"equates can nest at most {MAX_EQUATE_DEPTH} deep")
        pieces: list[str] = []
        done = growth = 0
        for match in WORD.finditer(code):
            word = match[1]
            if word in self.equate_names and word not in active:
                text = self.equates.get((self._scope, word)) or self.equates.get(word)
                if text:
                    pieces += code[done : match.start()], self.expand(text, (*active, word))
                    done = match.end()
                    growth += len(pieces[-1])
                    if growth > MAX_EXPANDED_LINE:
                        raise Fault(f"this line expands past {MAX_EXPANDED_LINE:,} characters")
        return "".join(pieces) + code[done:]
