"""Finds the text of a scanned table's rows, and the `rows` options that regenerate it.

A scan evaluates expressions and drops casts, which a region could not restore. This module accepts
only the rows whose every token is implied by their values and by one `RowStyle`.
"""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.row_syntax.branches import (
    SourceRow,
    SourceRows,
    parse_if_chain,
    parse_switch,
)
from generator.commands.adopt.row_syntax.cells import (
    Group,
    ParsedColumn,
    merge_column,
    merge_fields,
    merge_results,
    parse_cell,
)
from generator.commands.adopt.row_syntax.tokens import (
    CLOSING_BRACKETS,
    Token,
    TokenList,
    decode_text,
    find_closing_bracket,
    get_indent,
    split_tokens,
    tokenize_span,
)
from generator.frontends.scan import ScannedTable
from generator.ir import BuildCondition, CellPattern, ListValue, RowForm, RowStyle, Value

_COMMENT_DELIMITER = re.compile(
    r"^(?://+[!<]*|#+:?|/\*+(?!(?<=\*\*)/$)[!<]*|\s*\*(?!/)) ?|\s*\*+/$"
)
_TOOL_COMMENT = re.compile(r"clang-format|\bfmt: ?(?:on|off)|opmap:")
_MAX_OPENING_BRACKETS = 8
# The indentations that the `indent` key can express.
_BRANCH_INDENTS = ("\t", *(" " * width for width in (2, 3, 4, 8)))


class LayoutRow(NamedTuple):
    key: Value
    cells: tuple[Value, ...]
    condition: BuildCondition | None
    # Its leading comments, each with a line break, and its trailing comment.
    why: str
    offset: int


@dataclass(frozen=True)
class Layout:
    # Without patterns, which depend on the names of the columns.
    style: RowStyle
    rows: list[LayoutRow]
    # Of the keys, then of each column.
    patterns: list[CellPattern]
    # The brackets around the cells of a row, if it has any.
    record: CellPattern | None
    # The offsets of the text that the region replaces.
    start: int
    end: int
    is_ordered: bool
    # The result of a `default` case that could be generated too, and the offset of its end.
    default: tuple[Value, int] | None


def read_layout(text: str, scanned: ScannedTable, *, is_python: bool) -> Layout:
    """`text` is the file, decoded as Latin-1. Raise `InexactError` if a region would differ."""
    start, end = scanned.span
    if not is_python and _is_in_macro_definition(text, start):
        raise InexactError("it is part of a macro")
    tokens = _tokenize_table(text, start, end, is_python=is_python)
    row_count = sum(len(entry.rows) for entry in scanned.table.entries.values())
    if scanned.form == "switch" and not is_python:
        source = parse_switch(tokens.code)
    elif scanned.form == "if-chain" and not is_python:
        source = parse_if_chain(tokens.code, is_statement_start=_is_statement_start(text, start))
    elif scanned.form in ("map", "set", "array", "structs", "designated"):
        source = _parse_initializer(tokens.code, scanned.form, row_count, is_python)
    else:
        raise InexactError("`rows` has no form for it")
    if len(source.rows) + source.other_key_count < row_count:
        raise InexactError("its branches have different forms")
    return _build_layout(text, tokens, source)


def _tokenize_table(text: str, start: int, end: int, *, is_python: bool) -> TokenList:
    """Also return the comments that directly follow `end` and that end on its line."""
    tokens = tokenize_span(text, start, _find_line_end(text, end), is_python=is_python)
    next_code = next((token.start for token in tokens.code if token.end > end), len(text))
    comments = [
        comment
        for comment in tokens.comments
        if comment.start < next_code
        and (not comment.text.startswith("/*") or comment.text.endswith("*/", 2))
    ]
    return TokenList([token for token in tokens.code if token.end <= end], comments)


def _find_line_end(text: str, offset: int) -> int:
    return match.start() if (match := re.compile(r"[\r\n]").search(text, offset)) else len(text)


def _get_preceding_lines(text: str, offset: int) -> list[str]:
    return text[max(0, offset - 2000) : offset].split("\n")


def _is_in_macro_definition(text: str, offset: int) -> bool:
    *_, previous, line = ["", *_get_preceding_lines(text, offset)]
    return line.lstrip().startswith("#") or previous.rstrip().endswith("\\")


