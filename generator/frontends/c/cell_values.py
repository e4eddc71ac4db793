"""Evaluates the `sizeof` and macro cells of a named table, with the compiler only if necessary."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from generator.diagnostics import Location
from generator.frontends.c.scanner import read_enums
from generator.frontends.c.scanner.expressions import parse_int_type
from generator.frontends.c.scanner.names import ConstantIndex
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import UnreadableCodeError, iter_tokens
from generator.frontends.c.scanner.values import parse_strings
from generator.frontends.scan import ScannedTable, map_cells
from generator.ir import NULL_SYMBOL, CheckedConstant, ListValue, Symbol, Value

type CellValues = Mapping[str, int | str]

_SIZEOF = re.compile(r"sizeof\(([^()]+)\)")
_MACRO_OR_SIZEOF = re.compile(r"\bsizeof\b|(?<![\w:])[A-Z][A-Z0-9_]*+(?![\w:])")


class LocalEvaluation(NamedTuple):
    values: dict[str, int | str]
    # The expressions that only the compiler can evaluate.
    remaining: list[str]
    # Whether the table is meaningless without them. Otherwise they may be enumerators.
    requires_compiler: bool
    namespace: tuple[str, ...]


def has_symbol_cells(scanned: ScannedTable) -> bool:
    cells = (cell for column in _list_columns(scanned) for cell in column)
    return any(isinstance(cell, Symbol) and cell != NULL_SYMBOL for cell in cells)


def evaluate_local_cells(source: Source, scanned: ScannedTable) -> LocalEvaluation:
    index = ConstantIndex(source)
    enumerators = {
        member.declared_name
        for enum in read_enums(source, index)
        for member in enum.declaration.members
        if enum.kind == "enum"
    }
    type_name = scanned.result_type_name
    has_scalar_type = bool(parse_int_type(type_name)) or type_name == "char*"
    values: dict[str, int | str] = {}
    remaining: dict[str, None] = {}
    requires_compiler = False
    for column in _list_columns(scanned):
        symbols = (cell for cell in column if isinstance(cell, Symbol) and cell != NULL_SYMBOL)
        codes = dict.fromkeys(
            _format_symbol(cell) for cell in symbols if cell.name not in enumerators
        )
        for code in codes:
            if (value := _evaluate_code(source, index, code, scanned.span[0])) is not None:
                values[code] = value
        unknown = [code for code in codes if code not in values and _MACRO_OR_SIZEOF.search(code)]
        has_literals = any(isinstance(cell, int | str) for cell in column)
        is_scalar = has_literals or any("sizeof" in code or code in values for code in codes)
        if is_scalar or has_scalar_type:
            remaining |= dict.fromkeys(unknown)
            requires_compiler |= is_scalar and bool(unknown)
    namespace = source.blocks.get_context(scanned.span[0]).namespace
    return LocalEvaluation(values, list(remaining), requires_compiler, namespace)


def replace_cells(scanned: ScannedTable, values: CellValues) -> ScannedTable:
    def replace_cell(_column_index: int, cell: Value, _location: Location) -> Value:
        if (
            not isinstance(cell, Symbol)
            or (value := values.get(code := _format_symbol(cell))) is None
        ):
            return cell
        if isinstance(value, int) and (match := _SIZEOF.fullmatch(code)):
            return CheckedConstant(value, "sizeof", match[1])
        is_constant = isinstance(value, int) and cell.name.isidentifier()
        return CheckedConstant(int(value), "constant", code) if is_constant else value

    return map_cells(scanned, replace_cell)


def _list_columns(scanned: ScannedTable) -> list[list[Value]]:
    rows = [row.cells for entry in scanned.table.entries.values() for row in entry.rows]
    columns = () if scanned.is_dispatch else zip(*rows, strict=True)
    return [[item for cell in column for item in _flatten_value(cell)] for column in columns]


def _flatten_value(value: Value) -> Iterator[Value]:
    if isinstance(value, ListValue):
        for item in value.items:
            yield from _flatten_value(item)
    else:
        yield value


def _format_symbol(symbol: Symbol) -> str:
    return "::".join((*symbol.scope, symbol.name))


def _evaluate_code(
    source: Source, index: ConstantIndex, code: str, offset: int
) -> int | str | None:
    text = code.encode().decode("latin-1")
    try:
        tokens = [replace(token, offset=0) for token in iter_tokens(text, 0, len(text))]
        if integer := index.evaluate_expression(tokens, offset):
            return integer.value
        return parse_strings(source.expander.expand_tokens(tokens, offset, "all"))
    except UnreadableCodeError:
        return None
