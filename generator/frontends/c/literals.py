"""Decodes C and C++ literals."""

import re

_INTEGER = re.compile(r"([-+]?)(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|[0-9]{1,22})([uUlL]*)")
# Only the escape sequences that Python's `unicode_escape` codec decodes as C does.
_STRING = re.compile(
    rb'"((?:[^"\\\n]|\\[\\"\'abfnrtv]|\\[0-3][0-7]{2}|\\x[0-9a-fA-F]{2}(?![0-9a-fA-F]))*)"'
)


def parse_integer(literal: str) -> int | None:
    match = _INTEGER.fullmatch(literal.replace("'", ""))
    if match is None:
        return None
    sign, digits, suffix = match.groups()
    # Negating an unsigned literal wraps around, and a large hex literal may be unsigned.
    if sign == "-" and ("u" in suffix.lower() or (digits[0] == "0" and len(digits) > 9)):
        return None
    try:
        return int(sign + digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
    except ValueError:
        return None


def parse_string(literal: bytes) -> str | None:
    """Decode a string literal. Return None if it is not UTF-8 or contains NUL."""
    match = _STRING.fullmatch(literal)
    try:
        value = match and match[1].decode("unicode_escape").encode("latin-1").decode()
    except UnicodeDecodeError:
        return None
    return None if value is None or "\0" in value else value
