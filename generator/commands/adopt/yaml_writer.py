"""Writes YAML with comments, which PyYAML cannot emit, and with the origin of each line."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from generator.files import get_relative_path

_MAX_LINE_LENGTH = 100
# Valid without quotes in a flow context, and a string in every YAML version.
_PLAIN_STRING = re.compile(
    r"(?!(?i:null|none|nullptr|true|false|yes|no|on|off|\.inf|\.nan)$|\.\d)"
    r"(?:[A-Za-z_./]|\d+_[A-Za-z])(?:[\w./*-]|::(?=[\w*])| (?=\w))*",
    re.ASCII,
)
_ESCAPES = frozendict({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"})


class BlockMapping(dict[Any, Any]):
    """A mapping in block style. A plain dict is written in flow style if it fits on one line."""


class Unquoted(str):
    """A name where quotes would make the schema read a string."""

    __slots__ = ()


class Quoted(str):
    """A string where the schema would read an unquoted scalar as a name."""

    __slots__ = ()


class CommentedValue(NamedTuple):
    value: Any
    review_notes: Sequence[str] = ()
    comment: str = ""
    # The table, enum or mirror to which validation attributes an error on these lines.
    origin: object = None


class Line(NamedTuple):
    text: str
    origin: object = None


class YamlWriter:
    def __init__(self, directory: Path) -> None:
        """Each `Path` is written relative to `directory`."""
        self._directory = directory.resolve()
        self._paths: dict[Path, str] = {}

    def format_block(
        self, mapping: dict[Any, Any], indent: str = "", origin: object = None
    ) -> Iterator[Line]:
        for key, item in mapping.items():
            entry = item if isinstance(item, CommentedValue) else CommentedValue(item)
            value, line_origin = entry.value, entry.origin or origin
            yield from _format_comments(entry, indent, line_origin)
            key_line = f"{indent}{self._format_flow(key)}:"
            if isinstance(value, list) and value and isinstance(value[0], CommentedValue):
                yield Line(key_line, line_origin)
                yield from self._format_sequence(value, indent + "  ", line_origin)
                continue
            is_block = isinstance(value, BlockMapping)
            line = (
                key_line if is_block or value is None else f"{key_line} {self._format_flow(value)}"
            )
            is_too_long = len(line) > _MAX_LINE_LENGTH
            if isinstance(value, dict) and (is_block or is_too_long):
                yield Line(key_line, line_origin)
                yield from self.format_block(value, indent + "  ", line_origin)
            elif isinstance(value, list) and is_too_long:
                yield from (
                    Line(text, line_origin) for text in self._wrap_list(key_line, value, indent)
                )
            else:
                yield Line(line, line_origin)

    def _format_sequence(
        self, entries: list[CommentedValue], indent: str, origin: object
    ) -> Iterator[Line]:
        for entry in entries:
            item_origin = entry.origin or origin
            yield from _format_comments(entry, indent, item_origin)
            line = f"{indent}- {self._format_flow(entry.value)}"
            if len(line) <= _MAX_LINE_LENGTH:
                yield Line(line, item_origin)
            else:
                first, *others = self.format_block(entry.value, indent + "  ", item_origin)
                yield from (Line(f"{indent}- {first.text.lstrip()}", item_origin), *others)

    def _format_flow(self, value: object) -> str:
        match value:
            case str():
                return _format_string(value)
            case bool():
                return str(value).lower()
            case dict():
                items = (
                    f"{self._format_flow(k)}: {self._format_flow(v)}" for k, v in value.items()
                )
                return f"{{{', '.join(items)}}}"
            case list() | tuple():
                return f"[{', '.join(map(self._format_flow, value))}]"
            case Path():
                if value not in self._paths:
                    self._paths[value] = get_relative_path(value.resolve(), self._directory)
                return _format_string(self._paths[value])
        return repr(value)

    def _wrap_list(self, key_line: str, items: list[Any], indent: str) -> list[str]:
        lines = [f"{key_line} ["]
        for item in map(self._format_flow, items):
            if len(lines) == 1 or len(lines[-1]) + len(item) + 2 > _MAX_LINE_LENGTH:
                lines.append(f"{indent} ")
            lines[-1] += f" {item},"
        return [*lines, f"{indent}]"]


def _format_string(text: str) -> str:
    is_plain = not isinstance(text, Quoted) and _PLAIN_STRING.fullmatch(text)
    if is_plain or isinstance(text, Unquoted):
        return text
    escaped = (
        _ESCAPES.get(char) or (char if char.isprintable() else f"\\U{ord(char):08x}")
        for char in text
    )
    return f'"{"".join(escaped)}"'


def _format_comments(entry: CommentedValue, indent: str, origin: object) -> Iterator[Line]:
    for text in filter(None, (entry.comment, *(f"REVIEW: {note}" for note in entry.review_notes))):
        escaped = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
        yield Line(f"{indent}# {escaped}", origin)


def drop_empty_values(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if value}
