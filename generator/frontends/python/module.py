"""A parsed Python file: the syntax tree, names and comments that all Python readers share."""

import ast
import codecs
import io
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.util import decode_source
from itertools import accumulate, pairwise
from pathlib import Path
from tokenize import detect_encoding

from generator.diagnostics import Location, RuleId, make_error
from generator.frontends.comments import CommentIndex, scan_comments
from generator.frontends.python.objects import Scope
from generator.frontends.python.scopes import build_module_scope
from generator.frontends.validation import make_depth_error

_COMMENT_OR_STRING = re.compile(
    r"""(?P<comment>#[^\n]*)|(?P<quote>\"\"\"|'''|"|')(?:[^"'\\]++|\\.|(?!(?P=quote))["'])*+(?P=quote)?""",
    re.DOTALL,
)


class Module:
    def __init__(
        self, path: Path, data: bytes, syntax_rule: RuleId = "syntax", source: str | None = None
    ) -> None:
        """Parse `data`, or `source`: a part of it that has the same lines and columns.

        A syntax error is raised with the rule id `syntax_rule`.
        """
        self.path, self._data = path, data
        self.source = decode_module(path, data) if source is None else source
        try:
            # Syntax warnings concern the file's author, not this run.
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.source)
        except SyntaxError as error:
            location = Location(path, error.lineno or 1, max(error.offset or 1, 1))
            hint = "the file must be valid in the Python version that runs opmap"
            raise make_error(location, syntax_rule, error.msg, hint) from None
        except RecursionError, MemoryError:
            raise make_depth_error(Location(path), "expressions") from None

    @cached_property
    def scope(self) -> Scope:
        """The global names, as they are bound at the end of the module."""
        try:
            return build_module_scope(self.tree, self.source)
        except RecursionError:
            raise make_depth_error(Location(self.path), "expressions") from None

    @cached_property
    def has_named_expression(self) -> bool:
        return ":=" in self.source

    @cached_property
    def comments(self) -> CommentIndex:
        return CommentIndex(scan_comments(self.source, _COMMENT_OR_STRING))

    @cached_property
    def _lines(self) -> list[bytes]:
        """The lines in UTF-8, which the column offsets of nodes refer to."""
        return self.source.encode(errors="replace").split(b"\n")

    @cached_property
    def _line_offsets(self) -> list[int]:
        start = len(codecs.BOM_UTF8) * self._data.startswith(codecs.BOM_UTF8)
        return [*accumulate(map(len, self._data[start:].splitlines(keepends=True)), initial=start)]

    @cached_property
    def _encoding(self) -> str:
        return detect_encoding(io.BytesIO(self._data).readline)[0].removesuffix("-sig")

    def list_lines(self, offsets: Iterable[int]) -> list[int]:
        """Return the sorted line numbers of `offsets` in `source`."""
        spans = pairwise([0, *sorted(offsets)])
        return [*accumulate((self.source.count("\n", *span) for span in spans), initial=1)][1:]

    def walk_lines(self, offsets: Iterable[int]) -> Iterator[ast.AST]:
        """Like `ast.walk`, but skip the expressions that are not on the line of an offset."""
        lines = self.list_lines(offsets)
        nodes: list[ast.AST] = [self.tree] if lines else []
        for node in nodes:
            # The decorators of a definition precede its first line.
            has_range = isinstance(node, ast.stmt | ast.expr)
            if not has_range or vars(node).get("decorator_list") or has_line(node, lines):
                yield node
                nodes += ast.iter_child_nodes(node)

    def get_text(self, node: ast.expr) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        if len(lines) == 1:
            return lines[0][node.col_offset : node.end_col_offset].decode()
        lines[0], lines[-1] = lines[0][node.col_offset :], lines[-1][: node.end_col_offset]
        return b"\n".join(lines).decode()

    def get_span(self, first: ast.stmt | ast.expr, last: ast.stmt | ast.expr) -> tuple[int, int]:
        """Return the byte offsets in the file from the start of `first` to the end of `last`."""
        start = self._get_offset(first.lineno, first.col_offset)
        return start, self._get_offset(last.end_lineno or 1, last.end_col_offset or 0)

    def _get_offset(self, line: int, column: int) -> int:
        if self._encoding != "utf-8":
            column = len(self._lines[line - 1][:column].decode().encode(self._encoding, "replace"))
        return self._line_offsets[line - 1] + column

    def get_location(self, node: ast.stmt | ast.expr) -> Location:
        return Location(self.path, node.lineno, node.col_offset + 1)


def has_line(node: ast.AST, sorted_lines: Sequence[int]) -> bool:
    """Whether the statement or expression `node` spans one of `sorted_lines`."""
    fields = vars(node)
    index = bisect_left(sorted_lines, fields["lineno"])
    return index < len(sorted_lines) and sorted_lines[index] <= fields["end_lineno"]


def decode_module(path: Path, data: bytes) -> str:
    """Decode `data` as Python does: by its coding line, and else as UTF-8."""
    try:
        return decode_source(b"\n".join(data.splitlines()))
    except (SyntaxError, UnicodeError, LookupError) as error:
        start = error.start if isinstance(error, UnicodeDecodeError) else 0
        content = error.object if isinstance(error, UnicodeDecodeError) else b""
        location = Location(path, content.count(b"\n", 0, start) + 1)
        message = "this line is not in the file's encoding, which defaults to UTF-8"
        hint = "save the file as UTF-8, or correct its `# coding:` line"
        raise make_error(location, "encoding", message, hint) from None
