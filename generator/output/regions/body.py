"""The lines between a region's markers, and the checksum on the first of them.

The checksum ignores what a formatter changes even between its guards: blank lines, the
indentation of comments and of the region as a unit, and the position of a movable guard.
"""

import re

from generator.markers import Host, escape_markers
from generator.markers.syntax import Syntax
from generator.output.checksum import compute_digest

_CHECKSUM_LINE = re.compile(r"\s*\W+ opmap:checksum ([0-9a-f]{16})\W*?\n")
_CODING_DECLARATION = re.compile(r"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*(?![Uu][Tt][Ff][-_]?8)\w")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def uses_legacy_encoding(text: str) -> bool:
    """Return whether a host's hand-written `text` shows that it is not in a Unicode encoding."""
    return bool(_UNDECODED_BYTE.search(text) or _CODING_DECLARATION.match(text))


def escape_non_ascii(code: str) -> str:
    """The escapes have the same value in a string literal, and are harmless in a comment."""
    return re.sub(
        r"[^\0-\x7f]",
        lambda match: ("\\u%04x" if match[0] <= "\uffff" else "\\U%08x") % ord(match[0]),
        code,
    )


def build_body(host: Host, name: str, code: str) -> str:
    """Return `code` at the marker's indentation, below its checksum."""
    syntax, indent = host.syntax, host.regions[name].indent
    prefix = syntax.directive_prefix
    lines = (
        line if not line or (prefix and line.startswith(prefix)) else indent + line
        for line in escape_markers(code, syntax).split("\n")
    )
    return insert_checksum(host, name, "\n".join(lines))


def insert_checksum(host: Host, name: str, code: str) -> str:
    """Prepend the checksum line to the indented `code`, replacing any that it has."""
    code = _split_checksum(code)[1]
    comment = host.syntax.format_comment(f"opmap:checksum {_compute_checksum(host, name, code)}")
    return f"{host.regions[name].indent}{comment}\n{code}"


def has_checksum(body: str) -> bool:
    return _split_checksum(body)[0] is not None


def is_intact(host: Host, name: str) -> bool:
    checksum, code = _split_checksum(host.get_body(name))
    return checksum == _compute_checksum(host, name, code)


def has_expected_code(host: Host, name: str, expected_body: str) -> bool:
    """Return whether the region is `expected_body`, except perhaps for its checksum."""
    code = _split_checksum(host.get_body(name))[1]
    return _compute_checksum(host, name, code) == _split_checksum(expected_body)[0]


def is_current(host: Host, name: str, expected_body: str) -> bool:
    """Return whether the region differs from `expected_body` at most in ignored whitespace."""
    body, syntax = host.get_body(name), host.syntax
    return (
        _split_checksum(body)[0] == _split_checksum(expected_body)[0]
        and is_intact(host, name)
        and _get_code_indent(body, syntax) == _get_code_indent(expected_body, syntax)
    )


def _split_checksum(body: str) -> tuple[str | None, str]:
    match = _CHECKSUM_LINE.match(body)
    return (match[1], body[match.end() :]) if match else (None, body)


def _get_code_indent(code: str, syntax: Syntax) -> str:
    """Return the indentation that all statements share, if the language gives it a meaning."""
    if not syntax.is_indentation_significant:
        return ""
    lines = (line for line in code.split("\n") if line.strip() and not syntax.is_comment_line(line))
    return min((line.removesuffix(line.lstrip()) for line in lines), key=len, default="")


def _compute_checksum(host: Host, name: str, code: str) -> str:
    syntax, lines = host.syntax, [name]
    indent = _get_code_indent(code, syntax)
    guard = syntax.guard
    movable_line = syntax.format_comment(guard.off) if guard and guard.is_movable else ""
    for line in map(str.rstrip, code.split("\n")):
        if line.lstrip() in ("", movable_line):
            continue
        keeps_indent = syntax.is_indentation_significant and not syntax.is_comment_line(line)
        lines.append(line.removeprefix(indent) if keeps_indent else line.lstrip())
    return compute_digest("\n".join(lines).encode(errors="backslashreplace")).decode()
