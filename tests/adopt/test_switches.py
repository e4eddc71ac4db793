"""Generated functions behave like the switches that they were adopted from."""

import pytest

ENUMS_HEADER = """
    #pragma once
    typedef enum { kInkNone, kInkRed, kInkGreen, kInkBlue } Ink;
    typedef enum { PAINT_BLUE = 5, PAINT_RED, PAINT_GREEN, PAINT_CLEAR } Paint;
    typedef enum { kOk, kBad } Status;
"""
format_ink_loop = "for (int i = 0; i < 4; i++) {{ Ink ink = (Ink)i; {} }}".format


def make_files(code, name="a.cc"):
    return {"kinds.h": ENUMS_HEADER, name: f'#include "kinds.h"\n{code}'}


@pytest.mark.parametrize("input_names", [("a.cc",), ("a.cc", "kinds.h")], ids=["names", "import"])
@pytest.mark.parametrize(
    "body",
    [
        """switch (ink) {
          case kInkRed: return PAINT_RED;
          case kInkGreen: { return (PAINT_GREEN); }
          case kInkBlue: return PAINT_BLUE; break;
        }
        return PAINT_CLEAR;""",
        """switch (ink) {
          default: [[fallthrough]];
          case kInkNone: return PAINT_CLEAR;
          case kInkRed: return PAINT_RED;  // case kInkRed: return PAINT_BLUE;
          case kInkGreen: return PAINT_GREEN;
          case kInkBlue: return PAINT_BLUE;
        }""",
        """Paint paint = PAINT_CLEAR;
        switch (ink) {
          case kInkRed: paint = PAINT_RED; break;
          case kInkGreen: { paint = PAINT_GREEN; break; }
          case kInkNone: break;
          case kInkBlue: paint = PAINT_BLUE;
        }
        return paint;""",
    ],
    ids=["return", "default first", "variable"],
)
def test_function_preserves_name_signature_and_results(run_adopt, body, input_names):
    run = run_adopt(make_files(f"Paint ToPaint(Ink ink) {{ {body} }}"), *input_names)
    main_body = "Paint (*f)(Ink) = ToPaint;" + format_ink_loop('printf("%d ", f(ink));')
    assert run.run_differential("a.cc", main_body) == "8 6 7 5 "
    assert ("import" in run.schema["enums"]["Ink"]) == ("kinds.h" in input_names)


def test_fallthrough_is_preserved(run_adopt):
    code = """int width(Ink ink) {
      int n = 0;
      switch (ink) {
        case kInkRed:
        case kInkGreen: n = 0x10; break;
        case kInkBlue: n = -010;
      }
      return n;
    }"""
    run = run_adopt(make_files(code, "a.c"))
    assert (
        run.run_differential("a.c", format_ink_loop('printf("%d ", width(ink));')) == "0 16 16 -8 "
    )


@pytest.mark.parametrize(
    ("param", "target", "argument"),
    [("Paint* out", "*out", "&paint"), ("Paint& out", "out", "paint")],
)
@pytest.mark.parametrize(("miss_statement", "miss_value"), [("", 5), ("{} = PAINT_CLEAR;", 8)])
def test_status_and_output_parameter_are_preserved(
    run_adopt, param, target, argument, miss_statement, miss_value
):
    code = f"""Status Convert(Ink ink, {param}) {{
      switch (ink) {{
        case kInkRed: {target} = PAINT_RED; break;
        case kInkGreen: {target} = PAINT_GREEN; return kOk;
        default: {miss_statement.format(target)} return kBad;
      }}
      return kOk;
    }}"""
    call = (
        f'Paint paint = PAINT_BLUE; int s = Convert(ink, {argument}); printf("%d:%d ", s, paint);'
    )
    assert (
        run_adopt(make_files(code)).run_differential("a.cc", format_ink_loop(call))
        == f"1:{miss_value} 0:6 0:7 1:{miss_value} "
    )


def test_strings_preserve_special_characters(run_adopt):
    code = r"""#include <string>
    namespace a { namespace b {
    std::string Label(Ink ink) {
      switch (ink) {
        case kInkNone: return std::string("no: #" "{{ x }}");
        case kInkRed: return "a\"b\\\n*/";
        case kInkGreen: return "gr\303\274n, grün";
        case kInkBlue: return "null";
      }
      return {};
    } } }"""
    output = run_adopt(make_files(code)).run_differential(
        "a.cc", format_ink_loop("puts(a::b::Label(ink).c_str());")
    )
    assert output == 'no: #{{ x }}\na"b\\\n*/\ngrün, grün\nnull\n'


