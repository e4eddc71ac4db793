"""Chooses how a function finds its row: with a switch, or with an index into a table."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.backends.comments import to_single_line
from generator.backends.hashing.integers import IntegerIndex, build_integer_index
from generator.backends.hashing.packing import ListPacking, plan_list_packing
from generator.backends.hashing.strings import StringIndex, build_string_index
from generator.backends.lowering.query import Query, to_integer
from generator.ir import Entry, Enum, Member, Row

# With fewer keys, a switch is more readable and about as fast.
MIN_INDEXED_KEYS = 8


class IndexedLayout(NamedTuple):
    key_index: StringIndex | IntegerIndex
    # In row order.
    entries: list[Entry]
    # Set if rows have dtype lists.
    packing: ListPacking | None


def can_index(query: Query) -> bool:
    """Return whether the keys are numerous enough for an index, and known in every build."""
    function, enum = query.function, query.key_type
    if (
        function.layout == "switch"
        or len(query.entries) < MIN_INDEXED_KEYS
        or query.has_build_conditions
    ):
        return False
    return not isinstance(enum, Enum) or (enum.has_ids and not enum.partial)


def plan_indexed_layout(query: Query) -> IndexedLayout | None:
    """Return None if the function should be a switch, or if no index exists for its keys."""
    # A symbol need not be a constant, so it cannot be stored.
    if not can_index(query) or (query.result_type == "symbol" and not query.function.is_predicate):
        return None
    packing = _plan_dtype_packing(query) if query.uses_dtypes else None
    if query.uses_dtypes and not packing:
        return None
    if query.key_type == "string":
        string_index = build_string_index([str(key).encode() for key, _ in query.entries])
        if string_index is None:
            return None
        order = (*string_index.hashed, *string_index.outliers)
        return IndexedLayout(string_index, [query.entries[index] for index in order], packing)
    entries = sorted(query.entries, key=lambda entry: to_integer(entry.key))
    integer_index = build_integer_index([to_integer(key) for key, _ in entries])
    return None if integer_index is None else IndexedLayout(integer_index, entries, packing)


def get_dtype_ids(row: Row) -> list[int]:
    return [*map(to_integer, row.when or ())]


def _plan_dtype_packing(query: Query) -> ListPacking | None:
    dtypes = query.function.table.overload_on
    if not (dtypes and dtypes.has_ids):
        return None
    return plan_list_packing([get_dtype_ids(row) for _, rows in query.entries for row in rows])


def find_missed_members(query: Query) -> Iterator[tuple[Member, str]]:
    """Yield the members that an exhaustive switch lists as misses, each with the reason."""
    enum, table = query.key_type, query.function.table
    if not isinstance(enum, Enum):
        return
    mapped = {key.name for key, _ in query.entries if isinstance(key, Member)}
    for member in enum.members:
        if member.name in table.entries:
            if member.name not in mapped:
                yield member, "lossy"
        elif not (unsupported := table.unsupported.get(member.name)):
            yield member, "unsupported"
        elif not unsupported.is_implicit:
            yield member, to_single_line(": ".join(filter(None, ("unsupported", unsupported.why))))


def needs_default_case(query: Query) -> bool:
    """Return whether some members are misses that `find_missed_members` does not list."""
    enum, unsupported = query.key_type, query.function.table.unsupported
    is_partial = isinstance(enum, Enum) and enum.partial
    return is_partial or any(key.is_implicit for key in unsupported.values())
