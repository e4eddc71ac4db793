"""Recognizes tables that are collection literals: dicts, sets, lists and tuples."""

import ast

from generator.frontends.python.cells import split_dotted_name
from generator.frontends.python.rows import RowSyntax, TableSyntax
from generator.frontends.scan import TableForm
from generator.frontends.tables import MIN_KEY_COUNT

_MAP_TYPES = frozenset({"dict", "frozendict", "OrderedDict", "MappingProxyType", "defaultdict"})
_SET_TYPES = frozenset({"set", "frozenset"})
_SEQUENCE_TYPES = frozenset({"list", "tuple"})
COLLECTION_TYPES = _MAP_TYPES | _SET_TYPES | _SEQUENCE_TYPES

type _Rows = tuple[TableForm, list[RowSyntax]]


def match_literal(statement: ast.stmt, value: ast.expr, variable: str) -> TableSyntax | None:
    """Match the `value` that `statement` assigns or returns: a literal, or a lookup in one."""
    subject: ast.expr | None = None
    miss: ast.stmt | None = None
    match value:
        case ast.Subscript(slice=ast.Slice()):
            return None
        case ast.Subscript(literal, subject):
            miss = ast.Raise(ast.Name("KeyError" if type(literal) is ast.Dict else "IndexError"))
        case ast.Call(ast.Attribute(literal, "get"), [subject, *defaults]):
            miss = ast.Return(defaults[0] if defaults else None)
        case _:
            literal = value
    form, rows = _match_collection(literal) or ("map", [])
    if len(rows) < MIN_KEY_COUNT:
        return None
    return TableSyntax(form, rows, (statement, statement), variable, subject=subject, miss=miss)


def _match_collection(node: ast.expr) -> _Rows | None:
    match node:
        case ast.Dict(keys, values):
            return "map", [*map(RowSyntax, keys, values, strict=True)]
        case ast.Set(items):
            return "set", list_set_rows(items)
        case ast.List(items) | ast.Tuple(items):
            return _match_sequence(items)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
            if name in _MAP_TYPES:
                return _match_map_call(arguments[name == "defaultdict" :], keywords)
            match arguments:
                case [ast.List(items) | ast.Tuple(items) | ast.Set(items)] if name in _SET_TYPES:
                    return "set", list_set_rows(items)
                case [ast.List(items) | ast.Tuple(items)] if name in _SEQUENCE_TYPES:
                    return _match_sequence(items)
    return None


def list_set_rows(items: list[ast.expr]) -> list[RowSyntax]:
    return [RowSyntax(None if type(item) is ast.Starred else item, None) for item in items]


def _match_map_call(arguments: list[ast.expr], keywords: list[ast.keyword]) -> _Rows:
    rows = []
    for argument in arguments:
        match argument:
            case ast.List(items) | ast.Tuple(items):
                pairs = map(_get_items, items)
                rows += [RowSyntax(*p) if len(p) == 2 else RowSyntax(None, argument) for p in pairs]
            case _:
                form, inner_rows = _match_collection(argument) or ("set", [])
                rows += inner_rows if form == "map" else [RowSyntax(None, argument)]
    for keyword in keywords:
        key = ast.copy_location(ast.Constant(keyword.arg), keyword) if keyword.arg else None
        rows.append(RowSyntax(key, keyword.value))
    return "map", rows


def _match_sequence(items: list[ast.expr]) -> _Rows:
    records = [_get_items(item) for item in items]
    if _has_key_column(records):
        return "structs", [
            RowSyntax(key, rest[0] if len(rest) == 1 else ast.copy_location(ast.Tuple(rest), item))
            for item, (key, *rest) in zip(items, records, strict=True)
        ]
    return "array", [
        RowSyntax(None if type(item) is ast.Starred else index, item)
        for index, item in enumerate(items)
    ]


def _has_key_column(records: list[list[ast.expr]]) -> bool:
    """Whether the first field identifies a record, as opposed to the record's position."""
    if not records or any(len(record) < 2 or len(record) != len(records[0]) for record in records):
        return False
    if all(_is_number(item) for item in records[0]):
        return False
    keys = [record[0] for record in records]
    if not all(isinstance(key, ast.Constant | ast.Name | ast.Attribute) for key in keys):
        return False
    # A few repetitions are duplicate keys; more show that the field is data.
    distinct_keys = {
        key.value if isinstance(key, ast.Constant) else (*split_dotted_name(key),) for key in keys
    }
    return 4 * len(distinct_keys) >= 3 * len(keys)


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.UnaryOp | ast.BinOp) or (
        isinstance(node, ast.Constant) and isinstance(node.value, int | float)
    )


def _get_items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List) else []
