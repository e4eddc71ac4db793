import pytest

from tests.frontends.support import (
    evaluate_with_compiler,
    get_aliases,
    get_docs,
    get_note_lines,
    get_values,
    read_enum,
    read_error,
)


def get_texts(enum):
    return [member.text for member in enum.members]


@pytest.mark.parametrize("language", ["cpp", "c"])
def test_macro_values_follow_preprocessor_rules(write_header, language):
    text = """
        #ifndef OP_H
        #define OP_H
        #define OP_MAKE(a, b) ((a) << 8 | (b))
        #define OP_LATE (OP_FIRST + 1)
        #define OP_FIRST 010 /* Octal. */
        #define OP_PAIR OP_MAKE('a', \\
                                2)
        #define OP_UNDEFINED 3
        #undef OP_UNDEFINED
        #if 0
        #define OP_NEVER 4
        #endif
        #define OP_HIGH 0xFFFFFFFFu
        #define OP_MINUS -1
        #define OP_MINUS_NAME "mi" "nus\\t\\"\\u00e9"
        #endif
    """
    enum = read_enum(write_header(text), macros="OP_*", text="OP_*_NAME", language=language)
    assert list(get_values(enum).items()) == [
        ("OP_LATE", 9),
        ("OP_FIRST", 8),
        ("OP_PAIR", 0x6102),
        ("OP_HIGH", 2**32 - 1),
        ("OP_MINUS", -1),
    ]
    assert (str(enum.type), get_docs(enum)) == ("int64", {"OP_FIRST": "Octal."})
    assert get_texts(enum) == [None] * 4 + ['minus\t"é']


def test_leading_default_definition_is_not_include_guard(write_header):
    file = write_header("#ifndef OP_A\n#define OP_A 1\n#endif\n#define OP_B 2\n")
    assert get_values(read_enum(file, macros="OP_*")) == {"OP_A": 1, "OP_B": 2}


@pytest.mark.parametrize("body", ["", '"a"', "1.5", "1, 2", "1, X", "nope", "{", "(", "1 << 40"])
def test_non_integer_macro_must_be_excluded(write_header, body):
    file = write_header(f"#define OP_A 1\n#define OP_INVALID {body}\n#define OP_B 2\n")
    error = read_error(file, macros="OP_*")
    assert ("`OP_INVALID`" in error.message, get_note_lines(error)[0]) == (True, ("x.h", 2))
    enum = read_enum(file, macros="OP_*", exclude=["INVALID"])
    assert get_values(enum) == {"OP_A": 1, "OP_INVALID": None, "OP_B": 2}


@pytest.mark.parametrize("body", ["1 << 40", "2147483647 + 1", "1 / 0", "1.5"])
def test_c_does_not_fold_invalid_expression(write_header, body):
    assert (
        "`OP_A`" in read_error(write_header(f"#define OP_A {body}", "x.c"), macros="OP_*").message
    )


def test_error_in_template_gives_no_value(write_header):
    text = """
        template <class T> struct Id { enum { value = T::missing }; };
        #define OP_A 1
        #define OP_B Id<int>::value
        #define OP_C Id<int>::value
    """
    assert "evaluate `OP_B`, `OP_C` as" in read_error(write_header(text), macros="OP_*").message


def test_enum_texts_come_from_string_macros(write_header):
    file = write_header('enum E { E_A, E_B };\n#define S_A ("a")\n#define S_B S_A\n#define N_A 1')
    assert get_texts(read_enum(file, name="E", member="E_*", text="S_*")) == ["a", "a"]
    assert get_note_lines(read_error(file, name="E", member="E_*", text="N_*")) == [("x.h", 4)]


def test_unmatched_pattern_suggests_closest_macro(write_header):
    assert (
        "VENDOR_OP_A"
        in read_error(write_header("#define VENDOR_OP_A 1"), macros="VENDER_OP_*").hint
    )


