"""Agreement between a table and a hand-written copy of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from generator.diagnostics import Note
from generator.ir import CheckedConstant, ListValue, Member, Row, Symbol, Table, Value, format_value
from generator.rules.messages import format_names, format_table
from generator.rules.mirror import (
    WRONG_VALUE_RANK,
    MirrorOptions,
    format_unsupported_hint,
    report_stale_options,
)
from generator.rules.name_matching import match_names
from generator.rules.registry import Violation, register_rule


class TableMirror(NamedTuple):
    # Both have the same key type and columns.
    table: Table
    copy: Table
    options: MirrorOptions = MirrorOptions()


@register_rule("mirror", "error")
def check_mirror_cells(mirror: TableMirror) -> Iterator[Violation]:
    """Report a cell of the mirror that differs from the table's."""
    table, copy, options = mirror
    row_pairs = [
        (name, row, _select_row(entry.rows, row))
        for name, (_, rows) in copy.entries.items()
        if (entry := table.entries.get(name))
        for row in rows
    ]
    for index, column in enumerate(table.columns):
        matches: dict[str, str] = {}
        if options.matches_names:
            matches = match_names(
                {text for _, row, _ in row_pairs for text in _iter_names(row.cells[index])},
                {text for _, _, row in row_pairs for text in _iter_names(row.cells[index])},
            )
        for name, row, expected_row in row_pairs:
            actual = row.cells[index]
            expected = expected_row.cells[index]
            if _get_comparable(actual, matches) != _get_comparable(expected, {}):
                cell = f"`{column.name}` of `{name}`" if column.name else f"`{name}`"
                yield Violation(
                    row.location,
                    f"the mirror has `{format_value(actual)}` for {cell}, "
                    f"but {format_table(table)} has `{format_value(expected)}`",
                    f"change it to `{format_value(expected)}`",
                    Note(expected_row.location, "the expected row is defined here"),
                    name,
                    rank=WRONG_VALUE_RANK,
                )


@register_rule("mirror", "error")
def check_mirror_keys(mirror: TableMirror) -> Iterator[Violation]:
    """Report each key that only the mirror has, and once all those that it lacks."""
    table, copy, options = mirror
    defaults = tuple(column.default for column in table.columns)
    for name, (_, (row, *_)) in copy.entries.items():
        is_miss = row.cells and row.cells in (defaults, (copy.miss_value,))
        if name not in table.entries and not is_miss:
            yield Violation(
                row.location,
                f"the mirror has `{name}`, for which {format_table(table)} has no entry",
                f"remove it, or add it to `{table.name}`",
                Note(table.location, f"`{table.name}` is defined here"),
                name,
            )
    missing = find_missing_keys(mirror)
    if missing and not options.is_partial:
        yield Violation(
            copy.location,
            f"the mirror of {format_table(table)} lacks {format_names(missing)}",
            format_unsupported_hint(missing, "them" if missing[1:] else "it"),
            Note(table.entries[missing[0]].rows[0].location, f"`{missing[0]}` is mapped here"),
        )


@register_rule("stale", "error")
def check_stale_table_mirror_options(mirror: TableMirror) -> Iterator[Violation]:
    """Report `pairs` and `unsupported` entries that no longer describe the mirror."""
    table, copy, options = mirror
    copies = {name: rows[0].location for name, (_, rows) in copy.entries.items()}
    yield from report_stale_options(options, copies, copy.location)
    for name, location in options.unsupported.items():
        if name not in table.entries and name not in table.invalid_keys:
            message = f"`unsupported` lists `{name}`, for which {format_table(table)} has no entry"
            yield Violation(location, message, "remove it from the mirror's `unsupported`")


def find_missing_keys(mirror: TableMirror) -> list[str]:
    table, copy, options = mirror
    accounted = {*copy.entries, *copy.invalid_keys, *options.unsupported, *options.pairs}
    return [
        name
        for name, (key, (row, *_)) in table.entries.items()
        if name not in accounted
        and not (isinstance(key, Member) and key.is_retired)
        and (row.cells != (copy.miss_value,) or name in copy.unsupported)
    ]


def _select_row(rows: tuple[Row, ...], copy: Row) -> Row:
    return next((row for row in rows if row.condition == copy.condition), rows[0])


def _iter_names(value: Value) -> Iterator[str]:
    if isinstance(value, ListValue):
        for item in value.items:
            yield from _iter_names(item)
    elif isinstance(value, Symbol | str):
        yield str(_get_comparable(value, {}))


def _get_comparable(value: Value, renamed: dict[str, str]) -> object:
    match value:
        case ListValue(items):
            return [_get_comparable(item, renamed) for item in items]
        case CheckedConstant():
            return value.value
        case Symbol():
            # Each language and file has its own qualifiers.
            name = re.sub(r"^(?:\w*(?:::|\.))+(?=\w+$)", "", value.name)
            return renamed.get(name, name)
        case str():
            return renamed.get(value, value)
    return value
