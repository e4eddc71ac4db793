"""Identifiers, literals and comments in C and C++."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, Self

from generator.backends.comments import COMMENT_WIDTH, terminate_comment, wrap_comment
from generator.backends.identifiers import to_ascii_identifier
from generator.ir import BuildCondition, IntType, Member, Output, Value

# The files in `reserved/`. "calls" are function-like macros, "globals" are the C library's
# declarations, and "used" are the library names that generated function bodies refer to.
type ReservedSet = Literal["keywords", "macros", "windows", "calls", "globals", "used"]

LINE_LENGTH = 80
# A noncharacter, which no literal or comment contains unescaped.
TRAILING_COMMENT_MARKER = "\uffff"
_ESCAPES = frozendict({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "?": "\\?"})
_NEEDS_ESCAPE = re.compile(r'[^ -~]|[\\"]|(?<=\?)\?')


class Dialect(NamedTuple):
    is_cpp: bool
    standard: int

    @classmethod
    def from_output(cls, output: Output) -> Self:
        return cls(output.language == "cpp", output.standard)

    @property
    def null_pointer(self) -> str:
        return "nullptr" if self.is_cpp else "NULL"

    @property
    def helper_specifiers(self) -> str:
        """C++14 is the first standard that allows a loop in a `constexpr` function."""
        if not self.is_cpp:
            return "static inline"
        return "constexpr" if self.has_cpp(14) else "inline"

    @property
    def text_parameter_prefix(self) -> str:
        """The declaration of a `const char*` parameter, up to its name."""
        return format_declaration(self.format_pointer("const char"), "")

    def has_cpp(self, standard: int) -> bool:
        """Return whether this is C++ of `standard` or later."""
        return self.is_cpp and self.standard >= standard

    def format_cast(self, type_name: str, operand: str) -> str:
        """`operand` must be a postfix expression or be parenthesized."""
        return f"static_cast<{type_name}>({operand})" if self.is_cpp else f"({type_name}){operand}"

    def format_pointer(self, type_name: str) -> str:
        return f"{type_name}*" if self.is_cpp or type_name.endswith("*") else f"{type_name} *"


def format_declaration(type_name: str, name: str) -> str:
    is_attached = type_name.rstrip("*&").endswith(" ")
    return type_name + name if is_attached else f"{type_name} {name}"


def format_int_type(int_type: IntType) -> str:
    return f"{int_type}_t"


def format_integer(value: int, hexadecimal: bool = False) -> str:
    if value in (-(2**31), -(2**63)):
        # The literal is the negation of a positive number that does not fit the type.
        return f"({format_integer(value + 1)} - 1)"
    # Without a suffix, C89 rules and old MSVC give a wide literal an unsigned 32-bit type.
    if hexadecimal:
        return f"{value:#x}{'ULL' if value >= 2**32 else ''}"
    return f"{value}{'ULL' if value >= 2**63 else 'LL' if abs(value) >= 2**31 else ''}"


def format_string(text: str) -> str:
    """Escape non-ASCII bytes in octal, so that no compiler option re-encodes them."""

    def escape_character(match: re.Match[str]) -> str:
        return _ESCAPES.get(match[0]) or "".join(f"\\{byte:03o}" for byte in match[0].encode())

    return f'"{_NEEDS_ESCAPE.sub(escape_character, text)}"'


def format_comment(text: str, width: int = COMMENT_WIDTH) -> list[str]:
    return [_format_comment_line(line) for line in wrap_comment(text, width)] if text else []


def format_trailing_comment(text: str) -> str:
    """`format_source` decides whether the comment fits beside its line."""
    return TRAILING_COMMENT_MARKER + text if text else ""


def format_guard(conditions: Iterable[BuildCondition], keyword: str = "if") -> str:
    """Return the directive that tests all `conditions`, or an empty string if there are none."""
    unique = list(dict.fromkeys(conditions))
    if len(unique) == 1 and keyword == "if":
        return f"{'#ifndef' if unique[0].negated else '#ifdef'} {unique[0].macro}"
    tests = " && ".join(f"{'!' if negated else ''}defined({macro})" for macro, negated in unique)
    return tests and f"#{keyword} {tests}"


def get_conditions(value: Value) -> tuple[BuildCondition, ...]:
    return (value.condition,) if isinstance(value, Member) and value.condition else ()


def _format_comment_line(line: str) -> str:
    return terminate_comment(f"// {line}".rstrip(), "//", is_c=True)


@cache
def load_reserved_names(*names: ReservedSet) -> frozenset[str]:
    if len(names) > 1:
        return frozenset[str]().union(*map(load_reserved_names, names))
    return frozenset(
        Path(__file__).with_name("reserved").joinpath(f"{names[0]}.txt").read_text().split()
    )


def escape_identifier(name: str, *extra_sets: ReservedSet) -> str:
    """Append `_` to a keyword, a standard macro or a name in `extra_sets`."""
    reserved = load_reserved_names("keywords", "macros", *extra_sets)
    name = to_ascii_identifier(name)
    if name.startswith("__"):
        name = "m" + name
    while name in reserved:
        name += "_"
    return name
