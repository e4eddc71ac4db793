"""Classifies and groups `#include` operands."""

import re
from collections.abc import Iterable

from generator.backends.c.formatting import BASIC_HEADERS
from generator.backends.c.syntax import TRAILING_COMMENT_MARKER

_STANDARD_HEADER = re.compile(
    r"<(?:[a-z_]+|(?:assert|ctype|errno|float|inttypes|limits|math|std[a-z]+|string|time)\.h)>"
)


def is_standard_header(operand: str) -> bool:
    return _STANDARD_HEADER.fullmatch(operand) is not None


def group_includes(standard_headers: Iterable[str], user_headers: Iterable[str]) -> list[list[str]]:
    """Return the nonempty groups of C headers, C++ headers and the user's headers."""
    others = [name if name[0] == "<" else f'"{name}"' for name in dict.fromkeys(user_headers)]
    standard = sorted(name for name in set(standard_headers) if f"<{name}>" not in others)
    # The marker lets `format_source` remove a basic header that the file does not use.
    c_headers = [
        f"<{name}>{TRAILING_COMMENT_MARKER * (name in BASIC_HEADERS)}"
        for name in standard
        if name.endswith(".h")
    ]
    cpp_headers = [f"<{name}>" for name in standard if not name.endswith(".h")]
    return [group for group in (c_headers, cpp_headers, others) if group]
