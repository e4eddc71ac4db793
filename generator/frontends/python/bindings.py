"""Finds the names that code may bind where its control flow is not evaluated."""

import ast
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

# Without one of these, no function assigns a module's constant or a class's attribute.
REBINDING_MARKERS = tuple(
    map(re.compile, (r"global(?:\s|s\()", r"setattr\(", r"\.[A-Z]\w*+\s*+[-+|]?=(?!=)"))
)
_NAMESPACE_FUNCTIONS = ("globals", "locals", "vars")


class Rebindings(NamedTuple):
    """Assignments that may run at any time, so that their targets are never constant."""

    global_names: dict[str, ast.stmt]
    # Keyed by the owner's name and the attribute, which is empty if it is computed.
    attributes: dict[tuple[str, str], ast.expr]


def find_rebindings(tree: ast.Module, source: str) -> Rebindings:
    rebindings = Rebindings({}, {})
    if not any(marker.search(source) for marker in REBINDING_MARKERS):
        return rebindings
    for node in iter_statements(tree.body):
        match node:
            case ast.Global(names=names):
                rebindings.global_names.update(dict.fromkeys(names, node))
            case ast.Expr(ast.Call(ast.Name("setattr"), [ast.Name(owner), name, _]) as call):
                attribute = str(name.value) if isinstance(name, ast.Constant) else ""
                rebindings.attributes[owner, attribute] = call
            case (
                ast.Assign(targets=[*_, target])
                | ast.AugAssign(target=target)
                | ast.AnnAssign(target=target)
            ):
                match target:
                    case ast.Attribute(ast.Name(owner) | ast.Attribute(attr=owner), attribute):
                        rebindings.attributes[owner, attribute] = target
                    case ast.Subscript(ast.Call(ast.Name("globals")), ast.Constant(str(key))):
                        rebindings.global_names[key] = node
    return rebindings


def iter_statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements at every depth, in source order. Unlike `ast.walk`, skip expressions."""
    stack = body[::-1]
    while stack:
        yield (node := stack.pop())
        for block in reversed(get_blocks(node)):
            stack += block[::-1]


def list_local_names(body: list[ast.stmt], *, has_named_expression: bool) -> set[str | None]:
    """Return the variables of a function. A local import is as constant as a global one."""
    roots: list[ast.AST] = []
    stack = body.copy()
    while stack:
        fields = vars(node := stack.pop())
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            roots.append(ast.Name(node.name, ast.Store()))
            continue
        roots += filter(None, (fields.get("target"), *fields.get("targets", ())))
        if blocks := get_blocks(node):
            stack += chain.from_iterable(blocks)
            roots += (*fields.get("items", ()), *(case.pattern for case in fields.get("cases", ())))
            roots += (ast.MatchAs(name=handler.name) for handler in fields.get("handlers", ()))
    nodes = chain.from_iterable(map(iter_scope_nodes, body if has_named_expression else roots))
    return {get_bound_name(node) for node in nodes if not isinstance(node, ast.alias)}


def get_blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    """Return the statement lists of a compound statement."""
    fields = vars(node)
    if "body" not in fields and "cases" not in fields:
        return []
    clauses = (*fields.get("handlers", ()), *fields.get("cases", ()))
    blocks = (fields.get("body"), *(item.body for item in clauses), fields.get("orelse"))
    return [block for block in (*blocks, fields.get("finalbody")) if block]


def iter_scope_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of `root` that are evaluated in its scope, without nested bodies."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                stack += (*node.decorator_list, node.args)
            case ast.ClassDef():
                stack += (*node.decorator_list, *node.bases, *node.keywords)
            case ast.Lambda():
                stack.append(node.args)
            case ast.comprehension():
                stack += (node.iter, *node.ifs)
            case _:
                stack += ast.iter_child_nodes(node)


def get_bound_name(node: ast.AST) -> str | None:
    """Return the name that `node` itself binds or deletes; `*` if it may be any name."""
    match node:
        case (
            ast.FunctionDef(name=name)
            | ast.AsyncFunctionDef(name=name)
            | ast.ClassDef(name=name)
            | ast.Name(id=name, ctx=ast.Store() | ast.Del())
        ):
            return name
        case ast.MatchAs() | ast.MatchStar() | ast.ExceptHandler():
            return node.name
        case ast.MatchMapping():
            return node.rest
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.Call(func=ast.Name("exec")):
            return "*"
        case ast.Subscript(
            ast.Call(ast.Name(function), []), ctx=ast.Store() | ast.Del()
        ) | ast.Attribute(ast.Call(ast.Name(function), []), "update" | "setdefault" | "pop") if (
            function in _NAMESPACE_FUNCTIONS
        ):
            return "*"
    return None
