"""Reads the initializer lists of arrays, maps and sets as tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.diagnostics import Diagnostic
from generator.frontends.c.scanner.builder import (
    MIN_KEY_COUNT,
    TableBuilder,
    is_mostly_distinct,
)
from generator.frontends.c.scanner.containers import (
    Declaration,
    find_initializer_braces,
    is_candidate,
    parse_declaration,
)
from generator.frontends.c.scanner.expansion import UNKNOWN_TOKEN
from generator.frontends.c.scanner.records import find_field_names, split_records
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import (
    Token,
    Tokens,
    UnreadableCodeError,
    format_code,
    split_arguments,
)
from generator.frontends.c.scanner.values import (
    is_name,
    parse_strings,
    parse_value,
    split_aggregate,
)
from generator.frontends.scan import ScannedTable, UnreadTable
from generator.ir import Symbol, Value


def read_initializers(source: Source) -> Iterator[ScannedTable | UnreadTable]:
    end = 0
    for offset in find_initializer_braces(source):
        if offset < end or not is_candidate(source, offset) or not source.is_code(offset):
            continue
        head = source.blocks.get_head(offset)
        if not (declaration := parse_declaration(source, offset, head)):
            continue
        builder = TableBuilder(source, "array", offset - len(head), offset, declaration.name)
        try:
            body = next(source.iter_tokens(offset))
            if any(token.text == ";" for token in body.children):
                continue
            terminator = re.compile(r"[\s)]*+;?").match(source.code, body.end)
            builder.end = end = terminator.end() if terminator else body.end
            if table := _read_table(builder, declaration, body):
                yield table
        except UnreadableCodeError as error:
            yield builder.build_unread(str(error))


def _read_table(
    builder: TableBuilder, declaration: Declaration, body: Token
) -> ScannedTable | None:
    source = builder.source
    tokens = source.expander.expand_tokens(body.children, body.offset, "rows")
    is_set = declaration.is_set
    elements: Sequence[Tokens] = split_arguments(tokens)
    # `std::array` and constructor calls may have a second pair of braces.
    if len(elements) == 1 and len(tokens) == 1 and tokens[0].text == "{" and declaration.container:
        inner = split_arguments(tokens[0].children)
        if is_set or "array" in declaration.container or all(map(split_aggregate, inner)):
            elements = inner
    elements = _drop_macro_calls(builder, elements)
    if not builder.is_complete and not elements:
        raise UnreadableCodeError("a macro from another file produces its rows")
    key_type, result_type = (*declaration.arguments, "", "")[:2]
    if is_set:
        builder.form, builder.column_names, result_type = "set", (), ""
        builder.rows = [(parse_value(element), (), element[0].offset) for element in elements]
    elif declaration.size is None:
        _add_map_rows(builder, elements, result_type)
    else:
        key_type, result_type = "", key_type
        _add_array_rows(builder, declaration, elements, result_type)
    if not source.is_exhaustive and not _is_table(builder, declaration):
        return None
    _report_missing_commas(builder, elements)
    table = builder.build_table(
        key_type_name=key_type, result_type_name=result_type, size_expression=declaration.size or ""
    )
    head = source.code[builder.start : body.offset]
    is_const = re.match(r"[^<]*\bconst(?:expr)?\b(?!\s++char)", head)
    is_mutated = not is_const and source.index.is_mutated(table)
    return replace(table, is_complete=False) if is_mutated else table


def _drop_macro_calls(builder: TableBuilder, elements: Sequence[Tokens]) -> list[Tokens]:
    """Remove the invocations of unknown macros that supply their own commas."""
    kept = []
    for element in elements:
        start = 0
        while len(element) > start + 2 and _is_macro_call(element[start : start + 3]):
            start += 2
        builder.is_complete &= start == 0 and bool(element)
        if element and not (start and len(element) == start + 2 and element[-1].text == "("):
            kept.append(element[start:])
    # A list macro is usually the only element.
    if len(kept) == 1 and len(kept[0]) == 2 and kept[0][0].text.isupper():
        builder.is_complete, kept = False, []
    return kept


def _is_macro_call(tokens: Tokens) -> bool:
    name, arguments, following = (token.text for token in tokens)
    starts_element = following in ("{", "[") or following[0] == '"' or following.isidentifier()
    return name.isupper() and arguments == "(" and starts_element


def _add_map_rows(builder: TableBuilder, elements: Sequence[Tokens], result_type: str) -> None:
    pairs = [split_aggregate(element) or [] for element in elements]
    if any(len(pair) != 2 or not all(pair) for pair in pairs):
        raise UnreadableCodeError("an element is not a pair of a key and a value")
    builder.form = "map"
    keys = [(parse_value(key), key[0].offset) for key, _ in pairs]
    add_results(builder, keys, [value for _, value in pairs], result_type)


def _add_array_rows(
    builder: TableBuilder, declaration: Declaration, elements: Sequence[Tokens], result_type: str
) -> None:
    keys: list[tuple[Value, int]] = []
    results: list[Tokens] = []
    key: Value = -1
    for element in elements:
        if element[0].text == "[" and len(element) > 2 and element[1].text == "=":
            if any(token.text == "..." for token in element[0].children):
                raise UnreadableCodeError("it has a range designator")
            builder.form, key = "designated", parse_value(element[0].children)
            results.append(element[2:])
        elif isinstance(key, int):
            key += 1
            results.append(element)
        else:
            raise UnreadableCodeError(f"a positional element follows the designator `{key}`")
        keys.append((key, element[0].offset))
    add_results(builder, keys, results, "array" if declaration.is_matrix else result_type)
    if builder.form == "array" and len(builder.column_names) > 1:
        _select_key_column(builder, has_size=bool(re.search("[A-Za-z]", declaration.size or "")))
    if builder.form == "array":
        # A conditional element shifts the indexes of the later ones.
        get_condition = builder.source.preprocessor.get_condition
        builder.is_complete &= not any(get_condition(offset, builder.start) for _, offset in keys)


def _select_key_column(builder: TableBuilder, has_size: bool) -> None:
    """Key an array of structs by its first column, unless an enum appears to index it."""
    first_cells = [cells[0] for _, cells, _ in builder.rows if cells]
    if is_mostly_distinct(first_cells) and (not has_size or all(map(is_name, first_cells))):
        names = builder.column_names[1:]
        builder.form, builder.column_names = "structs", names if len(names) > 1 else ("",)
        builder.rows = [(cells[0], cells[1:], offset) for _, cells, offset in builder.rows if cells]


def add_results(
    builder: TableBuilder,
    keys: Sequence[tuple[Value, int]],
    results: Sequence[Tokens],
    result_type: str,
) -> None:
    is_list = re.search(r"(?i)vector|array|list|span|set|map", result_type.partition("<")[0])
    results = [_mask_conditional_fields(builder, result) for result in results]
    records = None
    if not is_list:
        records = split_records(results, lambda: find_field_names(builder.source, result_type))
    builder.column_names, rows = records or (("",), [(parse_value(item),) for item in results])
    builder.rows = [(key, cells, offset) for (key, offset), cells in zip(keys, rows, strict=True)]


def _mask_conditional_fields(builder: TableBuilder, tokens: Tokens) -> Tokens:
    """Replace the value of each designated field that an `#if` selects with a placeholder."""
    preprocessor = builder.source.preprocessor
    start, last = tokens[0].offset, tokens[-1]
    if start < builder.start or not preprocessor.has_conditional(start, last.end):
        return tokens
    fields = split_aggregate(tokens) or [[]]
    if not all(len(field) > 3 and field[0].text == "." for field in fields):
        raise UnreadableCodeError("an `#if` selects a part of a row")
    children: list[Token] = []
    for field in fields:
        is_conditional = preprocessor.get_condition(
            field[0].offset, start
        ) or preprocessor.has_conditional(field[0].offset, field[-1].end)
        value = [Token(UNKNOWN_TOKEN, start, start)] if is_conditional else field[3:]
        children += (*field[:3], *value, Token(",", start, start))
    return [Token("{", start, last.end, children)]


def _is_table(builder: TableBuilder, declaration: Declaration) -> bool:
    """Whether a search reports it. A local array of variables or numbers is rarely a table."""
    if len(builder.rows) < MIN_KEY_COUNT:
        return False
    if builder.form in ("array", "structs"):
        values = [value for key, cells, _ in builder.rows for value in (key, *(cells or ()))]
        if not any(isinstance(value, str | Symbol) for value in values):
            return bool(re.search("[A-Z]", declaration.size or "")) and declaration.is_constant
        has_strings = any(isinstance(value, str) for value in values)
        return declaration.is_constant or (has_strings and not declaration.container)
    return declaration.is_constant or all(is_constant_key(key) for key, _, _ in builder.rows)


def is_constant_key(key: Value) -> bool:
    return not isinstance(key, Symbol) or (is_name(key) and not str(key).islower())


def _report_missing_commas(builder: TableBuilder, elements: Sequence[Tokens]) -> None:
    """Report adjacent one-word strings, in a list whose other strings are single literals."""
    strings = [element for element in elements if parse_strings(element) is not None]
    fused = [element for element in strings if len(element) > 1]
    if 4 * len(fused) > len(strings):
        return
    for first, second, *_ in fused:
        # A new element starts as the one before it does, and a continuation may start anywhere.
        initials = {token.text.partition('"')[2][:1] for token in (first, second)}
        if len(initials) > 1 and not all(map(str.isalnum, initials)):
            continue
        # The pieces of a macro's replacement list are joined on purpose.
        is_written_here = builder.start < first.offset < second.offset
        gap = builder.source.code[first.end : second.offset] if is_written_here else "?"
        if not gap.strip() and not re.search(r"\s|\\n", first.text + second.text):
            message = (
                f"missing comma between `{format_code([first])}` and `{format_code([second])}`"
            )
            location = builder.source.get_location(first.offset)
            hint = "add the comma, or join the two strings"
            builder.diagnostics.append(Diagnostic(location, "punctuation", message, hint))
