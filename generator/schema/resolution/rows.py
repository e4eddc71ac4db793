"""Builds the rows of one key: their cells, and the conditions that select them."""

from typing import Any

from generator import rules
from generator.diagnostics import DiagnosticList, Location, format_list, make_error
from generator.ir import (
    BuildCondition,
    Column,
    Enum,
    IntType,
    ListType,
    Member,
    Row,
    Value,
    format_value,
)
from generator.naming import NameSuggester
from generator.rules.messages import format_names
from generator.rules.rows import find_overlaps
from generator.schema.document import YamlNode
from generator.schema.models import ROW_KEYS, RowSpec
from generator.schema.resolution.cells import (
    CHECKED_CONSTANT_KEYS,
    resolve_cell,
    resolve_checked_constant,
)
from generator.schema.resolution.draft import TableDraft
from generator.schema.resolution.overrides import PartialCells, PartialRow, merge_rows
from generator.schema.resolution.values import resolve_member


class RowResolver:
    def __init__(
        self, name: str, node: YamlNode, draft: TableDraft, diagnostics: DiagnosticList
    ) -> None:
        self._name = name
        self._node = node
        self._draft = draft
        self._diagnostics = diagnostics
        self._indexes = {column.name or "to": index for index, column in enumerate(draft.columns)}
        self._suggester = NameSuggester([*self._indexes, *ROW_KEYS])
        self.merged_keys: set[str] = set()

    def resolve_rows(
        self, key: Value | None, text: str, specs: list[RowSpec], node: YamlNode
    ) -> tuple[Row, ...] | None:
        """Return the rows in descending order of `since`, or None if `key` or any is invalid."""
        if self._is_list_cell(node.data):
            cell = resolve_cell(self._draft.result_type, node, self._diagnostics)
            return None if cell is None else (Row((cell,), node.key_location),)
        if not specs:
            message, hint = f"key `{text}` has no rows", "list it in `unsupported`"
            self._diagnostics.add_error(node.key_location, "shape", message, hint)
            return None
        error_count = len(self._diagnostics)
        rows = [
            row
            for index, spec in enumerate(specs)
            if (row := self._resolve_row(text, spec, node / index))
        ]
        if key is None:
            return None
        rows.sort(key=lambda item: -1 if item.row.since is None else item.row.since, reverse=True)
        if self._draft.derivation and not self._draft.is_mapping:
            if len(self._diagnostics) == error_count:
                with self._diagnostics.collect_errors():
                    rows = self._add_inherited_cells(format_value(key), rows)
            if len(self._diagnostics) > error_count:
                return None
        completed_rows = [
            row._replace(cells=values)
            for row, cells in rows
            if (values := self.complete_cells(key, cells, row.location))
        ]
        return tuple(completed_rows) if len(self._diagnostics) == error_count else None

    def complete_cells(
        self, key: Value, cells: PartialCells, location: Location
    ) -> tuple[Value, ...] | None:
        """Add the cells that `match` and `default` supply, and report those that remain missing."""
        values = []
        missing = []
        for index, column in enumerate(self._draft.columns):
            if index in cells:
                values.append(cells[index])
            elif matches := find_matches(key, column):
                values.append(self._select_match(key, column, matches))
            elif column.default is not None:
                values.append(column.default)
            else:
                missing.append(column.name)
        if missing:
            self._report_missing_cells(format_value(key), missing, location)
        valid_values = tuple(value for value in values if value is not None)
        return valid_values if len(valid_values) == len(self._draft.columns) else None

    def _is_list_cell(self, data: Any) -> bool:
        """Whether `data` is the list that a key maps to, as opposed to a list of rows."""
        return (
            self._draft.is_mapping
            and isinstance(self._draft.result_type, ListType)
            and isinstance(data, list)
            and not any(isinstance(item, dict) for item in data)
        )

    def _resolve_row(self, text: str, spec: RowSpec, node: YamlNode) -> PartialRow | None:
        cells = self._resolve_cells(text, node)
        when = None if spec.when is None else self._resolve_dtypes(spec.when, node / "when")
        if spec.since is not None and not 0 <= spec.since <= IntType().max_value:
            message = f"version `{spec.since}` is negative or does not fit `int32`"
            hint = f"use a version from 0 to {IntType().max_value}"
            self._diagnostics.add_error((node / "since").value_location, "range", message, hint)
        if cells is None:
            return None
        row = Row(
            cells=tuple(cell for cell in cells.values() if cell is not None),
            location=node.key_location,
            lossy=spec.lossy or "",
            why=spec.why or "",
            when=when,
            since=spec.since,
            condition=BuildCondition.parse(spec.if_) if spec.if_ else None,
        )
        return PartialRow(row, cells)

    def _add_inherited_cells(self, name: str, rows: list[PartialRow]) -> list[PartialRow]:
        """Merge `rows` with the inherited entry, unless they have every cell and replace it."""
        draft = self._draft
        column_count = len(draft.columns) - draft.added_column_count
        omitted = sorted(
            {index for row in rows for index in row.find_omitted_indexes(column_count)}
        )
        if not omitted:
            return rows
        if gap := draft.gaps.get(name):
            columns = format_names([draft.columns[index].name for index in omitted])
            message = f"mapping `{self._name}` cannot inherit {columns} for `{name}`: {gap.reason}"
            raise make_error(rows[0].row.location, gap.rule, message, "write every cell")
        if name not in draft.entries:
            return rows
        inherited_rows = draft.entries[name].rows
        if any(find_overlaps(item.row for item in rows)):
            # Merging would hide the unreachable row from the `overlap` rule.
            inherited_cells = dict(enumerate(inherited_rows[0].cells))
            return [PartialRow(row, {**inherited_cells, **cells}) for row, cells in rows]
        self.merged_keys.add(name)
        return merge_rows(name, rows, inherited_rows)

    def _resolve_cells(self, text: str, node: YamlNode) -> PartialCells | None:
        """Resolve the cells that the row writes. Return None if its structure is invalid."""
        draft, diagnostics = self._draft, self._diagnostics
        if not isinstance(node.data, dict):
            if draft.is_mapping:
                return {0: resolve_cell(draft.result_type, node, diagnostics)}
            message = f"the row of `{text}` must be a mapping of columns to cells"
            hint = f"write `{{{draft.columns[0].name}: ...}}`, or `{{}}` for the defaults"
            diagnostics.add_error(node.value_location, "shape", message, hint)
            return None
        names = [name for name in node.data if name not in ROW_KEYS]
        if draft.is_mapping and names and CHECKED_CONSTANT_KEYS.issuperset(names):
            return {0: resolve_checked_constant(draft.result_type, set(names), node, diagnostics)}
        cells = {}
        for name in names:
            if (index := self._indexes.get(name)) is None:
                self._report_unknown_column(name, node / name)
            else:
                cells[index] = resolve_cell(draft.columns[index].type, node / name, diagnostics)
        return cells if len(cells) == len(names) else None

    def _report_unknown_column(self, name: str, node: YamlNode) -> None:
        default = f"the valid keys are {format_list([*self._indexes, *ROW_KEYS], 20)}"
        if node.data == "":
            default = "if this is part of a string that contains a comma, quote that string"
        message = f"unknown {'key' if self._draft.is_mapping else 'column'} `{name}`"
        hint = self._suggester.format_hint(name, default)
        self._diagnostics.add_error(node.key_location, "unknown-key", message, hint)

    def _report_missing_cells(self, key: str, names: list[str], location: Location) -> None:
        if self._draft.is_mapping:
            message = f"`{key}` requires the key `to`"
            self._diagnostics.add_error(location, "shape", message, "add `to:`")
            return
        message = f"mapping `{self._name}` has no {format_names(names)} for `{key}`"
        hint = "add the cell to this key's row, or give the column a `default`"
        self._diagnostics.add_error(location, "unmapped", message, hint)

    def _select_match(self, key: Value, column: Column, matches: list[Value]) -> Value | None:
        if len(matches) == 1:
            return matches[0]
        name = format_value(key)
        names = [format_value(match) for match in matches]
        message = f"`{self._draft.key_type}.{name}` matches {format_names(names)}"
        row = f"{{{column.name}: {names[0]}}}" if column.name else names[0]
        hint = f"select one in `pairs`, such as `{name}: {row}`"
        location = (self._node / "columns" / column.name / "match").key_location
        self._diagnostics.add_error(location, "ambiguous", message, hint)
        return None

    def _resolve_dtypes(self, names: tuple[str, ...], node: YamlNode) -> tuple[Member, ...]:
        enum = self._draft.overload_on
        diagnostics = self._diagnostics
        if enum is None:
            hint = "add `overload_on` with the enum of these dtypes"
            diagnostics.add_error(node.key_location, "shape", "`when` requires `overload_on`", hint)
            return ()
        return tuple(
            member
            for index, name in enumerate(names)
            if (member := resolve_member(enum, name, (node / index).value_location, diagnostics))
        )


def find_matches(key: Value, column: Column) -> list[Value]:
    """Return the candidates of the column's `match` for `key`."""
    if not (column.matches_name and isinstance(key, Member)):
        return []
    if isinstance(column.type, Enum):
        return [*rules.find_members_by_name(key, column.type)]
    return [key.text] if key.text or not key.is_retired else []
