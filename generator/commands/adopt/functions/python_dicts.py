"""Recognizes the Python functions that only look up their parameter in a dict."""

import ast
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from generator.commands.adopt.candidates import PreservedFunctions
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.functions.python_names import NameResolver
from generator.commands.adopt.sources import TableFile
from generator.frontends.python.cells import split_dotted_name
from generator.frontends.scan import ScannedTable
from generator.ir import Function, MissPolicy, Parameter, Symbol, Value


def read_dict_functions(file: TableFile, scanned: ScannedTable) -> PreservedFunctions:
    index = file.python_definitions
    owner = index.find_class(scanned.scope[0]) if len(scanned.scope) == 1 else None
    if (scanned.scope and not owner) or scanned.function not in ("", "__init__" * bool(owner)):
        raise InexactError("it is a local variable")
    name, resolver = scanned.variable, NameResolver(file)
    if owner:
        nodes, literal = _read_class(owner, scanned)
    else:
        nodes, literal = index.list_readers(name), index.find_dict(scanned.location.line)
    if literal is None or not nodes or file.python_uses.list_unsafe_uses(name, scanned.location):
        raise InexactError("no function only queries it, or other code may change it")
    symbols: dict[Value, Symbol] = {}
    for node in filter(None, (*literal.keys, *literal.values)):
        if parts := split_dotted_name(node):
            symbols[Symbol(parts[-1], tuple(parts[:-1]))] = resolver.qualify_symbol(parts)
        elif not isinstance(node, ast.Constant | ast.UnaryOp | ast.BinOp):
            raise InexactError("it has a computed key or result")
    cells = (item for key, rows in scanned.table.entries.values() for item in (key, *rows[0].cells))
    if any(isinstance(cell, Symbol) and cell not in symbols for cell in cells):
        raise InexactError("it has a computed key or result")
    reference = f"self.{name}" if owner else name
    functions = []
    for definition in nodes:
        # A module's other functions remain hand-written, but a class is generated as one unit.
        with suppress(*[InexactError] * (not owner)):
            functions.append(_read_function(definition, reference, scanned, resolver, symbols))
    if not functions:
        raise InexactError("no function only queries it")
    options: dict[str, Any] = {"imports": sorted(resolver.imports)}
    if owner:
        options["class"] = {"name": owner.name, "table": name}
    return PreservedFunctions(functions, options, qualified_symbols=symbols)


