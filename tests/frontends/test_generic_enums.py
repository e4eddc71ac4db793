"""Enums in Java, C#, TypeScript, Rust and Go. tests/languages covers their arithmetic."""

import codecs
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.frontends import scan_source
from tests.frontends.scanning import get_enum_values, scan_text
from tests.frontends.support import (
    get_aliases,
    get_docs,
    get_values,
    read_enum,
    read_error,
    write_file,
)

# The same enum in each language: B is deprecated, and C is an alias of A.
SOURCES = {
    "java": """package p;
/** Kinds. */
public final class Kind {
  /** Première. */
  public static final short A = 1;
  @Deprecated
  public static final short B = 2; // Second.
  public static final short C = A;
}
""",
    "cs": """namespace p {
/// <summary>
/// Kinds.
/// </summary>
[Serializable]
enum Kind : short {
  /// <summary>Première.</summary>
  A = 1,
  [Obsolete("use A")]
  B, // Second.
  C = Kind.A,
} }
""",
    "ts": """/** Kinds. */
export const enum Kind {
  /** Première. */
  A = 1,
  /** @deprecated */
  B, // Second.
  C = A,
}
""",
    "rs": """/// Kinds.
#[derive(Clone, Copy)]
pub struct Kind(i16);
impl Kind {
  /// Première.
  #[allow(unused)]
  pub const A: Self = Self(1);
  #[deprecated(note = "use A")]
  pub const B: Kind = Kind(2); // Second.
  pub const C: Self = Self::A;
}
""",
    "go": """package p
// Kinds.
type Kind int16
const (
  // Première.
  A Kind = iota + 1
  // Deprecated: use A.
  B // Second.
  C = A
)
""",
}
BROKEN_CODE = {
    "java": "class Broken { void f( { int x = ; ) ] } \n",
    "cs": "class Broken { void F( { int x = ; ) ] } \n",
    "ts": "function broken( { let x = ; ) ] \n",
    "rs": "fn broken( { let x = ; ) ] \n",
    "go": "func broken( { x := ; ) ] \n",
}
ENUMS = {
    "java": "enum Kind {\n A, B }\n",
    "cs": "enum Kind\n{\n A, B }\n",
    "ts": "enum Kind {\n A, B }\n",
    "rs": "enum Kind {\n A, B }\n",
    "go": "const (\n A Kind = iota\n B\n)\n",
}


@pytest.mark.parametrize("extension", SOURCES)
@pytest.mark.parametrize("is_windows_file", [False, True])
def test_import_has_values_docs_deprecation_and_aliases(tmp_path, extension, is_windows_file):
    content = SOURCES[extension].encode()
    if is_windows_file:
        content = codecs.BOM_UTF8 + content.replace(b"\n", b"\r\n")
    enum = read_enum(write_file(tmp_path / f"é kind.{extension}", content), name="Kind")
    assert get_values(enum) == {"A": 1, "B": 2, "C": 1}
    assert (enum.doc, get_docs(enum)) == ("Kinds.", {"A": "Première.", "B": "Second."})
    assert [member.deprecated for member in enum.members] == [False, True, False]
    assert get_aliases(enum) == {"C": "A"}
    lines = SOURCES[extension].splitlines()
    for member in enum.members:
        _, line, column = member.location
        assert lines[line - 1][column - 1] == member.declared_name


@pytest.mark.parametrize(
    ("extension", "source", "expected"),
    [
        ("java", "package a; class O { enum E { A } }", ("java", "enum", "a.O.E", "a.O.E.A", "a")),
        ("java", "interface E { int A = 1; }", ("java", "constants", "", "E.A", "")),
        ("cs", "namespace N; enum E { @if }", ("csharp", "enum", "N.E", "N.E.@if", "N")),
        ("tsx", "enum E { 'a-b' }", ("typescript", "enum", "E", "E['a-b']", "sample.tsx")),
        ("mts", "const E = { A: 1 } as const", ("typescript", "object", "E", "E.A", "sample.mts")),
        ("rs", "mod m { enum E { A } }", ("rust", "enum", "m::E", "m::E::A", "sample")),
        ("go", "package p\nconst A E = 1\n", ("go", "typed", "E", "A", "p")),
    ],
)
def test_binding_names_type_and_members(extension, source, expected):
    ((language, (binding,)),) = scan_text(extension, source).enums[0].declaration.bindings.items()
    members = binding.members.values()
    assert (language, binding.style, binding.type, *members, binding.module) == expected


@pytest.mark.parametrize(
    ("extension", "source", "int_type", "flags"),
    [
        ("cs", "[Flags] enum E : System.UInt16 { A = 1 }", "uint16", True),
        ("cs", "enum E { A = 1 }", "int32", False),
        ("java", "enum E { A(1); E(long id) { this.id = id; } }", "int64", False),
        ("rs", "#[repr(C, u8)] enum E { A }", "uint8", False),
        ("rs", "bitflags! { struct E: u64 { const A = 1; } }", "uint64", True),
        ("go", "type E uint8\nconst A E = 1 << iota\n", "uint8", True),
        ("go", "type E int\nconst A E = 1 << (10 * iota)\n", "int64", False),
        ("ts", "enum E { A = 0xFFFFFFFF }", "uint32", False),
    ],
)
def test_declared_width_and_flags(extension, source, int_type, flags):
    enum = scan_text(extension, source).enums[0].declaration
    assert (str(enum.type), enum.flags) == (int_type, flags)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('A("a"), B("b"); E(String text) {}', [0, 1]),
        ("A(4), B(8); E(int byteSize) { size = byteSize; }", [0, 1]),
        ("A(4), B(4); E(int rank) { this.rank = rank; }", [0, 1]),
        ("A(4), B(8); E(int i) { this.i = i; }", [4, 8]),
        ("A(1, 5), B(2, 5); E(int rank, int code) { this.code = code; }", [5, 5]),
        ('A("a", 3), B("b", 7); final String text; final int id;', [3, 7]),
        ("A(Other.X), B(2); E(int id) { this.id = id; }", [None, 2]),
        ("A(1), B; E(int id) { this.id = id; } E() { this(next++); }", [1, None]),
        ("A(1), B(2); E(int id) { this.id = convert(id); }", [None, None]),
        ('A(1), B("b"); E(int id) { this.id = id; } E(String text) {}', [None, None]),
    ],
)
def test_java_id_is_constructor_argument_or_ordinal(body, expected):
    assert [*get_enum_values(scan_text("java", f"enum E {{ {body} }}"))["E"].values()] == expected


