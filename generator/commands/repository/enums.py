"""A scanned enum with the names and ids by which it is related to other enums and to tables."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from generator.commands.repository.discovery import SourceFile
from generator.commands.repository.member_names import get_type_words, strip_affixes
from generator.commands.repository.scanning import RepositoryScan
from generator.diagnostics import Location
from generator.frontends.languages import HEADER_EXTENSIONS, LANGUAGES_BY_EXTENSION
from generator.frontends.scan import ScannedEnum
from generator.ir import DeclaredMember, Enum, Member
from generator.naming import is_range_marker, normalize_name
from generator.rules import is_count_sentinel

IDL_EXTENSIONS = (".fbs", ".proto")
_BOUND_SENTINEL = re.compile(
    r"(?i:(^|_)(max|cnt|ending|nb|size|total|sentinel|force_?(32|u?int|dword|size)\w*|do_not_use)(_|$))"
    r"|(?<=[a-z])(Max|End|Size)$|^k?Max([A-Z]|$)"
)


@dataclass(frozen=True, eq=False)
class RepositoryEnum:
    scanned: ScannedEnum
    source: SourceFile

    @property
    def location(self) -> Location:
        return self.scanned.declaration.location

    @property
    def is_idl(self) -> bool:
        return self.source.path.suffix.lower() in IDL_EXTENSIONS

    @property
    def is_header(self) -> bool:
        return self.source.path.suffix.lower() in HEADER_EXTENSIONS

    @property
    def has_type_name(self) -> bool:
        """False for an anonymous enum, a macro family and the constants of a namespace."""
        scanned = self.scanned
        is_type = scanned.kind == "enum" or scanned.owner == "class" or self.language != "c"
        return is_type and bool(scanned.name) and "*" not in scanned.name

    @cached_property
    def language(self) -> str:
        return get_language(self.source.path)

    @cached_property
    def name(self) -> str:
        """The unqualified type name, or a member pattern if there is none."""
        if self.scanned.name:
            return self.scanned.name.rpartition(".")[2]
        first = self.enum.members[0]
        return first.declared_name.replace(first.name, "*") if self.prefix else "(anonymous)"

    @cached_property
    def prefix(self) -> str:
        member = self.enum.members[len(self.enum.members) // 2]
        return member.declared_name[: member.declared_name.rfind(member.name)]

    @cached_property
    def type_words(self) -> frozenset[str]:
        """The distinctive words of its name, or else of its enclosing scope or member prefix."""
        scope, _, name = self.scanned.name.rpartition(".")
        names = (name, scope.rpartition(".")[2], self.prefix)
        return next(filter(None, map(get_type_words, names)), frozenset())

    @cached_property
    def integer_members(self) -> list[DeclaredMember]:
        """The members, except string constants. Of those that `#if` repeats, the first."""
        members: dict[str, DeclaredMember] = {}
        for member in self.scanned.declaration.members:
            if member.text is None or member.value is not None or self.scanned.kind == "enum":
                members.setdefault(member.declared_name, member)
        return list(members.values())

    @cached_property
    def enum(self) -> Enum:
        """The IR that rules take. Names have no common prefix, and equal ids are aliases."""
        declaration = self.scanned.declaration
        groups: dict[int | str, list[tuple[str, DeclaredMember]]] = {}
        for name, member in self._named_members:
            identity = member.alias_of or member.declared_name
            groups.setdefault(identity if member.value is None else member.value, []).append(
                (name, member)
            )
        for group in groups.values():
            if len(group) > 1:
                # `Blur = FirstNode` is the member `Blur`.
                group.sort(key=lambda item: is_range_marker(item[0]))
        members = tuple(
            Member(
                name,
                member.value,
                name if member.text is None else member.text,
                member.location,
                member.doc,
                tuple(alias for alias, _ in aliases),
                "" if member.deprecated else None,
                member.declared_name,
            )
            for (name, member), *aliases in groups.values()
        )
        name = self.scanned.name.rpartition(".")[2] or "(anonymous)"
        return Enum(
            name,
            declaration.location,
            declaration.type,
            members,
            declaration.doc,
            declaration.flags,
            partial=not declaration.is_complete,
        )

    @cached_property
    def members_by_declared_name(self) -> dict[str, Member]:
        return {item.declared_name: self.enum.by_name[name] for name, item in self._named_members}

    def get_declaration(self, stem: str) -> Member:
        """Return the member of `stem`, with the name and location of its alias if it is one."""
        member = self.members_by_stem[stem]
        if normalize_name(member.name) == stem:
            return member
        name, declaration = self._declarations_by_stem[stem]
        return member._replace(name=name, location=declaration.location)

    @cached_property
    def _named_members(self) -> list[tuple[str, DeclaredMember]]:
        """Each declaration, with its name without the common affixes."""
        names = strip_affixes([item.declared_name for item in self.integer_members])
        return list(zip(names, self.integer_members, strict=True))

    @cached_property
    def _declarations_by_stem(self) -> dict[str, tuple[str, DeclaredMember]]:
        # Reversed, so that the first declaration of a stem is kept.
        return {normalize_name(name): (name, item) for name, item in reversed(self._named_members)}

    @cached_property
    def sentinels(self) -> set[str]:
        """The names of the trailing members that count or bound the others."""
        names = set()
        for member in reversed(self.enum.members):
            if not (is_count_sentinel(member.name) or _BOUND_SENTINEL.search(member.name)):
                break
            names.add(member.name)
        return names

    @cached_property
    def members_by_stem(self) -> dict[str, Member]:
        """The members, except sentinels, by normalized name and alias."""
        return {
            normalize_name(name): member
            for name, member in self.enum.by_name.items()
            if member.name not in self.sentinels
        }


def get_language(path: Path) -> str:
    return LANGUAGES_BY_EXTENSION[path.suffix.lower()].name


def list_enums(repository: RepositoryScan) -> list[RepositoryEnum]:
    """Return every enum that has members, in the order of files."""
    enums = (
        RepositoryEnum(enum, file.source) for file in repository.files for enum in file.scan.enums
    )
    return [enum for enum in enums if enum.integer_members]
