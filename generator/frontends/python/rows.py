"""Builds a scanned table from the key and result expressions that any table form yields."""

import ast
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from generator.frontends.python.cells import CellReader, Context, split_dotted_name
from generator.frontends.scan import ScannedTable, TableForm, UnreadTable, build_table
from generator.frontends.tables import MIN_KEY_COUNT, format_excerpt
from generator.ir import MissPolicy, Row, UnsupportedKey, Value, format_value

_KEY_NODES = (ast.Constant, ast.Name, ast.Attribute, ast.UnaryOp, ast.BinOp, ast.Tuple, ast.Call)


class RowSyntax(NamedTuple):
    # An index in a positional array; None for `**` or `*`.
    key: ast.expr | int | None
    # None in a set.
    result: ast.expr | None


@dataclass
class TableSyntax:
    form: TableForm
    rows: list[RowSyntax]
    # The first and the last node of its span.
    bounds: tuple[ast.stmt | ast.expr, ast.stmt | ast.expr]
    variable: str = ""
    # The keys that raise an exception.
    missing_keys: list[ast.expr] = field(default_factory=list)
    # The expression that is looked up, and the statement that runs if no key equals it.
    subject: ast.expr | None = None
    miss: ast.stmt | None = None
    is_nested: bool = False
    # Why it cannot be read, if its form shows that.
    defect: str = ""


def convert_table(syntax: TableSyntax, context: Context) -> ScannedTable | UnreadTable | None:
    """Return None if `syntax` is ordinary code, such as a dict of local variables."""
    rows, module, reader = syntax.rows, context.module, CellReader(context)
    keys = [*(row.key for row in rows), *syntax.missing_keys]
    variable_keys = [
        key
        for key in keys
        if not (isinstance(key, int) or (isinstance(key, _KEY_NODES) and reader.is_constant(key)))
    ]
    if len(keys) - len(variable_keys) < max(MIN_KEY_COUNT, len(variable_keys)) or not rows:
        return None
    constant_count = sum(row.result is None or reader.is_constant(row.result) for row in rows)
    is_mostly_constant = 2 * constant_count > len(rows)
    if not (is_mostly_constant or (syntax.form == "map" and _has_repeated_literal(keys))):
        return None
    function = context.function
    name = syntax.variable or (function.name if function else "")
    location = module.get_location(syntax.bounds[0])
    qualified_name = ".".join(filter(None, (*context.path, syntax.variable)))
    if variable_keys or syntax.defect:
        key = variable_keys[0] if variable_keys else None
        reason = syntax.defect or "it unpacks another collection"
        if isinstance(key, ast.expr):
            reason = f"key {format_excerpt(module.get_text(key))} is not a constant"
        return UnreadTable(qualified_name, location, reason)
    values = _read_keys(keys, reader)
    if len(set(map(format_value, values))) < len(set(values)):
        return UnreadTable(qualified_name, location, "two keys differ only in their type")
    column_names, cell_nodes = _split_columns([row.result for row in rows])
    anchors = [row.key if isinstance(row.key, ast.expr) else row.result for row in rows]
    locations = [module.get_location(anchor) if anchor else location for anchor in anchors]
    line_counts = Counter(item.line for item in locations)
    table_rows = [
        Row(tuple(map(reader.read_cell, nodes)), item, why=comment)
        for nodes, item in zip(cell_nodes, locations, strict=True)
        for comment in [module.comments.get_doc(item.line) if line_counts[item.line] == 1 else ""]
    ]
    miss, returns_key = _read_miss(syntax, reader)
    table = build_table(
        name,
        location,
        zip(values, table_rows, strict=False),
        column_names=column_names,
        unsupported=[
            UnsupportedKey(key, module.get_location(node))
            for key, node in zip(values[len(rows) :], syntax.missing_keys, strict=True)
        ],
        miss_value=miss.value if miss else None,
        last_row_wins=syntax.form == "map",
    )
    return ScannedTable(
        table,
        syntax.form,
        module.get_span(*syntax.bounds),
        syntax.variable,
        function.name if function else "",
        context.path[:-1] if function else context.path,
        *_get_annotations(syntax, context),
        miss=miss,
        returns_key_on_miss=returns_key,
        is_nested=syntax.is_nested,
        symbol_values=reader.symbol_values,
    )


