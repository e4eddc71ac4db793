"""Builds each enum from its listed or imported members."""

from collections.abc import Mapping
from itertools import count

from generator import rules
from generator.diagnostics import DiagnosticList, Note
from generator.ir import BuildCondition, Enum, EnumStyle, IntType, Member
from generator.naming import NamePattern, NameSuggester
from generator.schema import Definition
from generator.schema.document import YamlNode
from generator.schema.models import CStyleSpec, EnumSpec, MemberSpec, PythonStyleSpec, StyleSpec
from generator.schema.resolution.imports import (
    EnumSource,
    SourceKey,
    import_members,
)
from generator.schema.resolution.scope import Scope

_StyleSpec = CStyleSpec | PythonStyleSpec | StyleSpec
SCALARS = ("string", "int", "bool")
# The values of `deprecated` that are booleans, not messages.
_DEPRECATION_BOOLEANS = frozendict(
    dict.fromkeys(("true", "yes", "on", "t", "y", "1"), "")
    | dict.fromkeys(("false", "no", "off", "f", "n", "0", "null", "~"))
)


def resolve_enums(
    definitions: Mapping[str, Definition[EnumSpec]],
    sources: Mapping[SourceKey, EnumSource],
    diagnostics: DiagnosticList,
) -> Scope[Enum]:
    """Build every enum, and check it."""
    scope: Scope[Enum] = Scope("enum", definitions, diagnostics)
    for name, definition in definitions.items():
        spec = definition.spec
        source = sources.get(SourceKey(name))
        if spec is None or (spec.import_ and source is None):
            continue
        enum = _build_enum(name, spec, definition.node, source, diagnostics)
        if enum is None:
            continue
        diagnostics.extend(rules.check_enum(enum))
        if not rules.has_missing_ids(enum):
            scope.resolved[name] = enum
    return scope


def _build_enum(
    name: str,
    spec: EnumSpec,
    node: YamlNode,
    source: EnumSource | None,
    diagnostics: DiagnosticList,
) -> Enum | None:
    members_node = node / "members"
    excluded: list[Member] = []
    if source:
        listed = {key: item.aliases for key, item in spec.members.items()}
        members, excluded = import_members(source, listed, diagnostics)
        members = _extend_imported_members(name, members, spec, members_node, diagnostics)
        _check_imported_texts(name, members, spec, source, diagnostics)
    else:
        members = [
            _apply_attributes(Member(key, item.value, key, (members_node / key).key_location), item)
            for key, item in spec.members.items()
        ]
    if spec.ids:
        members = _assign_ids(name, members, spec, node, diagnostics)
    if name in SCALARS:
        message = f"`{name}` is a built-in type"
        diagnostics.add_error(node.key_location, "clash", message, "rename the enum")
    if not members:
        message = f"enum `{name}` has no members"
        diagnostics.add_error(node.key_location, "shape", message, "add `members` or `import`")
        return None
    declaration = source.declaration if source else None
    default_type = declaration.type if declaration else IntType()
    styles = {key: value for key, value in spec if isinstance(value, _StyleSpec)}
    return Enum(
        name=name,
        location=node.key_location,
        type=IntType.parse(spec.type) if spec.type else default_type,
        members=tuple(members),
        doc=spec.doc or (declaration.doc if declaration else ""),
        flags=bool(declaration and declaration.flags) if spec.flags is None else spec.flags,
        stable=spec.stable,
        partial=spec.partial,
        has_auto_ids=bool(spec.ids) and members[-1].value == len(members) - 1,
        retired=tuple(
            Member(
                key, item.value, item.text, (node / "retired" / key).key_location, is_retired=True
            )
            for key, item in spec.retired.items()
        ),
        excluded=tuple(excluded),
        styles={language: _build_style(style) for language, style in styles.items()},
        bindings=declaration.bindings if declaration else {},
    )


def _assign_ids(
    enum_name: str,
    members: list[Member],
    spec: EnumSpec,
    node: YamlNode,
    diagnostics: DiagnosticList,
) -> list[Member]:
    """Number `members` by position. Retired ids are skipped, so that retiring shifts nothing."""
    if spec.import_ or spec.flags:
        message = f"`ids: auto` is not supported with `{'import' if spec.import_ else 'flags'}`"
        diagnostics.add_error((node / "ids").key_location, "conflict", message, "remove `ids`")
        return members
    retired_ids = {item.value for item in spec.retired.values()}
    unused_ids = (value for value in count() if value not in retired_ids)
    numbered = []
    for member, value in zip(members, unused_ids, strict=False):
        if member.value not in (None, value):
            message = f"`{enum_name}.{member.name}` has id {value} by position, not {member.value}"
            diagnostics.add_error(member.location, "conflict", message, "remove the id")
        numbered.append(member._replace(value=value))
    return numbered


def _apply_attributes(member: Member, spec: MemberSpec) -> Member:
    if spec.model_fields_set <= {"value"}:
        return member
    deprecated = member.deprecated
    if spec.deprecated is not None:
        deprecated = _DEPRECATION_BOOLEANS.get(spec.deprecated.lower(), spec.deprecated)
    return member._replace(
        text=member.text if spec.text is None else spec.text,
        doc=spec.doc or member.doc,
        aliases=(*member.aliases, *spec.aliases),
        deprecated=deprecated,
        why=spec.why or "",
        condition=BuildCondition.parse(spec.if_) if spec.if_ else None,
        names=frozendict(spec.names.model_dump(exclude_none=True) if spec.names else {}),
    )


def _extend_imported_members(
    enum_name: str,
    members: list[Member],
    spec: EnumSpec,
    members_node: YamlNode,
    diagnostics: DiagnosticList,
) -> list[Member]:
    """Return `members` with the attributes that the schema's `members` key adds."""
    members = members.copy()
    indexes = {member.name: index for index, member in enumerate(members)}
    suggester = NameSuggester(indexes)
    for name, member_spec in spec.members.items():
        location = (members_node / name).key_location
        if name not in indexes:
            message = f"enum `{enum_name}` has no member `{name}`"
            hint = suggester.format_hint(name, "with `import`, `members` only adds attributes")
            diagnostics.add_error(location, "unknown-name", message, hint)
            continue
        member = members[indexes[name]]
        if member_spec.value not in (None, member.value):
            message = f"`{enum_name}.{name}` is imported as {member.value}, not {member_spec.value}"
            note = Note(member.location, "imported from here")
            diagnostics.add_error(location, "conflict", message, "remove the id", note)
        members[indexes[name]] = _apply_attributes(member, member_spec)
    return members


def _check_imported_texts(
    enum_name: str,
    members: list[Member],
    spec: EnumSpec,
    source: EnumSource,
    diagnostics: DiagnosticList,
) -> None:
    """Report members that have neither a constant matching `text` nor a text in the schema."""
    query, declaration = source
    if query.text is None:
        return
    without_text = {member.declared_name for member in declaration.members if member.text is None}
    for member in members:
        member_spec = spec.members.get(member.name)
        if member.declared_name in without_text and (not member_spec or member_spec.text is None):
            constant = query.text.format_name(member.name)
            diagnostics.add_error(
                query.location,
                "import",
                f"`{enum_name}.{member.name}` has no text: `{constant}` is missing",
                f"add `members: {{{member.name}: {{text: ...}}}}`",
                Note(member.location, "its id is defined here"),
            )


def _build_style(spec: _StyleSpec) -> EnumStyle:
    options = spec.model_dump(exclude_none=True)
    for key in options.keys() & {"member", "text"}:
        options[key] = NamePattern.parse(options[key])
    return EnumStyle(**options)
