"""`opmap audit`: finds drift between hand-written enums and tables, without a schema."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from generator.commands.audit.baseline import Baseline
from generator.commands.audit.conversions import ConversionIndex
from generator.commands.audit.enum_copies import check_enum_copies
from generator.commands.audit.findings import SuppressionIndex
from generator.commands.audit.report import AuditReport
from generator.commands.audit.source_text import SourceText
from generator.commands.audit.table_checks import check_tables
from generator.commands.repository.copies import find_similar_pairs, group_copies
from generator.commands.repository.discovery import find_source_files
from generator.commands.repository.enums import list_enums
from generator.commands.repository.scanning import ProgressCallback, RepositoryScan, scan_files

type _StrPath = str | os.PathLike[str]


def audit(
    paths: _StrPath | Iterable[_StrPath] = ".",
    *,
    exclude: Sequence[str] = (),
    baseline: _StrPath | None = None,
    update_baseline: bool = False,
    jobs: int = 1,
    progress: ProgressCallback | None = None,
) -> AuditReport:
    """Audit `paths` as one code base, in `jobs` processes. Only `update_baseline` writes a file.

    Drift is in the report. `OpmapError` is raised only for an invalid path or baseline.
    """
    if update_baseline and baseline is None:
        raise ValueError("`update_baseline` requires `baseline`")
    roots = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    accepted = (
        None if baseline is None else Baseline(Path(baseline), may_be_missing=update_baseline)
    )
    patterns = [exclude] if isinstance(exclude, str) else exclude
    report = audit_scan(scan_files(find_source_files(roots, patterns), jobs, progress))
    if accepted is None:
        return report
    if update_baseline:
        accepted.replace_findings(report.findings, roots)
    findings = tuple(item for item in report.findings if not accepted.contains_finding(item))
    return replace(report, findings=findings, baseline_count=len(report.findings) - len(findings))


def audit_scan(repository: RepositoryScan) -> AuditReport:
    enums = list_enums(repository)
    source_text, suppressions = SourceText(), SuppressionIndex(repository.files)
    tables = [table for file in repository.files for table in file.scan.tables]
    pairs = find_similar_pairs(enums)
    groups = group_copies(pairs)
    findings = list(
        check_enum_copies(groups, pairs, ConversionIndex(tables), source_text, suppressions)
    )
    findings += (
        finding
        for finding in check_tables(repository, enums, source_text)
        if not suppressions.is_suppressed(finding.rule, *finding.locations)
    )
    findings.sort(key=lambda finding: (finding.severity != "error", finding.where))
    return AuditReport(
        tuple(findings),
        file_count=len(repository.files),
        enum_count=len(enums),
        table_count=len(tables),
        copy_group_count=len(groups),
        skipped=tuple(sorted(repository.skipped)),
        unread_tables=tuple(table for file in repository.files for table in file.scan.unread),
        suppressed_count=suppressions.used_count,
    )
