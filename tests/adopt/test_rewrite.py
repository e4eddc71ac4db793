"""`adopt --rewrite` replaces rows with regions, and changes nothing else."""

import re

import pytest

from generator import OpmapError
from tests.adopt.conftest import commit_files
from tests.support import read_tree, run_command, run_opmap, write_file

HEADER = "enum Op { OP_ADD, OP_MUL, OP_NEG, OP_ABS, OP_EXP, OP_COUNT };\n"
SWITCH = """#include "op.h"
static const char* get_name(enum Op op) {
  switch (op) {
    // Binary operators.
    case OP_ADD: return "ADD";
    case OP_MUL: return "times";  // Not MUL.
#ifdef WITH_NEG
    case OP_NEG: return "NEG";
#endif
    case OP_ABS: return "ABS";
    case OP_EXP: return "EXP";
    default: FAIL("unknown op %d", op + 1);
  }
}
"""
FILES = {"op.h": HEADER, "a.c": SWITCH}


def list_code_lines(text):
    return [
        line.strip() for line in text.splitlines() if not re.search("opmap|clang-format|fmt:", line)
    ]


def test_rows_comments_and_conditions_come_back_from_the_schema(run_adopt):
    run = run_adopt(FILES, rewrite=True)
    assert list_code_lines(run.read_source("a.c")) == list_code_lines(SWITCH)
    assert run.schema["mappings"]["get_name"] == {
        "from": "Op",
        "to": "string",
        "match": "name",
        "pairs": {
            "ADD": {"to": "ADD", "why": "Binary operators.\n"},
            "MUL": {"to": "times", "why": "Not MUL."},
            "NEG": {"to": "NEG", "if": "WITH_NEG"},
        },
    }
    assert run.list_check_rules() == []
    run.edit_file("src/op.h", "OP_COUNT", "OP_LOG, OP_COUNT")
    run.generate_outputs()
    assert 'case OP_LOG: return "LOG";' in run.read_source("a.c")


def test_schema_uses_sets_columns_and_defaults(run_adopt):
    code = """#include "op.h"
    bool is_binary(Op op) {
      switch (op) { case OP_ADD: case OP_MUL: return true; default: return false; } }
    int get_cost(Op op) {
      switch (op) { case OP_MUL: return 3; case OP_EXP: return 9; default: return 1; } }
    struct Info { const char* label; int arity; };
    const Info INFOS[OP_COUNT] = {{"ADD", 2}, {"MUL", 2}, {"NEG", 1}, {"ABS", 1}, {"EXP", 1}};
    """
    mappings = run_adopt({"op.h": HEADER, "a.cc": code}, rewrite=True).schema["mappings"]
    assert mappings["is_binary"] == {"from": "Op", "members": ["ADD", "MUL"]}
    assert mappings["get_cost"] == {
        "from": "Op",
        "to": "int",
        "pairs": {"MUL": "3", "EXP": "9"},
        "default": "1",
    }
    assert mappings["infos"]["columns"] == {
        "label": {"type": "string", "match": "name"},
        "arity": "int",
    }


def test_bom_line_endings_and_other_bytes_are_preserved(run_adopt):
    head, tail = b"\xef\xbb\xbf# caf\xc3\xa9\r\nT = {", b"}  # end\r\nX = 1"
    run = run_adopt({"é 1.py": head + b"'b': 1, 'a': 2" + tail}, rewrite=True)
    data = (run.directory / "src/é 1.py").read_bytes()
    assert data.startswith(head + b"\r\n    # opmap:begin t\r\n")
    assert data.endswith(b"    # opmap:end t\r\n" + tail)
    assert data.count(b"\n") == data.count(b"\r\n")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", "T = {'a': 1, 'b': 2}\nextend(T)"),
        ("a.py", "T = {'a': 1, 'b': 1 << 2}"),
        ("a.py", "T = {'a': (1,), 'b': [2]}"),
        ("a.py", "T = {'a': 1, 'b': 2.0}"),
        ("a.c", "long f(int n) { switch (n) { case 1: return -1u; case 2: return 3; } return 0; }"),
        (
            "a.c",
            "int f(int n) { switch (n) { case 1: return (char)A; "
            "case 2: return B; case 3: return C; } }",
        ),
        ("a.c", 'const char* N[] = {"\\303\\251", "b"};'),
        (
            "a.c",
            "int f(int n) { switch (n) { case 1: return 1;\n"
            "#if A > 1\ncase 2: return 2;\n#endif\n} }",
        ),
    ],
)
def test_inexact_table_is_imported_and_unchanged(run_adopt, name, code):
    run = run_adopt({name: code}, rewrite=True)
    assert run.read_source(name) == code
    assert "is imported, not rewritten" in run.get_message("import")
    assert run.list_check_rules() == []


