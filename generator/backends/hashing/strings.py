"""Indexes string keys with a fixed number of word-sized loads and no loop.

A text is loaded as its *boundary word*, which combines its first and last bytes, and as eight-byte
*inner words* that cover the remainder and overlap if it is short. A subset of the words is hashed,
and all of them are then compared with those of the candidate row.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from generator.backends.hashing.perfect_hash import (
    UINT64_MASK,
    PerfectHash,
    find_perfect_hash,
    generate_multipliers,
)

WORD_SIZE = 8
# A text shorter than a word has no inner bytes. Its inner words are loaded from this offset of a
# zero-filled block, and so are those of its row if that is zero-padded.
ZERO_WORD_OFFSET = 8
_MAX_INNER_WORDS = 32
# Each key that is excluded from the hash costs one comparison.
_MAX_OUTLIERS = 8
# The cost of a mispredicted branch, in word loads.
_BRANCH_COST = 40
# Words are ranked on at most this many keys, which keeps the search linear.
_SAMPLE_SIZE = 1024
# From this fraction of keys under four bytes, a branch for them costs more than split loads.
_MIN_SHORT_KEY_FRACTION = 0.1


class LoadPlan(NamedTuple):
    """How texts of `min_length` to `max_length` bytes are loaded. Words are little-endian."""

    min_length: int
    max_length: int
    # Whether the boundary word is the first two bytes, the last two and four more, which needs no
    # branch for a text of two or three bytes.
    is_split: bool = False

    @property
    def is_wide(self) -> bool:
        """Whether the boundary word is the last eight bytes, not the first and the last four."""
        return self.min_length >= WORD_SIZE

    @property
    def word_starts(self) -> range:
        """The offsets of the inner words in the longest text."""
        first = 0 if self.is_wide else 6 if self.is_split else 4
        return range(first, first + self.max_length - WORD_SIZE, WORD_SIZE)

    def get_offset(self, start: int, length: int) -> int:
        """Return the offset of the word `start` in a text of `length` bytes."""
        return min(start, length - WORD_SIZE) if length >= WORD_SIZE else ZERO_WORD_OFFSET

    def list_offsets(self, length: int) -> list[int]:
        """Return the offsets of the fewest inner words that cover a text of `length` bytes."""
        word_count = (length - 1) // WORD_SIZE
        return [self.get_offset(start, length) for start in self.word_starts[:word_count]]

    def load_boundary_word(self, text: bytes) -> int:
        if self.is_wide:
            return int.from_bytes(text[-WORD_SIZE:], "little")
        if self.is_split:
            middle = text[2:6] if len(text) >= 6 else text[:4] if len(text) >= 4 else b""
            return int.from_bytes(text[:2] + text[-2:] + middle, "little")
        if len(text) < 4:
            return text[0] | text[len(text) // 2] << 8 | text[-1] << 16
        return int.from_bytes(text[:4] + text[-4:], "little")

    def load_inner_word(self, start: int, text: bytes) -> int:
        offset = self.get_offset(start, len(text))
        return int.from_bytes(text[offset : offset + WORD_SIZE], "little")


class Digest(NamedTuple):
    """Reduces a text to one word, starting from boundary word + length * `length_factor`.

    Each of `words` is then rotated left and added. With a `mix_multiplier`, the sum is first
    multiplied by it and XORed with its own upper half, which separates highly regular keys.
    """

    length_factor: int
    # The start and the rotation of each hashed inner word.
    words: tuple[tuple[int, int], ...]
    mix_multiplier: int | None


class StringIndex(NamedTuple):
    loads: LoadPlan
    digest: Digest
    hash: PerfectHash
    # Indexes into the input keys, in row order: first the hashed keys, then the keys whose length
    # is outside the load plan and that are compared individually.
    hashed: tuple[int, ...]
    outliers: tuple[int, ...]


def build_string_index(keys: Sequence[bytes]) -> StringIndex | None:
    """Index distinct keys. Return None if most are too long or the bounded search fails."""
    loads = _plan_loads(sorted(len(key) for key in keys if key))
    if loads is None:
        return None
    in_range = [loads.min_length <= len(key) <= loads.max_length for key in keys]
    hashed = tuple(index for index, is_hashed in enumerate(in_range) if is_hashed)
    outliers = tuple(index for index, is_hashed in enumerate(in_range) if not is_hashed)
    for digest, values in _generate_digests([keys[index] for index in hashed], loads):
        if len(set(values)) == len(values) and (perfect_hash := find_perfect_hash(values)):
            return StringIndex(loads, digest, perfect_hash, hashed, outliers)
    return None


def rotate_word(word: int, rotation: int) -> int:
    return (word << rotation | word >> 64 - rotation) & UINT64_MASK


def _plan_loads(lengths: list[int]) -> LoadPlan | None:
    """Exclude the longest keys if loading their words would slow down all other lookups."""
    count = len(lengths)
    loadable_count = sum(length <= WORD_SIZE * (_MAX_INNER_WORDS + 1) for length in lengths)
    if 2 * loadable_count <= count:
        return None

    def estimate_cost(kept_count: int) -> float:
        word_count = len(LoadPlan(lengths[0], lengths[kept_count - 1]).word_starts)
        # The half word keeps an outlier from being chosen for a negligible gain.
        penalty = (kept_count < loadable_count) / 2
        return word_count + penalty + _BRANCH_COST * (count - kept_count) / count

    candidates = range(loadable_count, max(0, loadable_count - _MAX_OUTLIERS - 1), -1)
    max_length = lengths[min(candidates, key=estimate_cost) - 1]
    short_count = sum(length < 4 for length in lengths)
    is_split = lengths[0] >= 2 and short_count >= _MIN_SHORT_KEY_FRACTION * count
    return LoadPlan(lengths[0], max_length, is_split)


def _generate_digests(keys: list[bytes], loads: LoadPlan) -> Iterator[tuple[Digest, list[int]]]:
    """Yield candidate digests, cheapest first, each with its value for every key."""
    boundary_words = [loads.load_boundary_word(key) for key in keys]
    columns = _select_inner_words(keys, boundary_words, loads)
    unmixed = [(factor, step, None) for factor in (1, 0x2545F491) for step in (11, 23, 37)]
    mixed = [(multiplier >> 33, 11, multiplier) for multiplier in generate_multipliers(8)]
    for factor, step, multiplier in (*unmixed, *mixed):
        words = tuple((start, step * index % 63 + 1) for index, start in enumerate(columns, 1))
        values = [
            word + len(key) * factor & UINT64_MASK
            for word, key in zip(boundary_words, keys, strict=True)
        ]
        for start, rotation in words:
            if multiplier:
                products = (value * multiplier & UINT64_MASK for value in values)
                values = [product ^ product >> 32 for product in products]
            values = [
                value + rotate_word(word, rotation) & UINT64_MASK
                for value, word in zip(values, columns[start], strict=True)
            ]
        yield Digest(factor, words, multiplier), values


def _select_inner_words(
    keys: list[bytes], boundary_words: list[int], loads: LoadPlan
) -> dict[int, list[int]]:
    """Greedily select words that distinguish the keys. Map each start to its value per key."""
    columns: dict[int, list[int]] = {}
    signatures = list(zip(boundary_words, map(len, keys), strict=True))
    collisions = _split_groups([list(range(len(keys)))], signatures)
    while collisions:
        sample = [
            (group, keys[index]) for group, indexes in enumerate(collisions) for index in indexes
        ][:_SAMPLE_SIZE]
        best_start = max(
            (start for start in loads.word_starts if start not in columns),
            key=lambda start: len(
                {(group, loads.load_inner_word(start, key)) for group, key in sample}
            ),
        )
        columns[best_start] = [loads.load_inner_word(best_start, key) for key in keys]
        collisions = _split_groups(collisions, columns[best_start])
    return dict(sorted(columns.items()))


def _split_groups(groups: list[list[int]], values: Sequence[Hashable]) -> list[list[int]]:
    """Partition groups of indexes by `values`, and keep the parts with several indexes."""
    parts: dict[tuple[int, Hashable], list[int]] = {}
    for group, indexes in enumerate(groups):
        for index in indexes:
            parts.setdefault((group, values[index]), []).append(index)
    return [part for part in parts.values() if len(part) > 1]