def _get_statements(node: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    """Return the body of `node` without its docstring."""
    return node.body[ast.get_docstring(node) is not None :]


def _read_class(
    node: ast.ClassDef, scanned: ScannedTable
) -> tuple[list[ast.FunctionDef], ast.Dict | None]:
    """Return the methods and the dict of a class that has nothing else."""
    if node.decorator_list or node.keywords or {*map(ast.unparse, node.bases)} - {"object"}:
        raise InexactError(f"class `{node.name}` has a base or a decorator")
    methods = [item for item in _get_statements(node) if isinstance(item, ast.FunctionDef)]
    initializers = [item for item in methods if item.name == "__init__"]
    names = Counter(method.name for method in methods)
    if len(methods) == len(_get_statements(node)) and len(names) == len(methods) and initializers:
        match _get_statements(initializers[0]), ast.unparse(initializers[0].args):
            case [
                ast.Assign(value=ast.Dict() as literal) | ast.AnnAssign(value=ast.Dict() as literal)
            ], "self":
                return [item for item in methods if item.name != "__init__"], literal
    raise InexactError(f"class `{node.name}` has more than `{scanned.variable}` and its lookups")


def _read_function(
    node: ast.FunctionDef,
    reference: str,
    scanned: ScannedTable,
    resolver: NameResolver,
    symbols: dict[Value, Symbol],
) -> Function:
    arguments, is_method = node.args, reference.startswith("self.")
    parameters = arguments.args[is_method:]
    has_options = arguments.posonlyargs or arguments.kwonlyargs or arguments.defaults
    if (
        len(parameters) != 1
        or has_options
        or arguments.vararg
        or arguments.kwarg
        or node.decorator_list
    ):
        raise InexactError(f"`{node.name}` has a decorator, or other parameters than a key")
    key, body = parameters[0].arg, _get_statements(node)
    function = Function(
        node.name,
        scanned.location,
        "lookup",
        scanned.table,
        params=(Parameter(key, resolver.import_annotation(parameters[0].annotation)),),
        type=resolver.import_annotation(node.returns),
        doc=ast.get_docstring(node) or "",
    )
    if key == reference:
        raise InexactError(f"`{node.name}` does not query the dict")
    if [*map(ast.unparse, body)] == [f"return {key} in {reference}"]:
        return replace(function, kind="contains")
    match _find_miss_statement(body, reference, key):
        case ast.Pass():
            return function
        case ast.Raise(exc=ast.Call(error, items, []), cause=None | ast.Constant(None)):
            values = tuple(_read_argument(item, key) for item in items)
            is_message = len(values) == 1 and isinstance(values[0], str)
            miss = MissPolicy("throw", exception=resolver.import_name(error), args=values)
            miss = miss._replace(args=None, message=str(values[0])) if is_message else miss
        case ast.Raise(exc=ast.Name() | ast.Attribute() as error, cause=None):
            miss = MissPolicy("throw", exception=resolver.import_name(error), args=())
        case ast.Return(None | ast.Constant(None)):
            miss = MissPolicy("return", value=Symbol("None"))
        case ast.Return(ast.Name() | ast.Attribute() as result):
            *scope, name = parts = split_dotted_name(result) or [key]
            if parts[0] in (key, "self"):
                raise InexactError(f"`{node.name}` computes its miss value")
            value = Symbol(name, tuple(scope))
            symbols[value] = resolver.qualify_symbol(parts)
            miss = MissPolicy("return", value=value)
        case ast.Return(ast.expr() as result):
            miss = MissPolicy("return", value=_read_argument(result, key))
        case _:
            raise InexactError(f"`{node.name}` is not a pure lookup")
    return replace(function, miss=miss)


def _read_argument(node: ast.expr, key: str) -> Value:
    match node:
        case ast.Name(name) if name == key:
            return Symbol(key)
        case ast.Constant(str() | int() as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
    raise InexactError(f"a schema cannot state `{ast.unparse(node)}`")


def _find_miss_statement(body: list[ast.stmt], dict_name: str, key_name: str) -> ast.stmt | None:
    """Return the statement that handles a miss, if the rest of `body` returns the dict's value.

    `pass` is the result if the subscript's own KeyError propagates.
    """
    hit = f"return {dict_name}[{key_name}]"
    match body:
        case [statement] if ast.unparse(statement) == hit:
            return ast.Pass()
        case [ast.Return(value=ast.Call(func=method, args=[key, *defaults], keywords=[]))]:
            if (ast.unparse(method), ast.unparse(key)) == (f"{dict_name}.get", key_name):
                return ast.Return(defaults[0] if defaults else None)
        case [ast.If(test=test, body=[if_true], orelse=[]), if_false] | [
            ast.If(test=test, body=[if_true], orelse=[if_false])
        ]:
            condition = ast.unparse(test)
            if (condition, ast.unparse(if_true)) == (f"{key_name} in {dict_name}", hit):
                return None if isinstance(if_false, ast.Pass) else if_false
            if (condition, ast.unparse(if_false)) == (f"{key_name} not in {dict_name}", hit):
                return None if isinstance(if_true, ast.Pass) else if_true
        case [ast.Try(body=[statement], handlers=[handler], orelse=[], finalbody=[])]:
            # A broader handler also catches the TypeError of an unhashable key.
            catches_miss = handler.type and ast.unparse(handler.type) in ("KeyError", "LookupError")
            if ast.unparse(statement) == hit and catches_miss and len(handler.body) == 1:
                return (
                    None
                    if isinstance(handler.body[0], ast.Pass) or handler.name
                    else handler.body[0]
                )
    return None
