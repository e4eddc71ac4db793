"""Selects the parts of a file that are worth parsing, from its bytes."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from generator.frontends.validation import MAX_DEPTH
from generator.frontends.whitespace import replace_unicode_spaces

type Span = tuple[int, int]

C_COMMENT = rb"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
C_STRING = rb'"(?:[^"\\\n]++|\\(?s:.))*+"?'
C_CHARACTER = rb"'(?:[^'\\\n]++|\\.)*+'?"

# Smaller blocks cost less to parse than to omit.
_MIN_OMITTED_SIZE = 64
_LIST_CONTINUATION = re.compile(rb"\s*+[,)\]]")
_STATEMENT_CONTINUATION = re.compile(rb"\s*+[{.=(]")
_ATTRIBUTE_LINE = re.compile(rb"[ \t]*+(?:@|#?\[)")
_MAX_HEADER_SIZE = 400


class Lexer:
    """Finds brackets outside of comments and literals, which `skipped` patterns match."""

    def __init__(self, *skipped: bytes) -> None:
        self._skipped = b"|".join(skipped)

    def mask_literals(self, data: bytes) -> str:
        """Return the code with spaces for comments and quotes for literals, at the same offsets."""

        def mask_match(match: re.Match[bytes]) -> bytes:
            return (b" " if match[0].startswith(b"/") else b'"') * len(match[0])

        return re.sub(self._skipped, mask_match, data).decode("latin-1")

    def normalize_source(self, data: bytes) -> bytes:
        return replace_unicode_spaces(self._drop_unclosed_comment(data), self._skipped)

    def _drop_unclosed_comment(self, data: bytes) -> bytes:
        """A parser searches the rest of the file again for each `/*` that has no end."""
        start = data.rfind(b"*/") + 1
        if data.count(b"/*", start) <= MAX_DEPTH:
            return data
        tokens = re.finditer(self._skipped, data)
        offsets = (item.start() for item in tokens if item[0].startswith(b"/*"))
        return data[: next((offset for offset in offsets if offset >= start), len(data))]

    def select_spans(self, data: bytes, candidates: Sequence[int]) -> list[Span]:
        """Return all of `data` except the content of the blocks that no candidate needs.

        A candidate needs the blocks that enclose it, and the complete block that it introduces.
        """
        omitted: list[Span] = []
        # For each open block: its offset, and whether a candidate introduces it or a parent.
        stack = [(0, False)]
        previous_brace = 0
        for match in re.finditer(self._skipped + rb"|\{|\}", data):
            offset = match.start()
            if data[offset] == ord("{"):
                header = max(previous_brace, offset - _MAX_HEADER_SIZE)
                header = max(header, data.rfind(b";\n", header, offset))
                # In Go, a literal's elements directly follow the braces of an anonymous type.
                is_needed = stack[-1][1] or data.endswith(b"}", 0, offset)
                stack.append((offset, is_needed or _has_offset(candidates, header, offset)))
                previous_brace = offset
            elif data[offset] == ord("}"):
                if len(stack) == 1:
                    return [(0, len(data))]
                start, is_needed = stack.pop()
                previous_brace = offset
                if not (
                    is_needed
                    or offset - start < _MIN_OMITTED_SIZE
                    or _has_offset(candidates, start, offset)
                    or _LIST_CONTINUATION.match(data, offset + 1)
                ):
                    while omitted and omitted[-1][0] > start:
                        omitted.pop()
                    omitted.append((start + 1, offset))
        bounds = [0, *(bound for span in omitted if len(stack) == 1 for bound in span), len(data)]
        return list(zip(bounds[::2], bounds[1::2], strict=True))

    def iter_statements(self, data: bytes, candidates: Sequence[int]) -> Iterator[Span]:
        """Yield the span from each candidate to the end of its statement, if brackets balance."""
        # For each open bracket, the candidates directly inside it whose statement continues.
        stack: list[list[int]] = [[]]
        index = 0
        for match in re.finditer(self._skipped + rb"|\(|\)|\[|\]|\{|\}|;|\n|\Z", data):
            while index < len(candidates) and candidates[index] < match.end():
                # Only the first candidate of a statement counts, and none inside a comment.
                if candidates[index] <= match.start() and not stack[-1] and len(stack) < MAX_DEPTH:
                    stack[-1].append(candidates[index])
                index += 1
            token = match[0]
            if token in (b"(", b"[", b"{"):
                stack.append([])
            elif token in (b")", b"]", b"}"):
                if len(stack) > 1:
                    yield from ((start, match.start()) for start in stack.pop())
            elif stack[-1] and (token in (b";", b"") or _ends_statement(data, match)):
                yield stack[-1].pop(), match.end()


def find_declaration_start(data: bytes, offset: int) -> int:
    """Return the start of the line of `offset`, or of the attribute lines directly above it."""
    limit = max(0, offset - _MAX_HEADER_SIZE)
    start = max(limit, data.rfind(b"\n", limit, offset) + 1)
    while start > limit:
        previous = max(limit, data.rfind(b"\n", limit, start - 1) + 1)
        if not _ATTRIBUTE_LINE.match(data, previous):
            break
        start = previous
    return start


def _ends_statement(data: bytes, match: re.Match[bytes]) -> bool:
    if match[0] != b"\n" or data[max(0, match.start() - 2) : match.start()].strip().endswith(b"="):
        return False
    return not _STATEMENT_CONTINUATION.match(data, match.end(), match.end() + _MAX_HEADER_SIZE)


def _has_offset(sorted_offsets: Sequence[int], start: int, end: int) -> bool:
    index = bisect_left(sorted_offsets, start)
    return index < len(sorted_offsets) and sorted_offsets[index] <= end
