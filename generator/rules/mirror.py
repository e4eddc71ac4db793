"""Agreement between an enum and a hand-written copy of it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from generator.diagnostics import Location, Note
from generator.ir import DeclaredEnum, DeclaredMember, Enum, Member
from generator.naming import normalize_name
from generator.rules.messages import format_names, make_member_note
from generator.rules.name_matching import match_names
from generator.rules.registry import Violation, register_rule

# A wrong id or result corrupts data, so it precedes the findings about names.
WRONG_VALUE_RANK = -1
# Above this count, names that differ only in style share one diagnostic.
_MAX_SEPARATE_RENAMES = 3


class Renaming(NamedTuple):
    copy_name: str
    location: Location


class MirrorOptions(NamedTuple):
    """The differences that a copy is allowed to have. Both mappings are keyed by source name."""

    matches_names: bool = False
    pairs: Mapping[str, Renaming] = frozendict()
    unsupported: Mapping[str, Location] = frozendict()
    is_partial: bool = False
    compares_ids: bool = True
    compares_texts: bool = False
    # The key of `Member.names` for the copy's language.
    language: str = ""


@dataclass(frozen=True, eq=False)
class Mirror:
    enum: Enum
    declaration: DeclaredEnum
    # The members of `declaration` that are compared, by their names without prefix or suffix.
    members: Mapping[str, DeclaredMember]
    options: MirrorOptions = MirrorOptions()  # noqa: RUF009

    @cached_property
    def expected_names(self) -> dict[str, list[Member]]:
        """The members of `enum` by the names that the copy may give them."""
        short_names = {copy.declared_name: name for name, copy in self.members.items()}

        def get_short_name(identifier: str) -> str:
            return short_names.get(identifier, identifier)

        def list_names(member: Member) -> list[str]:
            identifier = member.names.get(self.options.language)
            return [get_short_name(identifier) if identifier else member.name]

        pairs = {name: get_short_name(item.copy_name) for name, item in self.options.pairs.items()}
        return index_expected_names(self.enum, pairs, list_names)

    def get_identifier(self, member: Member) -> str:
        """Return the name that the schema gives `member` in the language of the copy."""
        return member.names.get(self.options.language, member.name)

    @cached_property
    def similar_names(self) -> dict[str, str]:
        """The expected name that each name of the copy has, apart from its style."""
        return match_names(self.members, self.expected_names)

    @cached_property
    def counterparts(self) -> dict[str, list[Member]]:
        """The members of `enum` that each name of the copy denotes."""
        expected = self.expected_names
        if self.options.matches_names:
            return {name: expected[other] for name, other in self.similar_names.items()}
        return {name: expected[name] for name in self.members if name in expected}

    @cached_property
    def present_names(self) -> set[str]:
        return {member.name for members in self.counterparts.values() for member in members}


def index_expected_names(
    enum: Enum, pairs: Mapping[str, str], list_names: Callable[[Member], Iterable[str]]
) -> dict[str, list[Member]]:
    """Index the members by alias and by `list_names`, which `pairs` replaces for some of them."""
    paired_names = set(map(normalize_name, pairs.values()))
    index = {
        name: [member]
        for member in (*enum.excluded, *enum.retired, *enum.members)
        for name in (*member.aliases, *list_names(member))
        if member.name not in pairs and normalize_name(name) not in paired_names
    }
    for name, copy_name in pairs.items():
        index.setdefault(copy_name, []).append(enum.by_name[name])
    return index


@register_rule("mirror", "error")
def check_mirror_members(mirror: Mirror) -> Iterator[Violation]:
    """Report members that the mirror renumbers, gives another text, adds, renames or lacks."""
    enum, options = mirror.enum, mirror.options
    missing = {m.name: m for m in enum.members if m.name not in mirror.present_names}
    renamed = _find_renamed_members(mirror, missing)
    for name, copy in mirror.members.items():
        members = [renamed[name]] if name in renamed else mirror.counterparts.get(name)
        for member in members or ():
            yield from _compare_members(mirror, name, copy, member)
        if members is None:
            yield Violation(
                copy.location,
                f"the mirror has `{name}`, which is not a member of `{enum}`",
                f"add it to `{enum}`, or to the mirror's `exclude` or `pairs`",
                Note(enum.location, f"`{enum}` is defined here"),
            )
    yield from _report_renamed_members(mirror, renamed)
    accounted = {*options.unsupported, *options.pairs, *(m.name for m in renamed.values())}
    lacking = [member for name, member in missing.items() if name not in accounted]
    if lacking and not options.is_partial:
        yield _report_missing_members(mirror, lacking)
    elif not (mirror.present_names or renamed):
        message = f"the mirror has no member of `{enum}`"
        yield Violation(mirror.declaration.location, message, "check its `name` and `exclude`")


@register_rule("stale", "error")
def check_stale_mirror_options(mirror: Mirror) -> Iterator[Violation]:
    """Report `pairs` and `unsupported` entries that no longer describe the mirror."""
    copies = {
        member.name: mirror.members[name].location
        for name, members in mirror.counterparts.items()
        for member in members
    }
    return report_stale_options(mirror.options, copies, mirror.declaration.location)


def report_stale_options(
    options: MirrorOptions, copies: Mapping[str, Location], mirror_location: Location
) -> Iterator[Violation]:
    """`copies` locates what the mirror has for each source name."""
    for name, (copy_name, location) in options.pairs.items():
        if name not in copies:
            message = f"`pairs` maps `{name}` to `{copy_name}`, which the mirror does not have"
            note = Note(mirror_location, "the mirror is defined here")
            yield Violation(location, message, "correct or remove the pair", note)
    for name, location in options.unsupported.items():
        if name in copies:
            message = f"`unsupported` lists `{name}`, but the mirror has it"
            note = Note(copies[name], "it is defined here")
            yield Violation(location, message, "remove it from `unsupported`", note)


def format_unsupported_hint(names: Collection[str], addition: str) -> str:
    return f"add {addition}, or extend the mirror's `unsupported` with [{', '.join(names)}]"


def _find_renamed_members(mirror: Mirror, missing: Mapping[str, Member]) -> dict[str, Member]:
    """Pair unknown names with the `missing` members of a similar name, or else of the same id."""
    unknown = {name: c for name, c in mirror.members.items() if name not in mirror.counterparts}
    available = dict(missing)
    renamed = {}
    for name in unknown:
        similar = mirror.expected_names.get(mirror.similar_names.get(name, ""), ())
        if member := next((available.pop(m.name) for m in similar if m.name in available), None):
            renamed[name] = member
    if mirror.options.compares_ids and mirror.enum.has_ids:
        by_id = {member.value: member for member in available.values()}
        for name, copy in unknown.items():
            if name not in renamed and copy.value in by_id:
                renamed[name] = by_id.pop(copy.value)
    return renamed


def _report_renamed_members(mirror: Mirror, renamed: Mapping[str, Member]) -> Iterator[Violation]:
    enum = mirror.enum
    restyled = [name for name in renamed if name in mirror.similar_names]
    is_summarized = len(restyled) > _MAX_SEPARATE_RENAMES
    if is_summarized:
        message = f"the mirror has another naming style than `{enum}`: {format_names(restyled, 3)}"
        yield Violation(mirror.declaration.location, message, "add `match: name` to the mirror")
    for name, member in renamed.items():
        is_restyled = name in mirror.similar_names
        if not (is_restyled and is_summarized):
            option = "match: name" if is_restyled else f"pairs: {{{member.name}: {name}}}"
            yield Violation(
                mirror.members[name].location,
                f"the mirror declares `{enum}.{member.name}` as `{name}`",
                f"rename it to `{mirror.get_identifier(member)}`, or add `{option}` to the mirror",
                make_member_note(enum, member),
            )


def _report_missing_members(mirror: Mirror, members: list[Member]) -> Violation:
    enum = mirror.enum
    names = [member.name for member in members]
    subject = f"{len(names)} members of `{enum}`: {format_names(names)}"
    addition = "them"
    if len(members) == 1:
        has_id = enum.has_ids and mirror.options.compares_ids
        subject = f"`{enum}.{names[0]}`"
        identifier = mirror.get_identifier(members[0])
        addition = f"`{identifier} = {members[0].value}`" if has_id else f"`{identifier}`"
    return Violation(
        mirror.declaration.location,
        f"the mirror lacks {subject}",
        format_unsupported_hint(names, addition),
        make_member_note(enum, members[0]),
    )


def _compare_members(
    mirror: Mirror, name: str, copy: DeclaredMember, member: Member
) -> Iterator[Violation]:
    enum, options = mirror.enum, mirror.options
    is_excluded = enum.find_key(member.name) is not member
    if is_excluded:
        return
    note = make_member_note(enum, member)
    if enum.has_ids and options.compares_ids and copy.value is None:
        message = f"cannot evaluate the id of `{name}` in the mirror"
        hint = "write it as an integer constant, or add `ids: false` to the mirror"
        yield Violation(copy.location, message, hint, note)
    elif enum.has_ids and options.compares_ids and copy.value != member.value:
        message = f"the mirror has `{name} = {copy.value}`, but `{enum}` has {member.value}"
        hint = f"change it to {member.value}"
        yield Violation(copy.location, message, hint, note, rank=WRONG_VALUE_RANK)
    has_own_text = not member.is_retired and name not in member.aliases
    if options.compares_texts and has_own_text and copy.text != member.text:
        actual = "no text" if copy.text is None else f"the text `{copy.text}`"
        message = f"the mirror has {actual} for `{name}`, but `{enum}` has `{member.text}`"
        yield Violation(copy.location, message, f"change it to `{member.text}`", note)
