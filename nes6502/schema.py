"""Reads TOML into dataclasses, with errors that name the key and suggest the nearest."""

import dataclasses
import tomllib
import types
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from romkit.errors import Error
from romkit.files import legible, read_text
from romkit.suggest import did_you_mean

Schema = TypeVar("Schema")

_KINDS: dict[Any, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "a table",
}


def read_toml(path: Path, newest_format: int) -> dict[str, Any]:
    try:
        table = tomllib.loads(legible(read_text(path)))
        _refuse_long_numbers(table)
    except (ValueError, RecursionError) as error:
        cause = "it nests too deeply" if isinstance(error, RecursionError) else error
        raise Error(f"{path} is not valid TOML: {cause}") from None
    version = table.pop("format", 1)
    if type(version) is not int or version < 1:
        raise Error(f"{path}: format must be a number from 1 up, with no quotes, not {version!r}")
    if version > newest_format:
        raise Error(f"{path} has format {version!r}; this version reads up to {newest_format}")
    return table


def _refuse_long_numbers(value: Any) -> None:
    """TOML's have 64 bits, but tomllib reads any."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_long_numbers(item)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise ValueError(f"the number {f'{value:#x}'[:18]}... has more than 64 bits")


def build(schema: type[Schema], table: dict[str, Any], path: Path | str) -> Schema:
    """An instance of a dataclass whose fields are the table's keys, nested ones too."""
    try:
        result: Schema = _convert(schema, table, "")
    except Error as error:
        raise Error(f"{path}: {error}") from None
    return result


def as_table(value: Any) -> Any:
    """What `build` would make this from, without the keys that have their default."""
    if isinstance(value, list):
        return list(map(as_table, value))
    if not dataclasses.is_dataclass(value):
        return value
    table = {}
    for field in dataclasses.fields(value):
        default = field.default_factory() if callable(field.default_factory) else field.default
        if (item := getattr(value, field.name)) != default:
            table[field.name] = as_table(item)
    return table


def _shape(kind: Any) -> Any:
    return dict if dataclasses.is_dataclass(kind) else get_origin(kind) or kind


def _convert(kind: Any, value: Any, where: str) -> Any:
    options = get_args(kind) if isinstance(kind, types.UnionType) else (kind,)
    shapes = {_shape(option): option for option in options if option is not types.NoneType}
    if type(value) is int and int not in shapes and float in shapes:
        return float(value)
    if type(value) not in shapes:
        wanted = " or ".join(_KINDS[shape] for shape in shapes)
        raise Error(f"{where} must be {wanted}, not {value!r}")
    kind = shapes[type(value)]
    if dataclasses.is_dataclass(kind):
        return _fill(kind, value, f"{where}." if where else "")
    inner = get_args(kind)[-1] if get_args(kind) else None
    if isinstance(value, list):
        return [_convert(inner, item, f"{where}[{at}]") for at, item in enumerate(value)]
    if isinstance(value, dict):
        return {key: _convert(inner, item, f"{where}.{key}") for key, item in value.items()}
    return value


def _fill(schema: Any, table: dict[str, Any], prefix: str) -> Any:
    fields = {field.name: field for field in dataclasses.fields(schema)}
    values = {}
    for key, value in table.items():
        if key.lower() not in fields:
            hint = did_you_mean(key, fields) or f"; the keys are {', '.join(fields)}"
            raise Error(f"unknown key {prefix + key!r}{hint}")
        values[key.lower()] = _convert(fields[key.lower()].type, value, prefix + key)
    for name, field in fields.items():
        if name not in values and field.default is field.default_factory:
            raise Error(f"the key {prefix + name!r} is missing")
    try:
        return schema(**values)
    except Error as error:
        raise Error(f"{prefix}{error}") from None


def require_range(holder: object, **ranges: tuple[float, float]) -> None:
    """For a dataclass's own checks: each named field lies between its two limits."""
    for name, (lowest, highest) in ranges.items():
        value = getattr(holder, name)
        if not lowest <= value <= highest:
            raise Error(f"{name} must be from {lowest:,} to {highest:,}, not {value}")
