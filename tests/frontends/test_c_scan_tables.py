"""C-family tables are read by syntax, in every form and whatever the rest of the file contains."""

import pickle
import random
from pathlib import Path

import pytest

from generator.diagnostics import OpmapError
from generator.frontends import read_tables, scan_source
from generator.frontends.query import TableQuery
from generator.ir import BuildCondition, CheckedConstant, MissPolicy, format_value
from tests.frontends.c_enum_cases import C_SOURCE, CPP_SOURCE
from tests.frontends.support import SCHEMA_LOCATION, write_file

SWITCH = "int f(Op op) { switch (op) { case A: return 1; case B: return 2; } return -1; }\n"
# The source, then its form, column names and rows.
CASES = {
    "switch": (SWITCH, "switch", [""], "A=1 B=2"),
    "switch with fall-through": (
        "T f(Op op) { switch (op) { case Op::A: [[fallthrough]]; case Op::B: { return T::X; } } }",
        "switch", [""], "Op.A=T.X Op.B=T.X",
    ),
    "switch with assignments": (
        "void f(Op op) { switch (op) { case A: *n = 1; s->k = X; break;"
        " case B: *n = 2; s->k = Y; break; } }",
        "switch", ["n", "k"], "A=1,X B=2,Y",
    ),
    "switch with stream output": (
        'void f(Op op) { switch (op) { case A: os << "a"; break; case B: return os << "b"; } }',
        "switch", [""], "A=a B=b",
    ),
    "switch with tuples": (
        'auto f(Op op) { switch (op) { case A: return {1, "a"};'
        ' case B: return std::make_pair(2, "b"); } }',
        "switch", ["0", "1"], "A=1,a B=2,b",
    ),
    "switch as a set": (
        "bool f(Op op) { switch (op) { case A: case B: return true; default: return false; } }",
        "switch", [], "A= B=",
    ),
    "switch from macros": (
        "#define CASE(x) case OP_##x: return #x;\n"
        "char* f(Op op) { switch (op) { CASE(A) CASE(B) } }",
        "switch", [""], "OP_A=A OP_B=B",
    ),
    "objective-c method": (
        '@implementation C\n- (NSString*)f:(Op)op { switch (op) { case A: return @"a";'
        ' case B: return @"b"; } }\n@end',
        "switch", [""], "A=a B=b",
    ),
    "if-chain": (
        "int f(Op op) { if (op == A || B == op) return 1; else if (op == C) { return 2; }"
        " if (op == D) return 3; return 0; }",
        "if-chain", [""], "A=1 B=1 C=2 D=3",
    ),
    "if-chain on strings": (
        'Op f(char* s) { if (!strcmp(s, "a")) return A; if (strcmp(s, "b") == 0) return B;'
        ' if (0 == strcmp("c", s)) return C; abort(); }',
        "if-chain", [""], "a=A b=B c=C",
    ),
    "predicate": ("bool f(Op o) { return (o == A) || o == B; }", "predicate", [], "A= B="),
    "array": ('const char *f[] = {"B", "A"};', "array", [""], "0=B 1=A"),
    "array of numbers": ("static int f[OP_COUNT] = {1 << 2, -3};", "array", [""], "0=4 1=-3"),
    "std::array": ('std::array<S, 2> f{{"a", "b"}};', "array", [""], "0=a 1=b"),
    "function pointers": ("void (*f[N])(int) = {run_a, NULL};", "array", [""], "0=run_a 1=null"),
    "designated": (
        "struct T f[N] = {[A] = {.size = sizeof(a), .run = (fn) run_a}, [B] = {.ok = true}};",
        "designated", ["size", "run", "ok"], "A=sizeof(a),run_a,false B=0,null,true",
    ),
    "structs": (
        'struct R { Op op; const char* name; float cost; };\n'
        'R f[] = {{A, "a", 0.5f}, {B, "b", 2.0}};',
        "structs", ["name", "cost"], "A=a,0.5 B=b,2.0",
    ),
    "map": (
        "const std::map<Op, fn> f = {{A, make<X, Y>}, {B, run_b}};",
        "map", [""], "A=make<X, Y> B=run_b",
    ),
    "map with lists": (
        "static std::unordered_map<Op, std::vector<int>> f({{A, {1, 2}}, {B, {3, 4}}});",
        "map", [""], "A=[1, 2] B=[3, 4]",
    ),
    "set": ('static const std::set<std::string> f{"a", "b"};', "set", [], "a= b="),
    "x-macro": (
        "#define f(_) \\\n  _(uint8_t, Byte, 0) /* x */ \\\n  _(float, Float, 6)\n",
        "xmacro", ["0", "2"], "Byte=uint8_t,0 Float=float,6",
    ),
}  # fmt: skip


