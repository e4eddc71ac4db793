"""The result of an audit, and its summary of what was and was not read."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from generator.commands.audit.findings import Finding
from generator.commands.repository.discovery import SkippedPath
from generator.diagnostics import format_list, format_path
from generator.frontends.scan import UnreadTable

_REASON_LABELS = frozendict({"unsupported": "in unsupported languages"})


@dataclass(frozen=True)
class AuditReport:
    # Errors first. Those that a comment or the baseline hides are left out.
    findings: tuple[Finding, ...]
    file_count: int
    enum_count: int
    table_count: int
    # The number of enums that have copies, counting an enum and its copies once.
    copy_group_count: int
    skipped: tuple[SkippedPath, ...]
    unread_tables: tuple[UnreadTable, ...]
    # The number of `opmap:ignore` comments that took effect, and of findings in the baseline.
    suppressed_count: int
    baseline_count: int = 0

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return all(finding.severity != "error" for finding in self.findings)


def format_summary(report: AuditReport) -> str:
    error_count = sum(finding.severity == "error" for finding in report.findings)
    outcome = [
        _format_count(error_count, "error"),
        _format_count(len(report.findings) - error_count, "warning"),
    ]
    if report.baseline_count:
        outcome.append(f"{report.baseline_count} in the baseline")
    if report.suppressed_count:
        outcome.append(f"{report.suppressed_count} suppressed by `opmap:ignore`")
    lines = [", ".join(outcome)]
    if report.findings:
        lines.append(
            "next: fix them, mark intended ones with `opmap:ignore[rule]`, "
            "or accept all with `--baseline FILE --update-baseline`"
        )
    lines.append(
        f"read {_format_count(report.file_count, 'file')}: "
        f"{_format_count(report.enum_count, 'enum')} ({report.copy_group_count} with copies), "
        f"{_format_count(report.table_count, 'table')}"
    )
    for label, is_directory in (("files not read", False), ("directories not searched", True)):
        counts = Counter(
            item.reason for item in report.skipped if item.is_directory == is_directory
        )
        parts = [f"{n} {_REASON_LABELS.get(reason, reason)}" for reason, n in counts.most_common()]
        if parts:
            lines.append(f"{label}: {format_list(parts, len(parts))}")
    if report.unread_tables:
        lines.append(f"tables not read: {len(report.unread_tables)}")
    if report.skipped or report.unread_tables:
        lines[-1] += " (`--format json` lists them)"
    return "\n".join(lines)


def serialize_summary(report: AuditReport) -> dict[str, Any]:
    return {
        "files": report.file_count,
        "enums": report.enum_count,
        "copy_groups": report.copy_group_count,
        "tables": report.table_count,
        "suppressed": report.suppressed_count,
        "in_baseline": report.baseline_count,
        "skipped_paths": [
            {"path": format_path(item.path), "reason": item.reason, "detail": item.detail}
            for item in report.skipped
        ],
        "unread_tables": [
            {
                "file": format_path(location.file),
                "line": location.line,
                "name": name,
                "reason": reason,
            }
            for name, location, reason in report.unread_tables
        ],
    }


def _format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
