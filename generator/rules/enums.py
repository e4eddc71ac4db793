"""Consistency of the names, ids and flags within one enum."""

from collections.abc import Iterator

from generator.diagnostics import Location, Note
from generator.ir import Enum, Member, find_narrowest_type
from generator.rules.messages import make_member_note
from generator.rules.registry import Violation, register_rule


@register_rule("duplicate", "error")
def check_duplicate_names(enum: Enum) -> Iterator[Violation]:
    """Report a name that is used twice among members, aliases and retired members."""
    locations: dict[str, Location] = {}
    for member in (*enum.members, *enum.retired):
        for name in (member.name, *member.aliases):
            if name in locations:
                message = f"duplicate name `{name}` in enum `{enum}`"
                note = Note(locations[name], "first defined here")
                yield Violation(member.location, message, "remove one of them", note)
            else:
                locations[name] = member.location


@register_rule("no-id", "error")
def check_missing_ids(enum: Enum) -> Iterator[Violation]:
    """Report a member without an id in an enum that needs ids."""
    if not has_missing_ids(enum):
        return
    ids = (member.value for member in (*enum.members, *enum.retired) if member.value is not None)
    hint = f"ids are never implicit; the next unused id is {max(ids, default=0) + 1}"
    for member in enum.members:
        if member.value is None:
            yield Violation(member.location, f"`{enum}.{member.name}` has no id", hint)


@register_rule("range", "error")
def check_id_range(enum: Enum) -> Iterator[Violation]:
    """Report an id that the enum's type cannot represent."""
    if has_missing_ids(enum):
        return
    min_value, max_value = enum.type.min_value, enum.type.max_value
    for member in (*enum.members, *enum.retired):
        if member.value is not None and not min_value <= member.value <= max_value:
            message = f"id {member.value} of `{enum}.{member.name}` does not fit `{enum.type}`"
            wider_type = find_narrowest_type([member.value, min_value], enum.type.bits)
            hint = f"use another id, or `type: {wider_type}`" if wider_type else "use another id"
            yield Violation(member.location, message, hint)


@register_rule("duplicate", "error")
def check_duplicate_ids(enum: Enum) -> Iterator[Violation]:
    """Report two members with the same id."""
    if not enum.has_ids or has_missing_ids(enum):
        return
    members_by_id: dict[int | None, Member] = {}
    for member in enum.members:
        first = members_by_id.setdefault(member.value, member)
        if first.name != member.name:
            yield Violation(
                member.location,
                f"`{enum}.{member.name}` has the same id as `{first.name}`: {member.value}",
                f"give it a unique id, or add it to the `aliases` of `{first.name}`",
                make_member_note(enum, first),
            )


@register_rule("retired", "error")
def check_retired_ids(enum: Enum) -> Iterator[Violation]:
    """Report a member that reuses the id of a retired member."""
    if not enum.retired or has_missing_ids(enum):
        return
    members_by_id = {member.value: member for member in reversed(enum.members)}
    for retired in enum.retired:
        member = members_by_id.get(retired.value)
        if member and member.name not in enum.retired_ids:
            yield Violation(
                member.location,
                f"`{enum}.{member.name}` reuses id {member.value} of the retired `{retired.name}`",
                "use an id that was never used",
                Note(retired.location, f"`{retired.name}` is retired here"),
            )


@register_rule("flags", "error")
def check_flag_members(enum: Enum) -> Iterator[Violation]:
    """Report a negative flag, or a text that would parse as another combination of flags."""
    if not enum.flags or has_missing_ids(enum):
        return
    for member in enum.members:
        if (member.value or 0) < 0:
            message = f"flag `{enum}.{member.name}` is negative"
            yield Violation(member.location, message, "use an unsigned type, or exclude it")
        elif "|" in member.text or (member.value and member.text in ("", "0")):
            message = f"the text of `{enum}.{member.name}` would parse as a combination of flags"
            hint = "change it: a combination is formatted as `A|B`, and an empty one as `0`"
            yield Violation(member.location, message, hint)


def has_missing_ids(enum: Enum) -> bool:
    """Whether a member lacks an id although the enum has ids, flags or retired members."""
    missing_count = sum(member.value is None for member in enum.members)
    needs_ids = enum.flags or bool(enum.retired) or missing_count < len(enum.members)
    return missing_count > 0 and needs_ids
