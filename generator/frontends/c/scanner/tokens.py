"""Splits C-family code into token trees: words, literals, operators and bracketed groups.

Unlike a grammar, this needs no knowledge of macros, and is the same for C, C++, CUDA and
Objective-C. Text is decoded as Latin-1, so that character offsets are byte offsets.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_letters, digits

from generator.frontends.validation import MAX_DEPTH

LINE_COMMENT = r"//[^\n]*+(?:(?:(?<=\\)|(?<=\\\r))\n[^\n]*+)*+"
BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"
RAW_STRING = r'"(?<=R")(?P<delimiter>[^()\s"\\]{0,16})\((?s:.*?)(?:\)(?P=delimiter)"|\Z)'
STRING = r'"[^"\\\n]*+(?:\\\r?(?s:.)[^"\\\n]*+)*+"?'
CHARACTER = r"'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
DIRECTIVE = rf"#(?:[^\n\\/\"]++|\\\r?\n|{BLOCK_COMMENT}|{LINE_COMMENT}|{STRING}|[\\/])*+"
_TOKEN = (
    r"([A-Za-z_$\x80-\xff][\w$\x80-\xff]*+(?!\")|[][(){},;]"
    r"|\.?\d(?:[eEpP][-+]|'?[\w.])*+"
    rf"|(?:u8|[uUL@])?R?(?:{RAW_STRING}|{STRING})|{CHARACTER}"
    r"|\w+|::|->|\#\#|\+\+|--|<<|>>|&&|\|\||\.\.\.|[-+*/%&|^<>=!]=|\S)"
)
_CODE_TOKEN = re.compile(
    rf"(?:\s++|{LINE_COMMENT}|{BLOCK_COMMENT}|{DIRECTIVE})*+(?:{_TOKEN}|\Z)", re.ASCII
)
_MACRO_TOKEN = re.compile(
    rf"(?:\s++|\\\r?\n|{LINE_COMMENT}|{BLOCK_COMMENT})*+(?:{_TOKEN}|\Z)", re.ASCII
)
_CLOSERS = frozendict({"(": ")", "[": "]", "{": "}"})
_BRACKETS = frozenset("()[]{}")
_WORD_CHARACTERS = frozenset(f"{ascii_letters}{digits}_'\"")
_FUSING_PAIRS = frozenset({"++", "--", "//", "/*"})


class UnreadableCodeError(Exception):
    """Code that cannot be read as a table or an enum. The argument is the reason."""


@dataclass(slots=True)
class Token:
    # The opening bracket of a group.
    text: str
    offset: int
    end: int
    children: Sequence[Token] = ()


type Tokens = Sequence[Token]


def iter_tokens(text: str, start: int, end: int, *, is_macro: bool = False) -> Iterator[Token]:
    """Yield the top-level tokens of `text[start:end]`, up to a bracket that closes none of them."""
    groups: list[tuple[Token, list[Token]]] = []
    siblings: list[Token] = []
    for match in (_MACRO_TOKEN if is_macro else _CODE_TOKEN).finditer(text, start, end):
        if not (word := match[1]):
            break
        token = Token(word, *match.span(1))
        if word in _BRACKETS:
            if word in _CLOSERS:
                groups.append((token, siblings))
                token.children = siblings = []
                if len(groups) > MAX_DEPTH:
                    raise UnreadableCodeError(
                        f"brackets are nested more than {MAX_DEPTH} levels deep"
                    )
                continue
            if not groups and not is_macro:
                return
            if not groups or _CLOSERS[groups[-1][0].text] != word:
                raise UnreadableCodeError(f"`{word}` closes no bracket")
            token, siblings = groups.pop()
            token.end = match.end()
        if groups:
            siblings.append(token)
        else:
            yield token
    if groups:
        raise UnreadableCodeError(f"`{groups[-1][0].text}` is not closed")


def split_tokens(tokens: Tokens, separator: str = ",") -> list[list[Token]]:
    """Split `tokens` at each top-level `separator`. A trailing separator adds no part."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts if parts[-1] else parts[:-1]


def split_arguments(tokens: Tokens) -> list[list[Token]]:
    """Split `tokens` at commas, except those in template arguments."""
    parts = split_tokens(tokens)
    merged: list[list[Token]] = []
    depth = 0
    for part in parts:
        if depth:
            merged[-1] += (Token(",", merged[-1][-1].end, merged[-1][-1].end), *part)
        else:
            merged.append(part)
        if depth or len(part) > 2:
            texts = [token.text for token in part]
            opened = (
                sum(a.isidentifier() and b == "<" for a, b in pairwise(texts))
                if "<" in texts
                else 0
            )
            depth = max(0, depth + opened - texts.count(">") - 2 * texts.count(">>"))
    # An unclosed `<` is a comparison.
    return parts if depth else merged


def strip_parentheses(tokens: Tokens) -> Tokens:
    while len(tokens) == 1 and tokens[0].text == "(":
        tokens = tokens[0].children
    return tokens


def find_token(tokens: Tokens, text: str, start: int = 0) -> int:
    """Return the index of the first top-level token `text`, or `len(tokens)`."""
    for index in range(start, len(tokens)):
        if tokens[index].text == text:
            return index
    return len(tokens)


def _append_words(tokens: Tokens, words: list[str]) -> None:
    for token in tokens:
        word = token.text
        last = words[-1][-1]
        if (
            last == ","
            or (last in _WORD_CHARACTERS and word[0] in _WORD_CHARACTERS)
            or last + word[0] in _FUSING_PAIRS
        ):
            words.append(" ")
        words.append(word)
        if word in _CLOSERS:
            _append_words(token.children, words)
            words.append(_CLOSERS[word])


def format_code(tokens: Tokens) -> str:
    """Format `tokens` on one line, independently of the source's whitespace and comments."""
    words = [" "]
    _append_words(tokens, words)
    return decode_text("".join(words[1:]))


def decode_text(text: str) -> str:
    return text if text.isascii() else text.encode("latin-1").decode(errors="replace")
