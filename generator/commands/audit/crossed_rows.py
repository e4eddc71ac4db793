"""Separates the crossed rows that are mistakes from fallbacks and deliberate conversions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.commands.audit.findings import Finding, make_finding
from generator.commands.audit.source_text import SourceText
from generator.commands.repository.binding import BoundTable
from generator.diagnostics import Severity
from generator.ir import Member, Symbol, Table, Value, format_value
from generator.rules import RuleDiagnostic

_MAX_CROSSED_SHARE = 0.4
_MIN_MATCHING_ROWS = 2
# The share of the other rows that match by name, for an error and for a warning.
_MIN_ERROR_SHARE, _MIN_WARNING_SHARE = 0.95, 0.7
# A row that is copied without changing its result is at most this many rows from its source.
_MAX_COPY_DISTANCE = 8
_SCALAR_TYPE = re.compile(r"(u?int|b?float|fp|[iuf])\d+|float|double|half|bool(ean)?|long")


def count_matching_rows(table: Table) -> int:
    """Count the rows whose result has the name of their key."""
    return sum(
        not _list_names(key).isdisjoint(_list_names(rows[0].result))
        for key, rows in table.entries.values()
    )


def select_crossed_rows(
    bound: BoundTable,
    crossed: Sequence[RuleDiagnostic],
    neighbors: Sequence[BoundTable],
    source_text: SourceText,
) -> Iterator[Finding]:
    table = bound.table
    # A table from an enum to itself exists to change members.
    if not crossed or (bound.key_enum and bound.key_enum is bound.result_enum):
        return
    match_count = count_matching_rows(table)
    share = match_count / max(1, len(table.entries) - len(crossed))
    # One exchange crosses two rows.
    max_count = max(2, _MAX_CROSSED_SHARE * len(table.entries))
    if not match_count or share < _MIN_WARNING_SHARE / 2 or len(crossed) > max_count:
        return
    results = {
        _normalize_text(item.key): _normalize_text(table.formatted_results[item.key])
        for item in crossed
        if item.key is not None
    }
    positions = {key: index for index, key in enumerate(table.entries)}
    owners = {
        result: positions[key]
        for key, result in table.formatted_results.items()
        if _normalize_text(key) not in results
    }
    for diagnostic in crossed:
        key = diagnostic.key or ""
        name, result = _normalize_text(key), table.entries[key].rows[0].result
        distance = abs(positions[key] - owners.get(format_value(result), positions[key]))
        severity: Severity
        if any(_has_inverse_row(other.table, table, key) for other in neighbors):
            continue
        if results.get(results[name]) == name:
            severity = "error"
        elif (
            match_count < _MIN_MATCHING_ROWS
            or share < _MIN_WARNING_SHARE
            # The enum that was found for the results does not declare this one.
            or isinstance(result, Symbol)
            or name.startswith("bool")
            # Punctuation, as in `[]int`, makes it another text than the member's name.
            or (isinstance(result, str) and re.search(r"[^\w .-]", result))
            or source_text.shares_branch(diagnostic.where)
        ):
            continue
        elif _is_related_result(table, name, results[name]):
            if share < _MIN_ERROR_SHARE or len(crossed) > 1:
                continue
            severity = "warning"
        else:
            if distance > _MAX_COPY_DISTANCE:
                continue
            is_certain = share >= _MIN_ERROR_SHARE
            # The distance is 0 if no other row has the result, so that it is no copied row.
            if not (is_certain or (distance and (bound.key_enum or bound.result_enum))):
                continue
            severity = "error" if is_certain else "warning"
        if not source_text.is_explained(table, key):
            yield make_finding(replace(diagnostic, severity=severity), table.name, [key])


def _has_inverse_row(other: Table, table: Table, key: str) -> bool:
    """Whether `other` converts the result of `key` back, which shows that the row is intended."""
    return (
        other is not table
        and len(other.columns) == 1
        and (other.key_type, other.result_type) == (table.result_type, table.key_type)
        and other.formatted_results.get(table.formatted_results[key]) == key
    )


def _is_related_result(table: Table, key: str, result: str) -> bool:
    """Whether the row plausibly abbreviates its key, selects a variant or narrows a number type."""
    shorter, longer = sorted((key, result), key=len)
    remaining_letters = iter(longer)
    is_abbreviation = (
        longer.isalpha()
        and shorter[:1] + shorter[-1:] == longer[:1] + longer[-1:]
        and all(letter in remaining_letters for letter in shorter)
    )
    if is_abbreviation or table.result_type == "string":
        return is_abbreviation
    return shorter in longer or all(map(_SCALAR_TYPE.fullmatch, (key, result)))


def _list_names(value: Value) -> set[str]:
    if isinstance(value, Member):
        return set(map(_normalize_text, (value.name, value.declared_name, *value.aliases)))
    return {_normalize_text(format_value(value))}


def _normalize_text(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
