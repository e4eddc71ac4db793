"""For random tables, a derived mapping returns what applying its steps in turn returns."""

import random
from itertools import product

import pytest

from generator.schema import load_schema
from generator.schema.resolution import resolve_schema
from tests.support import (
    compile_program,
    format_yaml,
    generate_outputs,
    load_module,
    run_command,
    write_schema,
)

CASE_COUNT = 60
MISS = -1
KEYS = {"A": 0, "B": 1}
INTERMEDIATES = {"P": 0, "Q": 1, "R": 2, "S": 3}
ENUMS = {"E": {"members": KEYS, "stable": False}, "K": {"members": INTERMEDIATES, "stable": False}}
VERSIONS = (1, 2, 4)
C_BUILDS = (set(), {"X"}, {"Y"}, {"X", "Y"})
# Python keeps every row.
PYTHON_BUILD = None
CONDITIONS = ([""], [""], [""], ["X"], ["!X"], ["X", ""], ["!X", ""], ["X", "!X"], ["Y", ""])


def draw_rows(rng, draw_cells, has_versions):
    rows = []
    for since in rng.sample([0, 2, 4], rng.randint(1, 2)) if has_versions else [0]:
        for condition in rng.choice(CONDITIONS):
            row_keys = {"since": since, "if": condition, "lossy": rng.choice(["", "", "", "yes"])}
            rows.append(draw_cells() | {name: value for name, value in row_keys.items() if value})
    return rows


def draw_mapping(rng, key_type, result_type, results_by_key, has_versions):
    pairs = {
        key: draw_rows(rng, lambda results=results: {"to": rng.choice(results)}, has_versions)
        for key, results in results_by_key.items()
    }
    mapping = {"from": key_type, "to": result_type, "pairs": pairs}
    if result_type == "int" and rng.random() < 0.4:
        mapping["default"] = 3
    return mapping


def is_active(row, build):
    condition = row.get("if", "")
    if build is PYTHON_BUILD or not condition:
        return True
    return (condition.lstrip("!") in build) != condition.startswith("!")


def select_row(rows, build, version):
    candidates = [row for row in rows if is_active(row, build) and row.get("since", 0) <= version]
    return max(candidates, key=lambda row: row.get("since", 0), default=None)


def apply_mapping(mapping, key, build, version):
    """Return the selected row, or None for a miss."""
    if "members" in mapping:
        row = mapping["members"].get(key)
        return {"to": 1} if row is not None and is_active(row, build) else None
    default_row = {"to": mapping["default"]} if "default" in mapping else None
    return select_row(mapping["pairs"].get(key, []), build, version) or default_row


def draw_through(rng):
    """Return the mappings, the column to query, the keys, and the reference implementation."""
    key_type, intermediate_type = rng.choice(["E", "E", "int"]), rng.choice(["K", "int"])
    keys = [*KEYS] if key_type == "E" else [0, 1]
    values = [*INTERMEDIATES] if intermediate_type == "K" else [0, 1, 2, 3]
    versioned_step = rng.randrange(3)
    results_by_key = {keys[0]: values[:2], keys[1]: values[2:]}
    first = draw_mapping(rng, key_type, intermediate_type, results_by_key, versioned_step == 0)
    if rng.random() < 0.4:
        members = {value: rng.choice([{}, {}, {"if": "X"}]) for value in rng.sample(values, 2)}
        second = {"from": intermediate_type, "members": members}
    else:
        results_by_key = dict.fromkeys(values, (10, 11, 12))
        second = draw_mapping(rng, intermediate_type, "int", results_by_key, versioned_step == 1)

    def evaluate_query(key, build, version):
        first_row = apply_mapping(first, key, build, version)
        row = first_row and apply_mapping(second, first_row["to"], build, version)
        return row and first_row | row

    mappings = {"first@": first, "second@": second, "derived@": {"through": ["first@", "second@"]}}
    return mappings, "", keys if key_type == "E" else [*keys, 2], evaluate_query


def draw_inverse(rng):
    base = draw_mapping(rng, "E", "int", {"A": [0, 1], "B": [1, 2, 2, 2]}, rng.random() < 0.5)

    def evaluate_query(result, build, _):
        """The inverse accepts the results of every version, and of every active row."""
        for key, rows in base["pairs"].items():
            if any(select_row(rows, other, 0) is None for other in C_BUILDS) and "default" in base:
                rows = [*rows, {"to": base["default"]}]
            if any(r["to"] == result and is_active(r, build) and "lossy" not in r for r in rows):
                return {"to": KEYS[key]}
        return None

    return {"base@": base, "derived@": {"inverse": "base@"}}, "", [0, 1, 2, 3], evaluate_query


