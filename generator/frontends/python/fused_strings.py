"""Finds adjacent string literals in a collection of strings, where a comma is missing."""

import ast
import re
from collections.abc import Iterator

from generator.diagnostics import Diagnostic, Location
from generator.frontends.python.module import Module
from generator.frontends.tables import format_excerpt

# A string that is split on purpose has whitespace or a delimiter on one side of the split.
ADJACENT_WORDS = re.compile(r"""["'](?<=[\w}]["'])(?:\s++|#[^\n]{0,400}+\n){1,40}+["']\w""")
_PIECE = re.compile(r"""#[^\n]*|"([^"\n]*)"|'([^'\n]*)'""")
# A longer word, such as a digest, is split to fit the line.
_MAX_PIECE_LENGTH = 72


def find_fused_strings(module: Module) -> Iterator[tuple[int, Diagnostic]]:
    """Yield each defect with its byte offset."""
    for node in module.walk_lines(
        match.start() for match in ADJACENT_WORDS.finditer(module.source)
    ):
        if isinstance(node, ast.List | ast.Tuple | ast.Set) and all(map(_is_word, node.elts)):
            for item in node.elts:
                if diagnostic := _check_item(module, item):
                    yield module.get_span(item, item)[0], diagnostic


def _is_word(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and " " not in node.value


def _check_item(module: Module, node: ast.expr) -> Diagnostic | None:
    text = module.get_text(node)
    boundary = ADJACENT_WORDS.search(text)
    if boundary is None:
        return None
    matches = [match for match in _PIECE.finditer(text) if match.lastindex]
    pieces = [match[1] or match[2] or "" for match in matches]
    index = next(
        (i for i, match in enumerate(matches[:-1]) if match.end() == boundary.start() + 1), -1
    )
    if index < 0 or max(map(len, pieces)) > _MAX_PIECE_LENGTH:
        return None
    line_count = text.count("\n", 0, boundary.start())
    line_start = text.rfind("\n", 0, boundary.start()) if line_count else -node.col_offset - 1
    location = Location(module.path, node.lineno + line_count, boundary.start() - line_start + 1)
    first, second = map(format_excerpt, pieces[index : index + 2])
    message = f"missing comma between the strings {first} and {second}"
    return Diagnostic(location, "punctuation", message, "add a comma, or write one literal")
