"""An order-preserving perfect hash of distinct 64-bit words.

Two bit fields of a word's hash select two slots of one table, and the XOR of their values is the
word's row (Czech, Havas and Majewski, 1992). Rows therefore keep the schema's order and have no
gaps. They are numbered from 1, because row 0 represents a miss.
"""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

UINT64_MASK = (1 << 64) - 1
# Up to this count, a table with two to four slots per word can be collision-free by itself.
_MAX_DIRECT_WORDS = 20
# Above this count, trying the weaker hash first costs more than the saved multiplication gains.
_MAX_UNMIXED_WORDS = 2048
# Above this load factor, most attempts fail.
_MAX_LOAD_FACTOR = 0.9


class PerfectHash(NamedTuple):
    """hash = word * multiplier; if `is_remixed`, hash = (hash ^ hash >> 32) * multiplier.

    The top `bits` bits of the hash index `slots`. If `is_paired`, the next `bits` bits index its
    second half, and the row is the XOR of both values. Any other word gets an arbitrary row,
    which can exceed the last row if `is_paired`.
    """

    multiplier: int
    is_remixed: bool
    bits: int
    is_paired: bool
    slots: tuple[int, ...]


def generate_multipliers(count: int) -> Iterator[int]:
    """Yield pseudorandom odd integers that are the same on every machine."""
    for seed in range(count):
        yield int.from_bytes(blake2b(b"%d" % seed, digest_size=8).digest()) | 1


def find_perfect_hash(words: Sequence[int]) -> PerfectHash | None:
    """Return the cheapest hash that a bounded search finds, if any."""
    count = len(words)
    if count <= _MAX_DIRECT_WORDS and (direct := _find_direct_hash(words)):
        return direct
    min_bits = max(1, int(count / _MAX_LOAD_FACTOR).bit_length())
    remix_options = (False, True) if count <= _MAX_UNMIXED_WORDS else (True,)
    for bits in (min_bits, min_bits + 1):
        for is_remixed in remix_options:
            for multiplier in generate_multipliers(24):
                hashes = [word * multiplier & UINT64_MASK for word in words]
                if is_remixed:
                    hashes = [(value ^ value >> 32) * multiplier & UINT64_MASK for value in hashes]
                if slots := assign_slots(hashes, bits):
                    return PerfectHash(multiplier, is_remixed, bits, True, slots)
    return None


def _find_direct_hash(words: Sequence[int]) -> PerfectHash | None:
    bits = len(words).bit_length() + 1
    for multiplier in generate_multipliers(1000):
        hashes = ((word * multiplier & UINT64_MASK) >> 64 - bits for word in words)
        rows = {slot: row for row, slot in enumerate(hashes, 1)}
        if len(rows) == len(words):
            slots = tuple(rows.get(slot, 0) for slot in range(1 << bits))
            return PerfectHash(multiplier, False, bits, False, slots)
    return None


def assign_slots(hashes: list[int], bits: int) -> tuple[int, ...] | None:
    """Treat slots as vertices and rows as edges. Return None if that graph has a cycle."""
    half = 1 << bits
    first_slots = [value >> 64 - bits for value in hashes]
    second_slots = [half + (value >> 64 - 2 * bits & half - 1) for value in hashes]
    degrees = [0] * (2 * half)
    # The XOR of a slot's rows equals its only row once its degree is 1.
    rows = [0] * (2 * half)
    for endpoints in (first_slots, second_slots):
        for row, slot in enumerate(endpoints, 1):
            degrees[slot] += 1
            rows[slot] ^= row

    peeling_order = []
    for slot in range(2 * half):
        while degrees[slot] == 1:
            row = rows[slot]
            neighbor = first_slots[row - 1] ^ second_slots[row - 1] ^ slot
            peeling_order.append(slot)
            degrees[slot] = 0
            degrees[neighbor] -= 1
            rows[neighbor] ^= row
            slot = neighbor
    if len(peeling_order) < len(hashes):
        return None

    values = [0] * (2 * half)
    for slot in reversed(peeling_order):
        row = rows[slot]
        values[slot] = values[first_slots[row - 1] ^ second_slots[row - 1] ^ slot] ^ row
    return tuple(values)
