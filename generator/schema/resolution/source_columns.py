"""Selects the cells of a hand-written table that correspond to a mapping's key and columns."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.diagnostics import Note, OpmapError, format_list, make_error
from generator.frontends.scan import ScannedTable
from generator.ir import KEY_COLUMN, Column, ListType, ListValue, Row, Table, Value
from generator.naming import NameSuggester, normalize_name
from generator.schema.document import YamlNode
from generator.schema.source_models import TableImportSpec


class TableSource(NamedTuple):
    scanned: ScannedTable
    spec: TableImportSpec
    node: YamlNode


class SelectedRows(NamedTuple):
    # The indexes of the mapping's columns that the rows have.
    column_indexes: list[int]
    # Each row with its key, in priority order.
    rows: list[tuple[Value, Row]]
    # Whether the keys are the positions of the rows.
    is_positional: bool


def select_rows(source: TableSource, columns: Sequence[Column]) -> SelectedRows:
    scanned, spec, _ = source
    table = scanned.table
    is_array = scanned.form == "array"
    rows = [(key, row) for key, entry_rows in table.entries.values() for row in entry_rows]
    if not spec.columns:
        if not columns:
            return SelectedRows([], _select_set_rows(source, rows), is_positional=False)
        if table.is_set and [column.type for column in columns] == ["bool"]:
            return SelectedRows([0], [(k, row._replace(cells=(True,))) for k, row in rows], False)
        if not columns[0].name and isinstance(columns[0].type, ListType) and table.is_record:
            rows = [(key, row._replace(cells=(ListValue(row.cells),))) for key, row in rows]
            return SelectedRows([0], rows, is_array)
    names = [column.name for column in table.columns]
    if KEY_COLUMN in spec.columns and not is_array:
        # The reader took the first field for the key, which the schema now selects.
        rows = [(key, row._replace(cells=(key, *row.cells))) for key, row in rows]
        names = ["", *names]
    targets = {column.name or "to": index for index, column in enumerate(columns)}
    indexes = _select_indexes(source, list(targets), names)
    key_index = indexes.pop(KEY_COLUMN, None)
    selected = sorted((targets[name], index) for name, index in indexes.items())
    rows = [
        (
            key if key_index is None else row.cells[key_index],
            row._replace(cells=tuple(row.cells[index] for _, index in selected)),
        )
        for key, row in rows
    ]
    return SelectedRows([target for target, _ in selected], rows, is_array and key_index is None)


def _select_set_rows(source: TableSource, rows: list[tuple[Value, Row]]) -> list[tuple[Value, Row]]:
    table = source.scanned.table
    if source.scanned.has_branches:
        _require_complete_predicate(source)
    if table.is_set:
        return rows
    if _is_predicate(table):
        if table.miss_value is True:
            message = f"`{table.name}` returns true for every key without a row"
            raise _make_shape_error(source, message, "add `to: bool` and `default: true`")
        return [
            (key, row._replace(cells=()))
            for key, (row, *_) in table.entries.values()
            if row.result is True
        ]
    if source.scanned.form == "array" and not table.is_record and table.result_type != "int":
        return [(row.result, row._replace(cells=())) for _, row in rows]
    message = f"`{table.name}` has results, but the mapping is a set"
    raise _make_shape_error(source, message, "add `to` or `columns` to the mapping")


def _require_complete_predicate(source: TableSource) -> None:
    """No rule notices that a set lacks a key, so other code must not accept keys."""
    scanned = source.scanned
    table = source.scanned.table
    is_rejected = table.miss_value is not None or (scanned.miss and scanned.miss.action != "return")
    if scanned.is_nested or (_is_predicate(table) and not is_rejected):
        message = f"cannot read `{table.name}` as a set: other code decides for some keys"
        hint = "make it one test, or add `to: bool` to the mapping"
        raise make_error(
            source.node.key_location, "import", message, hint, _make_source_note(source)
        )


def _is_predicate(table: Table) -> bool:
    return not (table.is_record or table.is_set) and table.result_type == "bool"


def _select_indexes(source: TableSource, targets: list[str], names: list[str]) -> dict[str, int]:
    """Map the mapping's column names in use, and `key`, to indexes into the source's `names`."""
    scanned, spec, node = source
    named = {normalize_name(name): i for i, name in enumerate(names) if name.isidentifier()}
    available = format_list(name if name.isidentifier() else i for i, name in enumerate(names))
    if not spec.columns:
        if all(normalize_name(target) in named for target in targets):
            return {target: named[normalize_name(target)] for target in targets}
        if len(targets) == len(names) and (len(names) == 1 or not named):
            return {target: index for index, target in enumerate(targets)}
        message = (
            f"`{scanned.table.name}` has the columns [{available}], not [{format_list(targets)}]"
        )
        hint = f"select them, as in `columns: {{{targets[0]}: {available.partition(',')[0] or 0}}}`"
        raise _make_shape_error(source, message, hint)
    indexes = {}
    is_list = isinstance((node / "columns").data, list)
    for target, selector in spec.columns.items():
        location = (node / "columns" / target).key_location
        if target not in (*targets, KEY_COLUMN):
            hint = NameSuggester(targets).format_hint(target, f"use {format_list(targets)}")
            raise make_error(
                location, "unknown-name", f"the mapping has no column `{target}`", hint
            )
        # A list selects named fields by name, and others by position.
        name = target if is_list and named and target not in (KEY_COLUMN, "to") else selector
        positions = {str(index): index for index in range(len(names))}
        index = (positions | named).get(normalize_name(name))
        if index is None:
            message = f"`{scanned.table.name}` has no column `{name}`"
            hint = f"its columns are {available}; select one as in `columns: {{{target}: ...}}`"
            raise make_error(location, "unknown-name", message, hint, _make_source_note(source))
        indexes[target] = index
    return indexes


def _make_source_note(source: TableSource) -> Note:
    return Note(source.scanned.location, "the table is defined here")


def _make_shape_error(source: TableSource, message: str, hint: str) -> OpmapError:
    return make_error(source.node.key_location, "shape", message, hint, _make_source_note(source))
