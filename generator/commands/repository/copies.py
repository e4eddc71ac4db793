"""Groups the copies of an enum, in time linear in the number of members."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from generator.commands.repository.enums import RepositoryEnum
from generator.naming import normalize_name

MIN_SHARED_MEMBERS = 3
_MIN_OVERLAP = 0.6
# This many equal ids identify a copy, whatever the type names are.
_LONG_RUN = 6
# Unrelated groups of constants often have a few names and values in common.
_LONG_CONSTANT_RUN = 4
_ARGUMENT_INDEX_WORDS = frozenset({"input", "output", "index", "indice", "idx", "arg", "operand"})
# An item is paired with at most this many earlier items for each of its features.
_WINDOW_SIZE = 32


@dataclass(frozen=True, eq=False)
class EnumPair:
    """Two enums that have member names in common."""

    first: RepositoryEnum
    second: RepositoryEnum

    @cached_property
    def shared_stems(self) -> list[str]:
        smaller, larger = sorted((self.first.members_by_stem, self.second.members_by_stem), key=len)
        return [stem for stem in smaller if stem in larger]

    @cached_property
    def ids(self) -> dict[str, tuple[int, int]]:
        """Both ids of each shared member, where both are known."""
        first, second = self.first.members_by_stem, self.second.members_by_stem
        pairs = ((stem, first[stem].value, second[stem].value) for stem in self.shared_stems)
        return {stem: (a, b) for stem, a, b in pairs if a is not None and b is not None}

    @cached_property
    def conflicts(self) -> list[str]:
        """The shared members whose ids differ."""
        return [
            stem for stem, (first, second) in self.ids.items() if not _are_equal_ids(first, second)
        ]

    @property
    def equal_count(self) -> int:
        return len(self.ids) - len(self.conflicts)

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.first.members_by_stem), len(self.second.members_by_stem)

    @property
    def similarity(self) -> float:
        """The Jaccard index of the member names."""
        return len(self.shared_stems) / (sum(self.sizes) - len(self.shared_stems))

    @property
    def has_same_name(self) -> bool:
        names = (normalize_name(enum.name) for enum in (self.first, self.second))
        return self.first.has_type_name and self.second.has_type_name and len(set(names)) == 1

    @property
    def has_similar_name(self) -> bool:
        """Whether the words of one type name include those of the other."""
        smaller, larger = sorted((self.first.type_words, self.second.type_words), key=len)
        return self.has_same_name or bool(smaller and smaller <= larger)

    @property
    def has_same_numbering(self) -> bool:
        """Whether at least half of the shared members have equal ids."""
        return self.equal_count >= max(2, len(self.conflicts))

    @property
    def is_copy(self) -> bool:
        """Whether the ids are probably meant to be equal."""
        if not self.has_same_numbering:
            return False
        if self.equal_count >= _LONG_RUN:
            return self.has_similar_name or self.equal_count >= 3 * len(self.conflicts)
        if self.first.scanned.kind != "enum" and self.second.scanned.kind != "enum":
            return self.has_similar_name and self.equal_count >= _LONG_CONSTANT_RUN
        return self.has_similar_name and self.equal_count >= MIN_SHARED_MEMBERS

    def get_other(self, enum: RepositoryEnum) -> RepositoryEnum:
        return self.second if enum is self.first else self.first


class CopyGroup(NamedTuple):
    # The probable original first. Two of them may be related only through a third.
    enums: tuple[RepositoryEnum, ...]
    # The pairs that connect them, with or without conflicting ids.
    pairs: tuple[EnumPair, ...]


def find_similar_pairs(enums: Sequence[RepositoryEnum]) -> list[EnumPair]:
    """Return the pairs in different files that share most member names of the smaller enum."""
    candidates = [enum for enum in enums if _can_be_copy(enum)]
    pairs = (
        EnumPair(candidates[first], candidates[second])
        for first, second in find_overlapping_sets([enum.members_by_stem for enum in candidates])
        if candidates[first].source.path != candidates[second].source.path
    )
    return [
        pair
        for pair in pairs
        if len(pair.shared_stems) >= max(MIN_SHARED_MEMBERS, _MIN_OVERLAP * min(pair.sizes))
    ]


def group_copies(pairs: Iterable[EnumPair]) -> list[CopyGroup]:
    """Return the connected components of those `pairs` that are copies."""
    pairs_by_enum: dict[RepositoryEnum, list[EnumPair]] = {}
    for pair in pairs:
        if pair.is_copy:
            pairs_by_enum.setdefault(pair.first, []).append(pair)
            pairs_by_enum.setdefault(pair.second, []).append(pair)
    groups, visited = [], set[RepositoryEnum]()
    for start in pairs_by_enum:
        if start in visited:
            continue
        visited.add(start)
        enums = [start]
        for enum in enums:
            for pair in pairs_by_enum[enum]:
                if (other := pair.get_other(enum)) not in visited:
                    visited.add(other)
                    enums.append(other)
        group_pairs = (pair for enum in enums for pair in pairs_by_enum[enum] if pair.first is enum)
        enums_by_rank = sorted(enums, key=get_authority, reverse=True)
        groups.append(CopyGroup(tuple(enums_by_rank), tuple(group_pairs)))
    return groups


def get_authority(enum: RepositoryEnum) -> tuple[bool, int, bool, int]:
    """Return a sort key that is greatest for the enum from which others are probably copied."""
    depth = len(enum.source.path.parts)
    return enum.is_idl or enum.is_header, len(enum.members_by_stem), enum.is_idl, -depth


def find_overlapping_sets(sets: Sequence[Iterable[Hashable]]) -> Iterator[tuple[int, int]]:
    """Yield the index pairs of `sets` that probably share over a quarter of the smaller set."""
    indexes_by_feature: dict[Hashable, list[int]] = {}
    sizes = []
    for index, features in enumerate(sets):
        hits, size = list[int](), 0
        for feature in features:
            indexes = indexes_by_feature.setdefault(feature, [])
            hits += indexes[-_WINDOW_SIZE:]
            indexes.append(index)
            size += 1
        sizes.append(size)
        for other, hit_count in Counter(hits).items():
            if hit_count >= 2 and 4 * hit_count > min(size, sizes[other]):
                yield other, index


def _are_equal_ids(first: int, second: int) -> bool:
    """One copy may be signed and the other unsigned."""
    low, high = sorted((first, second))
    return low == high or (low < 0 and high - low in (2**8, 2**16, 2**32, 2**64))


def _can_be_copy(enum: RepositoryEnum) -> bool:
    scanned, member_count = enum.scanned, len(enum.integer_members)
    if member_count < MIN_SHARED_MEMBERS or scanned.owner == "function":
        return False
    # Each operator numbers its own arguments.
    is_local = enum.language == "c" and (scanned.owner == "class" or not enum.is_header)
    if is_local and enum.type_words & _ARGUMENT_INDEX_WORDS:
        return False
    if scanned.kind == "enum":
        return bool(scanned.name or enum.prefix)
    # Settings and traits repeat values, and the members of an enum rarely do.
    return 4 * len(enum.enum.members) > 3 * member_count
