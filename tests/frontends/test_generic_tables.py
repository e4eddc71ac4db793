"""Switches, maps and arrays in Java, C#, TypeScript, Rust and Go."""

import pytest

from generator.frontends import read_tables
from generator.frontends.query import TableQuery
from generator.ir import MissPolicy, Symbol
from tests.frontends.scanning import get_rows, scan_text
from tests.frontends.support import SCHEMA_LOCATION, write_file
from tests.support import collect_errors, generate_outputs

THROW, RETURN_ZERO = MissPolicy("throw"), MissPolicy("return", value=0)
# Each maps A and B to 1 and C to 2, and lists D as a miss.
SWITCHES = [
    (
        "java",
        """class T { int f(E e) { switch (e) { case A: case B: return 1; case C: { return 2; }
        case D: default: log(e); throw new X(); } } }""",
        THROW,
    ),
    (
        "java",
        """class T { int f(E e) { return switch (e) { case A, B -> 1; case C -> { yield 2; }
        case D -> throw new X(); default -> 0; }; } }""",
        RETURN_ZERO,
    ),
    (
        "java",
        """class T { void f(E e) { switch (e) { case A, B -> x = 1; case C -> { x = 2; }
        case D -> { } } } }""",
        None,
    ),
    (
        "cs",
        """class T { int f(E e) { switch (e) { case E.A: case E.B: return 1; case E.C: return 2;
        case E.D: break; } return 0; } }""",
        RETURN_ZERO,
    ),
    (
        "cs",
        """class T { int f(E e) => e switch { E.A or E.B => 1, E.C => (int)2,
        E.D => throw new X(), _ => 0 }; }""",
        RETURN_ZERO,
    ),
    (
        "cs",
        """class T { bool f(E e, out int x) { switch (e) { case E.A: case E.B: x = 1; return true;
        case E.C: x = 2; return true; case E.D: return false; default: throw new X(); } } }""",
        THROW,
    ),
    (
        "ts",
        """const f = (e: E) => { switch (e) { case E.A: case E.B: return 1; case E.C: return 2;
        case E.D: return undefined; default: return null; } };""",
        MissPolicy(),
    ),
    (
        "rs",
        """fn f(e: &E) -> Option<i32> { match *e { E::A | E::B => Some(1),
        E::C => { return Some(2); } E::D => None, _ => unreachable!() } }""",
        THROW,
    ),
    (
        "rs",
        """impl E { fn f(self) -> i32 { match self { Self::A | Self::B => 1, Self::C => { 2 }
        Self::D => panic!("d"), _ => 0 } } }""",
        RETURN_ZERO,
    ),
    (
        "go",
        """func f(e E) (int, error) { switch e { case A: fallthrough; case B: return 1, nil
        case C: return 2, nil; case D: }; return 0, fmt.Errorf("miss") }""",
        THROW,
    ),
]
MAPS = [
    ("java", 'class T { static final Map<E, String> M = Map.of(E.A, "a", E.B, "b"); }'),
    ("java", 'class T { Map<E, String> M = Map.ofEntries(entry(E.A, "a"), entry(E.B, "b")); }'),
    ("java", 'class T { Map<E, String> M; { M = new X(); M.put(E.A, "a"); M.put(E.B, "b"); } }'),
    ("java", 'class T { Map<E, String> M = new HashMap<>() {{ put(E.A, "a"); put(E.B, "b"); }}; }'),
    ("java", 'class T { Map<E, String> M = X.builder().put(E.A, "a").put(E.B, "b").build(); }'),
    ("cs", 'class T { Dictionary<E, string> M = new() { { E.A, "a" }, { E.B, @"b" } }; }'),
    ("cs", 'class T { Dictionary<E, string> M { get; } = new() { [E.A] = "a", [E.B] = "b" }; }'),
    ("cs", 'var M = new Dictionary<E, string>(); M.Add(E.A, "a"); M[E.B] = nameof(x.b);'),
    ("ts", "const M: Record<E, string> = { [E.A]: 'a', [E.B]: `b` };"),
    ("ts", "function f() { const M = new Map<E, string>([[E.A, 'a']]); M.set(E.B, 'b'); }"),
    ("rs", 'fn f() { let M: HashMap<E, &str> = HashMap::from([(E::A, "a"), (E::B, r"b")]); }'),
    ("go", 'var M = map[E]string{E.A: "a", E.B: `b`}\n'),
]
ARRAYS = [
    ("java", 'class T { static String[] N = new String[] {"a\\n", "\\u00e9"}; }'),
    ("java", 'class T { static final List<String> N = List.of("a\\n", "é"); }'),
    ("cs", 'class T { static readonly string[] N = { "a\\n", "é" }; }'),
    ("cs", 'class T { static string[] N => ["a\\n", "\\U000000e9"]; }'),
    ("ts", "export const N = ['a\\n', '\\u{e9}'] as const;"),
    ("rs", 'static N: &[&str] = &["a\\n", "\\u{e9}"];'),
    ("rs", 'fn f() { let N = vec!["a\\n".to_string(), String::from("é")]; }'),
    ("go", 'func N(e E) string { return [...]string{"a\\n", "é"}[e] }\n'),
]


