"""After `adopt`, `check` passes unless the sources have a defect, and detects later drift."""

HEADER = "enum DataType { DT_FLOAT, DT_HALF, DT_INT8, DT_BOOL, DT_TEXT, DT_COUNT };\n"
PYTHON_COPY = """
    import enum
    class DataType(enum.IntEnum):
        Float = 0
        Half = 1
        Int8 = 2
        Bool = 3
    SIZES = {DataType.Float: 4, DataType.Half: 2, DataType.Int8: 1, DataType.Bool: 1}
"""
FILES = {"types.h": HEADER, "types.py": PYTHON_COPY}


def test_copies_become_one_enum_with_mirrors(run_adopt):
    run = run_adopt(FILES)
    assert list(run.schema["enums"]) == ["DataType"]
    assert run.schema["enums"]["DataType"]["mirrors"] == [
        {"file": "src/types.py", "name": "DataType", "match": "name", "unsupported": ["TEXT"]}
    ]
    assert run.list_check_rules() == []
    run.edit_file("src/types.h", "DT_COUNT", "DT_NEW, DT_COUNT")
    assert set(run.list_check_rules()) == {"mirror", "unmapped"}


def test_wrong_id_fails_check(run_adopt):
    run = run_adopt(
        {
            "types.h": f"// Keep in sync with types.py.\n{HEADER}",
            "types.py": PYTHON_COPY.replace("Half = 1", "Half = 9"),
        }
    )
    assert "has other ids for Half" in run.schema_text
    assert run.list_check_rules() == ["mirror"]


def test_duplicate_key_in_import_fails_check(run_adopt):
    run = run_adopt({"a.py": "T = {'a': 1, 'b': 2, 'a': 3}"})
    assert run.list_check_rules() == ["duplicate"]


def test_preserved_function_is_mirrored_by_its_original(run_adopt):
    run = run_adopt({"a.py": "T = {'a': 1, 'b': 2}\ndef f(key):\n    return T[key]"})
    assert run.list_check_rules() == []
    run.edit_file("src/a.py", "2", "3")
    assert run.list_check_rules() == ["mirror"]


def test_tables_of_one_function_are_selected_by_index(run_adopt):
    code = """#include "types.h"
    int f(enum DataType type, int n) {
      int size = 0;
      switch (type) { case DT_FLOAT: size = 4; break; case DT_HALF: size = 2; break;
                      case DT_INT8: case DT_BOOL: case DT_TEXT: size = 1; break; }
      switch (n) { case 1: return size; case 2: return 5; case 3: return 6; }
      return 0;
    }"""
    run = run_adopt({"types.h": HEADER, "a.c": code})
    assert [entry["import"]["index"] for entry in run.schema["mappings"].values()] == ["0", "1"]
    assert run.list_check_rules() == []
    run.edit_file("src/a.c", "case DT_BOOL: ", "")
    assert run.list_check_rules() == ["unmapped"]


def test_undeclared_keys_and_mixed_results_are_symbols(run_adopt):
    run = run_adopt({"a.py": "import x\nT = {x.add.Tensor: 1, x.mul.Scalar: 'b'}"})
    assert run.schema["mappings"]["t"] | {"import": ""} == {
        "from": "symbol",
        "to": "symbol",
        "import": "",
    }
    run.edit_file("src/a.py", "mul.Scalar", "add.Tensor")
    assert run.list_check_rules() == ["duplicate"]


def test_enums_that_share_only_arithmetic_members_are_not_mirrors(run_adopt):
    shared = "ADD = 1, SUB, MUL, DIV, MAX, MIN"
    files = {
        "scatter.h": f"enum class ScatterMode {{ UPDATE, {shared} }};",
        "binary.h": f"enum class BinaryOp {{ {shared}, MOD, POW, LESS, GREATER, EQUAL }};",
    }
    assert run_adopt(files).result.mirror_count == 0
