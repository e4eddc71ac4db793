"""Reads enum definitions, including `NS_ENUM` and those whose members a list macro produces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from generator.frontends.c.scanner.blocks import Context
from generator.frontends.c.scanner.expressions import INT, evaluate_tokens
from generator.frontends.c.scanner.names import ConstantIndex
from generator.frontends.c.scanner.preprocessor import Branches
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import (
    Token,
    Tokens,
    UnreadableCodeError,
    find_token,
    format_code,
    split_tokens,
    strip_parentheses,
)
from generator.frontends.comments import find_documentable_locations
from generator.frontends.evaluation import Integer, wrap_integer
from generator.frontends.scan import ScannedEnum
from generator.ir import DeclaredEnum, DeclaredMember, EnumBinding, IntType, find_narrowest_type

_ENUM_KEYWORD = re.compile(r"enum\b(?=[^;{}]{0,400}+\{)")
_APPLE_SUFFIX = r"(?:(?:CLOSED_|ERROR_)?ENUM|OPTIONS)"
_APPLE_KEYWORDS = tuple(re.compile(rf"{prefix}{_APPLE_SUFFIX}\b") for prefix in ("NS_", "CF_"))
_ATTRIBUTE = r"\[\[.*?\]\]|\w++\s*+\((?:[^()]|\([^()]*+\))*+\)"
_ENUM_HEAD = re.compile(
    rf"enum\s*+(?P<scoped>(?:class|struct)\b)?(?:{_ATTRIBUTE}|\s|(?P<tag>\w++(?:::\w++)*+))*+"
    r"(?::(?P<type>[\w\s:<>]*+))?\{"
)
_APPLE_HEAD = re.compile(
    rf"\w\w_{_APPLE_SUFFIX}\s*+\((?P<type>[\w\s]*+)(?:,\s*+(?P<tag>\w++)\s*+)?\)(?P<scoped>)\s*+\{{"
)
_MAX_HEAD_LENGTH = 500
_CPP_EXTENSIONS = (".hpp", ".hh", ".hxx", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".mm")


class EnumHead(NamedTuple):
    offset: int
    brace_offset: int
    tag: str
    is_scoped: bool
    # As written; empty if the enum has no fixed type.
    type_name: str
    is_apple_macro: bool


def find_enum_heads(source: Source) -> Iterator[EnumHead]:
    for keyword in (_ENUM_KEYWORD, *_APPLE_KEYWORDS):
        is_apple_macro = keyword is not _ENUM_KEYWORD
        for match in source.find_keywords(keyword):
            pattern = _APPLE_HEAD if is_apple_macro else _ENUM_HEAD
            start = match.start()
            head = pattern.match(source.code, start, start + _MAX_HEAD_LENGTH)
            # `enum kind get_kind(void) {` defines a function.
            if not head or (not is_apple_macro and _is_function_head(head)):
                continue
            type_name = "NSInteger" if "ERROR" in match[0] else (head["type"] or "").strip()
            is_scoped = bool(head["scoped"])
            type_name = type_name or "int" * is_scoped
            tag = head["tag"] or ""
            yield EnumHead(start, head.end() - 1, tag, is_scoped, type_name, is_apple_macro)


def _is_function_head(head: re.Match[str]) -> bool:
    callees = re.findall(r"(\w+)\s*+\(", re.sub(r"\(\(.*\)\)|\[\[.*\]\]", "", head[0]))
    has_call_after_tag = head["tag"] and "(" in head.string[head.end("tag") : head.end()]
    return bool(has_call_after_tag) or not all(name.isupper() or name[0] == "_" for name in callees)


class EnumDefinition:
    def __init__(self, source: Source, constants: ConstantIndex, head: EnumHead) -> None:
        self._source, self._constants, self._head = source, constants, head
        self._context: Context = source.blocks.get_context(head.offset)
        self._type = constants.find_type(head.type_name)
        self._members: dict[str, DeclaredMember] = {}
        self._integers: dict[str, Integer | None] = {}
        self._is_complete = True

    def read_enum(self) -> ScannedEnum | None:
        source, head, context = self._source, self._head, self._context
        tokens = source.iter_tokens(head.brace_offset)
        try:
            body = next(tokens)
        except UnreadableCodeError:
            return None
        statement_head = source.blocks.get_head(head.offset)
        typedef = self._find_typedef(statement_head, body.end)
        self._read_members(body)
        if not self._members and self._is_complete:
            return None
        local_names = [name for name in dict.fromkeys((typedef, head.tag)) if name]
        names = [".".join((*context.scope, name.replace("::", "."))) for name in local_names]
        location = source.get_location(head.offset)
        members = list(self._members.values())
        values = [member.value for member in members if member.value is not None]
        self._publish_members(local_names, find_narrowest_type(values))
        typedef_match = re.search(r"\btypedef\s*+$", statement_head)
        start = head.offset - len(typedef_match[0] if typedef_match else "")
        comments = source.index_comments(start, body.end)
        documentable = find_documentable_locations([location, *(m.location for m in members)])
        declaration = DeclaredEnum(
            location,
            self._type or find_narrowest_type(values) or IntType(64),
            tuple(
                member._replace(doc=comments.get_doc(member.location.line))
                if member.location in documentable
                else member
                for member in members
            ),
            (source.path,),
            comments.get_leading_doc(source.get_location(start).line),
            bool(re.search("_OPTIONS|flag_enum", source.code[head.offset : head.brace_offset])),
            {"c": (self._build_binding(names, bool(typedef) or head.is_apple_macro),)},
            head.tag,
            self._is_complete,
        )
        name, *aliases = names or [""]
        return ScannedEnum(name, declaration, "enum", context.owner, tuple(aliases))

    def _find_typedef(self, statement_head: str, offset: int) -> str:
        if self._head.is_apple_macro or not re.search(r"\btypedef\s*+$", statement_head):
            return ""
        declarator = re.split("[;,]", self._source.code[offset : offset + _MAX_HEAD_LENGTH])[0]
        words = re.sub(_ATTRIBUTE, " ", declarator).split()
        # An attribute macro may precede or follow the name.
        words = [word for word in words if not word.isupper()] or words
        return words[0] if words and words[0].isidentifier() else ""

    def _read_members(self, body: Token) -> None:
        source, preprocessor = self._source, self._source.preprocessor
        has_include = preprocessor.has_include(body.offset, body.end)
        self._is_complete = not has_include
        try:
            tokens = source.expander.expand_tokens(body.children, body.offset, "all")
        except UnreadableCodeError:
            tokens, self._is_complete = body.children, False
        outer_branches = preprocessor.get_branches(body.offset)
        previous: int | None = -1
        previous_branches: Branches = outer_branches
        previous_offset = body.offset
        for part in split_tokens(tokens):
            # A row of a list macro is written outside the body.
            offset = max(previous_offset, part[0].offset) if part else previous_offset
            branches = preprocessor.get_branches(offset)
            if not preprocessor.is_visible(previous_branches, offset) or (
                has_include and preprocessor.has_include(previous_offset, offset)
            ):
                previous = None
            self._is_complete &= branches == outer_branches
            previous = self._read_member(part, offset, previous)
            previous_branches, previous_offset = branches, offset

    def _read_member(self, tokens: Tokens, offset: int, previous: int | None) -> int | None:
        """Add the enumerator `tokens`, and return its value."""
        # The invocation of an unknown macro may produce any number of members.
        while len(tokens) > 1 and tokens[1].text == "(":
            tokens, previous, self._is_complete = tokens[2:], None, False
        separator = find_token(tokens, "=")
        name = tokens[0].text if tokens else ""
        if not (name.isidentifier() and name.isascii()):
            self._is_complete = False
            return None
        attributes = format_code(tokens[1:separator])
        if not re.fullmatch(
            r"(?:\[\[.*\]\]|\w*(?:__|deprecated|avail|swift).*)?", attributes, re.I
        ):
            previous, self._is_complete = None, False
        initializer = strip_parentheses(tokens[separator + 1 :])
        if tokens[0].offset == offset and self._source.preprocessor.has_conditional(
            offset, tokens[-1].end
        ):
            integer, self._is_complete = None, False
        elif separator < len(tokens):
            integer = self._evaluate_initializer(initializer, offset)
        else:
            integer = None if previous is None else self._convert_value(Integer(previous + 1))
        if name in self._integers and self._integers[name] != integer:
            integer = None
        is_unconditional = (
            self._source.preprocessor.get_condition(offset, self._head.offset) is None
        )
        self._integers[name] = integer
        operand = format_code(initializer).removeprefix(f"{self._head.tag}::")
        self._members[name] = DeclaredMember(
            name,
            None if integer is None else integer.value,
            self._source.get_location(tokens[0].offset),
            deprecated="deprecated" in attributes.lower(),
            alias_of=operand if operand in self._members and is_unconditional else "",
        )
        return self._members[name].value

    def _evaluate_initializer(self, tokens: Tokens, offset: int) -> Integer | None:
        def resolve_name(name: str) -> Integer | None:
            member_name = name.removeprefix(f"{self._head.tag}::")
            if member_name in self._integers:
                return self._integers[member_name]
            return self._constants.find_value(name, offset)

        integer = evaluate_tokens(tokens, resolve_name)
        if integer and integer.value < 0 and self._head.type_name and not self._type:
            # The unknown underlying type may be unsigned.
            is_literal = not any(token.text.isidentifier() for token in tokens)
            return integer if is_literal and not self._head.is_apple_macro else None
        return integer and self._convert_value(integer)

    def _convert_value(self, integer: Integer) -> Integer | None:
        """Give `integer` the type that its enumerator has before the closing brace."""
        if self._type:
            is_valid = integer.type or self._type.can_represent(integer.value)
            return (
                Integer(wrap_integer(integer.value, self._type), self._type) if is_valid else None
            )
        if self._source.path.suffix in (".c", ".m") and INT.can_represent(integer.value):
            return Integer(integer.value, INT)
        if integer.type:
            return integer
        previous = next(reversed(self._integers.values()), None)
        int_type = previous.type if previous else INT
        if not (int_type and int_type.can_represent(integer.value)):
            int_type = find_narrowest_type([integer.value])
        return int_type and Integer(integer.value, int_type)

    def _publish_members(self, enum_names: list[str], promoted_type: IntType | None) -> None:
        prefixes = [f"{name}::" for name in enum_names] + [""] * (not self._head.is_scoped)
        int_type = self._type or promoted_type
        for name, integer in self._integers.items():
            value = integer and Integer(integer.value, int_type)
            for prefix in prefixes:
                self._constants.add_value(prefix + name, self._head.offset, value)

    def _build_binding(self, names: list[str], has_typedef: bool) -> EnumBinding:
        scope, is_scoped, path = self._context.scope, self._head.is_scoped, self._source.path
        type_name = names[0].replace(".", "::") if names else ""
        # C requires `enum` before a tag, and C++ accepts it.
        if type_name and not (scope or is_scoped or has_typedef or path.suffix in _CPP_EXTENSIONS):
            type_name = f"enum {type_name}"
        prefix = "".join(f"{part}::" for part in ([type_name] if is_scoped else scope))
        members = {name: prefix + name for name in self._members}
        return EnumBinding("scoped" if is_scoped else "plain", type_name, members, path.name)
