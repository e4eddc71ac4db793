"""A C-family file, with the indexes that its enums and tables share. Each is built on first use."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from generator.diagnostics import Location
from generator.frontends.c.scanner.blocks import BlockIndex
from generator.frontends.c.scanner.expansion import MacroExpander
from generator.frontends.c.scanner.preprocessor import Preprocessor
from generator.frontends.c.scanner.tokens import (
    BLOCK_COMMENT,
    CHARACTER,
    DIRECTIVE,
    LINE_COMMENT,
    RAW_STRING,
    STRING,
    Token,
    UnreadableCodeError,
    decode_text,
    iter_tokens,
)
from generator.frontends.code_index import CodeIndex
from generator.frontends.comments import CommentIndex, scan_c_comments
from generator.frontends.line_index import LineIndex
from generator.frontends.whitespace import replace_unicode_spaces

_COMMENT_OR_LITERAL = "|".join((LINE_COMMENT, BLOCK_COMMENT, RAW_STRING, STRING, CHARACTER))
_NON_CODE = re.compile(f"{_COMMENT_OR_LITERAL}|{DIRECTIVE}")
_NON_CODE_STARTS = bytes.maketrans(b"\"'#", b"///")
_STRUCT = re.compile(r"struct\s*+(\w*+)\s*+\{([^{}]{1,8000}+)\}\s*+(\w*+)")
_MAX_COMMENT_DISTANCE = 2000
# Nested and unclosed constructs are tokenized repeatedly; this bounds the total.
_MAX_PASSES = 16


class Source:
    def __init__(self, path: Path, data: bytes, *, is_exhaustive: bool) -> None:
        self.path = path
        # Whether to read even what is unlikely to be a table or an enum.
        self.is_exhaustive = is_exhaustive
        self.raw_text = replace_unicode_spaces(data, _COMMENT_OR_LITERAL.encode()).decode("latin-1")
        if self.raw_text.startswith("\xef\xbb\xbf"):
            self.raw_text = "   " + self.raw_text[3:]
        self.get_location: Callable[[int], Location] = LineIndex(path, data).get_location
        self._byte_budget = _MAX_PASSES * len(data) + 2**20

    @cached_property
    def _masked(self) -> tuple[str, list[tuple[int, int]]]:
        text, pieces, directives = self.raw_text, list[str](), []
        # `find` skips code several times faster than a search for the alternatives of a pattern.
        find_start = text.encode("latin-1").translate(_NON_CODE_STARTS).find
        start = end = 0
        while (start := find_start(b"/", start)) >= 0:
            if match := _NON_CODE.match(text, start):
                pieces += (text[end:start], ('"' if text[start] == '"' else " ") * len(match[0]))
                if text[start] == "#":
                    directives.append(match.span())
                start = end = match.end()
            else:
                start += 1
        return "".join([*pieces, text[end:]]), directives

    @cached_property
    def preprocessor(self) -> Preprocessor:
        return Preprocessor(self.raw_text, self._masked[1])

    @cached_property
    def text(self) -> str:
        """The text without dead code."""
        return self._blank_dead_spans(self.raw_text)

    @cached_property
    def code(self) -> str:
        """`text` with spaces for comments and directives, and quotes for the content of strings."""
        return self._blank_dead_spans(self._masked[0])

    @cached_property
    def blocks(self) -> BlockIndex:
        return BlockIndex(self.code, self.preprocessor)

    @cached_property
    def expander(self) -> MacroExpander:
        return MacroExpander(self.preprocessor, len(self.raw_text))

    @cached_property
    def struct_bodies(self) -> dict[str, str]:
        """The code between the braces of each struct without nested braces, by tag and typedef."""
        bodies: dict[str, str] = {}
        for tag, body, declarator in _STRUCT.findall(self.code):
            for name in {tag, declarator} - {""}:
                bodies[name] = "" if name in bodies else body
        return bodies

    @cached_property
    def index(self) -> CodeIndex:
        return CodeIndex(self.code)

    def is_code(self, offset: int) -> bool:
        return self.code[offset] not in ' "'

    def find_keywords(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the matches of `pattern` that start a word of live code.

        A pattern is searched fastest if it begins with a literal, and thus without `\\b`.
        """
        for match in pattern.finditer(self.raw_text):
            start = match.start()
            previous = self.raw_text[start - 1 : start]
            if not (previous.isalnum() or previous == "_") and self.is_code(start):
                yield match

    def iter_tokens(self, start: int, end: int | None = None) -> Iterator[Token]:
        """Yield the tokens from `start` to the end of the enclosing block."""
        end = len(self.text) if end is None else end
        if self._byte_budget < 0:
            raise UnreadableCodeError("the file has too many nested or unclosed brackets")
        try:
            for token in iter_tokens(self.text, start, end):
                self._byte_budget -= token.end - start
                start = token.end
                yield token
        except UnreadableCodeError:
            self._byte_budget -= min(end, len(self.text)) - start
            raise

    def index_comments(self, start: int, end: int) -> CommentIndex:
        """Index the comments on the lines of a span, and those directly above it."""
        limit = max(0, start - _MAX_COMMENT_DISTANCE)
        # The search must begin in code, since a comment may contain quotes or delimiters.
        start = limit + len(self.code[limit:start].rstrip()) - 1
        if start < limit:
            start = 0 if limit == 0 else start + 1 + _MAX_COMMENT_DISTANCE
        line_end = self.text.find("\n", end, end + _MAX_COMMENT_DISTANCE)
        text = self.text[start : max(end, line_end)]
        if "//" not in text and "/*" not in text:
            return CommentIndex(())
        _, line, column = self.get_location(start)
        comments = scan_c_comments(" " * (column - 1) + decode_text(text).replace("\r\n", "\n"))
        return CommentIndex(item._replace(line=item.line + line - 1) for item in comments)

    def _blank_dead_spans(self, text: str) -> str:
        pieces, offset = list[str](), 0
        for start, end in self.preprocessor.dead_spans:
            pieces += (text[offset:start], re.sub(r"[^\n]", " ", text[start:end]))
            offset = end
        return "".join([*pieces, text[offset:]])
