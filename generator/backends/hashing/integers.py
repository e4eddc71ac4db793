"""Indexes integer keys by subtraction, by an array, or by a perfect hash."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from generator.backends.hashing.perfect_hash import UINT64_MASK, PerfectHash, find_perfect_hash

# An array with more slots per key is larger than a hash table with its stored keys.
_MAX_SLOTS_PER_KEY = 4
# Compilers convert a switch to an array of results down to about this density.
_MIN_SWITCH_DENSITY = 0.4


class RangeIndex(NamedTuple):
    """Consecutive ascending keys: `min_key` has row 1."""

    min_key: int


class ArrayIndex(NamedTuple):
    """The row of each integer from `min_key` on, or 0 if it is not a key."""

    min_key: int
    rows: tuple[int, ...]


type IntegerIndex = RangeIndex | ArrayIndex | PerfectHash


def is_dense(keys: Collection[int]) -> bool:
    """Return whether a switch with integer results is as fast as a table for `keys`."""
    return len(keys) >= _MIN_SWITCH_DENSITY * (max(keys) - min(keys) + 1)


def has_gaps(keys: Collection[int]) -> bool:
    return len(keys) != max(keys) - min(keys) + 1


def build_integer_index(keys: Sequence[int]) -> IntegerIndex | None:
    """Index distinct keys that all fit int64 or all fit uint64. Rows are numbered from 1."""
    min_key = min(keys)
    span = max(keys) - min_key + 1
    if all(key == expected for expected, key in enumerate(keys, min_key)):
        return RangeIndex(min_key)
    if span <= _MAX_SLOTS_PER_KEY * len(keys):
        rows = {key: row for row, key in enumerate(keys, 1)}
        return ArrayIndex(min_key, tuple(rows.get(min_key + offset, 0) for offset in range(span)))
    return find_perfect_hash([key & UINT64_MASK for key in keys])
