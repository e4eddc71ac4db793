"""Repeated ids in imported enums, and the canonical name of each."""

import pytest

from tests.support import (
    collect_errors,
    generate_outputs,
    get_rule_ids,
    load_module,
    run_opmap,
    write_file,
)

PYTHON_HEADER = "import enum\nclass Op(enum.IntEnum):\n    "
OUTPUTS = "outputs: {m.py: {define: [Op]}}\n"


def write_import(directory, file_name, source, options=""):
    write_file(directory / file_name, source)
    selector = "macros: OP_*" if "#define" in source or source.startswith("OP_") else "name: Op"
    return f"enums:\n  Op: {{import: {{file: {file_name}, {selector}}}, {options}}}\n"


@pytest.mark.parametrize(
    ("file_name", "source"),
    [
        ("op.h", "enum Op { ADD = 0, MUL = 1, SUB = 1 };"),
        ("op.h", "enum Op { ADD = 0, MUL, SUB = ADD + 1 };"),
        ("op.h", "#define OP_ADD 0\n#define OP_MUL 1\n#define OP_SUB 1\n"),
        ("op.py", PYTHON_HEADER + "ADD = 0; MUL = 1; SUB = 1"),
        ("op.py", "OP_ADD = 0\nOP_MUL = 1\nOP_SUB = 1\n"),
    ],
)
def test_repeated_id_is_a_duplicate_unless_the_schema_lists_it(file_name, source, tmp_path):
    (error,) = collect_errors(tmp_path, write_import(tmp_path, file_name, source) + OUTPUTS)
    fix = "members: {MUL: {aliases: [SUB]}}"
    assert (error.rule, error.where.file.name) == ("duplicate", file_name)
    assert f"`{fix}`" in error.hint
    schema = write_import(tmp_path, file_name, source, fix) + OUTPUTS
    module = load_module(generate_outputs(tmp_path, schema) / "m.py")
    assert module.op_name(module.op_parse("SUB")) == "MUL"


@pytest.mark.parametrize(
    ("file_name", "source", "options", "expected"),
    [
        ("op.h", "enum Op { A, B = A, C = B };", "", "A"),
        ("op.h", "#define OP_B OP_A\n#define OP_A 0\n", "members: {A: {}}", "A"),
        ("op.py", PYTHON_HEADER + "A = 0; B = A; C = B", "", "A"),
        ("op.py", PYTHON_HEADER + "A = B = 0", "", "A"),
        ("op.py", "OP_A = 0\nOP_B: int = OP_A\n", "", "A"),
        ("op.h", "enum Op { FIRST = 0, ADD = FIRST, MUL };", "", "ADD"),
        ("op.h", "enum Op { kMinValue = 0, kAdd = kMinValue, kMul };", "", "kAdd"),
        ("op.h", "enum Op { A = -1, BINARY_BEGIN, ADD = BINARY_BEGIN, B };", "", "ADD"),
        ("op.h", "enum Op { A = -1, MAX_POOL, POOL = MAX_POOL, B };", "", "MAX_POOL"),
        ("op.h", "enum Op { FIRST = 0, ADD = FIRST };", "members: {FIRST: {}}", "FIRST"),
        ("op.h", "enum Op { A, B = A };", "members: {B: {aliases: [A]}}", "B"),
    ],
)
def test_declared_alias_has_the_canonical_name(file_name, source, options, expected, tmp_path):
    schema = write_import(tmp_path, file_name, source, options) + OUTPUTS
    module = load_module(generate_outputs(tmp_path, schema) / "m.py")
    assert module.op_name(module.Op(0)) == expected


@pytest.mark.parametrize(
    "mapping",
    [
        "{from: Op, to: K, match: name}",
        "{from: Op, extends: cost}",
        "{from: Op, extends: partial_cost}",
    ],
)
def test_member_and_alias_cannot_have_different_results(mapping, tmp_path):
    schema = f"""
        enums:
          Op: {{members: {{Add: 0, Mul: {{value: 1, aliases: [Sub]}}}}}}
          K: {{members: {{Add: 10, Mul: 11, Sub: 12}}}}
        mappings:
          cost: {{from: K, to: int, pairs: {{Add: 1, Mul: 2, Sub: 3}}}}
          partial_cost: {{from: K, to: int, pairs: {{Add: 1, Mul: 2}}, unsupported: [Sub]}}
          m: {mapping}
    """
    assert get_rule_ids(collect_errors(tmp_path, schema)) == ["ambiguous"]


def test_adopted_schema_declares_repeated_ids_and_crossed_strings(tmp_path):
    write_file(tmp_path / "src/op.h", "enum Op { FIRST, mm = FIRST, cm, km, m, meter = 3 };\n")
    source = """
        #include "op.h"
        const char *get_name(enum Op op) {
          switch (op) {
            case mm: return "mm";
            case cm: return "km";
            case km: return "cm";
            case m: return "m";
            default: return "";
          }
        }
    """
    write_file(tmp_path / "src/op.c", source)
    process = run_opmap("adopt", "src", "--schema", "ops.yaml", cwd=tmp_path, check=False)
    assert "error[crossed]" in process.stderr
    schema = (tmp_path / "ops.yaml").read_text()
    assert "m: {aliases: [meter]}" in schema
    assert "cm: {to: km, why: " in schema
    run_opmap("--schema", "ops.yaml", cwd=tmp_path)
