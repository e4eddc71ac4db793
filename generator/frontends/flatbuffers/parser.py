"""Parses one .fbs file into its includes and enum declarations."""

import re
from collections.abc import Iterable
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from generator.cache import get_cache_directory
from generator.diagnostics import Location, OpmapError, make_error
from generator.frontends.validation import MAX_DEPTH, make_depth_error

_COMMENT = re.compile(r"///(?P<doc>[^\n]*)|//[^\n]*|/\*.*?\*/", re.DOTALL)


class IncludeNode(NamedTuple):
    path: str
    location: Location


class MemberNode(NamedTuple):
    name: str
    value_literal: str | None
    # The table after a union member's colon.
    table_name: str | None
    attributes: frozenset[str]
    location: Location
    doc: str


class EnumNode(NamedTuple):
    qualified_name: str
    is_union: bool
    type_name: str | None
    attributes: frozenset[str]
    members: list[MemberNode]
    location: Location
    doc: str


class FbsParser(Transformer[Token, Any]):
    """Lark calls the method named after a rule when it reduces that rule, so no tree is built."""

    def __init__(self) -> None:
        cache_directory = get_cache_directory()
        self._lark = Lark.open(
            "grammar.lark",
            rel_to=__file__,
            parser="lalr",
            cache=str(cache_directory / "flatbuffers.parser") if cache_directory else False,
            transformer=self,
            lexer_callbacks={"TRIVIA": self._record_doc_comments},
        )

    def parse_file(self, file: Path, source: str) -> list[IncludeNode | EnumNode]:
        self._file, self._namespace_prefix = file, ""
        self._docs_by_offset: dict[int | None, str] = {}
        self._nodes: list[IncludeNode | EnumNode] = []
        try:
            self._lark.parse(source)
        except UnexpectedCharacters as error:
            location = Location(file, error.line, error.column)
            raise _make_syntax_error(location, f"unexpected {error.char!r}") from None
        except UnexpectedToken as error:
            token = "end of file" if error.token.type == "$END" else repr(error.token[:40])
            location = self._get_location(error.token)
            raise _make_syntax_error(location, f"unexpected {token}") from None
        return self._nodes

    def include(self, children: list[Token]) -> None:
        self._nodes.append(IncludeNode(children[0][1:-1], self._get_location(children[0])))

    def namespace(self, children: list[Token]) -> None:
        name = children[0]
        if name and name.count(".") >= MAX_DEPTH:
            raise make_depth_error(self._get_location(name), "namespaces")
        self._namespace_prefix = f"{_remove_whitespace(name)}." if name else ""

    def enum(self, children: list[Any]) -> None:
        keyword, name, type_name, attributes, *members = children
        location = self._get_location(name)
        if "." in name:
            raise _make_syntax_error(location, "an enum name cannot contain a dot")
        node = EnumNode(
            self._namespace_prefix + name,
            keyword == "union",
            type_name and _remove_whitespace(type_name),
            attributes or frozenset(),
            members,
            location,
            self._docs_by_offset.get(keyword.start_pos, ""),
        )
        self._nodes.append(node)

    def member(self, children: list[Any]) -> MemberNode:
        name, table_name, value_literal, attributes = children
        return MemberNode(
            _remove_whitespace(name),
            value_literal,
            table_name,
            attributes or frozenset(),
            self._get_location(name),
            self._docs_by_offset.get(name.start_pos, ""),
        )

    def attributes(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(names)

    def attribute(self, children: list[Token]) -> str:
        return children[0].strip("\"'")

    def value(self, children: list[Token | int]) -> int:
        """Reduce a value to its nesting depth."""
        depth = max((child + 1 for child in children if isinstance(child, int)), default=0)
        if depth > MAX_DEPTH:
            raise make_depth_error(Location(self._file), "values")
        return depth

    object = value

    def other(self, children: list[Any]) -> None:
        """Discard tables, services and settings, which contain no enums."""

    field = other

    def _record_doc_comments(self, trivia: Token) -> Token:
        """Store the `///` comments in `trivia` under the offset of the next token."""
        if "///" in trivia:
            lines = [m["doc"] for m in _COMMENT.finditer(trivia) if m["doc"] is not None]
            next_offset = (trivia.start_pos or 0) + len(trivia)
            self._docs_by_offset[next_offset] = dedent("\n".join(lines)).strip()
        return trivia

    def _get_location(self, token: Token) -> Location:
        return Location(self._file, token.line or 1, token.column or 1)


def _make_syntax_error(location: Location, message: str) -> OpmapError:
    hint = f"check that flatc accepts `{location.file.name}`"
    return make_error(location, "import", message, hint)


def _remove_whitespace(name: str) -> str:
    return "".join(name.split())