def _is_statement_start(text: str, offset: int) -> bool:
    lines = (line.partition("//")[0].strip() for line in _get_preceding_lines(text, offset))
    return "".join(lines).endswith((";", "{", "}"))


def _parse_initializer(
    tokens: list[Token], form: RowForm, row_count: int, is_python: bool
) -> SourceRows:
    """Parse the first bracket that has `row_count` elements and follows the declarator."""
    texts = [token.text for token in tokens]
    first = texts.index("=") if is_python and "=" in texts[:100] else 0
    brackets = CLOSING_BRACKETS if is_python else ("{",)
    indexes = [index for index in range(first, len(texts)) if texts[index] in brackets]
    for index in indexes[:_MAX_OPENING_BRACKETS]:
        elements = split_tokens(tokens[index + 1 : find_closing_bracket(tokens, index)], ",")
        if len(elements) == row_count and all(elements):
            break
    else:
        raise InexactError("a macro or an expression produces its rows")
    rows = []
    for element in elements:
        index += len(element) + 1
        if len({token.condition for token in element}) > 1:
            raise InexactError("an `#if` applies to a part of a row")
        row = _parse_element(element, form, is_python)
        rows.append(row._replace(tokens=element + [tokens[index]] * (texts[index] == ",")))
    if form == "structs" and len({repr(row.key) for row in rows}) < len(rows):
        form = "array"
        rows = [
            _parse_element(row.tokens[: len(item)], form, is_python)._replace(tokens=row.tokens)
            for row, item in zip(rows, elements, strict=True)
        ]
    return SourceRows(RowStyle(form), rows, is_ordered=form != "designated")


def _parse_element(tokens: list[Token], form: RowForm, is_python: bool) -> SourceRow:
    if form == "designated" or (form == "map" and is_python):
        parts = split_tokens(tokens, ":" if is_python else "=")
        if len(parts) != 2 or not (is_python or parts[0][0].text == "["):
            raise InexactError("a row is not a key with a result")
        key, result = parts[0] if is_python else parts[0][1:-1], parts[1]
        return SourceRow(
            parse_cell(key, is_python), [parse_cell(result, is_python)], tokens, tokens[0]
        )
    match form, parse_cell(tokens, is_python):
        case "array", cell:
            return SourceRow(None, [cell], tokens, tokens[0])
        case "set", cell:
            return SourceRow(cell, [], tokens, tokens[0])
        case _, Group(opening, [cell, *cells]) if cells and opening == "({"[not is_python]:
            return SourceRow(cell, cells, tokens, tokens[0])
    raise InexactError("a row is not a key with a result")


def _build_layout(text: str, tokens: TokenList, source: SourceRows) -> Layout:
    rows, style = source.rows, source.style
    if style.form in ("switch", "if-chain"):
        style = style._replace(indent=_find_branch_indent(text, rows))
    if style.form == "array":
        keys = ParsedColumn(CellPattern(), list(range(len(rows))))
    else:
        keys = merge_column([row.key for row in rows if row.key])
    if isinstance(keys.values[0], ListValue | float | bool):
        raise InexactError("its keys are not names, strings or integers")
    if len(rows[0].cells) == 1 and style.form != "structs" and not style.targets:
        record, columns = merge_results([row.cells[0] for row in rows])
    else:
        record, columns = None, merge_fields([row.cells for row in rows])
    start, end = _find_bounds(tokens, rows)
    comments, start, end = _assign_comments(text, tokens, rows, start, end)
    layout_rows = [
        LayoutRow(key, tuple(cells), row.anchor.condition, why, row.anchor.start)
        for row, why, key, *cells in zip(
            rows, comments, keys.values, *(column.values for column in columns), strict=True
        )
    ]
    _check_keys(layout_rows, style.form)
    return Layout(
        style,
        layout_rows,
        [keys.pattern, *(column.pattern for column in columns)],
        record,
        start,
        end,
        source.is_ordered,
        _read_default(tokens, source, end) if len(columns) == 1 else None,
    )


