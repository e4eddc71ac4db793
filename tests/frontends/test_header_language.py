"""The language of a header: its extension's, or the import's `language`."""

import pytest

from tests.frontends.support import evaluate_with_compiler, get_values, read_enum, read_error
from tests.support import collect_errors, compile_program, generate_outputs, run_command

STANDARDS = {"c": "c17", "cpp": "c++17"}
SCHEMA = """
    enums:
      E: {{import: {{file: x.h, name: E{}}}}}
    mappings:
      m: {{from: E, to: int, pairs: {{A: 7}}}}
    outputs:
      m.h: {{language: {}, functions: {{get: {{contains: m}}}}}}
"""
LANGUAGE_DEPENDENT_SOURCES = [
    "enum E { A = sizeof('a'), B };",
    "enum E {\n#ifdef __cplusplus\nA,\n#endif\nB };",
    "enum E {\n#ifndef __cplusplus\nA,\n#endif\nB };",
]


@pytest.mark.parametrize("source", LANGUAGE_DEPENDENT_SOURCES)
@pytest.mark.parametrize(
    ("name", "key", "language"),
    [("x.c", None, "c"), ("x.hpp", None, "cpp"), ("x.h", "c", "c"), ("x.h", "cpp", "cpp")],
)
def test_values_match_compiler_of_stated_language(write_header, source, name, key, language):
    file = write_header(source, name)
    enum = read_enum(file, name="E", language=key)
    values = get_values(enum)
    assert values == evaluate_with_compiler(file, list(values), std=STANDARDS[language])
    assert [binding.language for binding in enum.bindings["c"]] == [language]


@pytest.mark.parametrize("source", LANGUAGE_DEPENDENT_SOURCES)
def test_language_dependent_members_require_language_key(write_header, source):
    error = read_error(write_header(source), name="E")
    assert "differs between C and C++" in error.message
    assert "`language: c`" in error.hint


def test_language_dependent_macro_requires_language_key(write_header):
    file = write_header("#define OP_A sizeof('a')\n#define OP_B 7\n")
    assert "`OP_A` differs" in read_error(file, macros="OP_*").message
    assert get_values(read_enum(file, macros="OP_*", exclude=["A"]))["OP_B"] == 7


@pytest.mark.parametrize("name", ["x.c", "x.h"])
def test_enum_in_struct_has_binding_for_each_language(write_header, name):
    file = write_header("struct n { enum kind { K_A = 3 } k; };", name)
    bindings = {item.language: item for item in read_enum(file, name="kind").bindings["c"]}
    assert bindings.keys() == STANDARDS.keys()
    for language, binding in bindings.items():
        expression = f"({binding.type}){binding.members['K_A']}"
        assert evaluate_with_compiler(file, [expression], std=STANDARDS[language])[expression] == 3


def test_header_valid_in_both_languages_has_one_binding(write_header):
    source = (
        '#ifdef __cplusplus\nextern "C" {\n#endif\nenum E { A };\n#ifdef __cplusplus\n}\n#endif'
    )
    (binding,) = read_enum(write_header(source), name="E").bindings["c"]
    assert (binding.type, binding.language) == ("enum E", "")


def test_cpp_parse_error_does_not_select_c(write_header):
    file = write_header("struct s { enum kind { new, class } k; int this; };")
    assert "add `language: c`" in read_error(file, name="kind").hint
    (binding,) = read_enum(file, name="kind", language="c").bindings["c"]
    assert (binding.type, binding.members["new"], binding.language) == ("enum kind", "new", "c")


@pytest.mark.parametrize(("language", "member"), [("c", "A"), ("cpp", "n::A")])
def test_output_uses_binding_of_its_language(write_header, tmp_path, language, member):
    write_header("struct n { enum E { A = 3 } e; };")
    directory = generate_outputs(tmp_path, SCHEMA.format("", language))
    source = f'#include "m.h"\nint main(void) {{ return !get({member}); }}\n'
    program = compile_program(directory, source, "-I", tmp_path, std=STANDARDS[language])
    assert run_command(program, check=False).returncode == 0


@pytest.mark.parametrize(("import_language", "output_language"), [("c", "cpp"), ("cpp", "c")])
def test_output_in_language_with_other_ids_is_rejected(
    write_header, tmp_path, import_language, output_language
):
    write_header("enum E { A = sizeof('a') };")
    body = SCHEMA.format(f", language: {import_language}", output_language)
    (error,) = collect_errors(tmp_path, body)
    assert "does not declare the same enum `E`" in error.message