def scan_table(extension, source):
    scan = scan_text(extension, source)
    assert scan.unread == ()
    (table,) = scan.tables
    return table


@pytest.mark.parametrize(("extension", "source", "miss"), SWITCHES)
def test_switch_has_rows_misses_and_key_type(extension, source, miss):
    scanned = scan_table(extension, source)
    rows = {key.removeprefix("E."): result for key, result in get_rows(scanned).items()}
    assert rows == {"A": "1", "B": "1", "C": "2"}
    assert [key.removeprefix("E.") for key in scanned.table.unsupported] == ["D"]
    assert (scanned.function, scanned.key_type_name, scanned.miss) == ("f", "E", miss)


@pytest.mark.parametrize(("extension", "source"), MAPS)
def test_map_has_rows_and_key_type(extension, source):
    scanned = scan_table(extension, source)
    assert get_rows(scanned) == {"E.A": "a", "E.B": "b"}
    assert (scanned.form, scanned.variable, scanned.key_type_name) == ("map", "M", "E")
    assert scanned.is_complete


@pytest.mark.parametrize(("extension", "source"), ARRAYS)
def test_array_is_keyed_by_index(extension, source):
    scanned = scan_table(extension, source)
    assert get_rows(scanned) == {"0": "a\n", "1": "é"}
    assert (scanned.form, scanned.table.name) == ("array", "N")


@pytest.mark.parametrize(
    ("extension", "source", "form", "columns"),
    [
        ("go", "var T = [N]R{A: {x: 1, y: 0.5}, B: {y: 2.5, x: -2}}\n", "designated", "xy"),
        ("go", "var T = []R{{A, 1, 0.5}, {B, -2, 2.5}}\n", "structs", "01"),
        ("ts", "const T = { A: { x: 1, y: 0.5 }, B: { x: -2, y: 2.5 } };", "map", "xy"),
        ("rs", "fn f() { match e { A => (1, 0.5), B => (-2, 2.5f32) } }", "switch", "01"),
        (
            "rs",
            "const T: [R; 2] = [R{k: A, x: 1, y: 0.5}, R{k: B, x: -2, y: 2.5}];",
            "structs",
            "xy",
        ),
        (
            "cs",
            "switch (e) { case A: x = 1; y = .5f; break; case B: x = -2; y = 2.5; break; }",
            "switch",
            "xy",
        ),
        (
            "java",
            "class C { Object T = Map.of(A, new R(1, 0.5), B, new R(-2, 2.5)); }",
            "map",
            "01",
        ),
    ],
)
def test_record_results_become_columns(extension, source, form, columns):
    scanned = scan_table(extension, source)
    assert (scanned.form, get_rows(scanned)) == (form, {"A": "1 0.5", "B": "-2 2.5"})
    assert [column.name for column in scanned.table.columns] == list(columns)