def test_region_that_differs_from_its_table_is_not_written(run_adopt, monkeypatch):
    monkeypatch.setattr("generator.backends.row_lists.format_value", lambda value: "7")
    run = run_adopt({"a.py": "T = {'a': 1, 'b': 2}"}, rewrite=True)
    assert (run.read_source("a.py"), run.imported_names) == ("T = {'a': 1, 'b': 2}", ["T"])


def test_existing_region_is_not_adopted_again(run_adopt, tmp_path):
    run_adopt(FILES, rewrite=True)
    process = run_opmap("adopt", "src", "--rewrite", "--schema", "other.yaml", cwd=tmp_path)
    assert process.stdout == "read 2 files: 0 adopted, 0 skipped, 0 faults\nno schema written\n"


@pytest.mark.parametrize("state", ["no repository", "untracked", "modified", "staged", "hidden"])
def test_uncommitted_file_is_refused(run_adopt, tmp_path, state):
    write_file(tmp_path / "src" / ("other" if state == "untracked" else "a.py"), "T = {1: 2, 3: 4}")
    if state != "no repository":
        commit_files(tmp_path)
    if state == "hidden":
        run_command("git", "update-index", "--assume-unchanged", "src/a.py", cwd=tmp_path)
    write_file(tmp_path / "src/a.py", "T = {1: 2, 3: 5}")
    if state == "staged":
        run_command("git", "add", ".", cwd=tmp_path)
    with pytest.raises(OpmapError, match=r"error\[untracked\]"):
        run_adopt({}, "a.py", rewrite=True)
    assert read_tree(tmp_path / "src")["a.py"] == b"T = {1: 2, 3: 5}"
    assert not (tmp_path / "ops.yaml").exists()


def test_diff_writes_nothing_and_applies(tmp_path):
    for name, text in FILES.items():
        write_file(tmp_path / "my src" / name, text.removesuffix("\n"))
    before = read_tree(tmp_path)
    patch = run_opmap("adopt", ".", "--rewrite", "--diff", cwd=tmp_path).stdout
    assert read_tree(tmp_path) == before
    assert [path.name for path in tmp_path.iterdir()] == ["my src"]
    commit_files(tmp_path)
    run_command("git", "apply", input=patch, cwd=tmp_path)
    assert "opmap:begin get_name" in (tmp_path / "my src/a.c").read_text()
    assert "up to date" in run_opmap("check", cwd=tmp_path).stdout


def test_identical_copies_share_rows_and_get_no_new_comments(run_adopt):
    pairs = [("SUB", "RSUB"), ("RSUB", "SUB"), ("DIV", "RDIV"), ("RDIV", "DIV")]
    cases = "".join(f"  case {key}: return {result};\n" for key, result in pairs)
    code = f'#include "op.h"\nstatic Op reverse(Op op) {{\n  switch (op) {{\n{cases}  }}\n'
    code += "  return op;\n}\n"
    files = {"op.h": "enum Op { SUB, RSUB, DIV, RDIV };\n", "arm.cc": code, "x86.cc": code}
    run = run_adopt(files, rewrite=True)
    assert run.schema["mappings"]["x86_reverse"] == {"extends": "reverse"}
    assert cases in run.read_source("arm.cc") and cases in run.read_source("x86.cc")


def test_dense_array_and_numeric_conditions_are_not_rewritten(run_adopt):
    texts = ", ".join(f'"c{index}"' for index in range(200))
    code = f"static const char *const codes[] = {{{texts}}};\n"
    code += "int f(int dims, int w, int h) {\n  if (dims == 1) return w;\n"
    code += "  if (dims == 2) return h;\n  if (dims == 3) return h;\n  return 0;\n}\n"
    run = run_adopt({"a.c": code}, rewrite=True)
    assert (run.imported_names, run.read_source("a.c")) == (["codes"], code)


