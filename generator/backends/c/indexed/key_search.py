"""The helper function that maps a key to its row, or to row 0 for a miss."""

from typing import NamedTuple

from generator.backends.c.indexed.data import DataArray, DataColumn, DataNames, make_integer_array
from generator.backends.c.syntax import format_integer
from generator.backends.hashing.integers import ArrayIndex, IntegerIndex, RangeIndex
from generator.backends.hashing.perfect_hash import UINT64_MASK, PerfectHash


class HashStep(NamedTuple):
    hash: PerfectHash
    # The row that an out-of-range hash is clamped to; 0 if padding rows make that unnecessary.
    max_row: int
    row_count: int
    slots: DataArray


class RangeSearch(NamedTuple):
    # The operation that converts a key to an offset from the smallest key, and the offset limit.
    rebase: str
    span: int


class KeySearch(NamedTuple):
    name: str
    template: str
    # The template variable `search`.
    view: object
    columns: list[DataColumn]
    arrays: list[DataArray]
    row_count: int
    # The number of leading rows that contain their key as a string literal.
    literal_row_count: int = 0
    # The row at each index, where row 0 fills the gaps; empty if the rows keep their order.
    row_order: tuple[int, ...] = ()
    # The name that this search offers for the file's one load helper.
    load_function: str = ""


def plan_integer_search(
    names: DataNames, index: IntegerIndex, keys: list[int], is_compact: bool
) -> KeySearch:
    """`keys` are in row order."""
    name, row_count = names.declare_helper("find_row"), len(keys) + 1
    if isinstance(index, RangeIndex):
        view = RangeSearch(format_rebase(index.min_key), len(keys))
        return KeySearch(name, "c/indexed/search_range.j2", view, [], [], row_count)
    if isinstance(index, ArrayIndex):
        view = RangeSearch(format_rebase(index.min_key), len(index.rows))
        slots = make_integer_array(
            names.locals.slots, f"The row of each key from {index.min_key} on.", index.rows
        )
        return KeySearch(name, "c/indexed/search_array.j2", view, [], [slots], row_count)
    # A padding row matches the key 0, so the hash of 0 must not select one.
    is_zero_safe = index.slots[0] ^ index.slots[len(index.slots) // 2] <= len(keys)
    step = plan_hash_step(names, index, len(keys), allow_padding=is_zero_safe and not is_compact)
    columns = [DataColumn.from_integers(names.locals.key, [0, *keys])]
    return KeySearch(name, "c/indexed/search_hash.j2", step, columns, [step.slots], step.row_count)


def plan_hash_step(
    names: DataNames, perfect_hash: PerfectHash, key_count: int, allow_padding: bool
) -> HashStep:
    """Padding the rows to a power of two makes the bounds check unnecessary."""
    subject = "The XOR of two slots" if perfect_hash.is_paired else "One slot"
    slots = make_integer_array(
        names.locals.slots, f"{subject} is a key's candidate row.", perfect_hash.slots
    )
    if perfect_hash.is_paired and allow_padding:
        return HashStep(perfect_hash, 0, 1 << key_count.bit_length(), slots)
    return HashStep(perfect_hash, key_count if perfect_hash.is_paired else 0, key_count + 1, slots)


def format_rebase(min_key: int) -> str:
    return (
        f" {'-' if min_key > 0 else '+'} {format_integer(abs(min_key) & UINT64_MASK)}"
        if min_key
        else ""
    )
