"""The examples that need no external tool return the expected results."""

import json

import pytest
import yaml

from tests.reference_tables import check_conditions, read_reference
from tests.support import ROOT, generate_example, load_module, read_tree, write_file

GGML_HEADER = """
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
typedef void (*ggml_to_float_t)(const void *, float *, int64_t);
typedef void (*ggml_from_float_t)(const float *, void *, int64_t);
struct ggml_type_traits {
  bool is_quantized;
  size_t type_size;
  int64_t blck_size, field_without_column;
  ggml_from_float_t from_float_ref;
  ggml_to_float_t to_float;
  const char *type_name;
};
"""


def declare_ggml_symbols(types):
    """Declare each name that the example refers to, with the size in the reference table."""
    schema = yaml.safe_load((ROOT / "examples/ggml/ops.yaml").read_text())
    lines = {}
    for row in types:
        cells = schema["mappings"]["traits"]["pairs"][row["name"]]
        if constant := cells.get("blck_size", {}).get("constant"):
            lines[f"#define {constant} {row['block_size']}"] = None
        if (name := cells["type_size"]["sizeof"]).startswith(("block_", "ggml_")):
            lines[f"typedef char {name}[{row['type_size']}];"] = None
        for function in filter(None, map(cells.get, ("to_float", "from_float_ref"))):
            lines[f"static void {function}(void) {{}}"] = None
    return "\n".join(lines) + "\n"


def test_ggml_tables_match_the_reference_in_c_and_python(tmp_path):
    output_directory = generate_example("ggml", tmp_path)
    types = read_reference("ggml_types")
    sizes = load_module(output_directory / "ggml_types.py").GGML_QUANT_SIZES
    assert {(key.name, key.value): size for key, size in sizes.items()} == {
        (row["name"], int(row["id"])): (int(row["block_size"]), int(row["type_size"]))
        for row in types
    }
    write_file(output_directory / "ggml.h", GGML_HEADER)
    write_file(output_directory / "ggml-quants.h", declare_ggml_symbols(types))
    type_condition = (
        'GGML_TYPE_{name} == {id} && STRINGS_EQUAL(type_traits[{id}].type_name, "{text}")'
        " && type_traits[{id}].blck_size == {block_size}"
        " && type_traits[{id}].type_size == {type_size}"
        " && type_traits[{id}].is_quantized == ({block_size} > 1)"
    )
    op_condition = (
        'GGML_OP_{name} == {id} && STRINGS_EQUAL(GGML_OP_NAME[{id}], "{name}")'
        " && STRINGS_EQUAL(GGML_OP_SYMBOL[{id}], {literal})"
    )
    ops = [
        row | {"literal": json.dumps(row["symbol"], ensure_ascii=False)}
        for row in read_reference("ggml_ops")
    ]
    conditions = [
        *map(type_condition.format_map, types),
        *map(op_condition.format_map, ops),
        'GGML_TYPE_COUNT == 43 && STRINGS_EQUAL(type_traits[4].type_name, "DEPRECATED")',
        "type_traits[2].to_float == (ggml_to_float_t)dequantize_row_q4_0",
        "!type_traits[0].to_float",
    ]
    check_conditions(output_directory / "ggml-tables.h", conditions, directory=tmp_path, std="c99")


def test_new_ggml_type_changes_one_line_per_definition(tmp_path):
    before = read_tree(generate_example("ggml", tmp_path / "before"))
    text = (ROOT / "examples/ggml/ops.yaml").read_text()
    text = text.replace("    retired:\n", "      I4: {value: 43, text: i4}\n    retired:\n")
    text = text.replace("      Q4_2: {blck", "      I4: {type_size: 1}\n      Q4_2: {blck")
    schema = write_file(tmp_path / "ops.yaml", text)
    after = read_tree(generate_example("ggml", tmp_path / "after", schema))
    changed_lines = [
        line
        for name in ("ggml-enums.h", "ggml-tables.h", "ggml_types.py")
        for line in set(after[name].splitlines()) ^ set(before[name].splitlines())
        if b"checksum" not in line
    ]
    # Each language has an enum and a table.
    assert len(changed_lines) == 4 and all(b"I4" in line for line in changed_lines)


def test_onnx_operators_depend_on_opset(tmp_path):
    output_directory = generate_example("onnx_to_tflite", tmp_path)
    module = load_module(output_directory / "onnx_to_tflite.py")
    assert module.tensor_type(module.OnnxType.DOUBLE) == 10
    assert module.onnx_type(module.TensorType.INT8) == 3
    with pytest.raises(LookupError, match="Gelu"):
        module.builtin_operator("Gelu", 19)
    cases = [("Pad", 10, 34), ("Pad", 11, 60), ("Pad", 21, 60), ("Where", 16, 123)]
    assert all(module.builtin_operator(op, opset) == id_ for op, opset, id_ in cases)
    condition = 'builtin_operator("{}", {}) == BuiltinOperator({})'
    conditions = [*(condition.format(*row) for row in cases), '!builtin_operator("Gelu", 19)']
    preamble = "using namespace convert;"
    check_conditions(
        output_directory / "onnx_to_tflite.hpp",
        conditions,
        directory=tmp_path,
        std="c++17",
        preamble=preamble,
    )
