"""Finds the code that may change a table after its definition."""

import ast
from collections import defaultdict
from typing import NamedTuple

from generator.diagnostics import Location
from generator.frontends.python.module import Module

MUTATING_METHODS = frozenset(
    {
        *("update", "pop", "popitem", "clear", "setdefault", "__setitem__", "__delitem__"),
        *("append", "extend", "insert", "remove", "reverse", "sort", "add", "discard"),
    }
)
# Each changes its first argument.
MUTATING_FUNCTIONS = frozenset({"shuffle", "heapify", "heappush", "heappop", "insort", "setitem"})
_READING_METHODS = frozenset({"get", "keys", "values", "items", "copy", "index", "count"})
_READING_FUNCTIONS = frozenset(
    {
        *("len", "list", "tuple", "set", "frozenset", "dict", "frozendict", "sorted", "reversed"),
        *("enumerate", "zip", "iter", "min", "max", "sum", "any", "all", "str", "repr", "print"),
    }
)


class UnsafeUse(NamedTuple):
    location: Location
    # False if the table escapes to code that may mutate it: as an argument, result or alias.
    is_mutation: bool
    # The name or attribute expression, such as `self.TABLE`.
    node: ast.expr


class UsageIndex:
    """Every use of a name or attribute in a module that does more than read from its object."""

    def __init__(self, module: Module) -> None:
        self._uses: dict[str, list[UnsafeUse]] = defaultdict(list)
        for parent in ast.walk(module.tree):
            for node in _list_operands(parent):
                if isinstance(node, ast.Name | ast.Attribute) and not _is_read(node, parent):
                    use = UnsafeUse(module.get_location(node), _is_mutation(node, parent), node)
                    self._uses[node.id if isinstance(node, ast.Name) else node.attr].append(use)

    def list_unsafe_uses(self, variable: str, definition: Location) -> list[UnsafeUse]:
        """Return the uses of anything called `variable`, except its target at `definition`."""
        return [use for use in self._uses.get(variable, ()) if use.location != definition]


def _list_operands(parent: ast.AST) -> list[ast.AST]:
    if isinstance(parent, ast.Dict):
        # `**table` only copies the entries.
        return [value for key, value in zip(parent.keys, parent.values, strict=True) if key]
    return [*ast.iter_child_nodes(parent)]


def _is_read(node: ast.Name | ast.Attribute, parent: ast.AST) -> bool:
    if not isinstance(node.ctx, ast.Load):
        return False
    match parent:
        case ast.Subscript():
            return isinstance(parent.ctx, ast.Load) or node is parent.slice
        case ast.Attribute(attr=method):
            return method in _READING_METHODS
        case ast.Call(func=ast.Name(function)):
            return function in _READING_FUNCTIONS
        case ast.keyword(arg=keyword):
            return keyword is None
    reading_nodes = (ast.Compare, ast.For, ast.comprehension, ast.Starred, ast.FormattedValue)
    return isinstance(parent, (*reading_nodes, ast.BinOp, ast.UnaryOp, ast.If, ast.While))


def _is_mutation(node: ast.Name | ast.Attribute, parent: ast.AST) -> bool:
    is_mutating_call = isinstance(parent, ast.Attribute) and parent.attr in MUTATING_METHODS
    is_store = not isinstance(node.ctx, ast.Load) or isinstance(parent, ast.Subscript)
    return is_mutating_call or is_store
