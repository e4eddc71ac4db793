"""Converts the expressions in a table to keys and cells."""

import ast
import math
from dataclasses import dataclass
from functools import cached_property

from generator.frontends.python.bindings import list_local_names
from generator.frontends.python.module import Module
from generator.frontends.python.objects import EnumMember, Scope, StaticValue, to_primitive
from generator.frontends.python.values import evaluate_expression
from generator.ir import NULL_SYMBOL, ListValue, Symbol, Value

type FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(eq=False)
class Context:
    """The position of a statement: its module, and its enclosing classes and functions."""

    module: Module
    parent: Context | None = None
    node: FunctionNode | ast.ClassDef | None = None

    @cached_property
    def path(self) -> tuple[str, ...]:
        return (*self.parent.path, self.node.name) if self.parent and self.node else ()

    @property
    def function(self) -> FunctionNode | None:
        return None if isinstance(self.node, ast.ClassDef) else self.node

    @cached_property
    def _local_names(self) -> set[str | None]:
        if not self.function:
            return set()
        has_named_expression = self.module.has_named_expression
        names = list_local_names(self.function.body, has_named_expression=has_named_expression)
        arguments = ast.iter_child_nodes(self.function.args)
        return names | {argument.arg for argument in arguments if isinstance(argument, ast.arg)}

    def is_local(self, name: str) -> bool:
        """Whether `name` is a variable of an enclosing function."""
        return name in self._local_names or bool(self.parent and self.parent.is_local(name))

    # Caching it would create a reference cycle, which keeps the syntax tree alive.
    @property
    def scope(self) -> Scope:
        """The names that have one value whenever the statement runs."""
        return _ConstantScope(self)


class _ConstantScope(Scope):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context

    def resolve_name(self, name: str) -> StaticValue:
        context = self._context
        scope = context.module.scope
        if context.is_local(name):
            return None
        if isinstance(context.node, ast.ClassDef):
            owner = scope.values.get(context.node.name) if len(context.path) == 1 else None
            if not isinstance(owner, Scope):
                return None
            scope = owner if name in owner.nodes else scope
        return None if name in scope.rebound_names else scope.resolve_name(name)


class CellReader:
    """Reads the expressions of one table."""

    def __init__(self, context: Context) -> None:
        self._context, self._scope = context, context.scope
        self.symbol_values: dict[Symbol, int | str] = {}

    def is_constant(self, node: ast.expr) -> bool:
        """Whether `node` has the same value in every call of the enclosing function."""
        if isinstance(node, ast.Constant | ast.Lambda) or not self._context.function:
            return True
        if parts := split_dotted_name(node):
            return not self._context.is_local(parts[0])
        names = (child.id for child in ast.walk(node) if isinstance(child, ast.Name))
        return not any(map(self._context.is_local, names))

    def read_cell(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=None):
                return NULL_SYMBOL
            case ast.Constant(value=str(value) | bool(value)):
                return value
            case ast.Constant(value=float(number)) if math.isfinite(number):
                return number
            case ast.UnaryOp(ast.USub(), ast.Constant(float(number))) if math.isfinite(number):
                return -number
            case ast.Name() | ast.Attribute() if parts := split_dotted_name(node):
                return self._read_symbol(node, parts)
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                if not any(isinstance(item, ast.Starred) for item in items):
                    return ListValue(tuple(map(self.read_cell, items)))
            case ast.Call(ast.Name("int"), [ast.Attribute() as member], []):
                return self.read_cell(member)
            case ast.Constant() | ast.UnaryOp() | ast.BinOp() | ast.Call():
                result = to_primitive(evaluate_expression(node, self._scope))
                if result is not None:
                    return result
        return Symbol(" ".join(self._context.module.get_text(node).split()))

    def get_identity(self, node: ast.expr, key: Value) -> object:
        """Return an object that is equal for keys that Python considers equal."""
        if not isinstance(key, Symbol):
            return key
        value = evaluate_expression(node, self._scope)
        if isinstance(value, EnumMember) and value.value is not None and not value.owner.mixin:
            return value
        return self.symbol_values.get(key, key)

    def _read_symbol(self, node: ast.expr, parts: list[str]) -> Value:
        if len(parts) > 2 and parts[-1] == "value":
            parts.pop()
        symbol = Symbol(parts[-1], tuple(parts[:-1]))
        value = to_primitive(evaluate_expression(node, self._scope))
        if value is not None:
            self.symbol_values[symbol] = value
        return symbol


def split_dotted_name(node: ast.expr) -> list[str]:
    """Return the parts of `a.b.c`, or an empty list for any other expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return [node.id, *reversed(parts)] if isinstance(node, ast.Name) else []