def _find_branch_indent(text: str, rows: list[SourceRow]) -> str:
    """Return the most common indentation of a branch's first statement, relative to its key."""
    counts = Counter[str]()
    for row in rows:
        statements = (
            token
            for previous, token in pairwise(row.tokens)
            if previous.text in (":", "{", ")") and (token.kind == "word" or token.text == "*")
        )
        if statement := next(statements, None):
            outer, inner = (get_indent(text, token.start) for token in (row.anchor, statement))
            indent = inner.removeprefix(outer) if inner.startswith(outer) else ""
            counts[indent if indent in _BRANCH_INDENTS else ""] += 1
    return max(counts, key=counts.__getitem__, default="")


def _read_default(tokens: TokenList, source: SourceRows, rows_end: int) -> tuple[Value, int] | None:
    if source.default is None:
        return None
    end = source.default.tokens[-1].end
    if any(rows_end <= comment.start < end for comment in tokens.comments):
        return None
    try:
        column = merge_column([row.cells[0] for row in (*source.rows, source.default)])
    except InexactError:
        return None
    return column.values[-1], end


def _find_bounds(tokens: TokenList, rows: list[SourceRow]) -> tuple[int, int]:
    """Return the offsets of `rows`, including the directives of their conditions."""
    first, last = rows[0].tokens[0], rows[-1].tokens[-1]
    start = first.conditional.start if first.conditional else first.start
    end = last.conditional.end if last.conditional else last.end
    if sum(start <= token.start < end for token in tokens.code) > sum(len(r.tokens) for r in rows):
        raise InexactError("an `#if` applies to a row and to other code")
    return start, end


def _assign_comments(
    text: str, tokens: TokenList, rows: list[SourceRow], start: int, end: int
) -> tuple[list[str], int, int]:
    """Return the `why` of each row, and the bounds extended by the comments of the outer rows."""
    previous_end = max((token.end for token in tokens.code if token.end <= start), default=start)
    starts = [row.tokens[0].start for row in rows]
    following = next((token.start for token in tokens.code if token.start >= end), len(text))
    leading: list[list[str]] = [[] for _ in rows]
    trailing: list[list[str]] = [[] for _ in rows]
    for comment in tokens.comments:
        index = bisect_right(starts, comment.start) - 1
        row_end = rows[index].tokens[-1].end if index >= 0 else previous_end
        is_beside = comment.start < _find_line_end(text, row_end) + 1
        is_before_next = (
            comment.text.startswith("/*")
            and comment.start >= row_end
            and (index + 1 < len(rows) and starts[index + 1] < _find_line_end(text, comment.end))
        )
        if comment.start < previous_end or comment.start > following:
            continue
        if is_beside and not is_before_next and index >= 0:
            trailing[index] += _format_comment(comment)
        elif (is_before_next or not is_beside) and index + 1 < len(rows):
            leading[index + 1] += _format_comment(comment)
        elif start < comment.start < end:
            raise InexactError("a comment within `#if` belongs to no row")
        else:
            continue
        start, end = min(start, comment.start), max(end, comment.start + len(comment.text))
    for row, lines in zip(rows, trailing, strict=True):
        if len(lines) > 1 and any(isinstance(cell, Group) for cell in row.cells):
            raise InexactError("the items of a row have comments")
    reasons = (
        "\n".join(above + (beside or [""])) for above, beside in zip(leading, trailing, strict=True)
    )
    return [reason if reason.strip() else "" for reason in reasons], start, end


def _format_comment(comment: Token) -> list[str]:
    if _TOOL_COMMENT.search(comment.text):
        raise InexactError("a comment among its rows controls a tool")
    first, *others = (line.strip() for line in decode_text(comment.text).split("\n"))
    lines = [_COMMENT_DELIMITER.sub("", line) for line in (first, *others)]
    return [line for line in lines if line or not others]


def _check_keys(rows: list[LayoutRow], form: RowForm) -> None:
    conditions: dict[Value, set[BuildCondition | None]] = {}
    for row in rows:
        if row.condition and form in ("array", "if-chain"):
            raise InexactError("an `#if` applies to some of its rows")
        earlier = conditions.setdefault(row.key, set())
        if earlier and not (row.condition and earlier == {row.condition.negate()}):
            raise InexactError(f"it has several rows for `{row.key}`")
        earlier.add(row.condition)
