"""The defects that `adopt` reports: those of `audit`, and those that the schema excuses.

`audit` reports only what is rarely deliberate. `adopt` also reports the less certain violations,
because the schema that it writes silences them from then on.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from generator.commands.adopt.candidates import Candidate
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.origins import SourceIndex
from generator.commands.audit.conventions import is_placeholder
from generator.commands.audit.crossed_rows import count_matching_rows
from generator.commands.repository.binding import BoundTable
from generator.diagnostics import Diagnostic, Severity
from generator.ir import Enum, Table
from generator.rules import check_inverse, check_table, find_unmapped_members, is_inverse

# The share of its enum that a table covers, from which `unmapped` is an error or a warning.
_ERROR_COVERAGE, _WARNING_COVERAGE = 3 / 4, 1 / 3
# More tables between two enums are variants, and not one conversion with its inverse.
_MAX_INVERSE_GROUP_SIZE = 4


def attach_findings(
    candidates: Sequence[Candidate], catalog: EnumCatalog, audit_findings: Sequence[Diagnostic]
) -> list[Diagnostic]:
    """Add each finding to the table that contains it, and return all of them."""
    tables = [
        catalog.index.bind_table(item.scanned)
        for item in candidates
        if item.scanned.table.key_type == "symbol" and not item.scanned.is_nested
    ]
    own = [*(*_check_rows(table, catalog) for table in tables), *_check_inverses(tables)]
    # The more severe of two findings at one position is kept.
    ordered = sorted([*own, *audit_findings], key=lambda item: item.severity == "error")
    findings = list({(item.rule, item.where): item for item in ordered}.values())
    index = SourceIndex(candidates)
    for finding in findings:
        if isinstance(candidate := index.find_origin(finding.where), Candidate):
            candidate.findings.append(finding)
    return findings


def _check_rows(bound: BoundTable, catalog: EnumCatalog) -> Iterator[Diagnostic]:
    scanned, table, enum, result_enum = bound
    if len(table.columns) != 1 or not isinstance(table.key_type, Enum):
        return
    if enum and not catalog.is_visible(enum, scanned.location.file):
        return
    # Any other table classifies its keys or replaces them, on purpose.
    maps_names = 2 * count_matching_rows(table) >= len(table.entries) and (
        enum is None or enum is not result_enum
    )
    for diagnostic in check_table(table):
        if diagnostic.rule in ("loss", "crossed") and maps_names:
            yield diagnostic
        elif diagnostic.rule == "unmapped" and enum and enum.scanned.kind == "enum":
            missing = [
                member
                for member in find_unmapped_members(table)
                if member.name not in enum.sentinels and not is_placeholder(member)
            ]
            coverage = len(table.entries) / (len(table.entries) + len(missing))
            if missing and coverage >= _WARNING_COVERAGE and not scanned.returns_key_on_miss:
                severity: Severity = "error" if coverage >= _ERROR_COVERAGE else "warning"
                yield replace(diagnostic, severity=severity)


def _check_inverses(tables: Sequence[BoundTable]) -> Iterator[Diagnostic]:
    groups: dict[object, list[Table]] = {}
    for _, table, *enums in tables:
        if all(enums) and enums[0] is not enums[1]:
            groups.setdefault((table.location.file, frozenset(enums)), []).append(table)
    for group in groups.values():
        for pair in permutations(group, 2) if len(group) <= _MAX_INVERSE_GROUP_SIZE else ():
            yield from check_inverse(*pair) if is_inverse(*pair) else ()
