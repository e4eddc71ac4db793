"""An imported table has the values that the program sees at run time, or is rejected."""

import pytest

from generator import check
from generator.frontends import read_tables, scan_source
from generator.frontends.query import TableQuery
from generator.ir import format_value
from tests.frontends.support import SCHEMA_LOCATION
from tests.output.support import capture_diagnostics
from tests.support import run_command, write_file

SCHEMA = """\
version: 1
enums:
  Op: {stable: false, members: {A: 0, B: 1, C: 2}}
mappings:
  m: {from: Op, to: int, pairs: {A: 10, B: 20, C: 30}, mirrors: [{file: %s, name: T}]}
"""
# Each table equals the mapping. `@` marks the position of an additional statement.
TEMPLATES = {
    "array.cc": "static int T[] = {10, 20, 30};\nvoid f(int i) { @ }",
    "map.cc": "std::map<Op, int> T = {{A, 10}, {B, 20}, {C, 30}};\nvoid f() { @ }",
    "structs.c": "struct { Op k; int v; } T[] = {{A, 10}, {B, 20}, {C, 30}};\nvoid f() { @ }",
    "member.cc": "struct S { void f() { @ } std::vector<int> T = {10, 20, 30}; };",
    "filled.cc": "void f() { M T; T[A] = 10; T.emplace(B, 20); @ T.insert({C, 30}); }",
    "switch.c": "int T(Op o) { @ switch (o) { case A: return 10; case B: return 20; } return 30; }",
    "assigned.c": "int T(Op o) { int r; switch (o) { case A: r = 10; break;"
    " case B: r = 20; break; case C: r = 30; } @ return r; }",
    "ternary.c": "int T(Op o) { @ return o == A ? 10 : (o == B ? 20 : C == o ? 30 : -1); }",
    "array.java": "class S { static int[] T; static { T = new int[] {10, 20, 30}; @ } }",
    "map.java": "class S { Map<Op, Integer> T = new HashMap<>();"
    " { T.put(Op.A, 10); T.put(Op.B, 20); this.T.put(Op.C, 30); @ } }",
    "switch.java": "class S { int T(Op o) { @ return switch (o) {"
    " case A -> 10; case B -> 20; case C -> 30; }; } }",
    "array.cs": "class S { static int[] T = {10, 20, 30}; void F() { @ } }",
    "object.ts": "export const T = {A: 10, B: 20, C: 30};\n@",
    "array.ts": "export let T = [10, 20, 30];\n@",
    "array.rs": "fn f() { let mut T = [10, 20, 30]; @ }",
    "match.rs": "fn T(o: Op) -> u8 { match o { Op::A => 10, @ Op::B => 20, Op::C => 30 } }",
    "map.go": "package p\nvar T = map[Op]int{A: 10, B: 20, C: 30}\nfunc f() {\n@\n}",
    "switch.go": "package p\nfunc T(o Op) int {\n@\nswitch o {\ncase A: return 10\n"
    "case B: return 20\n}\nreturn 30\n}",
    "list.py": "T = [10, 20, 30]\n@",
    "class.py": "class S:\n T = [10, 20, 30]\n@",
    "ternary.py": "def T(o):\n @\n return 10 if o == Op.A else 20 if o == Op.B else 30",
    "assigned.py": "def T(o):\n match o:\n  case Op.A: r = 10\n  case Op.B: r = 20\n"
    "  case Op.C: r = 30\n @\n return r",
}
CHANGES = {
    "array.cc": [
        *("T[1]++;", "--T[1];", "T[g[i]] <<= 1;", "*T = 4;", "if (i) g(); else T[0] = 1;"),
        *("memset(T, 0, 4);", "int* p = &T[1]; *p = 4;", "for (auto& x : T) x *= 2;"),
        "i = 2 * T[0]; T[0] = i;",
    ],
    "map.cc": [
        *("T[B] = {3};", "T.at(B) = 3;", "T.find(B)->second = 3;", "T = other;"),
        "auto it = T.find(B); it->second = 3;",
    ],
    "structs.c": ["T[0].v += 3;"],
    "member.cc": ["T.pop_back();", "std::reverse(T.begin(), T.end());", "this->T[0] = 1;"],
    "filled.cc": ["T.erase(A);", "if (x)", "if (x) { T[A] = 1; }"],
    "switch.c": ["if (o == B) return 1;", "if (o == C || o == D) return 1;", "if (B == o) o = A;"],
    "assigned.c": ["if (o == B) r = 1;"],
    "ternary.c": ["if (o == B) return 1;"],
    "array.java": ["T[1]++;", "Arrays.fill(T, 0);", "T = new int[3];"],
    "map.java": ["T.remove(Op.B);", "S.T.replaceAll(f);", "T.putAll(other);"],
    "switch.java": ["if (o == Op.B) return 1;"],
    "array.cs": ["T[1] += 1;", "Array.Reverse(T);"],
    "object.ts": ["delete T.A;", "Object.assign(T, other);", "T.B = 3;"],
    "array.ts": ["T.reverse();", "T.unshift(0);", "T = load();"],
    "array.rs": ["T.swap(0, 1);", "g(&mut T);"],
    "match.rs": ["_ => 1,"],
    "map.go": ["delete(T, B)", "x := y\nT[B]++"],
    "switch.go": ["if o == B {\nreturn 1\n}", "if o == C {\nreturn 1\n}"],
    "list.py": [
        *("random.shuffle(T)", "U = T\nU[0] = 1", "x = T.pop()", "T[0], T[1] = T[1], T[0]"),
        *("def f():\n global T\n T = []", "del x, T[0]", "from other import T", "x = T[0] = 4"),
    ],
    "class.py": ["S.T = load()", " def f(self): self.T = None"],
    "ternary.py": ["if o == Op.B: return 1", "if o == Op.C: return 1"],
    "assigned.py": ["if o == Op.B: r = 1"],
}  # fmt: skip
READS = {
    "array.cc": [
        *("int* p = &T[1]; p++;", "g[T[0]] = T[1] == i;", "memcpy(g, T, 4);", "s.T = 3;"),
        *("int T[2]; T[0] = 1;", "} void g(int* T) { T[0] = 1;", 'puts("T[0] = 1"); /* T[0]++ */'),
    ],
    "map.cc": ["auto it = T.find(B); it = T.end();", "int v = T[B]; v++;"],
    "structs.c": ["qsort(T, 3, 8, compare);"],
    "switch.c": ["if (p == B) return 1;", "if (o == B) count++;"],
    "array.ts": ["[...T].sort(); T.map(f).reverse();", "function f() { const T = []; T.push(1); }"],
    "map.go": ["T := g()\nT[B]++"],
    "list.py": ["U = T\nU = None", "T: list", "[T for T in x]", "def f(T): T.pop()"],
    "class.py": ["class U:\n def f(self): self.T = None"],
}


