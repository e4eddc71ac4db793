"""Turns each group of copies into one enum with mirrors."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.schema_enums import (
    ImportedEnum,
    MirrorEntry,
    format_selector,
    make_selector,
)
from generator.commands.adopt.sources import is_c_family
from generator.commands.audit.enum_copies import MIN_UNNAMED_SIMILARITY, UNNAMED_RUN
from generator.commands.repository.copies import (
    MIN_SHARED_MEMBERS,
    EnumPair,
    find_similar_pairs,
    group_copies,
)
from generator.commands.repository.enums import RepositoryEnum
from generator.diagnostics import Diagnostic, format_list
from generator.ir import DeclaredMember, Member
from generator.rules import Mirror, is_count_sentinel
from generator.rules.mirror import MirrorOptions

# A copy that lacks more members than this, and more than it has, is `partial`.
_MAX_LISTED_MEMBERS = 8


def add_mirrors(catalog: EnumCatalog, findings: Sequence[Diagnostic]) -> None:
    """`findings` are those of `audit`, which decide whether different ids are a defect."""
    reported_files = {
        location.file
        for finding in findings
        if (finding.rule, finding.severity) == ("mirror", "error")
        for location in (finding.where, *(note.where for note in finding.notes))
    }
    for group in group_copies(find_similar_pairs(catalog.sources)):
        copies = [enum for enum in group.enums if enum.scanned.declaration.is_complete]
        while len(copies) > 1:
            source = next(filter(_has_known_ids, copies), copies[0])
            original, remaining = catalog.get_enum(source), []
            for copy in copies:
                if entry := copy is not source and _build_mirror(original, copy, reported_files):
                    original.mirrors.append(entry)
                    catalog.originals[copy] = original
                elif copy is not source:
                    remaining.append(copy)
            copies = remaining


def _has_known_ids(enum: RepositoryEnum) -> bool:
    return all(member.value is not None for member in enum.integer_members)


def _may_be_coincidence(pair: EnumPair) -> bool:
    """Unrelated enums often begin with the same few members, such as ADD, SUB, MUL and DIV."""
    return not (
        pair.has_similar_name
        or pair.equal_count >= UNNAMED_RUN
        or pair.similarity >= MIN_UNNAMED_SIMILARITY
    )


def match_members(original: ImportedEnum, copy: RepositoryEnum) -> dict[str, Member]:
    """Return the member of `original` that each declared name of `copy` denotes."""
    query = make_selector(copy)
    members = {query.get_member_name(item.declared_name): item for item in copy.integer_members}
    mirror = Mirror(original.enum, copy.scanned.declaration, members, MirrorOptions(True))
    return {members[name].declared_name: items[0] for name, items in mirror.counterparts.items()}


def _build_mirror(
    original: ImportedEnum, copy: RepositoryEnum, reported_files: set[Path]
) -> MirrorEntry | None:
    enum, query, matches = original.enum, make_selector(copy), match_members(original, copy)
    if len(matches) < MIN_SHARED_MEMBERS or 2 * len(matches) < min(
        len(enum.members), len(copy.integer_members)
    ):
        return None
    if _may_be_coincidence(EnumPair(original.source, copy)):
        return None
    present = {member.name for member in matches.values()}
    lacking = {member.value: member for member in enum.members if member.name not in present}
    shared = [item for item in copy.integer_members if item.declared_name in matches]
    differing = [
        item
        for item in shared
        if (member := matches[item.declared_name]).name in enum.by_name
        and item.value != member.value
    ]
    has_wrong_ids = bool(differing) and _has_known_ids(copy) and query.file in reported_files
    notes = []
    if (
        differing
        and not has_wrong_ids
        and 2 * len(differing) < len(shared)
        and _has_known_ids(copy)
    ):
        # The other members are still compared by id.
        names = format_list(item.declared_name for item in differing)
        notes.append(f"`{query.file.name}` has other ids for {names}, which are excluded")
        for item in differing:
            member = matches.pop(item.declared_name)
            lacking |= {member.value: member} if member not in matches.values() else {}
    renamed: dict[str, str] = {}
    extra: list[DeclaredMember] = []
    for item in copy.integer_members:
        if item.declared_name in matches:
            continue
        is_renamed = (
            item.value in lacking and not differing and not is_count_sentinel(item.declared_name)
        )
        if is_renamed:
            renamed[lacking.pop(item.value).name] = query.get_member_name(item.declared_name)
        else:
            extra.append(item)
    query = replace(query, exclude=frozenset(item.declared_name for item in extra))
    options: dict[str, Any] = format_selector(query)
    if query.macros and is_c_family(query.file):
        options["compile"] = False
    if any(query.get_member_name(name) not in enum.by_name for name in matches):
        options["match"] = "name"
    if renamed:
        options["pairs"] = renamed
    missing = [member.name for member in lacking.values()]
    if len(missing) > max(_MAX_LISTED_MEMBERS, len(present)):
        options["partial"] = True
    elif missing:
        options["unsupported"] = missing
    if differing and not (has_wrong_ids or notes):
        options["ids"] = False
    notes += [f"`{query.file.name}` lacks {format_list(missing)}"] * ("unsupported" in options)
    if has_wrong_ids:
        names = format_list(item.declared_name for item in differing)
        notes.append(f"`{query.file.name}` has other ids for {names}, so `check` fails")
    lines = {item.location.line for item in differing if has_wrong_ids}
    return MirrorEntry(copy, options, notes, lines)
