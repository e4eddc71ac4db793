"""Rows, lists and symbols keep their values in every declared type, or fail to build."""

import pytest

from tests.support import (
    collect_errors,
    compile_program,
    generate_outputs,
    get_rule_ids,
    load_module,
    run_command,
    write_file,
)

LANGUAGES = {"c99": "language: c", "c++11": "language: cpp, standard: 11", "c++17": "language: cpp"}


def format_schema(mapping, output, members="{A: 0, B: 1}"):
    return (
        f"enums: {{E: {{members: {members}}}}}\nmappings: {{m: {mapping}}}\noutputs: {{{output}}}"
    )


def run_check(directory, std, mapping, keys, condition, *flags, header="", **options):
    write_file(directory / "user.h", header + "\n")
    output = f"m.h: {{{LANGUAGES[std]}, includes: [../user.h], define: [E], {keys}}}"
    generate_outputs(directory, format_schema(mapping, output, **options))
    source = f'#include "out/m.h"\nint main(void) {{ return !({condition}); }}\n'
    run_command(compile_program(directory, source, *flags, std=std))


@pytest.mark.parametrize("fields", ["int a, b;", "int b, a;", "int a, x, b;", "int x, a, b;"])
@pytest.mark.parametrize("std", ["c99", "c++11"])
def test_fields_of_a_user_struct_are_never_exchanged(tmp_path, std, fields):
    arguments = (
        "{from: E, columns: {a: {type: int, default: 1}, b: {type: int, default: 2}}}",
        "tables: {rows: {lookup: m, type: struct row}}",
        "rows[0].a == 1 && rows[0].b == 2",
        "-Wno-missing-field-initializers",
    )
    header = f"struct row {{ {fields} }};"
    if std == "c99" or fields == "int a, b;":
        run_check(tmp_path, std, *arguments, header=header)
    else:
        with pytest.raises(AssertionError, match="must list the first fields"):
            run_check(tmp_path, std, *arguments, header=header)


@pytest.mark.parametrize("member_count", [7, 8])
def test_conventional_row_lookup_compiles_in_both_layouts(tmp_path, member_count):
    members = str({f"M{index}": index for index in range(member_count)})
    mapping = "{from: E, columns: {a: {type: int, default: 1}}, pairs: {M3: {a: 5}}}"
    condition = "m(E_M3)->a == 5 && m(E_M0)->a == 1"
    run_check(tmp_path, "c99", mapping, "mappings: [m]", condition, members=members)


@pytest.mark.parametrize(
    ("type_name", "cell"), [("symbol", "key"), ("int", "{value: 41, constant: key}")]
)
def test_parameter_does_not_shadow_a_symbol(tmp_path, type_name, cell):
    mapping = f"{{from: E, to: {type_name}, pairs: {{A: {{to: {cell}}}}}, unsupported: [B]}}"
    keys = "functions: {f: {lookup: m, type: int, miss: {return: {constant: none}}}}"
    run_check(tmp_path, "c99", mapping, keys, "f(E_A) == 41", header="enum { none, key = 41 };")


@pytest.mark.parametrize("std", ["c99", "c++17"])
def test_list_of_symbols_takes_its_element_type(tmp_path, std):
    mapping = "{from: E, to: [symbol], pairs: {A: [one, null], B: []}}"
    header = "typedef int (*fn_t)(void); static inline int one(void) { return 1; }"
    keys = "tables: {t: {lookup: m, type: fn_t}}"
    condition = "t[0].count == 2 && t[0].items[0]() == 1 && !t[0].items[1] && !t[1].count"
    run_check(tmp_path, std, mapping, keys, condition, header=header)


@pytest.mark.parametrize(("flags", "expected"), [(["-DX"], -1), ([], 9)])
def test_exact_table_agrees_with_exact_function(tmp_path, flags, expected):
    mapping = "{from: E, to: int, default: 9, pairs: {A: {to: 1, lossy: rounds, if: X}}}"
    query = "{lookup: m, exact: true, miss: {return: -1}}"
    keys = f"tables: {{t: {query}}}, functions: {{f: {query}}}"
    run_check(tmp_path, "c99", mapping, keys, f"t[0] == {expected} && f(0) == {expected}", *flags)


