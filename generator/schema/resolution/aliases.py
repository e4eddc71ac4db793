"""Groups the imported declarations that share an id, and selects the canonical name of each."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from generator.frontends.query import EnumQuery
from generator.ir import DeclaredEnum, DeclaredMember
from generator.naming import is_range_marker, to_snake_case

# The `aliases` of each member that the schema lists, by member name.
type ListedAliases = Mapping[str, Collection[str]]


class AliasGroup(NamedTuple):
    canonical: DeclaredMember
    aliases: list[DeclaredMember]
    # Those of `aliases` that neither the source nor the schema declares to be one.
    duplicates: list[DeclaredMember]


def group_aliases(
    query: EnumQuery, declaration: DeclaredEnum, listed: ListedAliases = frozendict()
) -> list[AliasGroup]:
    """Return one group for each id that is not excluded, in declaration order."""
    members_by_id: dict[int, list[DeclaredMember]] = {}
    for member in declaration.members:
        if not (query.exclude and query.is_excluded(member.declared_name)):
            members_by_id.setdefault(member.value or 0, []).append(member)
    roots = _find_alias_roots(declaration)
    bounds = (min(members_by_id, default=0), max(members_by_id, default=0))
    return [
        _build_group(query, members, listed, roots, value in bounds)
        for value, members in members_by_id.items()
    ]


def _build_group(
    query: EnumQuery,
    members: list[DeclaredMember],
    listed: ListedAliases,
    roots: Mapping[str, str],
    is_bound: bool,
) -> AliasGroup:
    if len(members) == 1:
        return AliasGroup(members[0], [], [])
    names = {member: query.get_member_name(member.declared_name) for member in members}
    canonical = min(
        members,
        key=lambda member: (names[member] not in listed, _is_marker(names[member], is_bound)),
    )
    aliases = [member for member in members if member is not canonical]
    listed_names = {names[canonical], *listed.get(names[canonical], ())}
    listed_roots = {
        roots[member.declared_name] for member in members if names[member] in listed_names
    }
    duplicates = [
        alias
        for alias in aliases
        if roots[alias.declared_name] not in listed_roots
        # A declaration with a text of its own is a distinct member.
        or (alias.text not in (None, canonical.text) and names[alias] not in listed_names)
    ]
    return AliasGroup(canonical, aliases, duplicates)


def _is_marker(name: str, is_bound: bool) -> bool:
    """A leading `MIN` or `MAX` is an operation, as in `MAX_POOL`, unless its id bounds the enum."""
    first_word, _, remainder = to_snake_case(name).removeprefix("k_").partition("_")
    is_operation = first_word in ("min", "max") and remainder and not is_bound
    return is_range_marker(remainder if is_operation else name)


def _find_alias_roots(declaration: DeclaredEnum) -> dict[str, str]:
    """Map each declared name to the name at the end of its chain of `alias_of`."""
    targets = {member.declared_name: member.alias_of for member in declaration.members}
    roots: dict[str, str] = {}
    for name in targets:
        chain: dict[str, None] = {}
        while name not in roots and name not in chain and targets[name] in targets:
            chain[name] = None
            name = targets[name]
        roots |= dict.fromkeys([*chain, name], roots.get(name, name))
    return roots
