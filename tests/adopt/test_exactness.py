"""Tables whose behavior depends on more than their rows keep it, with and without macro `X`."""

import pytest

MAIN_BODY = 'for (int key = -1; key < 6; key++) printf("%d ", f(key));'
CHAIN = """int f(int k) {
  int r = 0;
  if (k == 1) r = 1;
  else if (k == 2) r = 2;
  else if (k == 3) r = 3;%s
  return r;
}
"""
PROGRAMS = {
    "statement between the last row and a comment": CHAIN % " r++;  // Count it.",
    "block comment that continues after the last row": CHAIN % " /* first\n second */",
    "conditional default label": """
        enum Op { A, B, C, D, E, F, G, H };
        int f(enum Op k) {
          switch (k) {
            case A: return 7;
            case B: return 4;
            case C: return 5;
        #ifdef X
            default:
        #endif
              return 9;
          }
          return 0;
        }""",
    "fallthrough to a body whose only label is conditional": """
        int f(int k) {
          int r = 0;
          switch (k) {
            default: r = 9;
        #ifdef X
            case 3:
        #endif
              r = 3; break;
            case 1: r = 1; break;
            case 2: r = 2; break;
          }
          return r;
        }""",
    "comment before the endif of other code": """
        int f(int k) {
          switch (k) {
        #ifdef X
            default: return 9;
            // Only with X.
        #endif
            case 1: return 1;
            case 2: return 2;
          }
          return 0;
        }""",
    "parenthesized macro as a key": """
        #define READ 1
        #define BOTH 1 | 2
        #define EXEC 4
        int f(int k) {
          if (k == READ) return 1;
          else if (k == (BOTH)) return 2;
          else if (k == EXEC) return 3;
          return 0;
        }""",
    "position macro as a result": """
        int f(int k) {
          switch (k) {
            case 1: return __LINE__;
            case 2: return __LINE__;
          }
          return 0;
        }""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_rewrite_preserves_behavior(run_adopt, name):
    files = {"a.c": PROGRAMS[name], "x.h": "#define X\n"}
    run = run_adopt(files, "a.c", rewrite=True)
    rewritten = run.read_source("a.c")
    (run.directory / "src/original.c").write_text(PROGRAMS[name].lstrip("\n"))
    for includes in ([], ["x.h"]):
        expected = run.run_program(MAIN_BODY, *includes, "original.c", language="c")
        assert run.run_program(MAIN_BODY, *includes, "a.c", language="c") == expected, rewritten
    assert run.result.adopted_count == 1
    assert run.list_check_rules() == []


def test_separator_comment_gains_no_text(run_adopt):
    code = "int T[] = {\n  [0] = 1,\n  /*****/\n  /* Second. */\n  [1] = 2,\n};\n"
    text = run_adopt({"a.c": code}, rewrite=True).read_source("a.c")
    assert "  [0] = 1,\n  //\n  // Second.\n  [1] = 2,\n" in text


FLOAT_MAP = """#include <map>
static const std::map<int, {0}> SCALES = {{{{1, 0.1{1}}}, {{2, 0.7{1}}}}};
{0} get_scale(int key) {{ return SCALES.at(key); }}
"""


@pytest.mark.parametrize(("type_name", "suffix"), [("double", "f"), ("long double", "L")])
def test_map_whose_float_suffix_changes_its_values_is_imported(run_adopt, type_name, suffix):
    assert run_adopt({"a.cc": FLOAT_MAP.format(type_name, suffix)}).imported_names == ["SCALES"]


@pytest.mark.parametrize(("type_name", "suffix"), [("double", ""), ("float", "f")])
def test_generated_float_lookup_returns_identical_values(run_adopt, type_name, suffix):
    run = run_adopt({"a.cc": FLOAT_MAP.format(type_name, suffix)})
    run.run_differential("a.cc", 'printf("%a %a", get_scale(1), get_scale(2));')


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_diagnostics_are_located_in_the_rewritten_file(run_adopt, bom, newline):
    lines = [
        "int First[] = {[0] = 1, [1] = 02}; /* é */ int A[] = {[0] = 1, [1] = 2};"
        " /* é */ int Second[] = {[0] = 3, [1] = 04};",
        "int B[] = {[0] = 5, [1] = 6};",
        "int Third[] = {[0] = 7, [1] = 010};",
    ]
    run = run_adopt({"a.c": (bom + newline.join(lines)).encode()}, rewrite=True)
    assert run.result.rewritten_count == 2
    new_lines = run.read_source("a.c").removeprefix(bom).splitlines()
    locations = [diagnostic.where for diagnostic in run.result.diagnostics]
    texts = [new_lines[line - 1][column - 1 :].partition("[")[0] for _, line, column in locations]
    assert texts == ["int First", "int Second", "int Third"]


def test_diagnostic_of_a_rewritten_row_is_located_at_its_region(run_adopt):
    code = """
        int get_cost(int n) { switch (n) { case 1: return 4; case 2: return 5; } return 0; }
        enum Type { kFloat, kHalf, kInt8, kBool };
        enum Wire { WIRE_FLOAT, WIRE_HALF, WIRE_INT8 };
        Wire ToWire(Type type) {
          switch (type) {
            case kFloat: return WIRE_FLOAT;
            case kHalf: return WIRE_HALF;
            case kInt8: return WIRE_INT8;
            case kBool: return WIRE_INT8;
          }
        }"""
    run = run_adopt({"a.cc": code}, rewrite=True)
    marker_line = run.read_source("a.cc").splitlines().index("    // opmap:begin to_wire") + 1
    assert run.rule_lines == [("loss", marker_line)]


@pytest.mark.parametrize("definition", ["#define QUOTE(...) #__VA_ARGS__\n", ""])
def test_table_in_a_macro_argument_is_not_rewritten(run_adopt, definition):
    code = f"{definition}const char *kernel = QUOTE(\n{CHAIN % ''});\n"
    run = run_adopt({"a.c": code, "b.c": CHAIN % ""}, rewrite=True)
    assert (run.read_source("a.c"), run.result.rewritten_count) == (code, 1)
