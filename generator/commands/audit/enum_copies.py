"""Selects the copies of an enum that have drifted, and reports each odd one out once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from generator.commands.audit.conventions import is_placeholder, is_test_file, is_versioned_file
from generator.commands.audit.conversions import ConversionIndex
from generator.commands.audit.findings import Finding, SuppressionIndex
from generator.commands.audit.source_text import SourceText
from generator.commands.repository.copies import CopyGroup, EnumPair, get_authority
from generator.commands.repository.enums import RepositoryEnum
from generator.diagnostics import Note, Severity, format_list
from generator.ir import Member
from generator.naming import normalize_name
from generator.rules import match_names
from generator.rules.messages import format_names

# The counts of equal ids that rule out chance: with a similar type name, with any name, and even
# if some code converts the members by name.
_LONG_RUN, UNNAMED_RUN, _CONVERTED_RUN = 6, 10, 16
# The share of the original's members that a copy has if it is outdated and not a subset.
_MIN_PREFIX_COVERAGE, _MIN_GAPPED_COVERAGE = 0.6, 0.85
# A member with the greatest value of its type is a marker, and the types of copies may differ.
_LIMIT_IDS = frozenset({-1, *(2**bits - 1 for bits in (7, 8, 15, 16, 31, 32))})
MIN_UNNAMED_SIMILARITY = 0.6
_MAX_NOTES = 4
_SYNC_COMMENT = re.compile(
    r"(?i)\b(in sync|synced|synchroni[sz]ed|must (match|be the same|correspond|mirror)"
    r"|should match|same (values?|order|numbers?) as|mirrors|copy of|copied from)\b"
)


class _Drift(NamedTuple):
    copy: RepositoryEnum
    original: RepositoryEnum
    # The members that have another id in `copy`, or that it lacks.
    stems: tuple[str, ...]
    severity: Severity = "warning"


def check_enum_copies(
    groups: Sequence[CopyGroup],
    pairs: Sequence[EnumPair],
    conversions: ConversionIndex,
    source_text: SourceText,
    suppressions: SuppressionIndex,
) -> Iterator[Finding]:
    grouped = {enum for group in groups for enum in group.enums}
    offset_groups = [
        CopyGroup((pair.first, pair.second), (pair,))
        for pair in pairs
        if _is_off_by_one(pair) and not {pair.first, pair.second} <= grouped
    ]
    for group in (*groups, *offset_groups):
        conflicts = _find_conflicts(group, conversions, source_text, suppressions)
        yield from map(_report_conflicts, _merge_drifts(conflicts))
        reported = {drift.copy for drift in conflicts}
        omissions = [
            drift for drift in _find_omissions(group, suppressions) if drift.copy not in reported
        ]
        yield from map(_report_omissions, _merge_drifts(omissions))


def _is_off_by_one(pair: EnumPair) -> bool:
    """Whether one enum of a namespace is declared twice, and all its ids differ by one."""
    namespaces = {enum.scanned.name.partition(".")[0] for enum in (pair.first, pair.second)}
    return (
        pair.has_same_name
        and len(namespaces) == 1
        and pair.first.name not in namespaces
        and len(pair.ids) == min(pair.sizes) >= max(pair.sizes) - 1
        and {first - second for first, second in pair.ids.values()} in ({1}, {-1})
    )


def _classify_conflicts(
    pair: EnumPair, conversions: ConversionIndex, source_text: SourceText
) -> Severity | None:
    """Return None if the different ids of `pair` are probably deliberate."""
    first, second, equal_count = pair.first, pair.second, pair.equal_count
    stems = [
        stem
        for stem in pair.conflicts
        if not is_placeholder(first.members_by_stem[stem]) and not set(pair.ids[stem]) <= _LIMIT_IDS
    ]
    # The last member of both may be a count or the latest version, whatever its name is.
    if len(stems) == 1 and all(
        next(reversed(e.members_by_stem)) == stems[0] for e in (first, second)
    ):
        ids, sizes = pair.ids[stems[0]], pair.sizes
        stems = [] if ids[0] - ids[1] == sizes[0] - sizes[1] else stems
    if not stems or _is_other_version(first, second):
        return None
    is_binding = first.language != second.language
    # Within a language, a cast is easy and one table does not rule it out.
    may_be_cast = not is_binding and equal_count >= max(_CONVERTED_RUN, 4 * len(stems))
    if not may_be_cast and any(conversions.is_converted(pair, stem) for stem in stems):
        # Other code may still pass the id of one to a reader of the other.
        return "warning" if _is_off_by_one(pair) else None
    is_declared_copy = any(
        _SYNC_COMMENT.search(enum.scanned.declaration.doc) for enum in (first, second)
    )
    min_run = _LONG_RUN if pair.has_similar_name else UNNAMED_RUN
    has_long_run = equal_count >= max(min_run, 3 * len(stems))
    # Two enums of different purposes may both begin with the members of a standard.
    if not pair.has_similar_name and pair.similarity < MIN_UNNAMED_SIMILARITY:
        return None
    has_ids = [source_text.has_explicit_id(e.members_by_stem[stems[0]]) for e in (first, second)]
    # Within a language, ids that nobody wrote down rarely cross from one enum to the other.
    # In a TypeScript declaration file, they are not the ids at run time.
    are_ids_used = (is_binding or any(has_ids)) and all(
        has_id or not enum.source.path.name.endswith(".d.ts")
        for enum, has_id in zip((first, second), has_ids, strict=True)
    )
    is_certain = (are_ids_used and (has_long_run or _is_off_by_one(pair))) or (
        pair.has_same_name and is_declared_copy
    )
    if is_certain and not (is_test_file(first.source) or is_test_file(second.source)):
        return "error"
    is_likely = is_certain or has_long_run or (pair.has_similar_name and is_binding)
    return "warning" if is_likely else None


def _find_conflicts(
    group: CopyGroup,
    conversions: ConversionIndex,
    source_text: SourceText,
    suppressions: SuppressionIndex,
) -> list[_Drift]:
    """Return, for each enum that a majority contradicts, its closest conflicting copy."""
    votes = Counter(
        (stem, member.value)
        for enum in group.enums
        for stem, member in enum.members_by_stem.items()
    )
    drifts: dict[RepositoryEnum, _Drift] = {}
    pairs = [pair for pair in group.pairs if pair.conflicts]
    for pair in sorted(pairs, key=_rank_pair, reverse=True):
        if (severity := _classify_conflicts(pair, conversions, source_text)) is None:
            continue
        ranks = {
            enum: (
                sum(votes[stem, enum.members_by_stem[stem].value] for stem in pair.conflicts),
                get_authority(enum),
            )
            for enum in (pair.second, pair.first)
        }
        copy, original = sorted(ranks, key=ranks.__getitem__)
        stems = [
            stem
            for stem in sorted(pair.conflicts, key=lambda s: copy.members_by_stem[s].location)
            if not suppressions.is_suppressed(
                "mirror",
                copy.location,
                copy.get_declaration(stem).location,
                original.get_declaration(stem).location,
            )
        ]
        if stems and (copy not in drifts or drifts[copy].severity != severity == "error"):
            drifts[copy] = _Drift(copy, original, tuple(stems), severity)
    return list(drifts.values())


def _rank_pair(pair: EnumPair) -> tuple[object, ...]:
    """Return a sort key that is greatest for an enum and the one that it is copied from."""
    has_same_file_name = pair.first.source.path.name == pair.second.source.path.name
    is_declaration, size, *_ = max(map(get_authority, (pair.first, pair.second)))
    return has_same_file_name, pair.has_similar_name, is_declaration, pair.has_same_name, size


def _find_omissions(group: CopyGroup, suppressions: SuppressionIndex) -> list[_Drift]:
    """Return, for each enum that lacks members, the closest copy that has them."""
    drifts: dict[RepositoryEnum, _Drift] = {}
    for pair in sorted(group.pairs, key=_rank_pair, reverse=True):
        if pair.conflicts or not (pair.has_similar_name or pair.equal_count >= UNNAMED_RUN):
            continue
        for copy, original in ((pair.first, pair.second), (pair.second, pair.first)):
            if copy in drifts or not _can_be_outdated(copy, original):
                continue
            stems = _find_missing_stems(copy, original)
            if stems and not suppressions.is_suppressed("mirror", copy.location):
                drifts[copy] = _Drift(copy, original, stems)
    return list(drifts.values())


def _can_be_outdated(copy: RepositoryEnum, original: RepositoryEnum) -> bool:
    size = len(original.members_by_stem)
    return (
        _MIN_PREFIX_COVERAGE / 2 * size <= len(copy.members_by_stem) < size
        and copy.scanned.declaration.is_complete
        and not (is_test_file(copy.source) or is_test_file(original.source))
        # A group of constants may include some that belong to no enum.
        and (original.has_type_name or copy.language != original.language)
        and (original.scanned.kind in ("enum", "xmacro") or copy.scanned.kind != "enum")
        and not _is_other_version(copy, original)
        # A binding may add members of its own.
        and get_authority(original)[0] >= get_authority(copy)[0]
    )


def _is_other_version(first: RepositoryEnum, second: RepositoryEnum) -> bool:
    """Whether both are in one language, and a path has a version number."""
    return first.language == second.language and (
        is_versioned_file(first.source) or is_versioned_file(second.source)
    )


def _find_missing_stems(copy: RepositoryEnum, original: RepositoryEnum) -> tuple[str, ...]:
    """Return the members that `copy` lacks, unless it is probably a subset by design."""
    ids = {member.value for member in copy.members_by_stem.values() if member.value is not None}
    present = set(match_names(copy.enum.by_name, original.enum.by_name).values())
    missing = {
        stem: member
        for stem, member in original.members_by_stem.items()
        if member.value not in ids
        and stem == normalize_name(member.name)
        and stem not in copy.members_by_stem
        and present.isdisjoint((member.name, *member.aliases))
        and not is_placeholder(member)
    }
    last_id = max(ids)
    is_prefix = all((member.value or 0) > last_id for member in missing.values())
    coverage = 1 - len(missing) / len(original.members_by_stem)
    is_outdated = coverage >= (_MIN_PREFIX_COVERAGE if is_prefix else _MIN_GAPPED_COVERAGE)
    return tuple(missing) if is_outdated else ()


def _merge_drifts(drifts: Sequence[_Drift]) -> list[list[_Drift]]:
    """Group the copies that differ from their originals in the same way."""
    merged: dict[object, list[_Drift]] = {}
    for drift in sorted(drifts, key=lambda drift: (drift.severity, drift.copy.location)):
        members = drift.copy.members_by_stem
        key = frozenset((s, members[s].value if s in members else None) for s in drift.stems)
        merged.setdefault((drift.copy.name, key), []).append(drift)
    return list(merged.values())


def _report_conflicts(drifts: list[_Drift]) -> Finding:
    (copy, original, stems, severity), *others = drifts
    members = [(copy.get_declaration(stem), original.get_declaration(stem)) for stem in stems]
    differences = [
        f"`{member.name}` is {member.value}, not {other.value}" for member, other in members
    ]
    first, expected = members[0]
    notes = [Note(expected.location, f"`{original.name}` has {_format_member(expected)}")]
    notes += (
        Note(other.copy.get_declaration(stems[0]).location, "this copy has the same ids")
        for other in others[:_MAX_NOTES]
    )
    remainder = f"; and {len(stems) - 3} more" if len(stems) > 3 else ""
    return Finding(
        first.location,
        "mirror",
        f"`{copy.name}` differs from {_format_original(original)}: "
        f"{'; '.join(differences[:3])}{remainder}",
        "make the ids equal, or convert between the enums by name",
        tuple(notes),
        severity=severity,
        subject=copy.name,
        keys=tuple(f"{member.name}={member.value}" for member, _ in members),
    )


def _report_omissions(drifts: list[_Drift]) -> Finding:
    (copy, original, stems, severity), *others = drifts
    members = [original.members_by_stem[stem] for stem in stems]
    names = [member.name for member in members]
    message = f"`{copy.name}` lacks {format_names(names)} of {_format_original(original)}"
    notes = [Note(members[0].location, f"`{names[0]}` is defined here")]
    notes += (
        Note(member.location, f"id {member.value} is `{member.name}` here and `{other.name}` there")
        for member, other in _find_renamed_members(copy, original)[:_MAX_NOTES]
    )
    notes += (
        Note(other.copy.location, "this copy lacks the same") for other in others[:_MAX_NOTES]
    )
    hint = f"add {format_list(map(_format_member, members), 3)}"
    return Finding(
        copy.location,
        "mirror",
        message,
        hint,
        tuple(notes),
        severity=severity,
        subject=copy.name,
        keys=tuple(names),
    )


def _find_renamed_members(
    copy: RepositoryEnum, original: RepositoryEnum
) -> list[tuple[Member, Member]]:
    """Pair the members that have one id and different names."""
    unmatched = {
        member.value: member
        for stem, member in original.members_by_stem.items()
        if stem not in copy.members_by_stem and member.value is not None
    }
    return [
        (member, unmatched[member.value])
        for stem, member in copy.members_by_stem.items()
        if stem not in original.members_by_stem and member.value in unmatched
    ]


def _format_member(member: Member) -> str:
    return f"`{member.name}`" if member.value is None else f"`{member.name} = {member.value}`"


def _format_original(enum: RepositoryEnum) -> str:
    return f"`{enum.name}` in `{enum.source.path.name}`"
