"""The documented variables of a user's template: plain data with no reference to the IR."""

from typing import Any

from generator.ir import (
    NULL_SYMBOL,
    CheckedConstant,
    Enum,
    ListValue,
    Member,
    Model,
    Output,
    Row,
    Symbol,
    Table,
    Value,
)

_MEMBER_FIELDS = ("name", "value", "text", "doc", "aliases", "deprecated")


def build_context(model: Model, output: Output) -> dict[str, Any]:
    return {
        "enums": {name: _convert_enum(enum) for name, enum in model.enums.items()},
        "mappings": {name: _convert_table(table) for name, table in model.mappings.items()},
        "output": {
            "path": output.path,
            "doc": output.doc,
            "namespace": list(output.namespace),
            "define": [enum.name for enum in output.define],
            "mappings": [table.name for table in output.mappings],
        },
    }


def _convert_enum(enum: Enum) -> dict[str, Any]:
    return {
        "name": enum.name,
        "type": str(enum.type),
        "doc": enum.doc,
        "flags": enum.flags,
        "members": [_build_member_context(member) for member in enum.members],
        "retired": dict(enum.retired_ids),
        "retired_texts": {member.name: member.text for member in enum.retired if member.text},
    }


def _build_member_context(member: Member) -> dict[str, Any]:
    return {
        **{name: getattr(member, name) for name in _MEMBER_FIELDS},
        "names": dict(member.names),
        "condition": member.condition and str(member.condition),
    }


def _convert_value(value: Value | None) -> Any:
    match value:
        case Member() | Symbol():
            return None if value == NULL_SYMBOL else value.name
        case CheckedConstant():
            return value.value
        case ListValue():
            return [_convert_value(item) for item in value.items]
    return value


def _convert_table(table: Table) -> dict[str, Any]:
    names = [column.name or "to" for column in table.columns]
    return {
        "name": table.name,
        "doc": table.doc,
        "source": str(table.key_type),
        "target": None if table.is_record else str(table.result_type),
        "columns": [
            {"name": name, "type": str(column.type), "default": _convert_value(column.default)}
            for name, column in zip(names, table.columns, strict=True)
        ],
        "rows": [
            _build_row_context(key, row, names)
            for key, rows in table.entries.values()
            for row in rows
        ],
        "unsupported": [_convert_value(entry.key) for entry in table.unsupported.values()],
    }


def _build_row_context(key: Value, row: Row, column_names: list[str]) -> dict[str, Any]:
    cells = dict(zip(column_names, row.cells, strict=True))
    return {
        "key": _convert_value(key),
        "to": _convert_value(cells.get("to")) if cells else True,
        "cells": {name: _convert_value(cell) for name, cell in cells.items()},
        "expressions": {
            name: f"sizeof({cell.operand})" if cell.kind == "sizeof" else cell.operand
            for name, cell in cells.items()
            if isinstance(cell, CheckedConstant)
        },
        "lossy": row.lossy,
        "why": row.why,
        "when": row.when and [dtype.name for dtype in row.when],
        "since": row.since,
        "condition": row.condition and str(row.condition),
    }
