"""Defines enums, and refers to those that another output or hand-written code declares."""

import os
from collections.abc import Mapping
from pathlib import PurePath, PurePosixPath
from typing import NamedTuple

from generator.backends.comments import describe_retired_ids
from generator.backends.planner.target import CodeTarget, Details, EnumOrigin
from generator.backends.planner.text import convert_case
from generator.backends.planner.types import CodeType
from generator.diagnostics import Location
from generator.ir import Enum, EnumBinding, EnumStyle, Output
from generator.naming import NamePattern


class MemberView(NamedTuple):
    name: str
    # The id as a literal of `EnumView.id_type`. For an alias, the name of its member.
    value: str
    # Comments and attributes.
    doc: list[str]


class EnumView(NamedTuple):
    enum: Enum
    name: str
    id_type: CodeType
    doc: list[str]
    members: list[MemberView]
    aliases: list[MemberView]
    retired: list[str]
    details: Details = frozendict()


class EnumResolver:
    def __init__(self, target: CodeTarget) -> None:
        self._target, self._language = target, target.output.language
        self._types: dict[Enum, CodeType | None] = {}

    def has_binding(self, enum: Enum) -> bool:
        is_declared = self._language in enum.styles or self._language in enum.bindings
        return is_declared or self._find_defining_output(enum) is not None

    def get_type(self, enum: Enum, location: Location) -> CodeType | None:
        """Return None if the members are plain integers, whose ids serve in their place."""
        if enum not in self._types:
            self._types[enum] = self._resolve_type(enum, location)
        return self._types[enum]

    def plan_definition(self, enum: Enum) -> EnumView:
        target, name = self._target, self._get_type_name(enum)
        identifiers = self._get_identifiers(enum, name)
        scope = target.create_scope() if target.has_scoped_members else target.scope
        id_type = target.get_id_type(enum)
        members, aliases = list[MemberView](), list[MemberView]()
        for member in enum.members:
            identifier, *alias_identifiers = (
                scope.declare(identifiers[key], f"`{enum}.{key}`", member.location)
                for key in (member.name, *member.aliases)
            )
            value = id_type.format_literal(member)
            if enum.flags and (member.value or 0) > 9 and not value.startswith("-"):
                value = value.replace(str(member.value), f"0x{member.value:X}")
            members.append(MemberView(identifier, value, target.format_member_doc(member)))
            alias_doc = target.format_member_doc(member._replace(doc=""))
            aliases += (MemberView(alias, identifier, alias_doc) for alias in alias_identifiers)
        retired = target.format_comment(describe_retired_ids(enum))
        return EnumView(enum, name, id_type, target.format_doc(enum.doc), members, aliases, retired)

    def declare_types(self) -> None:
        for enum in self._target.output.define:
            self._target.scope.declare(self._get_type_name(enum), f"enum `{enum}`", enum.location)

    def _resolve_type(self, enum: Enum, location: Location) -> CodeType | None:
        target, style = self._target, self._get_style(enum)
        if output := self._find_defining_output(enum):
            name = self._get_type_name(enum)
            origin = EnumOrigin(PurePosixPath(output.path), output.namespace, output)
            qualifier = (
                ""
                if output is self._target.output
                else self._import_declaration(enum, name, origin)
            )
            members = self._format_members(qualifier, name, self._get_identifiers(enum, name))
            return target.make_enum_type(enum, qualifier + name, members, is_generated=True)
        binding = next(iter(enum.bindings.get(self._language, ())), None)
        if binding and not (style.name or style.member or style.case):
            return self._resolve_import(enum, binding)
        qualified_name = style.name or target.escape_type_name(enum.name)
        name = qualified_name.rpartition(target.separator)[2]
        qualifier = qualified_name.removesuffix(name) or self._import_declaration(
            enum, name, None, location
        )
        identifiers = self._get_identifiers(enum, name)
        if binding and not (style.member or style.case):
            identifiers = {key.name: key.declared_name or key.name for key in enum.members}
        identifiers = {member.name: identifiers[member.name] for member in enum.members}
        return target.make_enum_type(
            enum, qualifier + name, self._format_members(qualifier, name, identifiers)
        )

    def _resolve_import(self, enum: Enum, binding: EnumBinding) -> CodeType | None:
        target = self._target
        if not (binding.is_accessible and target.can_refer_to(enum, binding)):
            return None
        path, directory = enum.members[0].location.file, target.model.output_directory
        origin = None
        if directory is not None:
            relative_path = PurePosixPath(PurePath(os.path.relpath(path, directory)).as_posix())
            origin = EnumOrigin(relative_path, tuple(filter(None, binding.module.split("."))))
        qualifier = self._import_declaration(
            enum, binding.type.partition(target.separator)[0], origin
        )
        declared_names = {
            name: (member.declared_name or member.name).replace(member.name, name, 1)
            for name, member in enum.by_name.items()
        }
        # An alias need not exist in the file.
        members = {
            name: qualifier + binding.members[declared_name]
            for name, declared_name in declared_names.items()
            if declared_name in binding.members
        }
        return target.make_enum_type(enum, qualifier + binding.type, members)

    def _import_declaration(
        self, enum: Enum, name: str, origin: EnumOrigin | None, location: Location | None = None
    ) -> str:
        """Make the top-level declaration `name` visible, and return the prefix that it needs."""
        target = self._target
        if name in target.imported_names:
            return ""
        is_same_file = origin is not None and str(origin.path) == target.output.path
        if origin and origin.output:
            is_same_file &= origin.output.enclosing_classes == target.output.enclosing_classes
        qualifier = "" if is_same_file else target.import_enum(name, origin)
        if qualifier is None:
            hint = f"add `imports: [{target.import_example.format(name)}]`"
            raise target.make_undefined_error(enum, location or target.output.location, hint)
        if not qualifier and name not in target.scope:
            target.scope.declare(name, f"enum `{enum}`", enum.location)
        return qualifier

    def _find_defining_output(self, enum: Enum) -> Output | None:
        """Prefer this output, then its file, then its directory."""
        own = self._target.output
        if enum in own.define:
            return own
        directory = PurePosixPath(own.path).parent
        return min(
            (other for other in self._target.peers if enum in other.define),
            key=lambda other: (
                other.path != own.path,
                PurePosixPath(other.path).parent != directory,
            ),
            default=None,
        )

    def _get_style(self, enum: Enum) -> EnumStyle:
        return enum.styles.get(self._language, EnumStyle())

    def _get_type_name(self, enum: Enum) -> str:
        name = self._get_style(enum).name or enum.name
        return self._target.escape_type_name(name.replace("::", ".").rpartition(".")[2])

    def _get_identifiers(self, enum: Enum, type_name: str) -> dict[str, str]:
        target, style = self._target, self._get_style(enum)
        case = style.case or target.get_member_case(enum)
        pattern = style.member or NamePattern("" if target.has_scoped_members else type_name)
        return {
            name: target.escape_member_name(
                (name == member.name and member.names.get(self._language))
                or pattern.format_name(convert_case(name, case))
            )
            for name, member in enum.by_name.items()
        }

    def _format_members(
        self, qualifier: str, type_name: str, identifiers: Mapping[str, str]
    ) -> dict[str, str]:
        if self._target.has_scoped_members:
            qualifier += type_name + self._target.separator
        return {name: qualifier + identifier for name, identifier in identifiers.items()}