def scan_code(code, file_name="a.cc"):
    return scan_source(Path(file_name), code.encode())


def scan_table(code):
    (scanned,) = scan_code(code).tables
    return scanned


def format_rows(scanned):
    return " ".join(
        f"{key}={','.join(map(format_value, row.cells))}"
        for key, entry in scanned.table.entries.items()
        for row in entry.rows
    )


def read_table(file, name, **options):
    return read_tables([TableQuery(file, SCHEMA_LOCATION, name, **options)])[0]


@pytest.mark.parametrize(("code", "form", "column_names", "rows"), CASES.values(), ids=CASES)
def test_form_is_found_and_read_by_name(tmp_path, code, form, column_names, rows):
    scanned = pickle.loads(pickle.dumps(scan_table(code)))
    assert (scanned.form, scanned.table.name, format_rows(scanned)) == (form, "f", rows)
    assert [column.name for column in scanned.table.columns] == column_names
    if "sizeof" not in code:
        file = write_file(tmp_path / "é a.cc", "\ufeff" + code.replace("\n", "\r\n"))
        assert format_rows(read_table(file, "f")) == rows


def test_source_facts_are_reported():
    code = """namespace ns {
        API static constexpr __device__ fn_t Class::get(const Op& op) {
          switch (op) {
            case A: return a;  // Why a.
        #ifndef SMALL
            case B: return b;
        #endif
            case C: GGML_ABORT("no");
            default: throw std::runtime_error("bad op");
          }
        }}"""
    scanned = scan_table(code)
    first, second = (entry.rows[0] for entry in scanned.table.entries.values())
    assert scanned.names == ("ns.Class.get",)
    assert (scanned.key_type_name, scanned.result_type_name) == ("Op", "fn_t")
    assert (first.why, first.location.line, first.condition) == ("Why a.", 4, None)
    assert second.condition == BuildCondition("SMALL", negated=True)
    assert list(scanned.table.unsupported) == ["C"]
    assert scanned.miss == MissPolicy("throw", exception="std::runtime_error", message="bad op")
    assert scanned.span == (code.index("switch"), code.index("}") + 1)


def test_miss_after_switch_and_identity_default_are_reported():
    assert scan_table(SWITCH).miss == MissPolicy("return", value=-1)
    assert scan_table(SWITCH.replace("-1", "op")).returns_key_on_miss


def test_dead_table_is_ignored_and_condition_is_kept():
    code = f"#if 0\n{SWITCH}#elif defined(_WIN32)\n{SWITCH}#else\n{SWITCH}#endif\n"
    assert [scanned.condition for scanned in scan_code(code).tables] == [
        BuildCondition("_WIN32"),
        BuildCondition("_WIN32", negated=True),
    ]


@pytest.mark.parametrize(
    "other_code",
    [
        "#define WHEN(x) if (x) {\nvoid g() { WHEN(1) run(); } }\n",
        "void g() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }\n",
        "int x = (1 + ; @ UNKNOWN_MACRO(a, b)\n;",
        "const char* s = \"}\"; char c = '}'; /* } */\n",
    ],
)
def test_error_elsewhere_hides_no_table(other_code):
    scanned = scan_table(f"namespace ns {{\n{other_code}{SWITCH}{other_code}}}")
    assert (scanned.names, format_rows(scanned)) == (("ns.f",), "A=1 B=2")


def test_repeated_and_equal_keys_are_kept():
    code = "#define PUSH 1\n#define READ 1\nstd::map<int, F> m = {{PUSH, a}, {READ, b}, {PUSH, c}};"
    scanned = scan_table(code)
    assert format_rows(scanned) == "PUSH=a PUSH=c READ=b"
    assert list(scanned.table.shadowed_keys) == ["PUSH"]


def test_field_that_depends_on_build_is_not_evaluated():
    code = "T t[] = {[A] = {.x = 1, .y = 1}, [B] = {.x = 2,\n#if W\n.y = 2\n#endif\n}};"
    assert format_rows(scan_table(code)) == "A=1,1 B=2,<unknown>"


def test_missing_comma_is_reported():
    (diagnostic,) = scan_table('char* n[] = {"a", "b",\n"c"\n"d", "e"};').diagnostics
    assert (diagnostic.rule, diagnostic.where.line) == ("punctuation", 2)


