import subprocess

import pytest

from tests.frontends.support import (
    get_aliases,
    get_docs,
    get_note_lines,
    get_values,
    list_enums,
    make_query,
    read_enum,
    read_error,
    read_queries,
)

CPP = """
#include <cstdint>
#define BASE 0x10
using Byte = std::uint8_t;
constexpr int twice(int x) { return 2 * x; }
enum tag { T0 = BASE, T1, T2 = T0 | 'a', T3 = T1 };
typedef enum { D0 = -1, D1 } Plain;
typedef enum _Both { B0 = 1u << 31 } Both;
typedef Both Later;
extern "C" { enum InC { C0 = sizeof(long) }; }
enum { ANON_A = 4, ANON_B };
namespace ns { inline namespace v1 {
enum class Scoped : Byte { A = 200, B = twice(3) };
struct Outer { enum Inner : std::uint64_t { Top = ~0ull }; enum class Ahead : bool; };
enum class Outer::Ahead : bool { No, Yes };
enum Low : std::int64_t { Bottom = INT64_MIN };
} }
template <int N> struct Generic { enum Hidden { H = N }; };
"""
EXPECTED = {
    "tag": ("enum tag", "int32", {"T0": 16, "T1": 17, "T2": 113, "T3": 17}),
    "Plain": ("Plain", "int32", {"D0": -1, "D1": 0}),
    "Both": ("Both", "uint32", {"B0": 2**31}),
    "InC": ("enum InC", "int32", {"C0": 8}),
    "ns.Scoped": ("ns::Scoped", "uint8", {"A": 200, "B": 6}),
    "ns.Outer.Inner": ("ns::Outer::Inner", "uint64", {"Top": 2**64 - 1}),
    "ns.Outer.Ahead": ("ns::Outer::Ahead", "uint8", {"No": 0, "Yes": 1}),
    "ns.Low": ("ns::Low", "int64", {"Bottom": -(2**63)}),
}


def test_all_enum_forms_are_read(write_header):
    enums = list_enums(write_header(CPP))
    assert {
        name: (enum.bindings["c"][0].type, str(enum.type), get_values(enum))
        for name, enum in enums.items()
    } == EXPECTED


def test_bindings_compile(write_header):
    file = write_header(CPP)
    code = ['#include "x.h"']
    for index, enum in enumerate(list_enums(file).values()):
        (binding,) = enum.bindings["c"]
        code.append(f"{binding.type} all{index}[] = {{{', '.join(binding.members.values())}}};")
    subprocess.run(["g++", "-fsyntax-only", write_header("\n".join(code), "use.cpp")], check=True)


def test_enum_is_selected_by_tag_or_typedef(write_header):
    file = write_header(CPP)
    enums = read_queries([make_query(file, name=name) for name in ("_Both", "::Both", "Later")])
    assert [get_values(enum) for enum in enums] == [{"B0": 2**31}] * 3


def test_member_pattern_selects_anonymous_enum(write_header):
    file = write_header("enum { A_X = 4, A_Y };\nenum { B_X };\nenum Named { C_X };")
    enum = read_enum(file, member="A_*")
    assert (get_values(enum), enum.bindings["c"][0].type) == ({"A_X": 4, "A_Y": 5}, "")
    assert get_note_lines(read_error(file, member="*_X")) == [("x.h", 1), ("x.h", 2)]
    assert "Named" in read_error(file, member="C_*").hint


def test_alias_is_recorded_only_for_reference_to_sibling(write_header):
    source = """
        enum Other { X = 1 };
        #define FIRST A
        enum E { A, B = A, C = (B), D = FIRST, F = 0, G = A + 0, H = X,
                 I __attribute__((deprecated)) = A };
    """
    for name in ("x.c", "x.cc"):
        enum = read_enum(write_header(source, name), name="E")
        assert get_aliases(enum) == {"B": "A", "C": "B", "D": "A", "I": "A"}


