"""Final adjustments that depend on the rendered text of a C or C++ file."""

import re

from generator.backends.c.syntax import LINE_LENGTH, TRAILING_COMMENT_MARKER, format_comment

_COMMENTED_LINE = re.compile(rf"(?m)^( *)(.*){TRAILING_COMMENT_MARKER}(.*)")
# Every output lists these headers, and keeps those whose declarations it uses.
BASIC_HEADERS = frozendict(
    {
        "stdbool.h": re.compile(r"\b(?:bool|true|false)\b"),
        "stddef.h": re.compile(r"\b(?:size_t|NULL)\b"),
        "stdint.h": re.compile(r"\b(?:u?int\w+_t|U?INT\d+_\w+)\b"),
    }
)


def format_source(source: str) -> str:
    for header, pattern in BASIC_HEADERS.items():
        if not pattern.search(source):
            source = re.sub(rf"(?m)^#include <{header}>{TRAILING_COMMENT_MARKER}\n", "", source)
    source = source.replace(f">{TRAILING_COMMENT_MARKER}\n", ">\n").replace("\n\n\n", "\n\n")
    return (
        _COMMENTED_LINE.sub(_format_commented_line, source)
        if TRAILING_COMMENT_MARKER in source
        else source
    )


def _format_commented_line(match: re.Match[str]) -> str:
    """Put a trailing comment above its line if the line would be too long."""
    indent, code, text = match.groups()
    line = f"{indent}{code}  {format_comment(text, len(text))[0]}"
    if len(line) <= LINE_LENGTH:
        return line
    lines = format_comment(text, LINE_LENGTH - len(indent) - len("// "))
    return "\n".join(indent + line for line in (*lines, code))