def test_control_flow_and_test_data_are_not_tables():
    scan = scan_code("""void f(int x) {
        std::vector<float> data = {1.0f, 2.0f}; int shape[] = {x, x};
        switch (x) { case 1: for (;;) {} break; case 2: while (x) {} break; }
    }""")
    assert scan.tables == scan.unread == ()


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("int f(int x) { switch (x) { case 1 ... 3: return 1; case 4: return 2; } }", "range"),
        ("int f(Op x) { switch (x) { FOR_EACH(CASE) } }", "a macro from another file"),
        ("std::map<Op, int> f = {ROW(A), ROW(B)};", "not a pair"),
        ("static const char* f[] = {FOR_EACH(NAME)};", "a macro from another file"),
    ],
)
def test_unreadable_table_is_counted_and_fails_by_name(tmp_path, code, reason):
    (unread,) = scan_code(code).unread
    assert (unread.name, reason in unread.reason) == ("f", True)
    assert f"cannot read table `f`: {unread.reason}" in str(
        read_table(write_file(tmp_path / "a.cc", code), "f")
    )


@pytest.mark.parametrize(
    "code",
    [
        SWITCH.replace("return 2;", "if (g()) return 2; return 3;"),
        SWITCH.replace("return 2;", "\n#ifdef W\nreturn 2;\n#else\nreturn 3;\n#endif\n"),
        "std::map<Op, int> f = {{A, 1}, {B, 2}};\nvoid g() { f[A] = 3; }",
        "std::set<Op> f = {A, B};\nvoid g() { f.insert(C); }",
        "R f[] = {{A, 1}, {B,\n#ifdef W\n2,\n#endif\n}};",
        SWITCH.replace("return 2;", "return 2; MORE_CASES(X)"),
        'char* f[] = {"a",\n#ifdef W\n"b",\n#endif\n"c"};',
    ],
)
def test_partly_readable_table_fails_by_name(tmp_path, code):
    assert "cannot read table `f`" in str(read_table(write_file(tmp_path / "a.cc", code), "f"))


def test_sizeof_and_macro_cells_are_evaluated(tmp_path):
    header = write_file(
        tmp_path / "include/blocks.h",
        '#define QK 32\n#define NAME "q8"\ntypedef struct { short d, s; char q[QK]; } block;\n',
    )
    code = """#include "blocks.h"
        enum Type { F32, Q8 };
        static const struct { const char* name; int count, size; enum Type dot; } traits[] = {
          [F32] = {"f32", 1, sizeof(float), F32}, [Q8] = {NAME, QK, sizeof(block), F32},
        };"""
    file = write_file(tmp_path / "a.c", code)
    scanned = read_table(file, "traits", include_dirs=(header.parent,))
    assert format_rows(scanned) == "F32=f32,1,4,F32 Q8=q8,32,36,F32"
    assert scanned.table.entries["Q8"].rows[0].cells[2] == CheckedConstant(36, "sizeof", "block")
    assert header in scanned.included_files
    error = read_table(file, "traits")
    assert isinstance(error, OpmapError)
    assert "include_dirs" in error.diagnostics[0].hint


@pytest.mark.parametrize("is_exhaustive", [False, True])
def test_mutated_sources_never_raise(is_exhaustive):
    generator = random.Random(1)
    sources = [C_SOURCE, CPP_SOURCE, *(case[0] for case in CASES.values())]
    fragments = [*"(){}[]<>,;:=#\"'\\\né", "", "##", "#else\n", "#endif\n", "case ", "/*", "||"]
    for _ in range(1500):
        code = generator.choice(sources)
        for _ in range(generator.randint(1, 3)):
            index = generator.randrange(len(code))
            code = (
                code[:index] + generator.choice(fragments) + code[index + generator.randrange(6) :]
            )
        assert scan_source(Path("a.cc"), code.encode(), is_exhaustive=is_exhaustive).error is None


def test_exponential_macro_is_unknown():
    lines = (f"#define M{index + 1} (M{index} + M{index})\n" for index in range(60))
    enums = scan_code(f"#define M0 1\n{''.join(lines)}enum E {{ A = M60 }};").enums
    assert [member.value for member in enums[0].declaration.members] == [None]


def test_row_from_a_macro_has_the_line_and_condition_of_its_call():
    scanned = scan_table("""#define ROW(name, id) {#name, id},
        struct entry table[] = {
        #ifdef X86
        ROW(sha, 1)
        #else
        ROW(sha, 2)
        #endif
        ROW(aes, 3) ROW(crc, 4) ROW(sve, 5)
        };""")
    rows = scanned.table.entries["sha"].rows
    assert [(row.location.line, str(row.condition)) for row in rows] == [(4, "X86"), (6, "!X86")]
