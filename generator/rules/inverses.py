"""Round trips through a table and its inverse."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.diagnostics import Note
from generator.ir import Enum, Table, format_value
from generator.rules.messages import format_pair
from generator.rules.registry import Violation, register_rule


class InversePair(NamedTuple):
    table: Table
    inverse: Table


@register_rule("disagree", "error")
def check_round_trips(pair: InversePair) -> Iterator[Violation]:
    """Report an entry whose result the inverse maps to a key with another result."""
    table, inverse = pair
    results = table.formatted_results
    for key, result in results.items():
        inverse_key = inverse.formatted_results.get(result)
        if inverse_key is not None and results.get(inverse_key) != result:
            yield Violation(
                table.entries[key].rows[0].location,
                f"{format_pair(table, key)}, but `{inverse.name}` maps that to `{inverse_key}`",
                "check both entries",
                Note(inverse.entries[result].rows[0].location, "the inverse entry is here"),
                key,
            )


@register_rule("one-way", "error")
def check_missing_inverse_entries(pair: InversePair) -> Iterator[Violation]:
    """Report an entry whose result is not a key of the inverse, unless a miss value covers it."""
    table, inverse = pair
    for key, result in table.formatted_results.items():
        if (
            result in inverse.entries
            or _is_miss_value(inverse, key)
            or _is_miss_value(table, result)
        ):
            continue
        yield Violation(
            table.entries[key].rows[0].location,
            f"{format_pair(table, key)}, but `{inverse.name}` has no entry for `{result}`",
            f"add an entry to `{inverse.name}`",
            Note(inverse.location, "the inverse table is here"),
            key,
        )


def is_inverse(table: Table, other: Table) -> bool:
    """Whether `other` is probably intended as the inverse of `table`."""
    if (table.key_type, table.result_type) != (other.result_type, other.key_type):
        return False
    results = table.formatted_results
    other_results = other.formatted_results
    round_trip_count = sum(other_results.get(result) == key for key, result in results.items())
    is_between_enums = isinstance(table.key_type, Enum) and isinstance(table.result_type, Enum)
    is_identity = table.key_type == table.result_type and all(k == v for k, v in results.items())
    return (
        (is_between_enums or table.location.file == other.location.file)
        and 2 * round_trip_count >= min(len(results), len(other_results))
        and not is_identity
    )


def _is_miss_value(table: Table, text: str) -> bool:
    return table.miss_value is not None and format_value(table.miss_value) == text