@pytest.mark.parametrize(
    ("extension", "source", "expected"),
    [
        ("java", "enum E { A; static final int N = 3; }", {"E": {"A": 0}, "": {"N": 3}}),
        ("java", "class C { static final long serialVersionUID = 1; static int N = 2; }", {}),
        ("cs", "class C { const int A = B, B = A; }", {"C": {"A": None, "B": None}}),
        ("cs", "enum E {\n#if X\nA = 1,\n#else\nA = 2,\n#endif\n}", {"E": {"A": None}}),
        ("ts", "declare enum E { A, B = 2 }", {"E": {"A": None, "B": 2}}),
        ("ts", "let n = 1; enum E { A = n }", {"E": {"A": None}}),
        ("ts", "const E = Object.freeze({ A: 1, B: 2 });", {"E": {"A": 1, "B": 2}}),
        ("ts", "const E = { A: 1, B: 'b' } as const, F = { A: 1 };", {}),
        ("rs", "enum E { A(u8), B }", {}),
        ("rs", "enum E { A }\nimpl E { const DEFAULT: E = E::A; }", {"E": {"A": 0}}),
        ("rs", "const A: Alias = 3; const T: Duration = Duration::new(1);", {"Alias": {"A": 3}}),
        (
            "rs",
            "bitflags! { struct F: u8 { const A = 1; const B = !Self::A.bits(); const _ = !0; } }",
            {"F": {"A": 1, "B": 254}},
        ),
        ("go", "const A = E(1)\nconst B E = C.B\n", {"E": {"A": 1, "B": None}}),
        ("go", "type F float64\nconst A F = 3\nconst B = A / 2\n", {}),
    ],
)
def test_only_integer_constants_are_members(extension, source, expected):
    assert get_enum_values(scan_text(extension, source)) == expected


def test_macros_and_text_patterns_select_from_constant_group(tmp_path):
    source = """class Ops { static final int OP_ADD = 4, LIMIT = 9, OP_MUL = 6;
        static final String OP_ADD_NAME = "+", OP_MUL_NAME = "\\u00d7"; }"""
    enum = read_enum(write_file(tmp_path / "Ops.java", source), macros="OP_*", text="OP_*_NAME")
    assert [(member.value, member.text) for member in enum.members] == [(4, "+"), (6, "\xd7")]
    assert enum.bindings["java"][0].members["OP_MUL"] == "Ops.OP_MUL"


def test_import_of_unknown_value_is_an_error(tmp_path):
    file = write_file(tmp_path / "e.rs", "enum E { A = sys::A as isize }")
    assert read_error(file, name="E").message == "cannot evaluate `A` as an integer"


@pytest.mark.parametrize("extension", ENUMS)
def test_syntax_error_elsewhere_hides_no_enum(extension):
    source = BROKEN_CODE[extension] + ENUMS[extension] + BROKEN_CODE[extension]
    (enum,) = scan_text(extension, source).enums
    assert (enum.name.rpartition(".")[2], enum.declaration.is_complete) == ("Kind", True)
    assert get_values(enum.declaration) == {"A": 0, "B": 1}


@pytest.mark.parametrize("extension", ENUMS)
def test_syntax_error_in_enum_fails_import(tmp_path, extension):
    file = write_file(tmp_path / f"e.{extension}", ENUMS[extension].replace(" B", " B ? 1 2"))
    assert read_error(file, name="Kind").rule == "import"


@pytest.mark.parametrize("extension", ENUMS)
def test_enum_in_comment_or_string_is_ignored(extension):
    one_line = ENUMS[extension].replace("\n", " ")
    source = f'/* {ENUMS[extension]} */ x = "{one_line}";\n{BROKEN_CODE[extension]}'
    assert scan_text(extension, source).enums == ()


@pytest.mark.parametrize("extension", ENUMS)
def test_long_member_list_is_evaluated(extension):
    separator = "\n" if extension == "go" else ",\n"
    source = ENUMS[extension].replace("B", separator.join(f"M{i}" for i in range(1, 3000)))
    assert [*get_enum_values(scan_text(extension, source))["Kind"].values()] == [*range(3000)]


@pytest.mark.parametrize("extension", SOURCES)
@given(data=st.data())
def test_damaged_file_gives_picklable_scan(extension, data):
    content = SOURCES[extension].encode()
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.integers(0, 20))
    insertion = data.draw(st.sampled_from([b"", b"{", b"}", b"(", b'"', b"\xff", b"/*", b"=["]))
    scan = scan_source(Path(f"a.{extension}"), content[:start] + insertion + content[end:])
    assert get_enum_values(pickle.loads(pickle.dumps(scan))) == get_enum_values(scan)
