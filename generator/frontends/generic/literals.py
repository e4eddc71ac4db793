"""Decodes the number, character and string literals that the languages have in common."""

import math
import re

_INTEGER = re.compile(r"(0x[0-9a-f]{1,64}|0b[01]{1,128}|0o[0-7]{1,64}|[0-9]{1,64})([iuln]\w*|)")
_FLOAT = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:[fdm]|f32|f64)?")
_QUOTED = re.compile(r"""(?:b(?='))?(["'`])(.*)\1""", re.DOTALL)
_RAW = re.compile(r'r(#*)"(.*)"\1', re.DOTALL)
# C# reads up to four digits after `\x`, so a third one makes the sequence ambiguous.
_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})"
    r"|x([0-9a-fA-F]{2})(?![0-9a-fA-F])|([0-3][0-7]{2})|(0(?![0-9])|[nrtbfv\\'\"`$])|)"
)
_SIMPLE_ESCAPES = frozendict(zip("0nrtbfv", "\0\n\r\t\b\f\v", strict=True))


def split_integer(literal: str, *, has_octal_prefix: bool = False) -> tuple[int, str] | None:
    """Return the value and the lower-case suffix. With `has_octal_prefix`, `010` is 8."""
    match = _INTEGER.fullmatch(literal.replace("_", "").lower())
    if match is None:
        return None
    digits, suffix = match.groups()
    if not digits.isdigit():
        return int(digits, 0), suffix
    if has_octal_prefix and digits[0] == "0":
        return (int(digits, 8), suffix) if max(digits) < "8" else None
    return int(digits), suffix


def parse_float(literal: str) -> float | None:
    text = literal.replace("_", "").lower()
    match = _FLOAT.fullmatch(text)
    if match is None or text.lstrip("+-").isdigit():
        return None
    return value if math.isfinite(value := float(match[1])) else None


def parse_character(literal: str, *, has_octal_escapes: bool) -> int | None:
    text = _decode_quoted(literal, has_octal_escapes, max_byte=0xFF)
    return ord(text) if text and len(text) == 1 else None


def parse_string(literal: str, *, has_octal_escapes: bool) -> str | None:
    """Return None for a text block, an interpolation, or bytes that may not be characters."""
    literal = literal.replace("\r\n", "\n")
    if match := _RAW.fullmatch(literal):
        return match[2]
    if literal.startswith('@"'):
        return literal[2:-1].replace('""', '"')
    if literal.startswith('"""') or (literal.startswith("`") and "${" in literal):
        return None
    return _decode_quoted(literal, has_octal_escapes, max_byte=0x7F)


def _decode_quoted(literal: str, has_octal_escapes: bool, max_byte: int) -> str | None:
    def decode_escape(escape: re.Match[str]) -> str:
        braced, short, long, byte, octal, simple = escape.groups()
        if simple:
            return _SIMPLE_ESCAPES.get(simple, simple)
        if code_point := braced or short or long:
            return chr(int(code_point, 16))
        if byte or (octal and has_octal_escapes):
            value = int(byte, 16) if byte else int(octal, 8)
            if value <= max_byte:
                return chr(value)
        raise ValueError(escape[0])

    match = _QUOTED.fullmatch(literal)
    try:
        text = match and _ESCAPE.sub(decode_escape, match[2])
        # Join surrogate pairs.
        return text and text.encode("utf-16", "surrogatepass").decode("utf-16")
    except ValueError, OverflowError:
        return None
