"""Reads the source files that `import` and `mirrors` name, and converts their declarations."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from generator.diagnostics import DiagnosticList, Note, OpmapError, format_list, format_path
from generator.frontends import read_enums
from generator.frontends.query import EnumQuery
from generator.ir import DeclaredEnum, DeclaredMember, Member
from generator.naming import NamePattern, NameSuggester
from generator.schema import Definition
from generator.schema.document import YamlNode
from generator.schema.models import EnumSpec
from generator.schema.resolution.aliases import ListedAliases, group_aliases
from generator.schema.source_models import ImportSpec


class SourceKey(NamedTuple):
    definition_name: str
    # The index in `mirrors`; None for `import`.
    mirror_index: int | None = None


class EnumSource(NamedTuple):
    query: EnumQuery
    declaration: DeclaredEnum


def read_enum_sources(
    definitions: Mapping[str, Definition[EnumSpec]], diagnostics: DiagnosticList
) -> dict[SourceKey, EnumSource]:
    """Read all imports and mirrors in one batch. Those that fail are reported and omitted."""
    queries: dict[SourceKey, EnumQuery] = {}
    for name, definition in definitions.items():
        spec, node = definition.spec, definition.node
        if spec is None:
            continue
        if spec.import_:
            queries[SourceKey(name)] = _build_enum_query(spec.import_, node / "import", spec.flags)
        for index, mirror in enumerate(spec.mirrors):
            query = _build_enum_query(mirror, node / "mirrors" / index, False)
            queries[SourceKey(name, index)] = replace(query, is_mirror=True)
    sources = {}
    results = read_enums(list(queries.values()))
    for (key, query), result in zip(queries.items(), results, strict=True):
        if isinstance(result, OpmapError):
            diagnostics.extend(result.diagnostics)
        else:
            sources[key] = EnumSource(query, result)
            _check_selectors(sources[key], diagnostics)
    return sources


def import_members(
    source: EnumSource, listed: ListedAliases, diagnostics: DiagnosticList
) -> tuple[list[Member], list[Member]]:
    """Return the included members, without the aliases in `listed`, and the excluded members."""
    query, declaration = source
    members = []
    for canonical, aliases, duplicates in group_aliases(query, declaration, listed):
        member = _import_member(query, canonical)
        if aliases:
            listed_names = set(listed.get(member.name, ()))
            names = (query.get_member_name(alias.declared_name) for alias in aliases)
            member = member._replace(aliases=tuple(n for n in names if n not in listed_names))
        members.append(member)
        for duplicate in duplicates:
            name = query.get_member_name(duplicate.declared_name)
            diagnostics.add_error(
                duplicate.location,
                "duplicate",
                f"`{duplicate.declared_name}` has the same id as `{member.declared_name}`: "
                f"{member.value}",
                "give it a unique id; if it is an alias, add "
                f"`members: {{{member.name}: {{aliases: [{name}]}}}}` to the enum in the schema",
                Note(member.location, f"`{member.declared_name}` is defined here"),
            )
    excluded = [
        _import_member(query, declared)
        for declared in declaration.members
        if query.exclude and query.is_excluded(declared.declared_name)
    ]
    return members, excluded


def select_members(source: EnumSource) -> dict[str, DeclaredMember]:
    """Return the declarations that are not excluded, by member name."""
    query, declaration = source
    return {
        query.get_member_name(declared.declared_name): declared
        for declared in declaration.members
        if not query.is_excluded(declared.declared_name)
    }


def format_defines(defines: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{name}={value}" if value else name for name, value in defines.items())


def _import_member(query: EnumQuery, declared: DeclaredMember) -> Member:
    name = query.get_member_name(declared.declared_name)
    return Member(
        name,
        declared.value,
        name if declared.text is None else declared.text,
        declared.location,
        declared.doc,
        deprecated="" if declared.deprecated else None,
        declared_name=declared.declared_name,
    )


def _build_enum_query(spec: ImportSpec, node: YamlNode, flags: bool | None) -> EnumQuery:
    macros, member, text = (
        NamePattern.parse(pattern) if pattern else None
        for pattern in (spec.macros, spec.member, spec.text)
    )
    return EnumQuery(
        file=node.resolve_path(spec.file),
        location=node.key_location,
        name=spec.name,
        macros=macros,
        xmacro=spec.xmacro,
        member=member,
        text=text,
        exclude=frozenset(spec.exclude),
        include_dirs=tuple(map(node.resolve_path, spec.include_dirs)),
        defines=format_defines(spec.defines),
        target=spec.target,
        language=spec.language,
        uses_compiler=spec.compile,
        flags=flags,
    )


def _check_selectors(source: EnumSource, diagnostics: DiagnosticList) -> None:
    """Report a `member` pattern or an `exclude` name that matches no declaration."""
    query, declaration = source
    declared_names = [member.declared_name for member in declaration.members]
    if query.member and not any(map(query.member.extract_name, declared_names)):
        message = f"no member matches `{query.member.format_name('*')}`"
        hint = f"the declared names are {format_list(declared_names)}"
        diagnostics.add_error(query.location, "import", message, hint)
    if query.exclude:
        valid_names = {*declared_names, *map(query.get_member_name, declared_names)}
        suggester = NameSuggester(sorted(valid_names))
        for name in sorted(query.exclude - valid_names):
            message = (
                f"`exclude` lists `{name}`, which `{format_path(query.file)}` does not declare"
            )
            hint = suggester.format_hint(name, "remove it")
            diagnostics.add_error(query.location, "unknown-name", message, hint)
