"""Reads switch statements as tables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from generator.frontends.c.scanner.branches import Arm, build_branch_table
from generator.frontends.c.scanner.builder import TableBuilder
from generator.frontends.c.scanner.outcomes import Outcome, trace_statements
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import Token, Tokens, UnreadableCodeError, find_token
from generator.frontends.scan import ScannedTable, UnreadTable
from generator.frontends.validation import MAX_DEPTH

_SWITCH = re.compile(r"switch\s*+\(")


def read_switches(source: Source) -> Iterator[ScannedTable | UnreadTable]:
    for match in source.find_keywords(_SWITCH):
        builder = TableBuilder(source, "switch", match.start(), match.end())
        try:
            if result := _read_switch(builder):
                yield result
        except UnreadableCodeError as error:
            yield builder.build_unread(str(error))


def _read_switch(builder: TableBuilder) -> ScannedTable | UnreadTable | None:
    source = builder.source
    match list(islice(source.iter_tokens(builder.start), 3)):
        case [_, subject, Token(text="{") as body]:
            builder.end = body.end
        case _:
            return None
    tokens = source.expander.expand_tokens(body.children, body.offset, "rows")
    arms = _split_arms(builder, tokens)
    if not builder.is_complete and not any(key for arm in arms for key in arm.keys):
        return builder.build_unread("a macro from another file produces its cases")
    return build_branch_table(builder, subject.children, arms)


def _split_arms(builder: TableBuilder, tokens: Tokens) -> list[Arm]:
    segments: list[tuple[list[Tokens], list[Token]]] = [([], [])]
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.text not in ("case", "default"):
            segments[-1][1].append(token)
            index += 1
            continue
        colon = find_token(tokens, ":", index)
        key = tokens[index + 1 : colon]
        if find_token(key, "...") < len(key):
            raise UnreadableCodeError("it has a case range")
        if any(item.text != ";" for item in segments[-1][1]) or len(segments) == 1:
            segments.append(([], []))
        segments[-1][0].append(key)
        index = colon + 1
    builder.is_complete = not segments[0][1]
    arms: list[Arm] = []
    for keys, body in reversed(segments[1:]):
        outcome = trace_statements(body)
        builder.is_complete &= not _has_trailing_macro(body)
        if outcome.exit == "end" and arms:
            outcome = _join_outcomes(outcome, arms[-1].outcome)
        arms.append(Arm(keys, body, outcome))
    return arms[::-1]


def _has_trailing_macro(body: Tokens) -> bool:
    """Whether a macro follows the `return` or `break` of an arm, where it can only add cases."""
    if body and body[0].text == "{":
        start = 1 if trace_statements(body[:1]).exit in ("return", "break") else len(body)
    else:
        exit_index = min(find_token(body, "return"), find_token(body, "break"))
        is_conditional = find_token(body, "if") < exit_index
        start = len(body) if is_conditional else find_token(body, ";", exit_index) + 1
    return any(
        token.text.isupper() and token.text.isidentifier() for token in body[start : start + 2]
    )


def _join_outcomes(first: Outcome, second: Outcome) -> Outcome:
    """Return the outcome of an arm that falls through to the next one."""
    if not first.assignments:
        return replace(
            second, call=first.call or second.call, spans=first.spans + second.spans[:MAX_DEPTH]
        )
    if second.assignments or second.exit not in ("break", "end"):
        return Outcome("unknown")
    return replace(first, exit=second.exit)
