"""Finds the declarations of arrays, maps and sets that have an initializer list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from generator.frontends.c.scanner.blocks import format_type
from generator.frontends.c.scanner.builder import (
    strip_qualifiers,
)
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import (
    UnreadableCodeError,
    format_code,
    iter_tokens,
    split_arguments,
)

# A brace after `=`, a name, `]`, `>` or `(`, which no statement follows.
_INITIALIZER = re.compile(
    r"\{(?<![){,;:]\{)(?<![){,;:] \{)(?!\s*+(?:\}|(?:return|if|for|const|auto|public|namespace)\b))"
)
# A search also skips arguments, blocks after a keyword, and floats that initialize no array.
_SEARCHED_INITIALIZER = re.compile(
    _INITIALIZER.pattern
    + r"(?<!const \{)(?<!else \{)(?<!\(\{(?=[-\d]))(?:(?<=\] = \{)|(?![{\s]*+-?\d*+\.\d))"
)
_NUMBER_FIRST = re.compile(
    r"(?:[{\s]++|/\*[^\n]{0,200}?\*/|//[^\n]{0,200}+){0,16}+"
    r"-?\.?\d[\w.]*+\s*+(?:\}|,\s*+-?\.?\d)"
)
_CONTAINER_HINT = re.compile(
    r"\n[a-zA-Z]|\bstatic\b|\bconst(?:expr)?\b|[mM]ap|[sS]et\b|Set|\]\s*+=?\s*+$"
)
_LOCAL_VECTOR = re.compile(r"\n[ \t]++(?:const )?(?:\w++::)?\w*[vV]ector<")
_KEYED_ELEMENT = re.compile(r'\{\s*+\{\s*+(?:"[^"]*+"|[\w:]*[A-Z]\w*+)\s*+,')
_BLOCK_HEAD = re.compile(r"\n[ \t]*+(?:namespace|class|struct|enum)\b[^=\n]*+$")
_TENSOR_DATA = re.compile(r"\{(?:\s*+-?\d[\w.+-]*+,){8}")
_SYMBOLIC_SIZE = re.compile(r"\[[^]]*[A-Z][^]]*\]\s*+=?\s*+$|,\s*+[\w:<>()]*[A-Z][\w:<>()]*>")
_DECLARATION = re.compile(
    r"(?P<type>.*[\w>*&\s])(?<![\w:])(?P<name>[\w:]++)\s*+(?P<sizes>(?:\[[^][]*+\]\s*+)*+)"
    r"(?:=\s*+(?:new\s)?(?P<constructor>[\w:\s]++<.*>)?\s*+)?\(?\s*+",
    re.DOTALL,
)
_FUNCTION_POINTER_ARRAY = re.compile(
    r"(?P<type>[^()]*+)\(\s*+\*\s*+(?:const\s++)?(?P<name>\w++)\s*+(?P<sizes>\[[^][]*+\])\s*+\)"
    r"\s*+\(.*\)\s*+=\s*+(?P<constructor>)",
    re.DOTALL,
)
_UNTYPED_ARRAY = re.compile(r"(?P<name>\w++)\s*+(?P<sizes>\[[^][]*+\])\s*+=?\s*+")
_NOT_A_TYPE = re.compile(
    r"\b(?:namespace|class|enum\s*+$|struct\s*+$|return|else|case|using)\b|[=?]"
)
_SEQUENCE_TYPE = re.compile(r"(?i)vector|array|list|span")
_MAP_TYPE = re.compile(r"(?i)map(?:_t|type)?$")
_SET_TYPE = re.compile(r"(?:(?<![a-z])set|Set)(?:_t|Type)?$")
_MAX_HINT_LENGTH = 300
_MAX_NUMERIC_BYTES = 8000


class Declaration(NamedTuple):
    name: str
    # Without its template arguments.
    container: str
    arguments: list[str]
    # The first dimension of an array, which may be empty; None for any other type.
    size: str | None
    is_matrix: bool
    is_constant: bool

    @property
    def is_set(self) -> bool:
        return self.size is None and not _MAP_TYPE.search(self.container)


def find_initializer_braces(source: Source) -> Iterator[int]:
    pattern = _INITIALIZER if source.is_exhaustive else _SEARCHED_INITIALIZER
    return (match.start() for match in pattern.finditer(source.raw_text))


def is_candidate(source: Source, offset: int) -> bool:
    """Select likely tables on the raw text, since most braces start blocks or test data."""
    if source.is_exhaustive:
        return True
    text = source.raw_text
    start = offset - _MAX_HINT_LENGTH
    head = text[start:offset] if start > 0 else f"\n{text[:offset]}"
    head = head[max(head.rfind(";"), head.rfind("}"), head.rfind("{")) + 1 :]
    if ">" not in head and "]" not in head and "Map" not in head and "Set" not in head:
        return False
    if _LOCAL_VECTOR.search(head) and not _KEYED_ELEMENT.match(text, offset):
        return False
    if _NUMBER_FIRST.match(text, offset) and "ap<" not in head:
        is_short = text.find(";", offset, offset + _MAX_NUMERIC_BYTES) >= 0
        return is_short and bool(_SYMBOLIC_SIZE.search(head))
    head = head.rstrip().removesuffix("(")
    is_argument = head.count("(") > head.count(")")
    is_block = head.endswith((")", "const", "override", "noexcept", "else")) or _BLOCK_HEAD.search(
        head
    )
    if is_argument or is_block or not _CONTAINER_HINT.search(head):
        return False
    return not _TENSOR_DATA.search(text[offset : offset + _MAX_HINT_LENGTH].partition(";")[0])


def parse_declaration(source: Source, offset: int, head: str) -> Declaration | None:
    context = source.blocks.get_context(offset - 1)
    if head.strip() == "return":
        name, type_name, sizes = "", context.return_type, ""
    elif (match := _UNTYPED_ARRAY.fullmatch(head)) and match["name"] in source.struct_bodies:
        # In `struct {...} name[] =`, the variable's name identifies the struct.
        name, type_name, sizes = match["name"], match["name"], match["sizes"]
    elif match := _FUNCTION_POINTER_ARRAY.fullmatch(head) or _DECLARATION.fullmatch(head):
        name, sizes = match["name"].rpartition("::")[2], match["sizes"].strip()
        type_name = format_type(match["constructor"] or match["type"])
        if (
            not type_name
            or _NOT_A_TYPE.search(type_name)
            or type_name.count("(") != type_name.count(")")
        ):
            return None
    else:
        return None
    container, _, arguments = strip_qualifiers(type_name).partition("<")
    arguments = arguments.rpartition(">")[0]
    try:
        parts = split_arguments(list(iter_tokens(arguments, 0, len(arguments))))
    except UnreadableCodeError:
        return None
    type_arguments = [format_code(part) for part in parts]
    size = " ".join(sizes[1:].partition("]")[0].split()) if sizes else None
    if size is not None:
        container, type_arguments = "", [strip_qualifiers(type_name)]
    elif _SEQUENCE_TYPE.search(container):
        size = "".join(type_arguments[1:2]) if "array" in container else ""
    elif not (_MAP_TYPE.search(container) or _SET_TYPE.search(container)):
        return None
    is_constant = context.owner != "function" or bool(re.search(r"\b(static|constexpr)\b", head))
    return Declaration(name, container, type_arguments, size, sizes.count("[") > 1, is_constant)
