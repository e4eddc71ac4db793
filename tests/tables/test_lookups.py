"""Compiled lookups return the schema's results for worst-case key sets, in every layout."""

import pytest

from tests.support import SANITIZER_FLAGS, compile_program, format_yaml, generate_outputs
from tests.tables.lookup_fixtures import (
    FIXTURES,
    STRING_KEY_SETS,
    find_mismatches,
    generate_program,
    make_string_fixture,
)


@pytest.mark.parametrize("std", ["c99", "c++11", "c++17"])
def test_keys_hit_and_near_misses_miss_without_out_of_bounds_reads(tmp_path, std):
    source = generate_program(tmp_path, std)
    assert find_mismatches(compile_program(tmp_path, source, *SANITIZER_FLAGS, std=std)) == []


@pytest.mark.parametrize("std", ["c99", "c++14"])
def test_table_may_exceed_string_literal_length_limit(tmp_path, std):
    keys = [f"operator_{n * n}_v{n % 7}" for n in range(5000)]
    options = {"fixtures": {"large": make_string_fixture(keys)}, "layouts": ("auto", "compact")}
    source = generate_program(tmp_path, std, **options)
    executable = compile_program(tmp_path, source, *SANITIZER_FLAGS, std=std)
    assert find_mismatches(executable, **options) == []


@pytest.mark.parametrize("std", ["c99", "c++17"])
def test_blocks_are_compared_without_vector_instructions(tmp_path, std):
    fixtures = {name: fixture for name, fixture in FIXTURES.items() if "blocks" in name}
    options = {"fixtures": fixtures, "layouts": ("auto", "compact")}
    source = generate_program(tmp_path, std, **options)
    assert "vector_size" in (tmp_path / "out/tables.h").read_text()
    flags = ("-U__SSE2__", "-U__ARM_NEON", "-U__VX__", *SANITIZER_FLAGS)
    assert find_mismatches(compile_program(tmp_path, source, *flags, std=std), **options) == []


@pytest.mark.parametrize("name", ["length_2_to_3", "rare_words", "blocks_1_to_90", "one_length"])
def test_lookup_is_a_constant_expression(tmp_path, name):
    keys = STRING_KEY_SETS[name]
    source = generate_program(tmp_path, "c++14", {"f": FIXTURES[name]}, ("auto", "compact"))
    expected_ids = {keys[0]: 0, keys[-1]: len(keys) - 1, keys[-1][:-1] + "?": -1}
    assertions = [
        f'static_assert(f_{layout}("{text}", {len(text)}) == {expected}, "");\n'
        for text, expected in expected_ids.items()
        for layout in ("auto", "compact")
    ]
    compile_program(tmp_path, source + "".join(assertions), std="c++14")


def test_extreme_results_and_miss_values_are_returned_unchanged(tmp_path):
    keys = [f"key{index}" for index in range(8)]
    members = {"LOW": -(2**31), "NONE": -1, "HIGH": 2**31 - 1}
    results = {
        "to_signed": ("int", [-(2**63), 2**63 - 1], 7),
        "to_unsigned": ("int", [0, 2**64 - 1], 2**63),
        "to_enum": ("Level", ["LOW", "HIGH"], "NONE"),
    }
    mappings = {
        name: {"from": "string", "to": type_, "pairs": dict(zip(keys, values * 4, strict=True))}
        for name, (type_, values, _) in results.items()
    }
    functions = {
        name: {"lookup": name, "miss": {"return": miss}} for name, (_, _, miss) in results.items()
    }
    output = {"define": ["Level"], "functions": functions}
    sections = {"enums": {"Level": {"members": members}}, "mappings": mappings}
    generate_outputs(tmp_path, format_yaml({**sections, "outputs": {"f.hpp": output}}))
    source = """
#include "out/f.hpp"
static_assert(to_signed("key0") == INT64_MIN && to_signed("key7") == INT64_MAX);
static_assert(to_signed("key8") == 7 && to_signed("") == 7);
static_assert(to_unsigned("key0") == 0 && to_unsigned("key7") == UINT64_MAX);
static_assert(to_unsigned("key8") == 1ULL << 63);
static_assert(to_enum("key0") == Level::LOW && to_enum("key7") == Level::HIGH);
static_assert(to_enum("key8") == Level::NONE);
int main() {}
"""
    compile_program(tmp_path, source, std="c++17")
