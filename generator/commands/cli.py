"""The command line entry point: runs a command and prints its result."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
lazy import json

from generator.commands.arguments import parse_arguments
from generator.commands.check import check
from generator.commands.generate import generate
from generator.commands.pipeline import DEFAULT_SCHEMA
from generator.commands.printer import DiagnosticPrinter, serialize_diagnostic
from generator.commands.report import Report
from generator.commands.verify import verify
from generator.diagnostics import Diagnostic, OpmapError, format_path
lazy from generator.commands.adopt import adopt
lazy from generator.commands.audit import audit
lazy from generator.commands.audit.report import format_summary, serialize_summary
lazy from generator.commands.audit.sarif import build_sarif_log
lazy from generator.commands.init import create_schema
lazy from generator.commands.json_schema import format_json_schema

_DEFAULT_OUTPUT_DIRECTORY = "generated"
_EXIT_INTERRUPTED = 130


@dataclass(frozen=True)
class CommandResult:
    summary: str = ""
    json_fields: Mapping[str, Any] = frozendict()
    diagnostics: Sequence[Diagnostic] = ()
    shows_note_excerpts: bool = False
    # Printed to stdout byte for byte. The summary then goes to stderr.
    patch: bytes = b""

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


def main(argv: Sequence[str] | None = None) -> int:
    command, options = parse_arguments(argv)
    if argv is None and command != "adopt":
        # The process exits soon, so skip every garbage collection, including the final one.
        gc.disable()
        atexit.register(gc.freeze)
    print_result = _PRINTERS[options.pop("format", "text")]
    try:
        result = _COMMANDS[command](**options)
    except OpmapError as error:
        result = CommandResult(diagnostics=error.diagnostics)
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    try:
        print_result(result)
    except BrokenPipeError:
        # Otherwise Python raises it again when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return int(result.has_errors)


def _print_json(result: CommandResult) -> None:
    findings = [serialize_diagnostic(diagnostic) for diagnostic in result.diagnostics]
    document = {"ok": not result.has_errors, "findings": findings, **result.json_fields}
    print(json.dumps(document, indent=2), flush=True)


def _print_sarif(result: CommandResult) -> None:
    print(json.dumps(build_sarif_log(result.diagnostics), indent=2), flush=True)


def _print_text(result: CommandResult) -> None:
    DiagnosticPrinter(sys.stderr, result.shows_note_excerpts).print_all(result.diagnostics)
    if result.patch:
        sys.stdout.buffer.write(result.patch)
        sys.stdout.buffer.flush()
        print(result.summary, file=sys.stderr)
    elif result.summary:
        encoding = sys.stdout.encoding or "utf-8"
        print(result.summary.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def _format_file_count(count: int) -> str:
    return f"{count} file{'s' * (count != 1)}"


def _summarize_report(report: Report, unchanged_state: str = "up to date") -> CommandResult:
    lines = [f"wrote {format_path(path)}" for path in report.written]
    lines += [f"removed {format_path(path)}" for path in report.removed]
    summary = "\n".join(lines) or f"{_format_file_count(len(report.outputs))} {unchanged_state}"
    fields = {
        key: [format_path(item) if isinstance(item, Path) else item for item in items]
        for key, items in asdict(report).items()
    }
    return CommandResult(summary, fields)


def _run_verify(directories: list[str], tracked: bool = False) -> CommandResult:
    reports = [verify(directory, tracked=tracked) for directory in directories]
    outputs = tuple(path for report in reports for path in report.outputs)
    return _summarize_report(Report(outputs), "intact")


def _run_init(schema: str = DEFAULT_SCHEMA, out: str | None = None) -> CommandResult:
    return _summarize_report(create_schema(Path(schema), Path(out or _DEFAULT_OUTPUT_DIRECTORY)))


def _run_adopt(
    files: list[str],
    schema: str = DEFAULT_SCHEMA,
    out: str | None = None,
    exclude: Sequence[str] = (),
    rewrite: bool = False,
    diff: bool = False,
) -> CommandResult:
    out = out or (_DEFAULT_OUTPUT_DIRECTORY if schema == DEFAULT_SCHEMA else None)
    result = adopt(
        [Path(file) for file in files],
        Path(schema),
        out=Path(out) if out else None,
        exclude=exclude,
        rewrite=rewrite,
        diff=diff,
        jobs=os.process_cpu_count() or 1,
        progress=_print_progress if sys.stderr.isatty() else None,
    )
    counts = {
        "adopted": result.adopted_count,
        "rewritten": result.rewritten_count,
        "mirrors": result.mirror_count,
        "skipped": result.skipped_count,
        "faults": sum(diagnostic.severity == "error" for diagnostic in result.diagnostics),
        "unread": result.unread_file_count,
    }
    summary = f"read {_format_file_count(result.file_count)}: " + ", ".join(
        f"{count} {label}"
        for label, count in counts.items()
        if label in ("adopted", "skipped", "faults") or (count and label != "unread")
    )
    if result.unread_file_count:
        summary += f"; {_format_file_count(result.unread_file_count)} not read"
    written = [*map(format_path, result.written)]
    if not result.patch:
        summary += "".join(f"\nwrote {path}" for path in written) or "\nno schema written"
    fields: dict[str, Any] = counts | {"written": written}
    fields |= {"diff": result.patch.decode(errors="replace")} if diff else {}
    return CommandResult(summary, fields, result.diagnostics, patch=result.patch)


def _run_audit(**options: Any) -> CommandResult:
    progress = _print_progress if sys.stderr.isatty() else None
    report = audit(**options, jobs=os.process_cpu_count() or 1, progress=progress)
    return CommandResult(
        format_summary(report), serialize_summary(report), report.findings, shows_note_excerpts=True
    )


def _print_progress(file_number: int, file_count: int) -> None:
    text = f"reading {file_number}/{file_count}" if file_number < file_count else "\x1b[K"
    print(f"\r{text}", end="", file=sys.stderr)


_PRINTERS = frozendict({"text": _print_text, "json": _print_json, "sarif": _print_sarif})
_COMMANDS: Mapping[str, Callable[..., CommandResult]] = {
    "generate": lambda **options: _summarize_report(generate(**options)),
    "check": lambda **options: _summarize_report(check(**options)),
    "verify": _run_verify,
    "init": _run_init,
    "adopt": _run_adopt,
    "audit": _run_audit,
    "json-schema": lambda: CommandResult(format_json_schema().rstrip()),
    "cmake-dir": lambda: CommandResult(Path(__file__).parent.with_name("cmake").as_posix()),
}
