"""Reads X-macro lists as tables: list macros, and files that consist of invocations."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from generator.frontends.c.scanner.builder import MIN_KEY_COUNT, TableBuilder, is_mostly_distinct
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import Token, Tokens, UnreadableCodeError, split_arguments
from generator.frontends.c.scanner.values import is_name, parse_value
from generator.frontends.scan import ScannedTable, UnreadTable
from generator.ir import Symbol, Value

_LIST_EXTENSIONS = (".def", ".inc")
_LIST_MACRO = re.compile(
    r"define[ \t]++(\w++)(?:\([^)]*+\))?(?:[\s\\]++|/\*[^*]*+\*/)*+(\w++)[ \t]*+"
    r"\((?:[^()]|\([^()]{0,200}+\)){0,400}+\)(?:[\s\\,;]++|/\*[^*]*+\*/)*+\2[ \t]*+\("
)


def read_xmacro_lists(source: Source) -> Iterator[ScannedTable | UnreadTable]:
    for match in _LIST_MACRO.finditer(source.raw_text):
        macro = source.preprocessor.find_macro(match[1], match.end(1))
        if not macro or macro.offset != match.start(1) or not macro.body:
            continue
        # Otherwise the macro only repeats a call, as in the instantiation of templates.
        if source.is_exhaustive or not macro.parameters or match[2] in macro.parameters:
            start = source.raw_text.rfind("#", 0, match.start())
            builder = TableBuilder(source, "xmacro", start, macro.end, macro.name)
            calls = _group_calls(macro.body)
            is_uniform = all(token.text in (match[2], "(", ",", ";") for token in macro.body)
            builder.is_complete = is_uniform
            yield from _build_list(builder, calls.get(match[2], ()))
    if source.path.suffix.lower() in _LIST_EXTENSIONS:
        with suppress(UnreadableCodeError):
            for name, groups in _group_calls(list(source.iter_tokens(0))).items():
                if len(groups) >= MIN_KEY_COUNT and name.isupper():
                    start = source.code.rfind(name, 0, groups[0].offset)
                    builder = TableBuilder(source, "xmacro", start, groups[-1].end, name)
                    yield from _build_list(builder, groups)


def _group_calls(tokens: Tokens) -> dict[str, list[Token]]:
    """Return the argument lists of the top-level calls in `tokens`, by callee."""
    calls: dict[str, list[Token]] = {}
    for callee, arguments in pairwise(tokens):
        if arguments.text == "(" and callee.text.isidentifier():
            calls.setdefault(callee.text, []).append(arguments)
    return calls


def _build_list(
    builder: TableBuilder, groups: Sequence[Token]
) -> Iterator[ScannedTable | UnreadTable]:
    rows = [[parse_value(part) for part in split_arguments(group.children)] for group in groups]
    columns = list(zip(*rows, strict=False))
    key_indexes = [index for index, cells in enumerate(columns) if _is_key_column(cells)]
    if not columns or not (key_indexes or builder.source.is_exhaustive):
        return
    if any(len(row) > len(columns) for row in rows):
        yield builder.build_unread("its rows have different numbers of arguments")
        return
    key_index = min(key_indexes, default=0)
    names = [str(index) for index in range(len(columns)) if index != key_index]
    builder.column_names = ("",) if len(names) == 1 else names
    for row, group in zip(rows, groups, strict=True):
        key = row.pop(key_index)
        builder.rows.append((key, tuple(row), group.offset))
    yield builder.build_table()


def _is_key_column(cells: Sequence[Value]) -> bool:
    """Whether all `cells` are written like enumerators, as opposed to types or literals."""
    return is_mostly_distinct(cells) and all(
        isinstance(cell, Symbol) and is_name(cell) and not cell.name.islower() for cell in cells
    )
