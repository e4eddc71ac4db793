"""Worst-case key sets, and a program that queries their generated lookups."""

import random
from typing import NamedTuple

from tests.support import format_yaml, generate_outputs, run_command

LAYOUTS = ("auto", "compact", "switch")
DTYPES = {"F": 0, "Q": 1, "H": 257, "N": -5, "W": 4097}
_rng = random.Random(0)


def _draw_strings(count, min_length, max_length, alphabet="abAB_01"):
    strings = (_rng.choices(alphabet, k=_rng.randint(min_length, max_length)) for _ in range(count))
    return list(dict.fromkeys(map("".join, strings)))


STRING_KEY_SETS = {
    "length_1_to_3": _draw_strings(30, 1, 3),
    "length_2_to_3": _draw_strings(30, 2, 3),
    "length_2_to_19": _draw_strings(120, 2, 19),
    "length_4_to_8": _draw_strings(60, 4, 8),
    "every_length": ["x" * length for length in range(41)],
    "nul_bytes": ["\0" * length for length in range(20)],
    "special_characters": _draw_strings(60, 1, 12, '\0\n"\\?/*%07é漢😀'),
    "common_prefix_and_suffix": [f"{'a' * 21}{n:03}{'z' * 21}" for n in range(200)],
    "high_bytes": [f"xxxxxxx{a}{'y' * 7}{b}{'z' * 9}" for a in "abcdefgh" for b in "abcdefgh"],
    "boundary_collisions": ["BBBB", "ABBBB", "CCCC", "BCCCC", "ACCCCC", "a", "b", "c", "d"],
    "outliers": ["", "y" * 1000, "y" * 500 + "z" + "y" * 499, "w" * 90, *_draw_strings(30, 2, 11)],
    "skewed_lengths": [*_draw_strings(200, 3, 6), *_draw_strings(12, 100, 200)],
    "large_pool": _draw_strings(300, 10, 40),
    "long": _draw_strings(9, 300, 310),
}
# These cover each way to hash and compare a text. A switch for them would only add compile time.
INDEXED_KEY_SETS = {
    "one_length": _draw_strings(400, 12, 12),
    "rare_short_keys": [*_draw_strings(2, 1, 3), *_draw_strings(60, 4, 20)],
    "rare_words": [*_draw_strings(150, 4, 16), *_draw_strings(12, 17, 40)],
    "blocks_1_to_90": _draw_strings(100, 1, 90),
    "blocks_2_to_70": [*_draw_strings(12, 2, 3), *_draw_strings(60, 4, 70)],
    "blocks_8_to_70": _draw_strings(60, 8, 70),
    "constant_blocks": _draw_strings(10, 49, 56),
    "rare_blocks": [*_draw_strings(150, 41, 56), *_draw_strings(12, 57, 130)],
    "hashed_inner_words": [
        f"head{a:_<{size}}{b:_<{size}}tail" for size in (3, 8, 11) for a in "abcd" for b in "abcd"
    ],
    "hashed_words_and_blocks": [
        f"head{a:_<{size}}{b:_<{size}}tail" for size in (3, 20, 31) for a in "abcd" for b in "abcd"
    ],
}
STRING_KEY_SETS |= INDEXED_KEY_SETS
INTEGER_KEY_SETS = {
    "contiguous": list(range(-4, 9)),
    "gaps": list(range(1000, 1090, 3)),
    "powers_of_ten": [10**n for n in range(10)],
    "sparse": _rng.sample(range(-(2**31), 2**31), 300),
    "with_zero": [0, *(n << 40 for n in range(1, 40))],
    "extremes": [-(2**63), -(2**31), -1, 0, 1, 2**31, 2**32, 2**63 - 1],
    "int64_min": list(range(-(2**63), -(2**63) + 9)),
    "unsigned": [2**64 - 7**n for n in range(22)],
    "uint64_max": list(range(2**64 - 9, 2**64)),
}


