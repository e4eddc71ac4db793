"""Splits the text of a table into tokens, with its comments and its build conditions."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from generator.commands.adopt.errors import InexactError
from generator.ir import BuildCondition
from generator.markers.syntax import C_SYNTAX, PYTHON_SYNTAX

_NUMBER = r"-?\.?\d(?:[eEpP][-+]|[\w.])*+"
_C_WORD = r"(?:::)?[A-Za-z_]\w*+(?:<[\w:, *]++>)?(?:(?:::|\.|->)\w++(?:<[\w:, *]++>)?)*+"
_C_TOKEN = re.compile(
    rf"(?P<comment>{C_SYNTAX.comment_pattern})|(?P<directive>#.*)"
    rf"|(?P<string>{C_SYNTAX.string_pattern})|(?P<number>{_NUMBER})|(?P<word>{_C_WORD})"
    r"|(?P<operator>==|!=|\|\||&&|\S)",
    re.ASCII,
)
_PYTHON_TOKEN = re.compile(
    rf"(?P<comment>#.*)|(?P<string>[rRuU]?(?:{PYTHON_SYNTAX.string_pattern}))"
    rf"|(?P<number>{_NUMBER})|(?P<word>[A-Za-z_]\w*+(?:\.\w++)*+)|(?P<operator>\S)",
    re.ASCII,
)
_DIRECTIVE = re.compile(
    r"#\s*(?:(?P<keyword>else|endif)|if(?P<n>n)?def\s+(?P<macro>\w+)"
    r"|if\s*(?P<not>!)?\s*defined\b\s*(?P<paren>\()?\s*(?P<tested>\w+)\s*(?(paren)\)))"
    r"\s*(?:(?://|/\*)(?P<comment>.*))?\s*"
)
_SPACES = re.compile(r"[ \t]*")
CLOSING_BRACKETS = frozendict({"(": ")", "[": "]", "{": "}"})


@dataclass
class Conditional:
    """The offsets of an `#if` and of the end of its `#endif`."""

    start: int
    end: int = 0


class Token(NamedTuple):
    # "comment", "string", "number", "word" or "operator".
    kind: str
    text: str
    start: int
    end: int
    condition: BuildCondition | None = None
    conditional: Conditional | None = None


@dataclass
class TokenList:
    code: list[Token] = field(default_factory=list)
    comments: list[Token] = field(default_factory=list)


def tokenize_span(text: str, start: int, end: int, *, is_python: bool) -> TokenList:
    """Tokenize `text[start:end]`. `text` is decoded as Latin-1, so offsets are those of bytes."""
    if not is_python and re.compile(r"\\\s*\n").search(text, start, end):
        raise InexactError("it has a line continuation")
    tokens, condition, conditional = TokenList(), None, None
    for match in (_PYTHON_TOKEN if is_python else _C_TOKEN).finditer(text, start, end):
        kind = match.lastgroup or ""
        if kind != "directive":
            token = Token(kind, match[0].rstrip("\r"), *match.span(), condition, conditional)
            (tokens.comments if kind == "comment" else tokens.code).append(token)
            continue
        directive = _DIRECTIVE.fullmatch(match[0])
        if directive and conditional and not directive["keyword"]:
            raise InexactError(f"`{match[0].strip()}` is nested in another condition")
        if not directive or bool(directive["keyword"]) != bool(conditional):
            raise InexactError(f"`{match[0].strip()}` is not a single test for a defined macro")
        if conditional and condition:
            is_end = directive["keyword"] == "endif"
            _check_directive_comment(directive["comment"], condition)
            conditional.end = match.end()
            condition, conditional = (None, None) if is_end else (condition.negate(), conditional)
        else:
            is_negated = bool(directive["n"] or directive["not"])
            condition = BuildCondition(directive["macro"] or directive["tested"], is_negated)
            conditional = Conditional(match.start())
            _check_directive_comment(directive["comment"], condition)
    if conditional:
        raise InexactError("an `#if` ends outside of it")
    return tokens


def _check_directive_comment(comment: str | None, condition: BuildCondition) -> None:
    """A directive is regenerated without its comment, so that may only repeat the test."""
    words = set(re.findall(r"\w+", comment or ""))
    if words - {condition.macro, "defined", "if", "ifdef", "ifndef", "not"}:
        raise InexactError("a preprocessor directive has a comment")
    if comment and "*/" in comment.rstrip()[:-2]:
        raise InexactError("a preprocessor directive continues after a comment")


def find_closing_bracket(tokens: list[Token], index: int) -> int:
    """Return the index of the bracket that closes `tokens[index]`."""
    depth = 0
    for position in range(index, len(tokens)):
        text = tokens[position].text
        depth += (text in CLOSING_BRACKETS) - (text in (")", "]", "}"))
        if depth == 0:
            return position
    raise InexactError("a bracket is not closed")


def split_tokens(tokens: list[Token], separator: str) -> list[list[Token]]:
    """Split `tokens` at each `separator` outside brackets. A trailing one adds no part."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in CLOSING_BRACKETS) - (token.text in (")", "]", "}"))
        if depth == 0 and token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts if parts[-1] else parts[:-1]


def join_tokens(tokens: list[Token]) -> str:
    return " ".join(token.text for token in tokens)


def decode_text(text: str) -> str:
    """Decode a token's bytes as UTF-8."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        raise InexactError("it has text that is not UTF-8") from None


def find_line_start(text: str, offset: int) -> int:
    line_feed = text.rfind("\n", 0, offset)
    return max(line_feed, text.rfind("\r", line_feed + 1, offset)) + 1


def get_indent(text: str, offset: int) -> str:
    return get_leading_spaces(text, find_line_start(text, offset))


def get_leading_spaces(text: str, offset: int) -> str:
    match = _SPACES.match(text, offset)
    return match[0] if match else ""
