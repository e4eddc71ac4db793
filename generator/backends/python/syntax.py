"""Python identifiers, literals and comments, in black's style."""

import ast
import keyword

from generator.backends.comments import (
    COMMENT_WIDTH,
    INVISIBLE_CHARACTER,
    format_line_comments,
    wrap_comment,
)
from generator.backends.identifiers import to_ascii_identifier

_KEYWORDS = frozenset((*keyword.kwlist, "__debug__"))
# The attributes of `int` and `enum` in any version, which a member must not shadow. The list is
# explicit, so that the output does not depend on the Python that runs opmap.
_ENUM_ATTRIBUTES = frozenset(
    """as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer mro
    name numerator real to_bytes value""".split()  # noqa: SIM905
)
# The global names that generated modules use.
_MODULE_NAMES = frozenset(
    """annotations bool classmethod dict enum Final int KeyError list os print self
    set Sequence str sys tuple""".split()  # noqa: SIM905
)


def escape_identifier(name: str, reserved: frozenset[str] = _MODULE_NAMES) -> str:
    name = to_ascii_identifier(name)
    if name.startswith("__"):
        name = "m" + name
    return name + "_" if name in _KEYWORDS or name in reserved else name


def escape_member_name(name: str, class_name: str) -> str:
    name = escape_identifier(name, _ENUM_ATTRIBUTES)
    is_sunder = name.startswith("_") and name.endswith("_")
    is_private = name.startswith(f"_{class_name.lstrip('_')}__")
    return "m" + name if is_sunder or is_private else name


def escape_field_name(name: str) -> str:
    """A NamedTuple field cannot start with an underscore, and should not shadow a method."""
    name = escape_identifier(name, frozenset(("count", "index")))
    return "m" + name if name.startswith("_") else name


def parse_annotation(text: str) -> ast.expr | None:
    try:
        return ast.parse(text, mode="eval").body
    except SyntaxError:
        return None


def format_string(text: str) -> str:
    quote = "'" if text.count('"') > text.count("'") else '"'
    return quote + _escape_text(text).replace(quote, "\\" + quote) + quote


def format_comment(text: str, width: int = COMMENT_WIDTH) -> list[str]:
    return format_line_comments(text, "#", width)


def format_docstring(text: str) -> list[str]:
    wrapped = wrap_comment(text, 74)
    lines = [_escape_text(line.strip()).replace('"""', '\\"\\"\\"') for line in wrapped]
    if not lines:
        return []
    first = ('""" ' if lines[0].startswith('"') else '"""') + lines[0]
    if len(lines) == 1:
        return [first + (' """' if first.endswith('"') else '"""')]
    return [first, *lines[1:], '"""']


def _escape_text(text: str) -> str:
    text = text.replace("\\", "\\\\")
    return INVISIBLE_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