def test_miss_returns_null_nullopt_or_call_result(run_adopt):
    code = """#include <optional>
    #include "other.h"
    const char* Name(Ink ink) {
      switch (ink) { case kInkRed: return "r"; case kInkBlue: return "b"; default: return nullptr; }
    }
    std::optional<int> Size(Ink ink) {
      switch (ink) { case kInkRed: return 1; case kInkBlue: return 2; }
      return std::nullopt;
    }
    int Cost(Ink ink) {
      switch (ink) { case kInkRed: return 3; case kInkBlue: return 4; default: return Guess(ink); }
    }"""
    files = make_files(code) | {
        "other.h": "#pragma once\ninline int Guess(int n) { return 70 + n; }"
    }
    main_body = format_ink_loop(
        'printf("%d,%d,%d ", !Name(ink), Size(ink).value_or(9), Cost(ink));'
    )
    assert run_adopt(files).run_differential("a.cc", main_body) == "1,9,70 0,1,3 1,9,72 0,2,4 "


def test_string_macros_log_call_and_registry_are_preserved(run_adopt):
    header = """
        #include "base/types.h"
        #define OP_TYPE_ADD 0 /* sum */
        #define OP_TYPE_SCALE (1)
        #define OP_TYPE_RESIZE 2
        #define OP_TYPE_NUM 3
        #define OP_TEXT_ADD "Add"  // sum
        #define OP_TEXT_SCALE "Resize"
        #define OP_TEXT_RESIZE "Resize"
    """
    code = """
        #include <cstdio>
        #include <map>
        #include <string>
        #include "format/ops.h"
        static std::map<unsigned, std::string> added;
        void AddText(uint32_t op, const std::string& text) { added[op] = text; }
        std::string TextOf(uint32_t op) {
          auto it = added.find(op);
          if (it != added.end()) { return it->second; }
          switch (op) {
            case OP_TYPE_ADD: return std::string(OP_TEXT_ADD);
            case OP_TYPE_SCALE: return std::string(OP_TEXT_SCALE);
            case OP_TYPE_RESIZE: return std::string(OP_TEXT_RESIZE);
            default: fprintf(stderr, "no op %u", op); return std::string("");
          }
        }
    """
    files = {"a.cc": code, "format/ops.h": header, "base/types.h": "#include <stdint.h>"}
    run = run_adopt(files, "a.cc", "format/ops.h")
    assert run.schema["enums"]["OpType"]["import"]["macros"] == "OP_TYPE_*"
    assert run.functions["TextOf"]["miss"]["args"] == ["stderr", "no op %u", "op"]
    assert run.rule_lines == []
    main_body = """AddText(1, "Old"); AddText(1, "New"); AddText(4, "Own");
      for (int op = 0; op < 5; op++) printf("%s,", TextOf(op).c_str());"""
    assert run.run_differential("a.cc", main_body) == "Add,New,Resize,,Own,"


def test_overloads_are_written_to_separate_files(run_adopt):
    header = "#pragma once\nnamespace n { enum class A { x, y }; enum class B { x, z }; }"
    code = """#include "n.h"
    using namespace n;
    int Id(A a) { switch (a) { case A::x: return 1; case n::A::y: return 2; } return 0; }
    int Id(B b) { switch (b) { case B::x: return 3; case ::n::B::z: return 4; } return 0; }"""
    main_body = 'printf("%d%d%d%d", Id(n::A::x), Id(n::A::y), Id(n::B::x), Id(n::B::z));'
    assert run_adopt({"n.h": header, "a.cc": code}).run_differential("a.cc", main_body) == "1234"


def test_switch_in_larger_function_is_imported(run_adopt):
    code = """struct Pen { Ink ink; int width; };
    bool Prepare(Pen* pen) {
      switch (pen->ink) {
        case kInkRed: pen->width = 2; break;
        case kInkGreen: case kInkBlue: pen->width = 3; break;
        default: delete pen; return false;
      }
      return true;
    }"""
    run = run_adopt(make_files(code))
    assert (run.imported_names, run.functions, run.list_check_rules()) == (["Prepare"], {}, [])


@pytest.mark.parametrize(
    "miss",
    ['LOG(FATAL) << "no"; return 0;', "errors++; return 0;", "return ink * 2;", "return errors;"],
)
def test_unsupported_miss_causes_import(run_adopt, miss):
    code = f"""int errors;
    int Size(Ink ink) {{
      switch (ink) {{ case kInkRed: return 1; case kInkBlue: return 2; default: {miss} }}
    }}"""
    run = run_adopt(make_files(code))
    assert (run.imported_names, run.functions) == (["Size"], {})


