"""Splits tokens into statements, and finds what one branch of a lookup returns or assigns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from generator.frontends.c.scanner.tokens import (
    Token,
    Tokens,
    find_token,
    format_code,
    split_arguments,
    split_tokens,
)
from generator.frontends.c.scanner.values import parse_strings, parse_value
from generator.ir import MissPolicy, Value

_CONTROL_KEYWORDS = frozenset({"if", "else", "for", "while", "do", "switch", "goto", "try", "{"})
_NO_OP = re.compile(r"\[\[[\w:]+\]\]|__attribute__\(\(fallthrough\)\)|\w*FALL_?THROUGH\w*(\(\))?")
_FATAL_CALL = re.compile(
    r"(?i:abort|fatal|panic|unreachable|not_?implemented|not_?reached|throw|\bexit\b|_trap\b)"
    r"|(?i:assert|check|enforce)\w*\((?:false\b|0\b|!\")"
)
_LOG_CALL = re.compile(r"(?i:(?<![a-z])log|print|report|warn|\bf?puts\b|perror)|Log|\bc(?:err|out)")
_ASSIGNMENT_TARGET = re.compile(r"\*?[\w.]++(?:->[\w.]++|\[\w++\])*+")


@dataclass
class Outcome:
    # "end" if control reaches the end; "unknown" at a statement that is not analyzed.
    exit: Literal["end", "break", "return", "abort", "throw", "unknown"] = "end"
    # By target. Output to a stream has the target "<<", and another call the target "()".
    assignments: dict[str, Tokens] = field(default_factory=dict)
    # The operand of `return` or `throw`.
    operand: Tokens = ()
    # A call that logs or terminates.
    call: Tokens = ()
    # The span of each traced statement, except blocks.
    spans: list[tuple[int, int]] = field(default_factory=list)

    def to_miss(self) -> MissPolicy | None:
        callee, arguments = _parse_call(self.call)
        match self.exit:
            case "abort":
                return MissPolicy("abort", callee, args=arguments)
            case "throw" if not self.operand:
                return MissPolicy("throw", callee, args=arguments)
            case "throw":
                exception, operands = _parse_call(self.operand)
                message = operands[0] if operands and len(operands) == 1 else None
                text = message if isinstance(message, str) else None
                return MissPolicy("throw", callee, None, arguments, exception, text)
            case "return" if self.operand:
                return MissPolicy("return", callee, parse_value(self.operand), arguments)
        return None


def iter_statements(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Yield statements without their `;`. A block also ends a control statement."""
    statement: list[Token] = []
    for token in tokens:
        if token.text != ";":
            statement.append(token)
            if token.text != "{" or statement[0].text not in _CONTROL_KEYWORDS:
                continue
        if statement:
            yield statement
        statement = []
    if statement:
        yield statement


def trace_statements(tokens: Iterable[Token], outcome: Outcome | None = None) -> Outcome:
    """Apply the statements in `tokens` to `outcome`, up to the first that leaves the branch."""
    outcome = outcome or Outcome()
    for statement in iter_statements(tokens):
        keyword = statement[0].text
        if keyword != "{":
            outcome.spans.append((statement[0].offset, statement[-1].end))
        if keyword == "{":
            trace_statements(statement[0].children, outcome)
        elif keyword == "break":
            outcome.exit = "break"
        elif keyword == "throw":
            outcome.exit, outcome.operand = "throw", statement[1:]
        elif keyword == "return":
            outcome.exit = "return"
            if not _trace_stream_output(statement[1:], outcome):
                outcome.operand = statement[1:]
        elif keyword in _CONTROL_KEYWORDS or not _trace_expression(statement, outcome):
            outcome.exit = "unknown"
        if outcome.exit != "end":
            break
    return outcome


def _trace_expression(tokens: Tokens, outcome: Outcome) -> bool:
    """Return whether `tokens` is an assignment, a call or has no effect."""
    separator = find_token(tokens, "=")
    if separator < len(tokens):
        target = format_code(tokens[:separator])
        is_new = target not in outcome.assignments
        outcome.assignments[target] = tokens[separator + 1 :]
        return is_new and bool(_ASSIGNMENT_TARGET.fullmatch(target))
    code = format_code(tokens)
    if _NO_OP.fullmatch(code) or _trace_stream_output(tokens, outcome):
        return True
    head = format_code(tokens[: find_token(tokens, "(")])
    # The first argument may be a severity or a false condition, but not a message.
    start = re.match(r'[^"]*+"?', code.partition(",")[0])
    if (fatal := _FATAL_CALL.search(start[0] if start else "")) and (
        fatal.start() < len(head) or _LOG_CALL.search(head)
    ):
        outcome.call, outcome.exit = tokens, "throw" if "throw" in head.lower() else "abort"
    elif '"' in code and _LOG_CALL.search(head) and not outcome.call:
        outcome.call = tokens
    elif (
        tokens[-1].text == "(" and "()" not in outcome.assignments and " " not in head.split("<")[0]
    ):
        outcome.assignments["()"] = tokens
    else:
        return False
    return True


def _trace_stream_output(tokens: Tokens, outcome: Outcome) -> bool:
    """Accept `stream << "text"` and `text += "text"`."""
    parts = split_tokens(tokens, "+=" if len(tokens) > 1 and tokens[1].text == "+=" else "<<")
    if len(parts) != 2 or len(parts[0]) != 1 or parse_strings(parts[1]) is None:
        return False
    return outcome.assignments.setdefault("<<", parts[1]) is parts[1]


def _parse_call(tokens: Tokens) -> tuple[str | None, tuple[Value, ...] | None]:
    if tokens and tokens[-1].text in ("(", "{"):
        return format_code(tokens[:-1]), tuple(
            map(parse_value, split_arguments(tokens[-1].children))
        )
    return format_code(tokens) or None, None
