"""Attributes a diagnostic to the table, enum or mirror that caused it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from generator.commands.adopt.candidates import Candidate
from generator.commands.adopt.rewrite.edits import HostEdit
from generator.commands.adopt.schema_enums import ImportedEnum, MirrorEntry
from generator.commands.adopt.yaml_writer import Line
from generator.diagnostics import Diagnostic, Location
from generator.output.filesystem import resolve_path

# Declarations nest, so one that starts earlier may still contain a line.
_MAX_PRECEDING_SPANS = 8


class _Span(NamedTuple):
    start: Location
    last_line: int
    origin: object


class SourceIndex:
    """Finds the innermost of `origins` that contains a position in a source file."""

    def __init__(self, origins: Iterable[object]) -> None:
        self._spans: dict[Path, list[_Span]] = {}
        for span in sorted(filter(None, map(_get_span, origins)), key=lambda item: item.start):
            self._spans.setdefault(span.start.file, []).append(span)

    def find_origin(self, location: Location) -> object:
        spans = self._spans.get(location.file, [])
        index = bisect_right(spans, location, key=lambda span: span.start)
        preceding = reversed(spans[max(0, index - _MAX_PRECEDING_SPANS) : index])
        return next((span.origin for span in preceding if location.line <= span.last_line), None)


def _get_span(origin: object) -> _Span | None:
    if isinstance(origin, Candidate):
        return _Span(origin.location, origin.last_line, origin)
    if not isinstance(origin, ImportedEnum | MirrorEntry):
        return None
    enum = origin.source if isinstance(origin, ImportedEnum) else origin.copy
    locations = [enum.location, *(member.location for member in enum.integer_members)]
    return _Span(min(locations)._replace(column=0), max(locations).line, origin)


class OriginIndex:
    """Finds the origin of an error in a schema's `lines`, or in a file that they refer to."""

    def __init__(self, schema: Path, lines: Sequence[Line], edits: Iterable[HostEdit]) -> None:
        self._schema, self._lines = schema, lines
        self._resolve_path = cache(resolve_path)
        self._edits = {edit.file.path: edit for edit in edits}
        origins = dict.fromkeys(line.origin for line in lines)
        self._candidates = [item for item in origins if isinstance(item, Candidate)]
        # A copy that a table is keyed by is both a mirror and an enum.
        self._indexes = [
            SourceIndex(item for item in origins if isinstance(item, kind))
            for kind in (Candidate, MirrorEntry, ImportedEnum)
        ]

    def find_origin(self, error: Diagnostic) -> object:
        tables, mirrors, enums = self._indexes
        indexes = (mirrors, tables, enums) if error.rule == "mirror" else (tables, enums, mirrors)
        for location in (error.where, *(note.where for note in error.notes)):
            location = location._replace(file=self._resolve_path(location.file))
            if location.file == self._schema:
                if origin := self._lines[min(location.line, len(self._lines)) - 1].origin:
                    return origin
                continue
            if edit := self._edits.get(location.file):
                location = location._replace(line=edit.get_original_line(location.line))
            if origin := next(
                filter(None, (index.find_origin(location) for index in indexes)), None
            ):
                return origin
        # A row that a macro produces may be located in the macro's definition.
        file = self._resolve_path(error.where.file)
        named = (
            item for item in self._candidates if f"`{item.scanned.table.name}`" in error.message
        )
        return next((item for item in named if item.file.path == file), None)
