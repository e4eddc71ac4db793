"""Finds tables that are copies or inverses of each other, and checks each pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from generator.commands.audit.conventions import has_plain_results, is_placeholder
from generator.commands.audit.findings import Finding, make_finding
from generator.commands.audit.source_text import SourceText
from generator.commands.repository.binding import BoundTable
from generator.commands.repository.copies import find_overlapping_sets
from generator.commands.repository.enums import get_language
from generator.commands.repository.member_names import split_words
from generator.diagnostics import Severity
from generator.ir import Column, Entry, Enum, Member, Symbol, Table, Value, format_value
from generator.naming import normalize_name
from generator.rules import RuleDiagnostic, TableCopy, check_inverse, check_mirror
from generator.rules.messages import format_names

_MIN_SHARED_ROWS = 3
# The share of the larger table's rows that both have.
_MIN_AGREEMENT = 0.6
_MIN_COPY_AGREEMENT = 0.75
# Tables that are exact inverses in this share of their rows are meant to be so in all.
_MIN_BIJECTIVE_SHARE = 0.9
_MAX_REPORTED_ROWS = 3


@dataclass(frozen=True, eq=False)
class _Mapping:
    bound: BoundTable

    @cached_property
    def rows(self) -> dict[str, str]:
        """The result of each key, both in a form that is independent of the language."""
        entries = self.bound.table.entries.values()
        return {_get_identity(key): _get_identity(rows[0].result) for key, rows in entries}

    @cached_property
    def name_words(self) -> set[str]:
        scanned = self.bound.scanned
        words = split_words(scanned.variable or scanned.function)
        return {word.removesuffix("s") for word in words} - {"k", "g", "get", "map", "table"}

    @property
    def language(self) -> str:
        return get_language(self.bound.table.location.file)

    @property
    def has_undeclared_keys(self) -> bool:
        return isinstance(self.bound.table.key_type, Enum) and self.bound.key_enum is None

    @property
    def has_enum(self) -> bool:
        return bool(self.bound.key_enum or self.bound.result_enum)


def check_table_pairs(tables: Sequence[BoundTable], source_text: SourceText) -> Iterator[Finding]:
    mappings = [_Mapping(bound) for bound in tables if _is_comparable(bound)]
    # A row and its inverse are one feature.
    features = [{frozenset(row) for row in mapping.rows.items()} for mapping in mappings]
    # A row that differs from several tables is reported once.
    reported: set[object] = set()
    for first, second in sorted(find_overlapping_sets(features)):
        for finding in _check_pair(mappings[first], mappings[second], source_text):
            locations = [finding.where]
            if finding.rule == "disagree":
                locations += (note.where for note in finding.notes)
            identities = [(location, finding.rule, finding.keys) for location in locations]
            if reported.isdisjoint(identities):
                yield finding
            reported.update(identities)


def _is_comparable(bound: BoundTable) -> bool:
    table = bound.table
    return (
        len(table.columns) == 1
        and bound.scanned.form != "array"
        and len(table.entries) >= _MIN_SHARED_ROWS
        # Tables that classify their keys agree by chance.
        and 3 * len(set(table.formatted_results.values())) >= 2 * len(table.entries)
        and has_plain_results(table)
    )


def _get_identity(value: Value) -> str:
    if isinstance(value, Symbol):
        return normalize_name(value.name)
    if not isinstance(value, Member):
        return repr(value)
    # The prefix of an undeclared enum depends on the members that one table uses.
    return normalize_name(value.declared_name if value.value is None else value.name)


def _check_pair(first: _Mapping, second: _Mapping, source_text: SourceText) -> Iterator[Finding]:
    size = max(len(first.rows), len(second.rows))
    if min(len(first.rows), len(second.rows)) < _MIN_AGREEMENT * size:
        return
    equal_count = sum(second.rows.get(key) == result for key, result in first.rows.items())
    inverse_count = sum(second.rows.get(result) == key for key, result in first.rows.items())
    is_inverse = _can_be_inverses(first, second) and inverse_count >= max(2, _MIN_AGREEMENT * size)
    copy_severity = None
    if equal_count >= max(_MIN_SHARED_ROWS, _MIN_COPY_AGREEMENT * size):
        copy_severity = _classify_copies(first, second)
    if not (is_inverse or copy_severity):
        return
    texts: dict[str, str] = {}
    tables = {mapping: _project_table(mapping.bound.table, texts) for mapping in (first, second)}
    for mapping, other in ((second, first), (first, second)):
        table, other_table = tables[mapping], tables[other]
        if is_inverse:
            diagnostics = check_inverse(table, other_table)
        else:
            diagnostics = check_mirror(TableCopy(other_table, table))
        if len(diagnostics) > _MAX_REPORTED_ROWS:
            continue
        is_bijective = inverse_count + len(diagnostics) >= _MIN_BIJECTIVE_SHARE * size
        severity: Severity = copy_severity or "warning"
        if is_inverse:
            severity = "error" if is_bijective else "warning"
        for item in diagnostics:
            if item.rule == "disagree" and not _is_deliberate(
                item,
                table,
                other_table,
                source_text,
                is_inverse=is_inverse,
                has_undeclared_keys=mapping.has_undeclared_keys,
            ):
                key = item.key or ""
                # A parser and a printer may spell one member differently.
                is_synonym = is_inverse and (
                    other_table.formatted_results[table.formatted_results[key]] not in table.entries
                )
                diagnostic = replace(item, severity="warning" if is_synonym else severity)
                yield make_finding(diagnostic, table.name, [key])
        complete, partial = (mapping, other) if is_inverse else (other, mapping)
        omissions = [
            item
            for item in diagnostics
            if item.rule == "one-way" and _is_omission(item, complete, partial, is_inverse)
        ]
        # Copies that are not surely one table may differ in what they support.
        if omissions and (is_inverse or (copy_severity == "error" and first.has_enum)):
            yield _merge_omissions(omissions, table.name)


def _merge_omissions(diagnostics: Sequence[RuleDiagnostic], subject: str) -> Finding:
    first, keys = diagnostics[0], [item.key or "" for item in diagnostics]
    message = first.message + (f"; the same goes for {format_names(keys[1:])}" if keys[1:] else "")
    return make_finding(replace(first, message=message, severity="warning"), subject, keys)


def _can_be_inverses(first: _Mapping, second: _Mapping) -> bool:
    """Two tables that only share an enum are no inverses."""
    (_, table, key_enum, result_enum), (_, other, *other_enums) = first.bound, second.bound
    is_nearby = table.location.file.with_suffix("") == other.location.file.with_suffix("")
    # A row that maps a name to itself is its own inverse, and so no evidence.
    renames = ((key, result) for key, result in first.rows.items() if key != result)
    is_reversed = any(second.rows.get(result) == key for key, result in renames)
    if str(table.key_type) == str(table.result_type) and not is_reversed:
        return bool(
            key_enum and key_enum is not result_enum and [result_enum, key_enum] == other_enums
        )
    return [result_enum, key_enum] == other_enums and (is_nearby or bool(key_enum and result_enum))


def _classify_copies(first: _Mapping, second: _Mapping) -> Severity | None:
    """Return the severity of a row that differs; None if the tables have different purposes."""
    if first.bound.table.location.file == second.bound.table.location.file:
        return None
    if first.bound.key_enum is second.bound.result_enum is not None:
        return None
    if first.bound.result_enum is second.bound.key_enum is not None:
        return None
    smaller, larger = sorted((first.name_words, second.name_words), key=len)
    if first.language != second.language:
        is_similar = bool(smaller) and smaller <= larger
        return "error" if is_similar else "warning" if first.has_enum and second.has_enum else None
    # Within a language, a second table of the same name is often a variant for another target.
    if not smaller or smaller != larger:
        return None
    is_name_table = first.has_enum and "string" in (
        first.bound.table.key_type,
        first.bound.table.result_type,
    )
    return "error" if is_name_table else "warning"


def _is_deliberate(
    diagnostic: RuleDiagnostic,
    table: Table,
    other: Table,
    source_text: SourceText,
    *,
    is_inverse: bool,
    has_undeclared_keys: bool,
) -> bool:
    """Whether the row of `table` that disagrees with `other` probably does so on purpose."""
    key = diagnostic.key or ""
    other_key = table.formatted_results[key] if is_inverse else key
    other_result = other.formatted_results[other_key]
    # A result that `table` does not know may be an alias from a header that was not scanned.
    if is_inverse and other_result not in table.entries and has_undeclared_keys:
        return True
    if not is_inverse and normalize_name(table.formatted_results[key]) == normalize_name(
        other_result
    ):
        return True
    return any(
        source_text.is_explained(item, name)
        or source_text.shares_branch(item.entries[name].rows[0].location)
        for item, name in ((table, key), (other, other_key))
    )


def _is_omission(
    diagnostic: RuleDiagnostic, complete: _Mapping, partial: _Mapping, is_inverse: bool
) -> bool:
    """Whether `partial` should have the row that `diagnostic` reports in `complete`."""
    scanned = partial.bound.scanned
    entry = complete.bound.table.entries.get(diagnostic.key or "")
    if entry is None or not scanned.is_complete or scanned.is_nested:
        return False
    key, result = entry.key, entry.rows[0].result
    # The row may be there under another key.
    is_renamed = _get_identity(key if is_inverse else result) in partial.rows.values()
    return not is_renamed and not any(
        isinstance(value, Member) and is_placeholder(value) for value in (key, result)
    )


def _project_table(table: Table, texts: dict[str, str]) -> Table:
    """Return `table` with strings for keys and results. `texts` has the one for each identity."""

    def get_text(value: Value) -> str:
        return texts.setdefault(_get_identity(value), format_value(value))

    entries = {
        get_text(key): Entry(get_text(key), (row._replace(cells=(get_text(row.result),)),))
        for key, (row, *_) in table.entries.values()
    }
    return replace(
        table,
        key_type="string",
        columns=(Column("string"),),
        entries=entries,
        unsupported={get_text(item.key): item for item in table.unsupported.values()},
        miss_value=None if table.miss_value is None else get_text(table.miss_value),
    )
