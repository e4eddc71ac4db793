"""YAML data as strings, lists and dicts, with the source position of every item."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from generator.diagnostics import Location

# The parser's marks for a key and for its value. Locations are built only on demand.
type Marks = dict[Any, tuple[Any, Any]]


class YamlMapping(dict[Any, Any]):
    __slots__ = ("marks",)
    marks: Marks


class YamlSequence(list[Any]):
    # Keyed by index, and also by value for string items.
    __slots__ = ("marks",)
    marks: Marks


class QuotedString(str):
    """A scalar that quotes, a block style or a tag mark explicitly as a string."""


class YamlNode(NamedTuple):
    """A value in a document, with its position."""

    file: Path
    data: Any
    key_mark: Any = None
    value_mark: Any = None

    def __truediv__(self, key: str | int) -> YamlNode:
        """Return the child at `key`, or this node if a shorthand form omits that level."""
        marks = getattr(self.data, "marks", {}).get(key)
        if marks is None:
            return self
        is_list_item = isinstance(self.data, YamlSequence) and isinstance(key, str)
        return YamlNode(self.file, key if is_list_item else self.data[key], *marks)

    @property
    def key_location(self) -> Location:
        return convert_mark(self.file, self.key_mark)

    @property
    def value_location(self) -> Location:
        return convert_mark(self.file, self.value_mark)

    def resolve_path(self, relative_path: str) -> Path:
        """Join `relative_path` to the directory of this node's file."""
        path = self.file.parent / relative_path
        # `..` cannot leave the directory of an unsaved schema before that exists.
        return path if self.file.parent.is_dir() else Path(os.path.normpath(path))


def convert_mark(file: Path, mark: Any) -> Location:
    return Location(file, mark.line + 1, mark.column + 1) if mark else Location(file)
