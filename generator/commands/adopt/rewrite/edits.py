"""Replaces the rows of tables with the markers of empty regions."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import itemgetter

from generator.backends.registry import BACKENDS
from generator.commands.adopt.candidates import Candidate, Conversion, iter_conversions
from generator.commands.adopt.row_syntax.tokens import (
    find_line_start,
    get_indent,
    get_leading_spaces,
)
from generator.commands.adopt.sources import TableFile
from generator.markers import format_markers

_LINE_END = re.compile(r"\r\n?|\n")
_BLANK_LINE_END = re.compile(r"[ \t]*(?:\r\n?|\n)")


@dataclass(frozen=True)
class HostEdit:
    file: TableFile
    content: bytes
    # From each of `offsets` in the original on, text has moved by the corresponding `shifts`.
    offsets: list[int]
    shifts: list[int]
    # In the original, each replaced text begins at one of these and ends at the next of `offsets`.
    starts: list[int]

    @cached_property
    def _line_pairs(self) -> list[tuple[int, int]]:
        """The line of each of `offsets` in `content`, and in the original."""
        pairs = [(1, 1)]
        new_offsets = [*map(self.shift_offset, self.offsets)]
        for new, old in zip(pairwise(new_offsets), pairwise(self.offsets), strict=True):
            counts = self.content.count(b"\n", *new), self.file.data.count(b"\n", *old)
            pairs.append((pairs[-1][0] + counts[0], pairs[-1][1] + counts[1]))
        return pairs

    def get_original_line(self, line: int) -> int:
        new, old = self._line_pairs[bisect_right(self._line_pairs, line, key=itemgetter(0)) - 1]
        return old + line - new

    def shift_offset(self, offset: int) -> int:
        return offset + self.shifts[bisect_right(self.offsets, offset) - 1]


def build_edits(candidates: Sequence[Candidate]) -> list[HostEdit]:
    regions: dict[TableFile, list[tuple[int, int, Candidate]]] = {}
    for candidate, conversion in iter_conversions(candidates, "region"):
        regions.setdefault(candidate.file, []).append((*get_bounds(conversion), candidate))
    return [
        _build_edit(file, sorted(items, key=lambda item: item[0]))
        for file, items in regions.items()
    ]


def get_bounds(conversion: Conversion) -> tuple[int, int]:
    layout = conversion.layout
    assert layout
    has_default = layout.default and conversion.default is not None
    return layout.start, layout.default[1] if layout.default and has_default else layout.end


def _build_edit(file: TableFile, regions: list[tuple[int, int, Candidate]]) -> HostEdit:
    text, pieces, position = file.text, list[str](), 0
    offsets, shifts, starts = [0], [0], []
    for start, end, candidate in regions:
        start, end, markers = _format_replacement(file, start, end, candidate)
        pieces += text[position:start], markers
        shifts.append(shifts[-1] + len(markers) - (end - max(start, position)))
        starts.append(start)
        offsets.append(position := end)
    content = "".join([*pieces, text[position:]]).encode("latin-1")
    return HostEdit(file, content, offsets, shifts, starts)


def _format_replacement(
    file: TableFile, start: int, end: int, candidate: Candidate
) -> tuple[int, int, str]:
    """Extend the bounds to complete lines, and return them with the text that replaces them."""
    text = file.text
    assert candidate.conversion and candidate.conversion.layout
    line_end = _LINE_END.search(text, start) or _LINE_END.search(text)
    newline = line_end[0] if line_end else "\n"
    table_start, first_row = candidate.scanned.span[0], candidate.conversion.layout.rows[0].offset
    outer_indent, line_start = get_indent(text, table_start), find_line_start(text, start)
    before = text[line_start:start]
    if before.strip():
        start, opening = line_start + len(before.rstrip()), newline
        indent = outer_indent + ("\t" if "\t" in outer_indent else "    ")
    else:
        start, opening, indent = line_start, "", get_indent(text, first_row)
    if blank := _BLANK_LINE_END.match(text, end):
        end, closing = blank.end(), ""
    else:
        end += len(get_leading_spaces(text, end))
        closing = outer_indent if text[end : end + 1] in ")]}" else indent
    syntax = BACKENDS[file.language].syntax
    return start, end, opening + format_markers(candidate.name, syntax, indent, newline) + closing