class Query(NamedTuple):
    expected: object
    text: bytes = b""
    number: int = 0
    dtypes: tuple = ()


class LookupFixture(NamedTuple):
    mapping: dict
    function: dict
    # A C statement that prints the result of the function `{f}`.
    print_statement: str
    queries: list


_TEXT_PARAMS = {"text": "const char *", "length": "size_t"}
_MISS = {"miss": {"return": -1}}


def _list_near_misses(key):
    """Yield `key` with each byte changed, with a byte appended, and with a byte removed."""
    for index in range(len(key)):
        yield key[:index] + bytes([key[index] ^ _rng.choice((1, 0x80))]) + key[index + 1 :]
    yield from (key + b"\0", key + key[-1:], key[1:], key[:-1])


def make_string_fixture(keys, miss=_MISS):
    ids = {key.encode(): index for index, key in enumerate(keys)}
    sample = [*_rng.sample(list(ids), min(len(ids), 40)), *sorted(ids, key=len)[-12:]]
    texts = [*ids, b"", *(text for key in sample for text in _list_near_misses(key))]
    return LookupFixture(
        {"from": "string", "to": "int", "pairs": {key: index for index, key in enumerate(keys)}},
        {"params": _TEXT_PARAMS, **miss},
        'printf("%d\\n", {f}(text, length));',
        [Query(ids.get(text, -1), text) for text in texts],
    )


def make_integer_fixture(keys):
    texts = {key: f"is_{key}" * (index % 3) for index, key in enumerate(keys)}
    minimum, key_type = (0, "uint64_t") if max(keys) >= 2**63 else (-(2**63), "int64_t")
    probes = (key + offset for key in (*keys, 0) for offset in (-1, 0, 1, 2**8, 2**32, 2**63))
    numbers = [(probe - minimum) % 2**64 + minimum for probe in probes]
    return LookupFixture(
        {"from": "int", "to": "string", "pairs": texts},
        {"params": {"key": key_type}, "type": "const char *", "miss": {"return": "none"}},
        f"puts({{f}}(({key_type})number));",
        [Query(texts.get(number, "none"), number=number) for number in numbers],
    )


