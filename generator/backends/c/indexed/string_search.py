"""The helper function that maps a text to its row, or directly to an integer result."""

from typing import Literal, NamedTuple

from generator.backends.c.indexed.comparison import (
    ZERO_OFFSET,
    Comparison,
    LengthTables,
    plan_comparison,
    should_compare_blocks,
)
from generator.backends.c.indexed.data import (
    DataArray,
    DataColumn,
    DataNames,
    make_integer_array,
    make_pool_array,
)
from generator.backends.c.indexed.key_search import HashStep, KeySearch, plan_hash_step
from generator.backends.c.syntax import format_integer, format_string
from generator.backends.hashing.length_hash import HashedWord, LengthHash, find_length_hash
from generator.backends.hashing.string_pool import StringPool
from generator.backends.hashing.strings import (
    WORD_SIZE,
    Digest,
    LoadPlan,
    StringIndex,
)

# Keys stored in their rows are faster than a pool, until padding multiplies their size by this.
_MAX_PADDING_FACTOR = 6
# Up to this many slots, the rows are stored in slot order, which saves one dependent load.
_MAX_DIRECT_SLOTS = 64
# Up to this size, a row is padded to a power of two, so that one shift computes its address.
_MAX_PADDED_ROW_SIZE = 64
# A row's bytes after its key: the length, the boundary word, and a typical result.
_ROW_TAIL_SIZE = 1 + 2 * WORD_SIZE
_ZERO_BLOCK_SIZE = ZERO_OFFSET + WORD_SIZE

# How a search ends: it selects the stored integer or the row without a branch, or it branches,
# which takes the comparison off the critical path of a caller that tests the row anyway.
type Selection = Literal["value", "row", "branch"]


class Outlier(NamedTuple):
    length: int
    literal: str
    row: int


class StringSearch(NamedTuple):
    loads: LoadPlan
    # Either `length_hash` is set, or `digest` and `hash_step` are.
    length_hash: LengthHash | None
    digest: Digest | None
    hash_step: HashStep | None
    # Whether the slot is the row.
    is_direct: bool
    comparison: Comparison
    selection: Selection
    boundary_function: str
    boundary_template: str
    equal_function: str
    blocks_function: str
    # By load size: the test that a text is long enough, or "" if it is not needed.
    length_tests: dict[int, str]
    # The offset of the four further bytes of a split boundary word.
    middle_offset: str
    outliers: list[Outlier]
    # Pointers to the candidate row's key, and to zero bytes.
    key: str
    zeros: str
    is_pooled: bool
    # Whether the comparison loads any bytes of the row's key.
    reads_key: bool


