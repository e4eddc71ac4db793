"""Comment text, independent of the comment syntax."""

import re
import textwrap

from generator.ir import Enum, Member, Row

# With a marker and one level of indentation, a comment fits in 80 columns.
COMMENT_WIDTH = 75
# A license notice has its own line breaks, which should be preserved.
BANNER_WIDTH = 88
# Control characters, and characters that hide or reorder text. The set is fixed, because
# Unicode categories change between Python versions.
INVISIBLE_CHARACTER = re.compile(
    "[\x00-\x1f\x7f-\xa0\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\uffff]"
)


def escape_invisible(text: str) -> str:
    return INVISIBLE_CHARACTER.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)


def wrap_comment(text: str, width: int = COMMENT_WIDTH) -> list[str]:
    """Split `text` into lines that are safe inside line comments."""
    lines = []
    for line in text.strip().splitlines():
        line = escape_invisible(line.expandtabs(4)).rstrip()
        lines += (
            [line] if len(line) <= width else textwrap.wrap(line, width, break_long_words=False)
        )
    return lines


def format_line_comments(text: str, marker: str, width: int = COMMENT_WIDTH) -> list[str]:
    """Prefix each wrapped line of `text` with `marker`."""
    return [f"{marker} {line}".rstrip() for line in wrap_comment(text, width)] if text else []


def terminate_comment(line: str, marker: str, *, is_c: bool) -> str:
    """Append `marker` if the last character could continue the comment on the next line."""
    # In C that includes the backslash trigraph, and a lead byte in MSVC's double-byte code pages.
    continues_in_c = line.endswith("??/") or not line[-1:].isascii()
    return f"{line} {marker}" if line.endswith("\\") or (is_c and continues_in_c) else line


def to_single_line(text: str) -> str:
    return " ".join(line.strip() for line in wrap_comment(text, len(text) * 8 + 1) if line)


def describe_member(member: Member) -> str:
    if member.deprecated is None:
        return member.doc
    notice = f"Deprecated: {member.deprecated}" if member.deprecated else "Deprecated."
    return f"{member.doc}\n{notice}"


def describe_retired_ids(enum: Enum) -> str:
    lines = "".join(f"\n  {member.value} was {member.name}" for member in enum.retired)
    return lines and f"Retired, never to be reused:{lines}"


def describe_row(row: Row) -> str:
    if not (row.lossy or row.why):
        return ""
    return to_single_line("; ".join(filter(None, (row.lossy and f"lossy: {row.lossy}", row.why))))
