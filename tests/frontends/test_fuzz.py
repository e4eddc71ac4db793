"""Reads randomly mutated files. OPMAP_FUZZ_ROUNDS sets the iteration count."""

import os
import random
import re

import pytest

from generator.diagnostics import OpmapError
from generator.frontends import read_enums
from tests.frontends.binary_schema import INT, build_bfbs
from tests.frontends.support import SCHEMA_LOCATION, get_values, make_query, write_file

ITERATION_COUNT = int(os.environ.get("OPMAP_FUZZ_ROUNDS", "100"))
MEMBERS = {"First": 1, "Second": 2, "Third": 16}
FBS = b"""include "x.fbs"; namespace a.b; attribute "k";
/// Doc.
enum E : ubyte (bit_flags) { First, Second (deprecated), Third = 0x4 } /* c */
table T (k: 1) { f: [int:2] = cos(-1.5e3); s: string = "\\""; } union U { T, x: a.T = 3 } {a: [1]}
"""
PYTHON = b"""import enum
N, M = range(2)
class E(enum.IntFlag):
    First = enum.auto()  # Doc.
    Second = First << M
    "Doc."
    Third = 2 ** 4 // int(1) % ord("a")
N += E.First.value
del M
"""
SAMPLES = {"x.fbs": FBS, "x.bfbs": build_bfbs("a.E", INT, MEMBERS, "k", "Doc."), "x.py": PYTHON}
EDGE_CASE_BYTES = [
    b"\0",
    b"\xff",
    b"\xff\xff\xff\x7f",
    b"-",
    b"9" * 30,
    "é\u2028".encode(),
    b"",
    b"\n",
]


def mutate_bytes(data, rng):
    if b"BFBS" in data:
        offset, patch = rng.randrange(len(data)), rng.choice([*EDGE_CASE_BYTES, rng.randbytes(1)])
        return data[:offset] + patch + data[offset + len(patch) :]
    tokens = re.findall(rb"\w+|\W", data)
    tokens[rng.randrange(len(tokens))] = rng.choice(tokens + EDGE_CASE_BYTES * 4)
    return b"".join(tokens)


@pytest.mark.parametrize("name", SAMPLES)
def test_mutated_file_gives_valid_enum_or_located_error(tmp_path, name):
    rng = random.Random(0)
    for _ in range(ITERATION_COUNT):
        data = SAMPLES[name]
        for _ in range(rng.randint(1, 3)):
            data = mutate_bytes(data, rng)
        file = write_file(tmp_path / name, data)
        for result in read_enums([make_query(file, name="E"), make_query(file, name="U")]):
            if isinstance(result, OpmapError):
                assert all(
                    item.where == SCHEMA_LOCATION and item.notes for item in result.diagnostics
                )
            else:
                assert all(m.declared_name.isidentifier() for m in result.members), data
                assert all(result.type.can_represent(m.value) for m in result.members), data


@pytest.mark.parametrize(("name", "step"), [("x.fbs", 5), ("x.bfbs", 1)])
def test_truncated_file_never_gives_different_members(tmp_path, name, step):
    data, rejected_count = SAMPLES[name], 0
    for size in range(0, len(data), step):
        (result,) = read_enums([make_query(write_file(tmp_path / name, data[:size]), name="E")])
        rejected_count += isinstance(result, OpmapError)
        assert isinstance(result, OpmapError) or get_values(result) == MEMBERS
    assert rejected_count
