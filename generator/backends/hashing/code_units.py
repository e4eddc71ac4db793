"""Indexes UTF-16 keys by their length and a few code units, with 32-bit arithmetic.

JavaScript and C# strings offer no portable word loads. The caller compares the candidate's key.
"""

from collections.abc import Sequence
from typing import NamedTuple

from generator.backends.hashing.perfect_hash import assign_slots, generate_multipliers

_UINT32_MASK = (1 << 32) - 1
# With more samples, hashing the complete text is as fast.
_MAX_SAMPLES = 16
_MAX_OFFSET = 64
# Positions are ranked on at most this many keys, which keeps the search linear.
_MAX_RANKED_KEYS = 256
_FRACTION_BITS = 7

type Key = Sequence[int]


class Position(NamedTuple):
    """`length * numerator >> shift` if there is a numerator, else `offset` as in a Python index.

    Either is inside every text of the minimum length, so reading it needs no branch.
    """

    offset: int = 0
    numerator: int = 0
    shift: int = 0

    def read_unit(self, key: Key) -> int:
        return key[len(key) * self.numerator >> self.shift if self.numerator else self.offset]

    def __str__(self) -> str:
        if self.numerator:
            product = f"(length * {self.numerator})" if self.numerator > 1 else "length"
            return f"{product} >> {self.shift}"
        return f"length - {-self.offset}" if self.offset < 0 else str(self.offset)


class CodeUnitIndex(NamedTuple):
    """hash = length << 16; then for each position, hash = (hash + unit) * multiplier.

    The top `bits` bits of the hash index `slots`, and those of (hash ^ hash >> 15) * multiplier
    index its second half. The XOR of both values is the key's index plus one.
    """

    min_length: int
    max_length: int
    positions: tuple[Position, ...]
    multiplier: int
    bits: int
    slots: tuple[int, ...]


def build_code_unit_index(keys: Sequence[Key]) -> CodeUnitIndex | None:
    """Index distinct keys. Return None if one is empty, or if few samples cannot separate them."""
    min_length, max_length = min(map(len, keys)), max(map(len, keys))
    positions = _select_positions(keys, min_length) if min_length else None
    if positions is None:
        return None
    columns = [[position.read_unit(key) for key in keys] for position in positions]
    min_bits = (len(keys) + len(keys) // 8).bit_length()
    for bits in (min_bits, min_bits + 1):
        for multiplier in generate_multipliers(24):
            multiplier &= _UINT32_MASK
            values = [len(key) << 16 for key in keys]
            for column in columns:
                pairs = zip(values, column, strict=True)
                values = [(value + unit) * multiplier & _UINT32_MASK for value, unit in pairs]
            if slots := assign_slots(
                [_join_slots(item, multiplier, bits) for item in values], bits
            ):
                return CodeUnitIndex(min_length, max_length, positions, multiplier, bits, slots)
    return None


def _join_slots(value: int, multiplier: int, bits: int) -> int:
    """Return the two slot indexes in the top bits of a 64-bit word."""
    remixed = (value ^ value >> 15) * multiplier & _UINT32_MASK
    return (value >> 32 - bits << bits | remixed >> 32 - bits) << 64 - 2 * bits


def _list_positions(min_length: int, max_length: int) -> list[Position]:
    """Return the candidates, cheapest first."""
    offsets = range(min(min_length, _MAX_OFFSET))
    fractions = (
        Position(numerator=numerator, shift=shift)
        for shift in range(1, min(max_length.bit_length() + 1, _FRACTION_BITS) + 1)
        for numerator in range(1, 1 << shift, 2)
    )
    return [*map(Position, offsets), *(Position(~offset) for offset in offsets), *fractions]


def _select_positions(keys: Sequence[Key], min_length: int) -> tuple[Position, ...] | None:
    """Greedily select positions until no two keys have the same length and samples."""
    candidates = _list_positions(min_length, max(map(len, keys)))
    positions: list[Position] = []
    collisions = _find_collisions([(len(key), key) for key in keys])
    # One position is needed to mix the length into the top bits.
    while collisions or not positions:
        if len(positions) == _MAX_SAMPLES:
            return None
        sample = collisions[:_MAX_RANKED_KEYS]
        best = max(
            candidates,
            key=lambda item: len({(group, item.read_unit(key)) for group, key in sample}),
        )
        positions.append(best)
        collisions = _find_collisions(
            [(group << 16 | best.read_unit(key), key) for group, key in collisions]
        )
    return tuple(positions)


def _find_collisions(labeled_keys: list[tuple[int, Key]]) -> list[tuple[int, Key]]:
    """Return the keys that share their label, each with the number of its group."""
    groups: dict[int, list[Key]] = {}
    for label, key in labeled_keys:
        groups.setdefault(label, []).append(key)
    shared = (keys for keys in groups.values() if len(keys) > 1)
    return [(group, key) for group, keys in enumerate(shared) for key in keys]