def test_private_and_protected_enums_are_inaccessible(write_header):
    source = """
        class C { enum Private { A }; struct Inner { enum Nested { B }; }; enum class Late;
        protected: enum Protected { D };
        public: enum Public { E }; };
        enum class C::Late { F };
        namespace n { enum Global { G }; }
    """
    enums = list_enums(write_header(source))
    accessible = {name for name, enum in enums.items() if enum.bindings["c"][0].is_accessible}
    assert (accessible, len(enums)) == ({"C.Public", "n.Global"}, 6)


def test_comments_become_member_docs(write_header):
    text = """
        /** The ops.
         *  All of them. */
        typedef enum {
          /// Above.
          A,  // Trailing,
              // continued.
          B,
          // A heading.

          C = '"',  /**< Not "//" a string. */
          D, E,  // Ambiguous.
          F __attribute__((deprecated)),
        } Op;
    """
    enum = read_enum(write_header(text), name="Op")
    assert enum.doc == "The ops.\nAll of them."
    assert get_docs(enum) == {"A": "Trailing,\ncontinued.", "C": 'Not "//" a string.'}
    assert [member.declared_name for member in enum.members if member.deprecated] == ["F"]


def test_defines_and_include_dirs_apply_and_system_headers_are_not_inputs(write_header):
    base = write_header(
        "#include <stdio.h>\n#define BASE 40 // \xa9\n".encode("latin-1"), "inc/base.h"
    )
    file = write_header("#include <base.h>\nenum E { A = BASE + STEP,\n#ifdef MORE\nB\n#endif\n};")
    enum = read_enum(file, name="E", include_dirs=(base.parent,), defines=("STEP=2", "MORE"))
    assert (get_values(enum), enum.files) == ({"A": 42, "B": 43}, (file, base))


def test_cpath_variable_is_ignored(write_header, monkeypatch):
    monkeypatch.setenv("CPATH", str(write_header("", "inc/base.h").parent))
    assert (
        "not found"
        in read_error(write_header("#include <base.h>\nenum E { A };"), name="E").message
    )


def test_values_depend_on_target(write_header):
    file = write_header("#include <stdint.h>\nenum E { A = sizeof(intptr_t), B = (char)200 };")
    assert get_values(read_enum(file, name="E")) == {"A": 8, "B": -56}
    assert get_values(read_enum(file, name="E", target="arm-none-eabi")) == {"A": 4, "B": 200}
    assert "target" in read_error(file, name="E", target="no-such-thing").hint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('#include "missing.h"\nenum E { A = MISSING };', "'missing.h' file not found"),
        ("enum E { A = UNKNOWN, B };", "UNKNOWN"),
        ("enum E { A, B", "expected"),
        ("#ifndef GUARD\nenum E { A };", "unterminated"),
        ("enum E { A = 1 << 40 };", "not an integral constant expression"),
        ("enum E { A = 1 / 0 };", "not an integral constant expression"),
        ("enum E { A = 2147483647 + 1 };", "not an integral constant expression"),
        ("enum E : unsigned char { A = 300 };", "cannot be narrowed"),
        ("enum E : unsigned char { A = 255, B };", "256 is not representable"),
        ("enum E { A = -1, B = ~0ull };", "exceed range of largest integer"),
        ("enum E : __int128 { A };", "wider than 64 bits"),
        ("enum class E {};", "no members"),
        ("namespace n { enum class E { A = oops }; }", "oops"),
    ],
)
def test_invalid_value_is_rejected_at_its_line(write_header, text, message):
    error = read_error(write_header(f"\n{text}"), name="E")
    assert message in error.message
    assert (error.rule, get_note_lines(error)) == ("import", [("x.h", 2)])


@pytest.mark.parametrize(
    "text",
    [
        '#include "x.h"',
        "namespace a {" * 70 + "}" * 70,
        f"enum E {{ A = {'(' * 9999}1{')' * 9999} }};",
        f"enum E {{ A = {'~' * 2_000_000}1 }};",
    ],
    ids=["includes", "namespaces", "brackets", "operators"],
)
def test_nesting_depth_is_limited(write_header, text):
    assert read_error(write_header(text), name="E").rule == "limit"
