"""Enums: as the schema resolves them, and as a source file declares them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from generator.diagnostics import Location
from generator.ir.integers import IntType
from generator.ir.symbols import BuildCondition
from generator.naming import NamePattern, NameSuggester, normalize_name


class EnumBinding(NamedTuple):
    """How code in one language refers to an enum that is declared outside the output."""

    # C and C++: scoped, plain or macros. Python: enum, class or constants.
    style: str
    # The qualified type name; empty if the members are plain integers.
    type: str
    # Maps each declared name to its qualified expression.
    members: Mapping[str, str]
    # The header to include, or the module that `type` and `members` are relative to.
    module: str = ""
    # Enumerators that flatc or protoc add, with values that no member has.
    sentinels: tuple[str, ...] = ()
    # "c" or "cpp" if a header's binding is valid only in that language.
    language: str = ""
    # False if the enum, or a class that encloses it, is private or protected in C++.
    is_accessible: bool = True


class EnumStyle(NamedTuple):
    """The schema's naming options for an enum in one language. None selects the default."""

    style: str | None = None
    name: str | None = None
    member: NamePattern | None = None
    text: NamePattern | None = None
    end: str | None = None
    module: str | None = None
    case: str | None = None


class Member(NamedTuple):
    name: str
    value: int | None
    text: str
    location: Location
    doc: str = ""
    aliases: tuple[str, ...] = ()
    # The deprecation message, which may be empty; None if the member is not deprecated.
    deprecated: str | None = None
    # The identifier in the file that the member was imported from.
    declared_name: str = ""
    condition: BuildCondition | None = None
    # The complete identifier for each language that does not derive it from `name`.
    names: Mapping[str, str] = frozendict()
    # Whether it is in `Enum.retired`. Its `text` is then empty unless the schema gives one.
    is_retired: bool = False
    # The reason that `text` is the name of another member.
    why: str = ""


@dataclass(frozen=True, eq=False)
class Enum:
    name: str
    location: Location
    type: IntType
    members: tuple[Member, ...]
    doc: str = ""
    flags: bool = False
    stable: bool = True
    partial: bool = False
    # Whether the ids are the members' positions.
    has_auto_ids: bool = False
    # Former members, whose ids are reserved.
    retired: tuple[Member, ...] = ()
    # Imported members that the schema excludes but the source file still declares.
    excluded: tuple[Member, ...] = ()
    # Both are keyed by language. The first binding of a language is its default.
    styles: Mapping[str, EnumStyle] = frozendict()
    bindings: Mapping[str, tuple[EnumBinding, ...]] = frozendict()

    @property
    def has_ids(self) -> bool:
        return self.members[0].value is not None

    @cached_property
    def by_name(self) -> dict[str, Member]:
        """Members by name and by alias."""
        return {name: member for member in self.members for name in (member.name, *member.aliases)}

    @cached_property
    def by_normalized_name(self) -> dict[str, list[Member]]:
        """Members by name and by alias, ignoring case and underscores."""
        index: dict[str, list[Member]] = {}
        for name, member in self.by_name.items():
            matches = index.setdefault(normalize_name(name), [])
            if not matches or matches[-1] is not member:
                matches.append(member)
        return index

    @cached_property
    def retired_ids(self) -> dict[str, int]:
        return {member.name: member.value or 0 for member in self.retired}

    @cached_property
    def _retired_by_name(self) -> dict[str, Member]:
        return {member.name: member for member in self.retired}

    def find_key(self, name: str) -> Member | None:
        """Return the member or the retired member called `name`: either can have a row."""
        return self.by_name.get(name) or self._retired_by_name.get(name)

    @cached_property
    def suggester(self) -> NameSuggester:
        return NameSuggester(self.by_name)

    @cached_property
    def atomic_flags(self) -> tuple[Member, ...]:
        """The flags that values decompose into: single bits, then masks with unnamed bits."""
        single_bits = [member for member in self.members if (member.value or 0).bit_count() == 1]
        named_bits = sum(member.value or 0 for member in single_bits)
        masks = (member for member in self.members if (member.value or 0) & ~named_bits)
        return (*single_bits, *masks)

    def __str__(self) -> str:
        return self.name


class DeclaredMember(NamedTuple):
    declared_name: str
    # None if the front end could not evaluate it as an integer.
    value: int | None
    location: Location
    doc: str = ""
    deprecated: bool = False
    # The string constant that the query's `text` pattern selects, if it exists.
    text: str | None = None
    # The declared name of the member that the source defines this one as: `B = A`, `#define B A`
    # or protobuf's `allow_alias`. That member may itself be an alias, or be declared later.
    alias_of: str = ""


@dataclass(frozen=True)
class DeclaredEnum:
    """An enum in a source file, before patterns, exclusions and aliasing are applied."""

    location: Location
    type: IntType
    # In declaration order.
    members: tuple[DeclaredMember, ...]
    # Every file that was read for it, except system headers.
    files: tuple[Path, ...]
    doc: str = ""
    flags: bool = False
    bindings: Mapping[str, tuple[EnumBinding, ...]] = frozendict()
    # The C tag, which a typedef may hide.
    tag: str = ""
    # False if `#if` or a macro may add members that a syntax-only reader cannot see.
    is_complete: bool = True
