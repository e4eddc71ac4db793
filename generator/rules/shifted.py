"""Positional arrays whose rows are not at the ids of their members."""

import re
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from generator.ir import NULL_SYMBOL, Enum, Member, Row, Symbol, Table
from generator.rules.messages import format_table, make_member_note
from generator.rules.mirror import WRONG_VALUE_RANK
from generator.rules.name_matching import match_names
from generator.rules.registry import Violation, register_rule
from generator.rules.unmapped import is_count_sentinel

_LABEL = re.compile(r"\w+")


class PositionalArray(NamedTuple):
    # Keyed by index. A row's `why` is its comment, which may name its member.
    table: Table
    enum: Enum
    # Members that are known to have no row.
    unsupported: Set[str] = frozenset()


def index_members_by_id(enum: Enum) -> dict[int, Member]:
    """Index the members by id, or by position if they have no ids."""
    return {
        position if member.value is None else member.value: member
        for position, member in enumerate(enum.members)
    }


@register_rule("shifted", "error")
def check_row_positions(array: PositionalArray) -> Iterator[Violation]:
    """Report the first row that names another member than that of its index, or a wrong length."""
    table, enum, unsupported = array
    members = index_members_by_id(enum)
    rows = {key: rows[0] for key, rows in table.entries.values() if isinstance(key, int)}
    # A null terminator is not a row.
    max_id = max(members)
    while rows and max_id < (last := next(reversed(rows))) and _is_null(rows[last]):
        del rows[last]
    if not rows:
        return
    length = max(rows) + 1
    sentinels = [m for m in (enum.members[-1], *enum.excluded) if is_count_sentinel(m.name)]
    optional_names = {*unsupported, *(member.name for member in sentinels)}
    required = (index for index, member in members.items() if member.name not in optional_names)
    min_length = max(required, default=-1) + 1
    reserved = (member.value or 0 for member in (*enum.retired, *enum.excluded))
    has_valid_length = min_length <= length <= max([*members, *reserved]) + 1
    labels = _find_labels(rows, enum)
    ids = {member.name: index for index, member in members.items()}
    # A text that two members share is also at the index of the member that it names.
    displaced = [
        index
        for index, member in labels.items()
        if members.get(index) is not member and labels.get(ids[member.name]) is not member
    ]
    if len(displaced) > has_valid_length:
        index = displaced[0]
        named = labels[index]
        expected = members.get(index)
        yield Violation(
            rows[index].location,
            f"{format_table(table)} has the row of `{named.name}` at index {index}, "
            f"but its id in `{enum}` is {ids[named.name]}",
            f"index {index} belongs to `{expected.name}`; add, remove or reorder rows"
            if expected
            else f"no member has the id {index}; add or remove a row before it",
            make_member_note(enum, named),
            rank=WRONG_VALUE_RANK,
        )
    elif not has_valid_length and not (length < min_length and length - 1 in labels):
        # If the last row names its member, later members are only `unmapped`.
        last_member = members[max(min_length - 1, min(members))]
        yield Violation(
            table.location,
            f"{format_table(table)} has {length} rows, but `{enum}` requires {min_length}",
            "give it one row for each id, in the order of the ids",
            make_member_note(enum, last_member),
            rank=WRONG_VALUE_RANK,
        )


def _is_null(row: Row) -> bool:
    return all(cell in (NULL_SYMBOL, "", 0) for cell in row.cells)


def _find_labels(rows: Mapping[int, Row], enum: Enum) -> dict[int, Member]:
    """Return the member that each row names, by the column or the comments that name the most."""
    candidates = {member.text: member for member in enum.members} | enum.by_name
    best: dict[int, Member] = {}
    for column in zip(*((*row.cells, row.why) for row in rows.values()), strict=True):
        texts = [cell.name if isinstance(cell, Symbol) else cell for cell in column]
        names = {
            index: text
            for index, text in zip(rows, texts, strict=True)
            if isinstance(text, str) and (text in candidates or _LABEL.fullmatch(text))
        }
        matches = match_names(set(names.values()), candidates)
        labels = {index: candidates[matches[n]] for index, n in names.items() if n in matches}
        # A column that classifies its rows repeats a few names.
        if 2 * len({member.name for member in labels.values()}) > len(rows):
            best = max(best, labels, key=len)
    return best
