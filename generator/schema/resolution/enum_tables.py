"""The implicit tables of an enum: member to text, and text to member."""

from collections.abc import Mapping

from generator.diagnostics import DiagnosticList
from generator.ir import Column, Entry, Enum, Member, Row, Table
from generator.rules.messages import format_names
from generator.schema.document import YamlNode
from generator.schema.resolution.scope import require_resolved
from generator.schema.resolution.values import resolve_member


def build_name_table(enum: Enum, retired: tuple[Member, ...]) -> Table:
    """Return the texts of the members, followed by those of `retired`."""
    entries = {
        member.name: Entry(member, (Row((member.text,), member.location),))
        for member in (*enum.members, *retired)
    }
    return Table(f"{enum}_names", enum.location, enum, (Column("string"),), entries)


def build_default_parse_table(enum: Enum) -> Table | None:
    """Return the table of a conventional `parse` function, or None if members share a text."""
    candidates = _group_members_by_text(enum)
    if any(len(members) > 1 for members in candidates.values()):
        return None
    return _build_parse_table(enum, {text: member for text, (member,) in candidates.items()})


def resolve_parse_table(
    function_name: str,
    enum: Enum,
    pairs: Mapping[str, str],
    node: YamlNode,
    diagnostics: DiagnosticList,
) -> Table:
    """Return the table of a `parse` function, in which `pairs` disambiguates shared texts."""
    candidates = _group_members_by_text(enum)
    selected = {text: members[0] for text, members in candidates.items()}
    for text, member_name in pairs.items():
        location = (node / "pairs" / text).value_location
        selected[text] = require_resolved(resolve_member(enum, member_name, location, diagnostics))
        if text in candidates and selected[text] not in candidates[text]:
            names = format_names([member.name for member in candidates[text]])
            message = f"`{text}` is the text of {names}, not of `{member_name}`"
            diagnostics.add_error(location, "crossed", message, f"select one of {names}")
    for text, members in candidates.items():
        if len(members) > 1 and text not in pairs:
            names = format_names([member.name for member in members])
            message = f"function `{function_name}`: the text `{text}` matches {names}"
            hint = f"select one with `pairs: {{{text}: {members[0].name}}}`"
            diagnostics.add_error(node.key_location, "ambiguous", message, hint)
    return _build_parse_table(enum, selected)


def _group_members_by_text(enum: Enum) -> dict[str, list[Member]]:
    """Index the members by every string that `parse` accepts: texts and aliases."""
    groups: dict[str, list[Member]] = {}
    for member in enum.members:
        for text in dict.fromkeys((member.text, *member.aliases)):
            groups.setdefault(text, []).append(member)
    return groups


def _build_parse_table(enum: Enum, members: Mapping[str, Member]) -> Table:
    entries = {
        text: Entry(text, (Row((member,), member.location),)) for text, member in members.items()
    }
    if enum.flags and not any(member.value == 0 for member in enum.members):
        empty_mask = Member("0", 0, "0", enum.location)
        entries["0"] = Entry("0", (Row((empty_mask,), enum.location),))
    return Table(f"{enum}_by_text", enum.location, "string", (Column(enum),), entries)
