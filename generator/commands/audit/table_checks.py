"""Runs every check of the tables in a repository."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.commands.audit.arrays import check_arrays
from generator.commands.audit.conventions import is_test_file
from generator.commands.audit.findings import Finding, make_finding
from generator.commands.audit.single_tables import check_bound_table
from generator.commands.audit.source_text import SourceText
from generator.commands.audit.table_pairs import check_table_pairs
from generator.commands.repository.binding import BoundTable, EnumIndex
from generator.commands.repository.enums import RepositoryEnum
from generator.commands.repository.scanning import RepositoryScan
from generator.diagnostics import Note
from generator.frontends.scan import SourceScan

_NEIGHBOR_RADIUS = 8


def check_tables(
    repository: RepositoryScan, enums: Sequence[RepositoryEnum], source_text: SourceText
) -> list[Finding]:
    index = EnumIndex(enums)
    findings: list[Finding] = []
    bound_tables: list[BoundTable] = []
    for source, scan, _ in repository.files:
        if not (scan.tables or scan.diagnostics):
            continue
        tables = list(map(index.bind_table, scan.tables))
        file_findings = _check_file(scan, tables, source_text)
        if is_test_file(source):
            # A test's tables are data, which may be partial or crossed by design.
            findings += (
                item
                for item in file_findings
                if item.severity == "error" and item.rule != "crossed"
            )
        else:
            findings += file_findings
            bound_tables += tables
    findings += check_arrays([bound.scanned for bound in bound_tables], enums, index, source_text)
    findings += check_table_pairs(bound_tables, source_text)
    return list(_merge_crossed_rows(list(dict.fromkeys(findings))))


def _check_file(
    scan: SourceScan, tables: Sequence[BoundTable], source_text: SourceText
) -> Iterator[Finding]:
    for defect in (*scan.diagnostics, *(item for t in scan.tables for item in t.diagnostics)):
        yield make_finding(defect, "", [defect.message])
    for index, bound in enumerate(tables):
        neighbors = tables[max(0, index - _NEIGHBOR_RADIUS) : index + _NEIGHBOR_RADIUS]
        yield from check_bound_table(bound, neighbors, source_text)


def _merge_crossed_rows(findings: Sequence[Finding]) -> Iterator[Finding]:
    """Report a crossed row once, with the rows of other tables that contradict it as notes."""
    crossed = {finding.where: finding for finding in findings if finding.rule == "crossed"}
    for finding in findings:
        if finding.rule == "crossed":
            continue
        row = next(filter(None, map(crossed.get, finding.locations)), None)
        if row is None or finding.rule not in ("disagree", "one-way"):
            yield finding
        elif finding.rule == "disagree":
            others = (location for location in finding.locations if location != row.where)
            notes = (*row.notes, *(Note(other, "this row contradicts it") for other in others))
            severity = "error" if finding.severity == "error" else row.severity
            crossed[row.where] = replace(row, notes=tuple(dict.fromkeys(notes)), severity=severity)
    yield from crossed.values()
