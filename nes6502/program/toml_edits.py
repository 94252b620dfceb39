"""Changes to one table of a person's TOML file, which leave the rest of its text as it is."""

import re
from collections.abc import Iterator, Mapping

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AbstractTable, Comment, Item, Key, SingleKey, Table, Trivia, Whitespace

_BOM = "\ufeff"
_BARE_NEWLINE = re.compile(r"(?<!\r)\n")


def edited(text: str, table: str, values: Mapping[str, str], removed: Mapping[str, str]) -> str:
    """`values` has the text of each new or changed value. `removed` has each key's heir, or ""."""
    result = text.removeprefix(_BOM)
    for old, new in removed.items():
        result = _replaced(result, table, old, new, values.get(new))
    document = tomlkit.parse(result)
    present = document.get(_heading(document, table), ())
    for key in [key for key in values if key in present and key not in removed.values()]:
        document = tomlkit.parse(result := _replaced(result, table, key, key, values[key]))
    for key, value in values.items():
        entries = document.setdefault(_heading(document, table), tomlkit.table())
        if key not in entries:
            entries[key] = tomlkit.value(value)
    return _saved_like(text, document.as_string())


def with_format(text: str, version: int) -> str:
    document = tomlkit.parse(text.removeprefix(_BOM))
    document["format"] = version
    return _saved_like(text, document.as_string())


def quoted(text: str) -> str:
    """As a TOML string, in as many lines as it has."""
    escaped = "".join(map(_escaped, text))
    return f'"""\n{escaped}"""' if "\n" in text else f'"{escaped}"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    if character.isprintable() or character == "\n":
        return character
    return f"\\u{ord(character):04X}" if character <= "\uffff" else f"\\U{ord(character):08X}"


def _saved_like(original: str, text: str) -> str:
    text = _BOM * original.startswith(_BOM) + text
    has_only_crlf = "\r\n" in original and not _BARE_NEWLINE.search(original)
    return _BARE_NEWLINE.sub("\r\n", text) if has_only_crlf else text


def _heading(document: Container, table: str) -> str:
    return next((key for key in document if key.lower() == table), table)


def _replaced(text: str, table: str, old: str, new: str, value: str | None) -> str:
    """tomlkit's own methods would drop the entry's comments, and move it to the end."""
    document, orphans = tomlkit.parse(text), ""
    for heading, part in document.body:  # a table may be written in several parts
        if heading != _heading(document, table) or not isinstance(part, AbstractTable):
            continue
        body = part.value.body
        for at, (key, item) in enumerate(list(body)):
            if key is None or key != old:
                continue
            if new and not isinstance(item, Table):
                body[at] = key if new == old else _key_like(key, new), _item_like(item, value)
                continue
            part.pop(old, None)
            comments = "".join(_comments(item))
            if isinstance(item, Table):  # of several lines, so it has no one place
                orphans += comments
            elif comments:
                body[at] = None, Comment(Trivia(comment=comments, trail=""))
    return orphans + document.as_string()


def _key_like(old: Key, name: str) -> Key:
    blanks = old.as_string().removeprefix(old.as_string().rstrip())
    return SingleKey(name, sep=old.sep, original=name + blanks)


def _item_like(old: Item, value: str | None) -> Item:
    """A value that is the same stays as it was spelled."""
    if value is None or (item := tomlkit.value(value)).unwrap() == old.unwrap():
        return old
    for part in ("indent", "comment_ws", "comment", "trail"):
        setattr(item.trivia, part, getattr(old.trivia, part))
    return item


def _comments(item: Item) -> Iterator[str]:
    """Each as a line of its own."""
    if not isinstance(item, Whitespace) and item.trivia.comment:
        yield item.trivia.indent + item.trivia.comment + (item.trivia.trail or "\n")
    for _, inner in item.value.body if isinstance(item, Table) else ():
        yield from _comments(inner)
