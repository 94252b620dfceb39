"""A file's parsed JSON, or a part of it, before it has been checked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from romkit.errors import Error
from romkit.schema import validate

Schema = TypeVar("Schema")


class Fields(NamedTuple):
    raw: Any
    file: str
    where: str = ""  # in the file; nothing for all of it

    def read(self, schema: type[Schema]) -> Schema:
        return validate(schema, self.raw, self.file, self.where)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """For further checks, whose errors start with a field's name."""
        try:
            yield
        except Error as error:
            raise Error(f"{self.file}: {self.where}{'.' * bool(self.where)}{error}") from None
