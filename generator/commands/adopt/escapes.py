"""Finds the Python code that passes a table on, so that other code may change it.

A scan reports direct mutations, and in C and C++ also arguments and mutable references.
"""

import ast

from generator.commands.adopt.sources import TableFile
from generator.frontends.scan import ScannedTable


def is_escaping(file: TableFile, scanned: ScannedTable) -> bool:
    if not (file.is_python and scanned.variable):
        return False
    line = scanned.location.line
    uses = file.python_uses.list_unsafe_uses(scanned.variable, scanned.location)
    # The scan reports a mutation, so another assignment is to another variable of that name.
    lines = [use.location.line for use in uses if not _is_assignment(use.node)]
    if scanned.function and not file.text.startswith(("self.", "cls."), scanned.span[0]):
        end = _find_function_end(file.module.tree.body, line)
        return any(line <= other <= end for other in lines)
    return bool(lines)


def _is_assignment(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)


def _find_function_end(statements: list[ast.stmt], line: int) -> int:
    """Return the last line of the outermost function that contains `line`."""
    for node in statements:
        if node.lineno <= line <= (end := node.end_lineno or line):
            return _find_function_end(node.body, line) if isinstance(node, ast.ClassDef) else end
    return line
