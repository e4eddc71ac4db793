import pytest

from tests.frontends.support import (
    get_docs,
    get_note_lines,
    get_values,
    list_enums,
    read_enum,
    read_error,
    write_file,
)


@pytest.fixture
def write_fbs(tmp_path):
    return lambda text, name="x.fbs": write_file(tmp_path / name, text)


@pytest.mark.parametrize(
    ("text", "int_type", "expected"),
    [
        ("enum E : byte { A = -128, B, C = 127, }", "int8", {"A": -128, "B": -127, "C": 127}),
        ("enum E : int { A = 5, B = 1, C }", "int32", {"A": 5, "B": 1, "C": 2}),
        ("enum E : uint16 { A = 010, B = +0x1F }", "uint16", {"A": 10, "B": 31}),
        ("enum E : ulong { A = 18446744073709551615 }", "uint64", {"A": 2**64 - 1}),
        ("enum E : long { A = -9223372036854775808 }", "int64", {"A": -(2**63)}),
        ("enum E : ubyte (bit_flags) { A, B = 3, C }", "uint8", {"A": 1, "B": 8, "C": 16}),
        ("enum E : int {}", "int32", {"NONE": 0}),
        ("enum E : int { enum, table, include }", "int32", {"enum": 0, "table": 1, "include": 2}),
        ("enum Base : short { X } enum E : Base { A }", "int16", {"A": 0}),
        ("union E { a.T, b: a.T = 5, U }", "uint8", {"NONE": 0, "a_T": 1, "b": 5, "U": 6}),
        ("union E : int { T = 555 }", "int32", {"NONE": 0, "T": 555}),
    ],
)
def test_member_values_follow_flatc_rules(write_fbs, text, int_type, expected):
    enum = read_enum(write_fbs(text), name="E")
    assert (str(enum.type), get_values(enum)) == (int_type, expected)


def test_other_declarations_are_ignored(write_fbs):
    text = """
        attribute "priority"; native_include "x.h";
        struct S (force_align: 8) { a: [int:4]; }
        table T { e: E = B (id: 0); f: float = -inf; g: double = rad(1e-3); v: [ubyte] = [];
                  s: string = "enum E : int { X } \\" //"; }
        /* enum E : int { Y } */ enum E : int { A, B }
        rpc_service R { Get(T): T (streaming: "none"); }
        root_type T; file_identifier "ABCD";
        { e: "A", v: [1, 2] }
    """
    assert get_values(read_enum(write_fbs(text), name="E")) == {"A": 0, "B": 1}


def test_docs_and_deprecation_are_read(write_fbs):
    text = "/// Pads.\n///   More.\nenum E : int {\n  /// Same.\n  A,\n  // No.\n  B (deprecated) }"
    enum = read_enum(write_fbs(text), name="E")
    assert (enum.doc, get_docs(enum)) == ("Pads.\n  More.", {"A": "Same."})
    assert [(m.location.line, m.deprecated) for m in enum.members] == [(5, False), (7, True)]


def test_bindings_use_flatc_identifiers(write_fbs):
    enum = read_enum(
        write_fbs("namespace a.b; enum E : ubyte (bit_flags) { class, None }"), name="E"
    )
    (plain, scoped), (python,) = enum.bindings["c"], enum.bindings["python"]
    assert plain.members == {"class": "a::b::E_class_", "None": "a::b::E_None"}
    assert (plain.module, plain.sentinels) == ("x_generated.h", ("a::b::E_NONE", "a::b::E_ANY"))
    assert (scoped.type, scoped.members["None"]) == ("a::b::E", "a::b::E::None")
    assert (python.module, python.members["None"]) == ("a.b.E", "E.None_")


def test_sentinel_equal_to_member_is_omitted(write_fbs):
    enum = read_enum(write_fbs("enum E : ubyte (bit_flags) { A }"), name="E")
    assert enum.bindings["c"][0].sentinels == ("E_NONE",)


def test_include_cycle_reads_each_file_once(write_fbs):
    included_file = write_fbs(
        'include "../x.fbs"; namespace lib; enum E : int { A }', "lib/other.fbs"
    )
    main_file = write_fbs('include "other.fbs"; enum Own : int { B }')
    enum = read_enum(main_file, name="E", include_dirs=(included_file.parent,))
    assert (enum.files, enum.bindings["c"][0].module) == (
        (main_file, included_file),
        "other_generated.h",
    )
    assert list(list_enums(main_file, [included_file.parent])) == ["Own"]


def test_ambiguous_name_requires_qualification(write_fbs):
    file = write_fbs("namespace a; enum E : int { A }\nnamespace b.c; enum E : int { B }")
    error = read_error(file, name="E")
    assert (error.hint, get_note_lines(error)) == (
        "use one of a.E, b.c.E",
        [("x.fbs", 1), ("x.fbs", 2)],
    )
    assert [get_values(read_enum(file, name=name)) for name in ("b::c::E", "c.E")] == [{"B": 0}] * 2


def test_unknown_name_lists_candidates(write_fbs):
    file = write_fbs("enum Padding : int { A }")
    assert read_error(file, name="Pading").hint == "did you mean `Padding`?"
    assert read_error(file, name="Zzz").hint == read_error(file).hint == "available enums: Padding"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("enum E : int { A, B", "unexpected end of file"),
        ("enum E : int { A B }", "unexpected 'B'"),
        ("/* enum E : int { A }", "unexpected '/'"),
        ("enum E { A }", "no integer type"),
        ("enum E : float { A }", "no integer type"),
        ("enum E : byte { A = 127, B }", "128 of `B` does not fit in int8"),
        ("enum E : ulong { A = -1 }", "does not fit"),
        ("enum E : ubyte (bit_flags) { A = 8 }", "bit 8"),
        ("enum E : ulong (bit_flags) { A = 99999999999999 }", "does not fit"),
        ("enum E : int { A = 1.5 }", "not a 64-bit integer"),
        pytest.param(f"enum E : int {{ A = {'9' * 5000} }}", "not a 64-bit integer", id="long"),
        ("enum E : int { A, A }", "duplicate member `A`"),
        ("enum E : int { A } enum E : int { B }", "duplicate enum `E`"),
        ("enum E : int { A: T }", "only a union"),
        ('include "missing.fbs";', "cannot find"),
        ('include "a\0b";', "cannot find"),
    ],
)
def test_invalid_schema_is_rejected_at_its_line(write_fbs, text, message):
    error = read_error(write_fbs(f"\n{text}"), name="E")
    assert message in error.message
    assert (error.rule, get_note_lines(error)[0]) == ("import", ("x.fbs", 2))


def test_nesting_depth_is_limited(write_fbs):
    for level in range(70):
        write_fbs(f'include "{level + 1}.fbs";', f"{level}.fbs")
    nested_sources = [
        'include "0.fbs";',
        f"{{a: {'[' * 999}{']' * 999}}}",
        f"namespace {'a.' * 99}a;",
    ]
    assert {read_error(write_fbs(text), name="E").rule for text in nested_sources} == {"limit"}
