"""Packs a short list of small integers into one word, so that one comparison matches a list."""

from collections.abc import Collection
from typing import NamedTuple


class ListPacking(NamedTuple):
    """Fields of `bits` bits, least significant first: the length, then `arity` elements.

    A shorter list repeats its last element, so that packing needs no loop. An empty list is 0.
    The top bit is reserved to mark a list with an element that overflows its field.
    """

    arity: int
    bits: int

    def pack(self, elements: list[int]) -> int:
        fields = [len(elements), *elements, *elements[-1:] * (self.arity - len(elements))]
        return sum(field << index * self.bits for index, field in enumerate(fields))


def plan_list_packing(lists: Collection[list[int]]) -> ListPacking | None:
    """Return None if an element is negative or the longest list does not fit in a word."""
    arity = max(map(len, lists))
    fields = [arity, *[*elements for elements in lists]]
    # A multiple of four bits keeps the fields readable in hexadecimal.
    bits = -(-max(fields).bit_length() // 4) * 4
    return ListPacking(arity, bits) if min(fields) >= 0 and (arity + 1) * bits < 64 else None
