"""Fixed-width integer types."""

from collections.abc import Collection
from typing import NamedTuple, Self


class IntType(NamedTuple):
    bits: int = 32
    signed: bool = True

    @classmethod
    def parse(cls, name: str) -> Self:
        return cls(int(name.lstrip("uint")), not name.startswith("u"))

    @property
    def min_value(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def max_value(self) -> int:
        return (1 << (self.bits - 1 if self.signed else self.bits)) - 1

    def can_represent(self, value: int) -> bool:
        return self.min_value <= value <= self.max_value

    def __str__(self) -> str:
        return f"{'' if self.signed else 'u'}int{self.bits}"


def find_narrowest_type(values: Collection[int], min_bits: int = 32) -> IntType | None:
    """Return the narrowest type of at least `min_bits` for `values`, preferring signed types."""
    bounds = min(values, default=0), max(values, default=0)
    widths = (bits for bits in (8, 16, 32, 64) if bits >= min_bits)
    candidates = (IntType(bits, signed) for bits in widths for signed in (True, False))
    return next((type_ for type_ in candidates if all(map(type_.can_represent, bounds))), None)
