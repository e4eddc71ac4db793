"""Moves the locations of diagnostics from the original files to the rewritten ones."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from generator.commands.adopt.rewrite.edits import HostEdit
from generator.diagnostics import Diagnostic, Location
from generator.output.filesystem import resolve_path
from generator.output.regions.plan import ExpectedHost

_LINE_START = re.compile(rb"\A(?:\xef\xbb\xbf)?|\r\n?|\n")


def relocate_diagnostics(
    diagnostics: Iterable[Diagnostic], edits: Iterable[HostEdit], hosts: Iterable[ExpectedHost]
) -> Iterator[Diagnostic]:
    hosts_by_path = {resolve_path(host.host.path): host for host in hosts}
    maps = {
        edit.file.path: _LocationMap(edit, hosts_by_path[resolve_path(edit.file.path)])
        for edit in edits
    }

    def map_location(location: Location) -> Location:
        return maps[location.file].map_location(location) if location.file in maps else location

    for diagnostic in diagnostics:
        notes = tuple(note._replace(where=map_location(note.where)) for note in diagnostic.notes)
        yield replace(diagnostic, where=map_location(diagnostic.where), notes=notes)


class _LocationMap:
    def __init__(self, edit: HostEdit, host: ExpectedHost) -> None:
        self._edit = edit
        self._old_starts, self._new_starts = (
            [match.end() for match in _LINE_START.finditer(data)]
            for data in (edit.file.data, edit.content)
        )
        self._regions = [item for item in host.host.regions.values() if item.name in host.bodies]
        # The number of lines in the bodies of the first N regions.
        counts = (host.bodies[region.name].count("\n") for region in self._regions)
        self._added_line_counts = list(accumulate(counts, initial=0))

    def map_location(self, location: Location) -> Location:
        """A location within the rows of a table becomes the begin marker of its region."""
        edit, line_start = self._edit, self._old_starts[location.line - 1]
        # A column counts characters, which have at most 4 bytes.
        data = edit.file.data[line_start : line_start + 4 * location.column]
        prefix = data.decode(errors="surrogateescape")[: location.column - 1]
        offset = line_start + len(prefix.encode(errors="surrogateescape"))
        index = bisect_right(edit.offsets, offset) - 1
        if index < len(edit.starts) and offset >= edit.starts[index]:
            _, line, column = self._regions[index].location
        else:
            offset = edit.shift_offset(offset)
            line = bisect_right(self._new_starts, offset)
            data = edit.content[self._new_starts[line - 1] : offset]
            column = len(data.decode(errors="surrogateescape")) + 1
        return Location(location.file, line + self._added_line_counts[index], column)
