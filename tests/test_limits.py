"""Input above a limit is rejected, and any input produces valid output or a located error."""

import os
import random
import re
import resource
from collections import Counter

import pytest
import yaml

from generator import OpmapError, check, generate
from tests import golden_cases as golden
from tests.support import (
    collect_errors,
    generate_outputs,
    get_rule_ids,
    load_module,
    read_tree,
    run_opmap,
    write_file,
    write_schema,
)

FUZZ_ROUNDS = int(os.environ.get("OPMAP_FUZZ_ROUNDS", "40"))
EXPONENTIAL_ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [*a{level}, *a{level}]\n" for level in range(40)
)
OVERSIZED_SCHEMAS = {
    "size": lambda: "#" * (32 * 2**20 + 1),
    "depth": lambda: "enums: " + "[" * 100_000,
    "nodes": lambda: "enums: [" + "x," * 2_000_000 + "]",
    "aliases": lambda: EXPONENTIAL_ALIASES,
    "aliased text": lambda: f"a: &a {'x' * 2**20}\nb: [{'*a,' * 5000}]",
}
EDGE_CASE_TOKENS = [
    *"[]{}:,*&!|>'\"#%@-?\n\t\0é",
    *("", "<<", "null", "-1", "9" * 30, "[]", "{}", "int", "string"),
]


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.parametrize("limit", OVERSIZED_SCHEMAS)
def test_oversized_input_is_rejected_within_one_gibibyte(limit, tmp_path):
    path = write_schema(tmp_path, OVERSIZED_SCHEMAS[limit]())
    process = run_opmap("--schema", path, check=False, preexec_fn=limit_memory)
    assert process.returncode == 1
    assert re.search(r":\d+:\d+: error\[limit\]", process.stderr)


def test_diamond_include_is_accepted_and_include_cycle_is_rejected(tmp_path):
    write_file(tmp_path / "a.yaml", "include: [c.yaml]")
    write_file(tmp_path / "c.yaml", "enums: {Op: {members: {ADD: 0}}}")
    body = "include: [a.yaml, c.yaml]\noutputs: {ops.py: {define: [Op]}}"
    assert load_module(generate_outputs(tmp_path, body) / "ops.py").Op.ADD == 0
    write_file(tmp_path / "c.yaml", "include: [a.yaml]\nenums: {Op: {members: {ADD: 0}}}")
    assert get_rule_ids(collect_errors(tmp_path, body)) == ["cycle"]


def mutate_schema(source, rng):
    """Replace one or two tokens. Most results are valid YAML, so they reach the back ends."""
    tokens = re.findall(r"\w+|\s+|\W", source)
    identifiers = [token for token in tokens if token.isidentifier()]
    for index in rng.sample(range(len(tokens)), rng.randint(1, 2)):
        replacements = identifiers if tokens[index].isalnum() else [tokens[index]] * 99
        tokens[index] = rng.choice(replacements + EDGE_CASE_TOKENS)
    return "".join(tokens)


def assert_outputs_match_schema(source, output_directory):
    """Compare the generated files with the outputs that PyYAML reads from `source`."""
    outputs = yaml.load(source, yaml.CBaseLoader)["outputs"]
    specs = {path: spec or {} for path, spec in outputs.items()}
    source_paths = {spec["source"] for spec in specs.values() if "source" in spec}
    files = read_tree(output_directory)
    assert files.keys() == {*specs, *source_paths, "opmap.manifest"}
    for path, spec in specs.items():
        text = files[path].decode()
        if path.endswith(".py"):
            compile(text, path, "exec")
        if "template" not in spec:
            # CBaseLoader keeps every scalar a string, but does not apply merge keys.
            function_names = set(spec.get("functions", ())) - {"<<"}
            assert {name for name in function_names if name not in text} == set(), path


def assert_diagnostics_are_located(diagnostics):
    assert diagnostics
    for diagnostic in diagnostics:
        line_count = diagnostic.where.file.read_bytes().count(b"\n") + 1
        assert 1 <= diagnostic.where.line <= line_count, diagnostic
        assert diagnostic.hint, diagnostic


@pytest.mark.parametrize("case", golden.CASES, ids=golden.get_case_id)
def test_mutated_schema_produces_valid_output_or_located_error(case, tmp_path):
    for name, data in read_tree(case).items():
        if "/" not in name:
            (tmp_path / name).write_bytes(data)
    schema_path, output_directory = tmp_path / "ops.yaml", tmp_path / "out"
    original, rng = schema_path.read_text(encoding="utf-8"), random.Random(0)
    outcomes = Counter()
    for _ in range(FUZZ_ROUNDS):
        source = mutate_schema(original, rng)
        schema_path.write_text(source, encoding="utf-8")
        files_before = read_tree(tmp_path)
        try:
            generate(schema_path, out=output_directory, force=True, accept_breaking=True)
        except OpmapError as error:
            outcomes["rejected"] += 1
            assert_diagnostics_are_located(error.diagnostics)
            assert read_tree(tmp_path) == files_before
        else:
            outcomes["generated"] += source != original
            assert_outputs_match_schema(source, output_directory)
            check(schema_path, out=output_directory)
    assert outcomes["generated"] > 0
    assert outcomes["rejected"] > 0


def test_repeated_composition_lists_each_lossy_reason_once(tmp_path):
    body = "mappings:\n  m0: {from: int, to: int, pairs: {1: {to: 1, lossy: rounded}}}\n"
    body += "".join(f"  m{level + 1}: {{through: [m{level}, m{level}]}}\n" for level in range(20))
    directory = generate_outputs(tmp_path, body + "outputs: {m.md: {mappings: [m20]}}")
    assert (directory / "m.md").read_text().count("rounded") == 1
