"""Exhaustiveness: every member of the key enum has an entry or is `unsupported`."""

import re
from collections.abc import Iterator

from generator.ir import Enum, Member, Table, format_value
from generator.rules.messages import format_names, format_table
from generator.rules.name_matching import find_results_by_name
from generator.rules.registry import TableRows, Violation, register_rule

# Above this count, the unmapped members share one diagnostic.
_MAX_SEPARATE_DIAGNOSTICS = 5
_COUNT_SENTINEL = re.compile(
    r"(?i:(^|_)(count|num|last|end|max_?enum)(_|$))|Count$|^k?Num[A-Z]|Last$"
)


@register_rule("unmapped", "error")
def check_exhaustiveness(subject: TableRows) -> Iterator[Violation]:
    """Report members of the key enum that are neither mapped nor `unsupported`."""
    table = subject.table
    members = find_unmapped_members(table)
    if not members:
        return
    prefix = f"{format_table(table)} has no entry for"
    if table.hand_written:
        names = format_names([member.declared_name or member.name for member in members])
        hint = "they remain misses, listed in `unsupported`; map those that should not be"
        # A table with under a third of the members is probably partial by design.
        is_sparse = len(members) > 2 * len(table.entries.keys() | table.unsupported.keys())
        yield Violation(
            table.location, f"{prefix} {names}", hint, severity="warning" if is_sparse else None
        )
    elif len(members) > _MAX_SEPARATE_DIAGNOSTICS:
        names = ", ".join(member.name for member in members)
        message = f"{prefix} {len(members)} members of `{table.key_type}`"
        hint = f"add them to `pairs`, or write `unsupported: [{names}]`"
        yield Violation(table.location, message, hint)
    else:
        result_type = table.result_type
        for member in members:
            hint = "add it to `pairs` or to `unsupported`"
            if isinstance(result_type, Enum) and (
                closest := result_type.suggester.find_closest(member.name)
            ):
                hint += f"; the closest member of `{result_type}` is `{closest}`"
            yield Violation(table.location, f"{prefix} `{table.key_type}.{member.name}`", hint)


def find_unmapped_members(table: Table) -> list[Member]:
    """Return the members that need an entry in `table` and have none."""
    enum = table.key_type
    if not isinstance(enum, Enum):
        return []
    # A hand-written predicate need not name the members that it rejects.
    if table.hand_written and (enum.partial or table.result_type == "bool"):
        return []
    is_bitwise = table.is_bitwise and not table.hand_written
    keys = enum.atomic_flags if is_bitwise else enum.members
    members = [
        member
        for member in keys
        if member.name not in table.entries
        and member.name not in table.unsupported
        and member.name not in table.invalid_keys
    ]
    if table.hand_written:
        return [member for member in members if not _is_implicitly_handled(table, enum, member)]
    return members


def is_count_sentinel(name: str) -> bool:
    """Whether a last member called `name` is probably the member count."""
    return bool(_COUNT_SENTINEL.search(name))


def _is_implicitly_handled(table: Table, enum: Enum, member: Member) -> bool:
    """Whether `member` is a trailing count, or the miss value is its result by name."""
    if member is enum.members[-1] and is_count_sentinel(member.declared_name):
        return True
    miss_value = table.miss_value
    return miss_value is not None and format_value(miss_value) in find_results_by_name(
        table, member
    )
