"""`opmap check`."""

from collections.abc import Sequence
from pathlib import Path

from generator.commands.pipeline import DEFAULT_SCHEMA, StrPath, build_plan, compile_schema
from generator.commands.report import Report
from generator.diagnostics import Diagnostic, DiagnosticList, format_path
from generator.output.change import FileChange
from generator.output.git import check_tracked


def check(
    schema: StrPath = DEFAULT_SCHEMA,
    *,
    out: StrPath | None = None,
    only: Sequence[str] = (),
    tracked: bool = False,
) -> Report:
    """Raise `OpmapError` if `generate` would change any file. Writes nothing."""
    compilation = compile_schema(Path(schema), out, only)
    plan = build_plan(compilation)
    diagnostics = DiagnosticList(item for item in plan.conflicts if item.rule == "merge")
    merged_paths = {item.where.file for item in diagnostics}
    diagnostics += (
        _report_outdated(item) for item in plan.changes if item.path not in merged_paths
    )
    if tracked:
        diagnostics.extend(check_tracked(plan.expected_paths))
    diagnostics.raise_if_any()
    return Report(
        plan.expected.output_paths,
        compilation.inputs,
        standards=compilation.standards,
        hosts=plan.expected.host_paths,
    )


def _report_outdated(change: FileChange) -> Diagnostic:
    if change.current is None:
        state = "is missing"
    elif change.expected is None:
        state = "is no longer generated"
    else:
        state = "is out of date"
    message = f"`{format_path(change.path)}` {state}"
    return change.make_diagnostic("outdated", message, "run `opmap`")