def test_xmacro_ids_default_to_indices(write_header):
    text = """
        DEF_OP(Nop)  // Does nothing.
        #define WITH_REF(name) DEF_OP(name) DEF_OP(name##_ref)
        WITH_REF(Add)
        #ifdef MORE
        DEF_OP(More)
        #endif
        DEF_OP(linux, "a, b");
        #undef DEF_OP
    """
    enum = read_enum(write_header(text, "ops.def"), xmacro="DEF_OP")
    assert get_values(enum) == {"Nop": 0, "Add": 1, "Add_ref": 2, "linux": 3}
    assert [member.location.line for member in enum.members] == [2, 4, 4, 8]
    assert (get_docs(enum), enum.bindings) == ({"Nop": "Does nothing."}, {})


def test_xmacro_list_has_explicit_ids_and_texts(write_header):
    text = "#define AT(a, b) (a + b)\n#define S_A \"a\"\nX(A, AT(1, 2), int)\nX(B, ',')\nX(C, 0)"
    enum = read_enum(write_header(text, "ops.inc"), xmacro="X", text="S_*")
    assert (get_values(enum), get_texts(enum)) == ({"A": 3, "B": 44, "C": 0}, ["a", None, None])


@pytest.mark.parametrize("signature", ["OPS(X)", "OPS"])
def test_xmacro_list_in_macro_body(write_header, signature):
    file = write_header(f"#define {signature} \\\n X(A) \\\n X(B)\n")
    enum = read_enum(file, xmacro="X", name="OPS")
    assert [(m.declared_name, m.value, m.location.line) for m in enum.members] == [
        ("A", 0, 2),
        ("B", 1, 3),
    ]
    assert "`name`" in read_error(file, xmacro="X").hint
    assert read_error(file, xmacro="X", name="OPZ").hint == "did you mean `OPS`?"


@pytest.mark.parametrize(
    "text",
    ["X(A, 1)\nX(B)", "X(A, 1)\nX(B, NOPE)", "X(A, 2)\nX(B, 2)", "X(A)\nX(A)", "\nX(a b)", "\nX(A"],
)
def test_invalid_xmacro_list_is_rejected_at_its_line(write_header, text):
    assert get_note_lines(read_error(write_header(text, "ops.def"), xmacro="X"))[0] == (
        "ops.def",
        2,
    )


def test_misspelled_xmacro_suggests_closest_name(write_header):
    file = write_header("DEF_OP(A)\nDEF_OP(B)", "ops.def")
    assert read_error(file, xmacro="DEFOP").hint == "did you mean `DEF_OP`?"


def test_mutually_including_headers_are_read(write_header):
    write_header('#pragma once\n#include "x.h"\n', "compat.h")
    file = write_header('#ifndef X_H\n#define X_H\n#define OP_A 3\n#include "compat.h"\n#endif\n')
    assert get_values(read_enum(file, macros="OP_*")) == {"OP_A": 3}


def test_alias_is_recorded_only_for_macro_defined_as_member(write_header):
    source = """
        #define OP_A 1
        #define OP_B OP_A /* Comment. */
        #define OP_C \\
            (OP_B)
        #define DEFAULT OP_A
        #define OP_D DEFAULT
        #define ONE 1
        #define OP_E ONE
        #define OP_F OP_A + 0
    """
    enum = read_enum(write_header(source), macros="OP_*")
    assert get_aliases(enum) == {"OP_B": "OP_A", "OP_C": "OP_B", "OP_D": "OP_A"}


def test_long_macro_chain_matches_compiler(write_header):
    links = "".join(f"#define OP_{index + 1} (OP_{index} + 1)\n" for index in range(300))
    file = write_header(f"#define OP_0 5\n{links}")
    values = get_values(read_enum(file, macros="OP_*"))
    # Clang's driver has a default bracket depth of 256.
    expected = evaluate_with_compiler(file, ["OP_0", "OP_200"]) | {"OP_300": 305}
    assert (len(values), expected.items() <= values.items()) == (301, True)