def draw_extends(rng):
    def draw_pairs(column_lists):
        def draw_cells():
            return {name: rng.randint(1, 99) for name in rng.choice(column_lists)}

        return {key: draw_rows(rng, draw_cells, rng.random() < 0.4) for key in KEYS}

    has_defaults = rng.random() < 0.5
    column = {"type": "int", "default": 0} if has_defaults else "int"
    base = {"from": "E", "columns": {"a": column, "b": column}, "pairs": draw_pairs(["ab"])}
    overrides = draw_pairs(["a", "b", "b", "ab"])
    default_row = {"a": 0, "b": 0} if has_defaults else None
    column_name = rng.choice("ab")

    def evaluate_query(key, build, version):
        complete_rows = [row for row in overrides[key] if "a" in row and "b" in row]
        inherited = select_row(base["pairs"][key], build, version) or default_row
        if complete_rows == overrides[key] or not inherited:
            row = select_row(complete_rows, build, version) or default_row
        else:
            opposite = {"X": "!X", "!X": "X"}.get(inherited.get("if"), "")
            compatible_rows = [row for row in overrides[key] if row.get("if") != opposite]
            override = select_row(compatible_rows, build, version) or {}
            row = override if override in complete_rows else inherited | override
        return row and row | {"to": row[column_name]}

    mappings = {"base@": base, "derived@": {"extends": "base@", "pairs": overrides}}
    return mappings, f".{column_name}", [*KEYS], evaluate_query


def format_mappings(mappings, index):
    """Return the entries of `mappings`, with `index` in place of the `@` in their names."""
    lines = format_yaml(mappings).replace("@", str(index)).splitlines(keepends=True)
    return "".join(f"  {line}" for line in lines)


@pytest.mark.parametrize("draw_case", [draw_through, draw_inverse, draw_extends])
def test_derived_mapping_equals_its_steps_in_every_build(draw_case, tmp_path):
    rng = random.Random(0)
    header = format_yaml({"enums": ENUMS}) + "mappings:\n"
    body, functions, queries = header, {}, []
    for index in range(CASE_COUNT):
        mappings, column, keys, evaluate_query = draw_case(rng)
        text = format_mappings(mappings, index)
        model, errors, _ = resolve_schema(load_schema(write_schema(tmp_path, header + text)))
        if errors:
            assert {error.rule for error in errors} <= {"conflict", "ambiguous"}, text
            continue
        body += text
        table = model.mappings[f"derived{index}"]
        function = {"lookup": f"derived{index}{column}", "params": "PARAMETERS"}
        returns_default = table.key_type == "int" and table.default_result is not None
        if not (table.is_set or returns_default):
            function["miss"] = {"return": MISS}
        if draw_case is draw_inverse:
            function["returns"] = "value"
        for is_exact in (False,) if returns_default else (False, True):
            name = f"lookup{len(functions)}"
            functions[name] = function | {"exact": is_exact}
            miss = 0 if table.is_set else MISS
            queries += (
                (name, key, version, evaluate_query, is_exact, miss, text)
                for key, version in product(keys, VERSIONS)
            )
    assert body.count("\n  derived") >= CASE_COUNT // 3

    output = format_yaml({"define": [*ENUMS], "functions": functions}).replace("\n", ", ")
    c_output = output.replace('"PARAMETERS"', "{key: int, version: int64_t}")
    python_output = output.replace('"PARAMETERS"', "{key: int, version: int}")
    outputs = f"outputs:\n  m.h: {{{c_output}language: c}}\n  m.py: {{{python_output}}}\n"
    output_directory = generate_outputs(tmp_path, body + outputs)
    calls = [f"{name}({KEYS.get(key, key)}, {version})" for name, key, version, *_ in queries]

    def assert_results(results, build):
        for call, result, query in zip(calls, results, queries, strict=True):
            _, key, version, evaluate_query, is_exact, miss, text = query
            row = evaluate_query(key, build, version)
            expected = miss if not row or (is_exact and "lossy" in row) else row["to"]
            assert int(result) == expected, f"{call}, {is_exact=}, {build=}\n{text}"

    namespace = vars(load_module(output_directory / "m.py"))
    assert_results([eval(call, namespace) for call in calls], PYTHON_BUILD)
    statements = "".join(f'printf("%d ", (int){call});\n' for call in calls)
    source = f'#include <stdio.h>\n#include "m.h"\nint main(void) {{\n{statements}}}\n'
    for build in C_BUILDS:
        flags = [f"-D{macro}" for macro in build]
        program = compile_program(output_directory, source, *flags, std="c99")
        assert_results(run_command(program).stdout.split(), build)
