"""Reads enums and unions from a .fbs file and from the files that it includes."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from generator.diagnostics import Location, Note, OpmapError, make_error
from generator.frontends.flatbuffers.bindings import build_bindings
from generator.frontends.flatbuffers.parser import EnumNode, FbsParser, IncludeNode, MemberNode
from generator.frontends.query import EnumQuery
from generator.frontends.reader import EnumReader, NamedEnum, read_source_text
from generator.frontends.validation import MAX_DEPTH, make_depth_error
from generator.ir import DeclaredEnum, DeclaredMember, IntType

INTEGER_TYPES = frozendict(
    {
        prefix + name: IntType(bits, signed=not prefix)
        for bits, keyword in {8: "byte", 16: "short", 32: "int", 64: "long"}.items()
        for name in (keyword, f"int{bits}")
        for prefix in ("", "u")
    }
)
_INTEGER_LITERAL = re.compile(r"[-+]?(?:(?P<hex>0[xX][0-9a-fA-F]{1,64})|[0-9]{1,64})")


class FbsReader(EnumReader):
    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        super().__init__(queries)
        self._parser = FbsParser()
        # Includes may form a cycle, and flatc reads each file once.
        self._files_by_real_path: dict[str, Path] = {}
        self._underlying_types: dict[str, IntType | None] = {}
        self._enums: dict[str, NamedEnum] = {}
        self._load_file(self.options.file, self.options.location, depth=0)

    @property
    def named_enums(self) -> list[NamedEnum]:
        return list(self._enums.values())

    def _load_file(self, file: Path, referenced_at: Location, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise make_depth_error(referenced_at, "includes")
        source = read_source_text(file, referenced_at)
        self._files_by_real_path[os.path.realpath(file)] = file
        for node in self._parser.parse_file(file, source):
            if isinstance(node, EnumNode):
                self._register_enum(node)
                continue
            included_file = self._resolve_include(node)
            if os.path.realpath(included_file) not in self._files_by_real_path:
                self._load_file(included_file, node.location, depth + 1)

    def _resolve_include(self, include: IncludeNode) -> Path:
        # flatc's search order.
        directories = (
            include.location.file.parent,
            *self.options.include_dirs,
            self.options.file.parent,
        )
        for directory in directories:
            if os.path.isfile(directory / include.path):
                return directory / include.path
        message = f"cannot find the included file {include.path!r}"
        raise make_error(include.location, "import", message, "add its directory to `include_dirs`")

    def _register_enum(self, node: EnumNode) -> None:
        name = node.qualified_name
        if first := self._enums.get(name):
            raise _make_duplicate_error(f"enum `{name}`", node.location, first.location)
        self._underlying_types[name] = self._resolve_underlying_type(node)
        self._enums[name] = NamedEnum((name,), node.location, partial(self._build_enum, node))

    def _resolve_underlying_type(self, node: EnumNode) -> IntType | None:
        if node.type_name is None:
            return INTEGER_TYPES["ubyte"] if node.is_union else None
        if node.type_name in INTEGER_TYPES:
            return INTEGER_TYPES[node.type_name]
        # The type may be an earlier enum, which is looked up from the innermost namespace out.
        parts = node.qualified_name.split(".")
        names = (".".join([*parts[:end], node.type_name]) for end in reversed(range(len(parts))))
        return next(filter(None, map(self._underlying_types.get, names)), None)

    def _build_enum(self, node: EnumNode) -> DeclaredEnum:
        name = node.qualified_name
        int_type = self._underlying_types[name]
        if int_type is None:
            message = f"enum `{name}` has no integer type"
            raise make_error(node.location, "import", message, "add one, as in `enum E : short`")
        is_flags = "bit_flags" in node.attributes
        members = tuple(evaluate_members(node, int_type, is_flags))
        bindings = build_bindings(name, members, is_flags, node.location.file.stem)
        files = tuple(self._files_by_real_path.values())
        return DeclaredEnum(node.location, int_type, members, files, node.doc, is_flags, bindings)


def evaluate_members(enum: EnumNode, int_type: IntType, is_flags: bool) -> Iterator[DeclaredMember]:
    nodes = enum.members
    if enum.is_union or not nodes:
        nodes = [MemberNode("NONE", "0", None, frozenset(), enum.location, ""), *nodes]
    locations: dict[str, Location] = {}
    # The value, or the bit position with `bit_flags`.
    number = -1
    for node in nodes:
        if not enum.is_union and (node.table_name or "." in node.name):
            message = "only a union member can refer to a table"
            raise make_error(node.location, "import", message, "write NAME or NAME = number")
        name = node.name.replace(".", "_")
        if name in locations:
            raise _make_duplicate_error(f"member `{name}`", node.location, locations[name])
        locations[name] = node.location
        literal = node.value_literal
        number = number + 1 if literal is None else _parse_integer(literal, node.location)
        value = 1 << number if is_flags and 0 <= number < int_type.bits else number
        if not int_type.can_represent(value) or (is_flags and value == number):
            quantity = "bit" if is_flags else "value"
            message = f"{quantity} {number} of `{name}` does not fit in {int_type}"
            hint = "correct the value or widen the type"
            raise make_error(node.location, "import", message, hint)
        yield DeclaredMember(name, value, node.location, node.doc, "deprecated" in node.attributes)


def _parse_integer(literal: str, location: Location) -> int:
    match = _INTEGER_LITERAL.fullmatch(literal)
    if match is None:
        message = f"`{literal[:40]}` is not a 64-bit integer"
        raise make_error(location, "import", message, "write it in decimal or hexadecimal")
    # There is no octal: 010 is ten.
    return int(literal, 16 if match["hex"] else 10)


def _make_duplicate_error(subject: str, location: Location, first: Location) -> OpmapError:
    note = Note(first, "first defined here")
    return make_error(location, "import", f"duplicate {subject}", "remove one definition", note)
