"""Reads the statements that fill a map or an array, one key at a time, as a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import takewhile

from generator.frontends.c.scanner.builder import MIN_KEY_COUNT, TableBuilder
from generator.frontends.c.scanner.initializers import add_results, is_constant_key
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import Token, Tokens, UnreadableCodeError, split_arguments
from generator.frontends.c.scanner.values import parse_value, split_aggregate
from generator.frontends.scan import ScannedTable, UnreadTable

_METHOD = r"\.(?:insert|insert_or_assign|emplace|try_emplace)\("
_STATEMENT = re.compile(rf"[;{{}}]\s*+(\w++)(?=\[[^][;]{{1,200}}+\]\s*+=[^=]|{_METHOD})")
# A search selects only keys that are written like enumerators.
_SEARCHED_INSERTIONS = (
    re.compile(r"\[(?:\w++::)*+k?[A-Z]\w*+\] = "),
    *(re.compile(rf"{name}\((?:\{{|std::make_pair\()?\w++::") for name in ("insert", "emplace")),
)
_MIN_SEARCHED_KEY_COUNT = 3


def read_insertions(source: Source, initialized: Set[str]) -> Iterator[ScannedTable | UnreadTable]:
    """The variables `initialized` have an initializer list, which such statements mutate."""
    if not (source.is_exhaustive or _has_candidates(source)):
        return
    groups: dict[tuple[str, tuple[int, ...]], list[re.Match[str]]] = defaultdict(list)
    for match in _STATEMENT.finditer(source.code):
        if match[1] not in initialized:
            groups[match[1], source.blocks.get_context(match.start(1)).braces].append(match)
    min_count = MIN_KEY_COUNT if source.is_exhaustive else _MIN_SEARCHED_KEY_COUNT
    for (name, _), matches in groups.items():
        if len(matches) >= min_count:
            builder = TableBuilder(source, "map", matches[0].start(1), matches[-1].end(), name)
            try:
                if result := _read_table(builder, matches):
                    yield result
            except UnreadableCodeError as error:
                yield builder.build_unread(str(error))


def _has_candidates(source: Source) -> bool:
    count = sum(len(pattern.findall(source.raw_text)) for pattern in _SEARCHED_INSERTIONS)
    return count >= _MIN_SEARCHED_KEY_COUNT


def _read_table(
    builder: TableBuilder, matches: list[re.Match[str]]
) -> ScannedTable | UnreadTable | None:
    source = builder.source
    keys, results = [], []
    for match in matches:
        tokens = list(takewhile(lambda token: token.text != ";", source.iter_tokens(match.end())))
        pair = _split_entry(tokens)
        if len(pair) != 2 or not all(pair) or not is_constant_key(key := parse_value(pair[0])):
            return None
        keys.append((key, pair[0][0].offset))
        results.append(pair[1])
        builder.end = tokens[-1].end + 1
    if not source.is_exhaustive:
        # Most such statements set options, so only a schema can say that they are a table.
        is_table = not any(isinstance(key, int | str) for key, _ in keys)
        return builder.build_unread("statements add its rows") if is_table else None
    add_results(builder, keys, results, "")
    table = builder.build_table()
    is_conditional = source.blocks.get_context(builder.start).is_in_statement
    if is_conditional or source.index.is_mutated(table, {match.end() for match in matches}):
        return replace(table, is_complete=False)
    return table


def _split_entry(tokens: Tokens) -> list[Tokens]:
    match tokens:
        case [Token(text="[") as key, Token(text="="), *value]:
            return [key.children, value]
        case [Token(text="."), _, Token(text="(") as call]:
            arguments = split_arguments(call.children)
            return [*(split_aggregate(arguments[0]) or () if len(arguments) == 1 else arguments)]
    return []
