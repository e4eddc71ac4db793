"""The shipped output matches the reference data of the tables that it replaces."""

import shutil
import signal

import pytest

from generator import OpmapError, check
from tests.reference_tables import GENERATED, INCLUDE_FLAGS, check_conditions, read_reference
from tests.support import (
    CXX,
    ROOT,
    WARNING_FLAGS,
    compile_program,
    get_rule_ids,
    load_module,
    run_command,
    write_file,
)


def test_mace_maps_every_op_and_rejects_unknown_ops():
    expected = {row["tf_op"]: row["nn_op"] for row in read_reference("mace_dsp_ops")}
    ops = load_module(GENERATED / "mace/dsp_ops.py").DspOps()
    assert len(expected) == 49 and ops.dsp_ops == expected
    assert all(ops.has_op(op) and ops.map_nn_op(op) == nn_op for op, nn_op in expected.items())
    for miss in ("", "add", 'INPUT"', "Nop"):
        assert not ops.has_op(miss)
        with pytest.raises(LookupError, match=f"'{miss}'"):
            ops.map_nn_op(miss)


@pytest.mark.parametrize(
    ("build", "directory"), [("default", ""), ("experimental", "experimental/")]
)
def test_hexagon_returns_the_ids_of_each_build(build, directory, tmp_path):
    ids = {row["tf_op"]: row["id"] for row in read_reference("hexagon_pairs", build=build)}
    keys = [row["tf_op"] for row in read_reference("hexagon_pairs")] + ["", "add", "Add ", "NOP"]
    ops = "HexagonOpsDefinitions::getInstance()"
    conditions = [f"{ops}.GetTotalOpsCount() == {len(read_reference('hexagon_ops', build=build))}"]
    for key in dict.fromkeys(keys):
        for dtypes in ("DataTypeVector()", "DataTypeVector(2, DT_INT32)"):
            conditions.append(f'{ops}.GetOpIdFor("{key}", {dtypes}) == {ids.get(key, -1)}')
    header = f"tensorflow/{directory}hexagon_ops_definitions.h"
    check_conditions(header, conditions, directory=tmp_path, preamble="using namespace tensorflow;")


def test_tflite_converts_every_member_and_exact_variants_reject_lossy_pairs(tmp_path):
    conditions, preamble = [], "using namespace tflite; TfLiteType round_trip; int bits;"
    for row in read_reference("tflite_functions"):
        preamble += f" {row['to_enum']} out{row['to_enum']};"
        if (fallback := row["result_for_invalid_value"]) != "undefined":
            invalid = len(read_reference("tflite_pairs", function=row["function"]))
            conditions.append(f"{row['function']}({row['from_enum']}({invalid})) == {fallback}")
    for row in read_reference("tflite_pairs"):
        function, key, out = row["function"], row["from_member"], f"out{row['to_enum']}"
        conditions.append(f"{function}({key}) == {row['to_value']}")
        exact = f"Try{function}({key}, &{out})"
        lossy = row["lossy"] == "yes"
        conditions.append(f"!{exact}" if lossy else f"{exact} && {out} == {row['to_value']}")
        if row["to_enum"] == "TensorType" and not lossy:
            conditions.append(
                f"TrySchemaTypeToTfLiteType({out}, &round_trip) && round_trip == {key}"
            )
    conditions.append("TryTfLiteTypeToBits(kTfLiteInt4, &bits) && bits == 4")
    conditions.append("!TryTfLiteTypeToBits(kTfLiteString, &bits)")
    check_conditions("tflite/enum_mapping.h", conditions, directory=tmp_path, preamble=preamble)
    assert (GENERATED / "tflite/enum_mapping.h").read_text().count("// lossy: ") == 4


