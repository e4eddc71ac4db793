"""Ids that depend on the compiler's predefined macros."""

import pytest

from tests.frontends.support import evaluate_with_compiler, get_values, read_enum, read_error

ENUM = "enum E {{ A,\n#if {}\nF16,\n#endif\nB }};"


@pytest.mark.parametrize(
    ("name", "condition", "definitions", "has_member"),
    [
        ("x.h", "__GNUC__ >= 12", ["__GNUC__=12"], True),
        ("x.h", "__GNUC__ >= 12", ["__GNUC__=11"], False),
        ("x.h", "__GNUC__ == 9", ["__GNUC__=9"], True),
        ("x.h", "__GNUC__ > 9 && __GNUC__ < 12", ["__GNUC__=10"], True),
        ("x.h", "__GNUC_PREREQ(12, 1)", ["__GNUC__=13"], True),
        ("x.h", "defined(__clang__)", ["__GNUC__=12"], False),
        ("x.h", "defined(__clang__)", ["__clang__"], True),
        ("x.h", "__has_builtin(__builtin_trap)", ["__has_builtin=0"], False),
        ("x.c", "__STDC_VERSION__ >= 202311L", ["__STDC_VERSION__=202311L"], True),
        ("x.hpp", "__cplusplus >= 202002L", ["__cplusplus=201703L"], False),
        ("x.hpp", "defined(__cpp_char8_t)", ["__cpp_char8_t=0"], False),
    ],
)
def test_conditional_member_requires_defines(
    write_header, name, condition, definitions, has_member
):
    file = write_header("#include <stdio.h>\n" + ENUM.format(condition), name)
    error = read_error(file, name="E")
    assert "depends on the compiler" in error.message
    assert "`defines: {" in error.hint
    expected = {"A": 0, "F16": 1, "B": 2} if has_member else {"A": 0, "B": 1}
    assert get_values(read_enum(file, name="E", defines=tuple(definitions))) == expected


def test_values_with_defines_match_compiler(write_header):
    write_header('#if __GNUC__ >= 12\n#include "new.h"\n#endif\n', "config.h")
    write_header("#if __GNUC__ > 5\n#define HAVE_F16 1\n#endif\n", "new.h")
    file = write_header('#include <stdlib.h>\n#include "config.h"\n' + ENUM.format("HAVE_F16"))
    expected = evaluate_with_compiler(file, ["__GNUC__", "B"])
    enum = read_enum(file, name="E", defines=(f"__GNUC__={expected['__GNUC__']}",))
    assert get_values(enum)["B"] == expected["B"]


@pytest.mark.parametrize(
    ("source", "keys"),
    [
        ("enum E { A = __GNUC__ };", {"name": "E"}),
        ("#include <cstddef>\nenum E { A = sizeof(std::byte) * __GNUC__ };", {"name": "E"}),
        ('#include "config.h"\nenum E { A = BASE };', {"name": "E"}),
        ('#include "config.h"\n#define OP_A BASE', {"macros": "OP_*"}),
        (
            "#if __GNUC__ > 11\n#define OP_A 1\n#include <absent.h>\n#else\n#define OP_A 2\n#endif",
            {"macros": "OP_*"},
        ),
        ("#ifdef __clang__\nX(A)\n#endif\nX(B)", {"xmacro": "X"}),
        (ENUM.format("_MSC_VER >= 1940"), {"name": "E", "target": "x86_64-pc-windows-msvc"}),
        (ENUM.format("__GNUC_MINOR__ > 1"), {"name": "E", "defines": ("__GNUC__=12",)}),
        (ENUM.format("__STDC_VERSION__ >= 202311L"), {"name": "E"}),
    ],
)
def test_indirect_dependency_is_rejected(write_header, source, keys):
    write_header("#if __GNUC__ >= 12\n#define BASE 2\n#else\n#define BASE 1\n#endif", "config.h")
    assert "depends on the compiler" in read_error(write_header(source), **keys).message


def test_compiler_tests_that_do_not_affect_ids_are_accepted(write_header):
    source = """
        #if __GNUC__ < 3
        #error unsupported
        #elif __GNUC__ >= 6 || defined(__clang__)
        #define DEPRECATED __attribute__((deprecated))
        #else
        #define DEPRECATED
        #endif
        enum E { A, B DEPRECATED,
        #ifdef _MSC_VER
          ONLY_ON_WINDOWS,
        #endif
        };
    """
    assert get_values(read_enum(write_header(source), name="E")) == {"A": 0, "B": 1}