MULTILINE_BRANCHES = """#include "op.h"
int get_cost(enum Op op) {
>int cost = 0;
>switch (op) {
>>case OP_ADD:  // Cheapest.
>>>cost = 1;
>>>break;
>>case OP_MUL:
>>case OP_NEG:
>>>cost = 2;
>>>break;
>>case OP_ABS:
>>>cost = 3;
>>>break;
>>default:
>>>break;
>}
>return cost;
}
int get_arity(enum Op op) {
>if (op == OP_ADD) {
>>return 2;
>} else if (op == OP_MUL) {  // Commutative.
>>return 2;
>}
>// Unary operators.
>else if (op == OP_NEG) {
>>return 1;
>} else if (op == OP_ABS) {
>>return 1;
>}
>return 0;
}
"""


@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
def test_multiline_branches_gain_only_markers(run_adopt, indent):
    code = MULTILINE_BRANCHES.replace(">", indent)
    run = run_adopt({"op.h": HEADER, "a.c": code}, rewrite=True)
    assert run.result.rewritten_count == 2
    assert re.sub(r".*(opmap|clang-format).*\n", "", run.read_source("a.c")) == code


LOCAL_TABLES = """#include "op.h"
const float SIGNS[BLOCK_SIZE] = {1.0f, -1.0f, 1.0f, 1.0f};
const char* KERNELS[] = {"gemm_4", "gemm_8", "gemv_4", "gemv_8"};
const std::map<std::string, Op> OPS = {{"+", OP_ADD}, {"*", OP_MUL}, {"-", OP_NEG}, {"e", OP_EXP}};
const int ARITIES[OP_COUNT] = {2, 2, 1, 1, 1};
const std::map<Op, int> COSTS = {{OP_MUL, 3}, {OP_EXP, 9}};
"""


@pytest.mark.parametrize(
    ("inputs", "regions", "imports"),
    [
        ([""], ["ops", "arities"], ["KERNELS", "COSTS"]),
        (["", "a.cc"], ["signs", "kernels", "ops", "arities", "costs"], []),
    ],
)
def test_directory_search_rewrites_only_enum_tables(run_adopt, inputs, regions, imports):
    run = run_adopt({"op.h": HEADER, "a.cc": LOCAL_TABLES}, *inputs, rewrite=True)
    assert re.findall(r"opmap:begin (\w+)", run.read_source("a.cc")) == regions
    assert run.imported_names == imports


def test_excluded_file_is_not_rewritten(tmp_path):
    for name, text in (FILES | {"protobuf/b.c": SWITCH}).items():
        write_file(tmp_path / "src" / name, text)
    arguments = ["adopt", "src", "--rewrite", "--diff", "--exclude", "protobuf"]
    patch = run_opmap(*arguments, cwd=tmp_path).stdout
    assert "src/a.c" in patch and "b.c" not in patch


def test_flatbuffers_members_with_a_common_prefix_are_rewritten(run_adopt):
    schema = "enum DataType : int { DT_FLOAT, DT_HALF, DT_INT8 }\n"
    code = """int get_size(DataType type) {
  switch (type) {
    case DataType_DT_FLOAT: return 4;
    case DataType_DT_HALF: return 2;
    case DataType_DT_INT8: return 1;
  }
}
"""
    run = run_adopt({"types.fbs": schema, "a.cc": code}, rewrite=True)
    assert run.schema["mappings"]["get_size"]["pairs"] == {"FLOAT": "4", "HALF": "2", "INT8": "1"}
    assert list_code_lines(run.read_source("a.cc")) == list_code_lines(code)


def test_nested_condition_is_named_as_the_reason_for_an_import(run_adopt):
    code = SWITCH.replace("#ifdef", "#ifdef OUTER\n#ifdef").replace("#endif", "#endif\n#endif")
    run = run_adopt({"op.h": HEADER, "a.c": code}, rewrite=True)
    assert "`#ifdef WITH_NEG` is nested in another condition" in run.get_message("import")
