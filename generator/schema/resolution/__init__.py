"""Resolves the names in a schema, builds the IR and runs the rules on it."""

from typing import NamedTuple

from generator.diagnostics import DiagnosticList
from generator.ir import Model
from generator.schema import Schema
from generator.schema.resolution.enums import resolve_enums
from generator.schema.resolution.imports import read_enum_sources
from generator.schema.resolution.mappings import resolve_mappings
from generator.schema.resolution.mirrors import check_enum_mirrors
from generator.schema.resolution.outputs import resolve_outputs
from generator.schema.resolution.table_imports import TableSources, check_output_symbols


class Resolution(NamedTuple):
    # Complete only if `diagnostics` is empty.
    model: Model
    diagnostics: DiagnosticList
    # Enums that are declared but absent from `model` because of an error.
    invalid_enums: frozenset[str]


def resolve_schema(schema: Schema) -> Resolution:
    diagnostics = DiagnosticList(schema.diagnostics)
    sources = read_enum_sources(schema.enums, diagnostics)
    enums = resolve_enums(schema.enums, sources, diagnostics)
    enum_mirrors = check_enum_mirrors(schema.enums, sources, enums, diagnostics)
    table_sources = TableSources(schema.mappings, enum_mirrors, diagnostics)
    mappings = resolve_mappings(schema.mappings, enums, table_sources, diagnostics)
    outputs = resolve_outputs(schema, enums, mappings, diagnostics)
    if table_sources.files:
        check_output_symbols(outputs, diagnostics)
    source_files = (path for source in sources.values() for path in source.declaration.files)
    model = Model(
        schema_path=schema.path,
        output_directory=schema.output_directory,
        enums=enums.resolved,
        mappings=mappings.resolved,
        outputs=tuple(outputs),
        inputs=tuple(dict.fromkeys((*schema.files.values(), *source_files, *table_sources.files))),
    )
    return Resolution(model, diagnostics, frozenset(schema.enums.keys() - enums.resolved.keys()))
