"""Keys with several rows: duplicates in source code, overlapping overloads in a schema."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from generator.diagnostics import Location, Note
from generator.ir import BuildCondition, Member, Row, Table
from generator.rules.messages import format_table
from generator.rules.registry import TableRows, Violation, register_rule

type _RowsByDtypes = dict[tuple[Member, ...] | None, Row]


@register_rule("duplicate", "error")
def check_duplicate_keys(subject: TableRows) -> Iterator[Violation]:
    """Report each repetition of a key."""
    table = subject.table
    repeated = {name: list(locations) for name, locations in table.shadowed_keys.items()}
    if table.hand_written:
        for name, (_, rows) in table.entries.items():
            if len(rows) > 1 and (locations := [*_iter_shadowed_rows(rows)]):
                repeated.setdefault(name, []).extend(locations)
    for name, shadowed in repeated.items():
        effective = _find_key_location(table, name)
        first, *repetitions = sorted([effective, *shadowed] if effective else shadowed)
        message = f"duplicate key `{name}` in {format_table(table)}"
        if table.hand_written:
            message += f"; the {'first' if effective == first else 'last'} entry takes effect"
        for location in repetitions:
            note = Note(first, "first defined here")
            yield Violation(location, message, "remove one of them", note, name)


@register_rule("overlap", "error")
def check_unreachable_rows(subject: TableRows) -> Iterator[Violation]:
    """Report a row with an empty dtype list, or whose `if` contradicts that of its key."""
    table = subject.table
    for name, (key, rows) in table.entries.items():
        if name in table.derived_keys:
            continue
        for row in rows:
            if (
                row.condition
                and isinstance(key, Member)
                and key.condition == row.condition.negate()
            ):
                message = f"this row is unreachable: `{name}` has `if: {key.condition}`"
                yield Violation(row.location, message, "remove the row or its `if`", key=name)
            if row.when == ():
                message = "a row with an empty `when` is unreachable"
                hint = "remove `when`; a query without dtypes selects the first row"
                yield Violation(row.location, message, hint, key=name)


@register_rule("overlap", "error")
def check_overlapping_rows(subject: TableRows) -> Iterator[Violation]:
    """Report two rows of one key and version that accept the same dtype list in the same build."""
    table = subject.table
    if table.hand_written:
        return
    for name, (_, rows) in table.entries.items():
        if len(rows) == 1 or name in table.derived_keys or name in table.merged_keys:
            continue
        for row, earlier in find_overlaps(rows):
            hint = "give each a distinct `when` or `since`; a row without `when` accepts any list"
            if row.condition or earlier.condition:
                hint = "remove it, or reorder the rows: the first active one is selected"
            yield Violation(
                row.location,
                f"this row of `{name}` accepts the same queries as an earlier row",
                hint,
                Note(earlier.location, "the earlier row is here"),
                name,
            )


def _iter_shadowed_rows(rows: tuple[Row, ...]) -> Iterator[Location]:
    """Yield the rows that an earlier row replaces in every build that has them."""
    conditions: set[BuildCondition | None] = set()
    for row in rows:
        if None in conditions or row.condition in conditions:
            yield row.location
        conditions.add(row.condition)


def find_overlaps(rows: Iterable[Row]) -> Iterator[tuple[Row, Row]]:
    """Yield each row that overlaps an earlier one, with that row."""
    groups: dict[tuple[int | None, BuildCondition | None], _RowsByDtypes] = defaultdict(dict)
    for row in rows:
        unconditional = groups[row.since, None]
        group = groups[row.since, row.condition]
        if earlier := _find_overlap(unconditional, row) or _find_overlap(group, row):
            yield row, earlier
        group.setdefault(row.when, row)
        # A macro and its negation together cover every build.
        if row.condition and row.when in groups[row.since, row.condition.negate()]:
            unconditional.setdefault(row.when, row)


def _find_overlap(rows: _RowsByDtypes, row: Row) -> Row | None:
    if row.when is None:
        return rows.get(None) or next(iter(rows.values()), None)
    return rows.get(row.when) or rows.get(None)


def _find_key_location(table: Table, name: str) -> Location | None:
    if entry := table.entries.get(name):
        return entry.rows[0].location
    return table.unsupported[name].location if name in table.unsupported else None