@pytest.mark.parametrize(
    ("extension", "source", "reason"),
    [
        (
            "ts",
            "switch (e) { case A: x = 1; case B: x = 2; }",
            "case `A` has side effects, or falls through",
        ),
        (
            "go",
            "func f() { switch e { case A: g(); return 1; case B: return 2 } }",
            "case `A` has side effects, or falls through",
        ),
        (
            "rs",
            "fn f() { match e { A => { g(); } B => { h(); } } }",
            "case `A` has side effects, or falls through",
        ),
        ("cs", "var x = e switch { A when y => 1, B => 2 };", "case `A` has a guard"),
        (
            "rs",
            "fn f() { match e { 0 => 1, 1 => 2, 2..=5 => 3 } }",
            "case `2..=5` is not a constant",
        ),
        (
            "java",
            "switch (e) { case A: x = 1; break; case B: y = 2; }",
            "case `B` assigns other variables than the first case",
        ),
        ("ts", "const T = { ...base, A: 1, B: 2 };", "`...base` adds rows that are not listed"),
        ("go", "var T = map[int]int{f(): 1, 2: 2}\n", "key `f()` is not a constant"),
        (
            "go",
            'var T = [...]string{A: "a", "b"}\n',
            '`"b"` has no index, but follows a named index',
        ),
        ("ts", "switch (e) { case A: return 1 2; case B: return 2; }", "it has a syntax error"),
    ],
)
def test_unreadable_table_is_reported_with_reason(extension, source, reason):
    scan = scan_text(extension, source)
    assert (scan.tables, [item.reason for item in scan.unread]) == ((), [reason])


@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("rs", "fn f() { match x { Some(y) => y, None => 0 } }"),
        ("go", "func f() int { switch { case a: return 1; case b: return 2 } }\n"),
        ("java", "class T { void f() { int[] shape = {1, 2}; } }"),
        ("ts", "function f() { const m = new Map([['a', x], ['b', y]]); return { a: 1, b: 2 }; }"),
    ],
)
def test_run_time_data_is_not_a_table(extension, source):
    scan = scan_text(extension, source)
    assert (scan.tables, scan.unread) == ((), ())


@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("cs", "switch (e) { case A: return 1;\n#if X\ncase B: return 2;\n#endif\n}"),
        ("rs", "fn f() { match e { A => 1, #[cfg(x)] B => 2 } }"),
        ("rs", "const T: &[(E, u8)] = &[(A, 1), #[cfg(x)] (B, 2)];"),
        ("go", "var M = map[E]int{A: 1, B: 2}\nfunc add(key E) { M[key] = 3 }"),
        ("ts", "const M = new Map([[A, 1]]);\nif (x) { M.set(B, 2); }"),
    ],
)
def test_conditional_row_makes_table_incomplete(extension, source):
    scanned = scan_table(extension, source)
    assert (get_rows(scanned), scanned.is_complete) == ({"A": "1", "B": "2"}, False)


def test_repeated_key_keeps_every_row_in_priority_order():
    def list_results(extension, source):
        return [row.result for row in scan_table(extension, source).table.entries["A"].rows]

    assert list_results("ts", "const T = { A: 1, A: 2 };") == [2, 1]
    assert list_results("rs", "fn f() { match e { A => 1, A => 2 } }") == [1, 2]


def test_default_arm_that_returns_key_is_recorded():
    scanned = scan_table("rs", "fn f() { match g() { A => B, B => A, other => other } }")
    assert (scanned.returns_key_on_miss, scanned.miss) == (True, None)