def _has_repeated_literal(keys: Sequence[ast.expr | int | None]) -> bool:
    literals = [key.value for key in keys if isinstance(key, ast.Constant)]
    return len(set(literals)) < len(literals)


def _read_keys(nodes: Sequence[ast.expr | int | None], reader: CellReader) -> list[Value]:
    """Convert the keys. One that equals an earlier key in Python becomes that key."""
    first_keys: dict[object, Value] = {}
    keys: list[Value] = []
    for node in nodes:
        if isinstance(node, ast.expr):
            key = reader.read_cell(node)
            keys.append(first_keys.setdefault(reader.get_identity(node, key), key))
        elif node is not None:
            keys.append(node)
    return keys


def _split_columns(
    results: Sequence[ast.expr | None],
) -> tuple[Sequence[str], Sequence[Sequence[ast.expr]]]:
    """Return the column names and the cells of each row. Results of one shape are records."""
    nodes = [result for result in results if result]
    if not nodes:
        return (), [()] * len(results)
    constructor, fields = _get_fields(nodes[0])
    if len(fields) > 1:
        records = [_get_fields(node) for node in nodes]
        if all(name == constructor and other.keys() == fields.keys() for name, other in records):
            return list(fields), [[other[name] for name in fields] for _, other in records]
    return ("",), [(node,) for node in nodes]


def _get_fields(node: ast.expr) -> tuple[list[str], dict[str, ast.expr]]:
    """Return the constructor and the fields of a tuple, a dict with string keys or a call."""
    constructor: list[str] = []
    fields: dict[str | None, ast.expr] = {}
    match node:
        case ast.Tuple(elts=items):
            fields = {str(index): item for index, item in enumerate(items)}
        case ast.Dict(keys=keys, values=values):
            literals = (key.value if isinstance(key, ast.Constant) else None for key in keys)
            names = (name if isinstance(name, str) else None for name in literals)
            fields = dict(zip(names, values, strict=True))
        case ast.Call(function, arguments, keywords) if constructor := split_dotted_name(function):
            fields = {str(index): item for index, item in enumerate(arguments)}
            fields |= {keyword.arg: keyword.value for keyword in keywords}
    named = {name: item for name, item in fields.items() if name and type(item) is not ast.Starred}
    return constructor, named if len(named) == len(fields) else {}


def _read_miss(syntax: TableSyntax, reader: CellReader) -> tuple[MissPolicy | None, bool]:
    """Return the miss policy, and whether a miss returns the key."""
    match syntax.miss:
        case ast.Raise(exc=ast.Call(func=error, args=[ast.Constant(str(message))])):
            return MissPolicy("throw", exception=_format_name(error), message=message), False
        case ast.Raise(exc=ast.Call(func=error) | (ast.expr() as error)):
            return MissPolicy("throw", exception=_format_name(error)), False
        case ast.Return(value=result) | ast.Assign(value=result):
            result = result or ast.Constant(None)
            if syntax.subject and ast.compare(result, syntax.subject):
                return None, True
            if reader.is_constant(result):
                return MissPolicy("return", value=reader.read_cell(result)), False
    return None, False


def _format_name(node: ast.expr) -> str:
    return ".".join(split_dotted_name(node))


def _get_annotations(syntax: TableSyntax, context: Context) -> tuple[str, str]:
    """Return the declared key type and result type."""
    key_type = result_type = None
    match syntax.bounds[0], syntax.subject, context.function:
        case ast.AnnAssign(annotation=ast.Subscript(slice=ast.Tuple([key, result]))), _, _ if (
            syntax.form == "map"
        ):
            key_type, result_type = key, result
        case _, ast.Name(name), ast.FunctionDef(args=arguments, returns=returns):
            key_type = next((item.annotation for item in arguments.args if item.arg == name), None)
            result_type = None if syntax.variable else returns
    get_text = context.module.get_text
    return get_text(key_type) if key_type else "", get_text(result_type) if result_type else ""
