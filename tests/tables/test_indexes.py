"""Each index, evaluated as its docstring specifies, maps every key to its own row."""

import html.entities
import keyword
import random

import pytest

from generator.backends.hashing.integers import (
    ArrayIndex,
    RangeIndex,
    build_integer_index,
    is_dense,
)
from generator.backends.hashing.length_hash import find_length_hash
from generator.backends.hashing.perfect_hash import find_perfect_hash
from generator.backends.hashing.string_pool import build_string_pool
from generator.backends.hashing.strings import LoadPlan, build_string_index

MODULUS = 1 << 64


def compute_row(perfect_hash, word):
    multiplier, is_remixed, bits, is_paired, slots = perfect_hash
    value = word * multiplier % MODULUS
    if is_remixed:
        value = (value ^ value >> 32) * multiplier % MODULUS
    first, second = divmod(value >> 64 - 2 * bits, 1 << bits)
    return slots[first] ^ (slots[(1 << bits) + second] if is_paired else 0)


@pytest.mark.parametrize(
    "words",
    [
        [0],
        range(20),
        range(21),
        [high << 56 for high in range(256)],
        [high << 56 | low for high in range(40) for low in range(40)],
        range(0, 100_000_000, 1000),
    ],
    ids=["single", "direct", "paired", "high byte", "grid", "100,000"],
)
def test_perfect_hash_preserves_word_order(words):
    perfect_hash = find_perfect_hash(words)
    assert [compute_row(perfect_hash, word) for word in words] == list(range(1, len(words) + 1))
    assert len(perfect_hash.slots) <= 5 * len(words)


def test_perfect_hash_search_terminates_on_duplicate_word():
    assert find_perfect_hash([1, 2, 3, 2]) is None


def test_integer_index_kind_depends_on_density():
    assert build_integer_index([-2, -1, 0, 1]) == RangeIndex(-2)
    assert build_integer_index([7, 4, 5]) == ArrayIndex(4, (2, 3, 0, 1))
    extremes = [-(1 << 63), -1, 0, (1 << 63) - 1]
    index = build_integer_index(extremes)
    assert [compute_row(index, key % MODULUS) for key in extremes] == [1, 2, 3, 4]
    assert is_dense([0, 1, 4])
    assert not is_dense([0, 1, 10**9])


@pytest.mark.parametrize(("min_length", "is_split"), [(1, False), (2, True), (8, False)])
def test_load_plan_covers_every_byte(min_length, is_split):
    loads = LoadPlan(min_length, 70, is_split)

    def load_words(text):
        inner_words = [loads.load_inner_word(start, text) for start in loads.word_starts]
        return loads.load_boundary_word(text), inner_words

    for length in range(min_length, 71):
        for index in range(length):
            text = bytes(index) + b"\1" + bytes(length - index - 1)
            assert load_words(text) != load_words(bytes(length))


def test_long_key_becomes_outlier():
    keys = [b"", b"x" * 200, *(b"op%d" % number for number in range(30)), b"y" * 1000]
    index = build_string_index(keys)
    assert index.loads == LoadPlan(3, 4, is_split=True)
    assert index.outliers == (0, 1, 32)


def test_mostly_oversized_keys_have_no_index():
    assert build_string_index([b"a", b"b" * 1000, b"c" * 1000]) is None


def test_only_distinguishing_words_are_hashed():
    keys = [b"a" * 40 + b"%05d" % number + b"z" * 40 for number in range(100_000)]
    index = build_string_index(keys)
    assert [start for start, _ in index.digest.words] == [40]
    assert len(index.hashed) == len(keys)


def compute_length_hash_row(length_hash, loads, key):
    digest = loads.load_boundary_word(key) % (1 << 32 if length_hash.is_truncated else MODULUS)
    for offsets, rotation in length_hash.words if len(key) >= 8 else ():
        assert 0 <= offsets[len(key)] <= len(key) - 8
        word = int.from_bytes(key[offsets[len(key)] :][:8], "little")
        digest += word << rotation | word >> 64 - rotation
    product = digest * length_hash.multipliers[len(key)] % MODULUS
    return length_hash.slots[product >> 64 - length_hash.bits]


@pytest.mark.parametrize("allow_any_offset", [False, True])
@pytest.mark.parametrize(
    "keys",
    [
        [word.encode() for word in keyword.kwlist],
        [name.encode() for name in html.entities.name2codepoint],
        [b"x" * length for length in range(1, 60)],
        [b"head%*d%8dtail" % (size, a, b) for size in (1, 8) for a in range(6) for b in range(6)],
    ],
    ids=["keywords", "entities", "every length", "inner words"],
)
def test_length_hash_preserves_key_order(keys, allow_any_offset):
    loads = LoadPlan(min(map(len, keys)), max(map(len, keys)))
    length_hash = find_length_hash(keys, loads, allow_any_offset)
    rows = [compute_length_hash_row(length_hash, loads, key) for key in keys]
    assert rows == list(range(1, len(keys) + 1))
    assert length_hash.slots[0] == 0
    assert len(length_hash.slots) <= 16 * len(keys)


def test_many_keys_of_one_length_have_no_length_hash():
    assert find_length_hash([b"%06d" % number for number in range(1000)], LoadPlan(6, 6)) is None


@pytest.mark.parametrize("limit", [100, 4095, 65535])
def test_string_pool_deduplicates_within_page_limit(limit):
    rng = random.Random(limit)
    texts = [rng.randbytes(rng.randrange(30)) for _ in range(1000)]
    pool = build_string_pool(texts, limit, min_padding=16)
    pages = [b"".join(text + b"\0" for text in page) for page in pool.pages]
    data = b"".join(page.ljust(pool.page_size, b"\0") for page in pages)
    assert max(map(len, pages)) + 16 <= pool.page_size <= limit
    assert sum(map(len, pool.pages)) == len(set(texts))
    assert data[pool.padding_offset :][:16] == bytes(16)
    for text, offset in zip(texts, pool.offsets, strict=True):
        assert data[offset : offset + len(text) + 1] == text + b"\0"


def test_text_longer_than_page_has_no_pool():
    assert build_string_pool([b"x" * 5000], 4095) is None
