"""Injectivity: distinct members map to distinct members, unless a row is `lossy`."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.diagnostics import Note
from generator.ir import Enum, Row, Table, format_value
from generator.rules.messages import format_names, format_table
from generator.rules.name_matching import find_results_by_name
from generator.rules.registry import Violation, register_rule


class Collision(NamedTuple):
    """Keys that map to the same result without `lossy`."""

    result: str
    # The key that an inverse should return for `result`.
    kept_key: str
    lost_keys: tuple[str, ...]
    rows: dict[str, Row]


class TableCollisions(NamedTuple):
    table: Table
    collisions: list[Collision]


@register_rule("loss", "error")
def check_injectivity(subject: TableCollisions) -> Iterator[Violation]:
    """Report members that map to the same member as another key without `lossy`."""
    table, collisions = subject
    if table.hand_written and len(collisions) > 1 and not _shares_names(table):
        # It classifies its keys, so the collisions are intentional.
        results = format_names([collision.result for collision in collisions])
        message = f"{format_table(table)} maps several keys to each of {results}"
        yield Violation(table.location, message, "they are marked `lossy`", severity="warning")
        return
    for result, kept_key, lost_keys, rows in collisions:
        note = Note(rows[kept_key].location, f"`{kept_key}` is mapped here")
        key_groups = [lost_keys] if table.hand_written else [(key,) for key in lost_keys]
        for keys in key_groups:
            key = keys[0]
            message = (
                f"{format_table(table)} maps {format_names(keys)} and `{kept_key}` to `{result}`"
            )
            if table.hand_written:
                hint = "correct the entry, or give the reason in `lossy`"
            else:
                message += " without `lossy`"
                column = table.name.partition(".")[2] or "to"
                row = f"{{{column}: {result}, lossy: <reason>}}"
                hint = f"if that is intended, write `{key}: {row}`"
            yield Violation(rows[key].location, message, hint, note, key)


def find_collisions(table: Table, inverse: Table | None = None) -> list[Collision]:
    """Group the keys that share a result.

    The kept key is the one that `inverse` returns, else the one with the result's name, else the
    first.
    """
    if not (isinstance(table.key_type, Enum) and isinstance(table.result_type, Enum)):
        return []
    rows_by_result: dict[str, dict[str, Row]] = {}
    for name, (_, rows) in table.entries.items():
        effective_rows = rows[:1] if table.hand_written else rows
        for row in effective_rows:
            if not row.lossy:
                rows_by_result.setdefault(format_value(row.result), {})[name] = row
    return [
        _build_collision(table, result, rows, inverse)
        for result, rows in rows_by_result.items()
        if len(rows) > 1
    ]


def _build_collision(
    table: Table, result: str, rows: dict[str, Row], inverse: Table | None
) -> Collision:
    inverse_key = inverse.formatted_results.get(result) if inverse else None
    kept_key, *lost_keys = sorted(
        rows,
        key=lambda name: (
            name != inverse_key,
            result not in find_results_by_name(table, table.entries[name].key),
            rows[name].location,
        ),
    )
    return Collision(result, kept_key, tuple(lost_keys), rows)


def _shares_names(table: Table) -> bool:
    return any(find_results_by_name(table, entry.key) for entry in table.entries.values())
