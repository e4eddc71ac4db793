"""Builds scanned enums from the enums and constant groups that a language reports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from inspect import cleandoc

from tree_sitter import Node

from generator.frontends.comments import find_documentable_locations
from generator.frontends.generic.constants import ConstantTable
from generator.frontends.generic.model import Declaration, EnumSyntax, Scope
from generator.frontends.generic.source import SourceFile, split_qualified_name
from generator.frontends.scan import ScannedEnum
from generator.frontends.syntax_trees import get_field, get_text
from generator.ir import DeclaredEnum, DeclaredMember, EnumBinding, IntType, find_narrowest_type

_DOC_MARKUP = re.compile(r"</?(?:summary|remarks|para)>")
_INT64, _UINT64 = IntType(64), IntType(64, signed=False)


def number_members(
    source: SourceFile,
    nodes: Iterable[tuple[Node, bool]],
    scope: Scope,
    type_name: str = "",
    lookup_scope: Scope | None = None,
) -> list[Declaration]:
    """Declare members that count on from the previous one unless they have a value.

    Each node is paired with whether the build decides if the member exists. The implicit value
    of the member after such a node is unknown.
    """
    members: list[Declaration] = []
    is_known = True
    for node, is_conditional in nodes:
        name_node = get_field(node, "name") or node
        name = source.decode_string(name_node) or get_text(name_node)
        base = members[-1] if members else None
        member = Declaration(
            "".join(split_qualified_name(name)) if name.startswith(("@", "r#")) else name,
            name_node,
            node,
            scope,
            get_field(node, "value"),
            type_name,
            offset=int(bool(base)) if is_known else None,
            base=base,
            lookup_scope=lookup_scope,
        )
        members.append(member)
        is_known = not is_conditional
    return members


def iter_enums(constants: ConstantTable) -> Iterator[ScannedEnum]:
    source = constants.source
    names_by_style: defaultdict[str, set[Scope]] = defaultdict(set)
    for enum in source.enums:
        names_by_style[enum.style].add(enum.name)
    declared_names = names_by_style["enum"] | names_by_style["object"]
    type_names = declared_names | names_by_style["typed"]
    for enum in source.enums:
        if enum.style == "constants":
            name = () if enum.name in type_names else enum.name
            yield from _iter_constant_groups(constants, replace(enum, name=name))
        elif enum.style == "typed":
            # A constant whose type is an enum is not a member of it.
            if enum.name not in declared_names and _is_scalar_group(constants, enum):
                node = source.type_nodes.get(enum.name, enum.node)
                yield _build_enum(constants, replace(enum, node=node))
        elif enum.members:
            yield _build_enum(constants, enum)


def _iter_constant_groups(constants: ConstantTable, group: EnumSyntax) -> Iterator[ScannedEnum]:
    """Separate the string constants, which only the `text` pattern of an import selects."""
    strings = {member: constants.get_string(member) for member in group.members}
    if integers := [member for member, text in strings.items() if text is None]:
        yield _build_enum(constants, replace(group, members=integers))
    if texts := [member for member, text in strings.items() if text is not None]:
        yield _build_enum(constants, replace(group, name=(), members=texts))


def _is_scalar_group(constants: ConstantTable, group: EnumSyntax) -> bool:
    """Whether constants of a named type are integers or strings, not instances of a struct."""
    source = constants.source
    return bool(constants.names.find_integer_type(group.type_name, group.members[0].scope)) or any(
        constants.evaluate_declaration(member) is not None
        or constants.get_string(member) is not None
        or (member.value and source.split_name(member.value))
        for member in group.members
    )


def _build_enum(constants: ConstantTable, enum: EnumSyntax) -> ScannedEnum:
    source = constants.source
    members = _build_members(constants, enum.members)
    values = [member.value for member in members if member.value is not None]
    int_type = constants.names.find_integer_type(enum.type_name, enum.members[0].scope)
    if not int_type or int_type.bits > 64:
        int_type = find_narrowest_type(values) or _INT64
    owner = source.get_context(enum.node).owner
    declaration = DeclaredEnum(
        source.get_location(get_field(enum.node, "name") or enum.node),
        int_type,
        tuple(
            member
            if member.value is None or int_type.can_represent(member.value)
            else member._replace(value=None)
            for member in members
        ),
        (source.path,),
        _clean_doc(source.get_doc(enum.node)),
        enum.flags,
        {source.syntax.language: (_build_binding(source, enum, owner != "function"),)},
        is_complete=not _has_syntax_error(enum),
    )
    return ScannedEnum(".".join(enum.name), declaration, enum.kind, owner)


def _has_syntax_error(enum: EnumSyntax) -> bool:
    """An error in a method, or among the other declarations of a group's scope, hides no member."""
    if enum.style in ("constants", "typed"):
        return any(member.is_damaged or member.node.has_error for member in enum.members)
    body = get_field(enum.node, "body") or enum.node
    return any(child.has_error for child in body.children if child.type != "enum_body_declarations")


def _build_members(
    constants: ConstantTable, declarations: Sequence[Declaration]
) -> list[DeclaredMember]:
    source = constants.source
    locations = [source.get_location(declaration.name_node) for declaration in declarations]
    documentable = find_documentable_locations(locations)
    siblings = set(declarations)
    members: dict[str, DeclaredMember] = {}
    for declaration, location in zip(declarations, locations, strict=True):
        node = declaration.node
        doc = source.get_doc(node, is_member=True) if location in documentable else ""
        marks = f"{source.format_attributes(node)}\n{doc}"
        if location in documentable:
            marks += f"\n{source.get_doc(node)}"
        value = constants.evaluate_declaration(declaration)
        if value is not None and not _INT64.min_value <= value <= _UINT64.max_value:
            value = None
        # The branches of a build condition may each declare the member.
        if first := members.get(declaration.name):
            members[declaration.name] = (
                first if first.value == value else first._replace(value=None)
            )
            continue
        target = _find_alias_target(constants, declaration)
        members[declaration.name] = DeclaredMember(
            declaration.name,
            value,
            location,
            _clean_doc(doc),
            deprecated=bool(re.search(source.syntax.deprecation_pattern, marks)),
            text=constants.get_string(declaration),
            alias_of=target.name if target and target in siblings else "",
        )
    return list(members.values())


def _find_alias_target(constants: ConstantTable, declaration: Declaration) -> Declaration | None:
    if declaration.value is None:
        return None
    value = constants.source.skip_wrappers(declaration.value)
    target = constants.names.find_reference(value, declaration)
    return None if target is declaration else target


def _build_binding(source: SourceFile, enum: EnumSyntax, is_accessible: bool) -> EnumBinding:
    separator = source.syntax.scope_separator

    def format_member(member: Declaration) -> str:
        if member.name.replace("$", "_").isidentifier():
            return separator.join((*member.scope, get_text(member.name_node).strip("'\"")))
        return f"{separator.join(member.scope)}[{get_text(member.name_node)}]"

    return EnumBinding(
        enum.style,
        "" if enum.style == "constants" else separator.join(enum.name),
        {member.name: format_member(member) for member in enum.members},
        source.module,
        is_accessible=is_accessible,
    )


def _clean_doc(doc: str) -> str:
    return cleandoc(_DOC_MARKUP.sub("", doc)).strip() if "<" in doc else doc
