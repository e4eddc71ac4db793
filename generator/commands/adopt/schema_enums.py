"""The enums of the schema: those that an input file declares, and those known only from use."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from generator.commands.adopt.name_patterns import derive_type_name, find_common_pattern
from generator.commands.adopt.sources import IncludeGraph, is_c_family, is_header
from generator.commands.adopt.yaml_writer import BlockMapping, drop_empty_values
from generator.commands.repository.enums import RepositoryEnum
from generator.diagnostics import DiagnosticList, Location
from generator.frontends.query import EnumQuery
from generator.ir import DeclaredEnum, Enum, EnumStyle, IntType, Member
from generator.naming import NamePattern
from generator.rules import is_count_sentinel
from generator.schema.resolution.aliases import group_aliases
from generator.schema.resolution.imports import EnumSource, import_members

# How the schema gets the members. "syntax" needs no includes, and "compiler-c" sets `language`.
type Reading = Literal["syntax", "compiler", "compiler-c", "mirrored", "listed"]

# Stands in for an id that a scan could not evaluate; no enum has it.
_FIRST_UNKNOWN_ID = 2**64


@dataclass(eq=False)
class MirrorEntry:
    copy: RepositoryEnum
    options: dict[str, Any]
    review_notes: list[str]
    # The lines of the ids that `audit` reports as wrong, and that `check` should report too.
    wrong_id_lines: Collection[int]
    # False once a schema with it has failed.
    is_valid: bool = True


@dataclass(eq=False)
class SchemaEnum:
    name: str
    # How one language refers to it, where a generated function does.
    styles: dict[str, EnumStyle] = field(default_factory=dict, kw_only=True)

    def build_entry(self, includes: IncludeGraph) -> tuple[BlockMapping, str]:
        """Return its definition and a comment."""
        raise NotImplementedError


@dataclass(eq=False)
class UndeclaredEnum(SchemaEnum):
    """The symbols that preserved functions use, but that no input file declares."""

    location: Location
    identifiers: dict[str, None] = field(default_factory=dict)

    def add_identifiers(self, identifiers: Iterable[str]) -> None:
        self.identifiers |= dict.fromkeys(identifiers)
        for name in ("pattern", "enum"):
            self.__dict__.pop(name, None)

    @cached_property
    def pattern(self) -> NamePattern:
        return find_common_pattern(self.identifiers)

    @cached_property
    def enum(self) -> Enum:
        names = map(self.get_member_name, self.identifiers)
        members = tuple(Member(name, None, name, self.location) for name in names)
        return Enum(self.name, self.location, IntType(), members)

    def get_member_name(self, identifier: str) -> str:
        return self.pattern.extract_name(identifier) or identifier

    def build_entry(self, includes: IncludeGraph) -> tuple[BlockMapping, str]:
        entry = _build_listed_entry(self, self.enum, self.pattern)
        return entry, "Only the members that the tables use"


@dataclass(eq=False)
class ImportedEnum(SchemaEnum):
    source: RepositoryEnum
    # The identifiers that are keys or results of some table, and thus no sentinels.
    used_names: Collection[str]
    mirrors: list[MirrorEntry] = field(default_factory=list)
    # The remaining ways to read it, the current one first.
    readings: list[Reading] = field(init=False)

    def __post_init__(self) -> None:
        source, declaration = self.source, self.source.scanned.declaration
        if not declaration.is_complete or source.scanned.owner == "function":
            self.readings = ["listed"]
        elif all(member.value is not None for member in source.integer_members):
            self.readings = ["syntax", "mirrored", "listed"]
        elif is_c_family(self.file) and is_header(self.file):
            self.readings = ["compiler", "compiler-c", "mirrored", "listed"]
        else:
            self.readings = ["mirrored", "listed"]

    @property
    def file(self) -> Path:
        return self.source.source.path

    @property
    def is_listed(self) -> bool:
        return self.readings[:1] in (["mirrored"], ["listed"])

    @cached_property
    def query(self) -> EnumQuery:
        *names, last = (member.declared_name for member in self.source.integer_members)
        is_sentinel = names and is_count_sentinel(last) and last not in self.used_names
        query = make_selector(self.source)
        pattern = query.macros or find_common_pattern(names if is_sentinel else [*names, last])
        if is_sentinel and last in map(pattern.extract_name, names):
            pattern = NamePattern()
        member = pattern if any(pattern) and not query.macros else query.member
        return replace(query, member=member, exclude=frozenset([last] if is_sentinel else ()))

    @cached_property
    def _declaration(self) -> DeclaredEnum:
        """The scanned members, with distinct ids in place of the unknown ones."""
        ids: dict[str, int] = {}
        members = []
        for index, member in enumerate(self.source.integer_members):
            unknown_id = ids.get(member.alias_of, _FIRST_UNKNOWN_ID + index)
            ids[member.declared_name] = unknown_id if member.value is None else member.value
            members.append(member._replace(value=ids[member.declared_name], text=None))
        return replace(self.source.scanned.declaration, members=tuple(members))

    @cached_property
    def enum(self) -> Enum:
        """What the import resolves to."""
        source = EnumSource(self.query, self._declaration)
        members, excluded = import_members(source, {}, DiagnosticList())
        location, int_type = self.source.location, self._declaration.type
        return Enum(self.name, location, int_type, tuple(members), excluded=tuple(excluded))

    def find_member(self, declared_name: str) -> Member | None:
        return self.enum.by_name.get(self.query.get_member_name(declared_name))

    def build_entry(self, includes: IncludeGraph) -> tuple[BlockMapping, str]:
        query, reading = self.query, self.readings[0]
        if self.is_listed:
            entry = _build_listed_entry(self, self.enum, query.member or query.macros)
            if reading == "listed":
                entry["partial"] = True
            return entry, f"Declared in {self.file.name}"
        selector = format_selector(query)
        if reading == "syntax" and is_c_family(self.file):
            selector["compile"] = False
        elif reading != "syntax" or self.source.is_idl:
            selector |= drop_empty_values(
                {"include_dirs": [*includes.find_include_dirs(self.file)]}
            )
            selector |= {"language": "c"} if reading == "compiler-c" else {}
        entry = BlockMapping({"import": selector})
        if self._declaration.flags:
            # A hand-written table looks up the complete value, not each bit.
            entry["flags"] = False
        entry |= drop_empty_values({"members": dict(self._list_implicit_aliases())})
        for language, style in self.styles.items():
            kind = style.style if self.source.is_idl and language == "c" else None
            options = drop_empty_values({"style": kind, "module": style.module})
            entry |= drop_empty_values({language: options})
        return entry, ""

    def _list_implicit_aliases(self) -> Iterator[tuple[str, dict[str, list[str]]]]:
        """Yield the members with an id that another has too, without being defined as it."""
        get_name = self.query.get_member_name
        for canonical, _, duplicates in group_aliases(self.query, self._declaration):
            if duplicates:
                aliases = [get_name(member.declared_name) for member in duplicates]
                yield get_name(canonical.declared_name), {"aliases": aliases}


def get_enum_name(source: RepositoryEnum) -> str:
    is_named = source.scanned.name and source.name.isidentifier() and source.name.isascii()
    return source.name if is_named else derive_type_name(source.prefix)


def make_selector(source: RepositoryEnum) -> EnumQuery:
    """Return the query that selects `source` in its file."""
    query, name = EnumQuery(source.source.path, source.location), source.scanned.name
    if "*" in name:
        return replace(query, macros=NamePattern.parse(name))
    if name:
        return replace(query, name=name)
    pattern = find_common_pattern([member.declared_name for member in source.integer_members])
    is_enum = source.scanned.kind == "enum"
    return replace(query, member=pattern) if is_enum else replace(query, macros=pattern)


def format_selector(query: EnumQuery) -> dict[str, Any]:
    patterns = {"macros": query.macros, "member": query.member}
    return drop_empty_values(
        {
            "file": query.file,
            "name": query.name,
            **{key: pattern and pattern.format_name("*") for key, pattern in patterns.items()},
            "exclude": sorted(map(query.get_member_name, query.exclude)),
        }
    )


def _build_listed_entry(owner: SchemaEnum, enum: Enum, pattern: NamePattern | None) -> BlockMapping:
    entry, member = BlockMapping(), (pattern or NamePattern()).format_name("*")
    for language, options in owner.styles.items():
        style, type_name = options.style, options.name
        is_qualified = style in ("scoped", "enum", "class")
        entry[language] = drop_empty_values(
            {
                "style": style,
                "name": None if type_name == owner.name and style != "macros" else type_name,
                "module": options.module,
                "member": None if member == "*" and is_qualified else member,
            }
        )
    aliases = {
        item.name: {"aliases": [*item.aliases]} if item.aliases else {} for item in enum.members
    }
    entry["members"] = aliases if any(aliases.values()) else list(aliases)
    return entry
