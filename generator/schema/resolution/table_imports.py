"""Reads the hand-written tables that mappings import or mirror, and checks them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from generator import rules
from generator.diagnostics import Diagnostic, DiagnosticList, Note, OpmapError, make_error
from generator.frontends import read_tables
from generator.frontends.query import TableQuery
from generator.ir import Entry, Enum, ListValue, Output, Row, Symbol, Table, format_value
from generator.naming import NamePattern
from generator.schema import Definition
from generator.schema.document import YamlNode
from generator.schema.fields import is_symbol
from generator.schema.models import MappingSpec, RowSpec
from generator.schema.resolution.draft import TableDraft
from generator.schema.resolution.entries import TableBuilder
from generator.schema.resolution.imports import SourceKey, format_defines
from generator.schema.resolution.mirrors import resolve_mirror_options
from generator.schema.resolution.scope import require_resolved
from generator.schema.resolution.source_columns import TableSource
from generator.schema.resolution.source_tables import TableBinder
from generator.schema.resolution.values import resolve_value
from generator.schema.source_models import TableImportSpec

# These keys supply rows, which an imported table has only from its source.
_CONFLICTING_KEYS = ("match", "members", "inverse", "through", "extends", "overload_on")


class TableSources:
    """The sources of every mapping. Those that cannot be read are reported and omitted."""

    def __init__(
        self,
        definitions: Mapping[str, Definition[MappingSpec]],
        enum_mirrors: Sequence[rules.Mirror],
        diagnostics: DiagnosticList,
    ) -> None:
        self._enum_mirrors, self._diagnostics = enum_mirrors, diagnostics
        references: dict[SourceKey, tuple[TableImportSpec, YamlNode]] = {}
        for name, definition in definitions.items():
            spec, node = definition.spec, definition.node
            if spec is None:
                continue
            if spec.import_:
                references[SourceKey(name)] = spec.import_, node / "import"
            for index, mirror in enumerate(spec.mirrors):
                references[SourceKey(name, index)] = mirror, node / "mirrors" / index
        queries = [_build_table_query(*reference) for reference in references.values()]
        self._sources: dict[SourceKey, TableSource] = {}
        self.files: list[Path] = [query.file for query in queries]
        for (key, reference), result in zip(references.items(), read_tables(queries), strict=True):
            if isinstance(result, OpmapError):
                diagnostics.extend(result.diagnostics)
            else:
                self._sources[key] = TableSource(result, *reference)
                self.files += result.included_files

    def import_table(
        self, name: str, spec: MappingSpec, node: YamlNode, draft: TableDraft
    ) -> Table:
        """Build and check a mapping whose rows are those of its `import`."""
        _reject_row_keys(node)
        source = require_resolved(self._sources.get(SourceKey(name)))
        binder = TableBinder(source, self._enum_mirrors, self._diagnostics)
        bound = binder.bind_table(draft.key_type, draft.columns, _list_unsupported(spec, draft))
        _check_columns(bound, draft, node)
        entries = dict(bound.entries) | _find_miss_entries(bound)
        for text, row_specs in spec.pairs.items():
            self._annotate_rows(bound, entries, text, row_specs, node / "pairs" / text)
        draft = replace(draft, entries=entries, unsupported=dict(bound.unsupported))
        builder = TableBuilder(
            name, spec.model_copy(update={"pairs": {}}), node, draft, self._diagnostics
        )
        table = builder.build_table(has_invalid_base=False)
        for key, (_, rows) in table.overridden.items():
            message = f"mapping `{name}` lists `{key}` as unsupported, but `{bound.name}` has it"
            note = Note(rows[0].location, "its row is defined here")
            location = (node / "unsupported" / key).key_location
            self._diagnostics.add_error(location, "stale", message, "remove it from the list", note)
        table = replace(
            table,
            location=bound.location,
            derived_keys=frozenset(),
            overridden={},
            invalid_keys={*table.invalid_keys, *bound.invalid_keys},
        )
        self._diagnostics.extend(_check_source_rows(bound))
        self._diagnostics.extend(_adapt_hint(item, bound) for item in rules.check_table(table))
        return table

    def check_mirrors(self, table: Table, spec: MappingSpec, node: YamlNode) -> None:
        for index, mirror_spec in enumerate(spec.mirrors):
            if (source := self._sources.get(SourceKey(table.name, index))) is None:
                continue
            options = resolve_mirror_options(
                mirror_spec, node / "mirrors" / index, table.key_type, self._diagnostics
            )
            pairs = {name: item.copy_name for name, item in options.pairs.items()}
            optional = {*options.unsupported, *table.unsupported}
            optional.update(table.entries if options.is_partial else ())
            binder = TableBinder(source, self._enum_mirrors, self._diagnostics)
            try:
                copy = binder.bind_table(table.key_type, table.columns, optional, pairs)
            except OpmapError as error:
                self._diagnostics.extend(error.diagnostics)
                continue
            # These already have an error.
            unmapped = {*table.invalid_keys, *(m.name for m in rules.find_unmapped_members(table))}
            self._diagnostics.extend(_check_source_rows(copy))
            selection = table.select_columns([table.columns.index(item) for item in copy.columns])
            diagnostics = rules.check_mirror(rules.TableMirror(selection, copy, options))
            self._diagnostics.extend(item for item in diagnostics if item.key not in unmapped)

    def _annotate_rows(
        self,
        bound: Table,
        entries: dict[str, Entry],
        text: str,
        specs: list[RowSpec],
        node: YamlNode,
    ) -> None:
        """Add the `lossy` and `why` of a `pairs` entry to the imported rows of its key."""
        location = node.key_location
        diagnostics = self._diagnostics
        key = resolve_value(bound.key_type, text, location, diagnostics)
        if key is None or (name := format_value(key)) in bound.invalid_keys:
            return
        fields = specs[0].model_fields_set if len(specs) == 1 else set()
        if not fields & {"lossy", "why"} or fields - {"lossy", "why", "to"}:
            message = "with `import`, a row in `pairs` only adds `lossy` or `why`"
            diagnostics.add_error(location, "shape", message, f"edit the row in `{bound.name}`")
            return
        if name not in entries:
            message = f"`pairs` has `{name}`, for which `{bound.name}` has no row"
            note = Note(bound.location, "the table is defined here")
            diagnostics.add_error(location, "stale", message, "remove it from `pairs`", note)
            return
        spec = specs[0]
        rows = entries[name].rows
        result = ", ".join(map(format_value, rows[0].cells))
        if "to" in fields and spec.to != result:
            message = f"`pairs` maps `{name}` to `{spec.to}`, but `{bound.name}` has `{result}`"
            note = Note(rows[0].location, "its row is defined here")
            diagnostics.add_error(location, "stale", message, "review the reason and `to`", note)
        rows = tuple(row._replace(lossy=spec.lossy or "", why=spec.why or "") for row in rows)
        entries[name] = Entry(key, rows)


def check_output_symbols(outputs: Iterable[Output], diagnostics: DiagnosticList) -> None:
    """Reject imported expressions in the tables of `outputs`, which may contain only names."""
    tables = {item.table for output in outputs for item in (*output.functions, *output.tables)}
    for table in tables:
        if not any(str(column.type).strip("[]") == "symbol" for column in table.columns):
            continue
        for row in (row for _, rows in table.entries.values() for row in rows):
            lists = (cell.items if isinstance(cell, ListValue) else (cell,) for cell in row.cells)
            if any(
                isinstance(v, Symbol) and not is_symbol(v.name) for items in lists for v in items
            ):
                message = f"an output uses mapping `{table.name}`, but this row has an expression"
                diagnostics.add_error(row.location, "import", message, "give the expression a name")


def _build_table_query(spec: TableImportSpec, node: YamlNode) -> TableQuery:
    return TableQuery(
        node.resolve_path(spec.file),
        node.key_location,
        spec.name,
        spec.index,
        include_dirs=tuple(map(node.resolve_path, spec.include_dirs)),
        defines=format_defines(spec.defines),
        target=spec.target,
        language=spec.language,
        uses_compiler=spec.compile,
    )


def _reject_row_keys(node: YamlNode) -> None:
    columns = (node / "columns").data if "columns" in node.data else {}
    nodes = [node / key for key in _CONFLICTING_KEYS if key in node.data]
    nodes += (
        node / "columns" / name / "match"
        for name, column in columns.items()
        if isinstance(column, dict) and "match" in column
    )
    if nodes:
        message = "this key cannot be used with `import`, which supplies every row"
        hint = "remove it, or change `import` to `mirrors` to compare the table with these rows"
        raise make_error(nodes[0].key_location, "shape", message, hint)


def _check_columns(bound: Table, draft: TableDraft, node: YamlNode) -> None:
    if missing := [column.name or "to" for column in draft.columns if column not in bound.columns]:
        message = f"the import has no source for column `{missing[0]}`"
        location = (node / "import" / "columns").key_location
        raise make_error(location, "shape", message, "add it to `columns`")
    default = draft.columns[0].default if draft.is_mapping else None
    if None not in (default, bound.miss_value) and default != bound.miss_value:
        message = f"`{bound.name}` has the default `{format_value(bound.miss_value or '')}`"
        note = Note(bound.location, "the table is defined here")
        location = (node / "default").value_location
        raise make_error(location, "conflict", message, "correct `default`", note)


def _list_unsupported(spec: MappingSpec, draft: TableDraft) -> set[str]:
    if not isinstance(draft.key_type, Enum):
        return set()
    patterns = [NamePattern.parse(text) for text in spec.unsupported if "*" in text]
    return {
        member.name
        for name, member in draft.key_type.by_name.items()
        if name in spec.unsupported or any(pattern.matches_name(name) for pattern in patterns)
    }


def _find_miss_entries(bound: Table) -> dict[str, Entry]:
    """Return a row for the member that `default:` handles by returning the result of its name."""
    result = bound.miss_value
    if result is None or not isinstance(bound.key_type, Enum):
        return {}
    return {
        member.name: Entry(member, (Row((result,), bound.location),))
        for member in rules.find_members_by_name(result, bound.key_type)
        if member.name not in bound.entries and member.name not in bound.unsupported
    }


def _check_source_rows(bound: Table) -> list[Diagnostic]:
    """Run the rules that concern the source text, as opposed to the mapping that it defines."""
    return [item for item in rules.check_table(bound) if item.rule in ("duplicate", "punctuation")]


def _adapt_hint(diagnostic: Diagnostic, bound: Table) -> Diagnostic:
    if diagnostic.rule != "unmapped":
        return diagnostic
    replacement = f"to `{bound.name}`"
    return replace(diagnostic, hint=diagnostic.hint.replace("to `pairs`", replacement, 1))