def test_default_fills_the_gaps_between_integer_keys(tmp_path):
    mapping = "{from: int, to: int, default: 7, pairs: {0: 1, 2: 3}}"
    run_check(tmp_path, "c99", mapping, "tables: {t: {lookup: m}}", "t[1] == 7 && t[2] == 3")


def test_column_may_have_the_name_of_its_enum(tmp_path):
    mapping = "{from: E, columns: {E: E}, pairs: {A: {E: A}, B: {E: B}}}"
    run_check(tmp_path, "c++17", mapping, "tables: {t: {lookup: m}}", "t[1].E_ == E::B")


def test_column_type_that_truncates_fails_to_compile(tmp_path):
    mapping = "{from: E, columns: {n: {type: int, default: 200}}}"
    keys = "tables: {t: {lookup: m, columns: {n: small_t}}}"
    with pytest.raises(AssertionError, match="t_result_1_fits"):
        run_check(tmp_path, "c99", mapping, keys, "1", header="typedef signed char small_t;")


@pytest.mark.parametrize(
    ("mapping", "table", "rule"),
    [
        ("E, columns: {f: {type: float, default: 0.5}}", "columns: {f: int}", "signature"),
        ("E, columns: {f: {type: string, default: x}}", "columns: {f: int}", "signature"),
        ("E, to: float, default: 1e300", "type: float", "signature"),
        ("E, to: int, default: 16777217", "type: float", "signature"),
        ("int, to: int, pairs: {1: 1, 257: 2}", "type: 'std::map<uint8_t, int>'", "range"),
        ("E, to: int, default: 1", "type: std::map, miss: {return: 0}", "signature"),
        ("E, to: E, pairs: {A: A, B: B}", "miss: {return: B}", "signature"),
        (
            "E, columns: {class: {type: int, default: 1}, class_: {type: int, default: 1}}",
            "doc: x",
            "clash",
        ),
    ],
)
def test_table_that_would_change_a_value_is_rejected(tmp_path, mapping, table, rule):
    output = f"m.hpp: {{define: [E], functions: {{}}, tables: {{t: {{lookup: m, {table}}}}}}}"
    schema = format_schema(f"{{from: {mapping}}}", output, "{A: 0, B: {value: 1, if: X}}")
    assert get_rule_ids(collect_errors(tmp_path, schema)) == [rule]


def test_python_passes_column_names_to_a_user_class(tmp_path):
    output = """m.py: {define: [E], imports: [types.SimpleNamespace],
        tables: {T: {lookup: m, type: SimpleNamespace}}}"""
    schema = format_schema("{from: E, columns: {count: {type: int, default: 2}}}", output)
    assert load_module(generate_outputs(tmp_path, schema) / "m.py").T[0].count == 2


def test_python_caller_cannot_mutate_a_stored_list(tmp_path):
    output = "m.py: {define: [E], functions: {f: {lookup: m, type: list, miss: {return: []}}}}"
    schema = format_schema("{from: E, to: [int], pairs: {A: [1]}, unsupported: [B]}", output)
    module = load_module(generate_outputs(tmp_path, schema) / "m.py")
    module.f(0).append(2)
    assert (module.f(0), module.f(1)) == ([1], [])


@pytest.mark.parametrize(
    ("flags", "expected"), [([], 1), (["-DX"], 1), (["-DY"], 1), (["-DX", "-DY"], 10)]
)
def test_list_macro_has_exactly_one_alternative_in_each_build(tmp_path, flags, expected):
    mapping = "{from: int, to: E, pairs: {0: [{to: A, if: X}, {to: B}]}}"
    output = "m.def: {tables: {ROWS: {lookup: m}}}"
    generate_outputs(tmp_path, format_schema(mapping, output, "{A: {value: 0, if: Y}, B: 1}"))
    source = '#include "out/m.def"\nenum { A = 10, B = 1 };\n#define ADD(key, value) +value\n'
    source += f"int main(void) {{ return 0 ROWS(ADD) != {expected}; }}\n"
    run_command(compile_program(tmp_path, source, *flags, std="c99"))
