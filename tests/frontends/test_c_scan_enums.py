"""C-family enums are read by syntax, and a value that depends on other files is unknown."""

from pathlib import Path

import pytest

from generator import frontends
from generator.frontends import scan_source
from tests.frontends.c_enum_cases import C_SOURCE, CPP_SOURCE, compare_with_compiler
from tests.frontends.support import read_enum, read_error, write_file
from tests.support import CC, CXX


def scan_enums(code, file_name="a.cc"):
    return {enum.name: enum for enum in scan_source(Path(file_name), code.encode()).enums}


def get_values(declaration):
    return {member.declared_name: member.value for member in declaration.members}


def test_values_equal_compiler_values(tmp_path):
    assert compare_with_compiler(tmp_path, "a.c", C_SOURCE, CC) == 38
    assert compare_with_compiler(tmp_path, "a.cc", CPP_SOURCE, CXX, "-std=c++17") == 17


@pytest.mark.parametrize(
    ("code", "expected_values", "is_complete"),
    [
        ("enum E { A = EXTERNAL, B, C = 5, D };", [None, None, 5, 6], True),
        ("enum E { A = sizeof(long), B = 1 / 0, C = 1 << 40 };", [None, None, None], True),
        ("enum E { A = 2147483647 + 1, B = (Id)3 };", [None, None], True),
        ("#define N N\nenum E { A = N };", [None], True),
        ("#ifndef N\n#define N 4\n#endif\nenum E { A = N };", [None], True),
        ("#if W\n#define N 1\n#else\n#define N 2\n#endif\nenum E { A = N };", [None], True),
        ("enum E : Word { A = 1, B = ~A };", [1, None], True),
        ("const int N = 1; void f() { const int N = g(); enum E { A = N }; }", [None], True),
        ("enum E { A,\n#ifdef W\nB,\n#endif\nC, D = 9 };", [0, 1, None, 9], False),
        ("enum E { A,\n#ifdef W\nB = 1\n#else\nB = 2\n#endif\n};", [0, None], False),
        ('enum E { A,\n#include "ops.def"\nB };', [0, None], False),
        ("enum E { A = 1\n#ifdef W\n+ 1\n#endif\n, B };", [None, None], False),
        ("enum E { A, OPS(DEFINE) B };", [0, None], False),
    ],
)
def test_value_that_is_not_determined_is_unknown(code, expected_values, is_complete):
    declaration = scan_enums(code)["E"].declaration
    assert list(get_values(declaration).values()) == expected_values
    assert declaration.is_complete == is_complete


def test_names_owners_comments_and_aliases_are_reported():
    enums = scan_enums("""
        namespace ns {
        // The kind.
        typedef enum tag {
          A,  // First.
          B = A
        } Kind;
        class API Tensor final : public Base<int> { enum Dim { X }; };
        enum tag get_kind(void) try { enum { LOCAL }; } catch (...) {}
        }""")
    assert {name: enum.owner for name, enum in enums.items()} == {
        "ns.Kind": "file",
        "ns.Tensor.Dim": "class",
        "": "function",
    }
    kind = enums["ns.Kind"]
    first, second = kind.declaration.members
    assert (kind.aliases, kind.declaration.doc) == (("ns.tag",), "The kind.")
    assert (first.doc, first.location[1:], second.alias_of) == ("First.", (5, 11), "A")


def test_comments_strings_and_dead_code_declare_nothing():
    code = '// enum A {X};\nauto s = R"(\nenum B {Y}; )";\n#if 0\nenum C {Z};\n#endif\nenum D {W};'
    assert list(scan_enums(code)) == ["D"]


def test_macros_and_constants_are_grouped():
    enums = scan_enums("""
        #define OP_ADD 0
        #define OP_SUB 1
        #define OP_MUL 2

        #define OP_LIMIT_X(x) x
        #define VERSION 3
        struct Code {
          static constexpr int kOk = 0;
          static constexpr int kBad = 1;
          static constexpr int kWorse = 2;
        };""")
    assert {name: (enum.kind, get_values(enum.declaration)) for name, enum in enums.items()} == {
        "OP_*": ("macros", {"OP_ADD": 0, "OP_SUB": 1, "OP_MUL": 2}),
        "Code": ("constants", {"kOk": 0, "kBad": 1, "kWorse": 2}),
    }


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        ("enum Op { OP_A = 1, OP_B };", {"name": "Op"}),
        ("enum { OP_A = 1, OP_B };", {"member": "OP_*"}),
        ("#define OP_A 1\n#define OP_B (OP_A + 1)", {"macros": "OP_*"}),
    ],
)
def test_self_contained_mirror_needs_no_compiler(tmp_path, monkeypatch, code, keys):
    monkeypatch.setattr(frontends, "run_in_subprocess", None)
    file = write_file(tmp_path / "a.h", f"#include <sdk/missing.h>\nint x = ;\n{code}\n")
    assert get_values(read_enum(file, is_mirror=True, **keys)) == {"OP_A": 1, "OP_B": 2}


def test_mirror_with_external_values_uses_compiler(tmp_path):
    write_file(tmp_path / "base.h", "#define BASE 40\n#define OP_Z 9\n")
    code = '#include "base.h"\n#define OP_Y 8\nenum Op { A = BASE,\n#ifdef W\nB,\n#endif\nC };'
    file = write_file(tmp_path / "a.h", code)
    assert get_values(read_enum(file, name="Op", is_mirror=True)) == {"A": 40, "C": 41}
    assert get_values(read_enum(file, macros="OP_*", is_mirror=True)) == {"OP_Z": 9, "OP_Y": 8}


@pytest.mark.parametrize(
    ("file_name", "code"),
    [
        ("a.h", "#import <Foundation/Foundation.h>\ntypedef NS_ENUM(int32_t, Op) { A, B };"),
        ("a.cu", "enum class Op { A, B };\nvoid f() { kernel<<<1, 2>>>(); }"),
        ("a.hpp", "struct Op { static constexpr int A = 0, B = 1; };"),
    ],
)
def test_import_reads_what_compiler_does_not(tmp_path, file_name, code):
    enum = read_enum(write_file(tmp_path / file_name, code), name="Op")
    assert get_values(enum) == {"A": 0, "B": 1}


def test_import_with_unknown_value_fails(tmp_path):
    file = write_file(tmp_path / "a.cu", "enum Op { A = EXTERNAL };")
    assert "cannot evaluate `A`" in str(read_error(file, name="Op"))