@pytest.mark.parametrize(
    ("extension", "source", "expected"),
    [
        ("go", 'var T = [Count]string{"a", "b"}\n', "Count"),
        ("rs", 'const T: [&str; E::COUNT] = ["a", "b"];', "E::COUNT"),
        ("rs", 'const T: &[Name] = &["a", "b"];', ""),
    ],
)
def test_array_has_declared_length(extension, source, expected):
    assert scan_table(extension, source).size_expression == expected


@pytest.mark.parametrize("statement", ["log(\"} switch\", '{');", "int x = ; ) ] ("])
def test_other_methods_do_not_affect_switch(statement):
    method = f"  void g() {{ {statement * 20} }}\n"
    switch = "switch (e) {\n case A: return 1; // Reason.\n case B: return 2; }"
    scanned = scan_table("java", f"class T {{\n{method}  int f(E e) {{\n{switch} }}\n{method}}}")
    assert (get_rows(scanned), scanned.names) == ({"A": "1", "B": "2"}, ("T.f",))
    (row,) = scanned.table.entries["A"].rows
    assert (row.location.line, row.why) == (5, "Reason.")


@pytest.mark.parametrize(
    ("extension", "template", "row"),
    [
        ("go", "var T = []struct {\n a, b int\n}{\n@}\n", "{#, 0},\n"),
        ("ts", "import 'x';\nconst T: { [key: string]: number } = {\n@};", "k#: 0,\n"),
    ],
)
def test_long_literal_after_inline_type_is_read(extension, template, row):
    rows = "".join(row.replace("#", str(index)) for index in range(30))
    assert len(scan_table(extension, template.replace("@", rows)).table.entries) == 30


def test_name_selects_local_array_that_a_search_skips(tmp_path):
    source = """func f(e E) int { sizes := []int{4, 8}
        switch e { case A: return 1; case B: return 2 } }"""
    assert [scanned.form for scanned in scan_text("go", source).tables] == ["switch"]
    file = write_file(tmp_path / "a.go", source)
    queries = [TableQuery(file, SCHEMA_LOCATION, name) for name in ("sizes", "f")]
    assert [*map(get_rows, read_tables(queries))] == [{"0": "4", "1": "8"}, {"A": "1", "B": "2"}]


def test_constants_of_same_file_have_values_but_members_do_not():
    source = """enum E { A, B } class T { const int Size = 2 * 2; const string Text = "t";
        object F(E e) => e switch { E.A => Size, E.B => T.Text }; }"""
    assert scan_table("cs", source).symbol_values == {
        Symbol("Size"): 4,
        Symbol("Text", ("T",)): "t",
    }


@pytest.mark.parametrize(
    ("file_name", "source"),
    [
        (
            "a.java",
            'class T { String f(E e) { return switch (e) { case A -> "a"; case B -> "@"; }; } }',
        ),
        ("a.cs", 'class T { string f(E e) => e switch { E.A => "a", E.B => "@" }; }'),
        ("a.ts", "const f = { [E.A]: 'a', [E.B]: '@' };"),
        ("a.rs", 'fn f(e: E) -> String { match e { E::A => "a".into(), E::B => "@".into() } }'),
        ("a.go", 'package p\nvar f = []string{"a", "@"}\n'),
    ],
)
def test_mirror_fails_only_for_different_row(tmp_path, file_name, source):
    schema = f"""
        enums: {{E: {{members: {{A: 0, B: 1}}}}}}
        mappings:
          m:
            from: E
            to: string
            pairs: {{A: a, B: b}}
            mirrors: [{{file: {file_name}, name: f}}]
        outputs: {{e.py: {{define: [E]}}}}
    """
    write_file(tmp_path / file_name, source.replace("@", "b"))
    generate_outputs(tmp_path, schema)
    write_file(tmp_path / file_name, source.replace("@", "c"))
    (diagnostic,) = collect_errors(tmp_path, schema)
    assert (diagnostic.rule, diagnostic.where.file.name) == ("mirror", file_name)
