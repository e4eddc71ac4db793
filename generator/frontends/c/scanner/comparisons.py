"""Reads if-chains and predicates, which compare one subject with constants."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from generator.frontends.c.scanner.branches import Arm, build_branch_table, find_parameter_type
from generator.frontends.c.scanner.builder import MIN_KEY_COUNT, TableBuilder
from generator.frontends.c.scanner.outcomes import Outcome, trace_statements
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import (
    Token,
    Tokens,
    UnreadableCodeError,
    find_token,
    format_code,
    split_tokens,
    strip_parentheses,
)
from generator.frontends.c.scanner.values import is_name, parse_value
from generator.frontends.scan import ScannedTable, UnreadTable
from generator.ir import MissPolicy, Symbol

# Two branches are more often a plain decision than a table.
_MIN_SEARCHED_KEY_COUNT = 3
_MAX_BRANCH_BYTES = 700
_MAX_BRANCH_STATEMENTS = 4
_IF_COMPARISON = re.compile(
    r"if\s*+(?:constexpr\s*+)?\([\s(!\[]*+(?:0 == )?(?:(?:std::)?strcmp\s*+\(|(?=[^=;{&<]{1,120}+=="
    r"|[\w.>-]{1,80}(?:compare\(| isEqualToString:)))"
    r"(?P<left>[^=;{,\s]{1,120}+)[\s=,]*+(?P<right>[^\s;{|]{0,120}+)"
)
_PREDICATE = re.compile(r"return\b(?=[^;{|=]{1,200}+==[^;{|]{1,200}+\|\|)")
_CONDITIONAL_CHAIN = re.compile(r"return\b(?=[^;{?=]{1,200}+==[^;{?]{1,400}+\?[^;?]{1,400}+\?)")
_STRING_COMPARISON = re.compile(r"(?:std::)?strcmp|(.+)(?:\.|->)compare")

type Comparison = tuple[Tokens, list[Tokens]]


def read_if_chains(source: Source) -> Iterator[ScannedTable | UnreadTable]:
    end = 0
    for start in _find_chain_starts(source):
        if start < end or not source.is_code(start) or source.raw_text[start - 1 : start].isalnum():
            continue
        builder = TableBuilder(source, "if-chain", start, start)
        try:
            subject, arms = _read_chain(builder)
        except UnreadableCodeError:
            continue
        key_count = sum(bool(key) for arm in arms for key in arm.keys)
        if key_count >= _get_min_key_count(source) and len(arms) > 1:
            end = builder.end
            if result := build_branch_table(builder, subject, arms):
                yield result


def read_conditional_chains(source: Source) -> Iterator[ScannedTable | UnreadTable]:
    """Read `return key == A ? 1 : key == B ? 2 : 0` as an if-chain."""
    for match, tokens in _iter_returned_expressions(source, _CONDITIONAL_CHAIN):
        builder = TableBuilder(source, "if-chain", match.start(), tokens[-1].end + 1)
        subject, arms = _split_conditional_chain(tokens)
        if len(arms) > 1 and sum(len(arm.keys) for arm in arms[:-1]) >= _get_min_key_count(source):
            if find_token(arms[-1].body, "?") < len(arms[-1].body):
                yield builder.build_unread("a condition is not a comparison with constants")
            elif source.preprocessor.has_conditional(builder.start, builder.end):
                yield builder.build_unread("an `#if` selects a part of its expression")
            elif result := build_branch_table(builder, subject, arms):
                yield result


def _split_conditional_chain(tokens: Tokens) -> tuple[Tokens, list[Arm]]:
    """Return the subject and the arms. The last arm is the rest of the expression."""
    subject: Tokens = ()
    arms: list[Arm] = []
    start = 0
    while True:
        if len(tokens) == start + 1:
            tokens, start = strip_parentheses(tokens[start:]), 0
        operator_index = find_token(tokens, "?", start)
        colon = find_token(tokens, ":", operator_index)
        result = tokens[operator_index + 1 : colon]
        is_plain = result and colon < len(tokens) and find_token(result, "?") == len(result)
        comparison = _parse_disjunction(tokens[start:operator_index]) if is_plain else None
        if not comparison or (arms and format_code(comparison[0]) != format_code(subject)):
            rest = tokens[start:]
            return subject, [*arms, Arm([()], rest, Outcome("return", operand=rest))]
        subject, start = comparison[0], colon + 1
        arms.append(Arm(comparison[1], result, Outcome("return", operand=result)))


def _iter_returned_expressions(
    source: Source, pattern: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], Tokens]]:
    for match in source.find_keywords(pattern):
        try:
            tokens = list(
                takewhile(lambda token: token.text != ";", source.iter_tokens(match.end()))
            )
        except UnreadableCodeError:
            continue
        if tokens:
            yield match, tokens


def read_predicates(source: Source) -> Iterator[ScannedTable]:
    for match, tokens in _iter_returned_expressions(source, _PREDICATE):
        subject, keys = _parse_disjunction(tokens) or ((), [])
        if len(keys) >= MIN_KEY_COUNT:
            end = source.code.find(";", tokens[-1].end) + 1 or tokens[-1].end
            builder = TableBuilder(source, "predicate", match.start(), end, column_names=())
            builder.rows = [(parse_value(key), (), key[0].offset) for key in keys]
            builder.miss = MissPolicy("return", value=False)
            yield builder.build_table(
                key_type_name=find_parameter_type(source, builder.start, parse_value(subject)),
                result_type_name="bool",
                is_nested=source.blocks.get_context(builder.start).is_in_statement,
            )


def _get_min_key_count(source: Source) -> int:
    return MIN_KEY_COUNT if source.is_exhaustive else _MIN_SEARCHED_KEY_COUNT


def _find_chain_starts(source: Source) -> Iterator[int]:
    """Yield each `if` that a similar comparison follows closely, without tokenizing the file."""
    text = source.raw_text
    matches = list(_IF_COMPARISON.finditer(text))
    if source.is_exhaustive:
        yield from (match.start() for match in matches)
        return
    links = [
        second.start() - first.start() < _MAX_BRANCH_BYTES
        and text.count(";", first.start(), second.start()) <= _MAX_BRANCH_STATEMENTS
        and not _list_operands(first).isdisjoint(_list_operands(second))
        for first, second in pairwise(matches)
    ]
    for index, is_linked in enumerate(links):
        start, end = matches[index].start(), matches[index + 1].end()
        if is_linked and (any(links[index + 1 : index + 2]) or "||" in text[start : end + 4]):
            yield start


def _list_operands(match: re.Match[str]) -> set[str]:
    return {match["left"].partition(".compare")[0], match["right"].rstrip(")")}


def _read_chain(builder: TableBuilder) -> tuple[Tokens, list[Arm]]:
    tokens = builder.source.iter_tokens(builder.start)
    subject: Tokens = ()
    arms: list[Arm] = []
    token = next(tokens, None)
    while token and token.text == "if":
        condition = next((item for item in islice(tokens, 2) if item.text == "("), None)
        comparison = _parse_disjunction(condition.children) if condition else None
        if not comparison or (arms and format_code(comparison[0]) != format_code(subject)):
            break
        subject = comparison[0]
        body = _read_body(builder, next(tokens, None), tokens)
        arms.append(Arm(comparison[1], body, trace_statements(body)))
        token = next(tokens, None)
        if token and token.text == "else":
            token = next(tokens, None)
            if token and token.text != "if":
                body = _read_body(builder, token, tokens)
                arms.append(Arm([()], body, trace_statements(body)))
                break
    # The chain may go on with a test that is not a comparison with constants.
    builder.is_complete = not (token and token.text == "if" and _follows_else(builder, token))
    return subject, arms


def _follows_else(builder: TableBuilder, token: Token) -> bool:
    return builder.source.code[builder.end : token.offset].strip() == "else"


def _read_body(builder: TableBuilder, first: Token | None, tokens: Iterator[Token]) -> Tokens:
    if first is None:
        raise UnreadableCodeError("a branch has no statement")
    body = [first]
    while body[-1].text != ";" and first.text != "{" and (token := next(tokens, None)):
        body.append(token)
    builder.end = body[-1].end
    return builder.source.expander.expand_tokens(body, first.offset, "rows")


def _parse_disjunction(tokens: Tokens) -> Comparison | None:
    """Parse `x == A || x == B` into its subject and its keys."""
    subject: Tokens = ()
    keys: list[Tokens] = []
    for term in split_tokens(strip_parentheses(tokens), "||"):
        is_nested = len(term) == 1 and term[0].text == "("
        comparison = _parse_disjunction(term) if is_nested else _parse_comparison(term)
        if not comparison or (keys and format_code(comparison[0]) != format_code(subject)):
            return None
        subject = comparison[0]
        keys += comparison[1]
    return (subject, keys) if keys else None


def _parse_comparison(tokens: Tokens) -> Comparison | None:
    if any(token.text in ("&&", "?", "&", "|", "!=") for token in tokens):
        return None
    operands: list[list[Token]] = split_tokens(tokens, "==")
    calls = [operand for operand in operands if format_code(operand) != "0"]
    if tokens and tokens[0].text == "!" and len(operands) == 1:
        operands = _split_string_comparison(tokens[1:])
    elif len(operands) == 2 and len(calls) == 1:
        operands = _split_string_comparison(calls[0]) or operands
    elif len(tokens) == 1 and tokens[0].text == "[":
        receiver, *rest = split_tokens(tokens[0].children, "isEqualToString") or [[]]
        operands = [receiver, *(argument[1:] for argument in rest)]
    if len(operands) != 2 or not all(operands):
        return None
    ranks = [_rank_constant(operand) for operand in operands]
    if ranks[0] == ranks[1]:
        return None
    subject, key = operands if ranks[1] > ranks[0] else operands[::-1]
    return subject, [key]


def _split_string_comparison(call: Tokens) -> list[list[Token]]:
    match = call and call[-1].text == "(" and _STRING_COMPARISON.fullmatch(format_code(call[:-1]))
    if not match:
        return []
    return [*([list(call[:-3])] if match[1] else []), *split_tokens(call[-1].children)]


def _rank_constant(tokens: Tokens) -> int:
    """Rank a literal above a name that is written like a constant, and that above the rest."""
    value = parse_value(tokens)
    if not isinstance(value, Symbol):
        return 2
    return int(is_name(value) and bool(value.scope or re.match(r"k?[A-Z]", value.name)))
