"""The `adopt` command: writes a schema that checks, or regenerates, hand-written tables."""

import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from generator.commands.adopt.candidates import Candidate, iter_conversions
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.conversions import select_conversion
from generator.commands.adopt.document import SchemaPaths
from generator.commands.adopt.enum_mirrors import add_mirrors
from generator.commands.adopt.findings import attach_findings
from generator.commands.adopt.rewrite.edits import build_edits
from generator.commands.adopt.rewrite.locations import relocate_diagnostics
from generator.commands.adopt.rewrite.patch import format_patch
from generator.commands.adopt.selection import make_skip_warning, select_tables
from generator.commands.adopt.validation import SchemaValidator, ValidSchema
from generator.commands.audit import audit_scan
from generator.commands.audit.conventions import is_test_file
from generator.commands.generate import write_outputs
from generator.commands.pipeline import build_plan, disable_garbage_collection
from generator.commands.repository.discovery import SkippedPath, find_source_files
from generator.commands.repository.ignore_files import find_repository_root
from generator.commands.repository.scanning import ProgressCallback, RepositoryScan, scan_files
from generator.diagnostics import (
    Diagnostic,
    DiagnosticList,
    Location,
    OpmapError,
    RuleId,
    format_path,
    make_error,
)
from generator.files import read_bytes
from generator.frontends import share_enums, share_worker
from generator.frontends.scan import SourceScan
from generator.frontends.scan_reader import share_scans
from generator.output.change import FileChange
from generator.output.filesystem import convert_os_errors, resolve_path
from generator.output.git import check_committed

__all__ = ["AdoptResult", "adopt"]

_RULES_BY_SKIP_REASON: frozendict[str, RuleId] = frozendict(
    unparsable="syntax", binary="encoding", unreadable="file", oversized="limit"
)


@dataclass(frozen=True)
class AdoptResult:
    # Defects are errors. Skipped tables and files are warnings.
    diagnostics: tuple[Diagnostic, ...]
    file_count: int
    # The source files that no front end has read.
    unread_file_count: int
    # The tables in the schema, and those of them that became regions.
    adopted_count: int = 0
    rewritten_count: int = 0
    mirror_count: int = 0
    written: tuple[Path, ...] = ()
    patch: bytes = b""

    @property
    def skipped_count(self) -> int:
        return sum(diagnostic.rule == "skipped" for diagnostic in self.diagnostics)


@disable_garbage_collection()
def adopt(
    paths: Sequence[Path],
    schema: Path,
    *,
    out: Path | None = None,
    exclude: Sequence[str] = (),
    rewrite: bool = False,
    diff: bool = False,
    jobs: int = 1,
    progress: ProgressCallback | None = None,
) -> AdoptResult:
    """Write `schema` and its outputs for the tables and enums in `paths`, if there are any.

    With `diff`, the result has the changes as a patch, and nothing is written.
    """
    if os.path.lexists(schema):
        message = f"`{format_path(schema)}` already exists; `adopt` never overwrites a schema"
        hint = "remove it and its lock, or name a new file with --schema"
        raise make_error(Location(schema), "overwrite", message, hint)
    sources = find_source_files(map(resolve_path, paths), exclude)
    sources.files = [item for item in sources.files if item.is_explicit or not is_test_file(item)]
    repository = scan_files(sources, jobs, progress)
    catalog, audit_findings = EnumCatalog(repository), audit_scan(repository).findings
    add_mirrors(catalog, audit_findings)
    selection = select_tables(repository, catalog, rewrite=rewrite)
    candidates = selection.candidates
    diagnostics = [*attach_findings(candidates, catalog, audit_findings), *selection.diagnostics]
    for candidate in candidates:
        select_conversion(candidate, catalog)
    root = Path(os.path.commonpath([item.root for item in sources.files] or [Path.cwd()]))
    schema = resolve_path(schema)
    directory = root if rewrite else resolve_path(out or schema.parent / "generated")
    validator = SchemaValidator(candidates, catalog, SchemaPaths(schema, directory, root))
    # Regions move the lines of the enums below them.
    enum_cache = nullcontext() if rewrite else share_enums()
    with share_worker(), share_scans(_list_reusable_scans(repository)), enum_cache:
        valid = validator.build_schema()
    diagnostics += (*validator.warnings, *_list_table_diagnostics(candidates))
    diagnostics += _list_file_warnings(repository.skipped)
    adopted_count = sum(item.conversion is not None for item in candidates)
    mirror_count = sum(item.is_valid for enum in validator.mirrored_enums for item in enum.mirrors)
    written, patch = tuple[Path, ...](), b""
    if adopted_count or mirror_count:
        written, patch = (
            ((), _build_patch(schema, valid)) if diff else (_write_files(schema, valid), b"")
        )
    if written:
        hosts = valid.compilation.hosts.values()
        diagnostics = list(relocate_diagnostics(diagnostics, build_edits(candidates), hosts))
    return AdoptResult(
        tuple(sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: diagnostic.where)),
        len(repository.files),
        sum(item.reason in (*_RULES_BY_SKIP_REASON, "unsupported") for item in repository.skipped),
        adopted_count,
        len([*iter_conversions(candidates, "region")]),
        mirror_count,
        written,
        patch,
    )


def _list_reusable_scans(repository: RepositoryScan) -> dict[tuple[Path, bytes], SourceScan]:
    """Return the scans that an import would only repeat."""
    return {
        (source.path, read_bytes(source.path)): scan
        for source, scan, _ in repository.files
        if scan.tables or scan.enums
    }


def _list_table_diagnostics(candidates: Sequence[Candidate]) -> Iterator[Diagnostic]:
    for candidate in candidates:
        name, conversion = candidate.scanned.table.name, candidate.conversion
        if conversion is None:
            yield make_skip_warning(name, candidate.location, candidate.failures["import"])
        elif conversion.preserved:
            yield from conversion.preserved.diagnostics
        elif conversion.kind == "import" and (reason := candidate.failures.get("region")):
            message = f"table `{name}` is imported, not rewritten: {reason}"
            yield Diagnostic(candidate.location, "import", message, severity="warning")


def _list_file_warnings(skipped: Sequence[SkippedPath]) -> Iterator[Diagnostic]:
    for path, reason, _, detail in skipped:
        if rule := _RULES_BY_SKIP_REASON.get(reason):
            message = f"`{path.name}` is {reason}" + f": {detail}" * bool(detail)
            yield Diagnostic(Location(path), rule, message, severity="warning")


def _build_patch(schema: Path, valid: ValidSchema) -> bytes:
    plan = build_plan(valid.compilation)
    DiagnosticList(plan.conflicts).raise_if_any()
    return format_patch([FileChange(schema, None, valid.text.encode()), *plan.changes])


def _write_files(schema: Path, valid: ValidSchema) -> tuple[Path, ...]:
    """Write the schema and its outputs, or nothing."""
    hosts: dict[Path | None, list[Path]] = {}
    for host in valid.compilation.hosts.values():
        path = resolve_path(host.host.path)
        hosts.setdefault(find_repository_root(path.parent), []).append(path)
    DiagnosticList(*check_committed(*item) for item in hosts.items()).raise_if_any()
    DiagnosticList(build_plan(valid.compilation).conflicts).raise_if_any()
    with convert_os_errors(schema, "write"):
        schema.parent.mkdir(parents=True, exist_ok=True)
        with schema.open("xb") as stream:
            stream.write(valid.text.encode())
    try:
        return schema, *write_outputs(valid.compilation).written
    except OpmapError:
        schema.unlink()
        raise