@pytest.mark.parametrize(
    "arm",
    [
        "case kInkBlue: calls++; return 3;",
        'case kInkBlue: puts("blue"); return 3;',
        "case kInkBlue: if (calls) break; return 3;",
        "case kInkBlue: return sizeof(int);",
        "case kInkBlue: return (char)BLUE;",
        "case kInkBlue: return calls;",
        "case kInkBlue: return PAINT_RED;",
        "case kInkBlue + 1: return 3;",
        "\n#if BLUE\ncase kInkBlue: return 3;\n#endif\n",
        "MORE_CASES(3);",
    ],
)
def test_inexact_switch_generates_no_function(run_adopt, arm):
    code = f"""int calls;
    int Size(Ink ink) {{
      switch (ink) {{ case kInkRed: return 1; case kInkGreen: return 2; {arm} }}
      return 0;
    }}"""
    run = run_adopt(make_files(code))
    assert run.result.adopted_count + run.result.skipped_count == 1
    assert not (run.directory / "generated").exists()


def test_dead_function_is_ignored_and_conditional_ones_are_imported(run_adopt):
    function = "int f(int n) {{ switch (n) {{ case 1: return {}; case 2: return 9; }} return 0; }}"
    dead, windows, other = map(function.format, (1, 2, 3))
    run = run_adopt(
        {"a.c": f"#if 0\n{dead}\n#endif\n#ifdef _WIN32\n{windows}\n#else\n{other}\n#endif"}
    )
    assert (run.imported_names, run.functions, run.list_check_rules()) == (["f", "f"], {}, [])


@pytest.mark.parametrize(
    "statement", ['throw std::runtime_error("bad ink");', "throw Bad(ink, 2);"]
)
def test_exception_is_preserved(run_adopt, statement):
    header = """#pragma once
    #include <stdexcept>
    struct Bad : std::runtime_error {
      Bad(int a, int b) : runtime_error(a + b > 2 ? "x" : "y") {} };"""
    code = f"""#include "bad.h"
    int Size(Ink ink) {{
      switch (ink) {{ case kInkRed: return 1; case kInkBlue: return 2; default: {statement} }} }}"""
    call = 'try { printf("%d,", Size(ink)); }'
    call += 'catch (std::runtime_error& e) { printf("%s,", e.what()); }'
    output = run_adopt(make_files(code) | {"bad.h": header}).run_differential(
        "a.cc", format_ink_loop(call)
    )
    assert output in ("bad ink,1,bad ink,2,", "y,1,x,2,")


def test_function_with_reserved_name_is_not_renamed(run_adopt):
    run = run_adopt(
        {"a.c": "int I(int n) { switch (n) { case 1: return 2; case 2: return 3; } return 0; }"}
    )
    assert (run.imported_names, run.functions) == (["I"], {})


def test_control_flow_switch_is_ignored(run_adopt):
    code = """Status Draw(Ink ink) {
      switch (ink) { case kInkRed: Red(); return kOk; case kInkBlue: return Blue(); }
      return kBad;
    }"""
    assert run_adopt(make_files(code)).rule_lines == []


def test_integer_miss_value_is_not_converted_to_string_or_member(run_adopt):
    code = """const char* name(Ink ink) {
      switch (ink) { case kInkRed: return "r"; case kInkBlue: return "b"; default: return 0; }
    }
    int paint(Ink ink) {
      switch (ink) { case kInkRed: return PAINT_RED; case kInkBlue: return PAINT_BLUE; }
      return -1;
    }"""
    main_body = format_ink_loop('printf("%d,%d ", !name(ink), paint(ink));')
    assert (
        run_adopt(make_files(code, "a.c")).run_differential("a.c", main_body)
        == "1,-1 0,6 1,-1 0,5 "
    )


def test_enum_in_same_header_is_imported_and_included(run_adopt):
    code = """enum Mode { Fast, Slow, Off };
    inline int N(Mode m) { switch (m) { case Fast: return 1; case Slow: return 2; } return 0; }"""
    run = run_adopt({"mode.h": code})
    assert run.schema["enums"]["Mode"]["import"]["name"] == "Mode"
    assert run.schema["outputs"]["mode_tables.h"]["includes"] == ["mode.h"]


def test_conflicting_static_functions_keep_internal_linkage(run_adopt):
    code = "static int f(int n) { switch (n) { case 1: return 2; case 2: return %d; } return 0; }"
    run = run_adopt({"a.cc": code % 3, "b.cc": code % 4})
    assert [output["linkage"] for output in run.schema["outputs"].values()] == ["static"] * 2
