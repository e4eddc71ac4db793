"""Applies casts and implicit integer conversions to the cells of a C-family table."""

import re
from collections import defaultdict
from dataclasses import replace

from generator.diagnostics import Location, make_error
from generator.frontends.c.scanner.names import ConstantIndex
from generator.frontends.c.scanner.source import Source
from generator.frontends.evaluation import wrap_integer
from generator.frontends.scan import ScannedTable, map_cells
from generator.ir import CheckedConstant, IntType, Value

# Unlike a bit-field of one bit, it converts every nonzero value to 1.
_BOOL = IntType(0, signed=False)
_NAME = re.compile(
    r"(?:\(([\w: ]++)\)\s*+|static_cast<([\w: ]++)>\s*+\(\s*+)?(?<![\w:])([A-Za-z_][\w:]*+)"
)
_FIELD = re.compile(
    r"\s*([\w: ]*?)\s*([*&]*)\s*\b(\w++)\s*+(?:\[[^]]*+\]\s*+)*+(?::\s*+(\d++)\s*+)?"
)


def convert_cells(scanned: ScannedTable, source: Source) -> ScannedTable:
    """Return `scanned`, whose cells are evaluated, with the values that the program stores."""
    index = ConstantIndex(source)
    column_types = _find_column_types(scanned, source, index)
    # The reader drops the cast of a name, since it may denote a member.
    casts: dict[str, set[IntType | None]] = defaultdict(set)
    for c_style, static, name in _NAME.findall(source.code, *scanned.span):
        casts[name].add(_find_type(index, c_style or static))

    def convert_cell(column_index: int, cell: Value, location: Location) -> Value:
        column_type = column_types[column_index]
        if isinstance(cell, CheckedConstant):
            values = {_convert_integer(cell.value, item) for item in casts[cell.operand] or {None}}
            if len(values) > 1:
                message = f"`{cell.operand}` has different values under the casts in this table"
                raise make_error(location, "import", message, "define a constant for each value")
            return cell._replace(value=_convert_integer(values.pop(), column_type))
        if column_type and isinstance(cell, int | float) and not isinstance(cell, bool):
            return _convert_integer(bool(cell) if column_type == _BOOL else int(cell), column_type)
        return cell

    table = map_cells(scanned, convert_cell).table
    if table.miss_value is not None and len(column_types) == 1:
        table = replace(table, miss_value=convert_cell(0, table.miss_value, table.location))
    return replace(scanned, table=table)


def _convert_integer(value: int, int_type: IntType | None) -> int:
    if int_type is None:
        return value
    return int(value != 0) if int_type == _BOOL else wrap_integer(value, int_type)


def _find_type(index: ConstantIndex, type_name: str) -> IntType | None:
    type_name = type_name.removeprefix("const ").strip()
    return _BOOL if type_name in ("bool", "_Bool") else index.find_type(type_name)


def _find_column_types(
    scanned: ScannedTable, source: Source, index: ConstantIndex
) -> list[IntType | None]:
    names = [column.name for column in scanned.table.columns]
    if int_type := _find_type(index, scanned.result_type_name):
        return [int_type] * len(names)
    body = source.struct_bodies.get(re.split(r"[\s:]", scanned.result_type_name)[-1], "")
    fields: dict[str, IntType | None] = {}
    for declaration in body.split(";")[:-1]:
        type_name = ""
        for declarator in declaration.split(","):
            if not (match := _FIELD.fullmatch(" ".join(declarator.split())[:200])):
                # The indexes of the later fields are unknown.
                return [fields.get(name) for name in names]
            type_name = match[1] or type_name
            int_type = None if match[2] else _find_type(index, type_name)
            if int_type and int_type != _BOOL and int(match[4] or 0):
                int_type = int_type._replace(bits=min(int(match[4]), int_type.bits))
            fields[match[3]] = int_type
    types = {str(position): item for position, item in enumerate(fields.values())} | fields
    if scanned.form == "structs" and len(fields) == 2:
        types[""] = types["1"]
    return [types.get(name) for name in names]
