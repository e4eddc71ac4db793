"""Converts a table together with the functions that do nothing but query it."""

from collections.abc import Sequence

from generator.commands.adopt.candidates import (
    Candidate,
    Conversion,
    PreservedFunctions,
    SchemaRow,
    TypedColumn,
)
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.column_types import list_bindings, make_scalar_column, match_enum
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.functions.c_maps import read_map_functions
from generator.commands.adopt.functions.c_switches import read_switch_function
from generator.commands.adopt.functions.c_syntax import is_integer_type
from generator.commands.adopt.functions.enum_styles import bind_undeclared_enum, set_enum_style
from generator.commands.adopt.functions.python_dicts import read_dict_functions
from generator.commands.adopt.schema_enums import SchemaEnum
from generator.frontends.scan import infer_type
from generator.ir import KEY_COLUMN, NULL_SYMBOL, RESULT_COLUMN, Function, ListValue, Symbol, Value
from generator.schema.fields import is_symbol


def convert_functions(candidate: Candidate, catalog: EnumCatalog) -> Conversion:
    file, scanned = candidate.file, candidate.scanned
    table = scanned.table
    if file.is_python and scanned.form == "map":
        preserved = read_dict_functions(file, scanned)
    elif file.is_c_family and scanned.form == "map":
        preserved = read_map_functions(file, scanned)
    elif file.is_c_family and scanned.form == "switch":
        preserved = read_switch_function(file, scanned)
    else:
        raise InexactError("it is not a `switch` or a map")
    rows = [
        SchemaRow(key, rows[0].cells, rows[0].location.line)
        for key, rows in sorted(table.entries.values(), key=lambda entry: entry.rows[0].location)
    ]
    cells = [cell for row in rows for cell in row.cells]
    if table.is_record or any(isinstance(cell, ListValue) or cell == NULL_SYMBOL for cell in cells):
        raise InexactError("its results are not scalars")
    keys = [*(row.key for row in rows), *(item.key for item in table.unsupported.values())]
    key = _bind_column(candidate, catalog, preserved, KEY_COLUMN, keys)
    if key.type in ("symbol", "bool", "float"):
        raise InexactError("its keys are not members, strings or integers")
    columns = [_bind_column(candidate, catalog, preserved, RESULT_COLUMN, cells)] if cells else []
    conversion = Conversion("function", key, columns, rows, preserved=preserved)
    for function in preserved.functions:
        _check_miss_type(function, columns, file.is_python)
    miss = preserved.functions[0].miss
    is_constant_miss = len(preserved.functions) == 1 and not (
        miss.call or preserved.functions[0].status
    )
    if is_constant_miss and conversion.accepts_default(len(rows), miss.value):
        conversion.default = miss.value
    return conversion


def _check_miss_type(function: Function, columns: Sequence[TypedColumn], is_python: bool) -> None:
    """A schema would read the miss value as the type of the results."""
    value = function.miss.value
    if value is None or not columns:
        return
    if isinstance(value, Symbol):
        # A Python output imports only its enums.
        if is_python and value != Symbol("None") and not columns[0].find_member_name(value):
            raise InexactError("the miss value is not a member of the results' enum")
        return
    type_ = columns[0].type
    is_id = (
        isinstance(type_, SchemaEnum)
        and type(value) is int
        and is_integer_type(function.type or "")
    )
    is_text = type_ == "symbol" and isinstance(value, str) and not is_symbol(value)
    if not (is_id or is_text or infer_type([value]) == type_):
        raise InexactError("the miss value and the results have different types")


def _bind_column(
    candidate: Candidate,
    catalog: EnumCatalog,
    preserved: PreservedFunctions,
    name: str,
    values: Sequence[Value],
) -> TypedColumn:
    column, file = make_scalar_column(name, values), candidate.file
    if len(set(map(type, values))) > 1:
        raise InexactError("a column mixes types")
    symbols = [value for value in values if isinstance(value, Symbol)]
    if not symbols:
        return column
    type_name = preserved.key_type if name == KEY_COLUMN else preserved.result_type
    qualified = [preserved.qualified_symbols.get(symbol, symbol) for symbol in symbols]
    if match := match_enum(catalog, file, values, type_name):
        (column,) = list_bindings(catalog, column, match, prefers_original=False)
        set_enum_style(column, file, qualified[0])
        return column
    misses = [function.miss.value for function in preserved.functions if name != KEY_COLUMN]
    others = {
        value: preserved.qualified_symbols.get(value, value)
        for value in misses
        if isinstance(value, Symbol)
    }
    symbols_by_value = dict[Value, Symbol](zip(symbols, qualified, strict=True))
    return bind_undeclared_enum(candidate, catalog, column, type_name, symbols_by_value, others)
