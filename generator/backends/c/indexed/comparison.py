"""Plans the loads that hash a text and compare it with the key of its candidate row."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from generator.backends.c.indexed.data import DataArray, DataNames, make_integer_matrix
from generator.backends.hashing.length_hash import HashedWord
from generator.backends.hashing.strings import WORD_SIZE, LoadPlan

BLOCK_SIZE = 16
# The inner words of a text under eight bytes are loaded from this offset of zero-filled memory,
# and from the same offset of its row's key, which has ended by then.
ZERO_OFFSET = WORD_SIZE - 1
# Blocks need an extra reduction, so they are faster than words only for keys longer than this.
_MIN_BLOCK_KEY_LENGTH = 40
# The cost of a mispredicted branch on the length, in loads of a word or a block.
_BRANCH_COST = 12


class InnerWord(NamedTuple):
    name: str
    offset_name: str
    offset: str
    # None if the word is not hashed.
    rotation: int | None
    is_compared: bool = True


class Loads[Load](NamedTuple):
    common: list[Load]
    # Only a text that is longer than `max_common_length` needs these.
    rare: list[Load]
    max_common_length: int


class Comparison(NamedTuple):
    hashed_words: list[InnerWord]
    words: Loads[InnerWord]
    # The offset of each block.
    blocks: Loads[str]


class LengthTables:
    """Small integers that depend on the text's length. A load is cheaper than computing one."""

    def __init__(self, names: DataNames, loads: LoadPlan) -> None:
        self._names, self._loads = names, loads
        self._rows: list[list[int]] = []

    def format_offset(self, offsets: Mapping[int, int], default: int = 0) -> str:
        """`offsets` is keyed by length. An omitted length gets `default`."""
        row = [offsets.get(length, default) for length in range(self._loads.max_length + 1)]
        if len(set(row[self._loads.min_length :])) == 1:
            return str(row[-1])
        if row not in self._rows:
            self._rows.append(row)
        array = f"{self._names.expression}.{self._names.locals.by_length}"
        return f"{array}[{self._rows.index(row)}][{self._names.locals.length}]"

    def format_length_test(self, size: int) -> str:
        """Return a test for `size` bytes or more, or "" if every text has them.

        GCC turns a selection into a branch if it can relate its condition to another one.
        """
        if size <= self._loads.min_length:
            return ""
        return self.format_offset(dict.fromkeys(range(size), 0), default=1)

    def make_arrays(self) -> list[DataArray]:
        comment = "By text length: the offset of a load, or whether the text is long enough for it."
        return (
            [make_integer_matrix(self._names.locals.by_length, comment, self._rows)]
            if self._rows
            else []
        )


def should_compare_blocks(keys: Sequence[bytes]) -> bool:
    return sum(len(key) > _MIN_BLOCK_KEY_LENGTH for key in keys) * _BRANCH_COST > 2 * len(keys)


def plan_comparison(
    names: DataNames,
    tables: LengthTables,
    loads: LoadPlan,
    keys: Sequence[bytes],
    hashed_words: Sequence[HashedWord],
) -> Comparison:
    """Cover every byte that the boundary word lacks, with words or with blocks."""
    lengths = range(max(loads.min_length, WORD_SIZE), loads.max_length + 1)
    uses_blocks, block_offsets = should_compare_blocks(keys), {}
    if uses_blocks:
        # One word completes a text that is shorter than a block.
        word_count = int(loads.min_length < BLOCK_SIZE)
        word_offsets = {length: loads.list_offsets(length)[:word_count] for length in lengths}
        block_offsets = {
            length: [
                min(offset, length - BLOCK_SIZE)
                for offset in loads.list_offsets(length)[word_count::2]
            ]
            for length in lengths
            if length >= BLOCK_SIZE
        }
    else:
        word_offsets = {
            length: [
                offset
                for offset in loads.list_offsets(length)
                if all(offset != word.offsets[length] for word in hashed_words)
            ]
            for length in lengths
        }

    def make_word(index: int, offsets: Mapping[int, int], rotation: int | None) -> InnerWord:
        name, offset_name = (getattr(names.locals, f"{role}{index}") for role in ("word", "offset"))
        offset = tables.format_offset(offsets, ZERO_OFFSET)
        return InnerWord(name, offset_name, offset, rotation, rotation is None or not uses_blocks)

    hashed = [make_word(index, *word) for index, word in enumerate(hashed_words)]
    words = [
        make_word(index, offsets, None)
        for index, offsets in enumerate(_transpose_offsets(word_offsets), len(hashed))
    ]
    blocks = list(map(tables.format_offset, _transpose_offsets(block_offsets)))
    return Comparison(
        hashed, _split_loads(words, word_offsets, keys), _split_loads(blocks, block_offsets, keys)
    )


def _transpose_offsets(offsets: Mapping[int, list[int]]) -> list[dict[int, int]]:
    """Return each load's offset by length. A length with fewer loads gets offset 0 for the rest."""
    return [
        {length: row[index] if index < len(row) else 0 for length, row in offsets.items()}
        for index in range(max(map(len, offsets.values()), default=0))
    ]


def _split_loads[Load](
    loads: list[Load], offsets: Mapping[int, list[int]], keys: Sequence[bytes]
) -> Loads[Load]:
    """Put the loads that few keys need behind a branch, if that is faster on average."""

    def get_max_length(count: int) -> int:
        return min((length - 1 for length, row in offsets.items() if len(row) > count), default=0)

    def estimate_cost(count: int) -> float:
        if count == len(loads):
            return count
        max_length = get_max_length(count)
        # The test of the length costs as much as a load.
        return count + 1 + _BRANCH_COST * sum(len(key) > max_length for key in keys) / len(keys)

    count = min(range(len(loads), -1, -1), key=estimate_cost)
    return Loads(loads[:count], loads[count:], get_max_length(count))
