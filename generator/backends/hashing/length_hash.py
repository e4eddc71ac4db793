"""A perfect hash of string keys that has its own multiplier and word offsets for each length.

The keys of one length are few, so a multiplier that maps them to free slots is found quickly, as
in hash and displace (Pagh, 1999). A lookup then reads one slot, where `PerfectHash` reads two.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import prod
from typing import NamedTuple

from generator.backends.hashing.perfect_hash import UINT64_MASK, generate_multipliers
from generator.backends.hashing.strings import WORD_SIZE, LoadPlan, rotate_word

_UINT32_MASK = (1 << 32) - 1
_MAX_HASHED_WORDS = 4
_MAX_BITS = 12
_MULTIPLIER_COUNT = 2000
# A table size is tried only if every length can expect this many usable multipliers.
_MIN_EXPECTED_MULTIPLIERS = 3


class HashedWord(NamedTuple):
    # By text length, for the lengths from eight on. The word of a shorter text is 0.
    offsets: Mapping[int, int]
    rotation: int


class LengthHash(NamedTuple):
    """digest = boundary word, or its low half if `is_truncated`, + each of `words` rotated left.

    The top `bits` bits of digest * `multipliers[length]` index `slots`, which contains the
    candidate row. Rows are numbered from 1, and slot 0 is empty.
    """

    is_truncated: bool
    words: tuple[HashedWord, ...]
    multipliers: tuple[int, ...]
    bits: int
    slots: tuple[int, ...]


def find_length_hash(
    keys: Sequence[bytes], loads: LoadPlan, allow_any_offset: bool = False
) -> LengthHash | None:
    """Return None if too many keys have the same length. `loads` must cover every key.

    Unless `allow_any_offset`, only inner words are hashed, so that each is loaded once.
    """
    groups = {length: list(group) for length, group in groupby(sorted(keys, key=len), key=len)}
    # The largest groups are assigned first, while most slots are free. Sizes are rounded, so that
    # a new key rarely changes the order, and with it the slots of other keys.
    groups = dict(sorted(groups.items(), key=lambda item: -len(item[1]).bit_length()))
    min_bits = len(keys).bit_length()
    feasible_bits = [
        bits
        for bits in range(min_bits, min(min_bits + 3, _MAX_BITS) + 1)
        if _is_feasible(map(len, groups.values()), 1 << bits)
    ]
    if not feasible_bits or not (digest := _plan_digest(groups, loads, allow_any_offset)):
        return None
    is_truncated, words, digests = digest
    candidates = list(generate_multipliers(_MULTIPLIER_COUNT))
    for bits in feasible_bits:
        keys_by_slot: dict[int, bytes | None] = {0: None}
        multipliers = [0] * (loads.max_length + 1)
        for length, group in groups.items():
            for multiplier in candidates:
                slots = {
                    (digests[key] * multiplier & UINT64_MASK) >> 64 - bits: key for key in group
                }
                if len(slots) == len(group) and keys_by_slot.keys().isdisjoint(slots):
                    multipliers[length] = multiplier
                    keys_by_slot |= slots
                    break
            else:
                break
        else:
            rows: dict[bytes | None, int] = {key: row for row, key in enumerate(keys, 1)}
            table = tuple(rows.get(keys_by_slot.get(slot), 0) for slot in range(1 << bits))
            return LengthHash(is_truncated, words, tuple(multipliers), bits, table)
    return None


def _is_feasible(group_sizes: Iterable[int], slot_count: int) -> bool:
    free_count = slot_count - 1
    for size in group_sizes:
        probability = prod((free_count - index) / slot_count for index in range(size))
        if probability * _MULTIPLIER_COUNT < _MIN_EXPECTED_MULTIPLIERS:
            return False
        free_count -= size
    return True


def _plan_digest(
    groups: Mapping[int, list[bytes]], loads: LoadPlan, allow_any_offset: bool
) -> tuple[bool, tuple[HashedWord, ...], dict[bytes, int]] | None:
    """Return the cheapest digest that separates the keys of each length, and its values."""

    def is_injective(digests: Mapping[bytes, int]) -> bool:
        return len({(len(key), digest) for key, digest in digests.items()}) == len(digests)

    boundary_words = {
        key: loads.load_boundary_word(key) for key in [*group for group in groups.values()]
    }
    # The low half is available sooner if it needs fewer loads and no branch.
    halves = {key: word & _UINT32_MASK for key, word in boundary_words.items()}
    if (loads.is_split or 4 <= loads.min_length < WORD_SIZE) and is_injective(halves):
        return True, (), halves
    for rotation_step in (0, 11):
        digests, words = dict(boundary_words), list[HashedWord]()
        while not is_injective(digests) and len(words) < _MAX_HASHED_WORDS:
            offsets, rotation = {}, rotation_step * (len(words) + 1)
            for length in range(max(loads.min_length, WORD_SIZE), loads.max_length + 1):
                candidates = (
                    list(range(length - WORD_SIZE + 1))
                    if allow_any_offset
                    else loads.list_offsets(length)
                )
                used = {word.offsets[length] for word in words}
                unused = [offset for offset in candidates if offset not in used]
                offsets[length] = _add_best_word(
                    digests, groups.get(length, []), unused or [0], rotation
                )
            words.append(HashedWord(offsets, rotation))
        if is_injective(digests):
            return False, tuple(words), digests
    return None


def _add_best_word(
    digests: dict[bytes, int], keys: list[bytes], offsets: list[int], rotation: int
) -> int:
    """Add the word that separates the most `keys` to their `digests`, and return its offset."""

    def compute_sums(offset: int) -> list[int]:
        words = (int.from_bytes(key[offset : offset + WORD_SIZE], "little") for key in keys)
        return [
            digests[key] + rotate_word(word, rotation) & UINT64_MASK
            for key, word in zip(keys, words, strict=True)
        ]

    best_offset = max(offsets, key=lambda offset: len(set(compute_sums(offset))))
    digests.update(zip(keys, compute_sums(best_offset), strict=True))
    return best_offset
