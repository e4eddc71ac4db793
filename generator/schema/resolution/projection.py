"""Resolves `mapping.column` references, and the `columns` key of a function or a table."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from generator.diagnostics import DiagnosticList, Location, format_list
from generator.ir import KEY_COLUMN, FunctionKind, Table
from generator.naming import NameSuggester
from generator.schema.document import YamlNode
from generator.schema.resolution.scope import Scope, require_resolved


class MappingScope(Scope[Table]):
    """The mappings of a schema, in which each column of a record table is a mapping too."""

    def find(self, name: str, location: Location) -> Table | None:
        mapping_name, separator, column_name = name.partition(".")
        table = super().find(mapping_name, location)
        if table is None or not separator:
            return table
        names = [column.name for column in table.columns if column.name]
        if column_name not in names:
            _report_unknown_column(table, column_name, names, location, self._diagnostics)
            return None
        return table.column_mappings[column_name]


class ColumnSelector:
    def __init__(self, diagnostics: DiagnosticList) -> None:
        self._diagnostics = diagnostics
        # Back ends share data between functions whose tables are the same object.
        self._get_selection = cache(_build_selection)

    def select_columns(
        self, table: Table, kind: FunctionKind, names: Collection[str], node: YamlNode
    ) -> Table:
        """Reduce `table` to `names`. The unnamed column is `text` for `name`, and else `to`."""
        result_name = "text" if kind == "name" else "to"
        columns = () if kind == "contains" else table.columns
        indexes = {column.name or result_name: index for index, column in enumerate(columns)}
        valid_names = [KEY_COLUMN, *indexes]
        unknown_names = [name for name in names if name not in valid_names]
        for name in unknown_names:
            location = (node / name).key_location
            _report_unknown_column(table, name, valid_names, location, self._diagnostics)
        selected = tuple((name, indexes[name]) for name in names if name in indexes)
        return require_resolved(None if unknown_names else self._get_selection(table, selected))


def _build_selection(table: Table, selected: tuple[tuple[str, int], ...]) -> Table:
    if [name for name, _ in selected] == [column.name for column in table.columns]:
        return table
    columns = tuple(table.columns[index]._replace(name=name) for name, index in selected)
    return replace(table.select_columns([index for _, index in selected]), columns=columns)


def _report_unknown_column(
    table: Table, name: str, names: list[str], location: Location, diagnostics: DiagnosticList
) -> None:
    default = f"its columns are {format_list(names)}" if names else f"write `{table.name}`"
    hint = NameSuggester(names).format_hint(name, default)
    message = f"mapping `{table.name}` has no column `{name}`"
    diagnostics.add_error(location, "unknown-name", message, hint)
