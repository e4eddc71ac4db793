"""Builds enums from integer constants and their text constants: macros or Python assignments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from generator.diagnostics import Location, Note, OpmapError, format_list, make_error
from generator.frontends.query import EnumQuery
from generator.ir import DeclaredEnum, DeclaredMember, IntType, find_narrowest_type
from generator.naming import NamePattern, NameSuggester


class Constant(NamedTuple):
    # None if it could not be evaluated.
    value: int | str | None
    location: Location


def select_members(query: EnumQuery, constants: Mapping[str, Constant]) -> list[DeclaredMember]:
    """Return the `constants` that match `query.macros` as members; all, if it is unset."""
    pattern = query.macros or NamePattern()
    names = [name for name in constants if pattern.extract_name(name)]
    if query.text:
        # `macros` may also match the text constants: OP_* matches OP_ADD_NAME.
        text_names = {query.text.format_name(query.get_member_name(name)) for name in names}
        names = [
            name
            for name in names
            if name not in text_names or isinstance(constants[name].value, int)
        ]
    members = [
        DeclaredMember(name, value if isinstance(value, int) else None, location)
        for name in names
        for value, location in [constants[name]]
    ]
    require_values(query, members)
    return members


def require_values(query: EnumQuery, members: Sequence[DeclaredMember]) -> None:
    """Reject `members` whose value is unknown, unless `query` excludes them."""
    unevaluated = [
        member
        for member in members
        if member.value is None and not query.is_excluded(member.declared_name)
    ]
    if unevaluated:
        raise _make_evaluation_error(query, unevaluated)


def _make_evaluation_error(query: EnumQuery, members: Sequence[DeclaredMember]) -> OpmapError:
    names = format_list(f"`{member.declared_name}`" for member in members)
    example = query.get_member_name(members[0].declared_name)
    return make_error(
        members[0].location,
        "import",
        f"cannot evaluate {names} as an integer",
        f"list constants that are not members in `exclude`, as in [{example}]",
        *(Note(item.location, f"`{item.declared_name}` is defined here") for item in members[1:8]),
    )


def make_no_match_error(query: EnumQuery, names: Sequence[str], kind: str) -> OpmapError:
    """Report that none of `names` matches `query.macros`. `kind` is "macro" or "constant"."""
    pattern = (query.macros or NamePattern()).format_name("*")
    message = f"no {kind} in `{query.file.name}` matches `{pattern}`"
    if closest := NameSuggester(names).find_closest(pattern.replace("*", "")):
        hint = f"the closest is `{closest}`"
    else:
        hint = f"available {kind}s: {format_list(names)}" if names else f"the file has no {kind}s"
    return make_error(Location(query.file), "import", message, hint)


def infer_int_type(members: Sequence[DeclaredMember], query: EnumQuery | None = None) -> IntType:
    """Return the type of an enum that declares none, ignoring members that `query` excludes."""
    members_by_value = {
        member.value: member
        for member in members
        if member.value is not None and not (query and query.is_excluded(member.declared_name))
    }
    if int_type := find_narrowest_type(members_by_value):
        return int_type
    widest = members_by_value[max(members_by_value, key=abs)]
    message = f"`{widest.declared_name}` and the other members fit neither int64 nor uint64"
    raise make_error(widest.location, "import", message, "import a narrower set of constants")


def attach_texts(
    enum: DeclaredEnum, query: EnumQuery, constants: Mapping[str, Constant]
) -> DeclaredEnum:
    """Set each member's text from `query.text`. The resolver reports missing text constants."""
    if query.text is None:
        return enum
    members = []
    for member in enum.members:
        name = query.text.format_name(query.get_member_name(member.declared_name))
        constant = constants.get(name)
        text = constant.value if constant and isinstance(constant.value, str) else None
        if constant and text is None and not query.is_excluded(member.declared_name):
            message = f"cannot evaluate `{name}` as a string"
            raise make_error(constant.location, "import", message, "check the `text` pattern")
        members.append(member._replace(text=text))
    return replace(enum, members=tuple(members))