def make_overload_fixture(max_rows, versioned, dtype_names="FQH"):
    """Draw rows with `when`, `since` and `lossy`. Expected results follow the documented rules."""
    pairs, queries = {}, []
    signatures = [(), *(tuple(_rng.choices(dtype_names, k=1 + n % 3)) for n in range(12))]
    for name in _draw_strings(20, 2, 12):
        versions = _rng.sample([None, 0, 3, 300], 2) if versioned else [None]
        rows = []
        for since in sorted(versions, key=lambda since: -1 if since is None else since)[::-1]:
            conditions = _rng.choices(signatures[1:], k=_rng.randint(0, max_rows // len(versions)))
            for when in dict.fromkeys(conditions) or [None]:
                lossy = "intentional" if _rng.random() < 0.2 else None
                rows.append({"to": len(rows), "when": when, "since": since, "lossy": lossy})
        pairs[name] = [{k: v for k, v in row.items() if v is not None} for row in rows]
        for signature in (*signatures, ("F",) * 4, ("N",), ("W",), ("W", "F"), ("Q", "W", "F")):
            for version in (-7, 0, 2, 3, 2**40) if versioned else (0,):
                matches = (
                    -1 if row["lossy"] else row["to"]
                    for row in rows
                    if (row["since"] is None or version >= row["since"])
                    and (not signature or row["when"] in (None, signature))
                )
                dtypes = tuple(DTYPES[dtype] for dtype in signature)
                queries.append(Query(next(matches, -1), name.encode(), version, dtypes))
    return LookupFixture(
        {"from": "string", "to": "int", "overload_on": "DType", "pairs": pairs},
        {"params": _TEXT_PARAMS, "exact": True, **_MISS},
        'printf("%d\\n", {f}(text, length, dtypes, count' + ", (int64_t)number" * versioned + "));",
        [*queries, Query(-1, b"unknown")],
    )


FIXTURES = {
    **{name: make_string_fixture(keys) for name, keys in STRING_KEY_SETS.items()},
    **{name: make_integer_fixture(keys) for name, keys in INTEGER_KEY_SETS.items()},
    # A symbol is not stored in row 0, so these lookups branch on the comparison.
    **{
        f"{name}_symbol_miss": make_string_fixture(
            STRING_KEY_SETS[name], {"miss": {"return": {"constant": "EOF"}}}
        )
        for name in ("outliers", "length_2_to_19")
    },
    "few_overloads": make_overload_fixture(4, versioned=False),
    "few_versioned": make_overload_fixture(4, versioned=True),
    "narrow_dtypes": make_overload_fixture(4, versioned=False, dtype_names="FQ"),
    "negative_dtypes": make_overload_fixture(4, versioned=False, dtype_names="FQN"),
    "many_versioned": make_overload_fixture(12, versioned=True),
}

# Buffers have their exact size, or are null if empty, so that AddressSanitizer detects overreads.
_PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include "out/tables.h"

static unsigned long long read_int(void) {
  unsigned long long number = 0;
  if (scanf("%llu", &number) != 1) exit(0);
  return number;
}

int main(void) {
  for (;;) {
    const unsigned long long function = read_int(), number = read_int();
    const size_t length = (size_t)read_int(), count = (size_t)read_int();
    char *text = length ? (char *)malloc(length) : NULL;
    DType *dtypes = count ? (DType *)malloc(count * sizeof(DType)) : NULL;
    for (size_t i = 0; i < length; ++i) text[i] = (char)read_int();
    for (size_t i = 0; i < count; ++i) dtypes[i] = (DType)(int32_t)read_int();
    (void)number;
    switch (function) {
CASES
    }
    free(text);
    free(dtypes);
  }
}
"""


def _list_functions(fixtures, layouts):
    pairs = ((name, layout) for name in fixtures for layout in layouts)
    return [
        (name, layout)
        for name, layout in pairs
        if layout != "switch" or name not in INDEXED_KEY_SETS
    ]


def generate_program(directory, std, fixtures=FIXTURES, layouts=LAYOUTS):
    """Generate each fixture in each layout. Return the source of a program that queries them."""
    functions, cases = {}, []
    for name, layout in _list_functions(fixtures, layouts):
        function, fixture = f"{name}_{layout}", fixtures[name]
        functions[function] = {"lookup": name, "layout": layout, **fixture.function}
        cases.append(f"case {len(cases)}: {fixture.print_statement.format(f=function)} break;")
    language = {"language": "cpp", "standard": std[3:]} if "++" in std else {"language": "c"}
    sections = {
        "enums": {"DType": {"members": DTYPES}},
        "mappings": {name: fixture.mapping for name, fixture in fixtures.items()},
        "outputs": {"tables.h": {**language, "define": ["DType"], "functions": functions}},
    }
    generate_outputs(directory, format_yaml(sections))
    return _PROGRAM.replace("CASES", "\n".join(cases))


def find_mismatches(*command, fixtures=FIXTURES, layouts=LAYOUTS):
    """Run the program, and return (function, query, actual) for each unexpected result."""
    functions = _list_functions(fixtures, layouts)
    calls = [
        (index, query)
        for index, (name, _) in enumerate(functions)
        for query in fixtures[name].queries
    ]
    numbers = (
        number % 2**64
        for index, (_, text, key, dtypes) in calls
        for number in (index, key, len(text), len(dtypes), *text, *dtypes)
    )
    results = run_command(*command, input=" ".join(map(str, numbers))).stdout.splitlines()
    return [
        (functions[index], query, actual)
        for (index, query), actual in zip(calls, results, strict=True)
        if actual != str(query.expected)
    ]
