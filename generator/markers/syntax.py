"""The lexical syntax of each language family: its comments, strings and formatter directives."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class FormatterGuard(NamedTuple):
    """The comment texts that make the language's formatters skip the lines between them."""

    off: str
    on: str
    # Whether `off` without `on` applies to the rest of the file.
    is_open_ended: bool = True
    # The narrowest stock width at which a formatter wraps comments; 0 if none does.
    comment_width: int = 0
    # Whether a formatter moves an `off` that follows an `on` with no code between them.
    is_movable: bool = False


class Syntax(NamedTuple):
    # The comment that opmap writes, with `{}` for its text.
    comment_format: str
    # Regular expressions. A string is any token in which comment text is no comment.
    comment_pattern: str
    string_pattern: str
    guard: FormatterGuard | None = None
    # The values of `formatter` that apply.
    formatters: tuple[str, ...] = ()
    is_indentation_significant: bool = False
    # Generated lines with this prefix start in the first column.
    directive_prefix: str | None = None
    # The statement that replaces a masked region, where a block cannot be empty.
    empty_statement: str = ""

    def format_comment(self, text: str) -> str:
        return self.comment_format.format(text)

    def is_comment_line(self, line: str) -> bool:
        return line.lstrip().startswith(self.comment_format.partition(" ")[0])

    def scan_tokens(self, text: str) -> Iterator[re.Match[str]]:
        """Yield the comments and strings of `text`. `lastgroup` is `comment` or `string`."""
        pattern = f"(?P<comment>{self.comment_pattern})|(?P<string>{self.string_pattern})"
        return re.finditer(pattern, text, re.MULTILINE)

    def blank_tokens(self, text: str) -> str:
        """Replace comments and strings with spaces, preserving every offset and line."""
        parts, offset = list[str](), 0
        for token in self.scan_tokens(text):
            blank = "\n".join(" " * len(line) for line in token[0].split("\n"))
            parts += text[offset : token.start()], blank
            offset = token.end()
        return "".join([*parts, text[offset:]])


def _match_quoted(quote: str) -> str:
    """An unterminated literal ends with its line, as after the apostrophe in an `#error`."""
    return rf"{quote}(?:[^{quote}\\\n]|\\ ?\n|\\.)*+{quote}?"


def _match_triple_quoted(quote: str) -> str:
    return rf"{quote * 3}(?:[^{quote}\\]|\\[\s\S]|{quote}(?!{quote * 2}))*+(?:{quote * 3})?"


SLASH_COMMENTS = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
QUOTED_STRINGS = "|".join(map(_match_quoted, "\"'"))
_RAW_STRING = r'\b(?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]{0,16})\([\s\S]*?(?:\)(?P=delimiter)"|\Z)'
# Its apostrophes do not start a character literal.
_SEPARATED_NUMBER = r"\b\d\w*+(?:'\w++)++"
_FENCED_CODE = (
    r"^[ \t]*+(?P<fence>(?P<tick>[`~])(?P=tick){2,}+)[^`\n]*$"
    r"[\s\S]*?(?:^[ \t]*+(?P=fence)(?P=tick)*[ \t]*$|\Z)"
)

C_SYNTAX = Syntax(
    "// {}",
    SLASH_COMMENTS,
    f"{_RAW_STRING}|{_SEPARATED_NUMBER}|{QUOTED_STRINGS}",
    FormatterGuard("clang-format off", "clang-format on", comment_width=79),
    formatters=("clang-format",),
    directive_prefix="#",
)
PYTHON_SYNTAX = Syntax(
    "# {}",
    "#.*",
    "|".join([*map(_match_triple_quoted, "\"'"), QUOTED_STRINGS]),
    FormatterGuard("fmt: off", "fmt: on", is_movable=True),
    formatters=("black", "ruff"),
    is_indentation_significant=True,
    empty_statement="pass",
)
# These back ends need no guard: they mark each declaration, or write what the formatter would.
RUST_SYNTAX = Syntax(
    "// {}",
    SLASH_COMMENTS,
    # An apostrophe also starts a lifetime, and a string can span lines.
    r"""\b[bc]?r(?P<hashes>#*)"[\s\S]*?(?:"(?P=hashes)|\Z)|"(?:[^"\\]|\\[\s\S])*+"?|'\\?.'""",
)
TYPESCRIPT_SYNTAX = Syntax("// {}", SLASH_COMMENTS, rf"`(?:[^`\\]|\\[\s\S])*+`|{QUOTED_STRINGS}")
JAVA_SYNTAX = Syntax("// {}", SLASH_COMMENTS, f"{_match_triple_quoted('"')}|{QUOTED_STRINGS}")
CSHARP_SYNTAX = Syntax(
    "// {}",
    SLASH_COMMENTS,
    rf'(?P<quotes>"{{3,}}+)[\s\S]*?(?:(?P=quotes)|\Z)|@\$?"(?:[^"]|"")*+"?|{QUOTED_STRINGS}',
)
GO_SYNTAX = Syntax("// {}", SLASH_COMMENTS, f"`[^`]*+`?|{QUOTED_STRINGS}")
FBS_SYNTAX = Syntax("// {}", SLASH_COMMENTS, QUOTED_STRINGS)
MARKDOWN_SYNTAX = Syntax(
    "<!-- {} -->",
    r"<!--[\s\S]*?(?:-->|\Z)",
    rf"{_FENCED_CODE}|`[^`\n]++`",
    FormatterGuard("prettier-ignore-start", "prettier-ignore-end", is_open_ended=False),
    is_indentation_significant=True,
)
