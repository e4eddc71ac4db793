"""Identifier case and string literals."""

import re
from collections.abc import Callable

from generator.backends.comments import INVISIBLE_CHARACTER
from generator.naming import to_pascal_case, to_snake_case

_SHORT_ESCAPES = frozendict({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_SPECIAL_CHARACTER = re.compile(r"[^ !#-\[\]-~]")


def convert_case(name: str, case: str) -> str:
    """Apply a value of the schema's `case` key."""
    if case == "keep" or not name.strip("_"):
        return name
    if case in ("upper", "snake"):
        # `FLOAT8E4M3` is one word, although a capital follows a digit.
        words = name if name.isupper() else to_snake_case(name)
        return words.upper() if case == "upper" else words.lower()
    # `Q4_0` must stay distinct from `Q40`.
    pascal = "_".join(map(to_pascal_case, re.split(r"(?<=\d)_+(?=\d)", name)))
    return pascal if case == "pascal" else pascal[0].lower() + pascal[1:]


def quote_utf8(text: str, format_escape: Callable[[int], str]) -> str:
    """Return a literal for a language whose source is always UTF-8."""

    def escape(character: str) -> str:
        return format_escape(ord(character)) if INVISIBLE_CHARACTER.match(character) else character

    return _quote_text(text, escape)


def quote_utf16(text: str) -> str:
    """Return an ASCII literal, which does not depend on the encoding that a compiler assumes."""
    return _quote_text(text, escape_code_units)


def escape_code_units(text: str) -> str:
    return "".join(f"\\u{unit:04x}" for unit in to_code_units(text))


def to_code_units(text: str) -> list[int]:
    data = text.encode("utf-16-be", "surrogatepass")
    return [high << 8 | low for high, low in zip(data[::2], data[1::2], strict=True)]


def format_block_comment(lines: list[str]) -> list[str]:
    """Enclose escaped `lines` in the documentation comment of Java and TypeScript."""
    if len(lines) < 2:
        return [f"/** {line} */" for line in lines]
    return ["/**", *(f" * {line}".rstrip() for line in lines), " */"]


def _quote_text(text: str, escape: Callable[[str], str]) -> str:
    escaped = _SPECIAL_CHARACTER.sub(
        lambda match: _SHORT_ESCAPES.get(match[0]) or escape(match[0]), text
    )
    return f'"{escaped}"'