def write_mirror(directory, file, statement):
    write_file(directory / file, TEMPLATES[file].replace("@", statement) + "\n")
    return write_file(directory / "ops.yaml", SCHEMA % file)


def list_cases(statements):
    return [(file, statement) for file, items in statements.items() for statement in items]


def read_table(path, source):
    (table,) = read_tables([TableQuery(write_file(path, source), SCHEMA_LOCATION, "T")])
    return table


@pytest.mark.parametrize(
    ("file", "statement"), [*((file, "") for file in TEMPLATES), *list_cases(READS)]
)
def test_unchanged_table_is_compared(tmp_path, file, statement):
    schema = write_mirror(tmp_path, file, statement)
    check(schema)
    write_file(tmp_path / file, (tmp_path / file).read_text().replace("20", "21"))
    (error,) = capture_diagnostics(check, schema)
    assert error.message == "the mirror has `21` for `B`, but mapping `m` has `20`"


@pytest.mark.parametrize(("file", "statement"), list_cases(CHANGES))
def test_table_that_other_code_changes_is_rejected(tmp_path, file, statement):
    (error,) = capture_diagnostics(check, write_mirror(tmp_path, file, statement))
    assert error.rule in ("import", "mirror")


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("t.py", "T = [10, 20, 30][::-1]"),
        ("t.ts", "export const T = [10, , 20, 30];"),
        ("t.c", "int T(Op o) { return o == A ? 10 : o == B ? 20 : g ? 0 : o == C ? 30 : 0; }"),
    ],
)
def test_expression_with_other_rows_is_rejected(tmp_path, file, source):
    write_file(tmp_path / file, source)
    (error,) = capture_diagnostics(check, write_file(tmp_path / "ops.yaml", SCHEMA % file))
    assert error.rule == "import"


@pytest.mark.parametrize(
    ("source", "expression"),
    [
        ("const uint8_t T[] = {266, -1, BIG};", "T[i]"),
        ("const bool T[] = {10, 0, BIG};", "T[i]"),
        ("const int T[] = {(uint8_t)BIG, 2.5, (int8_t)200};", "T[i]"),
        ("typedef signed char s8; const s8 T[] = {[0] = 200, [1] = 1, [2] = BIG};", "T[i]"),
        ("uint16_t T(int o) { return o == 0 ? -1 : o == 1 ? 70000 : o == 2 ? 3 : 0; }", "T(i)"),
        ("struct { int k; unsigned v : 4; } T[] = {{0, 20}, {1, 15}, {2, -1}};", "T[i].v"),
    ],
)
def test_c_cells_are_converted_as_by_the_compiler(tmp_path, source, expression):
    source = f"#include <stdbool.h>\n#include <stdint.h>\n#define BIG 300\n{source}\n"
    entries = read_table(tmp_path / "t.c", source).table.entries.values()
    loop = f'for (int i = 0; i < 3; i++) printf("%d ", (int){expression});'
    main = write_file(
        tmp_path / "main.c", f'#include <stdio.h>\n#include "t.c"\nint main(void) {{ {loop} }}\n'
    )
    run_command("cc", "-w", main, "-o", tmp_path / "main")
    expected = run_command(tmp_path / "main").stdout.split()
    assert [format_value(entry.rows[0].cells[-1]) for entry in entries] == expected


def test_search_counts_a_map_that_statements_fill(tmp_path):
    source = b"void f() {\n  m[Op::A] = 1;\n  m[Op::B] = 2;\n  m.emplace(Op::C, 3);\n}\n"
    assert [item.name for item in scan_source(tmp_path / "t.cc", source).unread] == ["f.m"]


@pytest.mark.parametrize("extension", ["ts", "java", "cs", "rs"])
def test_unclosed_comment_is_not_parsed(tmp_path, extension):
    source = b"enum E { A, B }\n" + b"/* enum F { C, D }\n" * 1000
    scan = scan_source(tmp_path / f"t.{extension}", source, is_exhaustive=True)
    assert [enum.name for enum in scan.enums] == ["E"]
