"""Finds the variables that a module mutates or binds more than once."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import chain

from generator.frontends.python.cells import Context
from generator.frontends.python.module import Module, has_line
from generator.frontends.python.usage import MUTATING_FUNCTIONS, MUTATING_METHODS

# Each name is an alternative at every offset of the source.
_MAX_SEARCHED_NAMES = 64

# The function that a variable belongs to, or None if it is not local; and its name.
type Variable = tuple[Context | None, str]
type Statement = tuple[Context, ast.stmt]


def find_mutated_variables(
    module: Module, statements: Sequence[Statement], names: Set[str]
) -> set[Variable]:
    """Return those with one of `names`. `statements` are all of the module's, at any depth."""
    aliases = [
        (context, target, node.value)
        for context, node in statements
        if isinstance(node, ast.Assign) and get_variable_name(node.value) in names
        for target in node.targets
        if isinstance(target, ast.Name)
    ]
    names = {*names, *(alias.id for _, alias, _ in aliases)}
    mutated: set[Variable] = set()
    global_names = {
        (context, name)
        for context, node in statements
        if isinstance(node, ast.Global)
        for name in node.names
    }

    def resolve_target(context: Context, target: ast.expr) -> Variable:
        is_global = (context, name := get_variable_name(target)) in global_names
        return (None, name) if is_global else identify_variable(context, target)

    binding_counts: Counter[tuple[Variable, str]] = Counter()
    for context, node in _iter_nodes(module, statements, names):
        if (target := _find_mutated_operand(node)) and get_variable_name(target) in names:
            mutated.add(resolve_target(context, target))
        elif (target := _find_bound_target(node)) and get_variable_name(target) in names:
            binding_counts[resolve_target(context, target), _find_class(context, target)] += 1
    mutated |= {
        identify_variable(context, value)
        for context, alias, value in aliases
        if identify_variable(context, alias) in mutated
    }
    return mutated | {variable for (variable, _), count in binding_counts.items() if count > 1}


def get_variable_name(target: ast.expr) -> str:
    match target:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def identify_variable(context: Context, target: ast.expr) -> Variable:
    name = get_variable_name(target)
    owner: Context | None = context if isinstance(target, ast.Name) else None
    # The outermost function in which the name is local.
    if owner and not owner.is_local(name):
        owner = None
    while owner and owner.parent and owner.parent.is_local(name):
        owner = owner.parent
    return owner, name


def _iter_nodes(
    module: Module, statements: Sequence[Statement], names: Set[str]
) -> Iterator[tuple[Context, ast.AST]]:
    """Yield the nodes of the statements that mention a name which occurs more than once."""
    offsets: defaultdict[str, list[int]] = defaultdict(list)
    is_searchable = len(names) <= _MAX_SEARCHED_NAMES
    pattern = "|".join(sorted(names, key=len, reverse=True)) if is_searchable else r"\w+"
    for match in re.finditer(pattern, module.source) if names else ():
        offsets[match[0]].append(match.start())
    repeated = (offsets[name] for name in names if len(offsets[name]) > 1)
    lines = module.list_lines(chain.from_iterable(repeated))
    for context, statement in statements if lines else ():
        pending: list[ast.AST] = [statement] if has_line(statement, lines) else []
        while pending:
            yield context, (node := pending.pop())
            # These targets are a variable of the comprehension, and a mere declaration.
            match node:
                case ast.comprehension(target=skipped) | ast.AnnAssign(target=skipped, value=None):
                    children = [item for item in ast.iter_child_nodes(node) if item is not skipped]
                case _:
                    children = [*ast.iter_child_nodes(node)]
            pending += (child for child in children if not isinstance(child, ast.stmt))


def _find_mutated_operand(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(ast.Attribute(operand, method)) if method in MUTATING_METHODS:
            pass
        case ast.Call(function, [operand, *_]) if get_variable_name(function) in MUTATING_FUNCTIONS:
            pass
        case ast.Subscript(operand, ctx=ast.Store() | ast.Del()) | ast.AugAssign(operand):
            pass
        case _:
            return None
    while isinstance(operand, ast.Subscript):
        operand = operand.value
    return operand


def _find_bound_target(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return node
        case ast.alias(name, alias):
            return ast.Name(alias or name)
    return None


def _find_class(context: Context, target: ast.expr) -> str:
    """Return the name of the class or object that has `target` as an attribute, if any."""
    if not isinstance(target, ast.Attribute):
        return context.node.name if isinstance(context.node, ast.ClassDef) else ""
    if (name := get_variable_name(target.value)) not in ("self", "cls"):
        return name or "?"
    while context.parent and not isinstance(context.node, ast.ClassDef):
        context = context.parent
    return context.node.name if context.node else name
