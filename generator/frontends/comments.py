"""Associates comments with lines: the trailing comment of a line, or the block directly above."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from inspect import cleandoc
from typing import NamedTuple

from generator.diagnostics import Location

# String literals are matched so that comment delimiters inside them are skipped.
_C_COMMENT_OR_STRING = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?""",
    re.DOTALL,
)
_OPENING_DELIMITER = re.compile(r"(?://[/!]*|/\*(?:\*(?!/)|!)*)<?|#+:?")
_LEADING_ASTERISKS = re.compile(r"^[ \t]*\*+(?= |$)", re.MULTILINE)


class CommentToken(NamedTuple):
    """A comment from any lexer."""

    # With its delimiters.
    text: str
    line: int
    column: int
    # Whether only whitespace precedes it on its line.
    starts_line: bool


class CommentIndex:
    def __init__(self, tokens: Iterable[CommentToken]) -> None:
        """Index `tokens`, which are in source order."""
        self._leading: dict[int, list[str]] = {}
        self._trailing: dict[int, list[str]] = {}
        block: list[str] = []
        # The line and column at which a comment continues the previous trailing comment.
        continuation = None
        for text, line, column, starts_line in tokens:
            next_line = line + text.count("\n") + 1
            if starts_line and (line, column) != continuation:
                block = self._leading[next_line] = self._leading.pop(line, [])
            else:
                block = block if starts_line else self._trailing.setdefault(line, [])
                continuation = (next_line, column)
            block.append(text)

    def get_leading_doc(self, line: int) -> str:
        """Return the text of the comment block that ends directly above `line`."""
        return _strip_delimiters(self._leading.get(line, ()))

    def get_trailing_doc(self, line: int) -> str:
        return _strip_delimiters(self._trailing.get(line, ()))

    def get_doc(self, line: int) -> str:
        """Return the text of the trailing comment of `line`, or else of its leading block."""
        return self.get_trailing_doc(line) or self.get_leading_doc(line)


def scan_c_comments(source: str) -> Iterator[CommentToken]:
    return scan_comments(source, _C_COMMENT_OR_STRING)


def scan_comments(source: str, lexer: re.Pattern[str]) -> Iterator[CommentToken]:
    """Yield the matches of the group `comment` in `lexer`, which also matches string literals."""
    line, line_start, offset = 1, 0, 0
    for match in lexer.finditer(source):
        if not match["comment"]:
            continue
        start = match.start()
        if newline_count := source.count("\n", offset, start):
            line, line_start = line + newline_count, source.rfind("\n", offset, start) + 1
        # The first test keeps the scan linear when one line has many comments.
        starts_line = offset <= line_start and not source[line_start:start].strip()
        yield CommentToken(match["comment"], line, start - line_start, starts_line)
        offset = start + 1


def strip_c_comments(source: str) -> str:
    return _C_COMMENT_OR_STRING.sub(lambda match: " " if match["comment"] else match[0], source)


def find_documentable_locations(locations: Iterable[Location]) -> set[Location]:
    """Return the `locations` that are unique on their line, where a comment is unambiguous."""
    locations = list(locations)
    line_counts = Counter((location.file, location.line) for location in locations)
    return {location for location in locations if line_counts[location.file, location.line] == 1}


def _strip_delimiters(comments: Iterable[str]) -> str:
    lines = []
    for comment in comments:
        body = _OPENING_DELIMITER.sub("", comment, count=1)
        if comment.startswith("/*"):
            body = _LEADING_ASTERISKS.sub("", body.removesuffix("/").rstrip("*"))
        lines += body.splitlines() or [""]
    return cleandoc("\n".join(line.rstrip() for line in lines)).strip()
