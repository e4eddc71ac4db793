"""Converts C-family tokens to integer expressions, for an LP64 target with a signed `char`."""

import re
from collections.abc import Callable

from generator.frontends.c.literals import parse_integer, parse_string
from generator.frontends.c.scanner.tokens import Token, Tokens, find_token, format_code
from generator.frontends.evaluation import (
    Binary,
    Cast,
    Conditional,
    ConstantEvaluator,
    Expression,
    Integer,
    IntegerSemantics,
    Unary,
)
from generator.ir import IntType

INT = IntType()
_SEMANTICS = IntegerSemantics(promoted_type=INT, wraps_unsigned=True)
_OPERATOR_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = frozendict(
    {symbol: level for level, row in enumerate(_OPERATOR_LEVELS) for symbol in row.split()}
)
_FIXED_WIDTH_TYPE = re.compile(r"(u?)int(8|16|32|64)_t")
_WIDTHS_BY_WORD = frozendict(char=8, short=16, long=64)
_INTEGER_WORDS = frozenset({*_WIDTHS_BY_WORD, "int", "signed", "unsigned"})
_NAMED_TYPES = frozendict(
    size_t=IntType(64, False), NSInteger=IntType(64), NSUInteger=IntType(64, False)
)
_FLOAT_SIZES = frozendict(float=4, double=8)
_INTEGER_LITERAL = re.compile(r"(.*?)([uU]?(?:ll?|LL?)?[uU]?)")


def parse_int_type(type_name: str) -> IntType | None:
    words = [word for word in type_name.replace("std::", "").split() if word != "const"]
    if len(words) == 1 and (match := _FIXED_WIDTH_TYPE.fullmatch(words[0])):
        return IntType(int(match[2]), not match[1])
    if words and _INTEGER_WORDS.issuperset(words):
        bits = next((_WIDTHS_BY_WORD[word] for word in words if word in _WIDTHS_BY_WORD), 32)
        return IntType(bits, "unsigned" not in words)
    return _NAMED_TYPES.get(" ".join(words))


def parse_literal(text: str) -> Integer | None:
    """Return an integer or character literal with the first type that represents it."""
    if text[0] == "'":
        character = "\0" if text == r"'\0'" else parse_string(b'"%s"' % text[1:-1].encode())
        is_ascii = character and len(character) == 1 and character.isascii()
        return Integer(ord(character), INT) if character and is_ascii else None
    match = _INTEGER_LITERAL.fullmatch(text)
    value = parse_integer(match[1]) if match else None
    if match is None or value is None:
        return None
    suffix = match[2].lower()
    signs = (False,) if "u" in suffix else (True, False) if text[0] == "0" else (True,)
    types = (IntType(bits, sign) for bits in (32, 64)["l" in suffix :] for sign in signs)
    return next((Integer(value, item) for item in types if item.can_represent(value)), None)


def evaluate_tokens(
    tokens: Tokens, resolve_name: Callable[[str], Integer | None]
) -> Integer | None:
    """Evaluate `tokens`, whose macros are already expanded."""
    try:
        expression = _ExpressionParser(tokens, resolve_name).parse_tokens()
    except RecursionError:
        return None
    return ConstantEvaluator(_SEMANTICS).evaluate(expression)


class _ExpressionParser:
    def __init__(self, tokens: Tokens, resolve_name: Callable[[str], Integer | None]) -> None:
        self._tokens, self._resolve_name = tokens, resolve_name
        self._index = 0

    def parse_tokens(self) -> Expression:
        expression = self._parse_conditional()
        return expression if self._index == len(self._tokens) else None

    def _peek_text(self) -> str:
        return self._tokens[self._index].text if self._index < len(self._tokens) else ""

    def _take_token(self) -> Token:
        self._index += 1
        return self._tokens[self._index - 1]

    def _accept_text(self, text: str) -> bool:
        return self._peek_text() == text and bool(self._take_token())

    def _parse_conditional(self) -> Expression:
        condition = self._parse_binary(0)
        if not self._accept_text("?"):
            return condition
        if_true = self._parse_conditional()
        if not self._accept_text(":"):
            return None
        return Conditional(condition, if_true, self._parse_conditional())

    def _parse_binary(self, min_level: int) -> Expression:
        left = self._parse_unary()
        while (level := _PRECEDENCE.get(self._peek_text(), -1)) >= min_level:
            left = Binary(self._take_token().text, left, self._parse_binary(level + 1))
        return left

    def _parse_unary(self) -> Expression:
        if not self._peek_text():
            return None
        token = self._take_token()
        text = token.text
        if text in ("+", "-", "~", "!"):
            return Unary(text, self._parse_unary())
        if text == "(":
            if int_type := parse_int_type(format_code(token.children[:5])):
                return Cast(int_type, self._parse_unary())
            return _ExpressionParser(token.children, self._resolve_name).parse_tokens()
        if text[0] in "0123456789'":
            return parse_literal(text)
        if text in ("true", "false"):
            return Integer(int(text == "true"), INT)
        if text == "sizeof" and self._peek_text() == "(":
            return _evaluate_sizeof(format_code(self._take_token().children))
        if text == "static_cast" and self._accept_text("<"):
            start, end = self._index, find_token(self._tokens, ">", self._index)
            self._index = end + 1
            return self._parse_cast_operand(format_code(self._tokens[start:end]))
        while self._peek_text() == "::" or (text.endswith("::") and self._peek_text()):
            text += self._take_token().text
        if self._peek_text() == "(":
            return self._parse_cast_operand(text)
        return self._resolve_name(text)

    def _parse_cast_operand(self, type_name: str) -> Expression:
        int_type = parse_int_type(type_name)
        return Cast(int_type, self._parse_unary()) if int_type else None


def _evaluate_sizeof(type_name: str) -> Integer | None:
    """Evaluate only the sizes that are the same on every target."""
    size = _FLOAT_SIZES.get(type_name)
    if match := _FIXED_WIDTH_TYPE.fullmatch(type_name.removeprefix("std::")):
        size = int(match[2]) // 8
    return Integer(size, _NAMED_TYPES["size_t"]) if size else None
