"""Compiles the schema in memory, and revises it until it is valid and every conversion is exact."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from generator.commands.adopt.candidates import Candidate, Conversion, iter_conversions
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.conversions import select_conversion
from generator.commands.adopt.document import SchemaPaths, build_document
from generator.commands.adopt.mappings import select_unsupported
from generator.commands.adopt.origins import OriginIndex
from generator.commands.adopt.rewrite.edits import build_edits
from generator.commands.adopt.rewrite.verification import verify_regions
from generator.commands.adopt.schema_enums import ImportedEnum, MirrorEntry, SchemaEnum
from generator.commands.pipeline import Compilation, compile_schema
from generator.diagnostics import Diagnostic, OpmapError
from generator.files import overlay_files
from generator.ir import PRESERVED_REASON, Enum, Table
from generator.output.change import FileChange
from generator.rules import (
    check_table,
    find_collisions,
    find_members_by_name,
    find_unmapped_members,
)

# The schema marks these as intentional, with a `# REVIEW:` comment if they are also findings.
_ACKNOWLEDGED_RULES = ("unmapped", "loss", "crossed", "stale")
# No schema key excuses these, so `check` reports them until the source is corrected.
_SOURCE_RULES = ("duplicate", "punctuation", "shifted")
_DRIFT_RULES = (*_ACKNOWLEDGED_RULES, *_SOURCE_RULES)


class ValidSchema(NamedTuple):
    text: str
    compilation: Compilation


class SchemaValidator:
    def __init__(
        self, candidates: Sequence[Candidate], catalog: EnumCatalog, paths: SchemaPaths
    ) -> None:
        self._candidates, self._catalog, self._paths = candidates, catalog, paths
        self.warnings: list[Diagnostic] = []

    @property
    def mirrored_enums(self) -> list[ImportedEnum]:
        enums = self._catalog.imported.values()
        return [
            enum for enum in enums if enum.readings and any(item.is_valid for item in enum.mirrors)
        ]

    def build_schema(self) -> ValidSchema:
        """Only what a pass has revised is compiled again, until the last pass."""
        revised: set[object] = set()
        while True:
            is_complete = not revised
            candidates = [
                item
                for item in self._candidates
                if item.conversion and (is_complete or item in revised)
            ]
            enums = [enum for enum in self.mirrored_enums if is_complete or enum in revised]
            schema, revised = self._run_pass(candidates, enums)
            if is_complete and schema and not revised:
                return schema

    def _run_pass(
        self, candidates: list[Candidate], enums: Sequence[SchemaEnum]
    ) -> tuple[ValidSchema | None, set[object]]:
        """Return the schema if it renders, and the entries that have been revised since."""
        edits, path = build_edits(candidates), self._paths.schema
        lines = build_document(candidates, enums, edits, self._paths, self._catalog.includes)
        text, origins = "".join(f"{line.text}\n" for line in lines), OriginIndex(path, lines, edits)
        changes = [FileChange(edit.file.path, edit.file.data, edit.content, True) for edit in edits]
        errors: dict[object, list[Diagnostic]] = {}

        def record_error(error: Diagnostic) -> bool:
            """Return whether `error` leaves the outputs renderable."""
            origin = origins.find_origin(error)
            errors.setdefault(origin, []).append(error)
            is_import = isinstance(origin, Candidate) and origin.strategies[0].kind == "import"
            return is_import or isinstance(origin, MirrorEntry) or error.rule in _DRIFT_RULES

        compilation = None
        try:
            with overlay_files({path: text.encode()}):
                compilation = compile_schema(path, None, (), changes, record_error)
            failures = compilation.diagnostics
        except OpmapError as error:
            failures = error.diagnostics
        for failure in failures:
            record_error(failure)
        if None in errors:
            raise OpmapError(*errors[None])
        tables = compilation.model.mappings if compilation else {}
        revised: set[object] = set()
        # Revising an enum converts its tables again, so that their errors no longer apply.
        for origin in sorted(errors, key=lambda item: isinstance(item, Candidate)):
            if not (isinstance(origin, Candidate) and origin in revised):
                revised |= self._revise_entry(origin, errors[origin], tables)
        if compilation is None or failures:
            if not revised:
                raise OpmapError(*failures)
            return None, revised
        for candidate, reason in _verify_outputs(candidates, compilation, self._paths):
            if candidate not in revised:
                revised |= self._reject_conversion(candidate, reason)
        return ValidSchema(text, compilation), revised

    def _revise_entry(
        self, origin: object, errors: list[Diagnostic], tables: Mapping[str, Table]
    ) -> set[object]:
        """Change the table, enum or mirror that has `errors`. Return what has changed."""
        if isinstance(origin, Candidate):
            return self._revise_table(origin, errors, tables.get(origin.name))
        if isinstance(origin, MirrorEntry):
            unexpected = [
                error for error in errors if error.where.line not in origin.wrong_id_lines
            ]
            if not unexpected:
                return set()
            origin.is_valid = False
            message = f"enum `{origin.copy.name}` is not a mirror: {unexpected[0].message}"
            self.warnings.append(
                Diagnostic(origin.copy.location, "import", message, severity="warning")
            )
            return {self._catalog.originals[origin.copy]}
        users = [
            item for item in self._candidates if item.conversion and origin in item.conversion.enums
        ]
        if not isinstance(origin, ImportedEnum):
            return {*self._reject_conversion(item, errors[0].message) for item in users}
        was_listed = origin.is_listed
        del origin.readings[0]
        if origin.is_listed and not was_listed:
            message = (
                f"enum `{origin.name}` is listed by name; its import failed: {errors[0].message}"
            )
            self.warnings.append(
                Diagnostic(
                    origin.source.location, "import", message, errors[0].hint, severity="warning"
                )
            )
        for candidate in users:
            candidate.conversion = None
            select_conversion(candidate, self._catalog)
        return {origin, *users}

    def _revise_table(
        self, candidate: Candidate, errors: list[Diagnostic], table: Table | None
    ) -> set[object]:
        conversion = candidate.conversion
        if conversion is None:
            return {candidate}
        if conversion.kind == "import":
            reported = {item.rule for item in candidate.findings if item.severity == "error"}
            errors = [
                error for error in errors if error.rule not in reported.intersection(_SOURCE_RULES)
            ]
        if not errors:
            return set()
        if (
            conversion.kind == "function"
            and conversion.is_mirrored
            and any(error.rule in _SOURCE_RULES for error in errors)
        ):
            conversion.is_mirrored = False
            return {candidate}
        fatal = [error for error in errors if error.rule not in _ACKNOWLEDGED_RULES]
        if not fatal and table and _acknowledge_drift(conversion, table):
            return {candidate}
        return self._reject_conversion(candidate, (fatal or errors)[0].message)

    def _reject_conversion(self, candidate: Candidate, reason: str) -> set[object]:
        candidate.reject_strategy(reason)
        select_conversion(candidate, self._catalog)
        return {candidate}


def _acknowledge_drift(conversion: Conversion, table: Table) -> bool:
    """Add the keys that excuse the rule violations of `table`. Return whether any is new."""
    before = deepcopy((conversion.reasons, conversion.unsupported, conversion.has_stale_members))
    for mapping in table.column_mappings.values():
        for result, kept_key, lost_keys, _ in find_collisions(mapping):
            for key in lost_keys:
                conversion.reasons.setdefault(key, {})["lossy"] = (
                    f"{kept_key} also maps to {result}"
                )
    missing = find_unmapped_members(table)
    if missing and conversion.kind == "import":
        names = [member.name for member in missing]
        conversion.unsupported = select_unsupported(names, len(table.entries))
        conversion.has_stale_members |= any(
            find_members_by_name(member, column.type)
            for column in table.columns
            if isinstance(column.type, Enum)
            for member in missing
        )
    for diagnostic in check_table(table):
        if diagnostic.rule in ("crossed", "stale") and diagnostic.key in table.entries:
            conversion.reasons.setdefault(diagnostic.key or "", {})["why"] = PRESERVED_REASON
        elif diagnostic.rule == "stale":
            conversion.has_stale_members = True
    return before != (conversion.reasons, conversion.unsupported, conversion.has_stale_members)


def _verify_outputs(
    candidates: Sequence[Candidate], compilation: Compilation, paths: SchemaPaths
) -> Iterator[tuple[Candidate, str]]:
    """Yield each conversion whose generated code differs from the original, with the reason."""
    by_file: dict[Path, list[Candidate]] = {}
    for candidate, _ in iter_conversions(candidates, "region"):
        by_file.setdefault(candidate.file.path, []).append(candidate)
    for name, host in compilation.hosts.items():
        content = host.host.replace_bodies(host.bodies)
        yield from verify_regions(by_file[paths.output_directory / name], content)
    owners = {
        candidate.name: candidate for candidate, _ in iter_conversions(candidates, "function")
    }
    for output in compilation.model.outputs:
        words = set(re.findall(r"\w+", compilation.files.get(output.path, b"").decode()))
        for function in output.functions:
            # A back end renames an identifier that its language or a standard header reserves.
            names = [
                function.name,
                *(name for name, _ in function.params if output.language == "python"),
            ]
            if renamed := next((name for name in names if words & {f"{name}_", f"m{name}"}), None):
                yield (
                    owners[function.table.name],
                    f"generated code cannot have the name `{renamed}`",
                )
