"""Checks parsed TOML and JSON against a schema. msgspec does that; this words what it finds."""

import re
import reprlib
import tomllib
import types
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from romkit.errors import Error
from romkit.files import legible, read_text
from romkit.suggest import did_you_mean

Schema = TypeVar("Schema")

_DOLLAR_HEX = re.compile(r"^[\w \t.]+=[ \t]*\$", re.MULTILINE)
_NOUNS: dict[Any, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
}


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of what people write in TOML. Its keys can be in any letter case."""


def read_toml(path: Path, newest_format: int) -> dict[str, Any]:
    text = legible(read_text(path))
    try:
        table = tomllib.loads(text)
        _refuse_long_numbers(table)
    except (ValueError, RecursionError) as error:
        cause = "it nests too deeply" if isinstance(error, RecursionError) else error
        hint = "; TOML writes hex as 0x30, not $30" * bool(_DOLLAR_HEX.search(text))
        raise Error(f"{path} is not valid TOML: {cause}{hint}") from None
    version = table.pop("format", 1)
    if type(version) is not int or version < 1:
        raise Error(f"{path}: format must be a number from 1 up, with no quotes, not {version!r}")
    if version > newest_format:
        raise Error(
            f"{path} has format {version!r}; this version reads up to {newest_format},"
            " so upgrade nes6502"
        )
    return table


def _refuse_long_numbers(value: Any) -> None:
    """TOML's have 64 bits, but tomllib reads any."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_long_numbers(item)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise ValueError(f"the number {f'{value:#x}'[:18]}... has more than 64 bits")


def validate(schema: type[Schema], raw: Any, file: Path | str, where: str = "") -> Schema:
    """An instance of the schema, or an error that names the file, the key and what it must be."""
    is_toml = issubclass(schema, Table)
    raw = _in_lower_case(schema, raw) if is_toml else raw
    try:
        return msgspec.convert(raw, schema, dec_hook=_parse)
    except (msgspec.ValidationError, UnicodeError, Error):
        raise Error(f"{file}: {_fault(schema, raw, where, is_toml)}") from None


def as_table(value: Any) -> Any:
    """What `validate` would make this from, without the keys that have their default."""
    if isinstance(value, list):
        return list(map(as_table, value))
    if not isinstance(value, Struct):
        return value
    table = {}
    for field in msgspec.structs.fields(value):
        default = field.default_factory() if callable(field.default_factory) else field.default
        if (item := getattr(value, field.name)) != default:
            table[field.name] = as_table(item)
    return table


def _parse(kind: Any, raw: Any) -> Any:
    """A class of our own has `parse`, which raises ValueError, and its docstring says what for."""
    return kind.parse(raw)


def _in_lower_case(kind: Any, raw: Any) -> Any:
    if isinstance(raw, dict) and _is_struct(_match(kind, raw)):
        names = _match(kind, raw).__struct_fields__
        raw = {key.lower() if key.lower() in names else key: item for key, item in raw.items()}
    parts = {key: _in_lower_case(inner, raw[key]) for key, inner in _parts(kind, raw)}
    return raw | parts if isinstance(raw, dict) else list(parts.values()) if parts else raw


def _fault(kind: Any, raw: Any, where: str, is_toml: bool) -> str | None:
    """The innermost part that msgspec refuses. Its own messages lack keys of tables, and values."""
    try:
        msgspec.convert(raw, kind, dec_hook=_parse)
        return None
    except (msgspec.ValidationError, UnicodeError, Error) as error:
        own_check = error if isinstance(error, Error) else None
    prefix, match = f"{where}." if where else "", _match(kind, raw)
    fields = msgspec.structs.fields(match) if _is_struct(match) else ()
    names = [field.name for field in fields]
    if unknown := [key for key in raw if key not in names] if names and is_toml else []:
        hint = did_you_mean(unknown[0], names) or f"; the keys are {', '.join(names)}"
        return f"unknown key {prefix + unknown[0]!r}{hint}"
    for key, inner in _parts(kind, raw):
        place = f"{where}[{key}]" if isinstance(key, int) else prefix + key
        if fault := _fault(inner, raw[key], place, is_toml):
            return fault
    if missing := [prefix + each.name for each in fields if each.required and each.name not in raw]:
        return (
            f"the key {missing[0]!r} is missing"
            if is_toml
            else f"the field {missing[0]} is missing"
        )
    if own_check:
        return f"{where}{own_check}" if str(own_check).startswith("[") else f"{prefix}{own_check}"
    options = list(_options(kind))
    if isinstance(raw, dict) and _is_struct(first := options[0][0]) and _tag(first):
        key, tags = first.__struct_config__.tag_field, tuple(_tag(each) for each, _ in options)
        if key not in raw:
            return f"the field {prefix}{key} is missing"
        return _fault(Literal[tags], raw.get(key), prefix + key, is_toml)
    wanted = (_wanted(*each, raw, is_toml) for each in options if each[0] is not types.NoneType)
    return f"{where or 'it'} must be {' or '.join(wanted)}, not {reprlib.repr(raw)}"


def _wanted(kind: Any, meta: Meta, raw: Any, is_toml: bool) -> str:
    if get_origin(kind) is Literal:
        return f"one of {', '.join(get_args(kind))}"
    if _shape(kind) is dict:
        return "a table" if is_toml else "an object"
    noun = _NOUNS.get(_shape(kind)) or _as_noun(kind.__doc__)
    if meta.min_length is not None:
        return f"{noun} of {meta.min_length}"
    if meta.ge is None or (is_toml and type(raw) not in (int, _shape(kind))):
        return noun
    return f"{'' if is_toml else f'{noun} '}from {meta.ge:,} to {meta.le:,}"


def _as_noun(docstring: str) -> str:
    return docstring[0].lower() + docstring[1:].rstrip(".")


def _options(kind: Any) -> Iterator[tuple[Any, Meta]]:
    """Each type of a union, with its limits."""
    is_union = get_origin(kind) in (types.UnionType, typing.Union)
    for option in get_args(kind) if is_union else [kind]:
        yield get_args(option) if get_origin(option) is Annotated else (option, Meta())


def _match(kind: Any, raw: Any) -> Any:
    """The option that a table or a list is meant to be."""
    for option, _ in _options(kind):
        is_chosen = isinstance(raw, dict | list) and _shape(option) is type(raw)
        if is_chosen and _is_struct(option) and _tag(option):
            is_chosen = raw.get(option.__struct_config__.tag_field) == _tag(option)
        if is_chosen:
            return option
    return None


def _parts(kind: Any, raw: Any) -> list[tuple[Any, Any]]:
    """Each key or index of a table or a list, with the type that its value should have."""
    if (match := _match(kind, raw)) is None:
        return []
    if _is_struct(match):
        return [
            (each.name, each.type) for each in msgspec.structs.fields(match) if each.name in raw
        ]
    return [
        (key, get_args(match)[-1]) for key in (raw if isinstance(raw, dict) else range(len(raw)))
    ]


def _is_struct(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Struct)


def _shape(kind: Any) -> Any:
    return dict if _is_struct(kind) else get_origin(kind) or kind


def _tag(struct: Any) -> Any:
    return struct.__struct_config__.tag
