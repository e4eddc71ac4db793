"""Converts the tokens of a key or a cell to a value."""

import re
from math import isfinite

from generator.frontends.c.literals import parse_string
from generator.frontends.c.scanner.expressions import evaluate_tokens
from generator.frontends.c.scanner.tokens import (
    Token,
    Tokens,
    format_code,
    split_arguments,
    strip_parentheses,
)
from generator.ir import NULL_SYMBOL, ListValue, Symbol, Value

_KEYWORD_VALUES: frozendict[str, Value] = frozendict(
    dict.fromkeys(("NULL", "nullptr", "nil", "nullopt", "std::nullopt"), NULL_SYMBOL)
    | {"true": True, "false": False, "YES": True, "NO": False}
)
_QUALIFIED_NAME = re.compile(r"(?:::)?[A-Za-z_]\w*+(?:::\w++)*+")
_LITERAL_EXPRESSION = re.compile(r"[-+~!('\d]|static_cast|(?:std::)?u?int")
_FLOAT = re.compile(r"(-?(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?)[fF]?")
# Calls and casts that only convert their one argument.
_CONVERSION = re.compile(r"(?:std::)?(?:string|string_view|make_optional)|static_cast<.*>")
_TUPLE_CONSTRUCTOR = re.compile(r"(?:std::)?(?:make_)?(?:pair|tuple)(?:<.*>)?")
_TYPE_NAME = re.compile(r"[A-Za-z_][\w: ]*+(?:<.*>)?\**")


def parse_value(tokens: Tokens) -> Value:
    """Return a literal, a list or a name, or else a `Symbol` of the text. Casts are dropped."""
    tokens = strip_parentheses(tokens)
    if len(tokens) == 1 and (word := tokens[0].text).isidentifier() and word.isascii():
        return _KEYWORD_VALUES.get(word, Symbol(word))
    if (text := parse_strings(tokens)) is not None:
        return text
    if (elements := split_aggregate(tokens)) is not None:
        return ListValue(tuple(map(parse_value, elements)))
    code = format_code(tokens)
    if code.isdigit() and code.isascii() and len(code) < 10 and (code == "0" or code[0] != "0"):
        return int(code)
    if (match := _FLOAT.fullmatch(code)) and isfinite(number := float(match[1])):
        return number
    if _QUALIFIED_NAME.fullmatch(code):
        *scope, name = code.removeprefix("::").split("::")
        return _KEYWORD_VALUES.get(code, Symbol(name, tuple(scope)))
    if (
        _LITERAL_EXPRESSION.match(code)
        and "sizeof" not in code
        and (integer := evaluate_tokens(tokens, lambda name: None))
    ):
        return integer.value
    operand = _find_conversion_operand(tokens)
    if operand and (is_name(value := parse_value(operand)) or isinstance(value, str)):
        return value
    return Symbol(code)


def parse_strings(tokens: Tokens) -> str | None:
    """Concatenate adjacent string literals."""
    pieces = []
    for token in tokens:
        literal = token.text.removeprefix("@").removeprefix("u8")
        piece = parse_string(literal.encode("latin-1")) if literal.startswith('"') else None
        if piece is None:
            return None
        pieces.append(piece)
    return "".join(pieces) if pieces else None


def split_aggregate(tokens: Tokens) -> list[list[Token]] | None:
    """Return the elements of `{a, b}`, `T{a, b}` or `std::make_pair(a, b)`."""
    bracket = tokens[-1].text if tokens else ""
    if bracket not in ("{", "("):
        return None
    head = format_code(strip_parentheses(tokens[:-1]))
    elements = split_arguments(tokens[-1].children)
    if bracket == "(":
        return elements if _TUPLE_CONSTRUCTOR.fullmatch(head) else None
    return elements if not head or (len(elements) > 1 and _TYPE_NAME.fullmatch(head)) else None


def is_name(value: Value) -> bool:
    return isinstance(value, Symbol) and value.name.isidentifier()


def _find_conversion_operand(tokens: Tokens) -> Tokens:
    if len(tokens) < 2:
        return ()
    if tokens[-1].text in ("(", "{") and _CONVERSION.fullmatch(format_code(tokens[:-1])):
        return tokens[-1].children
    is_cast = tokens[0].text == "(" and tokens[1].text.isidentifier()
    return tokens[1:] if is_cast else ()
