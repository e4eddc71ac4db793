"""Runs the rules for one table, and keeps the diagnostics that are probably not deliberate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.commands.audit.conventions import has_plain_results, is_placeholder
from generator.commands.audit.crossed_rows import count_matching_rows, select_crossed_rows
from generator.commands.audit.findings import Finding, make_finding
from generator.commands.audit.source_text import SourceText
from generator.commands.repository.binding import BoundTable
from generator.diagnostics import Severity
from generator.ir import Member, Symbol, Table, Value
from generator.rules import find_unmapped_members
from generator.rules.messages import format_names, format_table, make_member_note
from generator.rules.registry import TableRows, run_rules

_MAX_MISSING_MEMBERS = 3
_MIN_NEARLY_COMPLETE_ROWS = 4
# The share of its enum that a nearly complete table covers. Less suffices if it is a table of
# names, or if it lacks only the newest members.
_MIN_COVERAGE, _MIN_EXPECTED_COVERAGE = 0.9, 0.8


def check_bound_table(
    bound: BoundTable, neighbors: Sequence[BoundTable], source_text: SourceText
) -> Iterator[Finding]:
    """`neighbors` are tables near `bound` in its file."""
    yield from _check_duplicates(bound, source_text)
    yield from _check_exhaustiveness(bound)
    table = bound.table
    if len(table.columns) != 1 or bound.scanned.form == "array":
        return
    diagnostics = run_rules(table)
    for diagnostic in diagnostics:
        key = diagnostic.key or ""
        # Other punctuation is often part of a format.
        if diagnostic.rule == "punctuation" and _has_stray_quote(table, key):
            yield make_finding(diagnostic, table.name, [key])
    crossed = [item for item in diagnostics if item.rule == "crossed"]
    yield from select_crossed_rows(bound, crossed, neighbors, source_text)


def _has_stray_quote(table: Table, key: str) -> bool:
    texts = (key, table.formatted_results.get(key, ""))
    return any(text.count(quote) == 1 for text in texts for quote in "\"'`")


def _check_duplicates(bound: BoundTable, source_text: SourceText) -> Iterator[Finding]:
    """A `switch` cannot repeat a key, and a list of records or a multimap may."""
    scanned, table = bound.scanned, bound.table
    # Branches with side effects may all run.
    is_plain_chain = (
        scanned.form == "if-chain" and not scanned.is_dispatch and has_plain_results(table)
    )
    if scanned.form not in ("map", "designated", "set") and not is_plain_chain:
        return
    if not table.shadowed_keys and all(len(rows) == 1 for _, rows in table.entries.values()):
        return
    if source_text.is_multimap(table.location):
        return
    for diagnostic in run_rules(TableRows(table)):
        name = diagnostic.key or ""
        if diagnostic.rule != "duplicate" or name not in table.entries:
            continue
        key, rows = table.entries[name]
        if not _is_constant(key) or len({row.condition for row in rows}) > 1:
            continue
        if source_text.is_assignment(diagnostic.where):
            continue
        is_repeated = len({row.cells for row in rows}) == 1 < len(rows) or table.is_set
        severity: Severity = "warning" if is_repeated else "error"
        yield make_finding(replace(diagnostic, severity=severity), table.name, [name])


def _list_member_keys(table: Table) -> list[Member]:
    keys = [entry.key for entry in table.entries.values()]
    keys += (item.key for item in table.unsupported.values())
    return [key for key in keys if isinstance(key, Member)]


def _is_constant(key: Value) -> bool:
    return not isinstance(key, Symbol) or key.name.isidentifier()


def _check_exhaustiveness(bound: BoundTable) -> Iterator[Finding]:
    scanned, table, enum, _ = bound
    if enum is None or table.is_set or enum.scanned.kind not in ("enum", "xmacro"):
        return
    if not scanned.is_complete or scanned.is_nested or scanned.returns_key_on_miss:
        return
    row_count = len(table.entries) + len(table.unsupported)
    if row_count < _MIN_NEARLY_COMPLETE_ROWS or 2 * row_count < len(enum.enum.members):
        return
    missing = [
        member
        for member in find_unmapped_members(table)
        if member.name not in enum.sentinels and not is_placeholder(member)
    ]
    is_name_table = table.result_type == "string" and 2 * count_matching_rows(table) > row_count
    last_location = max(key.location for key in _list_member_keys(table))
    is_outdated = all(member.location > last_location for member in missing)
    # Branches often leave some members to the default, but a conversion rarely just the newest.
    is_conversion = has_plain_results(table) and not scanned.is_dispatch
    if scanned.form in ("switch", "if-chain") and not (
        is_name_table or (is_conversion and is_outdated and enum is not bound.result_enum)
    ):
        return
    min_coverage = _MIN_EXPECTED_COVERAGE if is_name_table or is_outdated else _MIN_COVERAGE
    if not missing or row_count < min_coverage * (row_count + len(missing)):
        return
    if len(missing) > _MAX_MISSING_MEMBERS and not is_name_table:
        return
    # If many keys share a result, the default is one more such group.
    if 2 * len({rows[0].cells for _, rows in table.entries.values()}) <= len(table.entries) and (
        table.miss_value is not None
    ):
        return
    names = [member.declared_name for member in missing]
    yield Finding(
        table.location,
        "unmapped",
        f"{format_table(table)} has no entry for {format_names(names)}",
        f"add {'them' if names[1:] else 'it'}; the table has {row_count} members of `{enum.name}`",
        (make_member_note(enum.enum, missing[0]),),
        severity="warning",
        subject=table.name,
        keys=tuple(names),
    )
