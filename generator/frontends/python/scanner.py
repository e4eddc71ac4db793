"""Scans a Python file for enums and tables. It visits statements, and few of their expressions."""

import ast
from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from generator.diagnostics import Diagnostic, OpmapError
from generator.frontends.python.bindings import get_blocks
from generator.frontends.python.branches import (
    list_key_tests,
    match_conditional_chain,
    match_if_chain,
    match_predicate,
    match_switch,
)
from generator.frontends.python.cells import Context, split_dotted_name
from generator.frontends.python.enums import scan_enums
from generator.frontends.python.fused_strings import find_fused_strings
from generator.frontends.python.literals import match_literal
from generator.frontends.python.module import Module, decode_module
from generator.frontends.python.mutations import (
    Statement,
    Variable,
    find_mutated_variables,
    get_variable_name,
    identify_variable,
)
from generator.frontends.python.rows import TableSyntax, convert_table
from generator.frontends.python.selection import select_code
from generator.frontends.scan import ScannedTable, SourceScan, UnreadTable, apply_key_tests


def scan_python(path: Path, data: bytes) -> SourceScan:
    """Parse only the function bodies that may have a table, or may change one."""
    if not (source := select_code(decode_module(path, data))):
        return SourceScan()
    try:
        module = Module(path, data, source=source)
    except OpmapError:
        # The omission may have caused the syntax error.
        module = Module(path, data)
    return _scan_module(module)


def scan_exhaustively(path: Path, data: bytes) -> SourceScan:
    return _scan_module(Module(path, data))


def _scan_module(module: Module) -> SourceScan:
    finder = _TableFinder()
    finder.visit_block(module.tree.body, Context(module), is_nested=False)
    tables = finder.list_tables(module)
    diagnostics = _attach_defects(tables, module)
    enums = tuple(scan_enums(module))
    # Without these cycles, reference counting frees the tree, much faster than the collector does.
    module.scope.values.clear()
    module.scope.nodes.clear()
    return SourceScan(enums, tuple(tables), tuple(finder.unread), diagnostics=diagnostics)


def _attach_defects(tables: list[ScannedTable], module: Module) -> tuple[Diagnostic, ...]:
    """Add each defect to the table that contains it, and return the others."""
    defects: dict[int | None, list[Diagnostic]] = {None: []}
    for offset, diagnostic in find_fused_strings(module):
        index = bisect_right(tables, offset, key=lambda table: table.span[0]) - 1
        is_inside = index >= 0 and offset < tables[index].span[1]
        defects.setdefault(index if is_inside else None, []).append(diagnostic)
    for owner, diagnostics in defects.items():
        if owner is not None:
            tables[owner] = replace(tables[owner], diagnostics=tuple(diagnostics))
    return tuple(defects[None])


