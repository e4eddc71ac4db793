"""Entries that bypass the result of the same name."""

import re
from collections.abc import Iterator

from generator.ir import Enum, Member, Row, Table
from generator.naming import normalize_name
from generator.rules.messages import format_pair, format_table, make_member_note
from generator.rules.name_matching import find_members_by_name, find_results_by_name
from generator.rules.registry import Violation, register_rule


@register_rule("crossed", "error")
def check_crossed_names(table: Table) -> Iterator[Violation]:
    """Report a key that maps to another member although the result enum has one of its name."""
    return _report_bypassed_members(table, lossy=False)


@register_rule("stale", "error")
def check_stale_lossy_rows(table: Table) -> Iterator[Violation]:
    """Report a `lossy` row although the result enum has a member with the name of its key."""
    return _report_bypassed_members(table, lossy=True)


@register_rule("stale", "error")
def check_stale_unsupported_keys(table: Table) -> Iterator[Violation]:
    """Report an `unsupported` key although the result enum has a member of its name."""
    enum = table.result_type
    if table.hand_written or not isinstance(enum, Enum):
        return
    for name, (key, location, why, _) in table.unsupported.items():
        # The first step of `through` supplies the key, and has another result type.
        is_inherited = table.derivation == "through" and name in table.derived_keys
        if why or is_inherited or name in table.overridden:
            continue
        if members := find_members_by_name(key, enum):
            expected = members[0]
            yield Violation(
                location,
                f"{format_table(table)} lists `{name}` as unsupported, "
                f"but `{enum}` has `{expected.name}`",
                f"map it to `{expected.name}`, or write `unsupported: {{{name}: {{why: ...}}}}`",
                make_member_note(enum, expected),
                name,
            )


@register_rule("crossed", "error")
def check_crossed_strings(table: Table) -> Iterator[Violation]:
    """Report a key whose string result belongs to another key."""
    if table.result_type != "string":
        return
    results = table.formatted_results
    results_by_name = {normalize_name(result): result for result in results.values()}
    members = table.key_type.by_normalized_name if isinstance(table.key_type, Enum) else {}
    match_count = sum(normalize_name(key) == normalize_name(text) for key, text in results.items())
    hint = "check the entry" + ("" if table.hand_written else ", or give the reason in `why`")
    for name, (key, (row, *_)) in table.entries.items():
        result_name = _normalize_text(results[name])
        own_names = (name, *key.aliases) if isinstance(key, Member) else (name,)
        if result_name in map(_normalize_text, own_names) or row.result in find_results_by_name(
            table, key
        ):
            continue
        if not table.hand_written and _is_intentional_string(table, name):
            continue
        if expected := results_by_name.get(normalize_name(name)):
            message = f"{format_pair(table, name)} instead of `{expected}`"
        elif 2 * match_count > len(results) and result_name in members:
            message = f"{format_pair(table, name)}, the name of another member"
        else:
            continue
        yield Violation(row.location, message, hint, key=name)


@register_rule("crossed", "error")
def check_exchanged_texts(enum: Enum) -> Iterator[Violation]:
    """Report two members that each have the other's name as their text."""
    earlier: dict[tuple[str, str], Member] = {}
    for member in enum.members:
        name, text = normalize_name(member.name), normalize_name(member.text)
        if name == text or member.why:
            continue
        if other := earlier.get((text, name)):
            yield Violation(
                member.location,
                f"`{enum}.{member.name}` has the text `{member.text}`, "
                f"and `{enum}.{other.name}` has `{other.text}`",
                f"exchange the texts, or write `members: {{{member.name}: {{why: ...}}}}`",
                make_member_note(enum, other),
                member.name,
            )
        earlier[name, text] = member


def _is_intentional_string(table: Table, name: str) -> bool:
    """Whether a schema's row has a reason, is the default, or renames a scalar key."""
    _, rows = table.entries[name]
    row = rows[0]
    if row.why or row.lossy or row.result == table.columns[0].default:
        return True
    # A table of strings may rename `a` to `b` and `b` to `c`, so only an exchange is crossed.
    is_exchange = table.formatted_results.get(table.formatted_results[name]) == name
    is_renaming = not isinstance(table.key_type, Enum) and not is_exchange
    return is_renaming or _is_checked_in_base(table, name, rows)


def _report_bypassed_members(table: Table, *, lossy: bool) -> Iterator[Violation]:
    enum = table.result_type
    if not isinstance(enum, Enum):
        return
    for name, (key, rows) in table.entries.items():
        if bool(rows[0].lossy) != lossy or _is_checked_in_base(table, name, rows):
            continue
        members = find_members_by_name(key, enum)
        if not members or _has_expected_result(rows[:1] if table.hand_written else rows, members):
            continue
        expected = members[0]
        alternative = "" if table.hand_written else ", or give the reason in `why`"
        yield Violation(
            rows[0].location,
            f"{format_pair(table, name)}, but `{enum}` has `{expected.name}`",
            f"map it to `{expected.name}`{alternative}",
            # The members of an inferred enum have no declaration to point to.
            None if table.hand_written else make_member_note(enum, expected),
            name,
        )


def _has_expected_result(rows: tuple[Row, ...], members: list[Member]) -> bool:
    return any(row.why or row.result in members for row in rows)


def _is_checked_in_base(table: Table, name: str, rows: tuple[Row, ...]) -> bool:
    """Whether the entry is inverted, or inherits `lossy` from a step of `through`."""
    return name in table.derived_keys and (
        table.derivation == "inverse"
        or (table.derivation == "through" and any(row.lossy for row in rows))
    )


def _normalize_text(text: str) -> str:
    return normalize_name(re.sub(r"\W", "", text))