def test_tflite_aborts_with_name_and_value_where_original_was_undefined(tmp_path):
    rows = read_reference("tflite_functions", result_for_invalid_value="undefined")
    call = 'if (STRINGS_EQUAL(argv[1], "{function}")) tflite::{function}({from_enum}(value));'
    calls = "".join(map(call.format_map, rows))
    source = f"""
        #include "tflite/enum_mapping.h"
        #include "check.h"
        int main(int, char** argv) {{ const int value = atoi(argv[2]); {calls} }}
    """
    program = compile_program(tmp_path, source, *INCLUDE_FLAGS)
    assert len(rows) == 6
    for row in rows:
        process = run_command(program, row["function"], 9999, check=False)
        assert process.returncode == -signal.SIGABRT
        assert process.stderr == f"{row['function']}: no entry for 9999\n"


def test_new_upstream_member_fails_compilation(tmp_path):
    original = (ROOT / "tests/stubs/tensorflow/lite/builtin_op_data.h").read_text()
    updated = original.replace("} TfLitePadding;", "kTfLitePaddingNew } TfLitePadding;")
    write_file(tmp_path / "tensorflow/lite/builtin_op_data.h", updated)
    main = write_file(tmp_path / "main.cc", '#include "tflite/enum_mapping.h"\n')
    process = run_command(
        CXX, "-fsyntax-only", *WARNING_FLAGS, f"-I{tmp_path}", *INCLUDE_FLAGS, main, check=False
    )
    assert process.returncode != 0 and "kTfLitePaddingNew" in process.stderr


def test_tflite_python_has_the_same_ids_and_pairs():
    module = load_module(GENERATED / "python/tflite_enums.py")
    functions = [f for name, f in vars(module).items() if name.endswith("_to_schema")]
    by_source = {function.__annotations__["key"].__name__: function for function in functions}
    for row in read_reference("tflite_pairs"):
        key = getattr(module, row["from_enum"])(int(row["from_value"]))
        result = by_source[row["from_enum"]](key)
        assert key.name.rstrip("_") in row["from_member"]
        assert type(result).__name__ == row["to_enum"]
        assert (result.name, result.value) == (row["to_member"], int(row["to_value"]))


def test_tm2_macros_and_functions_match_reference_in_c99(tmp_path):
    conditions = ["TM2_OPTYPE_NUM == 108", "!tm2_op_name(108)", "!tm2_op_valid(-1)"]
    for row in read_reference("tm2_ops"):
        id_, name, text = row["id"], row["name"], row["text"]
        conditions += [
            f'TM2_OPTYPE_{name} == {id_} && STRINGS_EQUAL(TM2_OPSTR_{name}, "{text}")',
            f'STRINGS_EQUAL(tm2_op_name({id_}), "{text}") && tm2_op_valid({id_})',
            f'tm2_op_parse(WITH_LENGTH("{text}"), &op) && op == {54 if text == "Resize" else id_}',
        ]
    conditions.append('!tm2_op_parse(WITH_LENGTH("RELU"), &op)')
    check_conditions(
        "tengine/tm2_op_names.h", conditions, directory=tmp_path, std="c99", preamble="uint32_t op;"
    )


def test_tm2_python_has_the_same_ids_and_texts():
    module = load_module(GENERATED / "python/tm2_ops.py")
    expected = [(int(row["id"]), row["name"], row["text"]) for row in read_reference("tm2_ops")]
    assert [(op.value, op.name, module.op_name(op)) for op in module.Tm2Op] == expected
    assert module.op_parse("Resize") == 54 and not module.op_valid(108)


def test_get_op_str_prefers_the_last_registered_name(tmp_path):
    conditions = [f'GetOpStr({row["id"]}) == "{row["text"]}"' for row in read_reference("tm2_ops")]
    conditions += [
        'GetOpStr(108) == "" && GetOpStr(UINT32_MAX) == ""',
        'registered && GetOpStr(500) == "Early"',
        '(AddOpStr(3, "A"), AddOpStr(3, "B"), GetOpStr(3)) == "B"',
    ]
    # This file is linked first, so its static initializer runs before any in the library.
    preamble = (
        'using namespace TEngine::TMSerializer2; bool registered = (AddOpStr(500, "Early"), true);'
    )
    source = GENERATED / "tengine/tm2_op_str.cpp"
    check_conditions(
        "tengine/tm2_op_str.h", conditions, source, directory=tmp_path, preamble=preamble
    )


