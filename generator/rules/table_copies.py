"""Agreement between two hand-written tables that have most rows in common."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.diagnostics import Note
from generator.ir import Table
from generator.rules.messages import format_pair, format_table
from generator.rules.registry import Violation, register_rule
from generator.rules.table_mirror import TableMirror, check_mirror_cells, find_missing_keys


class TableCopy(NamedTuple):
    """Unlike in a `TableMirror`, either table may be the wrong one. Both have one column."""

    table: Table
    copy: Table


@register_rule("disagree", "error")
def check_copied_rows(pair: TableCopy) -> Iterator[Violation]:
    """Report a key that has another result in the copy."""
    table, copy = pair
    for violation in check_mirror_cells(TableMirror(table, copy)):
        assert violation.key is not None and violation.note is not None
        result = table.formatted_results[violation.key]
        yield violation._replace(
            message=f"{format_pair(copy, violation.key)}, but `{table.name}` has `{result}`",
            hint="check both rows",
            note=violation.note._replace(message="the other row is here"),
        )


@register_rule("one-way", "warning")
def check_missing_copied_rows(pair: TableCopy) -> Iterator[Violation]:
    """Report each key that the copy lacks."""
    table, copy = pair
    for key in find_missing_keys(TableMirror(table, copy)):
        if key not in copy.unsupported:
            yield Violation(
                copy.location,
                f"{format_table(copy)} has no entry for `{key}`, unlike its copy `{table.name}`",
                f"add an entry to `{copy.name}`",
                Note(table.entries[key].rows[0].location, "the row is here"),
                key,
            )
