"""Reads each generated region again, and compares it with the table that it replaces."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from generator.commands.adopt.candidates import Candidate
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.row_syntax.layout import Layout, read_layout
from generator.frontends.languages import scan_source
from generator.frontends.scan import ScannedTable

_BEGIN_MARKER = re.compile(r"opmap:begin (\S+)")
_REGION_COMMENT = re.compile(r"(?://|#) (?:opmap:|clang-format o|fmt: o)[^\r\n]*")


def verify_regions(
    candidates: Sequence[Candidate], content: bytes
) -> Iterator[tuple[Candidate, str]]:
    """Yield each of one file's `candidates` that differs in the new `content`, with the reason."""
    file, text = candidates[0].file, content.decode("latin-1")
    tables = sorted(scan_source(file.path, content).tables, key=lambda table: table.span)
    markers = {match[1]: match.end() for match in _BEGIN_MARKER.finditer(text)}
    text = _REGION_COMMENT.sub(lambda match: " " * len(match[0]), text)
    for candidate in candidates:
        assert candidate.conversion and candidate.conversion.layout
        original, offset = candidate.conversion.layout, markers[candidate.name]
        index = bisect_right(tables, offset, key=lambda table: table.span[0])
        # The region of an if-chain precedes its table, and any other is inside.
        index -= original.style.form != "if-chain"
        try:
            if not 0 <= index < len(tables):
                raise InexactError("the generated rows are not a table")
            if _summarize_scan(tables[index], original) != _summarize_scan(
                candidate.scanned, original
            ):
                raise InexactError("the generated rows have other values")
            _compare_layouts(original, read_layout(text, tables[index], is_python=file.is_python))
        except InexactError as error:
            yield candidate, str(error)


def _summarize_scan(scanned: ScannedTable, layout: Layout) -> object:
    table = scanned.table
    rows = [
        (name, [(repr(row.cells), row.condition) for row in entry.rows])
        for name, entry in table.entries.items()
    ]
    return (
        rows if layout.is_ordered else dict(rows),
        table.unsupported.keys(),
        scanned.miss,
        scanned.condition,
    )


def _compare_layouts(original: Layout, generated: Layout) -> None:
    def summarize_layout(layout: Layout) -> object:
        rows = [repr(row[:3]) for row in layout.rows]
        return (
            layout.style,
            layout.patterns,
            layout.record,
            rows if original.is_ordered else sorted(rows),
        )

    if summarize_layout(generated) != summarize_layout(original):
        raise InexactError("the generated rows have another form")
    comments = {(row.key, row.condition): row.why for row in generated.rows}
    for row in original.rows:
        if not set(row.why.split()) <= set(comments[row.key, row.condition].split()):
            raise InexactError("the generated rows lose a comment")