def plan_string_search(
    names: DataNames, index: StringIndex, keys: list[bytes], is_compact: bool, selection: Selection
) -> KeySearch:
    """`keys` are in row order."""
    loads, hashed_count = index.loads, len(index.hashed)
    local_names = names.locals
    hashed, outliers = keys[:hashed_count], keys[hashed_count:]
    pool = _plan_key_pool(names, loads, hashed, is_compact)
    columns, arrays = _make_key_columns(names, loads, hashed, len(outliers), pool)
    key, zeros = (
        f"{names.expression}.{local_names.rows}[{row}].{local_names.key}"
        for row in (local_names.row, 0)
    )
    if pool:
        key, zeros = (
            names.format_pool_pointer(f"{names.expression}.{local_names.keys}", pool, offset)
            for offset in (key, str(pool.padding_offset))
        )

    length_hash = (
        None if is_compact else find_length_hash(hashed, loads, should_compare_blocks(hashed))
    )
    hash_step, row_order, first_outlier = None, tuple[int, ...](), hashed_count + 1
    if length_hash:
        arrays.append(_make_multiplier_array(names, length_hash))
        if len(length_hash.slots) <= _MAX_DIRECT_SLOTS:
            row_order = (*length_hash.slots, *range(first_outlier, len(keys) + 1))
            first_outlier = len(length_hash.slots)
        else:
            comment = "One slot is a key's candidate row."
            arrays.append(make_integer_array(local_names.slots, comment, length_hash.slots))
    else:
        hash_step = plan_hash_step(names, index.hash, hashed_count, not (is_compact or pool))
        arrays.append(hash_step.slots)

    tables = LengthTables(names, loads)
    hashed_words = length_hash.words if length_hash else _list_digest_words(index)
    comparison = plan_comparison(names, tables, loads, hashed, hashed_words)
    has_blocks = bool(comparison.blocks.common or comparison.blocks.rare)
    has_words = bool(hashed_words or comparison.words.common or comparison.words.rare)
    is_loaded = {4: loads.is_split, 8: has_words, 16: has_blocks}
    boundary_kind = "wide" if loads.is_wide else "split" if loads.is_split else "halves"
    name = names.declare_helper("value" if selection == "value" else "find_row")
    view = StringSearch(
        loads=loads,
        length_hash=length_hash,
        digest=None if length_hash else index.digest,
        hash_step=hash_step,
        is_direct=bool(row_order),
        comparison=comparison,
        selection=selection,
        boundary_function=names.declare_helper("boundary_word"),
        boundary_template=f"c/indexed/boundary_{boundary_kind}.j2",
        equal_function=names.declare_helper("equal") if any(outliers) else "",
        blocks_function=names.declare_helper("compare_blocks") if has_blocks else "",
        length_tests={
            size: tables.format_length_test(size) if is_loaded[size] else "" for size in is_loaded
        },
        middle_offset=tables.format_offset(dict.fromkeys(range(6), 0), 2) if loads.is_split else "",
        outliers=[
            Outlier(len(text), format_string(text.decode()), row)
            for row, text in enumerate(outliers, first_outlier)
        ],
        key=key,
        zeros=zeros,
        is_pooled=pool is not None,
        reads_key=has_words or has_blocks or pool is not None,
    )
    return KeySearch(
        name=name,
        template="c/indexed/search_string.j2",
        view=view,
        columns=columns,
        arrays=arrays + tables.make_arrays(),
        row_count=max(hash_step.row_count if hash_step else 0, first_outlier + len(outliers)),
        literal_row_count=0 if pool else hashed_count,
        row_order=row_order,
        load_function=names.declare_helper("load"),
    )


def _list_digest_words(index: StringIndex) -> tuple[HashedWord, ...]:
    lengths = range(WORD_SIZE, index.loads.max_length + 1)
    return tuple(
        HashedWord({length: index.loads.get_offset(start, length) for length in lengths}, rotation)
        for start, rotation in index.digest.words
    )


def _make_multiplier_array(names: DataNames, length_hash: LengthHash) -> DataArray:
    return make_integer_array(
        names.locals.multipliers,
        "The multiplier of the hash, by text length.",
        length_hash.multipliers,
        hexadecimal=True,
    )


def _plan_key_pool(
    names: DataNames, loads: LoadPlan, keys: list[bytes], is_compact: bool
) -> StringPool | None:
    if not is_compact and loads.max_length * len(keys) <= _MAX_PADDING_FACTOR * sum(map(len, keys)):
        return None
    # A row's key is loaded with the length of the queried text, which can be longer.
    return names.plan_pool(keys, min_padding=max(loads.max_length, _ZERO_BLOCK_SIZE))


def _make_key_columns(
    names: DataNames,
    loads: LoadPlan,
    keys: list[bytes],
    outlier_count: int,
    pool: StringPool | None,
) -> tuple[list[DataColumn], list[DataArray]]:
    """Return the columns that identify a row, and the pool's array if there is one."""
    local_names = names.locals
    lengths = DataColumn.from_integers(
        local_names.length, [0, *map(len, keys), *[0] * outlier_count]
    )
    if pool:
        offsets = [pool.padding_offset, *pool.offsets, *[pool.padding_offset] * outlier_count]
        array = make_pool_array(
            local_names.keys, "The keys. Each row stores an offset into them.", pool
        )
        return [DataColumn.from_integers(local_names.key, offsets), lengths], [array]

    size = max(loads.max_length + 1, _ZERO_BLOCK_SIZE if loads.word_starts else 6)
    row_size = 1 << (size + _ROW_TAIL_SIZE - 1).bit_length()
    size = row_size - _ROW_TAIL_SIZE if row_size <= _MAX_PADDED_ROW_SIZE else size
    literals = ['""', *(format_string(key.decode()) for key in keys), *['""'] * outlier_count]
    words = [format_integer(loads.load_boundary_word(key), hexadecimal=True) for key in keys]
    return [
        DataColumn(f"{local_names.key}[{size}]", "char", literals),
        lengths,
        DataColumn(local_names.boundary_word, "uint64_t", ["0", *words, *["0"] * outlier_count]),
    ], []
