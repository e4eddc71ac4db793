"""Finds the enum that indexes a positional array, and checks the array against it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.commands.audit.findings import Finding, make_finding
from generator.commands.audit.source_text import SourceText
from generator.commands.repository.binding import EnumIndex, is_visible
from generator.commands.repository.copies import find_overlapping_sets
from generator.commands.repository.enums import RepositoryEnum
from generator.commands.repository.member_names import strip_affixes
from generator.frontends.scan import ScannedTable
from generator.ir import Symbol
from generator.naming import normalize_name
from generator.rules import PositionalArray, check_positions

_CAST = re.compile(r"static_cast<[^<>]*>|\((?:std::)?(?:u?int\w*|size_t|unsigned)\)|\bas usize")
_MIN_ROWS = 2
_MIN_ROWS_WITHOUT_SIZE = 3
# Without a declared length: the share of the rows that name a member, and of members with a row.
_MIN_NAMED_SHARE = 0.75


def check_arrays(
    tables: Sequence[ScannedTable],
    enums: Sequence[RepositoryEnum],
    index: EnumIndex,
    source_text: SourceText,
) -> Iterator[Finding]:
    for scanned, candidates in find_index_enums(tables, enums, index).items():
        results = [_check_array(scanned, enum) for enum in candidates]
        if all(results) and (
            _find_sizing_enum(scanned, index)
            or source_text.is_indexed(scanned.variable, scanned.location.file)
        ):
            yield from results[0]


def find_index_enums(
    tables: Sequence[ScannedTable], enums: Sequence[RepositoryEnum], index: EnumIndex
) -> dict[ScannedTable, list[RepositoryEnum]]:
    """Return, for each positional array, the enums whose ids may be its indexes."""
    sized, unsized = dict[ScannedTable, list[RepositoryEnum]](), []
    for scanned in filter(_has_fixed_positions, tables):
        if enum := _find_sizing_enum(scanned, index):
            sized |= {scanned: [enum]} if _is_dense(enum) else {}
        elif len(scanned.table.entries) >= _MIN_ROWS_WITHOUT_SIZE:
            unsized.append(scanned)
    return sized | _find_named_enums(unsized, enums)


def _check_array(scanned: ScannedTable, enum: RepositoryEnum) -> list[Finding]:
    diagnostics = check_positions(PositionalArray(scanned.table, enum.enum, enum.sentinels))
    table = scanned.table
    findings = [make_finding(diagnostic, table.name, ()) for diagnostic in diagnostics]
    # An extra row, or zeros for the last members, may be intended. A null text rarely is.
    lacks_text = table.result_type == "string" and len(table.entries) < len(enum.members_by_stem)
    return [
        item if lacks_text or item.where != table.location else replace(item, severity="warning")
        for item in findings
    ]


def _has_fixed_positions(scanned: ScannedTable) -> bool:
    entries = scanned.table.entries
    return (
        scanned.form == "array"
        and scanned.is_complete
        and len(entries) >= _MIN_ROWS
        and not any(rows[0].condition for _, rows in entries.values())
    )


def _is_dense(enum: RepositoryEnum) -> bool:
    values = {member.value for member in enum.enum.members}
    return enum.scanned.declaration.is_complete and values == set(range(len(values)))


def _find_sizing_enum(scanned: ScannedTable, index: EnumIndex) -> RepositoryEnum | None:
    """Return the enum whose count is the declared length of the array."""
    expression = _CAST.sub("", scanned.size_expression).strip("() ")
    if not re.fullmatch(r"[A-Za-z_][\w:.]*", expression):
        return None
    *scope, name = re.split(r"::|\.", expression)
    enum = index.find_enum([Symbol(name, tuple(scope))], scanned.location.file)
    if enum is None or enum.scanned.kind != "enum":
        return None
    member = enum.members_by_declared_name.get(name)
    return enum if member and member.name in enum.sentinels else None


def _list_names(scanned: ScannedTable) -> list[str]:
    """Return the normalized strings of an array of names; nothing for any other array."""
    table = scanned.table
    if len(table.columns) != 1 or table.result_type != "string":
        return []
    return list(map(normalize_name, strip_affixes(list(table.formatted_results.values()))))


def _find_named_enums(
    arrays: Sequence[ScannedTable], enums: Sequence[RepositoryEnum]
) -> dict[ScannedTable, list[RepositoryEnum]]:
    """Return, for each array of names, the enums whose members it lists in nearly their order."""
    items: list[ScannedTable | RepositoryEnum] = [
        *(enum for enum in enums if enum.scanned.kind == "enum" and _is_dense(enum)),
        *arrays,
    ]
    # Neighbors in this order are the likeliest pairs.
    items.sort(key=lambda item: str(item.location.file))
    names = [
        list(item.members_by_stem) if isinstance(item, RepositoryEnum) else _list_names(item)
        for item in items
    ]
    candidates: dict[ScannedTable, list[RepositoryEnum]] = {}
    for pair in find_overlapping_sets([set(item) for item in names]):
        for array_index, enum_index in (pair, pair[::-1]):
            array, enum = items[array_index], items[enum_index]
            if (
                isinstance(array, ScannedTable)
                and isinstance(enum, RepositoryEnum)
                and _lists_members(names[array_index], array, enum)
            ):
                candidates.setdefault(array, []).append(enum)
    return candidates


def _lists_members(names: list[str], array: ScannedTable, enum: RepositoryEnum) -> bool:
    members, file = enum.members_by_stem, array.location.file
    ids = [members[name].value if name in members else None for name in names]
    named_count = len(ids) - ids.count(None)
    return (
        is_visible(enum, file)
        and not enum.is_idl
        and named_count >= _MIN_NAMED_SHARE * max(len(names), len(members))
        and (ids[:2] == [0, 1] or enum.source.path == file)
    )