@pytest.fixture
def tengine_stubs(tmp_path):
    """Declare Tengine's ops and savers. Each saver returns the TM2 id that the original writes."""
    rows = read_reference("tengine_ops")
    enumerators = "".join(f"{row['op']} = {row['id']}, " for row in rows)
    header = f"#pragma once\nenum {{ {enumerators}OP_BUILTIN_LAST }};\n"
    write_file(tmp_path / "operator/op.h", header)
    savers = "".join(
        f"inline int {row['saver']}() {{ return {row['saved_as']}; }}\n"
        for row in rows
        if row["saver"]
    )
    declarations = """
        #include <functional>
        #include "tengine/tm2_ops.h"
        using op_save_t = std::function<int()>;
        op_save_t SaveTmOpFunc(uint32_t op_type);
    """
    write_file(tmp_path / "tm2_op_save.hpp", declarations + savers)
    return f"-I{tmp_path}"


def test_save_tm_op_func_returns_the_original_savers(tengine_stubs, tmp_path):
    conditions = ["!SaveTmOpFunc(OP_BUILTIN_LAST)", "!SaveTmOpFunc(UINT32_MAX)"]
    for row in read_reference("tengine_ops"):
        call = f"SaveTmOpFunc({row['id']})"
        if row["saver"]:
            conditions.append(f"*{call}.target<int (*)()>() == &{row['saver']}")
            conditions.append(f"tm2_op_map({call}()) == {row['id']}")
        else:
            conditions.append(f"!{call}")
    preamble = '#include "tengine/tm2_op_map.h"'
    header = "tengine/tm2_op_save_func.h"
    check_conditions(header, conditions, tengine_stubs, directory=tmp_path, preamble=preamble)


def test_tm2_op_map_matches_the_loaders_except_for_two_corrections(tengine_stubs, tmp_path):
    ops = {row["tm2_op"]: row["op"] for row in read_reference("tm2_loaders")}
    # The serializer registers these two itself.
    ops |= {"TM2_OPTYPE_CONST": "OP_CONST", "TM2_OPTYPE_INPUTOP": "OP_INPUT"}
    assert ops["TM2_OPTYPE_WHERE"] == "OP_RELU1" and "TM2_OPTYPE_MIN" not in ops
    ops |= {"TM2_OPTYPE_WHERE": "OP_WHERE", "TM2_OPTYPE_MIN": "OP_MINIMUM"}
    conditions = ["tm2_op_map(-1) == OP_BUILTIN_LAST"] + [
        f"tm2_op_map({row['id']}) == {ops.get('TM2_OPTYPE_' + row['name'], 'OP_BUILTIN_LAST')}"
        for row in read_reference("tm2_ops")
    ]
    header = "tengine/tm2_op_map.h"
    check_conditions(header, conditions, tengine_stubs, directory=tmp_path, std="c99")


@pytest.mark.parametrize(
    ("correction", "upstream", "rules"),
    [
        ("      WHERE: {to: WHERE,", ("pairs", "      WHERE: RELU1"), ["crossed", "loss"]),
        ("      MIN: {to: MINIMUM,", ("unsupported", "      MIN:"), ["stale"]),
    ],
)
def test_tengine_schema_rejects_each_upstream_drift(correction, upstream, rules, tmp_path):
    path = shutil.copytree(ROOT / "schema", tmp_path / "schema") / "tengine.yaml"
    lines = [line for line in path.read_text().splitlines() if not line.startswith(correction)]
    key, line = upstream
    lines.insert(lines.index(f"    {key}:", lines.index("  op_load:")) + 1, line)
    path.write_text("\n".join(lines))
    with pytest.raises(OpmapError) as raised:
        check(path.with_name("ops.yaml"))
    assert sorted(get_rule_ids(raised.value.diagnostics)) == rules