class _TableFinder:
    def __init__(self) -> None:
        self.unread: list[UnreadTable] = []
        self._tables: list[tuple[ScannedTable, Variable | None]] = []
        self._chained_nodes: set[ast.stmt] = set()
        self._statements: list[Statement] = []
        # The functions in which a `return` precedes the current statement.
        self._returning_contexts: set[Context] = set()
        # By function and subject: the keys for which an earlier `if` has returned or replaced it.
        self._handled_keys: defaultdict[tuple[Context, str], set[str]] = defaultdict(set)
        # By function, subject and variable: the index of the last table that assigns it.
        self._assigning_tables: dict[tuple[Context, str, str], int] = {}

    def list_tables(self, module: Module) -> list[ScannedTable]:
        names = {variable[1] for _, variable in self._tables if variable}
        mutated = find_mutated_variables(module, self._statements, names)
        return [
            replace(table, is_complete=False) if variable and variable in mutated else table
            for table, variable in self._tables
        ]

    def visit_block(self, block: list[ast.stmt], context: Context, *, is_nested: bool) -> None:
        for index, node in enumerate(block):
            self._statements.append((context, node))
            match node:
                case ast.Expr() | ast.AugAssign() | ast.Delete():
                    pass
                case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                    self._visit_assignment(node, target, context)
                case ast.Return(value=ast.expr() as value):
                    # A returned tuple, or a literal in a branch, is a result and not a table.
                    if isinstance(value, ast.Compare | ast.BoolOp):
                        self._add_table(match_predicate(node, value), context, is_nested=is_nested)
                    elif isinstance(value, ast.IfExp):
                        syntax = match_conditional_chain(node, value)
                        self._add_table(syntax, context, is_nested=is_nested)
                    elif isinstance(value, ast.Subscript | ast.Call) or not (
                        is_nested or isinstance(value, ast.Tuple)
                    ):
                        self._add_table(match_literal(node, value, ""), context)
                    self._returning_contexts.add(context)
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    inner_context = Context(context.module, context, node)
                    self.visit_block(node.body, inner_context, is_nested=False)
                case _:
                    self._visit_compound_statement(block, index, context, is_nested=is_nested)

    def _visit_compound_statement(
        self, block: list[ast.stmt], index: int, context: Context, *, is_nested: bool
    ) -> None:
        node, syntax = block[index], None
        is_chained = node in self._chained_nodes
        if isinstance(node, ast.Match):
            syntax = match_switch(block, index, node)
        elif isinstance(node, ast.If) and not is_chained:
            syntax, chain = match_if_chain(block, index)
            self._chained_nodes.update(chain)
        self._add_table(syntax, context, is_nested=is_nested)
        if isinstance(node, ast.If) and not (is_nested or syntax or is_chained):
            self._record_key_tests(node, context)
        is_nested |= isinstance(node, ast.If | ast.Match)
        pending = get_blocks(node)[::-1]
        while pending:
            # An `elif` is expanded here, since a long chain would exceed the recursion limit.
            if len(inner := pending.pop()) == 1 and inner[0] in self._chained_nodes:
                self._statements.append((context, inner[0]))
                pending += get_blocks(inner[0])[::-1]
            else:
                self.visit_block(inner, context, is_nested=is_nested)

    def _record_key_tests(self, node: ast.If, context: Context) -> None:
        for subject, key, target in list_key_tests(node):
            if target in ("", subject):
                self._handled_keys[context, subject].add(key)
            elif (index := self._assigning_tables.get((context, subject, target))) is not None:
                table, variable = self._tables[index]
                self._tables[index] = apply_key_tests(table, {key}), variable

    def _visit_assignment(
        self, node: ast.Assign | ast.AnnAssign, target: ast.expr, context: Context
    ) -> None:
        name = get_variable_name(target)
        if not (node.value and name) or (name.startswith("__") and name.endswith("__")):
            return
        syntax = match_literal(node, node.value, name)
        if syntax and not (context.function and _is_local_data(syntax)):
            self._add_table(syntax, context, None if syntax.subject else target)

    def _add_table(
        self,
        syntax: TableSyntax | None,
        context: Context,
        target: ast.expr | None = None,
        *,
        is_nested: bool = False,
    ) -> None:
        if syntax is None:
            return
        # An earlier `return` may handle some keys.
        is_preceded = syntax.subject is not None and context in self._returning_contexts
        syntax.is_nested = is_nested or is_preceded
        match convert_table(syntax, context):
            case UnreadTable() as unread:
                self.unread.append(unread)
            case ScannedTable() as table:
                variable = identify_variable(context, target) if target else None
                if syntax.subject:
                    subject = ".".join(split_dotted_name(syntax.subject))
                    table = apply_key_tests(table, self._handled_keys[context, subject])
                    self._assigning_tables[context, subject, syntax.variable] = len(self._tables)
                self._tables.append((table, variable))


def _is_local_data(syntax: TableSyntax) -> bool:
    """Whether a function's variable is a sequence such as a shape or a list of arguments."""
    if syntax.form != "array" or syntax.subject or syntax.variable.isupper():
        return False
    return not all(
        isinstance(result, ast.Attribute)
        or (isinstance(result, ast.Constant) and isinstance(result.value, str))
        for _, result in syntax.rows
    )
