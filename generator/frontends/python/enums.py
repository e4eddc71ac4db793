"""Reads enum classes, classes of integers and groups of module constants."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple

from generator.diagnostics import Location, make_error
from generator.files import read_bytes
from generator.frontends.comments import find_documentable_locations
from generator.frontends.constants import (
    Constant,
    attach_texts,
    infer_int_type,
    make_no_match_error,
    select_members,
)
from generator.frontends.python.module import Module
from generator.frontends.python.objects import Scope, to_primitive
from generator.frontends.query import EnumQuery
from generator.frontends.reader import EnumReader, NamedEnum
from generator.frontends.scan import EnumKind, ScannedEnum
from generator.frontends.validation import MAX_DEPTH, make_depth_error
from generator.ir import DeclaredEnum, DeclaredMember, EnumBinding, IntType, find_narrowest_type

_MIN_GROUP_SIZE = 2


class _Class(NamedTuple):
    # Dot-qualified.
    name: str
    scope: Scope
    node: ast.ClassDef


class PythonEnumReader(EnumReader):
    selector_keys = "`name` or `macros`"

    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        super().__init__(queries)
        self._file = self.options.file
        self._module = Module(self._file, read_bytes(self._file, self.options.location), "import")
        self._classes = {
            item.name: item for item in _iter_classes(self._module, self._module.scope)
        }

    @cached_property
    def named_enums(self) -> list[NamedEnum]:
        query = EnumQuery(self._file, self.options.location)
        return [
            NamedEnum(
                (name,), self._module.get_location(node), partial(self._read_class, name, query)
            )
            for name, _, node in self._classes.values()
        ]

    def read_enum(self, query: EnumQuery) -> DeclaredEnum:
        if query.name or not query.macros:
            return self._read_class(self.find_enum(query).names[0], query)
        scope = self._module.scope
        enum = _build_enum(self._module, scope, self._select_names(query, scope))
        names = {member.declared_name: member.declared_name for member in enum.members}
        return self._bind_enum(enum, query, EnumBinding("constants", "", names, self._file.stem))

    def _read_class(self, name: str, query: EnumQuery) -> DeclaredEnum:
        _, scope, node = self._classes[name]
        # The names in an enum's body are known even if hooks compute their values.
        if scope.is_dynamic and not (query.is_mirror and scope.is_enum):
            message = f"the members of `{name}` depend on its base classes or on run-time code"
            location = self._module.get_location(node)
            raise make_error(location, "import", message, "list the members in the schema")
        enum = _build_enum(self._module, scope, self._select_names(query, scope), node)
        names = {member.declared_name: f"{name}.{member.declared_name}" for member in enum.members}
        binding = EnumBinding("enum" if scope.is_enum else "class", name, names, self._file.stem)
        return self._bind_enum(enum, query, binding, scope)

    def _bind_enum(
        self, enum: DeclaredEnum, query: EnumQuery, binding: EnumBinding, *scopes: Scope
    ) -> DeclaredEnum:
        members = tuple(member._replace(text=None) for member in enum.members)
        int_type = infer_int_type(members, query)
        enum = replace(enum, type=int_type, members=members, bindings={"python": (binding,)})
        constants = self._collect_constants(self._module.scope, *scopes) if query.text else {}
        return attach_texts(enum, query, constants)

    def _collect_constants(self, *scopes: Scope) -> dict[str, Constant]:
        get_location = self._module.get_location
        return {
            name: Constant(to_primitive(scope.values[name]), get_location(scope.nodes[name]))
            for scope in scopes
            for name in scope.members
        }

    def _select_names(self, query: EnumQuery, scope: Scope) -> list[str]:
        if query.is_mirror and not (query.macros or query.text) and scope.members:
            return list(scope.members)
        constants = self._collect_constants(scope)
        members = select_members(query, constants)
        if not members:
            raise make_no_match_error(query, list(constants), "constant")
        return [member.declared_name for member in members]


def scan_enums(module: Module) -> Iterator[ScannedEnum]:
    for name, scope, node in _iter_classes(module, module.scope):
        is_group = len(scope.members) >= _MIN_GROUP_SIZE and all(
            isinstance(to_primitive(scope.values[member]), int) for member in scope.members
        )
        # The attributes of a dataclass are default values, not constants.
        is_plain = not (scope.is_dynamic or scope.has_value_hook)
        if (scope.is_enum and scope.members) or (is_group and is_plain):
            enum = _build_enum(module, scope, scope.members, node)
            kind: EnumKind = "enum" if scope.is_enum else "constants"
            yield ScannedEnum(name, enum, kind, "class" if "." in name else "file")
    scope = module.scope
    integers = (name for name in scope.members if isinstance(scope.values[name], int))
    for prefix, group in groupby(integers, _get_first_word):
        if len(names := list(group)) >= _MIN_GROUP_SIZE:
            yield ScannedEnum(f"{prefix}_*", _build_enum(module, scope, names), "constants")


def _get_first_word(name: str) -> str:
    return name[0] + name[1:].partition("_")[0]


def _iter_classes(module: Module, scope: Scope, path: tuple[str, ...] = ()) -> Iterator[_Class]:
    for name, value in scope.values.items():
        if isinstance(value, Scope) and isinstance(node := scope.nodes[name], ast.ClassDef):
            if len(path) >= MAX_DEPTH:
                raise make_depth_error(module.get_location(node), "classes")
            yield _Class(".".join([*path, name]), value, node)
            yield from _iter_classes(module, value, (*path, name))


def _build_enum(
    module: Module, scope: Scope, names: Iterable[str], node: ast.ClassDef | None = None
) -> DeclaredEnum:
    locations = {name: module.get_location(scope.nodes[name]) for name in names}
    headers = [module.get_location(node)] if node else []
    documentable = find_documentable_locations([*headers, *locations.values()])

    def build_member(name: str, location: Location) -> DeclaredMember:
        value = None if scope.is_dynamic else to_primitive(scope.values[name])
        doc = scope.docstrings.get(name) or module.comments.get_doc(location.line)
        return DeclaredMember(
            name,
            value if isinstance(value, int) else None,
            location,
            doc if location in documentable else "",
            text=value if isinstance(value, str) else None,
            alias_of=scope.aliases.get(name, ""),
        )

    members = tuple(build_member(*item) for item in locations.items())
    values = [member.value for member in members if member.value is not None]
    return DeclaredEnum(
        headers[0] if headers else members[0].location,
        find_narrowest_type(values) or IntType(64),
        members,
        (module.path,),
        doc=(ast.get_docstring(node) or "") if node else "",
        flags=bool(scope.boundary),
    )
